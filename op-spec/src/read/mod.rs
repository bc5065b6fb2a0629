//! From source text to checked [`OpDef`]s.
//!
//! A front end (`cpp`, `rust`, or `proto`'s reader) collects each op's strings in a [`Chain`].
//! [`check`] then parses and validates them, the same way for all three. `S` is the front end's
//! idea of a place in the source, which each [`Diagnostic`] hands back.

#[cfg(feature = "cpp")]
pub mod cpp;
#[cfg(feature = "rust")]
pub mod rust;

mod arg;
mod attr;
mod chain;
mod default;
mod diagnostic;
mod doc;
mod expr;
mod gradient;
mod grammar;
mod links;
mod op;
mod scope;
mod shape;

use std::collections::HashMap;

pub use chain::{Argument, Chain, Text};
pub use diagnostic::{Diagnostic, Excerpt};
#[cfg(feature = "proto")]
pub(crate) use doc::descriptions;

use crate::OpDef;

/// What became of one chain: its op, or all of its mistakes.
///
/// The list of mistakes is empty if the front end has reported them already.
pub type Verdict<S> = Result<OpDef, Vec<Diagnostic<S>>>;

/// Parses and validates the chains of one block or file, giving a verdict on each.
pub fn check<S: Clone>(chains: &[Chain<S>]) -> Vec<Verdict<S>> {
    let mut verdicts: Vec<_> = chains.iter().map(op::read).collect();
    let mut positions = HashMap::new();
    for (position, chain) in chains.iter().enumerate() {
        if *positions.entry(chain.name.as_str()).or_insert(position) != position {
            let fault = chain.name.error(format!("op `{}` is declared twice", chain.name.as_str()));
            verdicts[position] = Err(vec![fault]);
        }
    }
    let mut pairs = Vec::new();
    for (position, chain) in chains.iter().enumerate() {
        let (Some(name), Ok(forward)) = (&chain.gradient, &verdicts[position]) else { continue };
        let partner = positions.get(name.as_str()).copied();
        let resolved = match partner.map(|partner| &verdicts[partner]) {
            Some(Ok(backward)) => gradient::resolve(forward, backward, chain.has_shape_fn),
            Some(Err(_)) => continue,
            None => Err(vec![format!("this block declares no op `{}`", name.as_str())]),
        };
        verdicts[position] = match resolved {
            Ok(gradient) => Ok(OpDef { gradient: Some(gradient), ..forward.clone() }),
            Err(faults) => Err(faults.into_iter().map(|fault| name.error(fault)).collect()),
        };
        pairs.extend(partner.map(|partner| (position, partner, name)));
    }
    for (position, partner, name) in pairs {
        if let (Ok(forward), Ok(backward)) = (&verdicts[position], &verdicts[partner])
            && let Some(fault) = gradient::check_second(forward, backward)
        {
            verdicts[position] = Err(vec![name.error(fault)]);
        }
    }
    verdicts
}

/// Checks `chains`, and adds their mistakes to those that the front end found.
pub fn check_all<S: Clone>(chains: &[Chain<S>], errors: &mut Vec<Diagnostic<S>>) -> Vec<OpDef> {
    let op = |verdict: Verdict<S>| verdict.map_err(|faults| errors.extend(faults)).ok();
    check(chains).into_iter().filter_map(op).collect()
}
