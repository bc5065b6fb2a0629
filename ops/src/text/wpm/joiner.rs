//! Spells rows of ids.

use std::collections::HashMap;
use std::convert::Infallible;

use op_io::is_space;
use opwright::Strings;
use opwright::bstr::ByteSlice;

use crate::text::parallel;
use crate::text::ragged::{Ragged, STRIDE, append_start};
use crate::text::vocabulary::{Vocabulary, WORD_START};

/// What each id is written as.
#[derive(Debug)]
pub(super) struct Joiner {
    spellings: Strings,
    unk: usize,
    /// Whether a spelling may be part of a character.
    has_bytes: bool,
}

impl Joiner {
    pub fn new(vocabulary: &Vocabulary, spell: impl Fn(usize, &[u8]) -> Vec<u8>) -> Self {
        let pieces = vocabulary.tokens().iter().enumerate();
        Self {
            spellings: pieces.map(|(id, it)| spell(id, it)).collect(),
            unk: vocabulary.unk as usize,
            has_bytes: false,
        }
    }

    /// Gives back the text that was encoded.
    pub fn decoder(vocabulary: &Vocabulary) -> Self {
        let bytes: HashMap<i32, u8> =
            vocabulary.byte_ids().into_iter().flatten().zip(0..=255).collect();
        let spell = |id: usize, piece: &[u8]| match bytes.get(&(id as i32)) {
            // The encoder never spells white space, and a line end would cut a line in two.
            Some(&byte) if is_space(byte) => vec![b' '],
            Some(&byte) => vec![byte],
            None => piece.replace(WORD_START, " "),
        };
        Self { has_bytes: !bytes.is_empty(), ..Self::new(vocabulary, spell) }
    }

    /// Each row's spellings, joined and trimmed, and then `end`.
    pub fn join(
        &self,
        ids: &[i32],
        splits: &[usize],
        end: &[u8],
        most_threads: usize,
    ) -> Ragged<u8> {
        let Ok(text) = parallel::map_rows(&mut Vec::new(), most_threads, splits, |(), rows| {
            let count = splits[rows.end] - splits[rows.start];
            let mut text = Ragged::with_capacity(rows.len(), 6 * count + STRIDE);
            for row in rows {
                self.add_row(&ids[splits[row]..splits[row + 1]], &mut text.values);
                text.values.extend_from_slice(end);
                text.end_row();
            }
            Ok::<_, Infallible>(text)
        });
        text
    }

    fn add_row(&self, ids: &[i32], text: &mut Vec<u8>) {
        let (bytes, offsets) = (self.spellings.bytes(), self.spellings.offsets());
        let start = text.len();
        for &id in ids {
            let id = Some(id as usize).filter(|&id| id < offsets.len() - 1).unwrap_or(self.unk);
            append_start(text, &bytes[offsets[id]..], offsets[id + 1] - offsets[id]);
        }
        if self.has_bytes && !text[start..].is_utf8() {
            let broken = text.split_off(start);
            text.extend_from_slice(broken.to_str_lossy().as_bytes());
        }
        let is_filled = |&byte: &u8| !is_space(byte);
        text.truncate(start + text[start..].iter().rposition(is_filled).map_or(0, |last| last + 1));
        text.drain(start..start + text[start..].iter().position(is_filled).unwrap_or(0));
    }
}
