//! `opwright word2vec`.

use std::path::PathBuf;

use anyhow::Result;
use clap::ArgMatches;
use clap::parser::ValueSource::CommandLine;
use op_io::{Dialect, Encoding};
use ops::word2vec::{
    DEFAULT_TOP_WORDS, Evaluation, Format, Model, Options, Progress, ProgressBar, Questions,
    Trainer,
};

use crate::output;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Train word vectors, and print each epoch's mean loss
    Train(Box<Train>),
    /// Score a model on analogies or on word pairs
    Eval {
        #[command(flatten)]
        model: Stored,
        /// Files of analogies (`a b c d` under `: section` lines) or of pairs (`a b score`)
        #[arg(required = true, value_name = "FILE")]
        files: Vec<PathBuf>,
        /// Use only so many of the most frequent words
        #[arg(long, default_value_t = DEFAULT_TOP_WORDS)]
        top_words: usize,
        /// The encoding of those files, such as latin1 or gbk
        #[arg(long, default_value = "utf-8")]
        encoding: Encoding,
        #[command(flatten, next_help_heading = "Those files, where they are ambiguous")]
        dialect: Dialect,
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
pub struct Stored {
    /// The vectors: .bin, .safetensors, or text under any other name
    model: PathBuf,
    /// Their format, whatever their name: text, binary or checkpoint
    #[arg(long)]
    format: Option<Format>,
}

impl Stored {
    fn load(&self) -> Result<Model> {
        output::check_is_no_input([&self.model])?;
        let Self { model, format } = self;
        Ok(format.map_or_else(|| Model::load(model), |format| Model::load_as(model, format))?)
    }
}

#[derive(clap::Args)]
pub struct Query {
    #[command(flatten)]
    model: Stored,
    /// How many words to list
    #[arg(short = 'n', long, default_value_t = 10)]
    count: usize,
}

#[derive(clap::Args)]
pub struct Train {
    // First, since clap takes each argument out of the matches as it fills its field.
    #[command(flatten)]
    named: Named,
    /// Text files, plain or compressed, with a sentence a line; `-` is standard input
    #[arg(required_unless_present = "train_data")]
    corpus: Vec<PathBuf>,
    #[arg(long = "train_data", hide = true)]
    train_data: Vec<PathBuf>,
    /// Where to write the model: .bin, .txt, .vec or .safetensors
    #[arg(short, long, alias = "save_path", value_name = "PATH")]
    output: PathBuf,
    /// The model's format, whatever its name: text, binary or checkpoint
    #[arg(long)]
    format: Option<Format>,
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
    #[command(flatten, next_help_heading = "The files of --eval, where they are ambiguous")]
    dialect: Dialect,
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
        Command::Eval { model, files, top_words, encoding, dialect } => {
            output::check_is_no_input(&files)?;
            let questions = read_questions(&files, encoding, dialect)?;
            output::print(scores(&model.load()?, questions, top_words)?.as_bytes())
        }
        Command::Nearest { query, word } => list(query.model.load()?.nearest(word, query.count)?),
        Command::Analogy { query, a, b, c } => {
            list(query.model.load()?.analogy([a, b, c], query.count)?)
        }
    }
}

fn train(args: Train) -> Result<()> {
    let corpus = [args.corpus, args.train_data].concat();
    let format = args.format.map_or_else(|| Format::of(&args.output), Ok)?;
    let outputs = &[vec![args.output.clone()], Vec::from_iter(args.checkpoint.clone())].concat();
    let inputs = || corpus.iter().chain(&args.eval);
    op_io::check_readable(inputs())?;
    output::check_is_no_input(inputs().chain(&args.resume))?;
    outputs.iter().try_for_each(|path| op_io::check_is_no_input(path, inputs()))?;
    op_io::check_writable(&args.output)?;
    let questions = read_questions(&args.eval, Encoding::default(), args.dialect)?;

    let bar = ProgressBar::default();
    let mut trainer = Trainer::new(args.options)?.watch(move |progress| {
        bar.show(progress);
        if let Progress::Epoch { number, words, loss } = progress {
            // The model matters more than the log, so a closed stdout does not stop the run.
            let _ = bar.suspend(|| {
                output::report(
                    &format!("epoch {number}: {words} words, mean loss {loss:.6}\n"),
                    outputs,
                )
            });
        }
        Ok(())
    });
    if let Some(path) = &args.resume {
        trainer = trainer.resume_with(path, &args.named.0)?;
        // A checkpoint may take the place of the one that it goes on from, but bare vectors may not.
        op_io::check_is_no_input(&args.output, (format != Format::Checkpoint).then_some(path))?;
    }
    if let Some(path) = &args.checkpoint {
        trainer = trainer.checkpoint(path)?;
    }
    let model = trainer.train_files(&corpus, args.encoding)?;
    model.save_as(&args.output, format)?;
    output::report(&scores(&model, questions, DEFAULT_TOP_WORDS)?, outputs)
}

fn read_questions(
    files: &[PathBuf],
    encoding: Encoding,
    dialect: Dialect,
) -> Result<Vec<Questions>> {
    files.iter().map(|file| Ok(Questions::read(file, encoding, dialect)?)).collect()
}

fn scores(model: &Model, questions: Vec<Questions>, top_words: usize) -> Result<String> {
    let report = |questions: Questions| -> Result<String> {
        let file = op_io::file_name(questions.path());
        let lines = match model.score(questions, top_words)? {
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
        Ok(format!("{file}\n{lines}"))
    };
    questions.into_iter().map(report).collect()
}
