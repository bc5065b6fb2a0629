//! Shape expressions, over sizes that are known and unknown.

use opwright::{Result, Shape, op};

opwright::register_op! {
    REGISTER_OP("Pool").Input("x: float[n, w, c]")
        .Output("y: float[n, if(padding == 'SAME', ceil_div(w, strides[0]), ceil_div(w - ksize[0] + 1, strides[-1])), c]")
        .Attr("strides: list(int)").Attr("ksize: list(int) = [3]").Attr("padding: {'SAME', 'VALID'}");
    REGISTER_OP("Hypot").Input("x: float[..a]").Input("y: float[..b]").Output("z: float[..broadcast(a, b)]");
    REGISTER_OP("Undo").Input("z: float[..broadcast(a, b), m]").Input("x: float[..a, m]").Input("y: float[..b, k]")
        .Output("both: float[..a, ..b, broadcast(m, k), min(m, k, 4), max(m, k)]");
    REGISTER_OP("Reshape").Input("x: float[..batch, ..from]").Output("y: float[..batch, ..to]")
        .Attr("from: list(int)").Attr("to: list(int)");
    REGISTER_OP("Ragged").Input("pairs: float[2 * (n - bags)]").Input("offsets: int64[bags + 1]").Input("rest: float[9 - m]")
        .Output("y: float[bags, n, m]");
}

fn text(outcome: Result<Shape>) -> String {
    outcome.map_or_else(|error| error.to_string(), |shape| shape.to_string())
}

#[test]
fn attrs_choose_and_index() -> Result<()> {
    let pool = |strides: &[i64], padding: &str, w| {
        text(op!(Pool { strides, padding }).unwrap().infer_shapes([Some(2), w, None]))
    };
    assert_eq!(pool(&[2, 3], "SAME", Some(9)), "[2, 5, ?]");
    assert_eq!(pool(&[2, 3], "VALID", Some(9)), "[2, 3, ?]");
    assert_eq!(pool(&[2], "VALID", None), "[2, ?, ?]");
    assert!(
        pool(&[], "SAME", Some(9)).ends_with("but there is no strides[0], since len(strides) is 0")
    );
    assert!(pool(&[0], "SAME", Some(9)).ends_with("needs a positive divisor, and strides[0] is 0"));
    assert!(
        pool(&[1], "VALID", Some(1)).ends_with("but ceil_div(w - ksize[0] + 1, strides[-1]) is -1")
    );
    Ok(())
}

#[test]
fn groups_broadcast_as_numpys_shapes_do() -> Result<()> {
    let dims = [None, Some(0), Some(1), Some(3)];
    let pairs = dims.into_iter().flat_map(|a| dims.map(|b| Shape::from([a, b])));
    let shapes: Vec<_> = pairs
        .chain(dims.map(|it| [it].into()))
        .chain([Shape::scalar(), Shape::unknown()])
        .collect();
    for (x, y) in shapes.iter().flat_map(|x| shapes.iter().map(move |y| (x, y))) {
        assert_eq!(
            op!(Hypot)?.infer_shapes(x.clone(), y.clone()).ok(),
            x.broadcast(y),
            "{x} and {y}"
        );
    }
    assert_eq!(
        text(op!(Hypot)?.infer_shapes([2], [3])),
        "op Hypot: inputs `x` and `y` have shapes [2] and [3], which do not broadcast"
    );
    Ok(())
}

#[test]
fn an_input_is_checked_against_a_broadcast() -> Result<()> {
    let undo = op!(Undo)?;
    assert_eq!(text(undo.infer_shapes([2, 3, 5], [2, 1, 5], [3, 1])), "[2, 1, 3, 5, 1, 5]");
    assert!(
        text(undo.infer_shapes([3, 5], [2, 1, 5], [3, 1]))
            .ends_with("and ..broadcast(a, b) is [2, 3]")
    );
    assert!(
        text(undo.infer_shapes([2, 5], [2, 5], [3, 5]))
            .contains("have the dims [2] and [3], which")
    );
    assert!(
        text(undo.infer_shapes([5], [5], [6]))
            .ends_with("m is 5 and k is 6, which do not broadcast")
    );
    Ok(())
}

#[test]
fn a_list_attr_gives_dims() -> Result<()> {
    let reshape = op!(Reshape { from: [2, 3], to: [6] })?;
    assert_eq!(text(reshape.infer_shapes([None, Some(7), None, Some(3)])), "[?, 7, 6]");
    assert!(
        text(reshape.infer_shapes([7, 3, 2])).ends_with("but has [7, 3, 2], and ..from is [2, 3]")
    );
    assert!(
        text(reshape.infer_shapes([3])).ends_with("must have shape [..batch, ..from], but has [3]")
    );
    assert!(
        text(op!(Reshape { from: [], to: [2, -1] })?.infer_shapes([3]))
            .ends_with("cannot be negative, but is [2, -1]")
    );
    Ok(())
}

#[test]
fn a_dim_is_worked_out_from_the_size_that_it_stands_in() -> Result<()> {
    let ragged = op!(Ragged)?;
    assert_eq!(text(ragged.infer_shapes([6], [5], [2])), "[4, 7, 7]");
    assert_eq!(text(ragged.infer_shapes([6], [None], Shape::unknown())), "[?, ?, ?]");
    assert!(
        text(ragged.infer_shapes([6], [0], [2]))
            .ends_with("`offsets` must have shape [bags + 1], but has [0]")
    );
    assert!(
        text(ragged.infer_shapes([7], [5], [2]))
            .ends_with("must have shape [2 * (n - bags)], but has [7]")
    );
    assert!(
        text(ragged.infer_shapes([6], [5], [10]))
            .ends_with("must have shape [9 - m], but has [10]")
    );
    Ok(())
}
