//! Labels, scores and lists of ids.

use op_io::{Misread, Numbers, excerpt};
use opwright::{Error, Result};

fn refuse(text: &str, problem: &str) -> Error {
    Error::value(format!("{} {problem}", excerpt(text)))
}

pub(super) fn label(text: &str, numbers: &Numbers) -> Result<i64> {
    numbers.integer(text.as_bytes()).map_err(|it| refuse(text, it.problem("is not an integer")))
}

pub(super) fn score(text: &str, numbers: &Numbers) -> Result<f32> {
    let finite = |score: f32| score.is_finite().then_some(score).ok_or(Misread::NoNumber);
    let score = numbers.float(text.as_bytes()).and_then(finite);
    score.map_err(|it| refuse(text, it.problem("is not a finite number")))
}

/// Adds the integers of a list such as `1 2`, `1,2` or `[1, 2]` to `ids`.
pub(super) fn id_list(text: &str, ids: &mut Vec<i32>) -> Result<()> {
    let list = text.trim();
    let list = list.strip_prefix('[').and_then(|it| it.strip_suffix(']')).unwrap_or(list);
    for id in list.split(|c: char| c == ',' || c.is_whitespace()).filter(|id| !id.is_empty()) {
        ids.push(id.parse().map_err(|_| refuse(id, "is not an id"))?);
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn alone<T>(read: fn(&str, &Numbers) -> Result<T>) -> impl Fn(&str) -> Result<T> {
        move |text| read(text, &Numbers::default())
    }

    #[test]
    fn each_spelling_gives_its_value() {
        assert_eq!([" 3", "+3", "3.0", "3,0", "−3"].map(alone(label)), [3, 3, 3, 3, -3].map(Ok));
        let scores = ["0.125", "0,125", "-1,5", "−1.5", "1e3", "1250,250", "1.250,5"];
        assert_eq!(
            scores.map(alone(score)),
            [0.125, 0.125, -1.5, -1.5, 1e3, 1250.25, 1250.5].map(Ok)
        );
        let mut ids = Vec::new();
        ["1 2", "3,4", " [5, -6] ", "[]", ""]
            .into_iter()
            .for_each(|it| id_list(it, &mut ids).unwrap());
        assert_eq!(ids, [1, 2, 3, 4, 5, -6]);
    }

    #[test]
    fn what_could_be_misread_is_refused() {
        let labels = ["", "3.5", "3.000", "1,000", "99999999999999999999"].map(alone(label));
        assert!(labels.iter().all(Result::is_err));
        let scores = ["", "1,250", "-1,250", "1.25,5", "inf", "1e99"].map(alone(score));
        assert!(scores.iter().all(Result::is_err));
    }
}
