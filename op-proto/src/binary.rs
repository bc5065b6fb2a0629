//! Protobuf's binary format. prost writes it.

use crate::Typed;

/// Reads a message, or says what the bytes seem to be instead.
pub fn read<T: Typed>(bytes: &[u8]) -> Result<T, String> {
    T::decode(bytes).map_err(|_| {
        let found = match bytes {
            [0x08, 0x01, 0x12, ..] => {
                "a SavedModel, which holds a graph in `meta_graphs[0].graph_def`"
            }
            _ if str::from_utf8(bytes).is_ok_and(|it| !it.contains(|c| c < '\t')) => "text",
            _ => "in another format, or damaged",
        };
        format!("this is not a binary {}: it is {found}", T::NAME)
    })
}

/// Writes a message.
pub fn write(message: &impl Typed) -> Vec<u8> {
    message.encode_to_vec()
}
