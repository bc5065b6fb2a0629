//! Lines and tables as people save them, and the op `TextBatch` that reads them.

use ops::files::{Encoding, LineReader};
use ops::text::TextBatch;
use opwright::ndarray::{Array1, array};
use opwright::{Result, op};
use tempfile::NamedTempFile;

fn file(content: impl AsRef<[u8]>) -> NamedTempFile {
    let file = NamedTempFile::new().unwrap();
    std::fs::write(&file, content).unwrap();
    file
}

fn lines(content: impl AsRef<[u8]>) -> Result<Vec<String>> {
    let file = file(content);
    let (mut reader, mut lines) = (LineReader::open(file.path(), Encoding::default())?, Vec::new());
    while reader.advance()? {
        lines.push(reader.line().to_owned());
    }
    Ok(lines)
}

#[test]
fn line_ends_change_nothing_wherever_blocks_end() -> Result<()> {
    let mut rows: Vec<String> = (0..60_000).map(|row| "é".repeat(row % 37)).collect();
    rows.push("long ".repeat(500_000));
    for end in ["\n", "\r\n", "\r"] {
        assert!(lines(rows.join(end))? == rows, "{end:?}");
        assert!(lines(format!("\u{feff}{}{end}", rows.join(end)))? == rows, "{end:?}");
        assert_eq!(lines(["a", "", "b", "", ""].join(end))?, ["a", "", "b", ""]);
    }
    assert_eq!(lines("")?, [""; 0]);
    assert_eq!(lines("\u{feff}")?, [""; 0]);
    assert_eq!(lines("a\rb\nc\r")?, ["a b", "c"]);
    Ok(())
}

#[test]
fn what_is_not_text_is_refused_with_its_line() {
    let error = |content: &[&[u8]]| lines(content.concat()).unwrap_err().to_string();
    let many = b"some words\n".repeat(200_000);
    assert!(error(&[&many, b"caf\xe9\n"]).contains("line 200001: this is not UTF-8 text"));
    assert!(error(&[b"a\rcaf\xe9\r"]).contains("line 2: this is not UTF-8 text"));
    assert!(error(&[b"a\0b\0\n\0"]).contains("--encoding"));
}

/// The rows of two columns.
fn columns(content: &str, columns: [&str; 2]) -> Result<Vec<[String; 2]>> {
    let file = file(content);
    let op =
        op!(TextBatch { batch_size: 99, files: [file.path(); 2], fields: ["text"; 2], columns })?;
    let texts = op.kernel()?.run(&array![])?.texts;
    let rows = texts.shape()[1];
    Ok((0..rows).map(|row| [row, rows + row].map(|at| texts[at].to_string())).collect())
}

#[test]
fn a_table_reads_the_same_however_it_is_saved() -> Result<()> {
    let rows = [["a, b", "say \"c\""], ["d", ""]];
    for content in [
        "q,id,the_answer\n\"a, b\",1,\"say \"\"c\"\"\"\nd,2,\n",
        "\u{feff}q;id;the_answer\r\na, b;1;\"say \"\"c\"\"\"\r\n;;\r\n\r\nd;2;",
        "q\tid\tthe_answer\na, b\t1\tsay \"c\"\nd\t2\t\n",
        "sep=|\nThe Answer | Q\nsay \"c\" | a, b\n | d\n",
        "My data, 2nd try,,,\n,,,\n\"q\",\"the_answer\",,\n\"a, b\",say \"c\",,\nd,,,\n",
        ",q,the_answer\r0,\"a, b\",say \"c\"\r1,d,\r",
    ] {
        assert_eq!(columns(content, ["q", "the_answer"])?, rows, "{content:?}");
    }
    assert_eq!(columns("1\tsay \"c\"\ta, b\n2\t\td\n", ["#2", "#1"])?, rows);
    assert_eq!(columns("\"a, b\",say \"c\"\nd,\n", ["#0", "#1"])?, rows);
    assert_eq!(columns("q,a\n\"x\ny\",z\n", ["q", "a"])?, [["x\ny", "z"]]);
    assert_eq!(columns("q\ta\n\"No,\" he said\t\"x\n", ["q", "a"])?, [["\"No,\" he said", "\"x"]]);
    for cell in ["\"Yes.\" \"No.\"", "he said \"no\""] {
        assert_eq!(columns(&format!("q\ta\n{cell}\t\"x\"\n"), ["q", "a"])?, [[cell, "\"x\""]]);
    }
    assert_eq!(columns("q\ta\n\"say \"\"c\"\"\"\t\"x\"\n", ["q", "a"])?, [["say \"c\"", "x"]]);
    assert_eq!(columns("A,a\nx,y\n", ["a", "A"])?, [["y", "x"]]);
    Ok(())
}

#[test]
fn a_broken_table_is_refused_with_its_line() {
    for (content, message) in [
        ("title\nq,b\nx,y\n", "line 2: there is no column `a` among \"q, b\""),
        ("q,a,a\nx,y,z\n", "line 1: more than one column is called `a`"),
        ("q,a\n\"x\ny\",z\n\nwell, no,z\n", "line 5: cut at ',', the row has 3 cells, where 2"),
        ("q,a\nx,y\nx\n", "line 3: cut at ',', the row has 1 cell"),
        ("q,a\nx,y\nx,\"open\nx,y\n", "line 3: a quoted cell does not end"),
        ("\n\n", "is empty"),
    ] {
        let error = columns(content, ["q", "a"]).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn the_op_goes_on_from_batch_to_batch_and_pass_to_pass() -> Result<()> {
    let (source, target) = (file("a b\nb\nc a a\n"), file("b\n\na\n"));
    let files = [source.path(), target.path()];
    let mut batches = op!(TextBatch { batch_size: 2, files, vocab: ["a", "b"] })?.kernel()?;
    let next = Array1::zeros(0);
    let first = batches.run(&next)?;
    assert_eq!(
        (&first.x, &first.x_seqlens),
        (&array![[4, 5, 3], [5, 3, 0]].into(), &array![3, 2].into())
    );
    assert_eq!(first.decoder_input, array![[2, 5], [2, 0]]);
    assert_eq!(first.y, array![[5, 3], [3, 0]]);
    assert_eq!(first.counts, array![2, 3, 0, 1]);
    assert_eq!(batches.run(&next)?.x, array![[1, 4, 4, 3]]);
    assert_eq!(batches.run(&next)?.rows, array![0, 1]);
    assert_eq!(batches.run(&array![i64::MAX, i64::MAX])?.rows, array![2]);
    assert!(batches.run(&array![0, -1]).is_err() && batches.run(&array![0]).is_err());
    assert_eq!(batches.run(&next)?.rows, array![0, 1]);
    Ok(())
}

#[test]
fn every_order_is_equally_likely() -> Result<()> {
    let no_fields: [&str; 0] = [];
    let op = op!(TextBatch { batch_size: 3, fields: no_fields, num_rows: 3, shuffle: true })?;
    let (mut batches, mut counts) = (op.kernel()?, std::collections::HashMap::new());
    for _ in 0..6000 {
        *counts.entry(batches.run(&array![])?.rows.to_vec()).or_insert(0) += 1;
    }
    assert!(counts.len() == 6 && counts.values().all(|it| (880..1120).contains(it)), "{counts:?}");
    Ok(())
}

#[test]
fn attrs_that_do_not_fit_together_are_refused() -> Result<()> {
    let error = |op: TextBatch| op.kernel().err().map(|it| it.to_string()).unwrap_or_default();
    let (vocab, lines) = (["a"], ["a", "a"]);
    assert!(error(op!(TextBatch { batch_size: 1, vocab })?).contains("2 fields have no file"));
    let huge = op!(TextBatch { batch_size: 1, vocab, lines, line_counts: [i64::MAX, 3] })?;
    assert!(error(huge).contains("must add up to the 2"));
    assert!(error(op!(TextBatch { batch_size: 1, fields: ["target"] })?).contains("one source"));
    assert!(error(op!(TextBatch { batch_size: 1 })?).contains("need a vocabulary"));
    Ok(())
}
