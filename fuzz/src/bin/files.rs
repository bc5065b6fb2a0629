//! The files that the op library reads. The first byte picks the kind.

#![no_main]
#![forbid(unsafe_code)]

use std::path::Path;
use std::sync::LazyLock;

use ops::candidate_sampling::FixedUnigramCandidateSampler;
use ops::text::{TextBatch, WpmDecode, WpmEncode};
use ops::word2vec::{Model, Skipgram};
use opwright::ndarray::{Array1, array};
use opwright::{Result, Strings, op};
use tempfile::TempDir;

fn read(kind: u8, path: &Path, content: &[u8]) -> Result<()> {
    match kind {
        b'b' | b't' | b's' => {
            let model = Model::load(path)?;
            model.nearest(&model.words()[0], 3)?;
            model.save(path)
        }
        b'q' => {
            let vectors = array![[1.0, 0.0], [0.0, 1.0], [1.0, 1.0], [1.0, 2.0]].into_shared();
            Model::new(Strings::from_iter(["a", "b", "c", "d"]), vectors)?
                .evaluate(path, 9)
                .map(drop)
        }
        b'n' => {
            let (vocab_file, range_max) = (path, 3);
            let op = op!(FixedUnigramCandidateSampler {
                num_true: 1,
                num_sampled: 2,
                unique: false,
                range_max,
                vocab_file
            })?;
            op.kernel()?.run(&array![[1]]).map(drop)
        }
        b'v' => {
            let text = Strings::from_iter(content.split(|&byte| byte == b'<'));
            let encoded = op!(WpmEncode { vocab_file: path })?.kernel()?.run(&text)?;
            op!(WpmDecode { vocab_file: path })?
                .kernel()?
                .run(&encoded.ids, &encoded.row_splits)
                .map(drop)
        }
        b'c' => {
            let (fields, columns) = (["source", "label", "score", "ids"], ["a", "b", "c", "d"]);
            let op =
                op!(TextBatch { batch_size: 2, files: [path; 4], fields, columns, vocab: ["a"] })?;
            op.kernel()?.run(&Array1::zeros(0)).map(drop)
        }
        b'p' => {
            let op = op!(TextBatch { batch_size: 2, files: [path; 2], vocab_file: path })?;
            op.kernel()?.run(&Array1::zeros(0)).map(drop)
        }
        _ => {
            let op = op!(Skipgram { filename: path, batch_size: 9, window_size: 1, min_count: 1 })?;
            op.kernel()?.run().map(drop)
        }
    }
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    static FOLDER: LazyLock<TempDir> = LazyLock::new(|| TempDir::new().unwrap());
    let Some((&kind, content)) = bytes.split_first() else { return };
    let name = match kind {
        b'b' => "file.bin",
        b's' => "file.safetensors",
        b'c' => "file.csv",
        _ => "file.txt",
    };
    let path = FOLDER.path().join(name);
    std::fs::write(&path, content).unwrap();
    _ = read(kind, &path, content);
});
