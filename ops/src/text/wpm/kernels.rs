//! The kernels of `WpmEncode`, `WpmDecode` and `WpmPad`.

use opwright::ndarray::ArcArray1;
use opwright::{Flat, Kernel, Result, Strings, ensure};
use serde::{Deserialize, Serialize};

use super::encoder::{BLOCKS_PER_ROW, Chance};
use super::joiner::Joiner;
use super::{Encoder, Merges};
use crate::random::Stream;
use crate::text::ragged::{Ragged, checked_splits};
use crate::text::vocabulary::checksum;
use crate::text::{
    Vocabulary, WpmDecode, WpmEncode, WpmPad, parallel, wpm_decode, wpm_encode, wpm_pad,
};

/// The kernel of [`WpmEncode`].
#[derive(Debug)]
pub struct EncodeKernel {
    pub(super) merges: Merges,
    merge_prob: f32,
    pub(super) threads: usize,
}

/// The state of a [`WpmEncode`].
#[derive(Debug, Serialize, Deserialize)]
pub struct EncodeState {
    stream: Stream,
    vocabulary_checksum: u32,
    /// One for each thread. They add speed, and never change a result.
    #[serde(skip)]
    encoders: Vec<Encoder>,
}

impl Kernel<WpmEncode> for EncodeKernel {
    type State = EncodeState;

    fn new(op: &WpmEncode) -> Result<(Self, EncodeState)> {
        let vocabulary = Vocabulary::pieces_of(op.vocab_file(), &op.vocab())?;
        let state = EncodeState {
            stream: Stream::new(op.seed(), op.seed2())?,
            vocabulary_checksum: checksum(0, vocabulary.tokens()),
            encoders: Vec::new(),
        };
        let merges = Merges::new(vocabulary);
        Ok((Self { merges, merge_prob: op.merge_prob(), threads: op.threads() as usize }, state))
    }

    fn check_state(&self, state: &EncodeState) -> Result<()> {
        ensure!(
            state.vocabulary_checksum == checksum(0, self.merges.vocabulary.tokens()),
            "the vocabulary has changed since the state was saved"
        );
        Ok(())
    }
}

impl EncodeKernel {
    pub(super) fn encode(&self, state: &mut EncodeState, text: &Strings) -> Result<Ragged<i32>> {
        let chance = Chance { merge_prob: self.merge_prob, stream: state.stream.start()? };
        let encode = |encoder: &mut Encoder, rows| match self.merge_prob < 1.0 {
            true => encoder.sample(&self.merges, text, rows, chance),
            false => encoder.encode(&self.merges, text, rows),
        };
        let ids = parallel::map_rows(&mut state.encoders, self.threads, text.offsets(), encode)?;
        state.stream.reserve(text.len() as u128 * BLOCKS_PER_ROW);
        Ok(ids)
    }
}

impl wpm_encode::Run for EncodeKernel {
    fn run(
        &self,
        state: &mut EncodeState,
        inputs: wpm_encode::Inputs,
        mut outputs: wpm_encode::Buffers,
    ) -> Result<ArcArray1<i32>> {
        let Ragged { values, splits } = self.encode(state, inputs.text)?;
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
    threads: usize,
}

impl Kernel<WpmDecode> for DecodeKernel {
    type State = ();

    fn new(op: &WpmDecode) -> Result<(Self, ())> {
        let joiner = Joiner::decoder(&Vocabulary::pieces_of(op.vocab_file(), &op.vocab())?);
        Ok((Self { joiner, threads: op.threads() as usize }, ()))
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
