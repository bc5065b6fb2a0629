//! The files of a corpus, as one run of blocks of whole words.

use std::path::Path;

use op_io::{Blocks, Encoding};
use opwright::Result;

#[derive(Clone, Copy, Default)]
pub(super) struct Block {
    pub number: u64,
    pub bytes_so_far: u64,
}

pub(super) struct Files<'a> {
    unopened: &'a [&'a Path],
    open: Option<Blocks>,
    encoding: Encoding,
    last: Block,
}

impl<'a> Files<'a> {
    /// Fails at once if a file is missing, rather than after reading those before it.
    pub fn new(paths: &'a [&'a Path], encoding: Encoding) -> Result<Self> {
        op_io::check_readable(paths)?;
        Ok(Self { unopened: paths, open: None, encoding, last: Block::default() })
    }

    pub fn stop(&mut self) {
        (self.unopened, self.open) = (&[], None);
    }

    /// Fills `bytes` with the next block, which ends in white space.
    pub fn next(&mut self, bytes: &mut Vec<u8>) -> Result<Option<Block>> {
        bytes.clear();
        while !self.open.as_mut().map_or(Ok(false), |blocks| blocks.append_to(bytes))? {
            let Some(path) = self.unopened.split_off_first() else { return Ok(None) };
            self.open = Some(Blocks::open(path, self.encoding)?.cut_between_words());
        }
        self.last.number += 1;
        self.last.bytes_so_far += bytes.len() as u64;
        Ok(Some(self.last))
    }
}
