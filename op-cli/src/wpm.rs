//! `opwright wpm`.

use std::path::PathBuf;

use anyhow::Result;
use op_io::{Encoding, LineReader, PendingOutput};
use ops::text::{LineCodec, Notation, ProgressBar, RecordJob, WpmEncode};

use crate::output;
use crate::report::count;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Write each line of text as a line of word-piece ids
    Encode {
        #[command(flatten)]
        lines: Lines,
        #[command(flatten)]
        chance: Chance,
    },
    /// Write each line of word-piece ids as a line of text
    Decode(Lines),
    /// Write parallel text as TFRecord shards of tf.Example, as Lingvo's wpm_encode_file does
    Records(Records),
    /// Write each tf.Example of TFRecord files as a line of JSON
    Show(crate::show::Args),
}

#[derive(clap::Args)]
pub struct Chance {
    /// Before each merge, a word goes on with this probability, or else is finished
    #[arg(long, alias = "merge_prob", default_value_t = 1.0, value_name = "P")]
    merge_prob: f32,
    /// Fixes the draws of --merge-prob; with 0, each run draws differently
    #[arg(long, default_value_t = 0, allow_negative_numbers = true)]
    seed: i64,
}

impl Chance {
    fn encoder(self, common: &Common) -> Result<WpmEncode> {
        let (Self { merge_prob, seed }, vocab_file, threads) =
            (self, &common.vocab, common.threads.into());
        Ok(opwright::op!(WpmEncode { vocab_file, merge_prob, seed, threads })?)
    }
}

#[derive(clap::Args)]
pub struct Common {
    /// The word pieces, one a line
    #[arg(long, visible_alias = "wpm_filepath", value_name = "FILE")]
    vocab: PathBuf,
    /// The encoding of the input, such as latin1 or gbk
    #[arg(long, default_value = "utf-8")]
    encoding: Encoding,
    /// The most threads to use, or 0 for one a core
    #[arg(long, default_value_t = 0, value_name = "N")]
    threads: u16,
}

#[derive(clap::Args)]
pub struct Lines {
    /// Text files, plain or compressed; `-` is standard input
    #[arg(default_value = op_io::STDIN, value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    common: Common,
    /// Spell the pieces, in place of their ids
    #[arg(long)]
    pieces: bool,
    /// Write to this file, which appears whole or not at all, in place of standard output
    #[arg(short, long, default_value = op_io::STDOUT, hide_default_value = true, value_name = "PATH")]
    output: PathBuf,
}

#[derive(clap::Args)]
pub struct Records {
    /// Text files with a sentence a line; the list may use commas
    #[arg(long, visible_alias = "source_filepaths", required = true, num_args = 1..)]
    #[arg(value_delimiter = ',', value_name = "FILE")]
    source: Vec<PathBuf>,
    /// The translation of each [default: each source stands in for its own]
    #[arg(long, visible_alias = "target_filepaths", num_args = 1..)]
    #[arg(value_delimiter = ',', value_name = "FILE")]
    target: Vec<PathBuf>,
    /// The file to write. Several shards get names like PATH-00003-of-00016
    #[arg(short, long, visible_alias = "output_filepath", value_name = "PATH")]
    output: PathBuf,
    /// Pair n, counting from 1, goes to shard n mod N [default: 1]
    #[arg(long, visible_alias = "num_shards", value_name = "N")]
    #[arg(allow_negative_numbers = true, value_parser = -1..)]
    num_shards: Option<i64>,
    /// Write only this shard, to exactly PATH [default: all, in one pass]
    #[arg(long, visible_alias = "shard_id", value_name = "I")]
    #[arg(allow_negative_numbers = true, value_parser = -1..)]
    shard_id: Option<i64>,
    /// Drop a pair if either side has more ids, counting its mark; 0 keeps all
    #[arg(long, visible_alias = "max_len", default_value_t = 0, value_name = "N")]
    max_len: usize,
    #[command(flatten)]
    chance: Chance,
    #[command(flatten)]
    common: Common,
}

pub fn run(command: Command) -> Result<()> {
    match command {
        Command::Encode { lines, chance } => {
            lines.convert(LineCodec::encoder(&chance.encoder(&lines.common)?, lines.notation())?)
        }
        Command::Decode(lines) => {
            let Common { vocab, threads, .. } = &lines.common;
            lines.convert(LineCodec::decoder(vocab, lines.notation(), (*threads).into())?)
        }
        Command::Records(args) => write_records(args),
        Command::Show(args) => crate::show::run(args),
    }
}

impl Lines {
    fn notation(&self) -> Notation {
        if self.pieces { Notation::Pieces } else { Notation::Ids }
    }

    fn convert(&self, mut codec: LineCodec) -> Result<()> {
        let inputs = || self.files.iter().chain([&self.common.vocab]);
        op_io::check_readable(inputs())?;
        op_io::check_is_no_input(&self.output, inputs())?;
        let mut write_all = || {
            let mut output = PendingOutput::create(&self.output)?;
            for file in &self.files {
                let mut reader = LineReader::open(file, self.common.encoding)?;
                while let Some(lines) = codec.convert(&mut reader)? {
                    output.write(&lines)?;
                }
            }
            output.commit()
        };
        output::unless_unwanted(write_all(), &self.output)
    }
}

fn write_records(args: Records) -> Result<()> {
    // Lingvo's flags stand at -1 when they are not given.
    let given = |flag: Option<i64>| flag.and_then(|value| usize::try_from(value).ok());
    let job = RecordJob {
        num_shards: given(args.num_shards).unwrap_or(1),
        shard_id: given(args.shard_id),
        max_len: args.max_len,
        encoder: Some(args.chance.encoder(&args.common)?),
        encoding: args.common.encoding,
        threads: args.common.threads.into(),
        ..RecordJob::new(args.source, args.target, args.common.vocab, args.output)
    };
    output::check_is_no_input(job.inputs())?;
    let bar = ProgressBar::default();
    let counts = job.run(move |counts| {
        bar.show(counts);
        Ok(())
    })?;
    let files = match &job.paths()[..] {
        [only] => only.display().to_string(),
        all => format!("{} shards, {}-*", all.len(), job.output.display()),
    };
    let report = format!(
        "kept {} ({} with a blank side) and dropped {} as too long; wrote {files}\n",
        count(counts.kept as usize, "pair"),
        counts.blank,
        counts.dropped,
    );
    output::report(&report, &job.paths())
}
