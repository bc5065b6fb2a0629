//! The stored format of an op's state.
//!
//! Version 2 is [`MARK`], the version, the stream's next key if the op has seeds, an entry for each
//! kernel, and a CRC-32C of all that. An entry is the kernel's `STATE_VERSION`, its checksum if it
//! has one, and its state. Numbers have a fixed width, since PyTorch's distributed checkpoints load
//! a state only into one of the same size.
//!
//! Version 1 is the entries alone, in postcard. An entry is the `STATE_VERSION`, a random op's
//! stream, the state, and perhaps the checksum.

use bincode::config::legacy as fixed_width;
use op_model::OpDef;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::random::{Key, Stream};
use crate::{Error, Kernel, Result, ensure};

/// No state of version 1 starts so, since postcard's `u32` ends within five bytes.
const MARK: [u8; 5] = [0xff; 5];
const VERSION: u8 = 2;

pub(super) struct Writer(Vec<u8>);

impl Writer {
    pub fn new(next_key: Option<Key>) -> Result<Self> {
        let mut writer = Self(MARK.into());
        writer.put((VERSION, next_key)).map(|()| writer)
    }

    /// `state` is `None` for `()`.
    pub fn kernel<O, K: Kernel<O>>(&mut self, kernel: &K, state: Option<&K::State>) -> Result<()> {
        self.put((K::STATE_VERSION, kernel.checksum().map(|(_, checksum)| checksum)))?;
        state.map_or(Ok(()), |state| self.put(state))
    }

    pub fn finish(mut self) -> Vec<u8> {
        self.0.extend(crc32c::crc32c(&self.0).to_le_bytes());
        self.0
    }

    fn put(&mut self, value: impl Serialize) -> Result<()> {
        bincode::serde::encode_into_std_write(value, &mut self.0, fixed_width())
            .map(drop)
            .map_err(|error| Error::value(format!("its state cannot be saved: {error}")))
    }
}

pub(super) struct Reader<'a> {
    rest: &'a [u8],
    is_version_1: bool,
    is_random: bool,
    next_key: Option<Key>,
}

impl<'a> Reader<'a> {
    pub fn new(bytes: &'a [u8], op: &OpDef) -> Result<Self> {
        let mut reader =
            Self { rest: bytes, is_version_1: true, is_random: op.is_random(), next_key: None };
        if let Some([version, rest @ ..]) = bytes.strip_prefix(&MARK) {
            ensure!(
                *version == VERSION,
                "the saved state's format has version {version}, and this build reads up to {VERSION}"
            );
            let is_whole = |(_, sum): &(_, &[u8; 4])| {
                crc32c::crc32c(&bytes[..bytes.len() - sum.len()]).to_le_bytes() == **sum
            };
            let (rest, _) = (rest.split_last_chunk().filter(is_whole))
                .ok_or_else(|| damaged("its bytes have changed since it was saved"))?;
            (reader.rest, reader.is_version_1) = (rest, false);
            reader.next_key = reader.take()?;
        }
        Ok(reader)
    }

    /// The state in the next entry.
    pub fn kernel<O, K: Kernel<O>>(&mut self, kernel: &K) -> Result<K::State> {
        let (version, ours): (u32, _) = (self.take()?, K::STATE_VERSION);
        ensure!(
            version == ours,
            "the saved state has version {version}, and this kernel reads {ours}"
        );
        let ours = kernel.checksum();
        let (checksum, state): (Option<u32>, _) = if self.is_version_1 {
            if self.is_random {
                self.next_key = Some(self.take::<Stream>()?.next);
            }
            let state = self.take()?;
            let has_checksum = ours.is_some() && !self.rest.is_empty();
            (has_checksum.then(|| self.take()).transpose()?, state)
        } else {
            self.take()?
        };
        if let Some(((what, ours), theirs)) = ours.zip(checksum) {
            ensure!(ours == theirs, "{what} has changed since the state was saved");
        }
        Ok(state)
    }

    /// The stream's next key, if one was saved.
    pub fn finish(self) -> Result<Option<Key>> {
        ensure!(self.rest.is_empty(), "the saved state is too long");
        Ok(self.next_key)
    }

    fn take<T: DeserializeOwned>(&mut self) -> Result<T> {
        let value;
        (value, self.rest) = if self.is_version_1 {
            postcard::take_from_bytes(self.rest).map_err(damaged)?
        } else {
            let (value, len) = bincode::serde::borrow_decode_from_slice(self.rest, fixed_width())
                .map_err(damaged)?;
            (value, &self.rest[len..])
        };
        Ok(value)
    }
}

fn damaged(cause: impl std::fmt::Display) -> Error {
    Error::value(format!("the saved state is damaged: {cause}"))
}
