//! Reads files of specs, in any of the four formats.

use std::collections::HashMap;
use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use op_spec::OpDef;
use op_spec::proto::OpList;
use op_spec::read::{self, Diagnostic};
use proc_macro2::TokenStream;

use crate::report::{self, Listing};

type Errors = Vec<Diagnostic<Range<usize>>>;

/// A checked op.
pub struct Spec {
    pub def: OpDef,
    /// The argument of its `SetShapeFn`, if it was written in Rust.
    pub shape_fn: Option<TokenStream>,
}

pub fn defs(specs: Vec<Spec>) -> Vec<OpDef> {
    specs.into_iter().map(|spec| spec.def).collect()
}

/// The ops of all `files`. Every mistake in every file is reported before this fails.
pub fn load(files: &[PathBuf]) -> Result<Vec<Spec>> {
    let (mut all, mut homes, mut error_count) = (Vec::new(), HashMap::new(), 0);
    let mut fail = |message: String| {
        report::error(&message);
        error_count += 1;
    };
    let mut reported = 0;
    for path in files {
        let specs = load_file(path, &mut reported).unwrap_or_else(|error| {
            fail(format!("{error:#}"));
            Vec::new()
        });
        for spec in specs {
            match homes.insert(spec.def.name.clone(), path.display()) {
                Some(home) => fail(format!(
                    "op `{}` is declared in {home} and again in {}",
                    spec.def.name,
                    path.display()
                )),
                None => all.push(spec),
            }
        }
    }
    ensure!(
        error_count + reported == 0,
        "found {}",
        report::count(error_count + reported, "error")
    );
    ensure!(!all.is_empty(), "found no ops: expected `REGISTER_OP` chains or an OpList");
    Ok(all)
}

/// Adds the number of mistakes that it shows to `reported`.
fn load_file(path: &Path, reported: &mut usize) -> Result<Vec<Spec>> {
    let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
    let parse = match extension.to_str().unwrap_or_default() {
        "rs" => rust,
        "cc" | "cpp" | "cxx" | "cu" | "h" | "hpp" => cpp,
        "pbtxt" | "textproto" | "txtpb" => text_proto,
        "pb" | "binpb" => {
            let bytes =
                std::fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
            let list = OpList::from_bytes(&bytes)
                .map_err(|cause| anyhow!("{}: {cause}", path.display()))?;
            let mut errors = Vec::new();
            let ops = list.check(&mut errors);
            errors
                .iter()
                .for_each(|it| report::error(&format!("{}: op {}: {it}", path.display(), it.at)));
            *reported += errors.len();
            return Ok(without_shape_fns(ops));
        }
        _ => bail!("{}: specs are read from .rs, .cc, .pbtxt and .pb files", path.display()),
    };
    let text = ops::files::read_text(path)?;
    let mut errors = Vec::new();
    let specs = parse(&text, &mut errors);
    errors.sort_by_key(|error| error.at.start);
    let listing = Listing::new(path, &text);
    errors.iter().for_each(|error| listing.error(error));
    *reported += errors.len();
    Ok(specs)
}

fn without_shape_fns(ops: Vec<OpDef>) -> Vec<Spec> {
    ops.into_iter().map(|def| Spec { def, shape_fn: None }).collect()
}

fn cpp(text: &str, errors: &mut Errors) -> Vec<Spec> {
    let chains = read::cpp::chains(text, errors);
    without_shape_fns(read::check_all(&chains, errors))
}

fn rust(text: &str, errors: &mut Errors) -> Vec<Spec> {
    let (mut specs, mut found) = (Vec::new(), Vec::new());
    let tokens = text.parse().unwrap_or_else(|error: proc_macro2::LexError| {
        let help = "look for an unclosed string or bracket; a raw string is `r\"...\"` here";
        found.push(Diagnostic::new(error.span(), "this is not valid Rust").help(help.to_owned()));
        TokenStream::new()
    });
    for body in read::rust::find_blocks(tokens) {
        let block = read::rust::block(body, &mut found);
        for (verdict, shape_fn) in read::check(&block.chains).into_iter().zip(block.shape_fns) {
            match verdict {
                Ok(def) => specs.push(Spec { def, shape_fn }),
                Err(faults) => found.extend(faults),
            }
        }
    }
    errors.extend(found.into_iter().map(|Diagnostic { message, help, at, excerpt }| Diagnostic {
        message,
        help,
        at: at.byte_range(),
        excerpt,
    }));
    specs
}

fn text_proto(text: &str, errors: &mut Errors) -> Vec<Spec> {
    let Ok(list) = OpList::from_text(text).map_err(|error| errors.push(error)) else {
        return Vec::new();
    };
    let mut found = Vec::new();
    let ops = list.check(&mut found);
    // The protobuf parser keeps no positions, so a mistake is shown at its op's name.
    errors.extend(found.into_iter().map(|Diagnostic { message, help, at: name, excerpt }| {
        let quoted = format!("\"{name}\"");
        let at = text.find(&quoted).map_or(0..0, |start| start..start + quoted.len());
        let item = excerpt.map_or(String::new(), |it| format!(" in `{}`", it.text));
        Diagnostic::new(at, format!("{message}{item}")).help(help)
    }));
    without_shape_fns(ops)
}
