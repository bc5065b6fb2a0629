//! The rules that tie one arg to the others: what it needs must be there whenever it is.

use super::diagnostic::Fault;
use crate::{ArgDef, ArgType, DimRule, Expr, OpDef, Role};

/// The optional input that an optional output comes with: the one whose gradient it is, by its name,
/// or else the only one.
pub(super) fn companion(inputs: &[ArgDef], output: &ArgDef, text: &str) -> Result<usize, Fault> {
    let optional = || inputs.iter().enumerate().filter(|(_, input)| input.is_optional());
    let named = |name: &str| optional().find(|(_, input)| input.name == name);
    let stem = output.name.strip_prefix("grad_");
    let namesake = stem.and_then(|stem| named(stem).or_else(|| named(stem.strip_suffix("_rows")?)));
    let found = namesake.or_else(|| optional().next().filter(|_| optional().count() == 1));
    found.map(|(position, _)| position).ok_or_else(|| {
        let (message, help) = match optional().next() {
            None => (
                "an optional output comes with an optional input, and this op has none",
                "take that input, or drop `optional`".into(),
            ),
            Some((_, first)) => (
                "it is unclear which optional input this comes with",
                format!("name it after that one, as in `grad_{}`", first.name),
            ),
        };
        let start = text.find(':').and_then(|colon| Some(colon + text[colon..].find("optional")?));
        Fault::new(start.map_or(0..0, |start| start..start + "optional".len()), message).help(help)
    })
}

/// Refuses an arg, written as `text`, that uses a name or a dtype which a call might not give.
pub(super) fn check(op: &OpDef, role: Role, arg: &ArgDef, text: &str) -> Result<(), Fault> {
    let is_there =
        |input: &ArgDef| !input.is_optional() || input.optional_with == arg.optional_with;
    let in_shape = text.find('[').unwrap_or(0)..text.len();
    // A check of an input is skipped where its names are missing, but an output must be sized.
    let given = given_dims(op, |input| role == Role::Input || is_there(input));
    let ends = || arg.domain.iter().flat_map(|domain| domain.ends());
    for (index, name) in op.dims.iter().enumerate().filter(|&(index, _)| !given[index]) {
        let is_computed_from = |item: &DimRule| match item {
            DimRule::Group(group) => *group == index,
            DimRule::Broadcast(groups) => groups.contains(&index),
            _ => item.expr().is_some_and(|expr| expr.mentions(&Expr::Dim(index))),
        };
        let is_in_shape = arg.rule().iter().any(is_computed_from);
        if role == Role::Output && is_in_shape && given_dims(op, |_| true)[index] {
            let message =
                format!("only an optional input gives `{name}`, and a call may be without it");
            return Err(Fault::new(in_shape, message).help("make this output optional too"));
        } else if role == Role::Input && is_in_shape {
            let help = "a dim stands alone in some input, or once under `+`, `-` and `*`";
            return Err(Fault::new(in_shape, format!("no input gives `{name}`")).help(help));
        } else if role == Role::Input && ends().any(|end| end.mentions(&Expr::Dim(index))) {
            let known = op.dims.iter().zip(&given).filter(|it| *it.1).map(|it| &**it.0);
            let known = known.chain(op.attrs.iter().map(|attr| &*attr.name));
            let start = text.rfind(&**name).unwrap_or(0);
            let message = format!("`{name}` is not an attr, and no input binds it");
            return Err(Fault::new(start..start + name.len(), message).suggest(name, known));
        }
    }
    if let ArgType::Attr(attr) = arg.ty
        && op.inputs.iter().find(|input| input.uses(attr)) == Some(arg)
        && op.inputs.iter().all(|input| input.is_optional() || !input.uses(attr))
        && op.attrs[attr].default.is_none()
    {
        let name = &op.attrs[attr].name;
        let message =
            format!("only optional inputs show what `{name}` is, and a call may be without them");
        return Err(Fault::new(0..text.len(), message).help(format!("give `{name}` a default")));
    }
    Ok(())
}

/// For each of the op's dims, whether the inputs that are there give it.
fn given_dims(op: &OpDef, is_there: impl Fn(&ArgDef) -> bool) -> Vec<bool> {
    let items: Vec<&DimRule> =
        op.inputs.iter().filter(|it| is_there(it)).flat_map(ArgDef::rule).collect();
    let mut given = vec![false; op.dims.len()];
    items.iter().filter_map(|item| item.name()).for_each(|name| given[name] = true);
    let solvable = |given: &[bool], expr: &Expr| {
        let mut missing =
            (0..given.len()).filter(|&it| !given[it] && expr.mentions(&Expr::Dim(it)));
        let name = missing.next().filter(|_| missing.next().is_none())?;
        expr.solved_for(name, Expr::Dim(name)).map(|_| name)
    };
    while let Some(name) = items.iter().find_map(|item| solvable(&given, item.expr()?)) {
        given[name] = true;
    }
    given
}
