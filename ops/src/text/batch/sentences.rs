//! One side of the samples: sentences, and their token ids.

use std::sync::Arc;

use op_io::Cells;
use opwright::bstr::{BStr, ByteSlice};
use opwright::{Result, Strings, ensure};

use super::tokenizer::Tokenizer;
use crate::random::Key;
use crate::text::ragged::Ragged;
use crate::text::vocabulary::WORD_START;
use crate::text::words::{Words, is_python_space};
use crate::text::{Vocabulary, parallel};

#[derive(Debug)]
pub(super) struct Sentences {
    pub cells: Cells,
    pub tokenizer: Arc<Tokenizer>,
    /// Word pieces have all their merges here.
    pub ids: Ragged<i32>,
}

impl Sentences {
    pub fn new(cells: Cells, tokenizer: Arc<Tokenizer>) -> Result<Self> {
        let (text, vocabulary) = (cells.strings(), tokenizer.vocabulary());
        let ids = match &*tokenizer {
            Tokenizer::Pieces(encoder) => encoder.encode_with(text, (1.0, Key::default()))?,
            Tokenizer::Chars(_) => {
                cut(text, |row, ids| add_chars(vocabulary, cells.text(row), ids))?
            }
            Tokenizer::Words(_) => {
                let ids =
                    cut(text, |row, ids| add_words(vocabulary, Words::of_row(text, row), ids))?;
                ensure!(
                    !is_uncut(text, vocabulary, &ids.values),
                    "{} holds word pieces, but {} is not cut into them; to cut it, pass \
                     `tokens=encoder` with a `WpmEncoder` of those pieces",
                    vocabulary.name,
                    cells.length.name
                );
                ids
            }
        };
        Ok(Self { cells, tokenizer, ids })
    }

    /// Some rows cut anew, if this side's words may stop merging early.
    pub fn draw(
        &self,
        rows: &[usize],
        stream: impl FnOnce() -> Key,
    ) -> Result<Option<Ragged<i32>>> {
        match &*self.tokenizer {
            Tokenizer::Pieces(encoder) if encoder.merge_prob < 1.0 => {
                let text = rows.iter().map(|&row| &self.cells.strings()[row]).collect();
                encoder.encode_with(&text, (encoder.merge_prob, stream())).map(Some)
            }
            _ => Ok(None),
        }
    }
}

fn cut(text: &Strings, add: impl Fn(usize, &mut Vec<i32>) + Sync) -> Result<Ragged<i32>> {
    parallel::map_rows(&mut Vec::new(), 0, text.offsets(), |(), rows| {
        let mut ids = Ragged::default();
        for row in rows {
            parallel::check_interrupt_at(text.offsets(), row)?;
            add(row, &mut ids.values);
            ids.end_row();
        }
        Ok(ids)
    })
}

/// Whether raw text has been looked up among word pieces. Cut text has `▁` in every line.
fn is_uncut(text: &Strings, vocabulary: &Vocabulary, ids: &[i32]) -> bool {
    let is_marked = |text: &&BStr| text.contains_str(WORD_START);
    let (tokens, lines) =
        (vocabulary.tokens(), || text.iter().filter(|it| !it.trim_ascii().is_empty()));
    let word_starts =
        tokens.iter().filter(|token| is_marked(token) && *token != WORD_START).count();
    20 * word_starts >= tokens.len()
        && 2 * lines().filter(is_marked).count() < lines().count()
        && ids.contains(&vocabulary.unk)
}

/// Some rows, trimmed.
pub(super) fn trimmed<'a>(cells: &'a Cells, rows: &'a [usize]) -> impl Iterator<Item = &'a str> {
    rows.iter().map(|&row| cells.text(row).trim_matches(is_python_space))
}

/// As many empty strings as there are rows.
pub(super) fn blank(rows: &[usize]) -> Strings {
    Strings::from_parts(Vec::new(), vec![0; rows.len() + 1])
}

fn add_words(vocabulary: &Vocabulary, words: Words<'_>, ids: &mut Vec<i32>) {
    for word in words {
        // Rarer white space can only be in a word that is unknown as a whole.
        match vocabulary.find(word).filter(|_| !vocabulary.has_spaced_token) {
            Some(id) => ids.push(id),
            None => {
                let word = word.bytes.to_str_lossy();
                let tokens = word.split(is_python_space).filter(|token| !token.is_empty());
                ids.extend(tokens.map(|token| vocabulary.id(token).unwrap_or(vocabulary.unk)));
            }
        }
    }
}

fn add_chars(vocabulary: &Vocabulary, sentence: &str, ids: &mut Vec<i32>) {
    // A file cannot list a space, so it may list the mark that word pieces use for one.
    let space = vocabulary.id(" ").or(vocabulary.id(WORD_START));
    ids.extend(sentence.trim_matches(is_python_space).chars().map(|c| {
        let id = if c == ' ' { space } else { vocabulary.id(c.encode_utf8(&mut [0; 4])) };
        id.unwrap_or(vocabulary.unk)
    }));
}
