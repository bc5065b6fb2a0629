//! One `REGISTER_OP(...)` chain, before its strings are parsed.

use super::diagnostic::{Fault, suggestion};
use super::{Diagnostic, Excerpt};
use crate::{Deprecation, Flag};

/// A string made of one or more literals, each with its place in the source.
#[derive(Clone, Debug)]
pub struct Text<S> {
    value: String,
    /// Each literal's offset in `value`. There is at least one.
    parts: Vec<(usize, S)>,
}

impl<S: Clone> Text<S> {
    /// The string of one literal.
    pub fn new(value: impl Into<String>, at: S) -> Self {
        Self { value: value.into(), parts: vec![(0, at)] }
    }

    /// Joins adjacent literals, if there are any.
    pub fn concat(literals: impl IntoIterator<Item = (String, S)>) -> Option<Self> {
        let mut text = Self { value: String::new(), parts: Vec::new() };
        for (value, at) in literals {
            text.parts.push((text.value.len(), at));
            text.value += &value;
        }
        (!text.parts.is_empty()).then_some(text)
    }

    /// The whole string.
    pub fn as_str(&self) -> &str {
        &self.value
    }

    /// The place of its first literal.
    pub fn at(&self) -> S {
        self.parts[0].1.clone()
    }

    pub(crate) fn error(&self, message: impl Into<String>) -> Diagnostic<S> {
        Diagnostic::new(self.at(), message)
    }

    /// Places a fault in the literal where it starts.
    pub(crate) fn locate(&self, Fault { range, message, help }: Fault) -> Diagnostic<S> {
        let next = self.parts.partition_point(|(start, _)| *start <= range.start);
        let (start, at) = self.parts[next - 1].clone();
        let end = self.parts.get(next).map_or(self.value.len(), |(start, _)| *start);
        let range = range.start - start..range.end.min(end) - start;
        let excerpt = Some(Excerpt { text: self.value[start..end].into(), range });
        Diagnostic { message, help, at, excerpt }
    }
}

/// An argument of a clause.
#[derive(Clone, Debug)]
pub enum Argument<S> {
    /// String literals.
    Text(Text<S>),
    /// An integer literal.
    Int(i32),
    /// Any other code.
    Code(S),
}

/// An op's name and clauses.
#[derive(Clone, Debug)]
pub struct Chain<S> {
    /// The op's name.
    pub name: Text<S>,
    pub(crate) inputs: Vec<Text<S>>,
    pub(crate) outputs: Vec<Text<S>>,
    pub(crate) saved: Vec<Text<S>>,
    pub(crate) attrs: Vec<Text<S>>,
    pub(crate) requirements: Vec<Text<S>>,
    pub(crate) doc: Option<Text<S>>,
    pub(crate) gradient: Option<Text<S>>,
    pub(crate) flags: Vec<Flag>,
    pub(crate) deprecation: Option<Deprecation>,
    pub(crate) has_shape_fn: bool,
    /// Whether a clause was lost to a mistake, so that other clauses may refer to nothing.
    pub(crate) is_incomplete: bool,
}

const TEXT_CLAUSES: [&str; 7] = ["Input", "Output", "Saved", "Attr", "Require", "Doc", "Gradient"];
/// Full types, which only TensorFlow's own graph passes heed.
const IGNORED_CLAUSES: [&str; 3] = ["SetTypeConstructor", "SetForwardTypeFn", "SetReverseTypeFn"];

impl<S: Clone> Chain<S> {
    /// A chain without clauses.
    pub fn new(name: Text<S>) -> Self {
        Self {
            name,
            inputs: Vec::new(),
            outputs: Vec::new(),
            saved: Vec::new(),
            attrs: Vec::new(),
            requirements: Vec::new(),
            doc: None,
            gradient: None,
            flags: Vec::new(),
            deprecation: None,
            has_shape_fn: false,
            is_incomplete: false,
        }
    }

    /// The op that its `Gradient` clause names.
    pub fn gradient(&self) -> Option<&str> {
        self.gradient.as_ref().map(Text::as_str)
    }

    /// Adds the clause `.name(arguments)`, whose name stands `at` that place.
    pub fn clause(
        &mut self,
        name: &str,
        at: S,
        arguments: &[Argument<S>],
    ) -> Result<(), Diagnostic<S>> {
        let is_repeat = match (name, arguments) {
            ("Input", [Argument::Text(text)]) => return push(&mut self.inputs, text),
            ("Output", [Argument::Text(text)]) => return push(&mut self.outputs, text),
            ("Saved", [Argument::Text(text)]) => return push(&mut self.saved, text),
            ("Attr", [Argument::Text(text)]) => return push(&mut self.attrs, text),
            ("Require", [Argument::Text(text)]) => return push(&mut self.requirements, text),
            ("Doc", [Argument::Text(text)]) => self.doc.replace(text.clone()).is_some(),
            ("Gradient", [Argument::Text(text)]) => self.gradient.replace(text.clone()).is_some(),
            ("Deprecated", [Argument::Int(version), Argument::Text(text)]) => {
                let explanation = text.value.clone().into();
                self.deprecation.replace(Deprecation { version: *version, explanation }).is_some()
            }
            ("SetShapeFn", [_, ..]) => std::mem::replace(&mut self.has_shape_fn, true),
            // TensorFlow has no flag of its own for this.
            ("SetDoNotOptimize", []) => return push(&mut self.flags, &Flag::Stateful),
            _ if IGNORED_CLAUSES.contains(&name) => false,
            _ => match Flag::ALL.iter().find(|(_, clause)| *clause == name) {
                Some((flag, ..)) if arguments.is_empty() => return push(&mut self.flags, flag),
                _ => {
                    self.is_incomplete = true;
                    return Err(misuse(name, at, arguments));
                }
            },
        };
        self.is_incomplete |= is_repeat;
        match name {
            _ if !is_repeat => Ok(()),
            "Doc" => Err(Diagnostic::new(at, "this op already has docs")),
            _ => Err(Diagnostic::new(at, format!("this op already has a `{name}` clause"))),
        }
    }
}

fn push<T: Clone, E>(items: &mut Vec<T>, item: &T) -> Result<(), E> {
    items.push(item.clone());
    Ok(())
}

fn misuse<S: Clone>(name: &str, at: S, arguments: &[Argument<S>]) -> Diagnostic<S> {
    let flags = [&Flag::ALL.map(|(_, clause)| clause)[..], &["SetDoNotOptimize"]].concat();
    let takes = match name {
        "Deprecated" => "a version number and a string literal",
        "SetShapeFn" => "a function",
        _ if TEXT_CLAUSES.contains(&name) => "one string literal",
        _ if flags.contains(&name) => "no arguments",
        _ => {
            let known =
                [&TEXT_CLAUSES[..], &IGNORED_CLAUSES, &flags, &["Deprecated", "SetShapeFn"]];
            let is_macro = !name.contains(char::is_lowercase);
            let help = is_macro.then(|| "macros are not expanded, so write out its clauses".into());
            let help = suggestion(name, known.concat()).or(help);
            return Diagnostic::new(at, format!("unknown clause `{name}`")).help(help);
        }
    };
    let message = format!("`{name}` takes {takes}");
    match arguments.iter().find(|argument| matches!(argument, Argument::Code(_))) {
        Some(Argument::Code(code)) => Diagnostic::new(code.clone(), message)
            .help("macros and calls are not evaluated, so write out the value".to_owned()),
        _ => Diagnostic::new(at, message),
    }
}
