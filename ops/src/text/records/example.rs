//! A pair of sentences as a `tf.Example` in a TFRecord file.

use prost::Message;

use super::framing;
use crate::text::Vocabulary;
use crate::text::ragged::Ragged;

#[derive(Message)]
struct Example {
    #[prost(message, required, tag = 1)]
    features: Features,
}

#[derive(Message)]
struct Features {
    /// A map, which is written as its entries. Listing them keeps their order fixed.
    #[prost(message, repeated, tag = 1)]
    feature: Vec<Entry>,
}

#[derive(Message)]
struct Entry {
    #[prost(string, tag = 1)]
    key: String,
    #[prost(message, required, tag = 2)]
    value: Feature,
}

/// Exactly one list is set. Each is an encoded message: two such lists, end to end, are one list.
#[derive(Message)]
struct Feature {
    #[prost(bytes, tag = 1)]
    bytes_list: Vec<u8>,
    #[prost(bytes, tag = 2)]
    float_list: Vec<u8>,
    #[prost(bytes, tag = 3)]
    int64_list: Vec<u8>,
}

#[derive(Message)]
struct BytesList {
    #[prost(bytes, repeated, tag = 1)]
    value: Vec<Vec<u8>>,
}

#[derive(Message)]
struct FloatList {
    #[prost(float, repeated, tag = 1)]
    value: Vec<f32>,
}

#[derive(Message)]
struct Int64List {
    #[prost(int64, repeated, tag = 1)]
    value: Vec<i64>,
}

const NAMES: [&str; 9] = [
    "natural_order",
    "source_id",
    "source_padding",
    "source_word",
    "target_id",
    "target_label",
    "target_padding",
    "target_weight",
    "target_word",
];

/// What the examples of one vocabulary are made from.
pub(super) struct Parts {
    /// Each piece, as a list of one.
    words: Ragged<u8>,
    bos: i32,
    eos: i32,
}

impl Parts {
    pub fn new(vocabulary: &Vocabulary) -> Self {
        let mut words = Ragged::default();
        for piece in vocabulary.tokens().iter() {
            append(&BytesList { value: vec![piece.to_vec()] }, &mut words.values);
            words.end_row();
        }
        Self { words, bos: vocabulary.bos, eos: vocabulary.eos }
    }
}

/// One example, whose memory serves record after record.
pub(super) struct RecordWriter {
    example: Example,
    ints: Int64List,
    floats: FloatList,
}

impl Default for RecordWriter {
    fn default() -> Self {
        let entry = |name: &str| Entry { key: name.into(), value: Feature::default() };
        let example = Example { features: Features { feature: NAMES.map(entry).into() } };
        Self { example, ints: Int64List::default(), floats: FloatList::default() }
    }
}

impl RecordWriter {
    /// Adds the record of a pair to `bytes`.
    pub fn write(&mut self, parts: &Parts, source: &[i32], target: &[i32], bytes: &mut Vec<u8>) {
        let entries: &mut [Entry; NAMES.len()] =
            (&mut self.example.features.feature[..]).try_into().expect("each name has an entry");
        entries.iter_mut().for_each(|entry| entry.value.clear());
        let [
            natural_order,
            source_id,
            source_padding,
            source_word,
            target_id,
            target_label,
            target_padding,
            target_weight,
            target_word,
        ] = entries.each_mut().map(|entry| &mut entry.value);
        let (bos, eos) = (&[parts.bos][..], &[parts.eos][..]);

        for (feature, ids) in [
            (natural_order, [&[1][..], &[]]),
            (source_id, [source, eos]),
            (target_id, [bos, target]),
            (target_label, [target, eos]),
        ] {
            self.ints.clear();
            ids.iter().for_each(|ids| self.ints.value.extend(ids.iter().copied().map(i64::from)));
            append(&self.ints, &mut feature.int64_list);
        }
        for (feature, ids, value) in [
            (source_padding, source, 0.0),
            (target_padding, target, 0.0),
            (target_weight, target, 1.0),
        ] {
            self.floats.clear();
            self.floats.value.resize(ids.len() + 1, value);
            append(&self.floats, &mut feature.float_list);
        }
        for (feature, ids) in [(source_word, [source, eos]), (target_word, [bos, target])] {
            for &id in ids.into_iter().flatten() {
                feature.bytes_list.extend_from_slice(parts.words.row(id as usize));
            }
        }
        framing::write(&self.example, bytes);
    }
}

fn append(message: &impl Message, bytes: &mut Vec<u8>) {
    message.encode(bytes).expect("a vector grows");
}
