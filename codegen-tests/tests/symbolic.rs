//! Shape inference over a host's own symbols.

use opwright::call::{Symbolic, Tracer, infer_symbolic};
use opwright::spec::{Operator, Size, Solver};
use opwright::{Error, Group, InferenceContext, Op, Result, op};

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

    fn value(&self) -> Option<i64> {
        self.0.parse().ok()
    }

    fn apply(operator: Operator, Self(a): &Self, Self(b): &Self) -> Result<Self, String> {
        let symbol = operator.symbol();
        Ok(Self(if operator.is_function() {
            format!("{symbol}({a},{b})")
        } else {
            format!("({a}{symbol}{b})")
        }))
    }
}

/// A symbol that carries its value along, which the solver is not shown.
#[derive(Clone)]
struct Masked {
    value: i64,
    is_symbol: bool,
}

impl Size for Masked {
    fn unknown() -> Self {
        panic!("every size follows from the symbols")
    }

    fn number(value: i64) -> Self {
        Self { value, is_symbol: false }
    }

    fn is_unknown(&self) -> bool {
        false
    }

    fn value(&self) -> Option<i64> {
        (!self.is_symbol).then_some(self.value)
    }

    fn apply(operator: Operator, a: &Self, b: &Self) -> Result<Self, String> {
        let (a, b) = (a.value, b.value);
        let value = match operator.symbol() {
            "+" => a + b,
            "-" => a - b,
            "*" => a * b,
            "/" => a.div_euclid(b),
            "min" => a.min(b),
            "max" => a.max(b),
            other => panic!("{other} is not for a host to do"),
        };
        Ok(Self { value, is_symbol: true })
    }
}

/// The example of a symbol is its length, unless it starts with `u`. It notes what it is asked to do.
#[derive(Default)]
struct Log {
    symbols: usize,
    facts: Vec<String>,
}

impl Tracer for Log {
    type Size = Formula;

    fn new_symbol(&mut self, bound: Option<&Formula>) -> Result<Formula> {
        let symbol = format!("u{}", self.symbols);
        self.symbols += 1;
        self.facts.extend(bound.map(|bound| format!("{symbol} <= {}", bound.0)));
        Ok(Formula(symbol))
    }

    fn example(&mut self, symbol: &Formula) -> Result<Option<i64>> {
        Ok((!symbol.0.starts_with('u')).then_some(symbol.0.len() as i64))
    }

    fn fix(&mut self, symbol: &Formula) -> Result<()> {
        self.facts.push(format!("{} is fixed", symbol.0));
        Ok(())
    }
}

opwright::register_op! {
    REGISTER_OP("Pool").Input("x: float[..batch, n]").Input("w: float[n]")
        .Output("y: float[..batch, (n + k - 1) / (k * 1)]").Attr("k: int");
    REGISTER_OP("Pick").Input("x: float[n]").Output("a: float[?m, ?m]").Output("b: float[?, ?m, n]");
    REGISTER_OP("Pair").Input("x: float").Output("y: float").SetShapeFn(|c| c.set_output(0, [Some(2), None]));
    REGISTER_OP("Open").Output("y: float");
    REGISTER_OP("Bags").Input("offsets: int64[bags + 1]").Input("pairs: float[2 * n]")
        .Output("y: float[bags, n, ?k <= min(bags, 9)]").Output("z: float[?k, ? <= n]");
    REGISTER_OP("Window").Input("x: float[w]")
        .Output("y: float[if(same, ceil_div(w, strides[-1]), w), strides[0] * 2, ..strides, size]")
        .Attr("same: bool").Attr("strides: list(int)").Attr("size: int >= 1 = 1");
    REGISTER_OP("Conditions").Input("x: float[a, b]")
        .Output("y: float[if(a < b, 1, 2), if(a <= b, a, 9), if(a > b || b == 2, 3, b), if(!(a >= b) && a != 1, 4, 5),"
                         "if((a < 2) == (b < 2), 6, 7), ceil_div(a - 3, b + 1) + 3, -(0 - a)]");
    REGISTER_OP("Outer").Input("x: float[..a]").Input("y: float[..b]").Output("z: float[..broadcast(a, b)]");
    REGISTER_OP("Halve").Input("x: float[..batch, n]").Output("y: float[..batch, size, ?]")
        .Attr("by: int = 2").Attr("size: int = 1").SetShapeFn(halve);
}

fn halve(context: &mut InferenceContext<'_>) -> Result<()> {
    let (x, by) = (context.input("x")?, context.attr::<i64>("by")?);
    let last = x.rank().ok_or_else(|| Error::value("no rank"))? - 1;
    let dims = (0..=last).map(|_| None).chain([x.dim(last).map(|n| n / by as usize)]);
    context.set_output("y", dims.collect::<opwright::Shape>())
}

fn infer(op: Result<impl Op>, inputs: &[&str]) -> Result<Vec<String>> {
    infer_with(op, &[], inputs)
}

/// The sizes of each output, and then what the tracer has noted.
fn infer_with(op: Result<impl Op>, attrs: &[(&str, &str)], inputs: &[&str]) -> Result<Vec<String>> {
    let sizes = |text: &str| text.split(' ').map(|it| Formula(it.into())).collect();
    let inputs: Vec<_> =
        inputs.iter().map(|it| Group::One(Symbolic { dtype: None, dims: sizes(it) })).collect();
    let (draft, mut log) = (op?.attrs().to_draft(), Log::default());
    let symbols: Vec<_> = attrs
        .iter()
        .map(|(name, it)| (draft.info().def.attr_index(name).unwrap(), sizes(it)))
        .collect();
    let outputs = infer_symbolic(draft, &symbols, &inputs, &mut log)?;
    let text = |it: &Group<Symbolic<Formula>>| {
        it[0].dims.iter().map(|it| &*it.0).collect::<Vec<_>>().join(" ")
    };
    Ok(outputs.iter().map(text).chain(log.facts).collect())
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

#[test]
fn a_symbol_is_solved_for_and_bounds_a_chosen_size() -> Result<()> {
    let due = ["(s-1) (t/2) u0", "u0 u1", "u0 <= min((s-1),9)", "u1 <= (t/2)"];
    assert_eq!(infer(op!(Bags), &["s", "t"])?, due);
    Ok(())
}

#[test]
fn attrs_decide_what_they_can_and_may_be_symbols_too() -> Result<()> {
    let window = |same| op!(Window { same, strides: [5, 3] });
    assert_eq!(infer(window(true), &["s"])?, ["((s+2)/3) 10 5 3 1"]);
    assert_eq!(infer(window(false), &["s"])?, ["s 10 5 3 1"]);
    let attrs = [("strides", "5 k"), ("size", "m")];
    assert_eq!(infer_with(window(true), &attrs, &["9"])?, ["((9+(k-1))/k) 10 5 k m"]);
    Ok(())
}

#[test]
fn only_two_symbols_are_left_to_the_host_to_broadcast() -> Result<()> {
    assert_eq!(infer(op!(Outer), &["a 1 c 4 e", "b 1 d f"])?, ["a b c 4 broadcast(e,f)"]);
    Ok(())
}

#[test]
fn a_shape_function_fixes_only_the_symbols_that_it_needs() -> Result<()> {
    assert_eq!(infer(op!(Halve), &["b c ssss"])?, ["b c 1 2", "ssss is fixed"]);
    let attrs = [("by", "kkk"), ("size", "m")];
    assert_eq!(infer_with(op!(Halve), &attrs, &["b 12"])?, ["b m 4", "kkk is fixed"]);
    assert_eq!(infer(op!(Halve), &["b u9"])?, ["b 1 u0"]);
    Ok(())
}

#[test]
fn conditions_on_symbols_come_to_what_they_do_on_numbers() -> Result<()> {
    let def = &**Conditions::INFO.def;
    for [a, b] in (0..25).map(|it| [it / 5, it % 5]) {
        let (mut solver, x) =
            (Solver::new(def, []), [a, b].map(|it| Masked { value: it as i64, is_symbol: true }));
        solver.bind_inputs([(&def.inputs[0], &x[..])].into_iter()).unwrap();
        let found = solver.output(&def.outputs[0]).unwrap().unwrap();
        let found: opwright::Shape = found.iter().map(|it| it.value.try_into().ok()).collect();
        assert_eq!(found, op!(Conditions)?.infer_shapes([a, b])?, "{a} and {b}");
    }
    Ok(())
}
