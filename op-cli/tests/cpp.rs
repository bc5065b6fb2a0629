//! C++ files whose specs come from constants, macros and headers.

mod common;

use std::fs;

use common::Folder;

const PLAIN: &str = r#"REGISTER_OP("My>Lookup").Input("keys: T").Attr("T: {int32, int64}").Attr("n: int = 2").Doc("Finds keys.");"#;

fn spec(source: &str, flags: &str) -> String {
    Folder::new().with("ops.cc", source).ok(&format!("gen spec ops.cc {flags}"))
}

#[test]
fn constants_are_read_with_or_without_the_preprocessor() {
    let source = r#"
        namespace other { const char kKeys[] = "wrong: T"; }
        namespace tensorflow::mine { namespace {
        const char kKeys[] = "keys: " "T";
        static constexpr absl::string_view kPrefix{"My>"};
        const std::string kTypes("{int32, int64}");
        constexpr int kTwo = 2;
        struct Names { static constexpr const char* const kOp = "Lookup"; };
        struct Others { static constexpr const char* const kOp = "Other"; };
        inline std::string TypeAttr() { return "T: " + kTypes; }
        Status Shape(InferenceContext* c) { const char kKeys[] = "local: T"; return OkStatus(); }
        constexpr char kDoc[] = R"doc(Finds keys.)doc";
        }
        REGISTER_OP(absl::StrCat(kPrefix, Names::kOp).c_str())
            .Input(kKeys).Attr(::tensorflow::mine::TypeAttr())
            .Attr(strings::StrCat("n: int = ", kTwo)).Doc(std::string(kDoc));
        }"#;
    for flags in ["", "--preprocess"] {
        assert_eq!(spec(source, flags), spec(PLAIN, ""));
    }
    let padded = spec("REGISTER_OP(\"A\").Attr(GetPaddingAttrString());", "--preprocess");
    assert!(padded.contains("padding: {'SAME', 'VALID'}"));
}

#[test]
fn a_value_that_is_not_certain_is_never_guessed() {
    let doubling: String =
        (1..60).map(|it| format!("const auto k{it} = k{0} + k{0};\n", it - 1)).collect();
    for (definitions, name) in [
        ("#if A\nconst char k[] = \"a: int\";\n#else\nconst char k[] = \"b: int\";\n#endif", "k"),
        ("std::string k = \"a: int\";", "k"),
        ("const char* k = flag ? \"a: int\" : \"b: int\";", "k"),
        ("const auto k = k;", "k"),
        (&format!("const auto k0 = \"a\";\n{doubling}"), "k40"),
    ] {
        let folder =
            Folder::new().with("a.cc", format!("{definitions}\nREGISTER_OP(\"A\").Attr({name});"));
        assert!(folder.err("check a.cc").contains("`Attr` takes one string"), "{definitions}");
    }
}

#[test]
fn docs_that_cannot_be_read_do_not_cost_the_op() {
    let folder = Folder::new().with("a.cc", "REGISTER_OP(\"A\").Doc(kFromAHeader);");
    let run = folder.run("check a.cc");
    assert_eq!(run.stdout, b"1 op checked, no errors\n");
    assert!(
        String::from_utf8_lossy(&run.stderr).contains("warning: op `A` is read without these docs")
    );
}

const WITH_MACROS: &str = r#"#include <string>
#include "tensorflow/core/framework/op.h"
#include "../../up and away/missing.h"
#include "near.h"
#include <far/names.h>

#define COMMON_ATTRS \
  Attr("T: " TYPES)  \
      .Attr("n: int = " QUOTED(N))
#ifdef WITH_LOOKUP
REGISTER_OP(PREFIX(Lookup))
    .Input("keys: T")
    .COMMON_ATTRS
    .Doc(kDoc);
#endif
"#;

fn project(source: &str) -> Folder {
    let folder = Folder::new();
    ["src", "include/far"].into_iter().for_each(|it| fs::create_dir_all(folder.path(it)).unwrap());
    folder
        .with("src/ops.cc", source)
        .with("src/near.h", "#include \"gone.h\"\n#define TYPES \"{int32, int64}\"\nconst char kDoc[] = \"Finds keys.\";\n")
        .with("include/far/names.h", "#define TEXT(x) #x\n#define QUOTED(x) TEXT(x)\n#define PREFIX(x) (\"My>\" #x)\n")
}

const FLAGS: &str = "--preprocess -I include -DWITH_LOOKUP -D N=2";

#[test]
fn the_preprocessor_expands_macros_and_passes_over_missing_headers() {
    let utf16: Vec<u8> =
        format!("\u{feff}{WITH_MACROS}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let folder = project(WITH_MACROS).with("src/wide.cu", utf16).with("plain.cc", PLAIN);
    for file in ["src/ops.cc", "src/wide.cu"] {
        assert_eq!(folder.ok(&format!("gen spec {file} {FLAGS}")), spec(PLAIN, ""));
    }
    assert_eq!(folder.ok(&format!("compat plain.cc src/ops.cc {FLAGS}")), "compatible\n");
    assert_eq!(folder.names(), ["include", "plain.cc", "src"]);

    assert!(folder.err("check src/ops.cc").contains("pass --preprocess"));
    assert!(
        folder.err("check src/ops.cc --preprocess -DWITH_LOOKUP").contains("its folder with -I")
    );
    let run =
        folder.command("check src/ops.cc --preprocess").env("CXX", "no-such-compiler").output();
    assert!(
        String::from_utf8_lossy(&run.unwrap().stderr).contains("cannot run `no-such-compiler`")
    );
}

#[test]
fn tensorflows_own_macro_is_seen_through() {
    let header = "#define REGISTER_OP(name) static auto op = Init{} << ::tensorflow::register_op::OpDefBuilderWrapper(name)\n";
    assert_eq!(spec(&format!("{header}{PLAIN}"), "--preprocess"), spec(PLAIN, ""));
}

#[test]
fn errors_point_at_the_users_lines() {
    let source = WITH_MACROS.replace(
        "    .Input(\"keys: T\")",
        &format!("{}  .Input(\"keys: flaot\")", "\n".repeat(20)),
    );
    let error =
        project(&source).err(&format!("check src/ops.cc {}", FLAGS.replace("N=2", "N=two")));
    insta::assert_snapshot!(error);
    let error = project("\n\n#error no GPU\n").err("check src/ops.cc --preprocess");
    assert!(error.contains("src/ops.cc:3:") && error.contains("no GPU"), "{error}");
}

#[test]
fn only_is_not_stopped_by_other_ops() {
    let source = format!(
        "REGISTER_OP(\"Shared\").SHARED_ATTRS.Input(\"x: T\");\n{PLAIN}\nREGISTER_OP(PREFIX(X));\n\
         REGISTER_OP(\"Twice\"); REGISTER_OP(\"Twice\").MORE;\n\
         REGISTER_OP(\"F\").Input(\"x: float\").Output(\"y: float\").Gradient(\"G\"); REGISTER_OP(\"G\").Input(\"oops\");"
    );
    assert_eq!(spec(&source, "--only My>Lookup"), spec(PLAIN, ""));
    let folder = Folder::new().with("ops.cc", source);
    for name in ["Shared", "X", "Twice", "F"] {
        assert!(
            folder.err(&format!("gen spec ops.cc --only {name}")).contains("--preprocess"),
            "{name}"
        );
    }
}
