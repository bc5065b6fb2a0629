//! Checks a gradient op's shape rule against its forward op's.
//!
//! The two rules have their own names, and arithmetic can say one size in many ways. So they are
//! compared on sample calls: the forward op's shapes go through the gradient op's solver.

use std::hash::{DefaultHasher, Hash, Hasher};

use crate::constraint::{check_bounds, check_requirements};
use crate::{
    ArgDef, AttrKind, AttrValue, DimRule, Expr, Gradient, GradientInput, OpDef, Role, Scope, Shape,
    Solver, Value, print,
};

/// A strict `Require` turns most samples down, so many are drawn to find a few.
const MOST_DRAWN: u64 = 512;
const MOST_COMPARED: usize = 24;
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
}

/// The attrs and the shapes of one call of the forward op.
struct Call {
    attrs: Vec<Value<'static>>,
    inputs: Vec<Shape>,
    outputs: Vec<Shape>,
}

impl Call {
    /// `None` if the op would refuse the call that the dice give.
    fn draw(op: &OpDef, has_shape_fn: bool, mut dice: Dice<'_>) -> Option<Self> {
        let mut attrs = Vec::new();
        for attr in op.attrs.iter() {
            let value = match attr.kind {
                _ if attr.is_list => Value::List(dice.size()),
                AttrKind::Int => Value::Int(dice.size() as i64),
                _ => Value::Unknown,
            };
            attrs.push(check_bounds(attr, value).is_none().then_some(value)?);
        }
        // Each name gets one size, and a group of up to two.
        let sizes: Vec<_> = op.dims.iter().map(|_| dice.size()).collect();
        let group = |_| (0..dice.below(3)).map(|_| Some(dice.size())).collect();
        let groups: Vec<Vec<_>> = op.dims.iter().map(group).collect();
        let dims: Vec<_> = sizes.iter().map(|&size| Value::Int(size as i64)).collect();
        let scope = Scope { attrs: &attrs, dims: &dims };
        check_requirements(op, scope).ok()?;

        let mut shape = |arg: &ArgDef| {
            let Some(rule) = arg.shape.as_deref() else { return Some(Shape::unknown()) };
            let mut dims = Vec::new();
            for item in rule {
                match item {
                    // A shape function may tie these to other sizes.
                    DimRule::Any | DimRule::Chosen(_) if has_shape_fn => dims.push(None),
                    DimRule::Any => dims.push(Some(dice.size())),
                    DimRule::Chosen(name) => dims.push(Some(sizes[*name])),
                    DimRule::Group(name) => dims.extend(&groups[*name]),
                    DimRule::Size(expr) => dims.push(match expr.eval(scope) {
                        Value::Unknown => None,
                        Value::Int(size) => Some(size.try_into().ok()?),
                        _ => return None,
                    }),
                }
            }
            Some(dims.into_iter().collect())
        };
        let inputs = op.inputs.iter().map(&mut shape).collect::<Option<_>>()?;
        let outputs = op.outputs.iter().map(&mut shape).collect::<Option<_>>()?;
        Some(Self { attrs, inputs, outputs })
    }

    fn compare(&self, forward: &OpDef, op: &OpDef, gradient: &Gradient) -> Result<(), String> {
        let mut solver = Solver::new(op, gradient.attrs.iter().map(|&attr| self.attrs[attr]));
        let shapes = gradient.inputs.iter().map(|input| match *input {
            GradientInput::Input(input) => &self.inputs[input],
            GradientInput::Output(it) | GradientInput::GradientOf(it) => &self.outputs[it],
        });
        let inputs = op.inputs.iter().zip(shapes);
        let mut inputs = inputs.filter_map(|(arg, shape)| Some((arg, shape.dims()?)));
        inputs.clone().try_for_each(|(arg, shape)| solver.bind(Role::Input, arg, shape))?;
        inputs.try_for_each(|(arg, shape)| solver.verify(Role::Input, arg, shape))?;
        for (arg, &input) in op.outputs.iter().zip(gradient.outputs.iter()) {
            let found = Shape::from(solver.output(arg)?);
            if found.merge(&self.inputs[input]).is_none() {
                let (name, input) = (&arg.name, &forward.inputs[input].name);
                return Err(format!("`{name}` is {found}, but must have the shape of `{input}`"));
            }
        }
        Ok(())
    }
}
