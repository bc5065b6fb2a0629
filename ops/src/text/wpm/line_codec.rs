//! Encodes and decodes files line for line.

use std::ops::Range;
use std::path::Path;

use op_io::{LineReader, excerpt};
use opwright::random::Stream;
use opwright::{Error, Kernel, Op, Result, Strings};

use super::joiner::Joiner;
use super::kernels::EncodeKernel;
use crate::text::ragged::Ragged;
use crate::text::words::Words;
use crate::text::{Vocabulary, WpmEncode, numbers, parallel};

/// How a line of pieces is written. Either way they are set off by spaces.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Notation {
    /// `999 470`
    Ids,
    /// `▁This ▁is`
    Pieces,
}

/// Turns lines of text into lines of word pieces, or back.
#[derive(Debug)]
pub struct LineCodec {
    direction: Direction,
    joiner: Joiner,
    threads: usize,
}

#[derive(Debug)]
enum Direction {
    Encode(Box<EncodeKernel>, Stream),
    Decode(Box<Vocabulary>, Notation),
}

impl LineCodec {
    /// Writes what `op` gives.
    pub fn encoder(op: &WpmEncode, notation: Notation) -> Result<Self> {
        let (kernel, ()) = EncodeKernel::new(op)?;
        let joiner = Joiner::new(&kernel.merges.vocabulary, |id, piece| match notation {
            Notation::Ids => format!("{id} ").into_bytes(),
            Notation::Pieces => [piece, b" "].concat(),
        });
        let threads = kernel.threads;
        let direction = Direction::Encode(Box::new(kernel), Stream::new(op.attrs()));
        Ok(Self { direction, joiner, threads })
    }

    /// Reads what an encoder wrote, on at most `threads` threads, or on all for 0.
    pub fn decoder(vocab_file: &Path, notation: Notation, threads: usize) -> Result<Self> {
        let vocabulary = Vocabulary::read_any_pieces(vocab_file)?;
        let joiner = Joiner::decoder(&vocabulary);
        Ok(Self { direction: Direction::Decode(Box::new(vocabulary), notation), joiner, threads })
    }

    /// Converts the lines that `reader` has ready, waiting only for the first. None at its end.
    pub fn convert(&mut self, reader: &mut LineReader) -> Result<Option<Vec<u8>>> {
        let mut lines = Ragged::default();
        while (lines.splits.len() == 1 || reader.has_line_ready()) && reader.advance()? {
            lines.values.extend_from_slice(reader.bytes());
            lines.end_row();
        }
        let lines = Strings::from(lines);
        let ids = match &mut self.direction {
            _ if lines.is_empty() => return Ok(None),
            Direction::Encode(kernel, stream) => {
                stream.draw(WpmEncode::INFO.def, |rng| kernel.encode(&lines, rng))?
            }
            Direction::Decode(vocabulary, notation) => {
                let parse_rows = |(): &mut (), rows: Range<usize>| {
                    let mut ids = Ragged::default();
                    for row in rows {
                        parse(vocabulary, *notation, &lines, row, &mut ids.values)
                            .map_err(|error| (row, error))?;
                        ids.end_row();
                    }
                    Ok::<_, (usize, Error)>(ids)
                };
                parallel::map_rows(&mut Vec::new(), self.threads, lines.offsets(), parse_rows)
                    .map_err(|(row, error)| {
                        error.context(reader.place_back(lines.len() - 1 - row))
                    })?
            }
        };
        Ok(Some(self.joiner.join(&ids.values, &ids.splits, b"\n", self.threads).values))
    }
}

fn parse(
    vocabulary: &Vocabulary,
    notation: Notation,
    lines: &Strings,
    row: usize,
    ids: &mut Vec<i32>,
) -> Result<()> {
    if notation == Notation::Ids {
        return numbers::id_list(&String::from_utf8_lossy(&lines[row]), ids);
    }
    for word in Words::of_row(lines, row) {
        ids.push(vocabulary.find(word).ok_or_else(|| {
            let word = excerpt(word.bytes);
            Error::value(format!("{word} is not a piece of {}", vocabulary.name))
        })?);
    }
    Ok(())
}
