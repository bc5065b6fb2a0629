//! One side of the samples: sentences, and their token ids.

use opwright::bstr::{BStr, ByteSlice};
use opwright::{Result, Strings, ensure};

use crate::files::Cells;
use crate::text::ragged::Ragged;
use crate::text::vocabulary::{BOS, EOS, PAD, UNK, WORD_START};
use crate::text::words::{Words, is_python_space};
use crate::text::{TextBatch, Vocabulary, parallel};

/// The vocabulary that the attrs give.
pub(super) fn vocabulary(op: &TextBatch) -> Result<Vocabulary> {
    let (specials, listed) = ([PAD, UNK, BOS, EOS].map(BStr::new), op.vocab());
    let vocabulary = if !op.vocab_file().is_empty() {
        Vocabulary::read_tokens(&op.vocab_file().to_path_lossy())?
    } else if listed.iter().any(|token| specials.contains(token)) {
        Vocabulary::from_list(&listed)?
    } else {
        ensure!(!listed.is_empty(), "sentences need a vocabulary: give `vocab_file` or `vocab`");
        Vocabulary::from_list(&[&specials[..], &listed].concat())?
    };
    ensure!(
        op.pad_id() >= 0 || vocabulary.id(PAD) == Some(0),
        "{} does not start with {PAD}, so padding would read as {:?}; give `pad_id`",
        vocabulary.name,
        &vocabulary.tokens()[0]
    );
    Ok(vocabulary)
}

#[derive(Debug)]
pub(super) struct Sentences {
    pub cells: Cells,
    pub ids: Ragged<i32>,
}

impl Sentences {
    pub fn new(cells: Cells, vocabulary: &Vocabulary, is_by_char: bool) -> Result<Self> {
        let text = cells.strings();
        let ids = parallel::map_rows(&mut Vec::new(), 0, text.offsets(), |(), rows| {
            let mut ids = Ragged::default();
            for row in rows {
                parallel::check_interrupt_at(text.offsets(), row)?;
                match is_by_char {
                    true => add_chars(vocabulary, cells.text(row), &mut ids.values),
                    false => add_words(vocabulary, Words::of_row(text, row), &mut ids.values),
                }
                ids.end_row();
            }
            Result::Ok(ids)
        })?;
        Ok(Self { cells, ids })
    }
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
