//! `opwright wpm`.

use std::path::PathBuf;

use anyhow::Result;
use ops::files::{self, Draft, Encoding, LineReader};
use ops::text::{LineCodec, Notation, ProgressBar, RecordJob, WpmEncode};

use crate::output;
use crate::report::count;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Write each line of text as a line of word-piece ids
    Encode {
        #[command(flatten)]
        lines: Lines,
        /// Before each merge, a word goes on with this probability, or else is finished
        #[arg(long, alias = "merge_prob", default_value_t = 1.0, value_name = "P")]
        merge_prob: f32,
        /// Fixes the draws of --merge-prob; with 0, each run draws differently
        #[arg(long, default_value_t = 0, allow_negative_numbers = true)]
        seed: i64,
    },
    /// Write each line of word-piece ids as a line of text
    Decode(Lines),
    /// Write parallel text as TFRecord shards of tf.Example, as Lingvo's wpm_encode_file does
    Records(Records),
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
    /// Text files, plain, gzip or zstd; `-` is standard input
    #[arg(default_value = files::STDIN, value_name = "FILE")]
    files: Vec<PathBuf>,
    #[command(flatten)]
    common: Common,
    /// Spell the pieces, in place of their ids
    #[arg(long)]
    pieces: bool,
    /// Write to this file, which appears whole or not at all, in place of standard output
    #[arg(short, long, value_name = "PATH")]
    output: Option<PathBuf>,
}

#[derive(clap::Args)]
pub struct Records {
    /// Text files with a sentence a line; the list may use commas
    #[arg(long, visible_alias = "source_filepaths", required = true, num_args = 1..)]
    #[arg(value_delimiter = ',', value_name = "FILE")]
    source: Vec<PathBuf>,
    /// The translation of each
    #[arg(long, visible_alias = "target_filepaths", required = true, num_args = 1..)]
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
    common: Common,
}

pub fn run(command: Command) -> Result<()> {
    match command {
        Command::Encode { lines, merge_prob, seed } => {
            let (vocab_file, threads) = (&lines.common.vocab, lines.common.threads.into());
            let op = opwright::op!(WpmEncode { vocab_file, merge_prob, seed, threads })?;
            lines.convert(LineCodec::encoder(&op, lines.notation())?)
        }
        Command::Decode(lines) => {
            let Common { vocab, threads, .. } = &lines.common;
            lines.convert(LineCodec::decoder(vocab, lines.notation(), (*threads).into())?)
        }
        Command::Records(args) => write_records(args),
    }
}

impl Lines {
    fn notation(&self) -> Notation {
        if self.pieces { Notation::Pieces } else { Notation::Ids }
    }

    fn convert(&self, mut codec: LineCodec) -> Result<()> {
        let inputs = || self.files.iter().chain([&self.common.vocab]);
        files::check_readable(inputs().map(PathBuf::as_path))?;
        self.output.iter().try_for_each(|path| files::check_is_no_input(path, inputs()))?;
        let mut draft = self.output.as_deref().map(Draft::create).transpose()?;
        for file in &self.files {
            let mut reader = LineReader::open(file, self.common.encoding)?;
            while let Some(lines) = codec.convert(&mut reader)? {
                match &mut draft {
                    Some(draft) => draft.write(&lines)?,
                    None if output::print_part(&lines)? => {}
                    None => return Ok(()),
                }
            }
        }
        Ok(draft.map_or(Ok(()), Draft::commit)?)
    }
}

fn write_records(args: Records) -> Result<()> {
    // Lingvo's flags stand at -1 when they are not given.
    let given = |flag: Option<i64>| flag.and_then(|value| usize::try_from(value).ok());
    let job = RecordJob {
        num_shards: given(args.num_shards).unwrap_or(1),
        shard_id: given(args.shard_id),
        max_len: args.max_len,
        encoding: args.common.encoding,
        threads: args.common.threads.into(),
        ..RecordJob::new(args.source, args.target, args.common.vocab, args.output)
    };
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
    // Records that go to a pipe may share standard output, and must have it to themselves.
    if job.paths()[0].is_file() {
        return output::print(report.as_bytes());
    }
    anstream::eprint!("{report}");
    Ok(())
}
