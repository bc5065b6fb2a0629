//! `opwright wpm show`.

use std::path::PathBuf;

use anyhow::Result;
use op_io::STDOUT;
use ops::text::{Examples, RecordReader, Values, WpmDecode};
use opwright::Strings;
use opwright::bstr::{BStr, ByteSlice};
use opwright::ndarray::{Array1, array};
use serde_json::{Map, Value, json};

use crate::output;

/// The keys that `--vocab` adds, and the features that they spell.
const SENTENCES: [(&str, &str); 2] = [("source", "source_id"), ("target", "target_label")];

#[derive(clap::Args)]
pub struct Args {
    /// TFRecord files, plain or compressed; `-` is standard input
    #[arg(default_value = op_io::STDIN, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Show no more than this many records
    #[arg(short = 'n', long, value_name = "N")]
    count: Option<usize>,
    /// Show only these features
    #[arg(long, value_name = "NAME,NAME", value_delimiter = ',')]
    features: Option<Vec<String>>,
    /// Add the text of both sides, as `source` and `target`, from these word pieces
    #[arg(long, value_name = "FILE")]
    vocab: Option<PathBuf>,
}

pub fn run(Args { files, count, features, vocab }: Args) -> Result<()> {
    output::check_is_no_input(files.iter().chain(&vocab))?;
    let decoder = vocab.map(|vocab_file| opwright::op!(WpmDecode { vocab_file })?.kernel());
    let mut decoder = decoder.transpose()?;
    let records = RecordReader::new(files, None, features, 0)?.take(count.unwrap_or(usize::MAX));
    let write_all = || {
        let mut output = op_io::PendingOutput::create(STDOUT.as_ref())?;
        for record in records {
            let record = record?;
            let mut line: Map<String, Value> =
                record.features.iter().map(|it| (it.name.clone(), to_json(&it.values))).collect();
            for (key, feature) in SENTENCES {
                if let Some((decoder, ids)) = decoder.as_mut().zip(sentence(&record, feature)) {
                    let text: Strings = decoder.run(&ids, &array![0, ids.len() as i64])?;
                    line.entry(key).or_insert(string(&text[0]));
                }
            }
            output.write(format!("{}\n", Value::Object(line)).as_bytes())?;
        }
        output.commit()
    };
    output::unless_unwanted(write_all(), STDOUT.as_ref())
}

/// The ids of a feature, without the `</s>` at its end.
fn sentence(record: &Examples, name: &str) -> Option<Array1<i32>> {
    let Values::Ints(ids) = &record.features.iter().find(|it| it.name == name)?.values else {
        return None;
    };
    Some(ids.split_last()?.1.iter().map(|&id| i32::try_from(id).unwrap_or(-1)).collect())
}

fn to_json(values: &Values) -> Value {
    match values {
        Values::Ints(ints) => json!(ints),
        Values::Bytes(strings) => strings.iter().map(string).collect(),
        Values::Floats(floats) => {
            // By way of its shortest digits. JSON has no number for infinity or NaN.
            let float = |digits: String| match digits.parse::<f64>() {
                Ok(number) if number.is_finite() => json!(number),
                _ => json!(digits),
            };
            floats.iter().map(f32::to_string).map(float).collect()
        }
    }
}

fn string(bytes: &BStr) -> Value {
    let hex = || bytes.iter().map(|byte| format!("{byte:02x}")).collect::<String>();
    bytes.to_str().map_or_else(|_| json!({ "hex": hex() }), |text| json!(text))
}
