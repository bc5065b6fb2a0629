//! Labels, scores and lists of ids, as people and programs write them.

use std::borrow::Cow;

use opwright::{Error, Result};

use crate::files::excerpt;

fn not_a(what: &str, text: &str) -> Error {
    Error::value(format!("{} is not {what}", excerpt(text)))
}

/// The text without the space around it, and with a typeset minus sign as a plain one.
fn tidy(text: &str) -> Cow<'_, str> {
    let text = text.trim();
    text.strip_prefix('\u{2212}').map_or(text.into(), |rest| format!("-{rest}").into())
}

/// An integer. A table that once had a gap in the column writes it as `3.0`.
pub(super) fn label(text: &str) -> Result<i64> {
    let digits = &*tidy(text);
    let digits = digits.strip_suffix(".0").or(digits.strip_suffix(",0")).unwrap_or(digits);
    digits.parse().map_err(|_| not_a("an integer", text))
}

/// A finite number, with a decimal point or a decimal comma.
pub(super) fn score(text: &str) -> Result<f32> {
    let number = tidy(text);
    if let Some((whole, fraction)) = number.trim_start_matches(['-', '+']).split_once(',')
        && fraction.len() == 3
        && matches!(whole.len(), 1..=3)
        && !whole.starts_with('0')
    {
        return Err(not_a("clear: its comma could mark decimals or thousands", text));
    }
    let value = number.parse().or_else(|_| number.replacen(',', ".", 1).parse());
    value.ok().filter(|value: &f32| value.is_finite()).ok_or_else(|| not_a("a finite number", text))
}

/// Adds the integers of a list such as `1 2`, `1,2` or `[1, 2]` to `ids`.
pub(super) fn id_list(text: &str, ids: &mut Vec<i32>) -> Result<()> {
    let list = text.trim();
    let list = list.strip_prefix('[').and_then(|it| it.strip_suffix(']')).unwrap_or(list);
    for id in list.split(|c: char| c == ',' || c.is_whitespace()).filter(|id| !id.is_empty()) {
        ids.push(id.parse().map_err(|_| not_a("an id", id))?);
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_spelling_gives_its_value() {
        assert_eq!([" 3", "+3", "3.0", "3,0", "−3"].map(label), [3, 3, 3, 3, -3].map(Ok));
        let scores = ["0.125", "0,125", "-1,5", "−1.5", "1e3", "1250,250"];
        assert_eq!(scores.map(score), [0.125, 0.125, -1.5, -1.5, 1e3, 1250.25].map(Ok));
        let mut ids = Vec::new();
        ["1 2", "3,4", " [5, -6] ", "[]", ""]
            .into_iter()
            .for_each(|it| id_list(it, &mut ids).unwrap());
        assert_eq!(ids, [1, 2, 3, 4, 5, -6]);
    }

    #[test]
    fn what_could_be_misread_is_refused() {
        assert!(
            ["", "3.5", "3.000", "1,000", "99999999999999999999"]
                .iter()
                .all(|it| label(it).is_err())
        );
        assert!(
            ["", "1,250", "-1,250", "1.250,5", "inf", "1e99"].iter().all(|it| score(it).is_err())
        );
    }
}
