//! The values of C++ arguments: literals, named constants, and strings joined from those.

use std::collections::HashMap;
use std::ops::Range;

use super::{Error, Rule, Token, place, take};
use crate::limits::MAX_NESTING;
use crate::read::grammar::unescape;
use crate::read::{Argument, Diagnostic, Text};

/// The bytes of source that one argument may stand for, since constants can double each other.
const MAX_SOURCE_BYTES: usize = 1 << 22;

/// Calls whose value is their arguments, joined.
const JOINERS: [&str; 6] =
    ["StrCat", "StringPiece", "string", "string_view", "to_string", "tstring"];

/// Functions of TensorFlow's library, whose headers do not show what they return.
const TENSORFLOWS: [(&str, &str); 7] = [
    ("GetPaddingAttrString", "padding: {'SAME', 'VALID'}"),
    ("GetPaddingAttrStringWithExplicit", "padding: {'SAME', 'VALID', 'EXPLICIT'}"),
    ("GetExplicitPaddingsAttrString", "explicit_paddings: list(int) = []"),
    ("GetConvnetDataFormatAttrString", "data_format: {'NHWC', 'NCHW'} = 'NHWC'"),
    ("GetConvnet3dDataFormatAttrString", "data_format: {'NDHWC', 'NCDHW'} = 'NDHWC'"),
    (
        "GetConvnetDataFormat2D3DAttrString",
        "data_format: {'NHWC', 'NCHW', 'NDHWC', 'NCDHW'} = 'NHWC'",
    ),
    ("GetMirrorPadModeAttrString", "mode: {'REFLECT', 'SYMMETRIC'}"),
];

type Tokens<'a> = &'a [Token<'a>];

/// The constants that a file has defined so far.
#[derive(Default)]
pub(super) struct Constants<'a> {
    definitions: HashMap<&'a str, Vec<Definition<'a>>>,
    /// The names of each open namespace or class, or none for a block of code.
    scopes: Vec<Option<Vec<&'a str>>>,
    /// The functions that a header may have declared, and what they return.
    library: &'static [(&'static str, &'static str)],
    /// What the current statement has said.
    is_const: bool,
    next_scope: Option<Vec<&'a str>>,
}

struct Definition<'a> {
    scope: Vec<&'a str>,
    /// From the start of its value to the end of the file.
    value: Tokens<'a>,
}

/// Takes a name such as `a::b`.
pub(super) fn path<'a>(rest: &mut Tokens<'a>) -> Vec<&'a str> {
    let mut names = Vec::new();
    while (take(rest, &[":", ":"]) || names.is_empty())
        && let Some(word) = rest.first().filter(|it| it.as_rule() == Rule::word)
    {
        names.push(word.as_str());
        *rest = &rest[1..];
    }
    names
}

impl<'a> Constants<'a> {
    pub fn new(has_headers: bool) -> Self {
        Self { library: if has_headers { &TENSORFLOWS } else { &[] }, ..Self::default() }
    }

    /// Takes at least one token that is no part of a chain.
    pub fn pass(&mut self, rest: &mut Tokens<'a>) {
        let Some(token) = rest.first() else { return };
        if token.as_rule() == Rule::word {
            let names = path(rest);
            match names[..] {
                ["const" | "constexpr"] => self.is_const = true,
                ["namespace" | "class" | "struct"] => self.next_scope = Some(path(rest)),
                ["extern"] => self.next_scope = Some(Vec::new()),
                _ => self.define(names, rest),
            }
            return;
        }
        *rest = &rest[1..];
        match token.as_str() {
            "{" => self.scopes.push(self.next_scope.take()),
            "}" => drop(self.scopes.pop()),
            "(" | ";" => {}
            _ => return,
        }
        (self.is_const, self.next_scope) = (false, None);
    }

    /// The namespaces and classes that are open, unless a block of code is.
    fn scope(&self) -> Option<Vec<&'a str>> {
        let scopes = Some(&self.scopes).filter(|it| it.len() <= MAX_NESTING)?;
        Some(scopes.iter().cloned().collect::<Option<Vec<_>>>()?.concat())
    }

    fn define(&mut self, mut names: Vec<&'a str>, mut value: Tokens<'a>) {
        let is_function = take(&mut value, &["(", ")", "{", "return"]);
        if !is_function {
            take(&mut value, &["[", "]"]);
            let is_given = take(&mut value, &["="])
                || value.first().is_some_and(|it| matches!(it.as_str(), "(" | "{"));
            if !(self.is_const && is_given) {
                return;
            }
        }
        if let (Some(name), Some(scope)) = (names.pop(), self.scope()) {
            let scope = [scope, names].concat();
            self.definitions.entry(name).or_default().push(Definition { scope, value });
        }
    }

    /// What a name means in a scope. With two candidates, as under `#if` and `#else`, that is unknown.
    fn find(&self, names: &[&str], scope: &[&str]) -> Option<&Definition<'a>> {
        let (name, qualifiers) = names.split_last()?;
        let all = self.definitions.get(*name)?;
        let within = |depth: usize| {
            let home = [&scope[..depth], qualifiers].concat();
            Some(all.iter().filter(|it| it.scope == home).collect::<Vec<_>>())
                .filter(|it| !it.is_empty())
        };
        // A `using` may have brought it in from anywhere.
        let anywhere = || all.iter().filter(|it| it.scope.ends_with(qualifiers)).collect();
        match (0..=scope.len()).rev().find_map(within).unwrap_or_else(anywhere)[..] {
            [only] => Some(only),
            _ => None,
        }
    }

    /// The value of these tokens, if there are any.
    pub fn argument(&self, tokens: Tokens<'a>) -> Result<Option<Argument<Range<usize>>>, Error> {
        let Some(first) = tokens.first() else { return Ok(None) };
        let mut value = Value { constants: self, parts: Vec::new(), cost: 0 };
        let (mut rest, scope) = (tokens, self.scope().unwrap_or_default());
        if value.sum(&mut rest, &scope, 0).is_none() || !rest.is_empty() {
            let code = tokens.iter().find(|token| !is_string(token)).unwrap_or(first);
            return Ok(Some(Argument::Code(place(code))));
        }
        if let [(number, None)] = value.parts[..]
            && let Ok(int) = number.as_str().parse()
        {
            return Ok(Some(Argument::Int(int)));
        }
        let spell = |(token, known): (&Token<'_>, Option<&str>)| {
            Ok((known.map_or_else(|| literal(token), |text| Ok(text.into()))?, place(token)))
        };
        let literals = value.parts.into_iter().map(spell).collect::<Result<Vec<_>, Error>>()?;
        Ok(Text::concat(literals).map(Argument::Text))
    }
}

/// The parts of a string that are being gathered. Each method gives none for other code.
struct Value<'c, 'a> {
    constants: &'c Constants<'a>,
    /// Literals, and calls with what they return.
    parts: Vec<(&'a Token<'a>, Option<&'static str>)>,
    cost: usize,
}

impl<'a> Value<'_, 'a> {
    fn sum(&mut self, rest: &mut Tokens<'a>, scope: &[&str], depth: usize) -> Option<()> {
        loop {
            self.term(rest, scope, Some(depth + 1).filter(|&depth| depth <= MAX_NESTING)?)?;
            take(rest, &[".", "c_str", "(", ")"]);
            take(rest, &[".", "data", "(", ")"]);
            let is_adjacent = rest.first().is_some_and(is_string);
            if !is_adjacent && !take(rest, &["+"]) {
                return Some(());
            }
        }
    }

    fn term(&mut self, rest: &mut Tokens<'a>, scope: &[&str], depth: usize) -> Option<()> {
        let first = rest.first()?;
        self.cost = Some(self.cost + first.as_str().len()).filter(|&it| it <= MAX_SOURCE_BYTES)?;
        if is_string(first) || first.as_str().parse::<u32>().is_ok() {
            self.parts.push((rest.split_off_first()?, None));
            return Some(());
        }
        let names = path(rest);
        if names.last().is_none_or(|name| JOINERS.contains(name)) {
            let close = if take(rest, &["("]) { ")" } else { take(rest, &["{"]).then_some("}")? };
            self.sum(rest, scope, depth)?;
            while names.last() == Some(&"StrCat") && take(rest, &[","]) {
                self.sum(rest, scope, depth)?;
            }
            return take(rest, &[close]).then_some(());
        }
        take(rest, &["(", ")"]);
        let Some(definition) = self.constants.find(&names, scope) else {
            let (_, text) =
                self.constants.library.iter().find(|(name, _)| Some(name) == names.last())?;
            self.parts.push((first, Some(text)));
            return Some(());
        };
        let mut value = definition.value;
        self.sum(&mut value, &definition.scope, depth)?;
        take(&mut value, &[";"]).then_some(())
    }
}

fn is_string(token: &Token<'_>) -> bool {
    matches!(token.as_rule(), Rule::string | Rule::raw_string)
}

fn literal(token: &Token<'_>) -> Result<String, Error> {
    let body = token.clone().into_inner().as_str();
    let error = |message| Diagnostic::new(place(token), message);
    match token.as_rule() {
        Rule::raw_string => Ok(body.replace("\r\n", "\n")),
        Rule::string => {
            let bytes = unescape(&body.replace("\\\r\n", "").replace("\\\n", ""))
                .map_err(|_| error("this string has an invalid escape"))?;
            String::from_utf8(bytes).map_err(|_| error("this string is not UTF-8"))
        }
        _ => Ok(token.as_str().into()),
    }
}
