//! Attrs as a node holds them: ints, floats and strings, and lists of those.
//!
//! ONNX has no doubles, so ours travel as text, which keeps them exact.

use std::ffi::CStr;
use std::ptr::null_mut;

use op_model::{AttrDef, AttrKind, AttrValue, parse_float, print};

use super::api::{ArrayGetter, Handle, Text, api, done, written};
use super::definition::Definition;
use crate::hosts::library::{c_text, slice};
use crate::hosts::shape_attr;
use crate::{Draft, Error, Result};

/// What stands for a `shape` of unknown rank.
const UNKNOWN: &[u8] = b"unknown";

/// An attr as a node holds it: the kind of its elements, and its value.
#[cfg(feature = "native")]
pub(crate) fn encode(attr: &AttrDef, value: &AttrValue) -> Result<(AttrKind, AttrValue)> {
    let text = |text: &[u8]| AttrValue::String(text.to_vec().into());
    let element = |value: AttrValue| match value {
        AttrValue::Bool(flag) => AttrValue::Int(flag.into()),
        AttrValue::Double(double) => text(format!("{double:?}").as_bytes()),
        other => other,
    };
    let kind = match attr.kind {
        AttrKind::Bool | AttrKind::Shape => AttrKind::Int,
        AttrKind::Double => AttrKind::String,
        kind => kind,
    };
    Ok(match value.as_message().map(|it| it.to_shape()) {
        Some(shape) => shape.dims().map_or((AttrKind::String, text(UNKNOWN)), |dims| {
            (kind, AttrValue::Ints(dims.iter().map(|it| it.map_or(-1, |it| it as i64)).collect()))
        }),
        None if attr.is_list => {
            let (elements, name) = (value.elements(), &attr.name);
            let has_nul = elements.iter().filter_map(AttrValue::as_bytes).any(|it| it.contains(&0));
            crate::ensure!(!has_nul, "attr `{name}`: ONNX Runtime would cut a string at its NUL");
            (kind, AttrValue::list(kind, elements.into_iter().map(element)))
        }
        None => (kind, element(value.clone())),
    })
}

/// The attrs of a node, each of which `find` looks up.
pub(super) fn read(
    definition: &Definition,
    find: impl Fn(&CStr) -> Result<Option<AttrValue>>,
) -> Result<Draft> {
    let mut draft = definition.op.draft();
    for (index, attr) in definition.op.def.parameters() {
        let value = match definition.variant[index] {
            Some(dtype) => Ok(Some(AttrValue::Type(dtype))),
            None => {
                find(&c_text(&attr.name)).and_then(|it| it.map(|it| decode(attr, it)).transpose())
            }
        };
        let blame =
            |it: Error| definition.op.blame(it.context(format_args!("attr `{}`", attr.name)));
        if let Some(value) = value.map_err(blame)? {
            draft = draft.put(index, value);
        }
    }
    Ok(draft)
}

fn decode(attr: &AttrDef, found: AttrValue) -> Result<AttrValue> {
    use AttrValue::*;
    let element = |found: AttrValue| match (attr.kind, found) {
        (AttrKind::Int, found @ Int(_))
        | (AttrKind::Float, found @ Float(_))
        | (AttrKind::String, found @ String(_)) => Some(found),
        (AttrKind::Bool, Int(int @ (0 | 1))) => Some(Bool(int == 1)),
        (AttrKind::Float, Int(int)) => Some(Float(int as f32)),
        (AttrKind::Double, Int(int)) => Some(Double(int as f64)),
        // By way of its shortest digits, so that the float 0.1 means 0.1.
        (AttrKind::Double, Float(float)) => float.to_string().parse().ok().map(Double),
        (AttrKind::Double, String(text)) => parse_float(str::from_utf8(&text).ok()?).map(Double),
        _ => None,
    };
    let is_list = matches!(found, Ints(_) | Floats(_) | List(_));
    let value = match (attr.kind, &found) {
        (AttrKind::Shape, String(text)) if **text == *UNKNOWN => return shape_attr(None),
        (AttrKind::Shape, Ints(sizes)) => return shape_attr(Some(sizes)),
        _ if is_list != attr.is_list => None,
        _ if is_list => {
            let elements: Option<Vec<_>> = found.elements().into_iter().map(element).collect();
            elements.map(|all| AttrValue::list(attr.kind, all))
        }
        _ => element(found.clone()),
    };
    let (due, found) = (attr.type_name(), print::brief(&found));
    value.ok_or_else(|| Error::wrong_type(format!("it must be of type {due}, but is {found}")))
}

fn unreadable() -> Error {
    Error::wrong_type("it must be a number, a string or a list of them")
}

/// An attr of a node that is being made. A getter fails alike for one that is missing and for one of
/// another type, so each is tried, lest a mistake pass for the default.
///
/// # Safety
///
/// `info` must be an `OrtKernelInfo`.
pub(super) unsafe fn of_kernel(info: Handle, name: &CStr) -> Result<Option<AttrValue>> {
    let (api, name) = (api(), name.as_ptr());
    // SAFETY: each function writes what it is given the room for, and what it allocates is freed here.
    unsafe {
        let allocator = written(|to| (api.default_allocator)(to))?;
        let strings = || {
            let mut len = 0;
            let start =
                written(|to| (api.strings_attr)(info, name, allocator, to, &raw mut len)).ok()?;
            let take = |&text: &*const _| {
                let bytes = CStr::from_ptr(text).to_bytes().to_vec();
                _ = done((api.free)(allocator, text as *mut _));
                AttrValue::String(bytes.into())
            };
            let strings = AttrValue::List(slice(start, len).iter().map(take).collect());
            _ = done((api.free)(allocator, start.cast()));
            Some(strings)
        };
        if let Ok(int) = written(|to| (api.int_attr)(info, name, to)) {
            return Ok(Some(AttrValue::Int(int)));
        } else if let Ok(float) = written(|to| (api.float_attr)(info, name, to)) {
            return Ok(Some(AttrValue::Float(float)));
        } else if let Some(mut bytes) = array(api.string_attr, info, name) {
            bytes.pop();
            return Ok(Some(AttrValue::String(bytes.into())));
        } else if let Ok(tensor) = written(|to| (api.tensor_attr)(info, name, allocator, to)) {
            (api.free_value)(tensor);
            return Err(unreadable());
        }
        // A list of another type may read as an empty one.
        let lists = [
            strings(),
            array(api.floats_attr, info, name).map(|it| AttrValue::Floats(it.into())),
            array(api.ints_attr, info, name).map(|it| AttrValue::Ints(it.into())),
        ];
        Ok(lists.into_iter().flatten().max_by_key(|it| it.operand().list_len()))
    }
}

unsafe fn array<T: Clone + Default>(
    getter: ArrayGetter<T>,
    info: Handle,
    name: Text,
) -> Option<Vec<T>> {
    let mut len = 0;
    // SAFETY: it first says how much room it needs, and then gets that.
    unsafe {
        done(getter(info, name, null_mut(), &raw mut len)).ok()?;
        let mut values = vec![T::default(); len];
        done(getter(info, name, values.as_mut_ptr(), &raw mut len)).ok().map(|()| values)
    }
}

/// An attr of a node whose shapes are being inferred.
///
/// # Safety
///
/// `context` must be an `OrtShapeInferContext`.
pub(super) unsafe fn of_inference(context: Handle, name: &CStr) -> Result<Option<AttrValue>> {
    let (api, mut len) = (api(), 0);
    // SAFETY: the attr is borrowed from the context. The first read fails, and says how much room it needs.
    let (kind, words) = unsafe {
        let attr = written(|to| (api.inferred_attr)(context, name.as_ptr(), to));
        let Some(attr) = attr.ok().filter(|it| !it.is_null()) else { return Ok(None) };
        let kind = written(|to| (api.attr_type)(attr, to))?;
        _ = done((api.read_attr)(attr, kind, null_mut(), 0, &raw mut len));
        let mut words = vec![0_i64; len.div_ceil(8)];
        done((api.read_attr)(attr, kind, words.as_mut_ptr().cast(), len, &raw mut len))?;
        (kind, words)
    };
    let bytes: &[u8] = &bytemuck::cast_slice(&words)[..len];
    let text = |bytes: &[u8]| AttrValue::String(bytes.to_vec().into());
    // These are the numbers of `OrtOpAttrType`.
    Ok(Some(match kind {
        1 => AttrValue::Int(words[0]),
        2 => AttrValue::Ints(words.into()),
        3 => AttrValue::Float(bytemuck::pod_read_unaligned(bytes)),
        4 => AttrValue::Floats(bytemuck::cast_slice(bytes).to_vec().into()),
        5 => text(bytes),
        6 => AttrValue::List(
            bytes.split_inclusive(|&it| it == 0).map(|it| text(&it[..it.len() - 1])).collect(),
        ),
        _ => return Err(unreadable()),
    }))
}
