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
        ("Input x: float[n + 1]", "no input binds `n` as a dim of its own"),
        ("Input x: float[..a, ..b]", "only one `..` group"),
        ("Input x: float[?n]", "only outputs can share"),
        ("Input x: float[-1]", "this is not a size"),
        ("Input x: float[1 / 0]", "this is not a size"),
        ("Attr r: float; Input x: float[r]", "expected int, found float"),
        ("Attr l: list(int); Input x: float[l]", "its length is `len(l)`"),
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
        "attr `k: float`, which op F lacks",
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
