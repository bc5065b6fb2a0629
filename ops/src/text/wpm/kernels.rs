//! The kernels of `WpmEncode`, `WpmDecode` and `WpmPad`.

use std::path::PathBuf;
use std::sync::Mutex;

use opwright::ndarray::ArcArray1;
use opwright::{Flat, Kernel, Result, Strings};

use super::encoder::BLOCKS_PER_ROW;
use super::joiner::Joiner;
use super::{Encoder, Merges};
use crate::random::{Key, Philox};
use crate::text::ragged::{Ragged, checked_splits};
use crate::text::vocabulary::checksum;
use crate::text::{
    Vocabulary, WpmDecode, WpmEncode, WpmPad, parallel, wpm_decode, wpm_encode, wpm_pad,
};

/// The kernel of [`WpmEncode`].
#[derive(Debug)]
pub struct EncodeKernel {
    pub(in crate::text) merges: Merges,
    pub(in crate::text) merge_prob: f32,
    pub(super) threads: usize,
    /// The encoders that no call is using, a set for each call. They add speed, and never change a
    /// result, so a call that finds this locked makes its own.
    idle: Mutex<Vec<Vec<Encoder>>>,
}

impl Kernel<WpmEncode> for EncodeKernel {
    type State = ();

    fn new(op: &WpmEncode) -> Result<(Self, ())> {
        let pieces = Vocabulary::pieces_of(op.vocab_file(), &op.vocab(), Vocabulary::read_pieces)?;
        Ok((Self::with_pieces(pieces, op.merge_prob(), op.threads() as usize), ()))
    }

    fn checksum(&self) -> Option<(&'static str, u32)> {
        Some(("the vocabulary", checksum(0, self.merges.vocabulary.tokens())))
    }

    fn files(op: &WpmEncode) -> Vec<PathBuf> {
        op_io::named([op.vocab_file()])
    }
}

impl EncodeKernel {
    pub(in crate::text) fn with_pieces(
        pieces: Vocabulary,
        merge_prob: f32,
        threads: usize,
    ) -> Self {
        Self { merges: Merges::new(pieces), merge_prob, threads, idle: Mutex::default() }
    }

    pub(super) fn encode(&self, text: &Strings, rng: &mut Philox) -> Result<Ragged<i32>> {
        rng.reserve(text.len() as u128 * BLOCKS_PER_ROW);
        self.encode_with(text, (self.merge_prob, rng.key()))
    }

    /// The same with another `merge_prob`, and the stream of the first sentence.
    pub(in crate::text) fn encode_with(
        &self,
        text: &Strings,
        chance: (f32, Key),
    ) -> Result<Ragged<i32>> {
        let encode = |encoder: &mut Encoder, rows| {
            encoder.encode(&self.merges, text, rows, chance, |row| row as u64)
        };
        let mut encoders =
            self.idle.try_lock().ok().and_then(|mut it| it.pop()).unwrap_or_default();
        let ids = parallel::map_rows(&mut encoders, self.threads, text.offsets(), encode);
        if let Ok(mut idle) = self.idle.try_lock() {
            idle.push(encoders);
        }
        ids
    }
}

impl wpm_encode::Run for EncodeKernel {
    fn run(
        &self,
        (): &mut (),
        inputs: wpm_encode::Inputs,
        mut outputs: wpm_encode::Buffers,
    ) -> Result<ArcArray1<i32>> {
        let Ragged { values, splits } = self.encode(inputs.text, inputs.rng)?;
        let row_splits = outputs.row_splits.flat_mut();
        row_splits.iter_mut().zip(splits).for_each(|(place, split)| *place = split as i64);
        Ok(values.into())
    }
}

opwright::register_kernel!(WpmEncode => EncodeKernel);

/// The kernel of [`WpmDecode`].
#[derive(Debug)]
pub struct DecodeKernel {
    joiner: Joiner,
    checksum: u32,
    threads: usize,
}

impl Kernel<WpmDecode> for DecodeKernel {
    type State = ();

    fn new(op: &WpmDecode) -> Result<(Self, ())> {
        let vocabulary =
            Vocabulary::pieces_of(op.vocab_file(), &op.vocab(), Vocabulary::read_any_pieces)?;
        let (joiner, checksum) = (Joiner::decoder(&vocabulary), checksum(0, vocabulary.tokens()));
        Ok((Self { joiner, checksum, threads: op.threads() as usize }, ()))
    }

    fn checksum(&self) -> Option<(&'static str, u32)> {
        Some(("the vocabulary", self.checksum))
    }

    fn files(op: &WpmDecode) -> Vec<PathBuf> {
        op_io::named([op.vocab_file()])
    }
}

impl wpm_decode::Run for DecodeKernel {
    fn run(&self, _: &mut (), inputs: wpm_decode::Inputs) -> Result<Strings> {
        let splits = checked_splits(inputs.row_splits.flat(), inputs.ids.len())?;
        Ok(self.joiner.join(inputs.ids.flat(), &splits, b"", self.threads).into())
    }
}

opwright::register_kernel!(WpmDecode => DecodeKernel);

impl wpm_pad::Run for WpmPad {
    fn run(
        &self,
        _: &mut (),
        inputs: wpm_pad::Inputs,
        mut outputs: wpm_pad::Buffers,
    ) -> Result<()> {
        let splits = checked_splits(inputs.row_splits.flat(), inputs.ids.len())?;
        let width = self.max_length() as usize;
        for (row, &[start, end]) in splits.array_windows().enumerate() {
            let (place, len) = (row * width..(row + 1) * width, width.min(end - start));
            let labels = &mut outputs.labels.flat_mut()[place.clone()];
            labels[..len].copy_from_slice(&inputs.ids.flat()[start..][..len]);
            labels[len..].fill(self.eos_id() as i32);
            let ids = &mut outputs.padded_ids.flat_mut()[place.clone()];
            ids[0] = self.bos_id() as i32;
            ids[1..].copy_from_slice(&labels[..width - 1]);
            let unpadded = width.min(len + usize::from(self.append_eos()));
            outputs.paddings.flat_mut()[place][unpadded..].fill(1.0);
        }
        Ok(())
    }
}

opwright::register_kernel!(WpmPad);
