//! Which changes break callers.

mod common;

use common::op;

fn breaks(old: &str, new: &str) -> Vec<String> {
    op_spec::compat::breaks(&[op(old).unwrap()], &[op(new).unwrap()])
}

#[test]
fn widening_changes_are_compatible() {
    for (old, new) in [
        ("Attr a: int; Attr b: bool", "Attr b: bool = true; Attr c: int = 1; Attr a: int"),
        (
            "Attr m: {'a'}; Attr n: int >= 2; Attr T: {float}",
            "Attr m: {'b', 'a'}; Attr n: int >= 1; Attr T: type",
        ),
        ("Input x: float; Output y: float", "Input x: T; Output y: T; Attr T: type = DT_FLOAT"),
        ("Input a: float; Input b: float", "Input both: N * float; Attr N: int = 2"),
        (
            "Input a: float; Input b: int32",
            "Input both: Ts; Attr Ts: list(type) = [DT_FLOAT, DT_INT32]",
        ),
        ("Input x: float", "Input x: float; Input more: N * int32; Attr N: int >= 0 = 0"),
        ("Input x: Ref(float); Output y: float", "Input x: float; Output y: Ref(float)"),
        (
            "Input x: float[n, 3]; Output y: float[n]",
            "Input x: float[rows, k]; Output y: float[rows]",
        ),
        (
            "Input x: float[n, d]; Output y: float[n]",
            "Input x: float[..batch, d]; Output y: float[..batch]",
        ),
        ("Input x: float; Output y: float", "Input x: float[..s]; Output y: float[..s]"),
        ("Input x: float[n]; Output y: float[?]", "Input x: float[n]; Output y: float[n]"),
        ("Input x: float[3]", "Input x: float[k]; Attr k: int = 3"),
        ("Input x: float[n]; Require n <= 8", "Input x: float[m]; Require m < 10 && m >= 0"),
        ("Attr r: float; Require r > 0 && r < 1", "Attr r: float; Require 0 <= r"),
        ("Attr n: int >= 1", "Attr n: int; Require n > 0"),
        ("Attr n: int", "Attr n: int; Attr strict: bool = false; Require !strict || n > 0"),
        (
            "Input x: float; Output y: float",
            "Input x: float; Input w: optional float[d]; Output y: float",
        ),
        ("Input x: float; Input w: float", "Input x: float; Input w: optional float"),
        ("Input x: int32[n] in 0..n sorted", "Input x: int32[m] in -1..=m"),
        ("Input x: float in 0..1", "Input x: float in ..1.5"),
        ("Output y: int32 in 0..9", "Output y: int32 in 1..=8 sorted"),
        (
            "Input x: float[n]; Output y: float[?k <= n]",
            "Input x: float[m]; Output y: float[? <= m]",
        ),
        ("Output y: float[?]", "Output y: float[? <= 4]"),
        ("Output y: float[? <= 4]", "Output y: float[3]"),
        (
            "Input x: float[n + 1]; Output y: float[n]",
            "Input x: float[bags + 1]; Output y: float[bags]",
        ),
        (
            "Input x: float[n]; Output y: float[n / 2]",
            "Input x: float[n]; Attr up: bool = false; Output y: float[if(up, ceil_div(n, 2), n / 2)]",
        ),
        ("Output y: float[2, 3]", "Attr s: list(int) = [2, 3]; Output y: float[..s]"),
        ("Input x: half; Output y: float", "Attr T: type = DT_HALF; Input x: T; Output y: acc(T)"),
    ] {
        assert_eq!(breaks(old, new), [""; 0], "{old} to {new}");
    }
}

#[test]
fn each_break_is_explained() {
    for (old, new, sentence) in [
        ("Attr a: int", "", "attr `a` was removed"),
        ("", "Attr a: int", "attr `a` is new and has no default"),
        ("Attr a: int", "Attr a: list(int)", "attr `a` changed type from int to list(int)"),
        ("Attr m: {'a', 'b'}", "Attr m: {'a'}", "attr `m` no longer allows {'b'}"),
        ("Attr T: type", "Attr T: {float}", "attr `T` is now limited to {float}"),
        ("Attr l: list(int)", "Attr l: list(int) >= 0", "attr `l` now has a minimum of 0"),
        ("Attr n: int >= 1", "Attr n: int >= 2", "the minimum of attr `n` rose from 1 to 2"),
        (
            "Attr r: float = 0.5",
            "Attr r: float = 0.25",
            "the default of attr `r` changed from 0.5 to 0.25",
        ),
        ("Attr n: int = 1", "Attr n: int", "attr `n` lost its default of 1"),
        (
            "Input x: float",
            "Input x: T; Attr T: type = DT_HALF",
            "input `x` changed type from float to half",
        ),
        ("Input x: float", "Input z: float", "the input in the place of `x` is now called `z`"),
        ("Output y: float", "", "the outputs changed from (y: float) to ()"),
        ("Input x: float", "Input x: Ref(float)", "input `x` must now be a `Ref`"),
        ("Output y: Ref(float)", "Output y: float", "output `y` is no longer a `Ref`"),
        (
            "Input x: float",
            "Input x: float[n]",
            "input `x` must now have shape [n], which is stricter than any shape",
        ),
        (
            "Input x: float[n, m]",
            "Input x: float[n, n]",
            "input `x` must now have shape [n, n], which is stricter than [n, m]",
        ),
        (
            "Input x: float[?]; Input z: float[?]",
            "Input x: float[n]; Input z: float[n]",
            "input `z` must now have shape [n], which is stricter than [?]",
        ),
        (
            "Input x: float[n, m]; Output y: float[n]",
            "Input x: float[m, n]; Output y: float[n]",
            "output `y` has shape [n] as before, but those names now mean other sizes",
        ),
        (
            "Attr r: float; Require r >= 0",
            "Attr r: float; Require r > 0",
            "it now requires `r > 0`, which old callers need not meet",
        ),
        (
            "",
            "Input w: optional float; Output y: optional float",
            "the outputs changed from () to (y: optional float)",
        ),
        ("Attr e: float", "Attr e: double", "attr `e` changed type from float to double"),
        ("Input w: optional float", "Input w: float", "input `w` is no longer optional"),
        (
            "Input w: float; Attr k: int",
            "Input w: optional float; Attr k: int",
            "input `w` is now optional, which moves it among Python's parameters",
        ),
        (
            "Input w: optional float; Output y: float",
            "Input w: optional float; Output y: optional float",
            "output `y` is now optional",
        ),
        (
            "Attr T: type; Output y: T",
            "Attr T: type; Output y: acc(T)",
            "output `y` changed type from T to acc(T)",
        ),
        (
            "Input x: int32",
            "Input x: int32 in 0..",
            "input `x` must now be `in 0..`, where it could have any values",
        ),
        (
            "Input x: int32[n] in 0..=n",
            "Input x: int32[n] in 0..n",
            "input `x` must now be `in 0..n`, where it could have `in 0..=n`",
        ),
        (
            "Output y: int32 sorted",
            "Output y: int32",
            "output `y` was `sorted`, and may now have any values",
        ),
        (
            "Output y: float[? <= 4]",
            "Output y: float[? <= 5]",
            "output `y` changed shape from [? <= 4] to [? <= 5]",
        ),
    ] {
        assert_eq!(breaks(old, new), [format!("op X: {sentence}")]);
    }
    assert_eq!(op_spec::compat::breaks(&[op("").unwrap()], &[]), ["op X was removed"]);
}

#[test]
fn any_op_is_compatible_with_itself() {
    let clauses = "Attr s: list(int); Attr T: {half, float}; Input x: T[..a, ..s]; Input w: optional acc(T)[..b];
        Input o: int64[2 * n + 1, m - n] in 0..=n sorted; Input g: float[..broadcast(a, b)];
        Output y: optional T[..broadcast(a, b), ..s, min(n, s[0]), ?k <= m] in 0..1; Output z: T[?k]";
    assert_eq!(breaks(clauses, clauses), [""; 0]);
}

#[test]
fn what_is_saved_may_change_but_no_gradient_may_go() {
    let pair = |saved: &str, gradients: &str| {
        let forward = format!(
            r#"REGISTER_OP("F").Input("x: float").Input("t: float"){saved}.Gradient("G");"#
        );
        common::ops(&format!(r#"{forward} REGISTER_OP("G").Output("grad_t: float"){gradients};"#))
            .unwrap()
    };
    let old = pair(
        r#".Saved("s: float")"#,
        r#".Output("grad_x: float").Output("grad_t_rows: int64[?]")"#,
    );
    assert_eq!(
        op_spec::compat::breaks(&old[..1], &pair("", "")),
        [
            "op F: input `x` no longer has a gradient",
            "op F: its gradient is no longer in rows, so `sparse` is gone"
        ]
    );
}
