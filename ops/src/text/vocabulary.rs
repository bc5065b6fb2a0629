//! Lists of tokens, in which a token's id is its position.

use std::collections::HashSet;
use std::path::Path;

use op_io::{Blocks, Encoding, at_line, excerpt, file_name};
use opwright::bstr::{BStr, ByteSlice};
use opwright::{Error, Result, Strings, ensure};

use super::words::{Word, WordMap, is_python_space, is_space_char};

pub(super) const PAD: &str = "<pad>";
pub(super) const UNK: &str = "<unk>";
pub(super) const BOS: &str = "<s>";
pub(super) const EOS: &str = "</s>";
/// What stands before each word in a word-piece model.
pub(super) const WORD_START: &str = "▁";

/// A merge is ranked by one `i32`, which has the id above eight bits of position.
pub(super) const MAX_TOKENS: usize = 8_000_000;
const MAX_TOKEN_BYTES: usize = 1 << 12;

/// Distinct tokens, among them `<unk>`, `<s>` and `</s>`.
#[derive(Clone, Debug)]
pub struct Vocabulary {
    tokens: Strings,
    ids: WordMap<i32>,
    pub(super) unk: i32,
    pub(super) bos: i32,
    pub(super) eos: i32,
    /// Whether any token holds what Python takes for white space.
    pub(super) has_spaced_token: bool,
    is_unigram: bool,
    /// What messages call it.
    pub(super) name: String,
}

impl Vocabulary {
    /// Reads word pieces to encode with: one a line, perhaps followed by a score.
    pub fn read_pieces(path: &Path) -> Result<Self> {
        let vocabulary = Self::read_any_pieces(path)?;
        ensure!(
            !vocabulary.is_unigram,
            "{} has the scores of sentencepiece's unigram model, whose ids no merging gives. \
             Train with `model_type=bpe`, or give the list without its scores, which merges as in \
             Lingvo",
            vocabulary.name
        );
        Ok(vocabulary)
    }

    /// The same, whichever model cut the text.
    pub(super) fn read_any_pieces(path: &Path) -> Result<Self> {
        let text = read_text(path)?;
        // A piece may hold a space, unless the file shows that spaces set its scores off.
        let has_spaced_scores = text.lines().any(|line| line.trim().starts_with("<unk> "));
        Self::parse(path, &text, if has_spaced_scores { is_space_char } else { |c| c == '\t' })?
            .checked_as_pieces()
    }

    /// The word pieces that the attrs `vocab_file` and `vocab` give, where `read` reads a file.
    pub(super) fn pieces_of(
        file: &BStr,
        listed: &[&BStr],
        read: fn(&Path) -> Result<Self>,
    ) -> Result<Self> {
        match file.is_empty() {
            true => Self::from_list(listed)?.checked_as_pieces(),
            false => read(&file.to_path_lossy()),
        }
    }

    /// Reads tokens: the first word of each line.
    pub(super) fn read_tokens(path: &Path) -> Result<Self> {
        Self::parse(path, &read_text(path)?, is_space_char)
    }

    pub(super) fn from_list(tokens: &[&BStr]) -> Result<Self> {
        Self::new(tokens.iter().collect(), "attr `vocab`".into(), |id| format!("element {id}"))
    }

    fn parse(path: &Path, text: &str, ends_token: fn(char) -> bool) -> Result<Self> {
        let number = |text: &str| text.trim().replace(',', ".").parse::<f64>().ok();
        let is_number = |text: &str| number(text).is_some();
        let entries = text.trim_end_matches(is_space_char).lines().map(|line| {
            let entry = line.trim_matches(is_space_char);
            let (token, score) = entry.split_once(ends_token).unwrap_or((entry, ""));
            // Trimming would make the score of a token that is white space look like the token.
            let lacks_token =
                score.is_empty() && line.trim_end().contains('\t') && is_number(token);
            (if lacks_token { "" } else { token.trim_end_matches(is_space_char) }, score)
        });
        let mut first = entries.clone();
        if let (Some((title, rest)), Some((_, score))) = (first.next(), first.next()) {
            let is_heading = match score.is_empty() {
                true => title.contains(' ') || !rest.is_empty() && !is_number(rest),
                false => is_number(score) && !is_number(rest),
            };
            ensure!(
                !is_heading || title.starts_with(['<', '[']) || title.is_empty(),
                "{}: this looks like a heading, which would shift every id; remove it",
                at_line(path, 1)
            );
        }
        // BPE's scores are ranks, and a unigram model's are logarithms of probabilities.
        let is_unigram = entries
            .clone()
            .any(|(token, score)| token == UNK && number(score) == Some(0.0))
            && entries.clone().any(|(_, score)| number(score).is_some_and(|it| it.fract() < 0.0));
        let tokens = without_marks(entries.map(|(token, _)| token).take(MAX_TOKENS + 1).collect());
        let vocabulary = Self::new(tokens, file_name(path), |id| format!("line {}", id + 1))?;
        Ok(Self { is_unigram, ..vocabulary })
    }

    fn new(tokens: Strings, name: String, place: fn(usize) -> String) -> Result<Self> {
        ensure!(
            tokens.len() <= MAX_TOKENS,
            "{name} has more than the limit of {MAX_TOKENS} tokens"
        );
        let mut ids = WordMap::default();
        for (id, token) in tokens.iter().enumerate() {
            let problem = if token.is_empty() {
                "there is no token, and leaving it out would shift every later id".into()
            } else if token.len() > MAX_TOKEN_BYTES {
                format!("the token is longer than the limit of {MAX_TOKEN_BYTES} bytes")
            } else if !token.is_utf8() || token.contains(&0) {
                "this is not UTF-8 text".into()
            } else if let Some(earlier) = ids.insert(Word::new(token), id as i32) {
                format!("{} repeats {}", excerpt(token), place(earlier as usize))
            } else {
                continue;
            };
            return Err(Error::value(format!("{name}, {}: {problem}", place(id))));
        }
        let find = |special: &str| {
            ids.get(Word::new(special.as_bytes())).copied().ok_or_else(|| {
                let is_near = |it: &BStr| it.to_ascii_lowercase().contains_str(special);
                let near = tokens.iter().position(is_near).map(|id| {
                    let found = excerpt(&tokens[id]);
                    format!("; {} has {found}, but only a tab or a space can set a score off, and case and quotes count", place(id))
                });
                Error::value(format!(
                    "{name} lacks the token {special}{}",
                    near.unwrap_or_default()
                ))
            })
        };
        let (unk, bos, eos) = (find(UNK)?, find(BOS)?, find(EOS)?);
        let has_spaced_token = tokens.bytes().chars().any(is_python_space);
        Ok(Self { tokens, ids, unk, bos, eos, has_spaced_token, is_unigram: false, name })
    }

    pub(super) fn checked_as_pieces(self) -> Result<Self> {
        ensure!(
            self.id(WORD_START).is_some(),
            "{} lacks the piece {WORD_START} (U+2581), with which every word starts",
            self.name
        );
        Ok(self)
    }

    /// The id of each byte, if it has sentencepiece's `<0x00>` to `<0xFF>`.
    pub(super) fn byte_ids(&self) -> Option<Vec<i32>> {
        (0..=u8::MAX).map(|byte| self.id(format!("<0x{byte:02X}>"))).collect()
    }

    /// The tokens, in the order of their ids. Each is UTF-8.
    pub fn tokens(&self) -> &Strings {
        &self.tokens
    }

    /// The id of a token.
    pub fn id(&self, token: impl AsRef<[u8]>) -> Option<i32> {
        self.find(Word::new(token.as_ref()))
    }

    #[inline(always)]
    pub(super) fn find(&self, word: Word<'_>) -> Option<i32> {
        self.ids.get(word).copied()
    }
}

fn read_text(path: &Path) -> Result<String> {
    let blocks = Blocks::open(path, Encoding::default())?.keeping_marks();
    op_io::read_text(blocks.expecting("a vocabulary in UTF-8, with a token a line"))
}

/// Drops the byte order marks that joining files leaves. But a list that was learnt from such text
/// has the mark as a token, or a token both with and without it.
fn without_marks(tokens: Strings) -> Strings {
    const MARK: &str = "\u{feff}";
    let is_marked = |token: &BStr| token.starts_with_str(MARK) && token != MARK;
    if !tokens.iter().any(is_marked) {
        return tokens;
    }
    let all: HashSet<&BStr> = tokens.iter().collect();
    let is_stray = |token: &BStr| is_marked(token) && !all.contains(&token[MARK.len()..]);
    tokens.iter().map(|token| if is_stray(token) { &token[MARK.len()..] } else { token }).collect()
}

/// Adds strings to a number by which a saved state notices that they have changed.
pub(super) fn checksum(so_far: u32, strings: &Strings) -> u32 {
    let parts = [strings.bytes(), bytemuck::cast_slice(strings.offsets())];
    parts.into_iter().fold(so_far, crc32c::crc32c_append)
}
