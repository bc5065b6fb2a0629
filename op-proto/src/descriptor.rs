//! The descriptors by which the text format is read, made from the schema table so that nobody needs `protoc`.

use std::sync::LazyLock;

use op_model::DType;
use prost_reflect::prost_types::field_descriptor_proto::{Label, Type as WireType};
use prost_reflect::prost_types::{
    DescriptorProto, EnumDescriptorProto, EnumValueDescriptorProto, FieldDescriptorProto,
    FileDescriptorProto, OneofDescriptorProto,
};
use prost_reflect::{DescriptorPool, MessageDescriptor};

use crate::dropped;
use crate::schema::{Count, Field, MESSAGES, Type};

/// Full types are read only to be dropped, so their names matter and their numbers do not.
const FULL_TYPES: &str = "UNSET VAR ANY PRODUCT NAMED FOR_EACH CALLABLE TENSOR ARRAY OPTIONAL \
    LITERAL ENCODED SHAPE_TENSOR BOOL UINT8 UINT16 UINT32 UINT64 INT8 INT16 INT32 INT64 HALF FLOAT \
    DOUBLE BFLOAT16 COMPLEX64 COMPLEX128 STRING DATASET RAGGED ITERATOR MUTEX_LOCK LEGACY_VARIANT";

static POOL: LazyLock<DescriptorPool> = LazyLock::new(|| {
    let dtypes = DType::ALL.iter().map(|&dtype| (dtype.enum_name().into(), dtype as i32));
    let full_types = FULL_TYPES.split_whitespace().map(|name| format!("TFT_{name}")).zip(0..);
    let file = FileDescriptorProto {
        name: Some("op_def.proto".into()),
        package: Some("tensorflow".into()),
        syntax: Some("proto3".into()),
        message_type: MESSAGES
            .iter()
            .chain(dropped::MESSAGES)
            .map(|(name, fields)| message(name, fields))
            .collect(),
        enum_type: vec![
            enumeration("DataType", [("DT_INVALID".into(), 0)].into_iter().chain(dtypes)),
            enumeration("FullTypeId", full_types),
        ],
        ..Default::default()
    };
    let mut pool = DescriptorPool::new();
    pool.add_file_descriptor_proto(file).expect("the schema table is consistent");
    pool
});

pub(super) fn of(message: &str) -> MessageDescriptor {
    POOL.get_message_by_name(&format!("tensorflow.{message}")).expect("the schema table has it")
}

fn enumeration(name: &str, values: impl Iterator<Item = (String, i32)>) -> EnumDescriptorProto {
    let value = |(name, number)| EnumValueDescriptorProto {
        name: Some(name),
        number: Some(number),
        options: None,
    };
    let value = values.map(value).collect();
    EnumDescriptorProto { name: Some(name.into()), value, ..Default::default() }
}

fn message(name: &str, fields: &[Field]) -> DescriptorProto {
    let has_choice = fields.iter().any(|field| field.count == Count::Choice);
    let choice = OneofDescriptorProto { name: Some("value".into()), options: None };
    DescriptorProto {
        name: Some(name.into()),
        field: fields.iter().map(field).collect(),
        oneof_decl: has_choice.then_some(choice).into_iter().collect(),
        ..Default::default()
    }
}

fn field(field: &Field) -> FieldDescriptorProto {
    let (ty, type_name) = match field.ty {
        Type::Int32 => (WireType::Int32, None),
        Type::Int64 => (WireType::Int64, None),
        Type::UInt32 => (WireType::Uint32, None),
        Type::UInt64 => (WireType::Uint64, None),
        Type::Fixed64 => (WireType::Fixed64, None),
        Type::Float => (WireType::Float, None),
        Type::Double => (WireType::Double, None),
        Type::Bool => (WireType::Bool, None),
        Type::Text => (WireType::String, None),
        Type::Bytes => (WireType::Bytes, None),
        Type::Dtype => (WireType::Enum, Some("DataType")),
        Type::FullTypeId => (WireType::Enum, Some("FullTypeId")),
        Type::Message(name) => (WireType::Message, Some(name)),
    };
    let label = if field.count == Count::Repeated { Label::Repeated } else { Label::Optional };
    FieldDescriptorProto {
        name: Some(field.name.into()),
        number: Some(field.number as i32),
        label: Some(label as i32),
        r#type: Some(ty as i32),
        type_name: type_name.map(|name| format!(".tensorflow.{name}")),
        oneof_index: (field.count == Count::Choice).then_some(0),
        ..Default::default()
    }
}
