//! What stands for `codecs` in a build without the `compression` feature.

use std::io::{self, Read, Write};

use super::Compression;

pub(super) fn decoder(_: Compression, _: impl Read) -> io::Result<Box<dyn Read + Send>> {
    Err(missing())
}

pub(crate) struct Compressor<W>(W);

impl<W: Write> Compressor<W> {
    pub fn new(kind: Option<Compression>, out: W) -> io::Result<Self> {
        if kind.is_some() { Err(missing()) } else { Ok(Self(out)) }
    }

    pub fn is_plain(&self) -> bool {
        true
    }

    pub fn writer(&mut self) -> &mut dyn Write {
        &mut self.0
    }

    pub fn finish(self) -> io::Result<W> {
        Ok(self.0)
    }
}

fn missing() -> io::Error {
    let problem = "it is a compressed file, and this build lacks the Cargo feature `compression`";
    io::Error::new(io::ErrorKind::Unsupported, problem)
}
