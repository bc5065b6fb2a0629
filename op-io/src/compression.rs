//! gzip, zstd, bzip2 and xz. A file's first bytes say how it is read, and its name how it is written.

use std::io::{self, BufReader, Cursor, Read, Write};
use std::path::Path;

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
    Ok(match kind {
        None => Box::new(source),
        Some(Compression::Gzip) => Box::new(flate2::read::MultiGzDecoder::new(source)),
        Some(Compression::Bzip2) => Box::new(bzip2::read::MultiBzDecoder::new(source)),
        Some(Compression::Xz) => Box::new(lzma_rust2::XzReader::new(BufReader::new(source), true)),
        Some(Compression::Zstd) => {
            let mut decoder = zstd::Decoder::new(source)?;
            // The most that `zstd --long` can ask for.
            decoder.window_log_max(31)?;
            Box::new(decoder)
        }
    })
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

/// A writer that compresses, or does not.
pub(crate) enum Compressor<W: Write> {
    None(W),
    Gzip(flate2::write::GzEncoder<W>),
    Zstd(zstd::Encoder<'static, W>),
    Bzip2(bzip2::write::BzEncoder<W>),
    Xz(Box<lzma_rust2::XzWriter<W>>),
}

impl<W: Write> Compressor<W> {
    pub fn new(kind: Option<Compression>, out: W) -> io::Result<Self> {
        Ok(match kind {
            None => Self::None(out),
            Some(Compression::Gzip) => {
                Self::Gzip(flate2::write::GzEncoder::new(out, Default::default()))
            }
            Some(Compression::Bzip2) => {
                Self::Bzip2(bzip2::write::BzEncoder::new(out, Default::default()))
            }
            // The usual preset would take 94 MB for each shard.
            Some(Compression::Xz) => {
                let options = lzma_rust2::XzOptions::with_preset(1);
                Self::Xz(Box::new(lzma_rust2::XzWriter::new(out, options)?))
            }
            Some(Compression::Zstd) => {
                let mut encoder = zstd::Encoder::new(out, 0)?;
                encoder.include_checksum(true)?;
                Self::Zstd(encoder)
            }
        })
    }

    pub fn writer(&mut self) -> &mut dyn Write {
        match self {
            Self::None(it) => it,
            Self::Gzip(it) => it,
            Self::Zstd(it) => it,
            Self::Bzip2(it) => it,
            Self::Xz(it) => it,
        }
    }

    pub fn finish(self) -> io::Result<W> {
        match self {
            Self::None(it) => Ok(it),
            Self::Gzip(it) => it.finish(),
            Self::Zstd(it) => it.finish(),
            Self::Bzip2(it) => it.finish(),
            Self::Xz(it) => it.finish(),
        }
    }
}
