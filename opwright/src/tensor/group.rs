//! What one arg holds.

use std::ops::{Deref, DerefMut};

/// The tensor of an arg, or its tensors if it is a list. In any case it dereferences to a slice.
#[derive(Clone, Debug, PartialEq)]
pub enum Group<T> {
    /// For `x: T`.
    One(T),
    /// For `x: N * T`, or a list of types.
    List(Vec<T>),
    /// For `x: optional T`, where the call is without it.
    Absent,
}

impl<T> From<Option<T>> for Group<T> {
    fn from(item: Option<T>) -> Self {
        item.map_or(Self::Absent, Self::One)
    }
}

impl<T> From<Group<T>> for Vec<T> {
    fn from(group: Group<T>) -> Self {
        match group {
            Group::One(item) => vec![item],
            Group::List(items) => items,
            Group::Absent => Self::new(),
        }
    }
}

impl<T> Group<T> {
    /// Converts each item.
    pub fn map<U>(self, mut convert: impl FnMut(T) -> U) -> Group<U> {
        match self {
            Self::One(item) => Group::One(convert(item)),
            Self::List(items) => Group::List(items.into_iter().map(convert).collect()),
            Self::Absent => Group::Absent,
        }
    }

    /// The same, up to the first failure.
    #[cfg(feature = "hosts")]
    #[inline]
    pub(crate) fn try_convert<U, E>(
        self,
        mut convert: impl FnMut(T) -> Result<U, E>,
    ) -> Result<Group<U>, E> {
        Ok(match self {
            Self::One(item) => Group::One(convert(item)?),
            Self::List(items) => {
                Group::List(items.into_iter().map(convert).collect::<Result<_, E>>()?)
            }
            Self::Absent => Group::Absent,
        })
    }

    /// Converts each item by reference.
    #[inline(always)]
    pub fn map_ref<'a, U>(&'a self, mut convert: impl FnMut(&'a T) -> U) -> Group<U> {
        match self {
            Self::One(item) => Group::One(convert(item)),
            Self::List(items) => Group::List(items.iter().map(convert).collect()),
            Self::Absent => Group::Absent,
        }
    }

    /// Converts each item by mutable reference.
    pub fn map_mut<'a, U>(&'a mut self, mut convert: impl FnMut(&'a mut T) -> U) -> Group<U> {
        match self {
            Self::One(item) => Group::One(convert(item)),
            Self::List(items) => Group::List(items.iter_mut().map(convert).collect()),
            Self::Absent => Group::Absent,
        }
    }

    /// Converts each item by reference, up to the first failure.
    pub fn try_map<'a, U, E>(
        &'a self,
        mut convert: impl FnMut(&'a T) -> Result<U, E>,
    ) -> Result<Group<U>, E> {
        Ok(match self {
            Self::One(item) => Group::One(convert(item)?),
            Self::List(items) => Group::List(items.iter().map(convert).collect::<Result<_, E>>()?),
            Self::Absent => Group::Absent,
        })
    }
}

impl<T> Deref for Group<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        match self {
            Self::One(item) => std::slice::from_ref(item),
            Self::List(items) => items,
            Self::Absent => &[],
        }
    }
}

impl<T> DerefMut for Group<T> {
    fn deref_mut(&mut self) -> &mut [T] {
        match self {
            Self::One(item) => std::slice::from_mut(item),
            Self::List(items) => items,
            Self::Absent => &mut [],
        }
    }
}
