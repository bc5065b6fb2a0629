//! Shape inference over a host's own symbols.

use opwright::call::{Symbolic, infer_symbolic};
use opwright::spec::{Operator, Size};
use opwright::{Dim, Group, Op, Result, op};

/// A size as text: a number, `?` or a formula.
#[derive(Clone)]
struct Formula(String);

impl Size for Formula {
    fn unknown() -> Self {
        Self("?".into())
    }

    fn number(number: i64) -> Self {
        Self(number.to_string())
    }

    fn is_unknown(&self) -> bool {
        self.0 == "?"
    }

    fn known(&self) -> Dim {
        self.0.parse().ok()
    }

    fn apply(operator: Operator, operands: &[Self]) -> Result<Self, String> {
        let operands: Vec<_> = operands.iter().map(|it| &*it.0).collect();
        Ok(Self(format!("({})", operands.join(operator.symbol()))))
    }
}

opwright::register_op! {
    REGISTER_OP("Pool").Input("x: float[..batch, n]").Input("w: float[n]")
        .Output("y: float[..batch, (n + k - 1) / (k * 1)]").Attr("k: int");
    REGISTER_OP("Pick").Input("x: float[n]").Output("a: float[?m, ?m]").Output("b: float[?, ?m, n]");
    REGISTER_OP("Pair").Input("x: float").Output("y: float").SetShapeFn(|c| c.set_output(0, [Some(2), None]));
    REGISTER_OP("Open").Output("y: float");
}

fn infer(op: Result<impl Op>, inputs: &[&str]) -> Result<Vec<String>> {
    let input = |dims: &&str| {
        Group::One(Symbolic {
            dtype: None,
            dims: dims.split(' ').map(|it| Formula(it.into())).collect(),
        })
    };
    let mut symbols = (0..).map(|number| Formula(format!("u{number}")));
    let inputs: Vec<_> = inputs.iter().map(input).collect();
    let outputs = infer_symbolic(op?.attrs(), &inputs, || Ok(symbols.next().unwrap()))?;
    let text = |it: &Group<Symbolic<Formula>>| {
        it[0].dims.iter().map(|it| &*it.0).collect::<Vec<_>>().join(" ")
    };
    Ok(outputs.iter().map(text).collect())
}

#[test]
fn symbols_pass_through_the_rule_and_numbers_take_their_place() -> Result<()> {
    assert_eq!(infer(op!(Pool { k: 3 }), &["b 4 s", "t"])?, ["b 4 (((s+3)-1)/3)"]);
    assert_eq!(infer(op!(Pool { k: 3 }), &["b s", "7"])?, ["b 3"]);
    assert_eq!(
        infer(op!(Pool { k: 3 }), &["b 6", "7"]).unwrap_err().to_string(),
        "op Pool: input `w` must have shape [n], but has [7], and n is 6 in input `x`"
    );
    Ok(())
}

#[test]
fn each_size_that_the_kernel_chooses_gets_one_symbol() -> Result<()> {
    assert_eq!(infer(op!(Pick), &["s"])?, ["u0 u0", "u1 u0 s"]);
    assert_eq!(infer(op!(Pair), &["s"])?, ["2 u0"]);
    assert!(infer(op!(Open), &[]).unwrap_err().to_string().contains("does not give the rank"));
    Ok(())
}
