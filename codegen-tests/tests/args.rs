//! Optional args, saved outputs, `acc(T)` and `double` attrs, in typed calls and in graphs.

use opwright::graph::{Graph, GraphDef, Session};
use opwright::half::f16;
use opwright::ndarray::{ArcArray1, arr0, array};
use opwright::python::Package;
use opwright::{DType, Float, Group, Op, Result, Shape, Tensor, TensorInfo, op};

opwright::register_op! {
    REGISTER_OP("Total").Input("bias: optional acc(T)[]").Input("x: T[n]").Input("w: optional T[..any]")
        .Output("sum: acc(T)[]").Output("grad_w: optional T[..any]").Saved("count: int64[]")
        .Attr("T: {half, double}").Attr("scale: double = 1e-60").Attr("more: list(double) = []")
        .Require("scale > 0").Gradient("TotalGrad");
    REGISTER_OP("TotalGrad").Input("count: int64[]").Input("grad_sum: acc(T)[]").Output("grad_x: T[n]")
        .Attr("T: {half, double}").Attr("n: int");
    REGISTER_OP("Echo").Input("x: optional T[n]").Output("y: optional T[?]").Attr("T: {float, int32} = DT_INT32")
        .Attr("is_honest: bool = true");
    REGISTER_OP("Bump").Input("counter: optional Ref(int32[])");
}

impl<T: total::AllowedT> total::Run<T> for Total {
    fn run(&self, _: &mut (), it: total::Inputs<T>, mut out: total::Buffers<T>) -> Result<()> {
        let sum = it.x.iter().map(|x| x.to_acc()).chain(it.bias.map(|it| it[()])).sum::<T::Acc>();
        out.sum[()] = sum * T::Acc::from_attr(self.scale())
            + T::Acc::from_attr(self.more().iter().sum::<f64>());
        out.count[()] = i64::try_from(it.x.len())?;
        out.grad_w.zip(it.w).into_iter().for_each(|(mut to, from)| to.assign(&from));
        Ok(())
    }
}
opwright::register_kernel!(Total);

impl<T: echo::AllowedT> echo::Run<T> for Echo {
    fn run(&self, _: &mut (), it: echo::Inputs<T>) -> Result<Option<ArcArray1<T>>> {
        Ok(it.x.filter(|_| self.is_honest()).map(|x| x.to_shared()))
    }
}
opwright::register_kernel!(Echo);

impl bump::Run for Bump {
    fn run(&self, _: &mut (), it: bump::Inputs) -> Result<()> {
        if let Some(mut counter) = it.counter {
            counter[()] = i32::try_from(usize::try_from(counter[()])? + 1)?;
        }
        Ok(())
    }
}
opwright::register_kernel!(Bump);

#[test]
fn an_optional_output_is_there_when_its_input_is() -> Result<()> {
    let (mut total, x, w) =
        (op!(Total { scale: 1.0 })?.kernel()?, array![1.0, 2.0], array![[5.0]].into_dyn());
    let total::Outputs { sum, grad_w } = total.run(None, &x, Some(&w))?;
    assert_eq!((sum, grad_w), (arr0(3.0), Some(w)));
    let total::Outputs { sum, grad_w } = total.run(Some(4.0), &x, None)?;
    assert_eq!((sum, grad_w), (arr0(7.0), None));
    let shapes = |w| op!(Total)?.infer_shapes(None, [2], w).map(|it| it.grad_w);
    assert_eq!((shapes(None)?, shapes(Some([4].into()))?), (None, Some(Shape::from([4]))));
    Ok(())
}

#[test]
fn a_kernel_must_return_an_optional_output_just_when_it_is_due() -> Result<()> {
    let (mut echo, x) = (op!(Echo)?.kernel()?, array![1.5_f32]);
    assert_eq!((echo.run(Some(&x))?, echo.run::<f32>(None)?), (Some(x.to_shared()), None));
    let error = op!(Echo { is_honest: false })?.kernel()?.run(Some(&x)).unwrap_err();
    assert!(error.to_string().ends_with("output `y` must have 1 tensors, but has 0"));
    Ok(())
}

#[test]
fn a_ref_may_be_optional_and_a_conversion_may_fail() -> Result<()> {
    let (mut bump, mut counter) = (op!(Bump)?.kernel()?, arr0(1));
    bump.run(None).and(bump.run(Some(&mut counter)))?;
    assert_eq!(counter, arr0(2));
    let error = bump.run(Some(&mut arr0(-1))).unwrap_err();
    assert_eq!(error.to_string(), "op Bump: an integer is negative or too large for its use");
    Ok(())
}

#[test]
fn acc_is_wider_only_for_the_narrow_floats() -> Result<()> {
    let x = array![2048.0, 1.0, 1.0].mapv(f16::from_f32);
    assert_eq!(
        op!(Total { scale: 1.0 })?.kernel()?.run(Some(1.0), &x, None)?.sum,
        arr0(2051.0_f32)
    );
    let info = |dtype| Group::One(TensorInfo { dtype: Some(dtype), ..TensorInfo::default() });
    let error = op!(Total)?
        .attrs()
        .infer(&[info(DType::Half), info(DType::Half), Group::Absent])
        .unwrap_err();
    assert_eq!(error.to_string(), "op Total: input `bias` must be float, but is half");
    assert!(op!(Total)?.attrs().infer(&[Group::Absent, Group::Absent, Group::Absent]).is_err());
    Ok(())
}

#[test]
fn a_double_attr_keeps_every_bit() -> Result<()> {
    assert_eq!(op!(Total)?.scale(), 1e-60);
    let total = op!(Total { scale: 1e-300, more: [0.1, 1e300] })?;
    assert_eq!((total.scale(), total.more()), (1e-300, &[0.1, 1e300][..]));
    assert_eq!(op!(Total { scale: const { 0.1 + 0.2 } })?.scale(), 0.1 + 0.2);
    Ok(())
}

#[test]
fn a_graph_keeps_all_of_this_through_a_graph_def() -> Result<()> {
    let graph = Graph::new();
    let (x, w) = (graph.constant(array![1.0, 2.0])?, graph.constant(array![5.0])?);
    let total = op!(Total { scale: 0.1, more: [1e-17] })?;
    let with = total.add_to(&graph.named("with"), None, x, Some(w))?;
    let without = total.add_to(&graph.named("without"), Some(with.sum), x, None)?;
    assert!(
        with.grad_w.is_some()
            && without.grad_w.is_none()
            && graph.output("without:grad_w").is_err()
    );

    let def = graph.to_graph_def();
    for def in [
        GraphDef::from_bytes(&def.to_bytes()).unwrap(),
        GraphDef::from_text(&def.to_text()).unwrap(),
    ] {
        let graph = Graph::from_graph_def(&def)?;
        let fetches = ["without:sum", "with:1", "with:2", "without:count"]
            .map(|name| graph.output(name).unwrap());
        let sum = ((3.0 * 0.1 + 1e-17) + 3.0) * 0.1 + 1e-17;
        let due =
            [Tensor::scalar(sum), array![5.0].into(), Tensor::scalar(2_i64), Tensor::scalar(2_i64)];
        assert_eq!(Session::new(&graph).run(fetches.to_vec(), &[])?, due);
    }
    Ok(())
}

#[test]
fn a_node_from_before_its_input_became_optional_still_has_it() -> Result<()> {
    let graph = Graph::new();
    op!(Echo)?.add_to(&graph.named("y"), Some(graph.constant(array![7])?))?;
    let mut def = graph.to_graph_def();
    def.nodes[1].attr.retain(|attr| attr.key != "has_x");
    assert_eq!(def.nodes[1].attr.len(), 1);
    let graph = Graph::from_graph_def(&def)?;
    assert_eq!(Session::new(&graph).run(graph.output("y")?, &[])?, array![7].into());
    Ok(())
}

#[test]
fn a_package_names_its_ops_that_lack_a_kernel() {
    let package = |without_kernels| Package {
        name: "args",
        module: module_path!(),
        crates: &[],
        without_kernels,
    };
    let error = package(&[]).check_kernels().unwrap_err().to_string();
    assert!(
        error.starts_with("no kernel is registered for TotalGrad, ")
            && error.contains("register_kernel!(TotalGrad);")
    );
    assert_eq!(package(&["TotalGrad"]).check_kernels(), Ok(()));
}
