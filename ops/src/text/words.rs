//! Splits text into words, and looks words up.

use std::ops::Range;

use foldhash::fast::RandomState;
use hashbrown::HashMap;
use op_io::is_space;
use opwright::Strings;

/// Words shorter than this are their own key, so finding one never touches its spelling.
const KEY_BYTES: usize = 16;
/// The low bytes of a number, by their count. Looking them up is quicker than a wide shift.
static MASKS: [u128; KEY_BYTES] = {
    let (mut masks, mut len) = ([0; KEY_BYTES], 1);
    while len < KEY_BYTES {
        masks[len] = masks[len - 1] << 8 | 0xff;
        len += 1;
    }
    masks
};
const EACH_BYTE: u128 = u128::MAX / 0xff;

pub(super) fn is_space_char(c: char) -> bool {
    u8::try_from(c).is_ok_and(is_space)
}

/// What Python's `str.split` and `str.strip` take for white space.
pub(super) fn is_python_space(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\x1c'..='\x1f')
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Word<'a> {
    pub bytes: &'a [u8],
    /// The bytes and the length of a short word. The top bit is never set.
    pub key: Option<u128>,
}

impl<'a> Word<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self::in_window(bytes, window(bytes))
    }

    /// The text after the word only adds speed.
    #[inline(always)]
    pub fn within(text: &'a [u8], range: Range<usize>) -> Self {
        Self::in_window(&text[range.clone()], window(&text[range.start..]))
    }

    #[inline(always)]
    fn in_window(bytes: &'a [u8], window: u128) -> Self {
        let len = bytes.len();
        let key = (len < KEY_BYTES).then(|| window & MASKS[len] | (len as u128) << 120);
        Self { bytes, key }
    }
}

/// The first 16 bytes, padded with zeros.
#[inline(always)]
fn window(text: &[u8]) -> u128 {
    u128::from_le_bytes(text.first_chunk().copied().unwrap_or_else(|| {
        let mut padded = [0; KEY_BYTES];
        padded[..text.len()].copy_from_slice(text);
        padded
    }))
}

/// The words of `text[range]`, between ASCII white space. The text after it only adds speed.
pub(super) struct Words<'a> {
    text: &'a [u8],
    range: Range<usize>,
}

impl<'a> Words<'a> {
    #[inline(always)]
    pub fn of_row(strings: &'a Strings, row: usize) -> Self {
        Self { text: strings.bytes(), range: strings.offsets()[row]..strings.offsets()[row + 1] }
    }
}

impl<'a> Iterator for Words<'a> {
    type Item = Word<'a>;

    #[inline(always)]
    fn next(&mut self) -> Option<Word<'a>> {
        while !self.range.is_empty() {
            let (rest, most) = (&self.text[self.range.start..], self.range.len());
            let window = window(rest);
            // The lowest bit that this sets is in the first byte that is no higher than a space.
            let low_bytes = window.wrapping_sub(EACH_BYTE * 0x21) & !window & (EACH_BYTE * 0x80);
            let mut len = most.min(low_bytes.trailing_zeros() as usize / 8);
            while len < most && !is_space(rest[len]) {
                len += 1;
            }
            self.range.start += len + 1;
            if len > 0 {
                return Some(Word::in_window(&rest[..len], window));
            }
        }
        None
    }
}

/// A map from words.
#[derive(Clone, Debug, Default)]
pub(super) struct WordMap<V> {
    short: HashMap<u128, V, RandomState>,
    long: HashMap<Box<[u8]>, V, RandomState>,
}

impl<V> WordMap<V> {
    #[inline(always)]
    pub fn get(&self, word: Word<'_>) -> Option<&V> {
        match word.key {
            Some(key) => self.short.get(&key),
            None => self.long.get(word.bytes),
        }
    }

    /// Returns the value that the word had before.
    pub fn insert(&mut self, word: Word<'_>, value: V) -> Option<V> {
        match word.key {
            Some(key) => self.short.insert(key, value),
            None => self.long.insert(word.bytes.into(), value),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::{Key, Rng};

    #[test]
    fn words_are_those_of_a_plain_split() {
        let mut random = Key::new(1, 2).rng();
        let mut below = |bound: usize| random.next_u32() as usize % bound;
        for _ in 0..3000 {
            let alphabet = &b"aaab\0\x01\x1f!\x80\xa0\xff \t\n\x0b\r"[..12 + below(5)];
            let text: Vec<u8> = (0..below(70)).map(|_| alphabet[below(alphabet.len())]).collect();
            let end = below(text.len() + 1);
            let words: Vec<Word> = Words { text: &text, range: 0..end }.collect();
            let plain = text[..end].split(|&byte| is_space(byte)).filter(|it| !it.is_empty());
            assert!(words.iter().map(|word| word.bytes).eq(plain), "{text:?}");
            assert!(words.iter().all(|word| word.key == Word::new(word.bytes).key));
        }
    }
}
