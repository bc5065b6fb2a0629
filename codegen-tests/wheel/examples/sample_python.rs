//! Writes this wheel's Python, which is not committed, if `OPWRIGHT_REFRESH` is set.

use sample_ops as _;

fn main() -> opwright::Result<()> {
    opwright::python::Package::find("sample_ops")?.check_files(env!("CARGO_MANIFEST_DIR").as_ref())
}
