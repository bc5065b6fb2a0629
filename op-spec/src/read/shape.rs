//! Reads the shape of an input or an output.

use super::diagnostic::Fault;
use super::expr;
use super::grammar::{Node, Rule, children, fault, first_child};
use super::scope::Names;
use crate::{AttrKind, DimRule, Expr, Role, Scope, Value};

pub(super) fn read(node: &Node<'_>, role: Role, names: &mut Names) -> Result<Vec<DimRule>, Fault> {
    let is_input = role == Role::Input;
    let mut rule: Vec<DimRule> = Vec::new();
    for node in children(node) {
        let item = match node.as_rule() {
            Rule::group => match names.attr(&node.as_str()[2..]) {
                Some(attr) if names.attrs[attr].type_name() == "list(int)" => DimRule::Listed(attr),
                _ => DimRule::Group(names.dim(&node, is_input)?),
            },
            Rule::broadcast => broadcast(&node, names)?,
            Rule::unknown if node.as_str() == "?" => DimRule::Any,
            Rule::unknown if is_input => {
                let help = format!("an input binds a plain name: `{}`", &node.as_str()[1..]);
                return Err(fault(&node, "only outputs can share an unknown size").help(help));
            }
            Rule::unknown => DimRule::Chosen(names.dim(&node, true)?),
            Rule::bound if is_input => {
                let help = "name the dim, and bound it in `.Require(...)`";
                return Err(
                    fault(&node, "only a size that the kernel chooses has a bound").help(help)
                );
            }
            Rule::bound => {
                let name = rule.pop().as_ref().and_then(DimRule::name);
                DimRule::Bounded(name, size(&first_child(&node), names)?)
            }
            _ => DimRule::Size(size(&node, names)?),
        };
        if is_input && item.is_group() && rule.iter().any(DimRule::is_group) {
            return Err(fault(&node, "an input's shape can have only one `..` group"));
        }
        rule.push(item);
    }
    Ok(rule)
}

fn broadcast(node: &Node<'_>, names: &mut Names) -> Result<DimRule, Fault> {
    let groups = children(node).map(|name| names.group(&name)).collect::<Result<Vec<_>, _>>()?;
    match groups.len() {
        1 => Err(fault(node, "`broadcast` takes two groups or more")),
        _ => Ok(DimRule::Broadcast(groups.into())),
    }
}

fn size(node: &Node<'_>, names: &mut Names) -> Result<Expr, Fault> {
    let size = expr::read(node, &[AttrKind::Int], names)?;
    if let Value::Int(..0) | Value::Undefined = size.eval(Scope { attrs: &[], dims: &[] }) {
        return Err(fault(node, "this is not a size").help("`?` stands for any size"));
    }
    Ok(size)
}
