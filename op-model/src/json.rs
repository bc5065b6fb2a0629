//! The parts of the model whose JSON is not the derived one.

use serde::{Serialize, Serializer};

use crate::{DType, Gradient};

impl Serialize for DType {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

/// The op's name alone, as the clause has it.
impl Serialize for Gradient {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.op.serialize(serializer)
    }
}

pub(crate) fn text_or_bytes<S: Serializer>(bytes: &[u8], serializer: S) -> Result<S::Ok, S::Error> {
    match std::str::from_utf8(bytes) {
        Ok(text) => serializer.serialize_str(text),
        Err(_) => serializer.serialize_bytes(bytes),
    }
}

/// JSON has no infinity and no NaN, so those go as words.
pub(crate) fn number_or_word<F, S>(float: &F, serializer: S) -> Result<S::Ok, S::Error>
where
    F: Copy + Into<f64> + Serialize,
    S: Serializer,
{
    let wide: f64 = (*float).into();
    if wide.is_finite() { float.serialize(serializer) } else { serializer.collect_str(&wide) }
}

pub(crate) fn numbers_or_words<F, S>(floats: &[F], serializer: S) -> Result<S::Ok, S::Error>
where
    F: Copy + Into<f64> + Serialize,
    S: Serializer,
{
    #[derive(Serialize)]
    struct Element<F: Copy + Into<f64> + Serialize>(#[serde(serialize_with = "number_or_word")] F);
    serializer.collect_seq(floats.iter().copied().map(Element))
}
