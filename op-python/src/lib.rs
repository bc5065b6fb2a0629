//! The `opwright` wheel, made as any author's is.

#![forbid(unsafe_code)]

#[cfg(feature = "extension")]
mod calls;
#[cfg(feature = "extension")]
mod records;
#[cfg(feature = "extension")]
mod text;
#[cfg(feature = "extension")]
mod word2vec;

opwright::python_module!(opwright, crates = [ops]);
