//! Reads the two kinds of evaluation file: analogy questions, and word pairs with scores.

mod analogies;
mod pairs;

use std::path::{Path, PathBuf};

use op_io::{Blocks, Dialect, Encoding, Row, Table, file_name};
use opwright::bstr::ByteSlice;
use opwright::{Result, ensure};

use self::analogies::{analogy, is_section};
use self::pairs::is_pair;

/// A file of analogies or of word pairs, to [score](super::Model::score) a model on.
#[derive(Debug)]
pub struct Questions {
    pub(super) path: PathBuf,
    pub(super) kind: Kind,
}

impl Questions {
    /// Reads either kind.
    pub fn read(path: &Path, encoding: Encoding, dialect: Dialect) -> Result<Self> {
        Ok(Self { path: path.into(), kind: read(path, encoding, dialect)? })
    }

    /// The file.
    pub fn path(&self) -> &Path {
        &self.path
    }
}

/// Words are in upper case, since case does not count.
#[derive(Debug)]
pub(super) enum Kind {
    /// Each section's name and its questions.
    Analogies(Vec<(String, Vec<[String; 4]>)>),
    Pairs(Vec<([String; 2], f64)>),
}

fn read(path: &Path, encoding: Encoding, dialect: Dialect) -> Result<Kind> {
    let text = Blocks::open(path, encoding)?.read_all()?;
    let is_comment = |line: &[u8]| matches!(line.trim_ascii_start(), [b'#', ..] | [b'"', b'#', ..]);
    let lines =
        text.lines_with_terminator().map(|line| if is_comment(line) { b"\n" } else { line });
    let table = Table::of_words(path, lines.collect::<Vec<_>>().concat(), dialect, is_sound)?;
    let count = |test: fn(&Row) -> bool| table.sample().iter().filter(|row| test(row)).count();
    if count(is_section) == 0 && 2 * count(is_pair) > count(is_sound) {
        return pairs::read(table).map(Kind::Pairs);
    }
    let sections = analogies::read(table, dialect)?;
    ensure!(!sections.is_empty(), "{} has no questions", file_name(path));
    Ok(Kind::Analogies(sections))
}

fn word(cell: &[u8]) -> String {
    cell.to_str_lossy().trim_matches('"').replace("\"\"", "\"").to_uppercase()
}

fn is_sound(row: &Row) -> bool {
    is_pair(row) || analogy(row).is_some()
}
