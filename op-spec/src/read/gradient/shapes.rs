//! Checks a gradient op's shape rule against its forward op's.
//!
//! The two rules have their own names, and arithmetic can say one size in many ways. So they are
//! compared on sample calls: the forward op's shapes go through the gradient op's solver.

use std::hash::{DefaultHasher, Hash, Hasher};

use crate::constraint::check_value;
use crate::{
    ArgDef, AttrDef, AttrKind, AttrValue, DimRule, Expr, Gradient, GradientAttr, GradientInput,
    GradientOutput, OpDef, Shape, Solver, Value, print,
};

/// A strict `Require` turns most samples down, so many are drawn to find a few.
const MOST_DRAWN: u64 = 512;
const MOST_COMPARED: usize = 24;
/// A `Require` may name a huge number, and no list need be that long.
const MOST_LISTED: usize = 64;
/// None is 0 or 1, at which different sizes agree too easily.
const SIZES: [i64; 8] = [2, 3, 4, 5, 7, 8, 12, 30];

/// Describes a call of `forward` whose shapes `backward` refuses, or gets wrong.
pub(super) fn check(
    forward: &OpDef,
    backward: &OpDef,
    gradient: &Gradient,
    has_shape_fn: bool,
) -> Result<(), String> {
    let mut sizes = SIZES.to_vec();
    sizes.extend(forward.attrs.iter().filter_map(|attr| attr.minimum));
    forward.requirements.iter().for_each(|it| add_literals(&it.condition, &mut sizes));
    let draw = |number| Call::draw(forward, has_shape_fn, Dice { sizes: &sizes, state: number });
    (0..MOST_DRAWN).filter_map(draw).take(MOST_COMPARED).try_for_each(|call| {
        call.compare(forward, backward, gradient).map_err(|fault| {
            let input = |(arg, shape): (&ArgDef, &Shape)| format!("`{}` is {shape}", arg.name);
            let inputs = print::join(forward.inputs.iter().zip(&call.inputs).map(input));
            format!("op {} does not fit op {}: if {inputs}, {fault}", backward.name, forward.name)
        })
    })
}

/// The numbers in a `Require` and their successors, without which it might never hold.
fn add_literals(expr: &Expr, sizes: &mut Vec<i64>) {
    match expr {
        &Expr::Literal(AttrValue::Int(int)) => sizes.extend([int, int.saturating_add(1)]),
        Expr::Apply(_, operands) => operands.iter().for_each(|it| add_literals(it, sizes)),
        _ => {}
    }
}

/// Choices that are the same in every build.
struct Dice<'a> {
    sizes: &'a [i64],
    state: u64,
}

impl Dice<'_> {
    fn below(&mut self, bound: usize) -> usize {
        let mut hasher = DefaultHasher::new();
        self.state.hash(&mut hasher);
        self.state = hasher.finish();
        (self.state % bound as u64) as usize
    }

    fn size(&mut self) -> usize {
        self.sizes[self.below(self.sizes.len())].max(0) as usize
    }

    /// A value, if the attr is of a kind that shapes commonly depend on.
    fn value(&mut self, attr: &AttrDef) -> Option<AttrValue> {
        let int = |dice: &mut Self| AttrValue::Int(dice.size() as i64);
        match attr.kind {
            _ if attr.is_list => {
                let len = self.size().min(MOST_LISTED);
                let element =
                    |_| if attr.kind == AttrKind::Int { int(self) } else { AttrValue::Bool(false) };
                let kind = if attr.kind == AttrKind::Int { attr.kind } else { AttrKind::Bool };
                Some(AttrValue::list(kind, (0..len).map(element)))
            }
            AttrKind::Int => Some(int(self)),
            AttrKind::Bool => Some(AttrValue::Bool(self.below(2) == 1)),
            AttrKind::String if !attr.allowed.is_empty() => {
                Some(attr.allowed[self.below(attr.allowed.len())].clone())
            }
            _ => None,
        }
    }
}

/// The attrs and the shapes of one call of the forward op.
struct Call {
    attrs: Vec<Option<AttrValue>>,
    inputs: Vec<Shape>,
    outputs: Vec<Shape>,
}

fn operands(values: &[Option<AttrValue>]) -> impl Iterator<Item = Value<'_>> {
    values.iter().map(|value| value.as_ref().map_or(Value::Unknown, AttrValue::operand))
}

impl Call {
    /// `None` if the op would refuse the call that the dice give.
    fn draw(op: &OpDef, has_shape_fn: bool, mut dice: Dice<'_>) -> Option<Self> {
        let attrs: Vec<_> = op.attrs.iter().map(|attr| dice.value(attr)).collect();
        if op
            .attrs
            .iter()
            .zip(&attrs)
            .any(|(attr, value)| value.iter().any(|it| check_value(attr, it).is_some()))
        {
            return None;
        }
        // Each name gets one size, and a group up to two.
        let mut solver = Solver::new(op, operands(&attrs));
        for (name, text) in op.dims.iter().enumerate() {
            // A shape function may tie the sizes that a kernel chooses to others.
            if !(has_shape_fn && text.starts_with('?')) {
                let len = if text.starts_with("..") { dice.below(3) } else { 1 };
                solver.assume(name, (0..len).map(|_| Some(dice.size())).collect());
            }
        }
        solver.check_requirements().ok()?;

        let mut shape = |arg: &ArgDef| {
            let Some(mut dims) = solver.output(arg).ok()? else { return Some(Shape::unknown()) };
            let is_free = !has_shape_fn
                && arg
                    .rule()
                    .iter()
                    .filter_map(DimRule::expr)
                    .all(|it| solver.value(it) != Ok(Value::Unknown));
            dims.iter_mut()
                .filter(|dim| is_free && dim.is_none())
                .for_each(|dim| *dim = Some(dice.size()));
            Some(Shape::from(Some(dims)))
        };
        let inputs = op.inputs.iter().map(&mut shape).collect::<Option<_>>()?;
        let outputs = op.outputs.iter().map(&mut shape).collect::<Option<_>>()?;
        Some(Self { attrs: attrs.clone(), inputs, outputs })
    }

    fn shape(&self, tensor: GradientInput) -> &Shape {
        match tensor {
            GradientInput::Input(input) => &self.inputs[input],
            GradientInput::Output(it) | GradientInput::GradientOf(it) => &self.outputs[it],
        }
    }

    fn value(&self, attr: GradientAttr) -> Option<AttrValue> {
        let sizes = |tensor| {
            Some(self.shape(tensor).sizes()?.into_iter().map(|it| it as i64).collect::<Vec<_>>())
        };
        match attr {
            GradientAttr::Attr(attr) => self.attrs[attr].clone(),
            GradientAttr::Size(tensor, axis) => sizes(tensor)
                .map(|it| AttrValue::Int(it[axis.rem_euclid(it.len() as i64) as usize])),
            GradientAttr::Sizes(tensor, before, after) => sizes(tensor)
                .map(|it| AttrValue::Ints(it[before..it.len() - after].to_vec().into())),
        }
    }

    fn compare(&self, forward: &OpDef, op: &OpDef, gradient: &Gradient) -> Result<(), String> {
        let attrs: Vec<_> = gradient.attrs.iter().map(|&attr| self.value(attr)).collect();
        let mut solver = Solver::new(op, operands(&attrs));
        let inputs = op.inputs.iter().zip(&*gradient.inputs);
        solver.bind_inputs(
            inputs.filter_map(|(arg, &input)| Some((arg, self.shape(input).dims()?))),
        )?;
        for input in gradient.covered() {
            let [values, rows] = [GradientOutput::Values(input), GradientOutput::Rows(input)]
                .map(|output| gradient.position(output).map(|position| &op.outputs[position]));
            let (Some(values), whole) = (values, &forward.inputs[input].name) else { continue };
            let (mut due, mut of) = (self.inputs[input].clone(), format!("the shape of `{whole}`"));
            if let Some(rows) = rows {
                let count = Shape::from(solver.output(rows)?).dim(0);
                due = due.dims().map_or(Shape::unknown(), |dims| {
                    [count].into_iter().chain(dims.iter().copied().skip(1)).collect()
                });
                of = format!("shape {due}: a row of `{whole}` for each of `{}`", rows.name);
            }
            let found = Shape::from(solver.output(values)?);
            if found.merge(&due).is_none() {
                return Err(format!("`{}` is {found}, but must have {of}", values.name));
            }
        }
        Ok(())
    }
}
