//! A TFRecord is a length and a payload, each followed by its checksum.

use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::path::Path;

use opwright::{Error, Result, ensure};
use prost::Message;

const HEAD_BYTES: usize = 12;
const CHECKSUM_BYTES: usize = 4;
/// Protobuf's own limit.
const MAX_RECORD_BYTES: u64 = 1 << 31;
const DUE: &str = "a TFRecord file";

fn checksum(bytes: &[u8]) -> [u8; CHECKSUM_BYTES] {
    crc32c::crc32c(bytes).rotate_right(15).wrapping_add(0xA282_EAD8).to_le_bytes()
}

pub(super) fn write(message: &impl Message, bytes: &mut Vec<u8>) {
    let length = (message.encoded_len() as u64).to_le_bytes();
    bytes.extend(length.into_iter().chain(checksum(&length)));
    let start = bytes.len();
    message.encode(bytes).expect("a vector grows");
    bytes.extend(checksum(&bytes[start..]));
}

/// What stands before a checksum, if the checksum fits it.
pub(super) fn checked(bytes: &[u8]) -> Option<&[u8]> {
    let (content, sum) = bytes.split_last_chunk()?;
    (checksum(content) == *sum).then_some(content)
}

fn read_up_to(
    source: &mut BufReader<impl Read>,
    count: usize,
    bytes: &mut Vec<u8>,
) -> io::Result<usize> {
    match source.buffer().get(..count) {
        Some(ready) => {
            bytes.extend_from_slice(ready);
            source.consume(count);
            Ok(count)
        }
        None => source.take(count as u64).read_to_end(bytes),
    }
}

/// The records of one file.
pub(super) struct Frames {
    source: BufReader<Box<dyn Read + Send>>,
    head: Vec<u8>,
    is_first: bool,
}

impl Frames {
    pub fn open(path: &Path) -> Result<Self> {
        let unreadable = |error| Error::io("read", path, &error);
        let (mut raw, mut head) =
            (BufReader::with_capacity(HEAD_BYTES, op_io::open_raw(path)?), Vec::new());
        read_up_to(&mut raw, HEAD_BYTES, &mut head).map_err(unreadable)?;
        // A length can look like the start of any compressed file, so its checksum decides.
        let is_plain = checked(&head).is_some();
        // TensorFlow can also write bare zlib, whose first two bytes are a multiple of 31.
        let is_zlib = matches!(head[..], [0x78, flags, ..] if u16::from_be_bytes([0x78, flags]).is_multiple_of(31));
        let raw = Cursor::new(head.clone()).chain(raw);
        let source: Box<dyn Read + Send> = match (is_plain, is_zlib) {
            (true, _) => Box::new(raw),
            (_, true) => Box::new(flate2::read::ZlibDecoder::new(raw)),
            _ => op_io::decompressed(raw).map_err(unreadable)?,
        };
        if !is_plain {
            op_io::refuse_foreign(path, &head, DUE)?;
        }
        Ok(Self { source: BufReader::with_capacity(1 << 18, source), head, is_first: true })
    }

    /// Adds the next payload and its checksum to `bytes`, and says whether there was one.
    pub fn append_to(&mut self, bytes: &mut Vec<u8>) -> Result<bool> {
        let unreadable = |error| Error::value(format!("it cannot be read: {error}"));
        self.head.clear();
        if read_up_to(&mut self.source, HEAD_BYTES, &mut self.head).map_err(unreadable)? == 0 {
            return Ok(false);
        }
        let length = checked(&self.head).and_then(|it| it.try_into().ok()).map(u64::from_le_bytes);
        let is_first = std::mem::take(&mut self.is_first);
        ensure!(length.is_some() || !is_first, "this is not {DUE}: its first checksum is wrong");
        ensure!(self.head.len() == HEAD_BYTES, "the file is cut short");
        let length = length.ok_or_else(|| Error::value("the checksum of its length is wrong"))?;
        ensure!(length <= MAX_RECORD_BYTES, "it is longer than the limit of 2 GiB");
        let due = length as usize + CHECKSUM_BYTES;
        ensure!(bytes.try_reserve(due).is_ok(), "there is not enough memory for it");
        let found = read_up_to(&mut self.source, due, bytes).map_err(unreadable)?;
        ensure!(found == due, "the file is cut short");
        Ok(true)
    }
}
