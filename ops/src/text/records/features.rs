//! Parses `tf.Example`s into a column for each feature.
//!
//! prost's own messages would allocate for each list and each string, so this walks the fields.

use foldhash::fast::RandomState;
use hashbrown::HashMap;
use op_io::excerpt;
use opwright::{Error, Result, Strings, ensure};
use prost::encoding::{WireType, decode_key, decode_varint};

use crate::text::ragged::{STRIDE, append_start};

/// The features of some records.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Examples {
    /// The number of records.
    pub len: usize,
    /// Each feature that any of them has.
    pub features: Vec<Feature>,
}

/// One feature of some records. A record that lacks it has no values.
#[derive(Clone, Debug, PartialEq)]
pub struct Feature {
    /// Its name.
    pub name: String,
    /// The values of all records, end to end.
    pub values: Values,
    /// Record `i` has the values from `row_splits[i]` up to `row_splits[i + 1]`.
    pub row_splits: Vec<i64>,
}

/// The values of a [`Feature`].
#[derive(Clone, Debug, PartialEq)]
#[expect(missing_docs, reason = "these are the three lists of `tf.train.Feature`")]
pub enum Values {
    Bytes(Strings),
    Floats(Vec<f32>),
    Ints(Vec<i64>),
}

/// The fields of a `tf.train.Feature`.
const BYTES: u32 = 1;
const FLOATS: u32 = 2;
const INTS: u32 = 3;
const USUAL_FEATURES: usize = 12;
/// Each takes memory for every record of the batch.
const MAX_FEATURES: usize = 1 << 16;

#[derive(Default)]
struct Column<'a> {
    name: &'a [u8],
    is_wanted: bool,
    kind: Option<u32>,
    ints: Vec<i64>,
    floats: Vec<f32>,
    bytes: Vec<u8>,
    ends: Vec<usize>,
    /// Where the values of each record start.
    starts: Vec<i64>,
}

/// Gathers the features of record after record.
pub(super) struct Parser<'a> {
    wanted: Option<&'a [String]>,
    columns: Vec<Column<'a>>,
    positions: HashMap<&'a [u8], usize, RandomState>,
    len: usize,
}

fn no_example() -> Error {
    Error::value("this is not a tf.Example")
}

/// Takes the next field off a message: its number, and its value as it is encoded.
#[inline(always)]
fn field<'a>(message: &mut &'a [u8]) -> Result<(u32, WireType, &'a [u8])> {
    let (number, wire_type, len) = match **message {
        // Most fields are short and length-delimited.
        [key @ 8..0x80, len @ ..0x80, ref rest @ ..] if key & 7 == 2 => {
            *message = rest;
            (u32::from(key >> 3), WireType::LengthDelimited, usize::from(len))
        }
        _ => {
            let (number, wire_type) = decode_key(message).map_err(|_| no_example())?;
            let len = match wire_type {
                WireType::LengthDelimited => decode_varint(message).ok().map(|len| len as usize),
                WireType::Varint => message.iter().position(|&it| it < 0x80).map(|last| last + 1),
                WireType::ThirtyTwoBit => Some(4),
                _ => None,
            };
            (number, wire_type, len.ok_or_else(no_example)?)
        }
    };
    Ok((number, wire_type, message.split_off(..len).ok_or_else(no_example)?))
}

/// Visits the fields of a message in which all are length-delimited, and numbered up to `last`.
#[inline(always)]
fn for_each_part<'a>(
    mut message: &'a [u8],
    last: u32,
    mut visit: impl FnMut(u32, &'a [u8]) -> Result<()>,
) -> Result<()> {
    while !message.is_empty() {
        match field(&mut message)? {
            (number, WireType::LengthDelimited, part) if number <= last => visit(number, part)?,
            _ => return Err(no_example()),
        }
    }
    Ok(())
}

impl<'a> Parser<'a> {
    pub fn new(wanted: Option<&'a [String]>) -> Self {
        let positions = HashMap::with_capacity_and_hasher(USUAL_FEATURES, RandomState::default());
        Self { wanted, columns: Vec::with_capacity(USUAL_FEATURES), positions, len: 0 }
    }

    pub fn add(&mut self, example: &'a [u8]) -> Result<()> {
        for_each_part(example, 1, |_, features| {
            for_each_part(features, 1, |_, entry| {
                let mut parts: [&[u8]; 2] = [b"", b""];
                for_each_part(entry, 2, |number, part| {
                    parts[number as usize - 1] = part;
                    Ok(())
                })?;
                let ([name, feature], row) = (parts, self.len);
                ensure!(
                    self.columns.len() <= MAX_FEATURES,
                    "the limit is {MAX_FEATURES} features in a batch"
                );
                let column = self.column(name);
                if column.is_wanted { column.set(row, feature) } else { Ok(()) }
            })
        })?;
        self.len += 1;
        Ok(())
    }

    fn column(&mut self, name: &'a [u8]) -> &mut Column<'a> {
        let position = *self.positions.entry(name).or_insert_with(|| {
            let is_wanted =
                self.wanted.is_none_or(|all| all.iter().any(|it| it.as_bytes() == name));
            self.columns.push(Column { name, is_wanted, ..Column::default() });
            self.columns.len() - 1
        });
        &mut self.columns[position]
    }

    /// The features, in the order of their names. One that has no list in any record is left out.
    pub fn finish(mut self) -> Examples {
        self.columns.sort_unstable_by_key(|column| column.name);
        let features = self.columns.into_iter().filter_map(|column| column.finish(self.len));
        Examples { len: self.len, features: features.collect() }
    }
}

impl Column<'_> {
    fn len(&self) -> usize {
        self.ints.len() + self.floats.len() + self.ends.len()
    }

    fn set(&mut self, row: usize, feature: &[u8]) -> Result<()> {
        // Of a name that a record has twice, the last counts.
        if let Some(start) = self.starts.get(row).map(|&start| start as usize) {
            self.ints.truncate(start);
            self.floats.truncate(start);
            self.ends.truncate(start);
            self.bytes.truncate(self.ends.last().copied().unwrap_or(0));
        }
        self.starts.resize(row + 1, self.len() as i64);
        for_each_part(feature, INTS, |kind, list| {
            ensure!(
                self.len() == 0 || self.kind == Some(kind) || list.is_empty(),
                "feature {} has another type than earlier in the batch",
                excerpt(self.name)
            );
            if self.len() == 0 {
                self.kind = Some(kind);
            }
            self.add_list(kind, list)
        })
    }

    /// Numbers may be packed, or each in a field of its own.
    fn add_list(&mut self, kind: u32, mut list: &[u8]) -> Result<()> {
        use WireType::{LengthDelimited, ThirtyTwoBit, Varint};
        if kind == BYTES {
            self.bytes.reserve(list.len() + STRIDE);
            self.ends.reserve(list.len().min(1 << 12) / 2 + 1);
        }
        while !list.is_empty() {
            let following = list;
            match (kind, field(&mut list)?) {
                (BYTES, (1, LengthDelimited, value)) => {
                    let onwards = &following[following.len() - list.len() - value.len()..];
                    append_start(&mut self.bytes, onwards, value.len());
                    self.ends.push(self.bytes.len());
                }
                (FLOATS, (1, LengthDelimited | ThirtyTwoBit, packed)) if packed.len() % 4 == 0 => {
                    self.floats
                        .extend(packed.as_chunks().0.iter().map(|&it| f32::from_le_bytes(it)));
                }
                (INTS, (1, LengthDelimited | Varint, packed)) => {
                    add_varints(packed, &mut self.ints)?
                }
                _ => return Err(no_example()),
            }
        }
        Ok(())
    }

    fn finish(mut self, rows: usize) -> Option<Feature> {
        self.starts.resize(rows + 1, self.len() as i64);
        self.ends.insert(0, 0);
        let values = match self.kind? {
            BYTES => Values::Bytes(Strings::from_parts(self.bytes, self.ends)),
            FLOATS => Values::Floats(self.floats),
            _ => Values::Ints(self.ints),
        };
        Some(Feature {
            name: String::from_utf8_lossy(self.name).into(),
            values,
            row_splits: self.starts,
        })
    }
}

/// Has no branch on the length of a varint, which ids make hard to predict.
fn add_varints(packed: &[u8], ints: &mut Vec<i64>) -> Result<()> {
    let start = ints.len();
    ints.resize(start + packed.len(), 0);
    let places = &mut ints[start..];
    let (mut count, mut value, mut shift, mut most) = (0, 0_i64, 0_u32, 0);
    for &byte in packed {
        value |= i64::from(byte & 0x7f).wrapping_shl(shift);
        (places[count], most) = (value, most.max(shift));
        let goes_on = i64::from(byte as i8 >> 7);
        count += usize::from(byte < 0x80);
        (value, shift) = (value & goes_on, shift.wrapping_add(7) & goes_on as u32);
    }
    ints.truncate(start + count);
    if shift == 0 && most < i64::BITS { Ok(()) } else { Err(no_example()) }
}
