//! Writes what `opwright gen spec` writes for TensorFlow's catalogue.

use std::error::Error;
use std::path::Path;
use std::{env, fs};

use op_spec::print;
use op_spec::proto::OpList;

const CATALOGUE: &str = "../../testdata/tensorflow/tf_ops.pb";

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed={CATALOGUE}");
    let mut errors = Vec::new();
    let ops = OpList::from_bytes(&fs::read(CATALOGUE)?)?.check(&mut errors);
    assert!(errors.is_empty(), "{errors:?}");
    let block = print::block(ops.iter().map(|op| print::chain(op, None)));
    let path = Path::new(&env::var("OUT_DIR")?).join("specs.rs");
    Ok(fs::write(path, block.replacen("opwright::", "renamed::", 1))?)
}
