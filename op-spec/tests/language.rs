//! What we add to TensorFlow's language, its docs, its limits, and C++ as people write it.

mod common;

use common::{op, ops};
use op_spec::{Scope, Value, names};

#[track_caller]
fn assert_one_error<T: std::fmt::Debug>(outcome: Result<T, Vec<String>>, words: &str) {
    let errors = outcome.expect_err(words);
    assert!(errors.len() == 1 && errors[0].contains(words), "{words:?} is not all of {errors:#?}");
}

#[test]
fn each_mistake_gives_one_error() {
    for (clauses, words) in [
        ("Attr T: tpye; Input x: T[n]; Output y: T[n]; Require n > 0", "did you mean `type`?"),
        ("Input x: flaot[n]; Output y: float[n]", "did you mean `float`?"),
        ("Input x: float[n / 2]", "no input gives `n`"),
        ("Input x: float[n * n]", "no input gives `n`"),
        ("Input x: float[..broadcast(a, b)]; Input y: float[..a]", "no input gives `..b`"),
        ("Input x: float[..a]; Output y: float[..broadcast(a, c)]", "no input binds it"),
        ("Input x: float[..a]; Output y: float[..broadcast(a)]", "two groups or more"),
        ("Input x: float[? <= 4]", "only a size that the kernel chooses has a bound"),
        ("Output y: float[?k <= -1]", "this is not a size"),
        ("Input x: float[n]; Output y: float[ceildiv(n, 2)]", "did you mean `ceil_div`?"),
        ("Input x: float[n]; Output y: float[min(n)]", "`min` takes two values or more"),
        ("Input x: float[n]; Output y: float[if(n, 1, 2)]", "expected bool, found int"),
        ("Input x: float[n]; Output y: float[if(n > 1, 1)]", "a condition and two values"),
        ("Attr b: bool; Require if(b, 1, 0.5) > 0", "expected int, found float"),
        ("Attr k: int; Output y: float[k[0]]", "a list of numbers has elements"),
        ("Attr l: list(float); Output y: float[l[0]]", "expected int, found float"),
        ("Attr N: int; Input x: optional N * float", "a list cannot be optional"),
        ("Input x: float; Output y: optional float", "this op has none"),
        (
            "Input a: optional float; Input b: optional float; Output y: optional float",
            "it is unclear which",
        ),
        ("Input w: optional float[d]; Output y: float[d]", "only an optional input gives `d`"),
        ("Attr T: type; Input w: optional T", "give `T` a default"),
        ("Input x: acc(half)", "write `float`"),
        ("Attr Ts: list(type); Input x: acc(Ts)", "not a list of types"),
        ("Saved s: float", "saved for a gradient op, but there is none"),
        ("Input x: string in 0..3", "only integers and floats have a domain"),
        ("Attr T: type; Input x: T sorted", "only integers and floats have a domain"),
        ("Input x: int32 in 0..0.5", "expected int, found float"),
        ("Input x: float in 0...5", "expected `..` or an operator"),
        ("Input x: int32 in 3..3", "no value lies in this range"),
        ("Input x: int32 in 0..=", "this range has no end"),
        ("Input x: int32[] sorted", "a scalar has no axis"),
        ("Input t: float[rows]; Input x: int32 in 0..row", "did you mean `rows`?"),
        ("Input x: int32[n] from 0..n", "a domain is written `in 0..n`"),
        ("Input x: float[..a, ..b]", "only one `..` group"),
        ("Input x: float[?n]", "only outputs can share"),
        ("Input x: float[-1]", "this is not a size"),
        ("Input x: float[1 / 0]", "this is not a size"),
        ("Attr r: float; Input x: float[r]", "expected int, found float"),
        ("Attr l: list(int); Input x: float[l]", "write `l[0]` for an element, or `len(l)`"),
        ("Output y: float[..batch]", "no input binds it"),
        ("Attr n: int; Require n", "expected bool, found int"),
        ("Attr n: int; Require 0 < n < 5", "comparisons do not chain"),
        ("Attr n: int; Require len(n) > 0", "`len` takes a list or string attr"),
        ("Attr m: {'a', 'b'}; Require m == 'c'", "must be one of {'a', 'b'}, but is 'c'"),
        ("Attr lo: int = 5; Attr hi: int = 3; Require lo < hi", "but lo is 5 and hi is 3"),
        ("Attr lambda: float; Attr lambda_: float", "would both be spelled `lambda_`"),
        ("Attr n: int; Doc Summary\n\nNote: prose", "the docs describe `Note`"),
        ("Attr n: int; Atr m: int; Require m > 0", "did you mean `Attr`?"),
        ("Attr n: int <= 5", "put others in `.Require(...)`"),
        ("Attr s: string = 'open", "no closing quote"),
        ("Attr eps: float = 1e-60", "1e-60 is too small for float32, which would make it 0"),
        ("Attr w: list(float) = [1, -1e60]", "too large for float32, which would make it -inf"),
        ("Attr t: tensor = { dtype: DT_FLOAT float_val: 0x1p-200 }", "too small for float32"),
        ("Attr eps: float; Require eps >= 1e-60", "too small for float32"),
    ] {
        assert_one_error(op(clauses), words);
    }
}

#[test]
fn a_bad_clause_does_not_hide_the_other_mistakes() {
    assert_eq!(
        op("Atr n: int; Attr m: itn; Input x: float[n]; Output y: Lost").unwrap_err().len(),
        2
    );
}

#[test]
fn not_to_be_optimized_means_stateful() {
    assert!(ops(r#"REGISTER_OP("X").SetDoNotOptimize();"#).unwrap()[0].is_stateful());
}

#[test]
fn empty_defaults_may_leave_a_requirement_for_the_caller_to_meet() {
    op("Attr file: string = ''; Attr list: list(int) = []; Require len(file) + len(list) > 0")
        .unwrap();
}

#[test]
fn expressions_follow_the_usual_rules() {
    for (condition, due) in [
        ("a + b * 2 == 1 && (a + b) * 2 == -6", Value::Bool(true)),
        ("a / 2 == -4 && a % 2 == 1 && a % -2 == -1", Value::Bool(true)),
        ("rate <= 0.1 && rate >= 1e-1 && rate * 10 < b", Value::Bool(true)),
        ("bad > 0 || bad <= 0 || bad == bad", Value::Bool(false)),
        ("later > 0 || a < 0", Value::Bool(true)),
        ("later > 0 && a < 0", Value::Unknown),
        ("b != 4 && a / (b - 4) > 0", Value::Bool(false)),
        ("ceil_div(a, 2) == -3 && ceil_div(b, 3) == 2 && ceil_div(b, 4) == 1", Value::Bool(true)),
        ("ceil_div(a, b - 5) > 0", Value::Undefined),
        ("min(b, a, 0) == a && max(a, rate) == 0.1 && broadcast(1, b, b) == b", Value::Bool(true)),
        ("min(bad, 1) <= 1 || max(0, bad) >= 0", Value::Bool(false)),
        ("if(b == 4, 1, a / (b - 4)) == 1 && if(later > 0, b, 4) == 4", Value::Bool(true)),
        ("if(later > 0, 1, 2) > 0", Value::Unknown),
        ("a * 9223372036854775807 < 0", Value::Undefined),
    ] {
        let attrs = "Attr a: int; Attr b: int; Attr rate: float; Attr bad: float; Attr later: int";
        let op = op(&format!("{attrs}; Require {condition}")).unwrap();
        let attrs = [Value::Int(-7), Value::Int(4), Value::Float(0.1), Value::Float(f32::NAN)];
        assert_eq!(
            op.requirements[0].condition.eval(Scope { attrs: &attrs, dims: &[] }),
            due,
            "{condition}"
        );
    }
}

#[test]
fn a_literal_is_as_exact_as_the_attr_that_it_meets() {
    let holds = |clauses: &str| op(clauses).is_ok();
    assert!(holds("Attr e: double = 1e-60; Require e >= 1e-60 && e < 2e-60"));
    assert!(holds(
        "Attr f: float = 0.1; Attr d: double = 0.1; Require f == 0.1 && d == 0.1 && f != d"
    ));
    assert!(!holds("Attr d: double = 0.10000000001; Require d <= 0.1"));
    assert!(holds("Attr l: list(double) = [0.1, 1e300]; Require l[0] == 0.1 && l[-1] > 1e299"));
    assert_one_error(op("Attr l: list(int) = [3, 0]; Require l[1] > 0"), "but l is [3, 0]");
}

#[test]
fn the_new_words_may_still_be_names() {
    let op =
        op("Attr optional: type; Attr acc: type; Attr sorted: int; Attr N: int; Attr min: int;
                 Input a: optional; Input b: N * optional [if, max]; Input c: acc[min, ..broadcast];
                 Input d: int32 in min..sorted sorted; Input e: int32 in 0.. sorted")
        .unwrap();
    assert!(op.inputs.iter().all(|input| !input.is_optional()));
    let printed = op.inputs[3..].iter().map(|input| op_spec::print::arg_type(&op, input));
    assert_eq!(printed.collect::<Vec<_>>(), ["int32 in min..sorted sorted", "int32 in 0.. sorted"]);
}

#[test]
fn tensorflow_gets_the_nearest_that_it_accepts() {
    let as_tensorflow = |clauses: &str| op_spec::proto::OpList::from_ops(&[op(clauses).unwrap()]);
    for (ours, theirs) in [
        (
            "Input w: optional float[n] in 0..=1; Output grad_w: optional float[n]",
            "Input w: has_w * float; Output grad_w: has_w * float; Attr has_w: int >= 0 = 0",
        ),
        (
            "Attr has_w: bool; Input w: optional float",
            "Attr has_w: bool; Attr has_w_: int >= 0 = 0; Input w: has_w_ * float",
        ),
        ("Attr T: {half, float}; Output y: acc(T)", "Attr T: {half, float}; Output y: float"),
        ("Attr T: {float, int32}; Output y: acc(T)", "Attr T: {float, int32}; Output y: T"),
        (
            "Attr T: {half, double} = DT_HALF; Output y: acc(T)",
            "Attr T: {half, double} = DT_HALF; Attr T_acc: {float, double} = DT_FLOAT; Output y: T_acc",
        ),
        (
            "Attr e: double = 1e-60",
            "Attr e: tensor = { dtype: DT_DOUBLE tensor_shape {} double_val: 1e-60 }",
        ),
        (
            "Attr l: list(double) >= 1 = [0.1, 2]",
            "Attr l: tensor = { dtype: DT_DOUBLE tensor_shape { dim { size: 2 } } double_val: [0.1, 2] }",
        ),
    ] {
        assert_eq!(as_tensorflow(ours).to_text(), as_tensorflow(theirs).to_text());
    }
}

#[test]
fn docs_are_shared_out_by_name() {
    let doc = "\n\nAdds.\n\nFirst.\n\n  Second: indented.\n\nx: One,\n   two,\n     three.\n\nn:\n  Later.\n";
    let op = op(&format!("Doc {doc}; Input x: float; Attr n: int").replace("Doc \n", "Doc  \n"))
        .unwrap();
    assert_eq!((&*op.summary, &*op.description), ("Adds.", "First.\n\n  Second: indented."));
    assert_eq!(op.inputs[0].description, "One,\ntwo,\n  three.");
    assert_eq!(op.attrs[0].description, "Later.");
}

#[test]
fn a_random_op_has_both_seeds_or_neither_and_leaves_its_callers_their_names() {
    let random = |clauses: &str| ops(&format!(r#"REGISTER_OP("X"){clauses}.SetIsRandom();"#));
    let seeded = random(r#".Attr("seed2: int = 0").Attr("k: int").Attr("seed: int")"#).unwrap();
    assert_eq!((seeded[0].seed_attrs(), seeded[0].is_stateful()), (Some([2, 0]), false));
    assert_eq!(op("Attr seed: int; Attr seed2: int; Input rng: float").unwrap().seed_attrs(), None);
    assert_eq!(random(r#".Input("seed: int64[2]")"#).unwrap()[0].seed_attrs(), None);
    assert_one_error(random(r#".Attr("seed: int = 0")"#), "`seed` and `seed2`, or neither");
    assert_one_error(random(r#".Input("rng: float")"#), "gets `rng` from its caller");
    assert_one_error(random(r#".Attr("generator: string")"#), "gets `generator` from its caller");
}

#[test]
fn a_gradient_must_fit_its_op() {
    let pair = |forward: &str, backward: &str| {
        ops(&format!(
            r#"REGISTER_OP("F").Input("x: float").Output("y: float").Attr("k: int"){forward}.Gradient("G");
               REGISTER_OP("G"){backward};"#
        ))
    };
    let good =
        r#".Input("x: float").Input("y: float").Input("grad_y: float").Output("grad_x: float")"#;
    pair("", &format!(r#"{good}.Attr("k: int")"#)).unwrap();
    assert_one_error(pair(".SetIsStateful()", good), "can have no gradient");
    assert_one_error(
        pair("", &good.replace("grad_y", "dy")),
        "`dy` of op G must be an input, an output or",
    );
    assert_one_error(
        pair("", &good.replace("grad_x: float", "grad_x: double")),
        "must be `float`, but is `double`",
    );
    assert_one_error(
        pair("", &format!(r#"{good}.Attr("k: float")"#)),
        "attr `k: float`, which op F has as neither an attr nor a dim",
    );
    assert_one_error(op("Gradient Missing"), "declares no op `Missing`");
}

#[test]
fn input_past_a_limit_is_refused() {
    let nested =
        |open: &str, close: &str, depth| format!("{}1{}", open.repeat(depth), close.repeat(depth));
    op(&format!("Require {} > 0", nested("(", ")", 40))).unwrap();
    for (clauses, words) in [
        (format!("Require {} > 0", nested("(", ")", 400)), "more than 48 levels"),
        (format!("Require {}true", "!".repeat(1000)), "more than 48 levels"),
        (format!("Require 1{} > 0", "+1".repeat(400)), "more than 48 levels"),
        (format!("Require {}", " true".repeat(100_000)), "the limit is 1024"),
        (
            format!("Attr f: func = {}", nested("{attr<value{func", "}>}", 10_000)),
            "more than 48 levels",
        ),
        (format!("Attr s: string = '{}'", "s".repeat(1 << 20)), "the limit is 1048576"),
        ((0..257).map(|index| format!("Attr a{index}: int;")).collect(), "256 of these at most"),
    ] {
        assert_one_error(op(&clauses), words);
    }
    let deep = op_spec::proto::OpList::from_text(&format!(
        "op {{ input_arg {{ experimental_full_type {}",
        "{ args ".repeat(100_000)
    ));
    assert!(deep.unwrap_err().message.contains("more than 48 levels"));
}

#[test]
fn cpp_around_and_inside_chains_is_passed_over() {
    let source = r#"
        // REGISTER_OP("InComment"); don't
        /* REGISTER_OP("InBlock"); */
        const char* text = "REGISTER_OP(\"InString\");"; char quote = '"'; int big = 1'000;
        #if 0
        #ifdef NESTED
        #endif
        REGISTER_OP("Disabled");
        #endif
        REGISTER_OP("Real")  // why
            .Attr("mode: " /* joined */ "{\"a\", 'b'}")
            .SetShapeFn([](InferenceContext* c) { if (c->x(")", ')')) { return f<a, b>(); } })
            .SetTypeConstructor(full_type::UnaryTensorContainer(TFT_ARRAY, "T"))
            .Deprecated(7, "gone")
            .Doc(R"doc(
Has a )" and a "quote".
)doc");"#;
    for source in [source.to_owned(), source.replace('\n', "\r\n")] {
        let [op] = &ops(&source).unwrap()[..] else { panic!("expected one op") };
        assert_eq!((&*op.name, &*op.summary), ("Real", r#"Has a )" and a "quote"."#));
        assert_eq!(op.attrs[0].allowed_strings(), [b"a", b"b"]);
    }
}

#[test]
fn chains_that_need_the_preprocessor_are_reported() {
    for source in [
        "#define OP(name) \\\n  REGISTER_OP(#name).Input(\"x: float\")\nOP(A);",
        "REGISTER_OP(NAME).Input(\"x: float\");",
        "REGISTER_OP(\"A\").Attr(\"T: \" TYPES).Input(\"x: T\");",
        "REGISTER_OP(\"A\").Attr(GetPaddingAttrString());",
        "REGISTER_OP(\"A\") COMMON_ATTRS;",
        "REGISTER_OP(\"A\").UNARY();",
        "REGISTER_OP(\"A\")\n#ifdef GPU\n.Attr(\"n: int\")\n#endif\n;",
    ] {
        assert_one_error(ops(source), "macro");
    }
}

#[test]
fn function_names_are_tensorflows() {
    let ops =
        ["Conv2D", "LSTMBlockCell", "AddV2", "TopKV2", "Relu6Grad", "Addons>Gelu", "Zero_Out"];
    let functions = [
        "conv2d",
        "lstm_block_cell",
        "add_v2",
        "top_kv2",
        "relu6_grad",
        "addons_gelu",
        "zero__out",
    ];
    assert_eq!(ops.map(names::snake_case), functions);
}
