//! Checkpoints: safetensors files that hold all that training needs to resume.
//!
//! `docs/word2vec.md` lists the tensors. The metadata has one entry, a JSON [`Header`], since
//! several would be written in an order that changes from run to run.

use std::path::Path;

use opwright::ndarray::{ArcArray2, ArrayView2};
use opwright::{Error, Result, Strings, ensure};
use safetensors::tensor::{Metadata, TensorInfo};
use safetensors::{Dtype, SafeTensors};
use serde::{Deserialize, Serialize};

use super::Model;
use crate::word2vec::Options;

const KEY: &str = "opwright.word2vec";
const VERSION: u64 = 1;

#[derive(Serialize, Deserialize)]
struct Header {
    version: u64,
    /// Absent for vectors that were trained elsewhere.
    options: Option<Options>,
    /// One for each finished epoch.
    losses: Vec<f64>,
}

/// A borrowed [`super::Training`].
pub(in crate::word2vec) struct Training<'a> {
    pub w_out: ArrayView2<'a, f32>,
    pub counts: &'a [i64],
    pub options: &'a Options,
    pub losses: &'a [f64],
}

/// A tensor's name, dtype and shape, and its bytes in pieces, so that a table is never copied.
type Part<'a> = (&'static str, Dtype, Vec<usize>, Vec<&'a [u8]>);

fn table<'a>(name: &'static str, table: ArrayView2<'a, f32>) -> Part<'a> {
    let shape = table.shape().to_vec();
    let rows = table
        .into_outer_iter()
        .map(|row| bytemuck::cast_slice(row.to_slice().expect("rows are contiguous")));
    (name, Dtype::F32, shape, rows.collect())
}

pub(in crate::word2vec) fn write(
    path: &Path,
    words: &Strings,
    w_in: ArrayView2<'_, f32>,
    training: Option<Training<'_>>,
) -> Result<()> {
    let lengths: Vec<i64> = words.iter().map(|word| word.len() as i64).collect();
    let spellings: Vec<&[u8]> = words.iter().map(|word| &**word).collect();
    // The widest dtypes first, so that every tensor is aligned.
    let mut parts: Vec<Part<'_>> =
        vec![("word_lengths", Dtype::I64, vec![words.len()], vec![bytemuck::cast_slice(&lengths)])];
    if let Some(Training { counts, w_out, .. }) = &training {
        parts.push(("counts", Dtype::I64, vec![counts.len()], vec![bytemuck::cast_slice(counts)]));
        parts.push(table("w_out", w_out.view()));
    }
    parts.push(table("w_in", w_in.view()));
    parts.push(("word_bytes", Dtype::U8, vec![lengths.iter().sum::<i64>() as usize], spellings));

    let mut end = 0;
    let describe = |(name, dtype, shape, pieces): &Part<'_>| {
        let start = end;
        end += pieces.iter().map(|piece| piece.len()).sum::<usize>();
        (
            name.to_string(),
            TensorInfo { dtype: *dtype, shape: shape.clone(), data_offsets: (start, end) },
        )
    };
    let tensors = parts.iter().map(describe).collect();
    let header = Header {
        version: VERSION,
        options: training.as_ref().map(|it| it.options.clone()),
        losses: training.as_ref().map_or(Vec::new(), |it| it.losses.to_vec()),
    };
    // The crate's own writer takes a path, or else builds the whole file in memory.
    op_io::replace(path, |file| {
        let entries = [(KEY.to_owned(), serde_json::to_string(&header)?)].into();
        let mut json = serde_json::to_vec(
            &Metadata::new(Some(entries), tensors).map_err(std::io::Error::other)?,
        )?;
        json.resize(json.len().next_multiple_of(8), b' ');
        file.write_all(&(json.len() as u64).to_le_bytes())?;
        file.write_all(&json)?;
        parts.iter().flat_map(|(.., pieces)| pieces).try_for_each(|piece| file.write_all(piece))
    })
}

pub(super) fn read(path: &Path) -> Result<Model> {
    let bytes = op_io::read_bytes(path)?;
    parse(&bytes).or_else(|error| {
        op_io::refuse_foreign(path, &bytes, "a checkpoint")?;
        Err(error.context(op_io::file_name(path)))
    })
}

fn damaged(cause: impl std::fmt::Display) -> Error {
    Error::value(format!("the checkpoint is damaged: {cause}"))
}

fn parse(bytes: &[u8]) -> Result<Model> {
    let (_, metadata) = SafeTensors::read_metadata(bytes).map_err(damaged)?;
    let entry = metadata.metadata().as_ref().and_then(|entries| entries.get(KEY));
    let entry = entry.ok_or_else(|| Error::value("this is not a word2vec checkpoint"))?;
    let version =
        serde_json::from_str::<serde_json::Value>(entry).map_err(damaged)?["version"].take();
    ensure!(
        version == VERSION,
        "the checkpoint has version {version}, and this build reads {VERSION}"
    );
    let Header { options, losses, .. } = serde_json::from_str(entry).map_err(damaged)?;

    let file = SafeTensors::deserialize(bytes).map_err(damaged)?;
    let tensor = |name: &str, dtype: Dtype, rank: usize| {
        let tensor = file.tensor(name).map_err(damaged)?;
        let fits = tensor.dtype() == dtype && tensor.shape().len() == rank;
        fits.then_some(tensor)
            .ok_or_else(|| damaged(format!("`{name}` has the wrong dtype or rank")))
    };
    let ints = |name| {
        tensor(name, Dtype::I64, 1).map(|it| bytemuck::pod_collect_to_vec::<u8, i64>(it.data()))
    };
    let table = |name| {
        let tensor = tensor(name, Dtype::F32, 2)?;
        let shape = (tensor.shape()[0], tensor.shape()[1]);
        ArcArray2::from_shape_vec(shape, bytemuck::pod_collect_to_vec(tensor.data()))
            .map_err(damaged)
    };

    let mut spellings = tensor("word_bytes", Dtype::U8, 1)?.data();
    let words: Option<Strings> =
        ints("word_lengths")?.into_iter().map(|len| spellings.split_off(..len as usize)).collect();
    let mut model =
        Model::new(words.ok_or_else(|| damaged("its words are cut short"))?, table("w_in")?)?;
    if let Some(options) = options {
        let (w_out, counts) = (table("w_out")?, ints("counts")?);
        let shape = (counts.len(), options.dim);
        ensure!(
            w_out.dim() == shape && model.vectors.dim() == shape,
            "{}",
            damaged("its tensors differ in size")
        );
        model.training = Some(super::Training { w_out, counts, options, losses });
    }
    Ok(model)
}
