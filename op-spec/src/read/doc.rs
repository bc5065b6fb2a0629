//! Shares doc text out among an op and its attrs and args, by TensorFlow's rules.

use super::diagnostic::Fault;
use crate::print::doc_entry;
use crate::{OpDef, Str};

pub(super) fn apply(text: &str, op: &mut OpDef) -> Vec<Fault> {
    let offsets = text.split('\n').scan(0, |next, line| {
        Some((std::mem::replace(next, *next + line.len() + 1), line.trim_ascii_end()))
    });
    let lines: Vec<(usize, &str)> = offsets.skip_while(|(_, line)| line.is_empty()).collect();
    let Some(((_, summary), rest)) = lines.split_first() else { return Vec::new() };
    op.summary = (*summary).to_owned().into();

    let mut faults = Vec::new();
    for section in rest.chunk_by(|_, (_, line)| doc_entry(line).is_none()) {
        let (offset, first) = section[0];
        let lines = section.iter().map(|&(_, line)| line);
        let Some((name, opening)) = doc_entry(first) else {
            op.description =
                lines.collect::<Vec<_>>().join("\n").trim_matches('\n').to_owned().into();
            continue;
        };
        let text = entry_text(opening, &lines.skip(1).collect::<Vec<_>>());
        if let Some((_, description)) = descriptions(op).find(|(item, _)| *item == name) {
            *description = text.into();
            continue;
        }
        let message = format!("the docs describe `{name}`, which is no attr, input or output");
        let fault = Fault::new(offset..offset + name.len(), message)
            .help("to keep this line as prose, indent it or reword it");
        faults.push(fault.suggest(name, descriptions(op).map(|(item, _)| item)));
    }
    faults
}

/// Joins the lines of an entry, without the margin that its later lines share.
fn entry_text(opening: &str, later: &[&str]) -> String {
    let margin = |line: &&str| line.len() - line.trim_start_matches(' ').len();
    let shared = later.iter().filter(|line| !line.is_empty()).map(margin).min().unwrap_or(0);
    let later = later.iter().map(|line| line.get(shared..).unwrap_or_default());
    std::iter::once(opening).chain(later).collect::<Vec<_>>().join("\n").trim_matches('\n').into()
}

/// The name and the description of each arg and attr.
pub(crate) fn descriptions(op: &mut OpDef) -> impl Iterator<Item = (&str, &mut Str)> {
    let args = op.inputs.to_mut().iter_mut().chain(op.outputs.to_mut());
    let attrs = op.attrs.to_mut().iter_mut().map(|attr| (&*attr.name, &mut attr.description));
    args.map(|arg| (&*arg.name, &mut arg.description)).chain(attrs)
}
