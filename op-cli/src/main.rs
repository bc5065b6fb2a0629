//! The `opwright` program.

#![forbid(unsafe_code)]

mod generate;
mod output;
mod report;
mod scaffold;
mod show;
mod specs;
mod word2vec;
mod wpm;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, ensure};
use clap::Parser;

use crate::specs::Preprocessor;

/// Checks op specs, and generates code, stubs and docs from them.
#[derive(Parser)]
#[command(name = "opwright", version)]
enum Command {
    /// Report every mistake in the specs
    Check {
        /// Files of specs: .rs, .cc, .pbtxt or .pb
        #[arg(required = true, value_name = "FILE")]
        files: Vec<PathBuf>,
        #[command(flatten)]
        preprocessor: Preprocessor,
    },
    /// Write the specs in another form
    Gen(generate::Args),
    /// Report each change in NEW that breaks a caller of OLD
    Compat {
        /// The specs that callers were written against
        old: PathBuf,
        /// The specs that are to replace them
        new: PathBuf,
        #[command(flatten)]
        preprocessor: Preprocessor,
    },
    /// Write a small working crate of ops, with its Python package
    New(scaffold::Args),
    /// Train, score and query word vectors
    #[command(subcommand)]
    Word2vec(word2vec::Command),
    /// Cut text into word pieces, join them again, or write and show TFRecord shards
    #[command(subcommand)]
    Wpm(wpm::Command),
}

fn main() -> ExitCode {
    match run(Command::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            report::error(&format!("{error:#}"));
            ExitCode::FAILURE
        }
    }
}

fn run(command: Command) -> Result<()> {
    match command {
        Command::Check { files, preprocessor } => {
            let specs = specs::load(&files, &preprocessor, &[])?;
            output::check_is_no_input(&specs.inputs)?;
            let count = specs.ops.len();
            output::print(format!("{} checked, no errors\n", report::count(count, "op")).as_bytes())
        }
        Command::Gen(args) => generate::run(&args),
        Command::New(args) => scaffold::run(&args),
        Command::Word2vec(command) => word2vec::run(command),
        Command::Wpm(command) => wpm::run(command),
        Command::Compat { old, new, preprocessor } => {
            output::check_is_no_input([&old, &new])?;
            let defs =
                |file| specs::load(&[file], &preprocessor, &[]).map(|it| specs::defs(it.ops));
            let (old, new) = (defs(old), defs(new));
            let breaks = op_spec::compat::breaks(&old?, &new?);
            output::print(
                breaks.iter().map(|it| format!("{it}\n")).collect::<String>().as_bytes(),
            )?;
            ensure!(breaks.is_empty(), "found {}", report::count(breaks.len(), "breaking change"));
            output::print(b"compatible\n")
        }
    }
}
