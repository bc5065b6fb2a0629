//! Text that `const` code can build.

use std::fmt;

use crate::Value;

const CAPACITY: usize = 768;

/// Text in a fixed buffer. What does not fit is cut off.
#[derive(Clone, Copy)]
pub struct ConstString {
    bytes: [u8; CAPACITY],
    len: usize,
}

impl ConstString {
    pub(crate) const fn new() -> Self {
        Self { bytes: [0; CAPACITY], len: 0 }
    }

    /// The text.
    pub const fn as_str(&self) -> &str {
        valid_prefix(self.bytes.split_at(self.len).0)
    }

    pub(crate) const fn push(&mut self, text: &str) -> &mut Self {
        let mut rest = text.as_bytes();
        while let [byte, tail @ ..] = rest {
            self.push_byte(*byte);
            rest = tail;
        }
        self
    }

    const fn push_byte(&mut self, byte: u8) {
        if self.len < CAPACITY {
            self.bytes[self.len] = byte;
            self.len += 1;
        }
    }

    const fn push_digits(&mut self, number: u64) {
        if number >= 10 {
            self.push_digits(number / 10);
        }
        self.push_byte(b'0' + (number % 10) as u8);
    }

    /// Adds a value. `const` code cannot format a float, so one, or a list, is shown as `spelling`.
    pub(crate) const fn push_value(&mut self, value: Value<'_>, spelling: &str) -> &mut Self {
        match value {
            Value::Int(int) => {
                self.push(if int < 0 { "-" } else { "" }).push_digits(int.unsigned_abs());
                self
            }
            Value::Float(_) | Value::Double(_) | Value::List(_) | Value::Items(_) => {
                self.push(if spelling.is_empty() { "its default" } else { spelling })
            }
            Value::Bool(flag) => self.push(if flag { "true" } else { "false" }),
            Value::Type(dtype) => self.push(dtype.name()),
            Value::String(bytes) => {
                let text = valid_prefix(bytes);
                self.push("'").push(text).push(if text.len() < bytes.len() { "…'" } else { "'" })
            }
            Value::Unknown | Value::Undefined => self.push("?"),
        }
    }
}

const fn valid_prefix(bytes: &[u8]) -> &str {
    match std::str::from_utf8(bytes) {
        Ok(text) => text,
        Err(error) => valid_prefix(bytes.split_at(error.valid_up_to()).0),
    }
}

impl fmt::Display for ConstString {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.as_str())
    }
}

impl fmt::Debug for ConstString {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.as_str().fmt(f)
    }
}
