//! gzip, zstd, bzip2 and xz. A file's first bytes say how it is read, and its name how it is written.

#[cfg_attr(not(feature = "compression"), path = "no_codecs.rs")]
mod codecs;

use std::io::{self, Cursor, Read};
use std::path::Path;

pub(crate) use self::codecs::Compressor;

#[derive(Clone, Copy)]
pub(crate) enum Compression {
    Gzip,
    Zstd,
    Bzip2,
    Xz,
}

const KINDS: [(Compression, &str, &[u8]); 5] = [
    (Compression::Gzip, "gz", b"\x1f\x8b"),
    (Compression::Zstd, "zst", b"\x28\xb5\x2f\xfd"),
    // `pzstd` starts with a skippable frame.
    (Compression::Zstd, "zstd", b"P*M\x18"),
    (Compression::Bzip2, "bz2", b"BZh"),
    (Compression::Xz, "xz", b"\xfd7zXZ\0"),
];

/// Undoes whichever compression `source` has.
pub fn decompressed(mut source: impl Read + Send + 'static) -> io::Result<Box<dyn Read + Send>> {
    // It waits for no more than is needed, since the next byte may have yet to be typed.
    let (mut start, mut len) = (vec![0; 1 << 12], 0);
    while KINDS.iter().any(|(.., magic)| magic.len() > len && magic.starts_with(&start[..len])) {
        match source.read(&mut start[len..])? {
            0 => break,
            count => len += count,
        }
    }
    start.truncate(len);
    let kind = KINDS.iter().find(|(.., magic)| start.starts_with(magic)).map(|(kind, ..)| kind);
    let source = Cursor::new(start).chain(source);
    match kind {
        None => Ok(Box::new(source)),
        Some(&kind) => codecs::decoder(kind, source),
    }
}

/// The extension that says what a file holds, in lower case: `bin` for `Vectors.BIN.gz`.
pub fn extension(path: &Path) -> String {
    let is_compressed = Compression::of(path).is_some();
    last_extension(&if is_compressed { path.with_extension("") } else { path.into() })
}

/// A shard's number, as in `x.gz-00003-of-00016`, does not count.
fn last_extension(path: &Path) -> String {
    let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    match extension.split('-').collect::<Vec<_>>()[..] {
        [bare, _, "of", _] => bare.into(),
        _ => extension,
    }
}

impl Compression {
    pub fn of(path: &Path) -> Option<Self> {
        let extension = last_extension(path);
        KINDS.iter().find(|(_, ending, _)| *ending == extension).map(|&(kind, ..)| kind)
    }
}
