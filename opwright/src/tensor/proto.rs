//! Converts between a [`Tensor`] and TensorFlow's `TensorProto`, which `tensor` attrs hold.

use op_model::limits::MAX_FILLED_BYTES;
use op_model::{AttrValue, FieldValue, Message};

use super::{Buffer, RawTensor, layout};
use crate::{
    DType, Error, Result, Shape, Strings, Tensor, TensorView, ensure, process, with_element,
};

impl TensorView<'_> {
    /// This tensor as a `TensorProto`.
    pub fn to_proto(&self) -> Message {
        self.raw().to_proto()
    }
}

impl RawTensor<'_> {
    pub(crate) fn to_proto(&self) -> Message {
        let bytes = |bytes: Vec<u8>| AttrValue::String(bytes.into());
        let mut proto = Message::default();
        proto.push("dtype", AttrValue::Type(self.dtype()));
        proto.push("tensor_shape", Message::from_shape(&Shape::from(self.sizes())));
        if let Some(strings) = self.shared().into_strings() {
            strings.iter().for_each(|string| proto.push("string_val", bytes(string.to_vec())));
        } else if !self.sizes().contains(&0) {
            proto.push("tensor_content", bytes(self.to_bytes().expect("a view holds numbers")));
        }
        proto
    }
}

impl Tensor {
    /// Reads a `TensorProto`. As in TensorFlow, the last listed value fills what remains.
    pub fn from_proto(proto: &Message) -> Result<Self> {
        let (dtype, sizes) = header(proto)?;
        let content = proto.values("tensor_content").find_map(AttrValue::as_bytes);
        let content = content.filter(|content| !content.is_empty());
        if dtype == DType::String {
            let count = super::count(&sizes);
            let fault = || Error::value(format!("tensor_content does not hold {count} strings"));
            let strings = match content {
                Some(content) => packed_strings(content, count).ok_or_else(fault)?,
                None => listed_strings(proto, count)?,
            };
            return strings.reshape(&sizes).map(Self::String);
        }
        if !dtype.is_element() {
            return Err(Error::wrong_type(format!("a tensor of {dtype} has no Rust type")));
        }
        let size = layout(dtype, &[])?.size();
        let write = |bytes: &mut [u8]| {
            let Some(content) = content else {
                return fill(bytes, &listed_bytes(proto, dtype, size), size);
            };
            ensure!(content.len() == bytes.len(), "tensor_content must have {} bytes", bytes.len());
            bytes.copy_from_slice(content);
            Ok(())
        };
        Buffer::from_bytes(dtype, &sizes, write).map(Buffer::into_tensor)
    }
}

/// The dtype and the sizes of a `TensorProto`.
pub(crate) fn header(proto: &Message) -> Result<(DType, Vec<usize>)> {
    let dtype = proto.values("dtype").find_map(AttrValue::as_dtype);
    let dtype = dtype.ok_or_else(|| Error::value("the tensor has no dtype"))?;
    let shape = proto.messages("tensor_shape").next().map_or_else(Shape::scalar, Message::to_shape);
    let sizes = shape.sizes();
    let sizes = sizes.ok_or_else(|| Error::value(format!("a tensor cannot have shape {shape}")))?;

    // A few bytes can ask for any number of copies of their last value.
    let strings = || proto.values("string_val").filter_map(AttrValue::as_bytes);
    let string_size = size_of::<[usize; 2]>() + strings().last().map_or(0, <[u8]>::len);
    let element_size = with_element!(dtype, T => size_of::<T>(), _ => string_size);
    let len = sizes.iter().fold(1, |len: usize, &size| len.saturating_mul(size));
    let filled = len.saturating_sub(proto.fields.len()).saturating_mul(element_size);
    ensure!(
        filled <= MAX_FILLED_BYTES || proto.get("tensor_content").next().is_some(),
        "the tensor has shape {shape}, and may fill at most {MAX_FILLED_BYTES} bytes by repeating a value"
    );
    Ok((dtype, sizes.to_vec()))
}

/// Strings as TensorFlow's C++ packs them: each one's length as a varint, and then all their bytes.
fn packed_strings(mut content: &[u8], count: usize) -> Option<Strings> {
    let mut offsets = vec![0_usize];
    for index in 0..count {
        // postcard's varints are protobuf's.
        let len: usize;
        (len, content) = postcard::take_from_bytes(content).ok()?;
        offsets.push(offsets[index].checked_add(len)?);
    }
    (offsets[count] == content.len()).then(|| Strings::from_parts(content.into(), offsets))
}

fn listed_strings(proto: &Message, count: usize) -> Result<Strings> {
    let listed: Vec<&[u8]> = proto.values("string_val").filter_map(AttrValue::as_bytes).collect();
    check_room(listed.len(), count)?;
    let last = listed.last().copied().unwrap_or_default();
    process::check_memory(count.saturating_mul(size_of::<usize>() + last.len()), "this tensor")?;
    Ok(listed.into_iter().chain(std::iter::repeat(last)).take(count).collect())
}

/// Writes values of `size` bytes, and repeats the last.
fn fill(bytes: &mut [u8], values: &[u8], size: usize) -> Result<()> {
    ensure!(values.len().is_multiple_of(size), "the last complex value has no imaginary part");
    check_room(values.len() / size, bytes.len() / size)?;
    bytes[..values.len()].copy_from_slice(values);
    // The copies double, so a large tensor takes few.
    let (start, mut end) = (values.len().saturating_sub(size), values.len());
    while start < end && end < bytes.len() {
        let len = (end - start).min(bytes.len() - end);
        bytes.copy_within(start..start + len, end);
        end += len;
    }
    Ok(())
}

fn check_room(given: usize, room: usize) -> Result<()> {
    ensure!(given <= room, "the tensor has {given} values, but its shape holds {room}");
    Ok(())
}

/// The values in the field for `dtype`, laid out as `tensor_content` would have them.
fn listed_bytes(proto: &Message, dtype: DType, size: usize) -> Vec<u8> {
    let field = match dtype {
        DType::Float => "float_val",
        DType::Double => "double_val",
        DType::Half | DType::BFloat16 => "half_val",
        DType::Complex64 => "scomplex_val",
        DType::Complex128 => "dcomplex_val",
        DType::Bool => "bool_val",
        DType::Int64 => "int64_val",
        DType::UInt32 => "uint32_val",
        DType::UInt64 => "uint64_val",
        _ => "int_val",
    };
    let mut bytes = Vec::new();
    for value in proto.get(field) {
        match value {
            FieldValue::Int(int) => bytes.extend(&int.to_le_bytes()[..size]),
            FieldValue::Double(double) => bytes.extend(double.to_le_bytes()),
            FieldValue::Value(AttrValue::Float(float)) => bytes.extend(float.to_le_bytes()),
            FieldValue::Value(flag) => bytes.push(u8::from(*flag == AttrValue::Bool(true))),
        }
    }
    bytes
}
