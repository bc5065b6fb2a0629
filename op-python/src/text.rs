//! The native half of `opwright.text`.

use std::path::PathBuf;

use ops::text::{ProgressBar, RecordJob, Vocabulary, WpmEncode};
use opwright::ndarray::Array1;
use opwright::process;
use opwright::python::native::{self, Addition};
use pyo3::prelude::*;

use crate::calls::{GivenDialect, detached, size};

inventory::submit!(Addition(|module| {
    module.add_function(wrap_pyfunction!(read_pieces, module)?)?;
    module.add_function(wrap_pyfunction!(read_counts, module)?)?;
    module.add_function(wrap_pyfunction!(write_records, module)?)
}));

#[pyfunction]
fn read_pieces(py: Python<'_>, path: PathBuf) -> PyResult<Vec<Bound<'_, PyAny>>> {
    let vocabulary = detached(py, || Vocabulary::read_pieces(&path))?;
    vocabulary.tokens().iter().map(|piece| native::text(py, piece)).collect()
}

#[pyfunction]
fn read_counts(py: Python<'_>, path: PathBuf, dialect: GivenDialect) -> PyResult<Bound<'_, PyAny>> {
    let counts = detached(py, || ops::candidate_sampling::read_counts(&path, dialect.parse()?))?;
    native::array(py, Array1::from(counts).into())
}

/// The arguments of `text.write_records`.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct Job {
    sources: Vec<PathBuf>,
    targets: Vec<PathBuf>,
    vocab_file: PathBuf,
    /// An encoder's `vocab`, `merge_prob`, `seed` and `seed2`.
    encoder: Option<(Vec<String>, f32, i64, i64)>,
    output: PathBuf,
    num_shards: i64,
    shard_id: Option<i64>,
    max_len: i64,
    encoding: String,
    threads: i64,
    progress: bool,
}

/// The files written, and the pairs kept, dropped and blank.
#[pyfunction]
fn write_records(py: Python<'_>, job: Job) -> PyResult<(Vec<PathBuf>, u64, u64, u64)> {
    let encoder = |(vocab, merge_prob, seed, seed2): (Vec<String>, _, _, _)| {
        opwright::op!(WpmEncode { vocab, merge_prob, seed, seed2 })
    };
    let bar = job.progress.then(ProgressBar::default);
    let job = RecordJob {
        encoder: job.encoder.map(encoder).transpose()?,
        num_shards: size("num_shards", job.num_shards)?,
        shard_id: job.shard_id.map(|id| size("shard_id", id)).transpose()?,
        max_len: size("max_len", job.max_len)?,
        encoding: job.encoding.parse()?,
        threads: size("threads", job.threads)?,
        ..RecordJob::new(job.sources, job.targets, job.vocab_file, job.output)
    };
    let counts = detached(py, || {
        job.run(|counts| {
            bar.iter().for_each(|bar| bar.show(counts));
            process::check_interrupt()
        })
    })?;
    Ok((job.paths(), counts.kept, counts.dropped, counts.blank))
}
