//! Checks a gradient op's shape rule against its forward op's.
//!
//! The two rules have their own names, and arithmetic can say one size in many ways. So they are
//! compared on sample calls: the forward op's shapes go through the gradient op's solver.

use op_model::sample::{Dice, Sample};

use crate::{
    ArgDef, AttrValue, DimRule, Gradient, GradientInput, GradientOutput, OpDef, Shape, Solver,
    Value, print,
};

/// A rule may turn samples down, so more are drawn than compared.
const MOST_DRAWN: u64 = 256;
const MOST_COMPARED: usize = 24;
/// None is 0 or 1, at which different sizes agree too easily.
const SIZES: [usize; 8] = [2, 3, 4, 5, 7, 8, 12, 30];

/// Describes a call of `forward` whose shapes `backward` refuses, or gets wrong.
pub(super) fn check(
    forward: &OpDef,
    backward: &OpDef,
    gradient: &Gradient,
    has_shape_fn: bool,
) -> Result<(), String> {
    let draw = |seed| Call::draw(forward, has_shape_fn, Dice::new(seed, &SIZES));
    (0..MOST_DRAWN).filter_map(draw).take(MOST_COMPARED).try_for_each(|call| {
        call.compare(forward, backward, gradient).map_err(|fault| {
            let input = |(arg, shape): (&ArgDef, &Shape)| format!("`{}` is {shape}", arg.name);
            let inputs = print::join(forward.inputs.iter().zip(&call.inputs).map(input));
            format!("op {} does not fit op {}: if {inputs}, {fault}", backward.name, forward.name)
        })
    })
}

/// The attrs and the shapes of one call of the forward op.
struct Call {
    attrs: Vec<Option<AttrValue>>,
    inputs: Vec<Shape>,
    outputs: Vec<Shape>,
}

impl Call {
    /// `None` if the op would refuse the call that the dice give.
    fn draw(op: &OpDef, has_shape_fn: bool, mut dice: Dice) -> Option<Self> {
        let mut sample = Sample::draw(op, &[], &mut dice);
        if !sample.mend(op, &[], &mut dice) {
            return None;
        }
        // A shape function may tie the sizes that a kernel chooses to others.
        let solver = sample.solver(op, |name| !(has_shape_fn && name.starts_with('?')));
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
        Some(Self { attrs: sample.attrs.clone(), inputs, outputs })
    }

    fn shape(&self, tensor: GradientInput) -> &Shape {
        match tensor {
            GradientInput::Input(input) => &self.inputs[input],
            GradientInput::Output(it) | GradientInput::GradientOf(it) => &self.outputs[it],
        }
    }

    fn compare(&self, forward: &OpDef, op: &OpDef, gradient: &Gradient) -> Result<(), String> {
        let sizes = |tensor| Some(self.shape(tensor).sizes()?.to_vec());
        let attrs: Vec<_> = gradient.attrs.iter().map(|it| it.value(&self.attrs, sizes)).collect();
        let mut solver = Solver::new(op, AttrValue::operands(&attrs));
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
