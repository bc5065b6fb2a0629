//! A session's own handling of memory, on tensors small enough for Miri.

use opwright::graph::{Assign, Graph, Identity, Placeholder, Session, VariableV2};
use opwright::ndarray::{Array1, array, s};
use opwright::{DType, Flat, Result, op};

opwright::register_op! {
    /// Adds `x` to zeros, which shows if a buffer that is used again was not cleared.
    REGISTER_OP("Accrue").Input("x: int32[n]").Output("y: int32[n]");
    REGISTER_OP("Twice").Input("x: int32[n]").Output("y: int32[n]").SetWritesOutputs();
    REGISTER_OP("AddTo").Input("total: Ref(int32[n])").Input("x: int32[n]");
}

impl accrue::Run for Accrue {
    fn run(&self, _: &mut (), it: accrue::Inputs, mut out: accrue::Buffers) -> Result<()> {
        out.y += &it.x;
        Ok(())
    }
}
opwright::register_kernel!(Accrue);

impl twice::Run for Twice {
    fn run(&self, _: &mut (), it: twice::Inputs, out: twice::Buffers) -> Result<()> {
        out.y.write(|y| {
            y.extend(it.x.flat().iter().map(|x| 2 * x));
            Ok(())
        })
    }
}
opwright::register_kernel!(Twice);

impl add_to::Run for AddTo {
    fn run(&self, _: &mut (), mut it: add_to::Inputs) -> Result<()> {
        it.total += &it.x;
        Ok(())
    }
}
opwright::register_kernel!(AddTo);

#[test]
fn results_stay_as_they_are_while_memory_is_used_again() -> Result<()> {
    let graph = Graph::new();
    let x = op!(Placeholder { dtype: DType::Int32 })?.add_to(&graph)?;
    let mut chain = vec![x];
    for step in 0..4 {
        chain.push(op!(Accrue)?.add_to(&graph, op!(Twice)?.add_to(&graph, chain[step])?)?);
    }
    let fetches = vec![chain[2], chain[4], chain[4], op!(Identity)?.add_to(&graph, chain[4])?];
    let session = Session::new(&graph);
    let feeds = [array![1, 2], array![3, 4], array![], array![5, 6, 7]];
    let run =
        |feed: &Array1<i32>| session.run(fetches.clone(), &[x.feed_view(feed.slice(s![..;-1]))]);
    let results: Vec<_> = feeds.iter().map(run).collect::<Result<_>>()?;
    for (feed, results) in feeds.iter().zip(results) {
        assert_eq!(results, [4, 16, 16, 16].map(|it| (&feed.slice(s![..;-1]) * it).into_dyn()));
    }
    Ok(())
}

#[test]
fn an_update_reaches_neither_an_earlier_read_nor_the_kernels_other_input() -> Result<()> {
    let graph = Graph::new();
    let variable = op!(VariableV2 { dtype: DType::Int32, shape: [2] })?.add_to(&graph)?;
    let start = op!(Twice)?.add_to(&graph, array![1, 2])?;
    let assign = op!(Assign)?.add_to(&graph, variable, start)?;
    let before = op!(Identity)?.add_to(&graph, assign)?;
    let update = op!(AddTo)?.add_to(&graph, assign, assign)?;
    let (before, (), after) = Session::new(&graph).run((before, update, variable), &[])?;
    assert_eq!([before, after], [array![2, 4].into_dyn(), array![4, 8].into_dyn()]);
    Ok(())
}
