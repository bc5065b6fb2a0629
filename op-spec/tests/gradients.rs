//! A gradient op against its forward op: the resolved names, and the shapes.

use op_spec::{GradientAttr, GradientInput, GradientOutput, OpDef, read};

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
    assert_eq!(*gradient.outputs, [GradientOutput::Values(1)]);
    assert_eq!(*gradient.attrs, [2, 0].map(GradientAttr::Attr));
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
        (["[n + 1]", "[n]", ""], ["[m]", "[m + 1]", ""]),
        (["[..a, n]", "[]", ""], ["[]", "[..a, n]", "Attr a: list(int); Attr n: int"]),
        (["[..s]", "[s[0]]", "Attr s: list(int)"], ["[s[0]]", "[..s]", "Attr s: list(int)"]),
        (["[n]", "[?k <= n]", ""], ["[k]", "[n]", "Attr k: int; Attr n: int"]),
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
        (["[n, d]", "[n, d]", "Attr w: list(int) >= 100"], ["[n, d]", "[d, n]", ""], wrong_output),
        (
            ["[n, d]", "[n, d]", "Attr w: list(int); Require len(w) > 99"],
            ["[n, d]", "[d, n]", ""],
            wrong_output,
        ),
        (["[..a, d]", "[..a, d]", ""], ["[..a, d]", "[d, ..a]", ""], wrong_output),
        (["[k]", "[]", "Attr k: int; Attr m: int"], ["[]", "[m]", "Attr m: int"], wrong_output),
        (["[n, d]", "[n, d]", ""], ["[d, n]", "[n, d]", "Input x: double[n, d]"], wrong_input),
        (["[n, d]", "[n, d]", ""], ["[n]", "[n, ?]", ""], wrong_input),
        (["[..a]", "[..a]", ""], ["[n]", "[n]", ""], wrong_input),
        (["[n, d]", "[n, d]", ""], ["[n, 3]", "[n, 3]", ""], wrong_input),
        (["[h, w]", "[]", ""], ["[]", "[w, h]", "Attr h: int; Attr w: int"], wrong_output),
        (["[n]", "[if(m == 'b', n, 1)]", "Attr m: {'a', 'b'}"], ["[n]", "[n]", ""], wrong_output),
        (["[n]", "[ceil_div(n, s[0])]", "Attr s: list(int)"], ["[n]", "[n]", ""], wrong_output),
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

#[test]
fn rows_and_forward_dims_become_positions_too() {
    let ops = chain(&[
        "Input w: optional float[h]; Input x: float[h, ..mid, c]; Input offsets: int64[bags + 1];
         Output y: float[bags]; Saved picked: int64[?k]",
        "Input picked: int64[k]; Output grad_x_rows: int64[k]; Output grad_x: float[k, ..mid, c];
         Attr h: int; Attr c: int; Attr mid: list(int); Attr bags: int",
    ]);
    let gradient = ops.unwrap().remove(0).gradient.unwrap();
    let (x, y) = (GradientInput::Input(1), GradientInput::Output(0));
    use GradientAttr::{Size, Sizes};
    assert_eq!(*gradient.outputs, [GradientOutput::Rows(1), GradientOutput::Values(1)]);
    assert_eq!(*gradient.attrs, [Size(x, 0), Size(x, -1), Sizes(x, 1, 1), Size(y, 0)]);
}

#[test]
fn a_gradient_that_would_be_missing_or_misplaced_is_refused() {
    let forward = "Input t: float[r, d]; Input w: optional float[d]; Input v: optional float[e];
                   Input s: float[]; Output y: float[d]";
    for (backward, words) in [
        ("Input w: float[d]; Output grad_w: float[d]", "`w` of op G must be optional, as `w` is"),
        (
            "Input v: optional float; Output grad_w: optional float",
            "be there whenever `w` is, but comes with `v`",
        ),
        ("Output grad_t_rows: int64[?]", "must come with `grad_t`"),
        ("Output grad_t: float; Output grad_t_rows: float[?]", "must be `int64[n]` or `int32[n]`"),
        ("Output grad_s: float; Output grad_s_rows: int64[?]", "`s` of op F has no rows"),
        (
            "Input y: float[d]; Output grad_t: float[3, d]; Output grad_t_rows: int64[4]",
            "a row of `t` for each of",
        ),
        (
            "Input y: float[d]; Output grad_t: float[4, d + 1]; Output grad_t_rows: int64[4]",
            "must have shape [4, ",
        ),
        ("Attr e: int; Output grad_t: float", "a tensor that every call of op F has"),
        ("Attr d: list(int); Output grad_t: float", "as neither an attr nor a dim"),
    ] {
        let error = chain(&[forward, backward]).expect_err(backward);
        assert!(error.contains(words), "{error}");
    }
    let rows = "Output grad_t: float; Output grad_t_rows: int64[?]";
    assert!(chain(&[forward, rows]).is_ok());
    assert!(
        chain(&[&format!("{forward}; Attr sparse: bool"), rows])
            .unwrap_err()
            .contains("gets `sparse`")
    );
}
