//! Tensors of byte strings.

use std::fmt;
use std::ops::Index;
use std::sync::Arc;

use bstr::BStr;

use crate::{Result, Shape, ensure};

/// A tensor of byte strings: one buffer, and the offset of each string in it. Clones share both.
///
/// Collecting an iterator of strings gives a vector, which [`reshape`](Self::reshape) can change.
#[derive(Clone, PartialEq, Eq)]
pub struct Strings {
    shape: Vec<usize>,
    storage: Arc<Storage>,
}

#[derive(Clone, PartialEq, Eq)]
struct Storage {
    bytes: Vec<u8>,
    /// Where each string starts, and where the last one ends.
    offsets: Vec<usize>,
}

impl Strings {
    /// The vector of the strings that `offsets` cut `bytes` into.
    ///
    /// # Panics
    ///
    /// Unless the offsets run from 0 to the end of the bytes, and never fall.
    pub fn from_parts(bytes: Vec<u8>, offsets: Vec<usize>) -> Self {
        let spans_bytes = offsets.first() == Some(&0) && offsets.last() == Some(&bytes.len());
        assert!(spans_bytes && offsets.is_sorted(), "the offsets do not fit the bytes");
        Self { shape: vec![offsets.len() - 1], storage: Arc::new(Storage { bytes, offsets }) }
    }

    /// All the strings, end to end.
    #[inline]
    pub fn bytes(&self) -> &[u8] {
        &self.storage.bytes
    }

    /// Where each string starts in [`bytes`](Self::bytes), and where the last one ends.
    #[inline]
    pub fn offsets(&self) -> &[usize] {
        &self.storage.offsets
    }

    /// Adds a string at the end. Whatever its shape was, the tensor becomes a vector.
    pub fn push(&mut self, string: impl AsRef<[u8]>) {
        self.extend([string]);
    }

    /// Its sizes.
    pub fn shape(&self) -> &[usize] {
        &self.shape
    }

    /// The number of strings.
    pub fn len(&self) -> usize {
        self.storage.offsets.len() - 1
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The strings, row after row.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &BStr> + DoubleEndedIterator {
        (0..self.len()).map(|index| &self[index])
    }

    /// The same strings in another shape of the same size.
    pub fn reshape(self, shape: &[usize]) -> Result<Self> {
        let size = shape.iter().try_fold(1_usize, |size, &dim| size.checked_mul(dim));
        ensure!(
            size == Some(self.len()),
            "{} strings cannot have shape {}",
            self.len(),
            Shape::from(shape)
        );
        Ok(Self { shape: shape.to_vec(), ..self })
    }

    /// Whether `other` is a clone of this, which is quicker to tell than equality.
    pub fn is_clone_of(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.storage, &other.storage) && self.shape == other.shape
    }

    pub(crate) fn is_shared(&self) -> bool {
        Arc::strong_count(&self.storage) > 1
    }
}

impl Index<usize> for Strings {
    type Output = BStr;

    #[inline]
    fn index(&self, index: usize) -> &BStr {
        let Storage { bytes, offsets } = &*self.storage;
        BStr::new(&bytes[offsets[index]..offsets[index + 1]])
    }
}

/// An empty vector.
impl Default for Strings {
    fn default() -> Self {
        Self::from_parts(Vec::new(), vec![0])
    }
}

impl<S: AsRef<[u8]>> Extend<S> for Strings {
    fn extend<I: IntoIterator<Item = S>>(&mut self, strings: I) {
        let (strings, Storage { bytes, offsets }) =
            (strings.into_iter(), Arc::make_mut(&mut self.storage));
        offsets.reserve(strings.size_hint().0);
        for string in strings {
            bytes.extend_from_slice(string.as_ref());
            offsets.push(bytes.len());
        }
        self.shape.clear();
        self.shape.push(offsets.len() - 1);
    }
}

impl<S: AsRef<[u8]>> FromIterator<S> for Strings {
    fn from_iter<I: IntoIterator<Item = S>>(strings: I) -> Self {
        let mut all = Self::default();
        all.extend(strings);
        all
    }
}

impl fmt::Debug for Strings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.iter()).finish()?;
        write!(f, ", shape={:?}", self.shape)
    }
}
