//! Shape functions for ops of TensorFlow's that no shape rule can describe.

use opwright::{Dim, Error, InferenceContext, Op, Result, Shape, ensure};

opwright::register_op! {
    REGISTER_OP("Identity").Input("input: T[..shape]").Output("output: T[..shape]").Attr("T: type");

    REGISTER_OP("AddV2").Input("x: T").Input("y: T").Output("z: T").Attr("T: numbertype")
        .SetShapeFn(|c| {
            let (x, y) = (c.input("x")?, c.input("y")?);
            let z = x.broadcast(y).ok_or_else(|| Error::value(format!("{x} and {y} do not broadcast")))?;
            c.set_output("z", z)
        });

    REGISTER_OP("MatMul").Input("a: T[?, ?]").Input("b: T[?, ?]").Output("product: T")
        .Attr("transpose_a: bool = false").Attr("transpose_b: bool = false").Attr("T: numbertype")
        .SetShapeFn(mat_mul_shape);

    REGISTER_OP("ConcatV2").Input("values: N * T").Input("axis: Tidx[]").Output("output: T")
        .Attr("N: int >= 2").Attr("T: type").Attr("Tidx: {int32, int64} = DT_INT32")
        .SetShapeFn(concat_shape);

    REGISTER_OP("GatherV2").Input("params: Tparams").Input("indices: Tindices").Input("axis: Taxis[]")
        .Output("output: Tparams")
        .Attr("Tparams: type").Attr("Tindices: {int32, int64}").Attr("Taxis: {int32, int64}")
        .SetShapeFn(gather_shape);

    REGISTER_OP("Sum").Input("input: T").Input("reduction_indices: Tidx").Output("output: T")
        .Attr("keep_dims: bool = false").Attr("T: numbertype").Attr("Tidx: {int32, int64} = DT_INT32")
        .SetShapeFn(sum_shape);
}

opwright::register_op! {
    REGISTER_OP("Zeros").Input("len: int64[]").Output("y: float[?]").SetShapeFn(|c| {
        let len = c.constant_ints("len")?.map(|len| len[0] as usize);
        c.set_output("y", [len])
    });
}

impl zeros::Run for Zeros {
    fn run(&self, _: &mut (), it: zeros::Inputs) -> Result<opwright::ndarray::ArcArray1<f32>> {
        Ok(vec![0.0; it.len[()] as usize].into())
    }
}
opwright::register_kernel!(Zeros);

#[test]
fn a_function_that_reads_values_is_asked_on_every_call() -> Result<()> {
    let mut zeros = opwright::op!(Zeros)?.kernel()?;
    assert_eq!([zeros.run(2)?.len(), zeros.run(3)?.len()], [2, 3]);
    Ok(())
}

fn axis_of(axis: i64, rank: usize) -> Result<usize> {
    ensure!(
        (-(rank as i64)..rank as i64).contains(&axis),
        "there is no axis {axis} at rank {rank}"
    );
    Ok(axis.rem_euclid(rank as i64) as usize)
}

fn merge(a: &Shape, b: &Shape) -> Result<Shape> {
    a.merge(b).ok_or_else(|| Error::value(format!("{a} and {b} must be equal")))
}

fn mat_mul_shape(c: &mut InferenceContext) -> Result<()> {
    let oriented = |[x, y]: [Dim; 2], transpose| if transpose { [y, x] } else { [x, y] };
    let [rows, inner_a] = oriented(c.input_dims("a")?, c.attr("transpose_a")?);
    let [inner_b, columns] = oriented(c.input_dims("b")?, c.attr("transpose_b")?);
    merge(&[inner_a].into(), &[inner_b].into())?;
    c.set_output("product", [rows, columns])
}

fn concat_shape(c: &mut InferenceContext) -> Result<()> {
    let values = c.inputs("values")?;
    let Some(rank) = values.iter().find_map(|shape| shape.rank()) else { return Ok(()) };
    ensure!(rank > 0, "scalars cannot be concatenated");
    let axis = c.constant_ints("axis")?.map(|axis| axis_of(axis[0], rank)).transpose()?;
    let mut common = Shape::of_rank(rank);
    for dims in values.iter().filter_map(|shape| shape.dims()) {
        let must_agree = |index| axis.is_some_and(|axis| axis != index);
        common = merge(
            &common,
            &dims
                .iter()
                .enumerate()
                .map(|(index, dim)| dim.filter(|_| must_agree(index)))
                .collect(),
        )?;
    }
    let dim = |index| {
        if axis == Some(index) {
            values.iter().map(|it| it.dim(index)).sum()
        } else {
            common.dim(index)
        }
    };
    c.set_output("output", (0..rank).map(dim).collect::<Shape>())
}

fn gather_shape(c: &mut InferenceContext) -> Result<()> {
    let Some(params) = c.input("params")?.dims() else { return Ok(()) };
    ensure!(!params.is_empty(), "input `params` cannot be a scalar");
    let axis = c.constant_ints("axis")?.map(|axis| axis_of(axis[0], params.len())).transpose()?;
    match (axis, c.input("indices")?.dims()) {
        (_, None) => Ok(()),
        (None, Some(indices)) => c.set_output(0, Shape::of_rank(params.len() + indices.len() - 1)),
        (Some(axis), Some(indices)) => c.set_output(
            0,
            Shape::from_iter([&params[..axis], indices, &params[axis + 1..]].concat()),
        ),
    }
}

fn sum_shape(c: &mut InferenceContext) -> Result<()> {
    ensure!(
        c.input("reduction_indices")?.rank() <= Some(1),
        "the axes must be a scalar or a vector"
    );
    let (Some(dims), keep_dims) = (c.input("input")?.dims(), c.attr::<bool>("keep_dims")?) else {
        return Ok(());
    };
    let Some(axes) = c.constant_ints("reduction_indices")? else {
        return c
            .set_output(0, if keep_dims { Shape::of_rank(dims.len()) } else { Shape::unknown() });
    };
    let axes = axes.iter().map(|&axis| axis_of(axis, dims.len())).collect::<Result<Vec<_>>>()?;
    let dim =
        |(axis, &dim)| if axes.contains(&axis) { keep_dims.then_some(Some(1)) } else { Some(dim) };
    c.set_output(0, dims.iter().enumerate().filter_map(dim).collect::<Shape>())
}

#[test]
fn they_infer_what_tensorflow_infers() {
    let ops =
        [Identity::INFO, AddV2::INFO, MatMul::INFO, ConcatV2::INFO, GatherV2::INFO, Sum::INFO];
    assert_eq!(testdata::check_shape_cases(&ops, |_| false), 151);
}

#[test]
fn a_tensor_stands_for_a_constant() -> Result<()> {
    let shape =
        opwright::op!(ConcatV2)?.infer_shapes([[2, 3], [2, 4]], opwright::Tensor::scalar(-1))?;
    assert_eq!(shape, [2, 7].into());
    Ok(())
}
