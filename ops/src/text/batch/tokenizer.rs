//! The vocabulary of each side of a `TextBatch`, and how that side is cut.

use std::sync::Arc;

use opwright::bstr::{BStr, ByteSlice};
use opwright::{Result, ensure};

use crate::text::text_batch::{Tokens1 as Tokens, Tokens2};
use crate::text::vocabulary::{BOS, EOS, PAD, UNK};
use crate::text::wpm::EncodeKernel;
use crate::text::{TextBatch, Vocabulary};

/// How one side is cut into tokens.
#[derive(Debug)]
pub(super) enum Tokenizer {
    Words(Vocabulary),
    Chars(Vocabulary),
    Pieces(Box<EncodeKernel>),
}

impl Tokenizer {
    /// Those of the source and of the target, which are one if the attrs say the same of both.
    pub fn both(op: &TextBatch) -> Result<[Arc<Self>; 2]> {
        let tokens2 = match op.tokens2() {
            Tokens2::Words => Tokens::Words,
            Tokens2::Chars => Tokens::Chars,
            Tokens2::Pieces => Tokens::Pieces,
        };
        let source = (op.tokens1(), op.pieces1(), op.merge_prob1());
        let target = (tokens2, op.pieces2(), op.merge_prob2());
        let has_pieces =
            |side: &(Tokens, Vec<&BStr>, f32)| side.0 == Tokens::Pieces && !side.1.is_empty();
        let needs_vocabulary = !has_pieces(&source) || !has_pieces(&target);
        let is_given = !op.vocab_file().is_empty() || !op.vocab().is_empty();
        ensure!(
            is_given || !needs_vocabulary,
            "sentences need a vocabulary: give `vocab_file` or `vocab`"
        );
        let shared = is_given
            .then(|| vocabulary(op, source.0 == Tokens::Pieces && target.0 == Tokens::Pieces))
            .transpose()?;
        let new = |side: &(Tokens, Vec<&BStr>, f32)| {
            let vocabulary = match &shared {
                Some(shared) if !has_pieces(side) => shared.clone(),
                _ => Vocabulary::from_list(&side.1)?,
            };
            if let Some(unused) = shared.as_ref().filter(|_| !needs_vocabulary) {
                ensure!(
                    unused.tokens() == vocabulary.tokens(),
                    "{} is not the encoder's list of pieces; with an encoder, give no vocabulary",
                    unused.name
                );
            }
            Ok(Arc::new(match side.0 {
                Tokens::Words => Self::Words(vocabulary),
                Tokens::Chars => Self::Chars(vocabulary),
                Tokens::Pieces => {
                    let pieces = vocabulary.checked_as_pieces()?;
                    Self::Pieces(Box::new(EncodeKernel::with_pieces(pieces, side.2, 0)))
                }
            }))
        };
        let first = new(&source)?;
        Ok([first.clone(), if source == target { first } else { new(&target)? }])
    }

    pub fn vocabulary(&self) -> &Vocabulary {
        match self {
            Self::Words(vocabulary) | Self::Chars(vocabulary) => vocabulary,
            Self::Pieces(encoder) => &encoder.merges.vocabulary,
        }
    }

    /// What rows are padded with, where the attr `pad_id` is `given`.
    pub fn pad_id(&self, given: i64) -> Result<i32> {
        let vocabulary = self.vocabulary();
        if given < 0 && matches!(self, Self::Pieces(_)) {
            return Ok(vocabulary.id(PAD).unwrap_or(vocabulary.eos));
        }
        ensure!(
            given >= 0 || vocabulary.id(PAD) == Some(0),
            "{} does not start with {PAD}, so padding would read as {:?}; give `pad_id`",
            vocabulary.name,
            &vocabulary.tokens()[0]
        );
        Ok(given.max(0) as i32)
    }
}

/// The vocabulary that the attrs `vocab_file` and `vocab` give.
fn vocabulary(op: &TextBatch, is_of_pieces: bool) -> Result<Vocabulary> {
    let (specials, listed) = ([PAD, UNK, BOS, EOS].map(BStr::new), op.vocab());
    if !op.vocab_file().is_empty() {
        let read = if is_of_pieces { Vocabulary::read_pieces } else { Vocabulary::read_tokens };
        read(&op.vocab_file().to_path_lossy())
    } else if listed.iter().any(|token| specials.contains(token)) {
        Vocabulary::from_list(&listed)
    } else {
        Vocabulary::from_list(&[&specials[..], &listed].concat())
    }
}
