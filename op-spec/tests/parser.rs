//! The parser that is kept beside the grammar is the one that pest makes of it.

use std::{env, fs};

#[test]
fn generated_parser() {
    let grammar = quote::quote!(
        #[grammar = "read/spec.pest"]
        struct Grammar;
    );
    let code = pest_generator::derive_parser(grammar, false).to_string();
    let code = code.replace(" pub fn ", "\npub fn ");
    let due = format!("// pest generates this from spec.pest.\n{code}\n");
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/src/read/spec.pest.rs");
    if env::var_os("OPWRIGHT_REFRESH").is_some_and(|it| it != "0") {
        fs::write(path, &due).unwrap();
    }
    assert!(
        fs::read_to_string(path).unwrap() == due,
        "{path} is stale. To refresh it: OPWRIGHT_REFRESH=1 cargo test generated_parser"
    );
}
