//! Short names for specs and attrs, which are the same in every process.

use std::hash::Hasher;

use crate::{AttrValue, OpDef, print};

/// The command that rewrites a package's generated files, and with them its [`specs`] digest.
pub const REFRESH_COMMAND: &str = "OPWRIGHT_REFRESH=1 cargo test python_files";

/// A digest of the specs, by which a generated module knows that it is stale.
pub fn specs(ops: &[&OpDef]) -> String {
    let mut hasher = fnv::FnvHasher::default();
    ops.iter().for_each(|op| hasher.write(print::chain(op, None).as_bytes()));
    format!("{:016x}", hasher.finish())
}

/// A digest of an op's name and attrs.
pub fn attrs(op: &OpDef, attrs: &[Option<AttrValue>]) -> String {
    let mut hasher = fnv::FnvHasher::default();
    for value in attrs.iter().flatten() {
        match value {
            AttrValue::Ints(ints) => ints.iter().for_each(|&int| hasher.write_i64(int)),
            AttrValue::Floats(floats) => {
                floats.iter().for_each(|it| hasher.write_u32(it.to_bits()))
            }
            _ => hasher.write(print::value(value).as_bytes()),
        }
        hasher.write_u8(b';');
    }
    format!("{}-{:016x}", op.name, hasher.finish())
}

/// One step of SplitMix64 (Steele et al., 2014).
#[inline]
pub fn mix(word: u64) -> u64 {
    let word = word.wrapping_add(0x9E37_79B9_7F4A_7C15);
    let word = (word ^ word >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    let word = (word ^ word >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
    word ^ word >> 31
}
