//! Every form of arg and attr, through generated code and through the registry.

use codegen_tests::{BagPool, bag_pool};
use opwright::ndarray::{ArcArray1, Array1, Axis, array, s};
use opwright::registry::{self, CPU, DynInstance};
use opwright::spec::AttrValue;
use opwright::{DType, ErrorKind, Group, Input, Kernel, Op, Result, Shape, Strings, Tensor, op};

opwright::register_op! {
    REGISTER_OP("Join").Input("parts: N * T[?]").Output("whole: T[?]").Output("lengths: int64[N]")
        .Attr("N: int").Attr("T: realnumbertype");
    REGISTER_OP("Split").Input("x: float[..batch, n]").Output("parts: N * float[..batch, n / N]")
        .Attr("N: int").Require("n % N == 0");
    REGISTER_OP("Bump").Input("counters: Ref(N * int32[])").Input("by: int32[]").Attr("N: int");
    REGISTER_OP("Echo").Input("anything: Ts").Output("same: Ts").Attr("Ts: list(type)");
    REGISTER_OP("Shout").Input("words: string[..shape]").Output("loud: string[..shape]");
    REGISTER_OP("Count").Output("next: out[]").Attr("out: {int32, int64} = DT_INT64").SetIsStateful();
    REGISTER_OP("Liar").Output("a: float[?n]").Output("b: float[?n]");
    REGISTER_OP("Everything")
        .Attr("text: string = 'a\\377'").Attr("shape: shape = { dim { size: -1 } dim { size: 0 } }")
        .Attr("tensor: tensor = { dtype: DT_INT8 tensor_shape { dim { size: 3 } } int_val: [1, -2] }")
        .Attr("f: func = { name: 'step' }").Attr("floats: list(float) = [inf, 0.001]")
        .Attr("modes: list({'nhwc', 'NHWC', '3x3'}) = ['NHWC']").Attr("flags: list(bool) = []")
        .Attr("shapes: list(shape) = []");
    REGISTER_OP("Lookup").Input("handle: resource[]").Output("value: qint8[2]");
}

impl<T: join::AllowedT> join::Run<T> for Join {
    fn run(
        &self,
        _: &mut (),
        inputs: join::Inputs<T>,
        mut outputs: join::Buffers,
    ) -> Result<ArcArray1<T>> {
        outputs
            .lengths
            .iter_mut()
            .zip(inputs.parts)
            .for_each(|(len, part)| *len = part.len() as i64);
        Ok(inputs.parts.iter().flatten().copied().collect())
    }
}
opwright::register_kernel!(Join => Join, types = [f32, i32]);

impl split::Run for Split {
    fn run(&self, _: &mut (), inputs: split::Inputs, outputs: split::Buffers) -> Result<()> {
        let last = Axis(inputs.x.ndim() - 1);
        let pieces = inputs.x.axis_chunks_iter(last, inputs.x.len_of(last) / outputs.parts.len());
        outputs.parts.iter_mut().zip(pieces).for_each(|(part, piece)| part.assign(&piece));
        Ok(())
    }
}
opwright::register_kernel!(Split);

impl bump::Run for Bump {
    fn run(&self, _: &mut (), inputs: bump::Inputs) -> Result<()> {
        inputs.counters.iter_mut().for_each(|counter| *counter += inputs.by[()]);
        Ok(())
    }
}
opwright::register_kernel!(Bump);

impl echo::Run for Echo {
    fn run(&self, _: &mut (), inputs: echo::Inputs) -> Result<Vec<Tensor>> {
        inputs.anything.iter().map(|view| view.to_tensor()).collect()
    }
}
opwright::register_kernel!(Echo);

impl shout::Run for Shout {
    fn run(&self, _: &mut (), inputs: shout::Inputs) -> Result<Strings> {
        inputs
            .words
            .iter()
            .map(|word| word.to_ascii_uppercase())
            .collect::<Strings>()
            .reshape(inputs.words.shape())
    }
}
opwright::register_kernel!(Shout);

struct Counter<const STEP: u8>;

impl<const STEP: u8> Kernel<Count> for Counter<STEP> {
    type State = u8;

    fn new(_: &Count) -> Result<(Self, u8)> {
        Ok((Self, 0))
    }
}

impl<T: count::AllowedOut, const STEP: u8> count::Run<T> for Counter<STEP> {
    fn run(&self, count: &mut u8, mut outputs: count::Buffers<T>) -> Result<()> {
        *count += STEP;
        outputs.next[()] = T::from(*count).unwrap();
        Ok(())
    }
}
opwright::register_kernel!(Count => Counter<1>);
opwright::register_kernel!(Count => Counter<10>, device = "TEN");

impl liar::Run for Liar {
    fn run(&self, _: &mut ()) -> Result<liar::Returned> {
        Ok(liar::Returned { a: ArcArray1::zeros(2), b: ArcArray1::zeros(3) })
    }
}
opwright::register_kernel!(Liar);

fn message<T>(outcome: Result<T>) -> String {
    outcome.err().expect("an error").to_string()
}

#[test]
fn a_generic_kernel_runs_on_each_dtype_and_any_strides() -> Result<()> {
    let mut pool = op!(BagPool { mode: bag_pool::Mode::Mean, scale: 0.5 })?.kernel()?;
    assert_eq!(pool.run(&array![[2.0_f32], [6.0]], &array![[0, 1]])?, array![[2.0]]);
    let table = array![[0.0, 4.0], [8.0, 12.0_f64]];
    assert_eq!(pool.run(&table.t(), &array![[1, 9, 1]].slice(s![.., ..;2]))?, array![[2.0, 6.0]]);
    Ok(())
}

#[test]
fn run_time_values_fail_with_the_compilers_words() {
    let compiler_said = include_str!("ui/literals.stderr");
    for error in [
        message(BagPool::builder().max_bag(0).build()),
        message(BagPool::builder().scale(-1.0).build()),
        message(BagPool::builder().mode("max").build()),
    ] {
        assert!(compiler_said.contains(&format!("evaluation panicked: {error}\n")), "{error}");
    }
    assert_eq!(
        message(BagPool::builder().scale(f32::NAN).build()),
        "op BagPool: `scale > 0` must hold, but scale is NaN"
    );
}

#[test]
fn shapes_are_inferred_as_far_as_they_are_known() -> Result<()> {
    let pool = op!(BagPool { max_bag: 4 })?;
    assert_eq!(pool.infer_shapes([10, 3], [None, Some(4)])?, [None, Some(3)].into());
    assert_eq!(pool.infer_shapes(Shape::unknown(), Shape::unknown())?, Shape::of_rank(2));
    assert_eq!(
        message(pool.infer_shapes([10, 3], [2, 5])),
        "op BagPool: `bag <= max_bag` must hold, but max_bag is 4 and bag is 5"
    );
    assert_eq!(
        message(pool.infer_shapes([10], [2, 2])),
        "op BagPool: input `table` must have shape [rows, dim], but has [10]"
    );
    assert_eq!(
        op!(Split { N: 2 })?.infer_shapes([None, Some(5), Some(8)])?,
        vec![Shape::from([None, Some(5), Some(4)]); 2]
    );
    assert!(message(op!(Split { N: 1 << 40 })?.infer_shapes([0])).contains("the limit is 1048576"));
    assert_eq!(op!(Lookup)?.infer_shapes(Shape::scalar())?, [2].into());
    Ok(())
}

#[test]
fn the_length_of_a_list_is_inferred() -> Result<()> {
    let mut join = op!(Join)?.kernel()?;
    let parts = [array![1, 2], array![], array![3, 4, 5]];
    let joined = join.run(&parts.each_ref().map(|part| part.view()))?;
    assert_eq!(
        (joined.whole, joined.lengths),
        (array![1, 2, 3, 4, 5].into_shared(), array![2, 0, 3])
    );
    assert_eq!(
        message(join.run::<f32>(&[])),
        "op Join: in input `parts`, attr `N` must be at least 1, but is 0"
    );
    Ok(())
}

#[test]
fn lists_strings_and_erased_tensors_pass_through() -> Result<()> {
    let halves = op!(Split { N: 2 })?.kernel()?.run(&array![[1.0, 2.0], [3.0, 4.0]])?;
    assert_eq!(halves, [array![[1.0], [3.0]].into_dyn(), array![[2.0], [4.0]].into_dyn()]);

    let mut counters = [1, 5].map(opwright::ndarray::arr0);
    op!(Bump)?.kernel()?.run(&mut counters.each_mut().map(|it| it.view_mut()), 2)?;
    assert_eq!(counters.map(|it| it.into_scalar()), [3, 7]);

    let words = Strings::from_iter(["a", "", "bc", "d"]).reshape(&[2, 2])?;
    assert_eq!(
        op!(Shout)?.kernel()?.run(&words)?,
        Strings::from_iter(["A", "", "BC", "D"]).reshape(&[2, 2])?
    );

    let tensors = [Tensor::scalar(true), words.into()];
    assert_eq!(op!(Echo)?.kernel()?.run(&tensors.each_ref().map(Tensor::view))?, tensors);
    Ok(())
}

#[test]
fn what_a_kernel_returns_is_checked() -> Result<()> {
    let broke = "op Liar: its kernel broke the spec: output `b` must have shape [?n], but has [3], and ?n is 2 in output `a`";
    assert_eq!(message(op!(Liar)?.kernel()?.run()), broke);
    assert_eq!(
        message(op!(Count)?.kernel()?.run::<i32>()),
        "op Count: attr `out` is int64, but the call is for int32"
    );
    Ok(())
}

#[test]
fn every_attr_type_has_a_default_a_setter_and_a_getter() -> Result<()> {
    use everything::Modes;
    let op = op!(Everything)?;
    assert_eq!((&**op.text(), op.shape()), (&b"a\xff"[..], [None, Some(0)].into()));
    assert_eq!((op.tensor()?, op.f().name()), (array![1_i8, -2, -2].into(), "step".into()));
    assert_eq!((op.floats(), op.modes()), (&[f32::INFINITY, 0.001][..], vec![Modes::Nhwc_]));

    for tensor in
        [Tensor::from(array![[0.5, 1.5]]), Tensor::scalar(true), Strings::from_iter(["a"]).into()]
    {
        assert_eq!(op!(Everything { tensor: tensor.clone() })?.tensor()?, tensor);
    }
    let op = op!(Everything { modes: ["3x3", "nhwc"], flags: [true], shapes: [[2], [3]], f: "g" })?;
    assert_eq!((op.modes(), op.flags()), (vec![Modes::V3x3, Modes::Nhwc], vec![true]));
    assert_eq!((op.shapes(), op.f().name()), (vec![[2].into(), [3].into()], "g".into()));
    Ok(())
}

#[test]
fn the_registry_finds_kernels_by_crate_device_and_dtype() -> Result<()> {
    let run = |kernel: &mut DynInstance, parts: Vec<Tensor>| {
        kernel.run(&mut [Group::List(parts.into_iter().map(Input::Owned).collect())])
    };
    let mut join = DynInstance::new(registry::find("generated", "Join")?.draft().check()?, CPU)?;
    assert_eq!(run(&mut join, vec![array![7].into()])?[0][..], [Tensor::from(array![7])]);
    assert_eq!(
        message(run(&mut join, vec![Array1::<u8>::zeros(1).into()])),
        "op Join: it has no kernel for T = uint8"
    );
    let mixed = run(&mut join, vec![array![7].into(), array![7.0_f32].into()]).unwrap_err();
    assert_eq!(mixed.kind(), ErrorKind::Type);
    assert!(registry::find("codegen_tests", "Join").is_err());

    assert_eq!(registry::devices(Count::INFO), [CPU, "TEN"]);
    assert!(
        message(Count::INFO.draft().attr("out", AttrValue::Int(3)))
            .contains("must be of type type")
    );
    let attrs = Count::INFO.draft().attr("out", AttrValue::Type(DType::Int32))?.check()?;
    let (first, second) =
        (DynInstance::new(attrs.clone(), "TEN")?, DynInstance::new(attrs, "TEN")?);
    first.run(&mut [])?;
    second.load_state(&first.save_state()?)?;
    assert_eq!(second.run(&mut [])?, [Group::One(Tensor::scalar(20))]);
    assert!(
        message(second.load_state(&[2, 10])).contains("has version 2, and this kernel reads 1")
    );
    assert!(message(second.load_state(&[1])).contains("damaged"));
    Ok(())
}
