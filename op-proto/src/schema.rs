//! The TensorFlow protobuf messages that specs, `OpList` files and `GraphDef` files use.
//!
//! This one table gives the typed messages, the descriptors of the text format, and the fields that
//! the parser of defaults knows. A `Dropped` field changes nothing for us, and is listed only since
//! the text format cannot pass over one that it does not know.

use op_model::{AttrKind, FieldValue};

#[cfg(feature = "messages")]
use crate::typed::typed;

/// The type of a field.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "most are protobuf's names")]
pub enum Type {
    Int32,
    Int64,
    UInt32,
    UInt64,
    Fixed64,
    Float,
    Double,
    Bool,
    Text,
    Bytes,
    Dtype,
    FullTypeId,
    Message(&'static str),
}

/// How often a field may stand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Count {
    /// At most once, and a zero is the same as none.
    Single,
    /// Any number of times.
    Repeated,
    /// A member of the message's one `oneof`, where a zero counts.
    Choice,
}

/// One field of a message.
#[derive(Clone, Copy, Debug)]
pub struct Field {
    /// Its name in the text format.
    pub name: &'static str,
    /// Its number in the binary format.
    pub number: u32,
    /// How often it may stand.
    pub count: Count,
    /// What it holds.
    pub ty: Type,
}

/// `type` is a keyword.
pub(crate) const fn field_name(identifier: &str) -> &str {
    if let [b'r', b'#', ..] = identifier.as_bytes() { identifier.split_at(2).1 } else { identifier }
}

macro_rules! ty {
    ($ty:ident $(($message:ident))?) => { Type::$ty $((stringify!($message)))? };
}

macro_rules! table {
    ($($message:ident { $($number:tt $($word:ident)+: $ty:ident $(($inner:ident))?,)* })*) => {
        &[$((stringify!($message), &[$(table!(@field $number $($word)+: ty!($ty $(($inner))?))),*])),*]
    };
    (@field $number:tt Dropped $count:ident $name:ident: $ty:expr) => { table!(@field $number $count $name: $ty) };
    (@field $number:tt $count:ident $name:ident: $ty:expr) => {
        Field { name: field_name(stringify!($name)), number: $number, count: Count::$count, ty: $ty }
    };
}
#[cfg(feature = "messages")]
pub(crate) use {table, ty};

macro_rules! messages {
    ($($message:ident { $($rows:tt)* })*) => {
        /// Each message's name and fields, the fields in order of number.
        pub(crate) const MESSAGES: &[(&str, &[Field])] = table!($($message { $($rows)* })*);
        $(#[cfg(feature = "messages")] typed!($message [] $($rows)*);)*
    };
}

messages! {
    OpList {
        1 Repeated op: Message(OpDef),
    }
    OpDef {
        1 Single name: Text,
        2 Repeated input_arg: Message(ArgDef),
        3 Repeated output_arg: Message(ArgDef),
        4 Repeated attr: Message(AttrDef),
        5 Single summary: Text,
        6 Single description: Text,
        8 Single deprecation: Message(OpDeprecation),
        16 Single is_aggregate: Bool,
        17 Single is_stateful: Bool,
        18 Single is_commutative: Bool,
        19 Single allows_uninitialized_input: Bool,
        20 Dropped Repeated control_output: Text,
        21 Single is_distributed_communication: Bool,
    }
    ArgDef {
        1 Single name: Text,
        2 Single description: Text,
        3 Single r#type: Dtype,
        4 Single type_attr: Text,
        5 Single number_attr: Text,
        6 Single type_list_attr: Text,
        7 Dropped Repeated handle_data: Message(DtypeAndShape),
        16 Single is_ref: Bool,
        17 Dropped Single experimental_full_type: Message(FullTypeDef),
    }
    AttrDef {
        1 Single name: Text,
        2 Single r#type: Text,
        3 Single default_value: Message(AttrValue),
        4 Single description: Text,
        5 Single has_minimum: Bool,
        6 Single minimum: Int64,
        7 Single allowed_values: Message(AttrValue),
    }
    OpDeprecation {
        1 Single version: Int32,
        2 Single explanation: Text,
    }
    GraphDef {
        1 Repeated node: Message(NodeDef),
        2 Single library: Message(FunctionDefLibrary),
        3 Single version: Int32,
        4 Single versions: Message(VersionDef),
        5 Dropped Single debug_info: Message(GraphDebugInfo),
    }
    NodeDef {
        1 Single name: Text,
        2 Single op: Text,
        3 Repeated input: Text,
        4 Single device: Text,
        5 Repeated attr: Message(NamedAttr),
        6 Dropped Single experimental_debug_info: Message(ExperimentalDebugInfo),
        7 Dropped Single experimental_type: Message(FullTypeDef),
    }
    VersionDef {
        1 Single producer: Int32,
        2 Single min_consumer: Int32,
        3 Repeated bad_consumers: Int32,
    }
    FunctionDefLibrary {
        1 Repeated function: Message(FunctionDef),
        2 Dropped Repeated gradient: Message(GradientDef),
        3 Dropped Repeated registered_gradients: Message(RegisteredGradient),
    }
    // A graph with functions is refused, so nothing of one is kept.
    FunctionDef {
        1 Dropped Single signature: Message(OpDef),
        3 Dropped Repeated node_def: Message(NodeDef),
        4 Dropped Repeated ret: Message(TextByName),
        5 Dropped Repeated attr: Message(NamedAttr),
        6 Dropped Repeated control_ret: Message(TextByName),
        7 Dropped Repeated arg_attr: Message(ArgAttrsByIndex),
        8 Dropped Repeated resource_arg_unique_id: Message(IdByIndex),
    }
    AttrValue {
        1 Choice list: Message(ListValue),
        2 Choice s: Bytes,
        3 Choice i: Int64,
        4 Choice f: Float,
        5 Choice b: Bool,
        6 Choice r#type: Dtype,
        7 Choice shape: Message(TensorShapeProto),
        8 Choice tensor: Message(TensorProto),
        9 Choice placeholder: Text,
        10 Choice func: Message(NameAttrList),
    }
    ListValue {
        2 Repeated s: Bytes,
        3 Repeated i: Int64,
        4 Repeated f: Float,
        5 Repeated b: Bool,
        6 Repeated r#type: Dtype,
        7 Repeated shape: Message(TensorShapeProto),
        8 Repeated tensor: Message(TensorProto),
        9 Repeated func: Message(NameAttrList),
    }
    NameAttrList {
        1 Single name: Text,
        // A map upstream. Its entries as a list are the same on the wire, and keep their order.
        2 Repeated attr: Message(NamedAttr),
    }
    NamedAttr {
        1 Single key: Text,
        2 Single value: Message(AttrValue),
    }
    TensorShapeProto {
        2 Repeated dim: Message(Dim),
        3 Single unknown_rank: Bool,
    }
    Dim {
        1 Single size: Int64,
        2 Single name: Text,
    }
    TensorProto {
        1 Single dtype: Dtype,
        2 Single tensor_shape: Message(TensorShapeProto),
        3 Single version_number: Int32,
        4 Single tensor_content: Bytes,
        5 Repeated float_val: Float,
        6 Repeated double_val: Double,
        7 Repeated int_val: Int32,
        8 Repeated string_val: Bytes,
        9 Repeated scomplex_val: Float,
        10 Repeated int64_val: Int64,
        11 Repeated bool_val: Bool,
        12 Repeated dcomplex_val: Double,
        13 Repeated half_val: Int32,
        16 Repeated uint32_val: UInt32,
        17 Repeated uint64_val: UInt64,
        18 Single float8_val: Bytes,
    }
}

/// The fields of the message called `name`.
pub fn fields(name: &str) -> &'static [Field] {
    MESSAGES.iter().find(|(message, _)| *message == name).map_or(&[], |(_, fields)| fields)
}

/// The field of an `AttrValue` or a `ListValue` that holds values of this kind.
pub fn value_field(kind: AttrKind) -> Field {
    let name = ["s", "i", "f", "b", "type", "shape", "tensor", "func", "tensor"][kind as usize];
    let field = fields("AttrValue").iter().find(|field| field.name == name);
    *field.expect("the table has a field for each kind")
}

impl Field {
    /// Whether protobuf tells this value of the field from its absence.
    pub fn keeps(&self, value: &FieldValue) -> bool {
        use op_model::AttrValue;
        self.count != Count::Single
            || match value {
                FieldValue::Int(0) | FieldValue::Value(AttrValue::Bool(false)) => false,
                FieldValue::Value(AttrValue::String(bytes)) => !bytes.is_empty(),
                _ => true,
            }
    }
}
