//! Shapes that may be only partly known.

use std::fmt;

use smallvec::SmallVec;

use crate::Dims;

/// The size of one axis, if it is known.
pub type Dim = Option<usize>;

/// What is known of a tensor's shape: perhaps not its rank, perhaps not each size.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Shape(Option<Dims<Dim>>);

impl Shape {
    /// A shape of which not even the rank is known.
    pub fn unknown() -> Self {
        Self(None)
    }

    /// The shape `[]`.
    pub fn scalar() -> Self {
        Self::of_rank(0)
    }

    /// A shape of known rank and unknown sizes.
    pub fn of_rank(rank: usize) -> Self {
        std::iter::repeat_n(None, rank).collect()
    }

    /// Its dims, if its rank is known.
    pub fn dims(&self) -> Option<&[Dim]> {
        self.0.as_deref()
    }

    /// Its rank, if known.
    pub fn rank(&self) -> Option<usize> {
        self.dims().map(<[Dim]>::len)
    }

    /// The size of `axis`, if there is such an axis and its size is known.
    pub fn dim(&self, axis: usize) -> Dim {
        *self.dims()?.get(axis)?
    }

    /// Its sizes, if all are known.
    pub fn sizes(&self) -> Option<SmallVec<usize, 4>> {
        self.dims()?.iter().copied().collect()
    }

    /// Whether a tensor with these sizes can have this shape.
    pub fn admits(&self, sizes: &[usize]) -> bool {
        let agrees = |(dim, &size): (&Dim, &usize)| dim.is_none_or(|dim| dim == size);
        self.dims()
            .is_none_or(|dims| dims.len() == sizes.len() && dims.iter().zip(sizes).all(agrees))
    }

    /// All that this and `other` say of one shape, or `None` if they contradict each other.
    pub fn merge(&self, other: &Self) -> Option<Self> {
        let (Some(ours), Some(theirs)) = (self.dims(), other.dims()) else {
            return Some(Self(self.0.clone().or_else(|| other.0.clone())));
        };
        let agree = |(a, b): (&Dim, &Dim)| a.is_none() || b.is_none() || a == b;
        (ours.len() == theirs.len() && ours.iter().zip(theirs).all(agree))
            .then(|| ours.iter().zip(theirs).map(|(a, b)| a.or(*b)).collect())
    }

    /// The shape that NumPy's rules broadcast this and `other` to, or `None` if there is none.
    pub fn broadcast(&self, other: &Self) -> Option<Self> {
        let (Some(ours), Some(theirs)) = (self.dims(), other.dims()) else {
            return Some(Self::unknown());
        };
        let rank = ours.len().max(theirs.len());
        let dim = |dims: &[Dim], axis: usize| {
            (axis + dims.len()).checked_sub(rank).map_or(Some(1), |axis| dims[axis])
        };
        (0..rank)
            .map(|axis| match (dim(ours, axis), dim(theirs, axis)) {
                (Some(1), size) | (size, Some(1)) | (None, size) | (size, None) => Some(size),
                (a, b) => (a == b).then_some(a),
            })
            .collect()
    }
}

impl FromIterator<Dim> for Shape {
    fn from_iter<I: IntoIterator<Item = Dim>>(dims: I) -> Self {
        Self(Some(dims.into_iter().collect()))
    }
}

impl From<Option<Dims<Dim>>> for Shape {
    fn from(dims: Option<Dims<Dim>>) -> Self {
        Self(dims)
    }
}

impl From<&[usize]> for Shape {
    fn from(sizes: &[usize]) -> Self {
        sizes.iter().copied().map(Some).collect()
    }
}

impl<const RANK: usize> From<[usize; RANK]> for Shape {
    fn from(sizes: [usize; RANK]) -> Self {
        sizes.as_slice().into()
    }
}

impl<const RANK: usize> From<[Dim; RANK]> for Shape {
    fn from(dims: [Dim; RANK]) -> Self {
        dims.into_iter().collect()
    }
}

/// Prints `[2, ?]`, or `[..]` for an unknown rank.
impl fmt::Display for Shape {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(dims) = self.dims() else { return f.write_str("[..]") };
        let dim = |dim: &Dim| dim.map_or("?".into(), |size| size.to_string());
        write!(f, "[{}]", crate::print::join(dims.iter().map(dim)))
    }
}
