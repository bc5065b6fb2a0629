//! Mistakes in a spec, as data for the compiler or the command line to render.

use std::fmt;
use std::ops::Range;

/// A mistake, and its place in the source.
#[derive(Clone, Debug)]
pub struct Diagnostic<S> {
    /// What is wrong, as one lowercase clause.
    pub message: String,
    /// How to mend it.
    pub help: Option<String>,
    /// The token at fault.
    pub at: S,
    /// Where in that token, if it is a string literal.
    pub excerpt: Option<Excerpt>,
}

/// A range within the value of one string literal.
#[derive(Clone, Debug)]
pub struct Excerpt {
    /// The literal's value, with escapes resolved.
    pub text: String,
    /// The bytes of `text` at fault.
    pub range: Range<usize>,
}

impl<S> Diagnostic<S> {
    /// A mistake in a whole token.
    pub fn new(at: S, message: impl Into<String>) -> Self {
        Self { message: message.into(), help: None, at, excerpt: None }
    }

    /// Adds how to mend it.
    pub fn help(self, help: impl Into<Option<String>>) -> Self {
        Self { help: help.into(), ..self }
    }
}

/// Draws a caret under the excerpt, for renderers that cannot point inside a literal.
impl<S> fmt::Display for Diagnostic<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const CONTEXT: usize = 60;
        f.write_str(&self.message)?;
        let Some(Excerpt { text, range }) = &self.excerpt else {
            return self.help.iter().try_for_each(|help| write!(f, "; {help}"));
        };
        let before = text[..range.start].rsplit('\n').next().unwrap_or_default();
        let before = &before[before.ceil_char_boundary(before.len().saturating_sub(CONTEXT))..];
        let after = text[range.start..].split('\n').next().unwrap_or_default();
        let after = &after[..after.floor_char_boundary(CONTEXT)];
        let margin = " ".repeat(before.chars().count());
        let carets = "^".repeat(after[..range.len().min(after.len())].chars().count().max(1));
        write!(f, "\n  {}\n  {margin}{carets}", [before, after].concat().replace('\t', " "))?;
        self.help.iter().try_for_each(|help| write!(f, " {help}"))
    }
}

impl Excerpt {
    /// The bytes at fault within `token`, the literal or doc comment as Rust or C++ spells it.
    pub fn range_in(&self, token: &str) -> Range<usize> {
        let start = self.offset_in(token, self.range.start, true);
        start..self.offset_in(token, self.range.end, false).max(start)
    }

    /// Walks the value and the token side by side, as far as byte `offset` of the value.
    fn offset_in(&self, token: &str, offset: usize, is_start: bool) -> usize {
        let (opening, has_escapes) = match token.find('"') {
            _ if token.starts_with('/') => (3, false),
            Some(quote) if token[..quote].ends_with('R') => {
                (token.find('(').unwrap_or(0) + 1, false)
            }
            Some(quote) => (quote + 1, !token.starts_with('r')),
            None => (0, false),
        };
        let mut rest = token.get(opening..).unwrap_or_default();
        for (index, wanted) in self.text.char_indices() {
            if index >= offset && !is_start {
                break;
            }
            // Skip what spells nothing: a line continuation, a CR, the space after `///`.
            while let Some(next) = rest.chars().next() {
                let is_escape = has_escapes && next == '\\';
                if is_escape && !rest[1..].starts_with(['\r', '\n']) || !is_escape && next == wanted
                {
                    break;
                }
                rest = &rest[next.len_utf8()..];
            }
            if index >= offset {
                break;
            }
            let is_escape = has_escapes && rest.starts_with('\\');
            let len = if is_escape { escape_len(rest) } else { wanted.len_utf8() };
            rest = rest.get(len..).unwrap_or_default();
        }
        token.len() - rest.len()
    }
}

fn escape_len(escape: &str) -> usize {
    match escape.as_bytes() {
        [_, b'u', b'{', ..] => escape.find('}').map_or(2, |end| end + 1),
        [_, b'x', ..] => 4,
        [_, b'u', ..] => 6,
        [_, b'U', ..] => 10,
        [_, digits @ ..] => {
            1 + digits.iter().take(3).take_while(|c| c.is_ascii_digit()).count().max(1)
        }
        [] => 0,
    }
}

/// A mistake within one spec string.
#[derive(Clone, Debug)]
pub(crate) struct Fault {
    pub range: Range<usize>,
    pub message: String,
    pub help: Option<String>,
}

impl Fault {
    pub fn new(range: Range<usize>, message: impl Into<String>) -> Self {
        Self { range, message: message.into(), help: None }
    }

    /// A consequence of a mistake that is reported elsewhere.
    pub fn silent() -> Self {
        Self::new(0..0, "")
    }

    pub fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    /// Offers the candidate nearest to `word`, if one is near.
    pub fn suggest<'a>(self, word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Self {
        Self { help: suggestion(word, candidates).or(self.help), ..self }
    }
}

pub(crate) fn suggestion<'a>(
    word: &str,
    candidates: impl IntoIterator<Item = &'a str>,
) -> Option<String> {
    let word = word.to_lowercase();
    let distance = |candidate: &str| strsim::osa_distance(&word, &candidate.to_lowercase());
    candidates
        .into_iter()
        .filter(|candidate| candidate.len().abs_diff(word.len()) <= 3)
        .map(|candidate| (distance(candidate), candidate))
        .filter(|&(distance, _)| distance <= word.len().div_ceil(3) && distance < word.len())
        .min_by_key(|&(distance, _)| distance)
        .map(|(_, nearest)| format!("did you mean `{nearest}`?"))
}
