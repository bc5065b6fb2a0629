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
    ] {
        assert_eq!(breaks(old, new), [format!("op X: {sentence}")]);
    }
    assert_eq!(op_spec::compat::breaks(&[op("").unwrap()], &[]), ["op X was removed"]);
}
