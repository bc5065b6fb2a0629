//! Limits of size and nesting. Each stands well above real use, and input past one is refused.

/// Attrs of one op, and likewise its inputs and its outputs.
pub const MAX_ITEMS: usize = 256;
/// Bytes in an attr's spec string, default included.
pub const MAX_ATTR_BYTES: usize = 1 << 20;
/// Bytes in the spec string of an input, an output or a `Require`, and in an op's name.
pub const MAX_RULE_BYTES: usize = 1024;
/// Levels of brackets, and of operators within one expression.
pub const MAX_NESTING: usize = 48;
/// Tensors in a list of outputs whose length an attr gives.
pub const MAX_LIST_TENSORS: usize = 1 << 20;
/// Bytes of a `TensorProto` that are filled by repeating its last value.
pub const MAX_FILLED_BYTES: usize = 1 << 31;
