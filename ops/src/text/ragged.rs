//! Rows of different lengths.

use opwright::{Result, Strings, ensure};

/// Rows, end to end in one buffer.
#[derive(Clone, Debug)]
pub(super) struct Ragged<T> {
    pub values: Vec<T>,
    /// Where each row starts, and where the last one ends.
    pub splits: Vec<usize>,
}

impl<T> Default for Ragged<T> {
    fn default() -> Self {
        Self::with_capacity(0, 0)
    }
}

impl<T> Ragged<T> {
    pub fn with_capacity(rows: usize, values: usize) -> Self {
        let mut splits = Vec::with_capacity(rows + 1);
        splits.push(0);
        Self { values: Vec::with_capacity(values), splits }
    }

    /// Makes a row of the values that were added since the last.
    pub fn end_row(&mut self) {
        self.splits.push(self.values.len());
    }

    /// Ends rows until there are `count`.
    #[inline(always)]
    pub fn end_rows(&mut self, count: usize) {
        while self.splits.len() <= count {
            self.end_row();
        }
    }

    pub fn row(&self, row: usize) -> &[T] {
        &self.values[self.splits[row]..self.splits[row + 1]]
    }

    pub fn append(&mut self, more: &Self)
    where
        T: Copy,
    {
        let start = self.values.len();
        self.splits.extend(more.splits[1..].iter().map(|end| start + end));
        self.values.extend_from_slice(&more.values);
    }
}

impl From<Ragged<u8>> for Strings {
    fn from(rows: Ragged<u8>) -> Self {
        Self::from_parts(rows.values, rows.splits)
    }
}

/// Short strings are copied this many bytes at once.
pub(super) const STRIDE: usize = 16;

/// Adds `source[..len]` to `bytes`. Copying a fixed length and dropping the surplus saves a call.
#[inline(always)]
pub(super) fn append_start(bytes: &mut Vec<u8>, source: &[u8], len: usize) {
    let end = bytes.len() + len;
    match source.first_chunk::<STRIDE>().filter(|_| len <= STRIDE) {
        Some(chunk) => bytes.extend_from_slice(chunk),
        None => bytes.extend_from_slice(&source[..len]),
    }
    bytes.truncate(end);
}

/// The sorted input `row_splits`, if it cuts up just `len` ids.
pub(super) fn checked_splits(row_splits: &[i64], len: usize) -> Result<Vec<usize>> {
    let (first, last) = (row_splits[0], row_splits[row_splits.len() - 1]);
    ensure!(
        first == 0 && last == len as i64,
        "input `row_splits` must run from 0 to the {len} of `ids`, but runs from {first} to {last}"
    );
    Ok(row_splits.iter().map(|&split| split as usize).collect())
}
