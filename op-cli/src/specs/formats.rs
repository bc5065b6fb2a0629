//! One file of specs: its ops, and its mistakes.

use std::path::{Path, PathBuf};

use annotate_snippets::Level;
use anyhow::{Result, anyhow, bail};
use op_io::{Blocks, Encoding};
use op_spec::proto::OpList;
use op_spec::read::{self, Chain, Diagnostic, cpp};
use proc_macro2::TokenStream;

use super::Spec;
use super::preprocessor::{Expansion, Preprocessor};
use crate::report::{self, Listing, Mistake};

/// Each op's name, and the op unless it has a mistake.
type Ops = Vec<(String, Option<Spec>)>;

pub struct File {
    pub ops: Ops,
    source: Source,
    errors: Vec<Mistake>,
    lost_docs: Vec<Mistake>,
}

/// What the places of mistakes refer to.
enum Source {
    Text(Listing),
    Expanded(Expansion),
    Binary,
}

impl File {
    pub fn read(path: &Path, preprocessor: &Preprocessor) -> Result<Self> {
        let (mut errors, mut lost_docs) = (Vec::new(), Vec::new());
        let mut cpp = |text: &str| {
            let scan = cpp::scan(text, preprocessor.is_on());
            (errors, lost_docs) = (scan.errors, scan.lost_docs);
            checked(&scan.chains, Vec::new(), &mut errors)
        };
        let (ops, source) = match &*op_io::extension(path) {
            "cc" | "cpp" | "cxx" | "cu" | "h" | "hpp" if preprocessor.is_on() => {
                let expansion = preprocessor.expand(path, listing(path)?)?;
                (cpp(expansion.text()), Source::Expanded(expansion))
            }
            "cc" | "cpp" | "cxx" | "cu" | "h" | "hpp" => from_text(path, cpp)?,
            "rs" => from_text(path, |text| rust(text, &mut errors))?,
            "pbtxt" | "textproto" | "txtpb" => {
                from_text(path, |text| text_proto(text, &mut errors))?
            }
            "pb" | "binpb" => (binary_proto(path, &mut errors)?, Source::Binary),
            _ => bail!("{}: specs are read from .rs, .cc, .pbtxt and .pb files", path.display()),
        };
        errors.sort_by_key(|error| error.at.start);
        Ok(Self { ops, source, errors, lost_docs })
    }

    pub fn headers(&self) -> Vec<PathBuf> {
        if let Source::Expanded(expansion) = &self.source { expansion.files() } else { Vec::new() }
    }

    /// Returns how many there are.
    pub fn show_errors(&self) -> usize {
        self.errors.iter().map(|error| self.show(Level::ERROR, error)).count()
    }

    /// Of the `wanted` ops, or else of all.
    pub fn show_lost_docs(&self, wanted: &[String]) {
        let is_about = |loss: &Mistake, name: &String| loss.message.contains(&format!("`{name}`"));
        for loss in &self.lost_docs {
            if wanted.is_empty() || wanted.iter().any(|name| is_about(loss, name)) {
                self.show(Level::WARNING, loss);
            }
        }
    }

    fn show(&self, level: Level<'_>, mistake: &Mistake) {
        match &self.source {
            Source::Text(listing) => listing.show(level, mistake),
            Source::Expanded(expansion) => expansion.show(level, mistake),
            Source::Binary => report::error(&mistake.message),
        }
    }
}

pub(super) fn listing(path: &Path) -> Result<Listing> {
    let blocks = Blocks::open(path, Encoding::default())?.expecting("specs, saved as UTF-8");
    Ok(Listing::new(path.display().to_string(), op_io::read_text(blocks)?))
}

fn from_text(path: &Path, parse: impl FnOnce(&str) -> Ops) -> Result<(Ops, Source)> {
    let listing = listing(path)?;
    Ok((parse(listing.text()), Source::Text(listing)))
}

fn checked<S: Clone>(
    chains: &[Chain<S>],
    shape_fns: Vec<Option<TokenStream>>,
    errors: &mut Vec<Diagnostic<S>>,
) -> Ops {
    let mut shape_fns = shape_fns.into_iter();
    let op = |(chain, verdict): (&Chain<S>, read::Verdict<S>)| {
        let (def, shape_fn) =
            (verdict.map_err(|faults| errors.extend(faults)).ok(), shape_fns.next().flatten());
        // An op whose gradient op has a mistake is left without it.
        let def = def.filter(|def| def.gradient.is_some() == chain.gradient().is_some());
        (chain.name.as_str().to_owned(), def.map(|def| Spec { def, shape_fn }))
    };
    chains.iter().zip(read::check(chains)).map(op).collect()
}

fn rust(text: &str, errors: &mut Vec<Mistake>) -> Ops {
    let (mut ops, mut found) = (Vec::new(), Vec::new());
    let tokens = text.parse().unwrap_or_else(|error: proc_macro2::LexError| {
        let help = "look for an unclosed string or bracket; a raw string is `r\"...\"` here";
        found.push(Diagnostic::new(error.span(), "this is not valid Rust").help(help.to_owned()));
        TokenStream::new()
    });
    for body in read::rust::find_blocks(tokens) {
        let block = read::rust::block(body, &mut found);
        ops.extend(checked(&block.chains, block.shape_fns, &mut found));
    }
    errors.extend(found.into_iter().map(|Diagnostic { message, help, at, excerpt }| Diagnostic {
        message,
        help,
        at: at.byte_range(),
        excerpt,
    }));
    ops
}

/// The places of a list's mistakes are the names of their ops.
fn listed(list: &OpList) -> (Ops, Vec<Diagnostic<String>>) {
    let mut found = Vec::new();
    let sound = list.check(&mut found).into_iter();
    let mut ops: Ops =
        sound.map(|def| (def.name.to_string(), Some(Spec { def, shape_fn: None }))).collect();
    ops.extend(found.iter().map(|error| (error.at.clone(), None)));
    (ops, found)
}

fn binary_proto(path: &Path, errors: &mut Vec<Mistake>) -> Result<Ops> {
    let list = OpList::from_bytes(&op_io::read_bytes(path)?);
    let (ops, found) = listed(&list.map_err(|cause| anyhow!("{}: {cause}", path.display()))?);
    let message = |it: &Diagnostic<String>| format!("{}: op {}: {it}", path.display(), it.at);
    errors.extend(found.iter().map(|it| Diagnostic::new(0..0, message(it))));
    Ok(ops)
}

fn text_proto(text: &str, errors: &mut Vec<Mistake>) -> Ops {
    let Ok(list) = OpList::from_text(text).map_err(|error| errors.push(error)) else {
        return Vec::new();
    };
    let (ops, found) = listed(&list);
    // The protobuf parser keeps no positions, so a mistake is shown at its op's name.
    errors.extend(found.into_iter().map(|Diagnostic { message, help, at: name, excerpt }| {
        let quoted = format!("\"{name}\"");
        let at = text.find(&quoted).map_or(0..0, |start| start..start + quoted.len());
        let item = excerpt.map_or(String::new(), |it| format!(" in `{}`", it.text));
        Diagnostic::new(at, format!("{message}{item}")).help(help)
    }));
    ops
}
