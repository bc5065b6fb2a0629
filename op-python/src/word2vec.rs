//! The native half of `opwright.word2vec`.

use std::fmt::Display;
use std::path::PathBuf;

use ops::word2vec::{
    self, Evaluation, Format, Options, Progress, ProgressBar, Questions, Sentences, Trainer,
};
use opwright::bstr::BStr;
use opwright::python::native::{self, Addition};
use opwright::spec::lost_in_f32;
use opwright::{DType, Error, Flat, Result, ensure};
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyString};
use serde_json::{Map, Value, json};

use crate::calls::{GivenDialect, detached};

inventory::submit!(Addition(|module| {
    module.add("DEFAULT_TOP_WORDS", word2vec::DEFAULT_TOP_WORDS)?;
    module.add_class::<Model>()
}));

type Neighbours<'py> = Vec<(Bound<'py, PyAny>, f32)>;

#[pyclass(frozen, name = "Word2vec")]
struct Model(word2vec::Model);

/// The arguments of `train` that are not options.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct Run {
    encoding: String,
    checkpoint: Option<PathBuf>,
    resume: Option<PathBuf>,
    progress: bool,
}

impl Run {
    fn trainer<'a>(&self, options: Options, named: &[String]) -> Result<Trainer<'a>> {
        let mut trainer = Trainer::new(options)?;
        if let Some(path) = &self.resume {
            trainer = trainer.resume_with(path, named)?;
        }
        match &self.checkpoint {
            Some(path) => trainer.checkpoint(path),
            None => Ok(trainer),
        }
    }
}

#[pymethods]
impl Model {
    /// Trains on `paths`, or on `sentences` if there are no paths. `options` is JSON, with the
    /// options that the caller has given.
    #[staticmethod]
    fn train(
        paths: Vec<PathBuf>,
        sentences: &Bound<'_, PyAny>,
        options: &str,
        run: Run,
    ) -> PyResult<Self> {
        let (options, named) = read_options(options)?;
        let encoding = run.encoding.parse()?;
        let py = sentences.py();
        // Before the sentences are read, since a generator gives them only once.
        let trainer = detached(py, || run.trainer(options, &named))?;
        let sentences = paths.is_empty().then(|| read_sentences(sentences)).transpose()?;

        let model = detached(py, || {
            let bar = run.progress.then(ProgressBar::default);
            let trainer = trainer.watch(|progress: Progress| {
                bar.iter().for_each(|bar| bar.show(progress));
                Ok(())
            });
            match sentences {
                Some(sentences) => trainer.train_sentences(sentences),
                None => trainer.train_files(&paths, encoding),
            }
        });
        model.map(Self)
    }

    #[staticmethod]
    fn load(py: Python<'_>, path: PathBuf, format: Option<&str>) -> PyResult<Self> {
        let load = || match format {
            Some(format) => word2vec::Model::load_as(&path, format.parse()?),
            None => word2vec::Model::load(&path),
        };
        detached(py, load).map(Self)
    }

    fn save(&self, py: Python<'_>, path: PathBuf, format: Option<&str>) -> PyResult<()> {
        let format = format.map_or_else(|| Format::of(&path), str::parse)?;
        detached(py, || self.0.save_as(&path, format))
    }

    fn words<'py>(&self, py: Python<'py>) -> PyResult<Vec<Bound<'py, PyAny>>> {
        self.0.words().iter().map(|word| native::text(py, word)).collect()
    }

    fn vectors<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        native::array(py, self.0.vectors().clone().into())
    }

    fn losses(&self) -> &[f64] {
        self.0.losses()
    }

    fn id(&self, word: &Bound<'_, PyAny>) -> PyResult<Option<usize>> {
        Ok(self.0.id(spelling(word)?))
    }

    fn nearest<'py>(&self, word: &Bound<'py, PyAny>, count: usize) -> PyResult<Neighbours<'py>> {
        let (py, word) = (word.py(), spelling(word)?);
        neighbours(py, detached(py, || self.0.nearest(word, count))?)
    }

    fn analogy<'py>(
        &self,
        words: [Bound<'py, PyAny>; 3],
        count: usize,
    ) -> PyResult<Neighbours<'py>> {
        let (py, [a, b, c]) = (words[0].py(), words.each_ref().map(spelling));
        let words = [a?, b?, c?];
        neighbours(py, detached(py, || self.0.analogy(words, count))?)
    }

    /// A list of sections for analogies, or a tuple for pairs.
    fn evaluate<'py>(
        &self,
        py: Python<'py>,
        path: PathBuf,
        top_words: usize,
        encoding: &str,
        dialect: GivenDialect,
    ) -> PyResult<Bound<'py, PyAny>> {
        let (encoding, dialect) = (encoding.parse()?, dialect.parse()?);
        match detached(py, || self.0.score(Questions::read(&path, encoding, dialect)?, top_words))?
        {
            Evaluation::Pairs { spearman, used, skipped } => {
                (spearman, used, skipped).into_bound_py_any(py)
            }
            Evaluation::Analogies(sections) => {
                let fields = |it: &word2vec::Section| {
                    (it.name.clone(), it.accuracy(), it.correct, it.answered, it.skipped)
                };
                sections.iter().map(fields).collect::<Vec<_>>().into_bound_py_any(py)
            }
        }
    }
}

/// The options, and the names of those that are given.
fn read_options(json: &str) -> PyResult<(Options, Vec<String>)> {
    let refuse = |name: &dyn Display, cause: &dyn Display| {
        let cause = cause.to_string();
        let cause = cause.split(" at line ").next().unwrap_or_default();
        PyValueError::new_err(format!("bad `{name}`: {cause}"))
    };
    let given: Map<String, Value> =
        serde_path_to_error::deserialize(&mut serde_json::Deserializer::from_str(json))
            .map_err(|error| refuse(error.path(), error.inner()))?;
    let mut options = json!(Options::default());
    for (name, value) in &given {
        if let Some(loss) = value.as_f64().and_then(lost_in_f32) {
            return Err(refuse(name, &loss));
        }
        options[name] = value.clone();
    }
    let options = serde_path_to_error::deserialize(options)
        .map_err(|error| refuse(error.path(), error.inner()))?;
    Ok((options, given.keys().cloned().collect()))
}

fn neighbours<'py>(py: Python<'py>, found: Vec<(&BStr, f32)>) -> PyResult<Neighbours<'py>> {
    found.into_iter().map(|(word, similarity)| Ok((native::text(py, word)?, similarity))).collect()
}

/// An id is the word that spells it in decimal.
fn id_spelling(id: i64) -> Result<Vec<u8>> {
    ensure!(id >= 0, "an id cannot be negative, but is {id}: leave padding out");
    Ok(id.to_string().into_bytes())
}

fn spelling(word: &Bound<'_, PyAny>) -> PyResult<Vec<u8>> {
    with_spelling(word, |bytes| Ok(bytes.to_vec()))
}

fn with_spelling<T>(word: &Bound<'_, PyAny>, take: impl FnOnce(&[u8]) -> Result<T>) -> PyResult<T> {
    if word.is_instance_of::<PyString>() || word.is_instance_of::<PyBytes>() {
        return Ok(take(&native::bytes(word)?)?);
    }
    let id = word.extract().map_err(|_| {
        PyTypeError::new_err(format!("a word is a str, bytes or an int, not {word:?}"))
    })?;
    Ok(take(&id_spelling(id)?)?)
}

fn read_sentences(corpus: &Bound<'_, PyAny>) -> PyResult<Sentences> {
    let mut sentences = Sentences::new();
    let [dtype_name, kind_name] = ["dtype", "kind"].map(|it| PyString::intern(corpus.py(), it));
    for (number, sentence) in corpus.try_iter()?.enumerate() {
        let sentence = sentence?;
        corpus.py().check_signals()?;
        if sentence.is_instance_of::<PyString>() || sentence.is_instance_of::<PyBytes>() {
            return Err(Error::wrong_type(format!(
                "sentence {number} is one string: split it into words"
            ))
            .into());
        }
        let dtype = sentence.getattr_opt(&dtype_name)?;
        let kind = dtype.and_then(|it| it.getattr(&kind_name).ok()?.extract().ok());
        if let Some('i' | 'u') = kind {
            let ids = native::tensor(&sentence, Some(DType::Int64))?
                .into_array::<i64>()
                .unwrap_or_default();
            ids.flat().iter().try_for_each(|&id| sentences.push_word(&id_spelling(id)?))?;
        } else {
            sentence
                .try_iter()?
                .try_for_each(|word| with_spelling(&word?, |word| sentences.push_word(word)))?;
        }
        sentences.end_sentence()?;
    }
    Ok(sentences)
}
