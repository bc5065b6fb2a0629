//! The words in which the dispatcher passes args and takes results.

#![expect(unsafe_code, reason = "a word is what its schema says")]

use std::ptr::with_exposed_provenance_mut;

use op_model::{AttrDef, AttrKind, AttrValue, lost_in_f32};

use super::interface::{Handle, done, torch, written};
use super::tensor::Tensor;
use crate::{Error, Group, Result};

/// One arg. It may own memory, which reading it frees.
pub(super) struct Word(u64);

impl Word {
    /// # Safety
    ///
    /// It must come from the dispatcher, and may be read only as what its schema says.
    pub unsafe fn new(word: u64) -> Self {
        Self(word)
    }

    fn handle(&self) -> Handle {
        with_exposed_provenance_mut(self.0 as usize)
    }

    pub fn tensor(self) -> Tensor {
        // SAFETY: the schema says so.
        unsafe { Tensor::from_handle(self.handle()) }
    }

    pub fn optional(self) -> Option<Self> {
        let boxed = Some(self.handle().cast::<u64>()).filter(|it| !it.is_null())?;
        // SAFETY: the schema says that it is a box with a word, and that is ours.
        unsafe {
            let word = boxed.read();
            (torch().delete_box)(boxed);
            Some(Self(word))
        }
    }

    /// An undefined tensor is absent too.
    pub fn optional_tensor(self) -> Option<Tensor> {
        self.optional().map(Self::tensor).filter(|it| it.get(torch().is_defined) != Ok(false))
    }

    pub fn list(self) -> Result<Vec<Self>> {
        let (torch, list) = (torch(), self.handle());
        // SAFETY: the schema says that it is a list, and that is ours. Its items outlive it.
        unsafe {
            let item =
                |index| written("read a list", |to| (torch.list_item)(list, index, to)).map(Self);
            let len = written("read a list", |to| (torch.list_len)(list, to));
            let items = len.and_then(|len| (0..len).map(item).collect());
            (torch.delete_list)(list);
            items
        }
    }

    pub fn bytes(self) -> Result<Vec<u8>> {
        let (torch, string) = (torch(), self.handle());
        // SAFETY: the schema says that it is a string, and that is ours.
        unsafe {
            let start = written("read a string", |to| (torch.string_bytes)(string, to))?;
            let len = written("read a string", |to| (torch.string_len)(string, to))?;
            let bytes = std::slice::from_raw_parts(start, len).to_vec();
            (torch.delete_string)(string);
            Ok(bytes)
        }
    }

    pub fn attr(self, attr: &AttrDef) -> Result<AttrValue> {
        if !attr.is_list {
            return self.element(attr.kind);
        }
        let elements = self.list()?.into_iter().map(|item| item.element(attr.kind));
        Ok(AttrValue::list(attr.kind, elements.collect::<Result<Vec<_>>>()?))
    }

    fn element(self, kind: AttrKind) -> Result<AttrValue> {
        Ok(match kind {
            AttrKind::Int => AttrValue::Int(self.0.cast_signed()),
            AttrKind::Double => AttrValue::Double(f64::from_bits(self.0)),
            AttrKind::Float => match f64::from_bits(self.0) {
                float if let Some(loss) = lost_in_f32(float) => return Err(Error::value(loss)),
                float => AttrValue::Float(float as f32),
            },
            // Only the first byte is set.
            AttrKind::Bool => AttrValue::Bool(self.0.to_ne_bytes()[0] != 0),
            AttrKind::String => AttrValue::String(self.bytes()?.into()),
            AttrKind::Type => {
                let dtype = torch().dtype_of(self.0 as i32);
                AttrValue::Type(
                    dtype.ok_or_else(|| Error::wrong_type("its dtype is not supported"))?,
                )
            }
            AttrKind::Shape => {
                let words = self.optional().map(Self::list).transpose()?;
                let sizes =
                    words.map(|all| all.iter().map(|it| it.0.cast_signed()).collect::<Vec<_>>());
                crate::hosts::shape_attr(sizes.as_deref())?
            }
            AttrKind::Tensor | AttrKind::Func => unreachable!("no schema has such an attr"),
        })
    }
}

/// The word of a result, which the dispatcher then owns.
pub(super) fn result(group: Group<Tensor>) -> Result<u64> {
    let word = |handle: Handle| handle.expose_provenance() as u64;
    match group {
        Group::One(tensor) => Ok(word(tensor.into_handle())),
        Group::Absent => Ok(word(Tensor::undefined()?.into_handle())),
        // SAFETY: the list is new, and takes over each tensor.
        Group::List(tensors) => unsafe {
            let list = written("make a list", |to| (torch().new_list)(tensors.len(), to))?;
            for tensor in tensors {
                done((torch().push)(list, word(tensor.into_handle())), "make a list")?;
            }
            Ok(word(list))
        },
    }
}
