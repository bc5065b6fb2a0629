//! Recorded TensorFlow results, and helpers that tests read them with.

#![forbid(unsafe_code)]

use std::path::{Path, PathBuf};

use opwright::ndarray::Array1;
use opwright::spec::{AttrKind, AttrValue};
use opwright::{Attrs, DType, Group, OpInfo, Result, Shape, Tensor, TensorInfo};
use serde_json::{Value, json};

/// A file of results recorded from TensorFlow.
pub fn tensorflow(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tensorflow").join(name)
}

/// One of other people's files, which stand beside the checkout and not in it.
pub fn outside(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../shared/data/outside").join(name)
}

/// The cases of a JSON Lines file.
pub fn cases(path: &Path) -> Vec<Value> {
    let text = std::fs::read_to_string(path).unwrap_or_else(|error| panic!("{path:?}: {error}"));
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// The elements of an array, or none for anything else.
pub fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn leaves(value: &Value) -> Vec<&Value> {
    value.as_array().map_or(vec![value], |items| items.iter().flat_map(leaves).collect())
}

/// The integers in a value, however deeply nested.
pub fn ints(value: &Value) -> Vec<i64> {
    leaves(value).iter().map(|it| it.as_i64().unwrap()).collect()
}

/// The floats in a value, however deeply nested.
pub fn floats(value: &Value) -> Vec<f32> {
    leaves(value).iter().map(|it| it.as_f64().unwrap() as f32).collect()
}

/// The strings in a value, however deeply nested.
pub fn strings(value: &Value) -> Vec<&str> {
    leaves(value).iter().map(|it| it.as_str().unwrap()).collect()
}

/// The features of each `tf.Example` in a TFRecord file, as an object of lists.
///
/// This shares no code with the writer, and checks the checksums bit by bit.
pub fn examples(path: &Path) -> Vec<Value> {
    let checked = |rest: &mut &[u8], len: usize| {
        let (bytes, checksum) = rest.split_off(..len + 4).unwrap().split_at(len);
        let step = |crc: u32, _| (crc >> 1) ^ ((crc & 1) * 0x82f6_3b78);
        let crc = !bytes.iter().fold(!0, |crc, &byte| (0..8).fold(crc ^ u32::from(byte), step));
        assert_eq!(checksum, crc.rotate_right(15).wrapping_add(0xa282_ead8).to_le_bytes());
        bytes.to_vec()
    };
    let file = std::fs::read(path).unwrap();
    let (mut rest, mut examples) = (&file[..], Vec::new());
    while !rest.is_empty() {
        let len = u64::from_le_bytes(checked(&mut rest, 8).try_into().unwrap());
        let example = checked(&mut rest, len as usize);
        let entries = fields(fields(&example)[0].1).into_iter().map(|(_, entry)| fields(entry));
        examples
            .push(entries.map(|it| (str::from_utf8(it[0].1).unwrap(), feature(it[1].1))).collect());
    }
    examples
}

fn feature(message: &[u8]) -> Value {
    let [(kind, list)] = fields(message)[..] else { panic!("a feature holds one list") };
    let values = fields(list);
    let mut packed = values[0].1;
    match kind {
        1 => values.iter().map(|it| str::from_utf8(it.1).unwrap()).collect(),
        2 => packed.as_chunks().0.iter().map(|&it| json!(f32::from_le_bytes(it))).collect(),
        _ => std::iter::from_fn(|| varint(&mut packed)).collect(),
    }
}

/// The numbers and contents of a message's fields, which must all have a length.
fn fields(mut message: &[u8]) -> Vec<(usize, &[u8])> {
    let field = || {
        let (tag, len) = (varint(&mut message)?, varint(&mut message)?);
        assert_eq!(tag & 7, 2);
        Some((tag >> 3, message.split_off(..len).unwrap()))
    };
    std::iter::from_fn(field).collect()
}

fn varint(bytes: &mut &[u8]) -> Option<usize> {
    let digits = bytes.split_off(..=bytes.iter().position(|&byte| byte < 0x80)?)?;
    Some(digits.iter().rfold(0, |value, &digit| value << 7 | usize::from(digit & 0x7f)))
}

/// The attrs in a JSON object, leaving out those that inputs determine.
pub fn attrs(op: &'static OpInfo, values: &Value) -> Result<Attrs> {
    let mut draft = op.draft();
    for (_, attr) in op.def.parameters() {
        let element = |value: &Value| match attr.kind {
            AttrKind::Int => AttrValue::Int(value.as_i64().unwrap()),
            AttrKind::Float => AttrValue::Float(floats(value)[0]),
            AttrKind::Bool => AttrValue::Bool(value.as_bool().unwrap()),
            AttrKind::Type => {
                AttrValue::Type(DType::from_enum_name(value.as_str().unwrap()).unwrap())
            }
            _ => AttrValue::String(value.as_str().unwrap().as_bytes().to_vec().into()),
        };
        draft = match values.get(&*attr.name) {
            Some(Value::Array(items)) => {
                draft.attr(&attr.name, AttrValue::list(attr.kind, items.iter().map(element)))?
            }
            Some(value) => draft.attr(&attr.name, element(value))?,
            None => draft,
        };
    }
    draft.check()
}

fn shape(value: &Value) -> Shape {
    if value.is_null() {
        Shape::unknown()
    } else {
        ints(value).into_iter().map(|it| it.try_into().ok()).collect()
    }
}

/// Runs the recorded shape cases of `ops`, and returns how many there were.
///
/// We may know more than TensorFlow, but never less. We may refuse more only where
/// `kernel_refuses` says that TensorFlow's kernel would.
pub fn check_shape_cases(
    ops: &[&'static OpInfo],
    kernel_refuses: impl Fn(&Value) -> bool,
) -> usize {
    let mut count = 0;
    for case in cases(&tensorflow("shape_cases.jsonl")) {
        let Some(op) = ops.iter().find(|op| case["op"] == *op.def.name) else { continue };
        count += 1;
        let mut tensors = list(&case["input_shapes"]).iter().enumerate().map(|(index, dims)| {
            let constant = Some(&case["input_values"][index]).filter(|value| !value.is_null());
            let value = constant.map(|it| Tensor::from(Array1::from(ints(it))));
            TensorInfo { dtype: None, shape: shape(dims), value }
        });
        let group = |count: Option<usize>| match count {
            Some(attr) => {
                let len = ints(&case["attrs"][&*op.def.attrs[attr].name])[0];
                Group::List(tensors.by_ref().take(len as usize).collect())
            }
            None => Group::One(tensors.next().unwrap()),
        };
        let inputs: Vec<_> = op.def.inputs.iter().map(|input| input.count).map(group).collect();
        match attrs(op, &case["attrs"]).and_then(|attrs| attrs.infer(&inputs)) {
            Err(error) => {
                assert!(case["error"] == true || kernel_refuses(&case), "{error}: {case}")
            }
            Ok(outputs) => {
                assert_ne!(case["error"], true, "{case}");
                assert_eq!(outputs.len(), list(&case["output_shapes"]).len(), "{case}");
                for (ours, theirs) in outputs.iter().zip(list(&case["output_shapes"])) {
                    assert_eq!(
                        ours[0].shape.merge(&shape(theirs)).as_ref(),
                        Some(&ours[0].shape),
                        "{case}"
                    );
                }
            }
        }
    }
    count
}
