//! A gradient op against its forward op: the resolved names, and the shapes.

use op_spec::{GradientInput, OpDef, read};

/// The ops `F`, `G` and so on, each with the next as its gradient. Clauses are written as
/// `Input x: float[n]`, and set off by `;`.
fn chain(ops: &[&str]) -> Result<Vec<OpDef>, String> {
    let mut source = String::new();
    for (position, (clauses, name)) in ops.iter().zip('F'..).enumerate() {
        source += &format!("REGISTER_OP(\"{name}\")");
        for (clause, text) in clauses.split(';').filter_map(|it| it.trim().split_once(' ')) {
            let text = if clause == "SetShapeFn" { text.into() } else { format!("{text:?}") };
            source += &format!(".{clause}({text})");
        }
        if position + 1 < ops.len() {
            source += &format!(".Gradient(\"{}\")", char::from(name as u8 + 1));
        }
        source += ";";
    }
    let mut errors = Vec::new();
    let ops = read::check_all(&read::cpp::chains(&source, &mut errors), &mut errors);
    errors.first().map_or(Ok(ops), |error| Err(error.to_string()))
}

/// `F` has `x` and `y`, and `G` has `grad_y` and `grad_x`, with these shapes and further clauses.
fn pair([x, y, more]: [&str; 3], [grad_y, grad_x, other]: [&str; 3]) -> Result<(), String> {
    chain(&[
        &format!("Input x: double{x}; Output y: double{y}; {more}"),
        &format!("{other}; Input grad_y: double{grad_y}; Output grad_x: double{grad_x}"),
    ])
    .map(drop)
}

#[test]
fn names_become_positions() {
    let ops = chain(&[
        "Input a: T; Input b: T; Output y: T; Output z: T; Attr T: type; Attr k: int; Attr m: int",
        "Input grad_z: T; Input y: T; Input b: T; Output grad_b: T; Attr m: int; Attr T: type",
    ]);
    let gradient = ops.unwrap().remove(0).gradient.unwrap();
    use GradientInput::*;
    assert_eq!(*gradient.inputs, [GradientOf(1), Output(0), Input(1)]);
    assert_eq!((&*gradient.outputs, &*gradient.attrs), (&[1][..], &[2, 0][..]));
    assert!(!gradient.flows_through(0) && gradient.flows_through(1));
}

#[test]
fn shapes_that_mean_the_same_fit() {
    for (forward, backward) in [
        (["[n, d]", "[n, d]", ""], ["[a, b]", "[a, b]", ""]),
        (["[n, d]", "[d, n]", ""], ["[n, d]", "[d, n]", ""]),
        (["[n]", "[2 * n + 2]", ""], ["[m]", "[m / 2 - 1]", ""]),
        (["[..batch, d]", "[..batch]", ""], ["[..b]", "[..b, k]", "Input x: double[..b, k]"]),
        (["[n, d]", "[n, d]", ""], ["[..all]", "[..all]", ""]),
        (["[n, d]", "[n, d]", "Require n == d"], ["[n, d]", "[d, n]", ""]),
        (["[n, d]", "[n]", "Require d == 128"], ["[n]", "[n, 128]", ""]),
        (["[n, k]", "[n]", "Attr k: int >= 99"], ["[n]", "[n, k]", "Attr k: int"]),
        (["[len(w)]", "[]", "Attr w: list(int)"], ["[]", "[len(w)]", "Attr w: list(int)"]),
        (["[n]", "[?kept]", ""], ["[k]", "[n]", "Input x: double[n]; Input y: double[k]"]),
        (["[n]", "[?]", "SetShapeFn f"], ["[n]", "[n]", ""]),
        (["[n, d]", "[n, d]", ""], ["", "[?, ?]", ""]),
        (["", "", ""], ["[n]", "[n]", ""]),
    ] {
        assert_eq!(pair(forward, backward), Ok(()), "{forward:?} with {backward:?}");
    }
}

#[test]
fn shapes_that_differ_for_any_call_do_not() {
    let wrong_output = "but must have the shape of `x`";
    let wrong_input = "must have shape";
    for (forward, backward, words) in [
        (["[n, d]", "[n, d]", ""], ["[n, d]", "[d, n]", ""], wrong_output),
        (["[n, d]", "[d, n]", ""], ["[n, d]", "[n, d]", ""], wrong_output),
        (["[?, ?]", "[]", ""], ["[]", "[d, n]", "Input x: double[n, d]"], wrong_output),
        (["[n, d]", "[n]", ""], ["[n]", "[n]", ""], wrong_output),
        (["[n]", "[n / 2]", ""], ["[m]", "[2 * m]", ""], wrong_output),
        (["[n]", "[?]", ""], ["[n]", "[n]", ""], wrong_output),
        (["[n, d]", "[n, d]", "Require d == 128"], ["[n, d]", "[d, n]", ""], wrong_output),
        (["[..a, d]", "[..a, d]", ""], ["[..a, d]", "[d, ..a]", ""], wrong_output),
        (["[k]", "[]", "Attr k: int; Attr m: int"], ["[]", "[m]", "Attr m: int"], wrong_output),
        (["[n, d]", "[n, d]", ""], ["[d, n]", "[n, d]", "Input x: double[n, d]"], wrong_input),
        (["[n, d]", "[n, d]", ""], ["[n]", "[n, ?]", ""], wrong_input),
        (["[..a]", "[..a]", ""], ["[n]", "[n]", ""], wrong_input),
        (["[n, d]", "[n, d]", ""], ["[n, 3]", "[n, 3]", ""], wrong_input),
    ] {
        let error = pair(forward, backward).expect_err(&format!("{forward:?} with {backward:?}"));
        assert!(
            error.contains("op G does not fit op F: if `x` is") && error.contains(words),
            "{error}"
        );
    }
}

#[test]
fn a_second_derivative_may_not_end_at_an_output_without_a_gradient() {
    let ops = |second: &str| {
        chain(&[
            "Input x: float; Output y: float; Output scale: float",
            "Input x: float; Input scale: float; Input grad_y: float; Output grad_x: float",
            &format!("Input grad_grad_x: float; Output {second}: float"),
        ])
    };
    assert!(ops("grad_x").is_ok());
    assert!(ops("grad_scale").unwrap_err().contains("`grad_scale`, which would be lost"));
}
