//! Reads the two kinds of evaluation file: analogy questions, and word pairs with scores.

use std::path::Path;

use opwright::{Error, Result};

use crate::files::{self, MAX_HEADING_LINES};

/// Words are in upper case, since case does not count.
#[derive(Debug, PartialEq)]
pub(super) enum Questions {
    /// Each section's name and its questions.
    Analogies(Vec<(String, Vec<[String; 4]>)>),
    Pairs(Vec<([String; 2], f64)>),
}

pub(super) fn read(path: &Path) -> Result<Questions> {
    let text = files::read_text(path)?;
    let lines: Vec<_> =
        files::lines(&text).map(|(number, line)| (number, line, fields(line))).collect();
    let lines: Vec<_> = lines
        .into_iter()
        .filter(|(_, _, fields)| fields.first().is_some_and(|it| !it.starts_with('#')))
        .collect();
    let fault = |number: usize, line: &str, due: &str| {
        let line = &line[..line.floor_char_boundary(80)];
        Error::value(format!("{}, line {number}: expected {due}, found {line:?}", path.display()))
    };
    let is_section = |fields: &[&str]| fields[0].starts_with(':');
    let first_section = lines.iter().position(|(.., fields)| is_section(fields));
    let first_pair =
        lines.iter().take(MAX_HEADING_LINES + 1).position(|(.., fields)| pair(fields).is_some());

    if let (None, Some(first)) = (first_section, first_pair) {
        let pair = |(number, line, fields): &(usize, &str, Vec<&str>)| {
            pair(fields).ok_or_else(|| fault(*number, line, "two words and a score"))
        };
        let heading: Vec<_> =
            lines[..first].iter().map(|(number, _, fields)| (*number, fields.len())).collect();
        let first = files::broken_row(&heading, lines[first].2.len()).unwrap_or(first);
        return lines[first..].iter().map(pair).collect::<Result<_>>().map(Questions::Pairs);
    }
    let mut sections: Vec<(String, Vec<[String; 4]>)> = Vec::new();
    for (number, line, fields) in
        &lines[first_section.filter(|&first| first <= MAX_HEADING_LINES).unwrap_or(0)..]
    {
        if is_section(fields) {
            sections.push((fields.join(" ").trim_start_matches([':', ' ']).into(), Vec::new()));
            continue;
        }
        let due = if sections.is_empty() {
            "an analogy of four words, or two words and a score"
        } else {
            "four words"
        };
        let words = <[&str; 4]>::try_from(&fields[..]).map_err(|_| fault(*number, line, due))?;
        if sections.is_empty() {
            sections.push(("questions".into(), Vec::new()));
        }
        sections.last_mut().expect("there is one now").1.push(words.map(str::to_uppercase));
    }
    opwright::ensure!(!sections.is_empty(), "{} has no questions", path.display());
    Ok(Questions::Analogies(sections))
}

/// The fields that are not empty. A comma separates only where nothing else does.
fn fields(line: &str) -> Vec<&str> {
    let split = |separator: char| {
        let fields = line.split(separator).map(|field| field.trim().trim_matches('"'));
        fields.filter(|field| !field.is_empty()).collect::<Vec<_>>()
    };
    let has_decimal_comma = line.matches(',').count() == 1 && line.contains(' ');
    let separator = ['\t', ';', '|', ',']
        .into_iter()
        .find(|&it| line.contains(it) && !(it == ',' && has_decimal_comma));
    split(separator.unwrap_or(' '))
}

/// The score is the first number after the words: SimLex-999 has a part of speech before it.
fn pair(fields: &[&str]) -> Option<([String; 2], f64)> {
    let (words, rest) = fields.split_first_chunk::<2>()?;
    let number =
        |field: &&str| field.replace(',', ".").parse().ok().filter(|score: &f64| score.is_finite());
    Some((words.map(str::to_uppercase), rest.iter().find_map(number)?))
}
