//! Places in text that no piece spans.
//!
//! No merge crosses a seam, so the parts between seams can be cut one by one. They repeat far more
//! than words do, since most vocabularies have a seam between a word and its punctuation.

use std::ops::Range;

use op_io::is_space;
use opwright::Result;
use opwright::bstr::ByteSlice;

use crate::text::vocabulary::{UNK, Vocabulary};

/// The bytes whose seams are found at a time.
const BLOCK: usize = 256;

/// For each two bytes, whether there is a seam between them.
#[derive(Debug)]
pub(super) struct Seams(Box<[bool; 1 << 16]>);

impl Seams {
    /// A seam before each white space, and no other.
    pub fn between_words() -> Self {
        Self::from_fn(|_, after| is_space(after))
    }

    pub fn of(vocabulary: &Vocabulary) -> Self {
        let pieces = vocabulary.tokens();
        // An unknown character joins under another spelling than its own.
        if pieces.iter().any(|piece| piece != UNK && piece.contains_str(UNK)) {
            return Self::between_words();
        }
        let starts_char = |byte: u8| byte & 0xc0 != 0x80;
        let mut seams = Self::from_fn(|before, after| {
            !is_space(before) && starts_char(after) || is_space(after)
        });
        for &pair in pieces.iter().flat_map(|piece| piece.array_windows()) {
            seams.0[index(pair)] = is_space(pair[1]);
        }
        seams
    }

    fn from_fn(is_seam: impl Fn(u8, u8) -> bool) -> Self {
        let table: Box<[bool]> = (0..=u16::MAX)
            .map(u16::to_le_bytes)
            .map(|[before, after]| is_seam(before, after))
            .collect();
        Self(table.try_into().expect("it has an entry for each pair"))
    }

    /// Visits the parts of `text[row]` in order. White space can only be a part's first byte.
    #[inline(always)]
    pub fn for_each_part(
        &self,
        text: &[u8],
        row: Range<usize>,
        mut visit: impl FnMut(Range<usize>) -> Result<()>,
    ) -> Result<()> {
        let (mut start, mut ends) = (row.start, [0_u8; BLOCK]);
        for block in (row.start + 1..row.end).step_by(BLOCK) {
            // Every place is written down and only seams are counted, so nothing is mispredicted.
            let mut count = 0;
            for (at, &pair) in
                text[block - 1..row.end.min(block + BLOCK)].array_windows().enumerate()
            {
                ends[count % BLOCK] = at as u8;
                count += usize::from(self.0[index(pair)]);
            }
            for &end in &ends[..count] {
                let end = block + usize::from(end);
                visit(start..end)?;
                start = end;
            }
        }
        if row.is_empty() { Ok(()) } else { visit(start..row.end) }
    }
}

#[inline(always)]
fn index(pair: [u8; 2]) -> usize {
    u16::from_le_bytes(pair).into()
}
