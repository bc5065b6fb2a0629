//! The attrs and dims that an op has declared so far.

use super::diagnostic::Fault;
use super::grammar::{Node, fault};
use crate::{AttrDef, Str, names};

/// The names that the strings of one op can use.
#[derive(Default)]
pub(super) struct Names {
    pub attrs: Vec<AttrDef>,
    pub dims: Vec<Str>,
    /// Words of strings that did not parse. Failing to find one of these is no new mistake.
    pub lost: Vec<String>,
    /// Whether a whole clause was lost, which may have declared any name.
    pub is_incomplete: bool,
    /// Whether an unknown name is a new dim, as it is in an input.
    pub declares_dims: bool,
}

impl Names {
    pub fn attr(&self, name: &str) -> Option<usize> {
        self.attrs.iter().position(|attr| attr.name == name)
    }

    pub fn attr_names(&self) -> impl Iterator<Item = &str> {
        self.attrs.iter().map(|attr| &*attr.name)
    }

    /// Passes on the failure to find `name`, unless an earlier mistake explains it.
    pub fn unknown(&self, name: &str, fault: Fault) -> Fault {
        let name = name.trim_start_matches('.');
        if self.is_incomplete || self.lost.iter().any(|lost| lost == name) {
            Fault::silent()
        } else {
            fault
        }
    }

    /// The position of a dim, which is declared if need be and if `may_declare`.
    pub fn dim(&mut self, node: &Node<'_>, may_declare: bool) -> Result<usize, Fault> {
        self.dim_called(node.as_str(), node, may_declare)
    }

    /// The same for a group, whose name `node` spells without its dots.
    pub fn group(&mut self, node: &Node<'_>) -> Result<usize, Fault> {
        self.dim_called(&format!("..{}", node.as_str()), node, self.declares_dims)
    }

    fn dim_called(
        &mut self,
        name: &str,
        node: &Node<'_>,
        may_declare: bool,
    ) -> Result<usize, Fault> {
        if let Some(position) = self.dims.iter().position(|dim| dim == name) {
            return Ok(position);
        }
        if !names::is_item_name(name.trim_start_matches(['.', '?'])) {
            return Err(fault(node, "a dim's name must start with a letter"));
        }
        if may_declare && !self.lost.iter().any(|lost| lost == name && self.declares_dims) {
            self.dims.push(name.to_owned().into());
            return Ok(self.dims.len() - 1);
        }
        let known = self.dims.iter().map(|dim| &**dim).chain(self.attr_names());
        let fault = fault(node, format!("`{name}` is not an attr, and no input binds it"));
        Err(self.unknown(name, fault.suggest(name, known)))
    }
}
