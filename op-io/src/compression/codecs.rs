//! The library for each compression.

use std::io::{self, BufReader, Read, Write};

use super::Compression;

pub(super) fn decoder(
    kind: Compression,
    source: impl Read + Send + 'static,
) -> io::Result<Box<dyn Read + Send>> {
    Ok(match kind {
        Compression::Gzip => Box::new(flate2::read::MultiGzDecoder::new(source)),
        Compression::Bzip2 => Box::new(bzip2::read::MultiBzDecoder::new(source)),
        Compression::Xz => Box::new(lzma_rust2::XzReader::new(BufReader::new(source), true)),
        Compression::Zstd => {
            let mut decoder = zstd::Decoder::new(source)?;
            // The most that `zstd --long` can ask for.
            decoder.window_log_max(31)?;
            Box::new(decoder)
        }
    })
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

    pub fn is_plain(&self) -> bool {
        matches!(self, Self::None(_))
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
