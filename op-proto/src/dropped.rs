//! The messages that only `Dropped` fields of the [schema](crate::schema) hold.

use crate::schema::{Count, Field, Type, field_name, table, ty};

pub(crate) const MESSAGES: &[(&str, &[Field])] = table! {
    DtypeAndShape {
        1 Single dtype: Dtype,
        2 Single shape: Message(TensorShapeProto),
    }
    FullTypeDef {
        1 Single type_id: FullTypeId,
        2 Repeated args: Message(FullTypeDef),
        3 Choice s: Text,
        4 Choice i: Int64,
    }
    ExperimentalDebugInfo {
        1 Repeated original_node_names: Text,
        2 Repeated original_func_names: Text,
    }
    GraphDebugInfo {
        1 Repeated files: Text,
        2 Repeated traces: Message(TraceByName),
        4 Repeated frames_by_id: Message(FrameById),
        5 Repeated name_to_trace_id: Message(IdByName),
        6 Repeated traces_by_id: Message(TraceById),
    }
    TraceByName {
        1 Single key: Text,
        2 Single value: Message(StackTrace),
    }
    FrameById {
        1 Single key: Fixed64,
        2 Single value: Message(FileLineCol),
    }
    IdByName {
        1 Single key: Text,
        2 Single value: Fixed64,
    }
    TraceById {
        1 Single key: Fixed64,
        2 Single value: Message(StackTrace),
    }
    StackTrace {
        1 Repeated file_line_cols: Message(FileLineCol),
        2 Repeated frame_id: Fixed64,
    }
    FileLineCol {
        1 Single file_index: Int32,
        2 Single line: Int32,
        3 Single col: Int32,
        4 Single func: Text,
        5 Single code: Text,
    }
    TextByName {
        1 Single key: Text,
        2 Single value: Text,
    }
    ArgAttrsByIndex {
        1 Single key: UInt32,
        2 Single value: Message(ArgAttrs),
    }
    ArgAttrs {
        1 Repeated attr: Message(NamedAttr),
    }
    IdByIndex {
        1 Single key: UInt32,
        2 Single value: UInt32,
    }
    GradientDef {
        1 Single function_name: Text,
        2 Single gradient_func: Text,
    }
    RegisteredGradient {
        1 Single gradient_func: Text,
        2 Single registered_op_type: Text,
    }
};
