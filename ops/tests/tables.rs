//! Counts, word pairs, analogies and columns, as pandas, R and Excel save them.

use std::path::Path;

use ops::candidate_sampling::read_counts;
use ops::files::{Dialect, Encoding};
use ops::text::TextBatch;
use ops::word2vec::{Evaluation, Model, Questions};
use opwright::ndarray::{Array2, array};
use opwright::{Result, Strings, op};

fn with_file<T>(content: &str, read: impl FnOnce(&Path) -> Result<T>) -> Result<T> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, content).unwrap();
    read(file.path())
}

fn dialect(separator: &str, header: Option<bool>, decimal: &str) -> Dialect {
    Dialect::new(separator, header, decimal).unwrap()
}

/// A table as programs save it. Cells that start with a digit are numbers.
fn as_saved(rows: &[&[&str]]) -> Vec<String> {
    let save = |separator: &str,
                end: &str,
                cell: &dyn Fn(&str) -> String,
                index: &dyn Fn(usize) -> Option<String>| {
        let line = |(at, row): (usize, &&[&str])| {
            let cells: Vec<String> =
                index(at).into_iter().chain(row.iter().map(|it| cell(it))).collect();
            cells.join(separator) + end
        };
        rows.iter().enumerate().map(line).collect::<String>()
    };
    let is_number = |cell: &str| cell.starts_with(|c: char| c.is_ascii_digit());
    let plain = |cell: &str| cell.to_owned();
    let quoted = |cell: &str| if is_number(cell) { cell.into() } else { format!("\"{cell}\"") };
    let pandas = |at: usize| Some(at.checked_sub(1).map_or(String::new(), |it| it.to_string()));
    let r_csv = |at: usize| Some(if at == 0 { "\"\"".into() } else { format!("\"{at}\"") });
    let r_table = |at: usize| (at > 0).then(|| format!("\"{at}\""));
    let excel = save(";", ";;\r\n", &|it| it.replace('.', ","), &|_| None);
    vec![
        save(",", "\n", &plain, &|_| None),
        save(",", "\n", &plain, &pandas),
        save("\t", "\r\n", &plain, &pandas),
        save(",", "\n", &|it| format!("\"{it}\""), &|_| None),
        save(",", "\n", &quoted, &r_csv),
        save(";", "\n", &|it| quoted(it).replace('.', ","), &r_csv),
        save("\t", "\n", &quoted, &r_table),
        format!("\u{feff}My table;;;;\r\n;;;;\r\n{excel};;;;\r\n"),
        format!("sep=|\r{}", save("|", "\r", &plain, &|_| None)),
        save(" ", "\n", &quoted, &r_table),
    ]
}

fn counts(content: &str, dialect: Dialect) -> Result<Vec<f32>> {
    with_file(content, |path| read_counts(path, dialect))
}

#[test]
fn counts_are_the_same_however_they_are_saved() {
    let last: &[&[&str]] = &[&["word", "total"], &["a", "1.5"], &["b", "2.125"], &["c", "40"]];
    let named: &[&[&str]] =
        &[&["word", "Count", "rank"], &["a", "1.5", "3"], &["b", "2.125", "2"], &["c", "40", "1"]];
    for content in [as_saved(last), as_saved(named)].concat() {
        assert_eq!(counts(&content, Dialect::default()), Ok(vec![1.5, 2.125, 40.0]), "{content}");
    }
    for content in [
        "\"a,1\nb,2\nc\",3\n",
        "count,word\n1,a\n2,b,c\n3,d\n",
        "n,word,total\n7,a,1\n8,b,2\n9,c,3",
        "word,n\n1,000,1\n,,2\nc,3\n",
        "word,count,tag\na,1,x\nb,2,\nc,3,y",
    ] {
        assert_eq!(counts(content, Dialect::default()), Ok(vec![1.0, 2.0, 3.0]), "{content}");
    }
}

#[test]
fn an_empty_count_is_never_taken_from_another_column() {
    for (content, line) in [
        ("word,id,count\na,7,1\nb,8,\nc,9,3\n", 3),
        ("word,count,rank\na,,7\nb,2,8\n", 2),
        ("a,7,1\nb,8,\nc,9,3\n", 2),
        ("a,NA\nb,2\n", 1),
        ("a,1x\nb,2\n", 1),
    ] {
        let error = counts(content, Dialect::default()).unwrap_err().to_string();
        assert!(error.contains(&format!("line {line}: ")), "{content}: {error}");
    }
}

#[test]
fn the_user_can_settle_what_a_file_leaves_open() {
    assert_eq!(counts("a;1,200\nb;7\n", dialect("", None, ",")), Ok(vec![1.2, 7.0]));
    assert_eq!(counts("a;1,200\nb;7\n", dialect("", None, ".")), Ok(vec![1200.0, 7.0]));
    assert_eq!(counts("a;1,200\nb;2,5\n", dialect(",", None, "")), Ok(vec![200.0, 5.0]));
    assert_eq!(counts("1,5\n2,5\n", dialect("", None, ",")), Ok(vec![1.5, 2.5]));
    assert_eq!(counts("a,\"1,200\"\nb,7\n", dialect("", None, ",")), Ok(vec![1.2, 7.0]));
    assert_eq!(counts("a:1\nb:2\n", dialect(":", None, "")), Ok(vec![1.0, 2.0]));
    assert_eq!(counts(",0\na,1\n", dialect("", Some(true), "")), Ok(vec![1.0]));
    assert!(counts("word,count\na,1\n", dialect("", Some(false), "")).is_err());
    assert!(Dialect::new("ab", None, "").is_err() && Dialect::new("", None, ";").is_err());
}

fn evaluate(content: &str, dialect: Dialect) -> Result<Evaluation> {
    let words = ["car", "auto", "gem", "noon", "0", "1", "2", "3"];
    let vectors = Array2::from_shape_fn((8, 2), |(row, at)| [1.0, (row % 4) as f32][at]);
    let model = Model::new(Strings::from_iter(words), vectors.into())?;
    with_file(content, |path| model.score(Questions::read(path, Encoding::default(), dialect)?, 99))
}

#[test]
fn pairs_score_the_same_however_they_are_saved() {
    let pairs = |header: &'static [&str], rows: [[&'static str; 2]; 3]| {
        let scores = ["3.92", "2.125", "0.5"];
        let row = |at: usize| [&rows[at][..], &[scores[at], ["1", "9", "4"][at]]].concat();
        as_saved(&[header, &row(0), &row(1), &row(2)])
    };
    let header = &["word1", "word2", "similarity", "sd"];
    let mut files = pairs(header, [["car", "auto"], ["car", "gem"], ["car", "noon"]]);
    files.extend(pairs(header, [["0", "1"], ["0", "2"], ["0", "3"]]));
    files.extend(
        [
            "id,a,b,score\n17,car,auto,3\n4,car,gem,2\n9,car,noon,1\n",
            ",Unnamed: 0,a,b,score\n0,0,car,auto,3\n1,1,car,gem,2\n2,2,car,noon,1\n",
            ",0,1,2\n0,car,auto,3\n1,car,gem,2\n2,car,noon,1\n",
            "0,car,auto,3\n1,car,gem,2\n2,car,noon,1\n",
            "Word 1,Word 2,Human (mean),1,2\ncar,auto,3,1,1\ncar,gem,2,5,5\ncar,noon,1,2,2\n",
            "car auto\t3 1 1\ncar\tgem 2 5\ncar  noon 1\n",
        ]
        .map(String::from),
    );
    for content in files {
        let due = Evaluation::Pairs { spearman: 1.0, used: 3, skipped: 0 };
        assert_eq!(evaluate(&content, Dialect::default()), Ok(due), "{content}");
    }
}

#[test]
fn a_pair_without_its_score_is_refused() {
    let rest = "car,gem,2,0.1\ncar,noon,1,0.2\n";
    for (content, line) in [
        (format!("w1,w2,score,sd\ncar,auto,,0.5\n{rest}"), 2),
        (format!("w1,w2,score,sd\n{rest}car,auto,,0.5\n"), 4),
        (format!("w1,w2,score,sd\n{rest}car,,3,0.5\n"), 4),
        (format!("w1,w2,score,sd\n{rest}car,auto,0.5\n").replace(',', " "), 4),
        (format!("w1,w2,score,sd\n{rest}car,auto,3,92,0.5\n"), 4),
        (format!("car,auto,,0.5\n{rest}"), 1),
        ("car,auto,n/a\ncar,gem,2\ncar,noon,1\n".into(), 1),
        ("car,auto,inf\ncar,gem,2\ncar,noon,1\n".into(), 1),
        ("car,auto,#DIV/0!\ncar,gem,2\ncar,noon,1\n".into(), 1),
        ("car,auto,\ncar,gem,2\ncar,noon,1\n".into(), 1),
    ] {
        let error = evaluate(&content, Dialect::default()).unwrap_err().to_string();
        assert!(error.contains(&format!("line {line}: expected two words and a score")), "{error}");
    }
}

#[test]
fn analogies_are_the_same_however_they_are_saved() {
    let rows: [&[&str]; 3] =
        [&["w1", "w2", "w3", "w4"], &["car", "auto", "gem", "noon"], &["x", "y", "z", "car"]];
    let due = evaluate("car auto gem noon\nx y z car\n", Dialect::default()).unwrap();
    for content in as_saved(&rows) {
        assert_eq!(evaluate(&content, Dialect::default()).as_ref(), Ok(&due), "{content}");
    }
    let named = "from,to,query,answer\ncar,auto,gem,noon\nx,y,z,car\n";
    assert_eq!(evaluate(named, dialect("", Some(true), "")), Ok(due));
}

/// A column of scores, or with the name `""` a file of them.
fn scores(content: &str, column: &str, header: &str, decimal: &str) -> Result<Vec<f32>> {
    with_file(content, |path| {
        let (files, columns) = ([path], [column]);
        let op =
            op!(TextBatch { batch_size: 99, fields: ["score"], files, columns, header, decimal })?;
        Ok(op.kernel()?.run(&array![])?.scores.into_iter().collect())
    })
}

#[test]
fn a_column_is_the_same_however_it_is_saved() {
    let mut files = as_saved(&[&["text", "my score"], &["a", "1.5"], &["b", "2.125"]]);
    files.push("\"text\",\"my.score\"\n\"a\",1.5\n\"b\",2.125\n".into());
    for content in files {
        assert_eq!(scores(&content, "my score", "auto", ""), Ok(vec![1.5, 2.125]), "{content}");
    }
    for content in ["1,5\n2,125\n", "score\n1.5\n2.125\n", "My scores\n\n\"x\"\n1.5\n\"2.125\"\n\n"]
    {
        assert_eq!(scores(content, "", "auto", ""), Ok(vec![1.5, 2.125]), "{content}");
    }
    assert_eq!(scores("0\n1.5\n", "", "yes", ""), Ok(vec![1.5]));
    assert_eq!(scores("t,s\na,1.5\n", "#1", "yes", ""), Ok(vec![1.5]));
    for (content, column, message) in [
        (",score\n0,5\n1,3\n", "", "line 1: \",score\" is not a finite number"),
        ("t s u\na 1 2\n 3 4\n", "s", "line 3: cut at ' ', the row has 2 cells"),
        ("NA\n1\n", "", "line 1: \"NA\" is not a finite number"),
        ("1;2|3\n4;5|6\n", "#0", "both ';' and '|' could separate its cells"),
    ] {
        let error = scores(content, column, "auto", "").unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn every_reader_has_one_rule_for_a_mark_before_three_digits() {
    for (others, value) in [
        (["0,5", "900"], Some(1.2)),
        (["1,000,000", "900"], Some(1200.0)),
        (["2,400.5", "900"], Some(1200.0)),
        (["7", "900"], None),
        (["0.5", "900"], None),
    ] {
        let [one, two] = others;
        let table = format!("car;auto;1,200\ncar;gem;{one}\ncar;noon;{two}\n");
        let first = |values: Result<Vec<f32>>| values.map(|it| it[0]).ok();
        assert_eq!(first(counts(&table, Dialect::default())), value, "{table}");
        assert_eq!(first(scores(&table, "#2", "auto", "")), value, "{table}");
        let clean = value.map(|value| table.replace("1,200", &value.to_string()));
        let due = clean.map(|clean| evaluate(&clean, Dialect::default()).unwrap());
        assert_eq!(evaluate(&table, Dialect::default()).ok(), due, "{table}");
    }
    assert_eq!(scores("1,200\n7\n", "", "auto", "."), Ok(vec![1200.0, 7.0]));
}

#[test]
fn a_long_table_keeps_its_order_its_line_numbers_and_one_decimal_mark() {
    let rows: String = (0..90_000).map(|row| format!("\"w;{row}\";{row}\n\n")).collect();
    let due: Vec<f32> =
        [1.2].into_iter().chain((0..90_000).map(|it| it as f32)).chain([0.5]).collect();
    assert!(counts(&format!("a;1,200\n{rows}\";0,5\n"), Dialect::default()) == Ok(due));
    let error = counts(&format!("{rows}z;many\n"), Dialect::default()).unwrap_err();
    assert!(error.to_string().contains("line 180001: \"z;many\""), "{error}");
}
