//! Whether a new version of an op still serves the callers of an old one.
//!
//! These are TensorFlow's rules, and also what those miss: defaults, input names, shapes,
//! domains, `Require`s and gradients.

mod logic;
mod rules;

use std::collections::HashMap;

use crate::{ArgDef, ArgType, AttrDef, AttrValue, OpDef, Role, Str, print};

/// One sentence for each way in which `new` breaks a caller of `old`.
pub fn breaks(old: &[OpDef], new: &[OpDef]) -> Vec<String> {
    let new: HashMap<&str, &OpDef> = new.iter().map(|op| (&*op.name, op)).collect();
    let of_op = |old: &OpDef| match new.get(&*old.name) {
        None => vec![format!("op {} was removed", old.name)],
        Some(new) => {
            op_breaks(old, new).iter().map(|it| format!("op {}: {it}", old.name)).collect()
        }
    };
    old.iter().flat_map(of_op).collect()
}

fn op_breaks(old: &OpDef, new: &OpDef) -> Vec<String> {
    let mut breaks = Vec::new();
    for attr in old.attrs.iter() {
        match new.attr_index(&attr.name) {
            Some(index) => breaks.extend(attr_breaks(attr, &new.attrs[index])),
            None => breaks.push(format!("attr `{}` was removed", attr.name)),
        }
    }
    for attr in new.attrs.iter() {
        if old.attr_index(&attr.name).is_none() && attr.default.is_none() {
            breaks.push(format!("attr `{}` is new and has no default", attr.name));
        }
    }
    let mut pairs = Vec::new();
    for role in [Role::Input, Role::Output] {
        let (before, after) = (slots(old, old, role), slots(new, old, role));
        if before.len() != after.len() {
            let list =
                |op: &OpDef| print::join(visible(op, role).iter().map(|arg| print::arg(op, arg)));
            breaks.push(format!("the {role}s changed from ({}) to ({})", list(old), list(new)));
            continue;
        }
        for (before, after) in before.iter().zip(&after) {
            breaks.extend(slot_breaks(role, before, after));
            pairs.push((role, before.arg, after.arg));
        }
    }
    // Shapes can be compared only once the args are known to correspond.
    if pairs.len() == slots(old, old, Role::Input).len() + slots(old, old, Role::Output).len() {
        breaks.extend(rules::breaks(old, new, &pairs));
    }
    breaks.extend(order_break(old, new));
    breaks.extend(gradient_breaks(old, new));
    breaks.dedup();
    breaks
}

/// Callers never see what is saved, so that may change.
fn visible(op: &OpDef, role: Role) -> &[ArgDef] {
    if role == Role::Input { &op.inputs } else { op.results() }
}

/// Python takes the optional inputs after the others, so one that becomes optional may move.
fn order_break(old: &OpDef, new: &OpDef) -> Option<String> {
    let is_optional =
        |op: &OpDef, name| op.inputs.iter().any(|it| it.name == name && it.is_optional());
    let moved = old.inputs.iter().enumerate().find(|(position, input)| {
        let mut later = old.inputs[position + 1..].iter();
        let is_passed = later.any(|it| !is_optional(new, it.name.clone()))
            || old.parameters().iter().any(|it| it.1.default.is_none());
        !input.is_optional() && is_optional(new, input.name.clone()) && is_passed
    });
    moved.map(|(_, input)| {
        format!("input `{}` is now optional, which moves it among Python's parameters", input.name)
    })
}

fn gradient_breaks(old: &OpDef, new: &OpDef) -> Vec<String> {
    let (was, now) = match (&old.gradient, &new.gradient) {
        (None, _) => return Vec::new(),
        (Some(was), None) => return vec![format!("its gradient {} was removed", was.op)],
        (Some(was), Some(now)) => (was, now),
    };
    let is_lost = |name: &&Str| !now.covered().any(|it| new.inputs[it].name == **name);
    let lost = was.covered().map(|it| &old.inputs[it].name).filter(is_lost);
    let rows = (was.has_rows() && !now.has_rows())
        .then(|| "its gradient is no longer in rows, so `sparse` is gone".into());
    lost.map(|name| format!("input `{name}` no longer has a gradient")).chain(rows).collect()
}

fn attr_breaks(old: &AttrDef, new: &AttrDef) -> Vec<String> {
    let name = &old.name;
    if old.type_name() != new.type_name() {
        return vec![format!(
            "attr `{name}` changed type from {} to {}",
            old.type_name(),
            new.type_name()
        )];
    }
    let mut breaks = Vec::new();
    let lost: Vec<AttrValue> =
        old.allowed.iter().filter(|it| !new.allowed.contains(it)).cloned().collect();
    match (&*old.allowed, &*new.allowed) {
        (_, []) => {}
        ([], set) => breaks.push(format!("attr `{name}` is now limited to {}", print::set(set))),
        _ if lost.is_empty() => {}
        _ => breaks.push(format!("attr `{name}` no longer allows {}", print::set(&lost))),
    }
    match (old.minimum, new.minimum) {
        (None, Some(now)) => breaks.push(format!("attr `{name}` now has a minimum of {now}")),
        (Some(was), Some(now)) if now > was => {
            breaks.push(format!("the minimum of attr `{name}` rose from {was} to {now}"));
        }
        _ => {}
    }
    match (&old.default, &new.default) {
        (Some(was), None) => {
            breaks.push(format!("attr `{name}` lost its default of {}", print::value(was)))
        }
        (Some(was), Some(now)) if was != now => {
            let (was, now) = (print::value(was), print::value(now));
            breaks.push(format!("the default of attr `{name}` changed from {was} to {now}"));
        }
        _ => {}
    }
    breaks
}

/// One position among the inputs or the outputs, as an old caller meets it.
struct Slot<'a> {
    arg: &'a ArgDef,
    /// Its type, in which old attrs stand by name and new ones by their defaults.
    ty: String,
    /// Whether it is one tensor of a list whose length is a new attr's default.
    is_spread: bool,
}

fn slots<'a>(op: &'a OpDef, old: &OpDef, role: Role) -> Vec<Slot<'a>> {
    // More tensors than this cannot match an old op, whatever their number.
    const MOST: i64 = crate::limits::MAX_ITEMS as i64 + 1;
    let new_default = |attr: usize| {
        op.attrs[attr].default.as_ref().filter(|_| old.attr_index(&op.attrs[attr].name).is_none())
    };
    let dtype_name =
        |value: &AttrValue| value.as_dtype().map_or("", |dtype| dtype.name()).to_owned();
    let mut slots = Vec::new();
    // An old caller leaves out a new optional input. A new output changes what a call returns.
    let is_new = |arg: &ArgDef| old.inputs.iter().all(|it| it.name != arg.name);
    let is_left_out = |arg: &ArgDef| role == Role::Input && arg.is_optional() && is_new(arg);
    for arg in visible(op, role).iter().filter(|arg| !is_left_out(arg)) {
        let (mut types, mut is_spread) = match (arg.ty, arg.ty.attr().and_then(new_default)) {
            (ArgType::Fixed(dtype), _) => (vec![dtype.to_string()], false),
            (ArgType::Acc(_), Some(default)) => {
                (default.as_dtype().iter().map(|it| it.acc().to_string()).collect(), false)
            }
            (ArgType::Acc(attr), None) => (vec![format!("acc({})", op.attrs[attr].name)], false),
            (_, Some(default)) => {
                (default.elements().iter().map(dtype_name).collect(), arg.is_list())
            }
            (ArgType::Attr(attr) | ArgType::AttrList(attr), None) => {
                (vec![op.attrs[attr].name.to_string()], false)
            }
        };
        if let Some(count) = arg.count {
            let len = new_default(count).and_then(AttrValue::as_int);
            is_spread = len.is_some();
            types = match len {
                Some(len) => vec![types[0].clone(); len.min(MOST) as usize],
                None => vec![format!("{} * {}", op.attrs[count].name, types[0])],
            };
        }
        slots.extend(types.into_iter().map(|ty| Slot { arg, ty, is_spread }));
    }
    slots
}

fn slot_breaks(role: Role, old: &Slot<'_>, new: &Slot<'_>) -> Vec<String> {
    let (name, now) = (&old.arg.name, &new.arg.name);
    let mut breaks = Vec::new();
    // Several inputs may merge into one list, which cannot keep all of their names.
    if name != now && !(role == Role::Input && new.is_spread) {
        breaks.push(format!("the {role} in the place of `{name}` is now called `{now}`"));
    }
    if old.ty != new.ty {
        breaks.push(format!("{role} `{name}` changed type from {} to {}", old.ty, new.ty));
    }
    match (role, old.arg.is_ref, new.arg.is_ref) {
        (Role::Input, false, true) => breaks.push(format!("input `{name}` must now be a `Ref`")),
        (Role::Output, true, false) => breaks.push(format!("output `{name}` is no longer a `Ref`")),
        _ => {}
    }
    match (role, old.arg.is_optional(), new.arg.is_optional()) {
        (Role::Input, true, false) => breaks.push(format!("input `{name}` is no longer optional")),
        (Role::Output, false, true) => breaks.push(format!("output `{name}` is now optional")),
        _ => {}
    }
    breaks
}
