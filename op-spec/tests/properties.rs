//! Properties that hold for any spec, tried on seeded random ones.

use op_spec::emit::{markdown, python, rust};
use op_spec::proto::OpList;
use op_spec::{OpDef, packed, print, read};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

fn config() -> ProptestConfig {
    ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::with_cases(300)
    }
}

fn read_rust(source: &str) -> Result<Vec<OpDef>, Vec<String>> {
    let mut errors = Vec::new();
    let tokens = source.parse().map_err(|_| vec!["not Rust".to_owned()])?;
    let ops = read::check_all(&read::rust::block(tokens, &mut errors).chains, &mut errors);
    if errors.is_empty() { Ok(ops) } else { Err(errors.iter().map(ToString::to_string).collect()) }
}

fn words(words: &[&str]) -> impl Strategy<Value = String> + use<> {
    select(words.iter().map(|&word| word.to_owned()).collect::<Vec<_>>())
}

fn join(
    item: impl Strategy<Value = String>,
    separator: &'static str,
) -> impl Strategy<Value = String> {
    prop::collection::vec(item, 0..4).prop_map(move |items| items.join(separator))
}

fn quoted() -> impl Strategy<Value = String> {
    let bytes = prop_oneof![
        any::<String>().prop_map(String::into_bytes),
        prop::collection::vec(any::<u8>(), 0..6)
    ];
    bytes.prop_map(|bytes| {
        format!("'{}'", bytes.iter().map(|byte| format!("\\x{byte:x}")).collect::<String>())
    })
}

fn attr() -> impl Strategy<Value = String> {
    let float = any::<u32>().prop_map(|bits| format!("{:e}", f32::from_bits(bits)));
    let shape = join((-2..9).prop_map(|size| format!("dim <size: {size}>")), " ")
        .prop_map(|it| format!("{{{it}}}"));
    let tensor = any::<(f64, u64)>()
        .prop_map(|(x, n)| format!("{{uint64_val: [{n}, 0] double_val: {x:e}}}"));
    let func =
        quoted().prop_map(|text| format!("{{attr {{key: 'k' value {{s: {text}}}}} name: 'f'}}"));
    let typed = prop_oneof![
        (words(&["int"]), any::<i64>().prop_map(|int| int.to_string())),
        (words(&["float"]), float),
        (words(&["double"]), any::<u64>().prop_map(|bits| format!("{:e}", f64::from_bits(bits)))),
        (words(&["bool"]), words(&["0", "True"])),
        (words(&["string"]), quoted()),
        quoted().prop_map(|text| (format!("{{'a', {text}}}"), text)),
        (words(&["type", "numbertype", "{bool, float32}"]), words(&["DT_FLOAT", "1"])),
        (words(&["shape"]), shape),
        (words(&["tensor"]), tensor),
        (words(&["func"]), func),
    ];
    (typed, 0..5).prop_map(|((ty, value), form)| match form {
        0 => ty,
        1 => format!("list({ty}) >= 2 = [{value}, {value}]"),
        2 => format!("list({ty}) = []"),
        _ => format!("{ty} = {value}"),
    })
}

/// Every term holds a name, so that no expression is a constant that could be refused.
fn size() -> impl Strategy<Value = String> {
    words(&["n", "N", "len(Ts)", "n * 2", "-n", "s[-1]", "s[n]"]).prop_recursive(3, 8, 2, |inner| {
        let operators =
            words(&["+", "-", "*", "/", "%", "min", "max", "ceil_div", "broadcast", "if"]);
        (inner.clone(), operators, inner).prop_map(|(a, op, b)| match &*op {
            "if" => format!("if(n > 1.5, {a}, {b})"),
            _ if op.len() > 1 => format!("{op}({a}, {b})"),
            _ => format!("({a}){op}({b})"),
        })
    })
}

fn condition() -> impl Strategy<Value = String> {
    let comparison = (
        size(),
        words(&["<", "<=", "==", "!=", ">", ">="]),
        prop_oneof![size(), words(&["0.5", "1e9"])],
    );
    comparison.prop_map(|(a, op, b)| format!("{a}{op}{b}")).prop_recursive(2, 4, 2, |inner| {
        (words(&["", "!"]), inner.clone(), words(&["&&", "||", "=="]), inner)
            .prop_map(|(not, a, op, b)| format!("{not}({a}){op}({b})"))
    })
}

fn arg(unknowns: &'static [&'static str]) -> impl Strategy<Value = String> {
    let dims = prop::option::of(join(prop_oneof![size(), words(unknowns)], ","));
    let domain = words(&["", " sorted", " in 0..n", " in -n..=N sorted", " in ..s[0]", " in 1.."]);
    (
        words(&["float", "string", "resource", "T", "N * T", "Ts", "acc(T)"]),
        dims,
        any::<bool>(),
        domain,
    )
        .prop_map(|(ty, dims, is_ref, domain)| {
            let domain =
                if ty.ends_with('T') && dims.as_deref() != Some("") { domain } else { "".into() };
            let tensors = format!("{ty}{}", dims.map_or(String::new(), |dims| format!("[{dims}]")));
            if is_ref { format!("Ref({tensors}){domain}") } else { tensors + &domain }
        })
}

/// The clauses of a valid op, as `(clause, text)`.
fn clauses() -> impl Strategy<Value = Vec<(&'static str, String)>> {
    fn named(
        clause: &'static str,
        stem: &'static str,
        spec: impl Strategy<Value = String>,
    ) -> impl Strategy<Value = Vec<(&'static str, String)>> {
        prop::collection::vec(spec, 0..4).prop_map(move |specs| {
            specs
                .iter()
                .enumerate()
                .map(|(index, spec)| (clause, format!("{stem}{index}: {spec}")))
                .collect()
        })
    }
    let lists = (
        named("Attr", "a", attr()),
        named("Input", "x", arg(&["?", "3", "..s"])),
        named(
            "Output",
            "y",
            arg(&["?", "?k", "..b", "..s", "?k <= n", "? <= 3", "..broadcast(b, b)"]),
        ),
    );
    (lists, condition(), "[^\n:]{1,20}", "[^\n]{0,20}").prop_map(
        |((attrs, inputs, outputs), condition, summary, text)| {
            let fixed = [
                ("Attr", "T: {float, int32}"),
                ("Attr", "N: int"),
                ("Attr", "Ts: list(type)"),
                ("Attr", "s: list(int)"),
                ("Input", "x: T[..b, n]"),
                ("Input", "w: optional T[n + m]"),
                ("Output", "grad_w: optional T[m]"),
            ];
            let rest = vec![
                ("Require", condition),
                ("Doc", format!("S{summary}\n\n {text}\nx: {text}\n  more")),
            ];
            [
                fixed.map(|(clause, text)| (clause, text.to_owned())).to_vec(),
                attrs,
                inputs,
                outputs,
                rest,
            ]
            .concat()
        },
    )
}

fn source(clauses: &[(&str, String)]) -> String {
    let clauses: String =
        clauses.iter().map(|(clause, text)| format!(".{clause}({text:?})")).collect();
    format!("REGISTER_OP(\"Ns>Op\"){clauses};")
}

/// Inserts, deletes or replaces a few characters.
fn mutate(text: &str, edits: &[(Index, usize, String)]) -> String {
    let mut chars: Vec<char> = text.chars().collect();
    for (place, removed, inserted) in edits {
        let start = place.index(chars.len() + 1);
        chars.splice(start..(start + removed).min(chars.len()), inserted.chars());
    }
    chars.into_iter().collect()
}

fn edits() -> impl Strategy<Value = Vec<(Index, usize, String)>> {
    prop::collection::vec(
        (any::<Index>(), 0..3_usize, r#"[\[\](){}<>'"\\:;,.=?*!#\n é0-9a-cxuT-]{0,2}"#),
        1..4,
    )
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn printing_then_parsing_gives_the_spec_back(clauses in clauses()) {
        let ops = read_rust(&source(&clauses)).unwrap();
        prop_assert_eq!(read_rust(&print::chain(&ops[0], None)), Ok(ops.clone()));
        for op in &ops {
            prop_assert_eq!(&packed::unpack(&packed::pack(op)), op);
        }
        let list = OpList::from_ops(&ops);
        prop_assert_eq!(OpList::from_text(&list.to_text()).unwrap(), list);
        prop_assert_eq!(op_spec::compat::breaks(&ops, &ops), [""; 0]);
    }

    #[test]
    fn a_mutated_string_is_refused_aloud_or_emitted(mut clauses in clauses(), which: Index, edits in edits()) {
        let (_, text) = which.get_mut(&mut clauses);
        *text = mutate(text, &edits);
        match read_rust(&source(&clauses)) {
            Err(errors) => prop_assert!(errors.iter().all(|error| !error.is_empty())),
            Ok(ops) => {
                prop_assert_eq!(ops.len(), 1);
                let declaration = rust::Declaration { name: "X", span: proc_macro2::Span::call_site(), op: Ok(&ops[0]), shape_fn: None };
                let code = rust::expand(&quote::quote!(::opwright), true, &[declaration]).to_string();
                prop_assert!(code.contains("infer_shapes") && python::stub(&[&ops[0]]).contains("infer_shapes"));
                prop_assert!(markdown::reference(&ops).contains("### Inputs"));
            }
        }
    }

    #[test]
    fn a_mutated_file_has_its_errors_inside_it(clauses in clauses(), edits in edits()) {
        let source = mutate(&source(&clauses), &edits);
        let _ = read_rust(&source);
        let mut errors = Vec::new();
        read::check_all(&read::cpp::chains(&source, &mut errors), &mut errors);
        for error in errors {
            let token = &source[error.at.clone()];
            prop_assert!(error.excerpt.is_none_or(|excerpt| token.get(excerpt.range_in(token)).is_some()));
        }
    }
}
