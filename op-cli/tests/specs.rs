//! `check`, `gen`, `compat` and `new`, as a user runs them.

mod common;

use std::fs;

use common::Folder;
use op_spec::proto::OpList;

const SPEC: &str = r#"
opwright::register_op! {
    /// Scales <b>x</b>.
    ///
    /// x: What to scale.
    REGISTER_OP("Scale")
        .Input("x: T[n]")
        .Output("y: T[n]")
        .Attr("T: {float, double}")
        .Attr("mode: {'exact', 'fast'} = 'exact'")
        .Attr("by: float")
        .Require("by > 0")
        .SetShapeFn(|_| Ok(()));
}
"#;

#[test]
fn the_whole_catalogue_goes_to_specs_and_back() {
    let (folder, text) = (Folder::new(), testdata::tensorflow("tf_ops.pbtxt"));
    let original = OpList::from_text(&fs::read_to_string(&text).unwrap()).unwrap();
    fs::copy(text, folder.path("tf.pbtxt")).unwrap();
    fs::copy(testdata::tensorflow("tf_ops.pb"), folder.path("tf.pb")).unwrap();
    folder.ok("gen spec tf.pbtxt -o specs.rs");
    folder.ok("gen spec tf.pb -o specs.rs --check");
    assert_eq!(folder.ok("check specs.rs"), "1909 ops checked, no errors\n");
    assert!(OpList::from_text(&folder.ok("gen opdef specs.rs")).unwrap() == original);
    folder.ok("gen opdef specs.rs -o back.pb");
    assert!(OpList::from_bytes(&fs::read(folder.path("back.pb")).unwrap()).unwrap() == original);
    assert_eq!(folder.ok("compat tf.pb specs.rs"), "compatible\n");
}

#[test]
#[ignore = "needs the outside data"]
fn tensorflows_own_source_reads_unedited_and_pastes_into_rust() {
    let source = fs::read_to_string(testdata::outside("candidate_sampling_ops.cc")).unwrap();
    let chains =
        &source[source.find("REGISTER_OP").unwrap()..source.rfind(".SetShapeFn([]").unwrap()];
    let folder = Folder::new()
        .with("ops.cc", &source)
        .with("ops.rs", format!("register_op! {{ {chains}; }}"));
    assert_eq!(folder.ok("check ops.cc"), "7 ops checked, no errors\n");
    assert_eq!(folder.ok("gen opdef ops.cc"), folder.ok("gen opdef ops.rs"));
}

#[test]
fn each_kind_is_written_as_reviewed() {
    let folder = Folder::new().with("spec.rs", SPEC);
    for kind in ["spec", "rust", "stubs", "docs", "opdef", "json"] {
        insta::assert_snapshot!(kind, folder.ok(&format!("gen {kind} spec.rs")));
    }
}

#[test]
fn all_errors_of_all_files_are_shown_to_the_column() {
    let folder = Folder::new()
        .with("a.rs", "register_op! {\n    /// É.\n    /// tpas: Taps.\n    REGISTER_OP(\"A\").Attr(\"taps: int\");\n    REGISTER_OP(\"B\").Attr(\"m: {\\\"é\\\"} \\\n        = 'x'\").Input(r#\"x: flaot\"#);\n}\n")
        .with("b.cc", "REGISTER_OP(\"C\")\r\n    .Attr(\"n: \"\r\n          \"itn\")\r\n    .Attr(Padding());\r\nREGISTER_OP(\"D\").Attr(\"n: \" \"itn\");\r\n")
        .with("c.pbtxt", "op {\n  name: \"E\"\n  input_arg { name: \"x\" type_attr: \"T\" }\n}\n")
        .with("d.pbtxt", "op {\n  nmae: \"F\"\n}\n")
        .with("e.pb", "not a protobuf")
        .with("f.cc", b"// caf\xe9\n");
    insta::assert_snapshot!(
        folder.err("check a.rs b.cc c.pbtxt d.pbtxt e.pb f.cc g.txt missing.rs")
    );
}

#[test]
fn the_op_reference_is_current() {
    let root = concat!(env!("CARGO_MANIFEST_DIR"), "/..");
    let families = fs::read_dir(format!("{root}/ops/src")).unwrap().map(Result::unwrap);
    let mut specs: Vec<String> = families
        .filter(|family| family.path().join("spec.rs").exists())
        .map(|family| format!("ops/src/{}/spec.rs", family.file_name().display()))
        .collect();
    specs.sort();
    let args = format!("gen docs {} -o docs/ops.md", specs.join(" "));
    let output = Folder::new().command(&args).arg("--check").current_dir(root).output().unwrap();
    assert!(output.status.success(), "docs/ops.md is stale: cargo run -- {args}");
}

#[test]
fn check_mode_notices_a_changed_default() {
    let folder = Folder::new().with("spec.rs", SPEC);
    folder.ok("gen stubs spec.rs -o ops.pyi");
    folder.ok("gen stubs spec.rs -o ops.pyi --check");
    let (folder, stub) = (folder.with("spec.rs", SPEC.replace("= 'exact'", "= 'fast'")), "ops.pyi");
    let before = fs::read(folder.path(stub)).unwrap();
    assert!(folder.err("gen stubs spec.rs -o ops.pyi --check").contains("ops.pyi is stale"));
    assert!(folder.err("gen stubs spec.rs -o ops.pyi --only Nope").contains("no such op"));
    assert!(folder.err("gen spec spec.rs -o ./spec.rs").contains("is one of the inputs"));
    assert_eq!(fs::read(folder.path(stub)).unwrap(), before);
}

#[test]
fn only_picks_ops_and_a_block_keeps_their_gradients() {
    let folder = Folder::new()
        .with("pool.rs", include_str!("../../codegen-tests/src/lib.rs"))
        .with("scale.rs", SPEC);
    assert_eq!(folder.ok("gen opdef pool.rs scale.rs --only BagPool").matches("op {").count(), 1);
    folder.ok("gen spec pool.rs scale.rs --only BagPool -o picked.rs");
    assert_eq!(folder.ok("check picked.rs"), "2 ops checked, no errors\n");
    assert!(
        folder
            .err("check pool.rs picked.rs")
            .contains("declared in pool.rs and again in picked.rs")
    );
}

#[test]
fn compat_fails_with_a_sentence_for_each_break() {
    let folder =
        Folder::new().with("old.rs", SPEC).with("new.rs", SPEC.replace("by > 0", "by > 1"));
    assert_eq!(folder.ok("compat new.rs old.rs"), "compatible\n");
    let output = folder.run("compat old.rs new.rs");
    assert_eq!(output.status.code(), Some(1));
    assert_eq!(
        output.stdout,
        b"op Scale: it now requires `by > 1`, which old callers need not meet\n"
    );
}

#[test]
fn a_spec_file_reads_as_editors_save_it() {
    let utf16: Vec<u8> =
        format!("\u{feff}{SPEC}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let folder = Folder::new()
        .with("a.rs", SPEC)
        .with("B.RS", format!("\u{feff}{}", SPEC.replace('\n', "\r\n")))
        .with("c.rs", utf16)
        .with("d.rs", SPEC.replace('\n', "\r"));
    assert_eq!(
        ["B.RS", "c.rs", "d.rs"].map(|file| folder.ok(&format!("gen json {file}"))),
        [(); 3].map(|()| folder.ok("gen json a.rs"))
    );
}

#[test]
fn new_writes_a_crate_or_nothing() {
    let folder = Folder::new();
    folder.ok("new My-Ops --source git+https://example.com/opwright.git");
    let manifest = fs::read_to_string(folder.path("My-Ops/Cargo.toml")).unwrap();
    assert!(
        manifest.contains(r#"name = "my_ops""#)
            && manifest.contains(r#"{ git = "https://example.com/opwright.git","#)
    );
    folder.ok("gen stubs My-Ops/src/lib.rs -o My-Ops/python/my_ops/ops.pyi --check");
    assert!(folder.err("new My-Ops").contains("is not an empty folder"));
    assert!(folder.err("new lambda").contains("cannot name both"));
    assert!(folder.err("new other --source nowhere").contains("is not a checkout"));
    assert_eq!(fs::read_dir(folder.path("")).unwrap().count(), 1);
}
