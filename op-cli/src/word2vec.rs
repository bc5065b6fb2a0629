//! `opwright word2vec`.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};
use clap::ArgMatches;
use clap::parser::ValueSource::CommandLine;
use ops::files::Encoding;
use ops::word2vec::{
    DEFAULT_TOP_WORDS, Evaluation, Model, Options, Progress, ProgressBar, Trainer,
};

use crate::output;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Train word vectors, and print each epoch's mean loss
    Train(Box<Train>),
    /// Score a model on analogies or on word pairs
    Eval {
        /// The vectors: .bin, .txt, .vec or .safetensors
        model: PathBuf,
        /// Files of analogies (`a b c d` under `: section` lines) or of pairs (`a b score`)
        #[arg(required = true, value_name = "FILE")]
        files: Vec<PathBuf>,
        /// Use only so many of the most frequent words
        #[arg(long, default_value_t = DEFAULT_TOP_WORDS)]
        top_words: usize,
    },
    /// List the words nearest to a word
    Nearest {
        #[command(flatten)]
        query: Query,
        word: String,
    },
    /// List the best answers to "A is to B as C is to what?"
    Analogy {
        #[command(flatten)]
        query: Query,
        a: String,
        b: String,
        c: String,
    },
}

#[derive(clap::Args)]
pub struct Query {
    /// The vectors: .bin, .txt, .vec or .safetensors
    model: PathBuf,
    /// How many words to list
    #[arg(short = 'n', long, default_value_t = 10)]
    count: usize,
}

#[derive(clap::Args)]
pub struct Train {
    // First, since clap takes each argument out of the matches as it fills its field.
    #[command(flatten)]
    named: Named,
    /// Text files, plain, gzip or zstd, with a sentence a line; `-` is standard input
    #[arg(required_unless_present = "train_data")]
    corpus: Vec<PathBuf>,
    #[arg(long = "train_data", hide = true)]
    train_data: Vec<PathBuf>,
    /// Where to write the model: .bin, .txt, .vec or .safetensors
    #[arg(short, long, alias = "save_path", value_name = "PATH")]
    output: PathBuf,
    /// The encoding of the corpus, such as latin1 or gbk
    #[arg(long, default_value = "utf-8")]
    encoding: Encoding,
    /// Write a .safetensors checkpoint here after every epoch
    #[arg(long, value_name = "PATH")]
    checkpoint: Option<PathBuf>,
    /// Go on from this checkpoint, with its options
    #[arg(long, value_name = "PATH")]
    resume: Option<PathBuf>,
    /// Score the finished model on this file of analogies or word pairs
    #[arg(long, alias = "eval_data", value_name = "FILE")]
    eval: Vec<PathBuf>,
    #[command(flatten, next_help_heading = "Training")]
    options: Options,
}

/// The names of the arguments that the user has typed, whatever their values.
struct Named(Vec<String>);

impl clap::FromArgMatches for Named {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let is_typed = |id: &&clap::Id| matches.value_source(id.as_str()) == Some(CommandLine);
        Ok(Self(matches.ids().filter(is_typed).map(|id| id.to_string()).collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|named| *self = named)
    }
}

impl clap::Args for Named {
    fn augment_args(command: clap::Command) -> clap::Command {
        command
    }

    fn augment_args_for_update(command: clap::Command) -> clap::Command {
        command
    }
}

pub fn run(command: Command) -> Result<()> {
    let list = |found: Vec<(&opwright::bstr::BStr, f32)>| {
        let line = |(word, similarity): (_, f32)| format!("{word}\t{similarity:.4}\n");
        output::print(found.into_iter().map(line).collect::<String>().as_bytes())
    };
    match command {
        Command::Train(args) => train(*args),
        Command::Eval { model, files, top_words } => {
            evaluate(&Model::load(&model)?, &files, top_words)
        }
        Command::Nearest { query, word } => {
            list(Model::load(&query.model)?.nearest(word, query.count)?)
        }
        Command::Analogy { query, a, b, c } => {
            list(Model::load(&query.model)?.analogy([a, b, c], query.count)?)
        }
    }
}

fn train(args: Train) -> Result<()> {
    let corpus = [args.corpus, args.train_data].concat();
    Model::check_path(&args.output)?;
    output::check_is_no_input(&args.output, corpus.iter().chain(&args.eval))?;
    for file in &args.eval {
        ensure!(file.is_file(), "--eval names {}, which is not a file", file.display());
    }

    let bar = ProgressBar::default();
    let mut trainer = Trainer::new(args.options)?.watch(move |progress| {
        bar.show(progress);
        if let Progress::Epoch { number, words, loss } = progress {
            // The model matters more than the log, so a closed stdout does not stop the run.
            let _ = bar.suspend(|| {
                output::print(
                    format!("epoch {number}: {words} words, mean loss {loss:.6}\n").as_bytes(),
                )
            });
        }
        Ok(())
    });
    if let Some(path) = &args.resume {
        trainer = trainer.resume_with(path, &args.named.0)?;
    }
    if let Some(path) = &args.checkpoint {
        trainer = trainer.checkpoint(path)?;
    }
    let model = trainer.train_files(&corpus, args.encoding)?;
    model.save(&args.output)?;
    evaluate(&model, &args.eval, DEFAULT_TOP_WORDS)
}

fn evaluate(model: &Model, files: &[PathBuf], top_words: usize) -> Result<()> {
    let report = |file: &Path| -> Result<String> {
        let lines = match model.evaluate(file, top_words)? {
            Evaluation::Pairs { spearman, used, skipped } => {
                format!("  Spearman {spearman:.4}  ({used} pairs, {skipped} skipped)\n")
            }
            Evaluation::Analogies(sections) => {
                let width =
                    sections.iter().map(|section| section.name.chars().count()).max().unwrap_or(0);
                let line = |it: &ops::word2vec::Section| {
                    let accuracy = if it.answered > 0 {
                        format!("{:.2}%", 100.0 * it.accuracy())
                    } else {
                        "-".into()
                    };
                    format!(
                        "  {:width$}  {accuracy:>7}  ({} of {}, {} skipped)\n",
                        it.name, it.correct, it.answered, it.skipped
                    )
                };
                sections.iter().map(line).collect()
            }
        };
        Ok(format!("{}\n{lines}", file.display()))
    };
    output::print(files.iter().map(|file| report(file)).collect::<Result<String>>()?.as_bytes())
}
