//! `opwright wpm`.

mod common;

use std::fs;
use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Stdio};

use common::Folder;
use serde_json::{Value, json};
use testdata::{cases, examples, ints, list, outside, strings};

const VOCAB: &str = "<unk>\n<s>\n</s>\n▁\na\nb\né\nab\n▁ab\n";
const RECORDS: &str = "wpm records --vocab vocab --source source --target target -o out";

fn folder(source: impl AsRef<[u8]>, target: impl AsRef<[u8]>) -> Folder {
    Folder::new().with("vocab", VOCAB).with("source", source).with("target", target)
}

fn spawn(folder: &Folder, args: &str) -> Child {
    folder.command(args).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap()
}

#[test]
fn lines_are_encoded_and_decoded_one_for_one() {
    let folder = folder("\u{feff}ab  ba\r\n\r\nx", b"\xe9\n");
    assert_eq!(folder.ok("wpm encode --vocab vocab source"), "8 3 5 4\n\n3 0\n");
    assert_eq!(folder.ok("wpm encode --vocab vocab target target --encoding latin1"), "3 6\n3 6\n");
    assert_eq!(folder.ok("wpm encode --vocab vocab source --pieces"), "▁ab ▁ b a\n\n▁ <unk>\n");
    assert!(folder.ok("wpm encode --vocab vocab source --merge-prob 0").starts_with("3 4 5 3"));
    for flag in ["", "--pieces"] {
        assert_eq!(folder.ok(&format!("wpm encode --vocab vocab source -o ids {flag}")), "");
        assert_eq!(folder.ok(&format!("wpm decode --vocab vocab ids {flag}")), "ab ba\n\n<unk>\n");
    }
}

#[test]
fn a_line_is_answered_before_the_input_ends() {
    let folder = folder("", "");
    let mut child = spawn(&folder, "wpm encode --vocab vocab");
    let mut answers = BufReader::new(child.stdout.take().unwrap()).lines();
    for (line, ids) in [("ab ab\n", "8 8"), ("b\n", "3 5")] {
        child.stdin.as_ref().unwrap().write_all(line.as_bytes()).unwrap();
        assert_eq!(answers.next().unwrap().unwrap(), ids);
    }
    assert!(child.wait().unwrap().success());
}

#[test]
fn bad_lines_are_named_and_leave_an_earlier_output() {
    let folder = folder(b"8\n8 \xe9\n", "8\n8 x\n8\n").with("out", "earlier");
    for (args, message) in [
        (
            "encode source",
            "source, line 2: this is not UTF-8 text; name its encoding with --encoding",
        ),
        ("decode target", "target, line 2: \"x\" is not an id"),
        ("decode target --pieces", "target, line 1: \"8\" is not a piece of vocab"),
        ("encode target missing", "cannot read missing"),
        ("encode out", "out is one of the inputs"),
        ("encode target --merge-prob 1.5", "merge_prob"),
    ] {
        let error = folder.err(&format!("wpm {args} --vocab vocab -o out"));
        assert!(error.contains(message), "{error}");
        assert_eq!(fs::read(folder.path("out")).unwrap(), b"earlier");
    }
}

#[test]
fn a_record_has_lingvos_features() {
    let folder = folder(" ab b </s>\u{a0}\nab ab ab ab\n\n", "a\nb\nb\n");
    let report = folder.ok(&format!("{RECORDS} --max-len 4"));
    assert_eq!(report, "kept 2 pairs (1 with a blank side) and dropped 1 as too long; wrote out\n");
    let expected = json!({
        "natural_order": [1],
        "source_id": [8, 3, 5, 2],
        "source_word": ["▁ab", "▁", "b", "</s>"],
        "source_padding": [0.0, 0.0, 0.0, 0.0],
        "target_id": [1, 3, 4],
        "target_word": ["<s>", "▁", "a"],
        "target_label": [3, 4, 2],
        "target_padding": [0.0, 0.0, 0.0],
        "target_weight": [1.0, 1.0, 1.0],
    });
    assert_eq!(examples(&folder.path("out"))[0], expected);
}

#[test]
fn shards_from_separate_processes_hold_the_records_of_one_run() {
    let line = |row: usize| {
        format!("{row:b} {}\n", "ab ".repeat(row % 9)).replace('0', "a").replace('1', "b")
    };
    let text: String = (0..40_000).map(line).collect();
    let folder = folder(&text, text.replace("ab ", ""));
    let job =
        "wpm records --vocab vocab --source source,target --target target,source --max-len 14";
    let shard = |id| spawn(&folder, &format!("{job} --num-shards 3 --shard-id {id} -o part{id}"));
    for mut child in [0, 1, 2].map(shard) {
        assert!(child.wait().unwrap().success());
    }
    folder.ok(&format!("{job} -o whole --threads 1"));
    assert!(folder.ok(&format!("{job} -o all --num-shards 3")).ends_with("3 shards, all-*\n"));

    let mut parts = Vec::new();
    for id in 0..3 {
        let (part, twin) = (format!("part{id}"), format!("all-0000{id}-of-00003"));
        assert!(fs::read(folder.path(&part)).unwrap() == fs::read(folder.path(&twin)).unwrap());
        parts.extend(examples(&folder.path(&part)));
    }
    let mut whole = examples(&folder.path("whole"));
    assert!((1000..79_000).contains(&whole.len()));
    [&mut parts, &mut whole].into_iter().for_each(|it| it.sort_by_cached_key(Value::to_string));
    assert!(parts == whole);
}

#[test]
fn a_refused_job_leaves_nothing() {
    let many = "a\n".repeat(70_000);
    for (source, target, flags, message) in [
        (
            &*format!("{many}b\n\n"),
            &*many,
            "",
            "source has 70002 lines, but target has 70000 lines",
        ),
        ("a\n", "a\n\nb\n", "--num-shards 4", "target has 3 lines, but source has 1 line"),
        ("a\n<s> b\n", "a\nb\n", "", "source, line 2: the sentence starts with <s>"),
        ("a\nb\n", "a\nb</s>\n", "", "target, line 2: the sentence ends with </s>"),
        ("a\n", "a\n", "--source source", "the counts are 2 and 1"),
        ("a\n", "a\n", "--num-shards 0", "from 1 to 99999, but is 0"),
        ("a\n", "a\n", "--num-shards 99999999999", "from 1 to 99999"),
        (
            "a\n",
            "a\n",
            "--num-shards 2 --shard-id 2",
            "less than the number of shards, 2, but is 2",
        ),
    ] {
        let folder = folder(source, target);
        let error = folder.err(&format!("{RECORDS} {flags}"));
        assert!(error.contains(message), "{error}");
        assert_eq!(folder.names(), ["source", "target", "vocab"]);
    }
}

/// Runs a job with Lingvo's flags.
fn lingvo(vocab: &Value, files: [&[&str]; 2], flags: &str) -> Result<Vec<Value>, String> {
    let mut folder = Folder::new().with("vocab", fs::read(outside(strings(vocab)[0])).unwrap());
    let mut args = format!("wpm records --wpm_filepath=vocab --output_filepath=out {flags}");
    for (side, contents) in ["source", "target"].into_iter().zip(files) {
        let names: Vec<_> = (0..contents.len()).map(|index| format!("{side}{index}")).collect();
        folder = names.iter().zip(contents).fold(folder, |it, (name, text)| it.with(name, text));
        args += &format!(" --{side}_filepaths={}", names.join(","));
    }
    let output = folder.run(&args);
    assert_eq!(folder.path("out").exists(), output.status.success());
    match output.status.success() {
        true => Ok(examples(&folder.path("out"))),
        false => Err(String::from_utf8(output.stderr).unwrap()),
    }
}

#[test]
#[ignore = "needs the outside data"]
fn lingvos_records() {
    let mut all = cases(&outside("wpm_records_cases.jsonl"));
    assert_eq!(all.len(), 310);
    let job = |case: &Value| (case["vocab"].to_string(), ints(&case["max_len"]));
    all.sort_by_key(job);
    for group in all.chunk_by(|one, other| job(one) == job(other)) {
        let text = |side| group.iter().map(|it| format!("{}\n", strings(&it[side])[0])).collect();
        let [source, target]: [String; 2] = ["source", "target"].map(text);
        let flags = format!("--max_len={}", group[0]["max_len"]);
        let kept = group.iter().map(|case| case["features"].clone()).filter(|it| !it.is_null());
        assert_eq!(
            lingvo(&group[0]["vocab"], [&[&source], &[&target]], &flags),
            Ok(kept.collect())
        );
    }

    let [source, target] =
        ["ntrex.en", "ntrex.de"].map(|it| fs::read_to_string(outside(it)).unwrap());
    let ours = lingvo(&json!("wpm-ende.voc"), [&[&source], &[&target]], "--max_len=200").unwrap();
    assert!(ours[..200] == examples(&outside("ntrex-200.wpm-ende.tfrecord")));
}

#[test]
#[ignore = "needs the outside data"]
fn lingvos_runs_with_their_quirks_mended() {
    let all = cases(&outside("wpm_tool_cases.jsonl"));
    let clean = list(&all[0]["records"]);
    for case in &all {
        let flags = ["max_len", "num_shards", "shard_id"].map(|it| format!("--{it}={}", case[it]));
        let (sources, targets) = (strings(&case["sources"]), strings(&case["targets"]));
        let ours = lingvo(&case["vocab"], [&sources, &targets], &flags.join(" "));
        let expected = match strings(&case["name"])[0] {
            _ if case["quirk"] == false => Ok(list(&case["records"]).to_vec()),
            "default shard flags" | "CR line ends" | "BOM" => Ok(clean.to_vec()),
            "stray CR inside a line" => {
                let spaced = sources[0].replace('\r', " ");
                Ok(lingvo(&case["vocab"], [&[&spaced], &targets], "").unwrap())
            }
            "shard id equal to shard count" => Err("the shard id must be less"),
            "zero shards" => Err("the number of shards must be"),
            "target lacks its second line" => Err("source0 has 5 lines, but target0 has 4"),
            "more source files than target files" => Err("the counts are 2 and 1"),
            name if name.starts_with("line ") => Err("0, line 3: the sentence"),
            name => panic!("no right behaviour is known for {name:?}"),
        };
        match expected {
            Ok(records) => assert_eq!(ours, Ok(records), "{}", case["name"]),
            Err(message) => assert!(ours.unwrap_err().contains(message), "{}", case["name"]),
        }
    }
}
