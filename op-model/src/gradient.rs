//! How a gradient op fits its forward op.

use crate::expr::position;
use crate::{ArgDef, AttrValue, List, OpDef, Str};

/// A `Gradient` clause, with the gradient op's names resolved to positions in the forward op.
#[derive(Clone, Debug, PartialEq)]
pub struct Gradient {
    /// The gradient op's name.
    pub op: Str,
    /// What each of its inputs is.
    pub inputs: List<GradientInput>,
    /// What each of its results is.
    pub outputs: List<GradientOutput>,
    /// Where each of its attrs gets its value.
    pub attrs: List<GradientAttr>,
}

/// What a gradient op takes from the forward op.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GradientInput {
    /// The input at this position.
    Input(usize),
    /// The output at this position.
    Output(usize),
    /// The gradient of the output at this position.
    GradientOf(usize),
}

/// What a gradient op gives for the forward input at a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GradientOutput {
    /// Its gradient, or some rows of that.
    Values(usize),
    /// Which rows those are. Rows that are named twice add up.
    Rows(usize),
}

/// What a gradient op's attr takes from the forward call.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GradientAttr {
    /// The attr at this position.
    Attr(usize),
    /// The size of a tensor along an axis, which counts from the end if it is negative.
    Size(GradientInput, i64),
    /// The sizes of a tensor, without so many at the start and so many at the end.
    Sizes(GradientInput, usize, usize),
}

impl Gradient {
    /// The position among the gradient op's outputs of this one.
    pub fn position(&self, output: GradientOutput) -> Option<usize> {
        self.outputs.iter().position(|&it| it == output)
    }

    /// The forward inputs that it gives a gradient for.
    pub fn covered(&self) -> impl Iterator<Item = usize> {
        self.outputs.iter().filter_map(|output| match *output {
            GradientOutput::Values(input) => Some(input),
            GradientOutput::Rows(_) => None,
        })
    }

    /// Whether it gives any gradient in rows.
    pub fn has_rows(&self) -> bool {
        self.outputs.iter().any(|output| matches!(output, GradientOutput::Rows(_)))
    }

    /// Whether a gradient flows back through this output of the forward op.
    pub fn flows_through(&self, output: usize) -> bool {
        self.inputs.contains(&GradientInput::GradientOf(output))
    }
}

impl GradientAttr {
    /// Its value, from the forward call's `attrs` and the `sizes` of its tensors.
    pub fn value(
        self,
        attrs: &[Option<AttrValue>],
        sizes: impl Fn(GradientInput) -> Option<Vec<usize>>,
    ) -> Option<AttrValue> {
        match self {
            Self::Attr(attr) => attrs[attr].clone(),
            Self::Size(tensor, axis) => {
                let sizes = sizes(tensor)?;
                Some(AttrValue::Int(sizes[position(axis, sizes.len())?] as i64))
            }
            Self::Sizes(tensor, before, after) => {
                let sizes = sizes(tensor)?;
                let kept = sizes.get(before..sizes.len().checked_sub(after)?)?;
                Some(AttrValue::Ints(kept.iter().map(|&it| it as i64).collect()))
            }
        }
    }
}

impl GradientInput {
    /// The arg of the forward op whose type and shape it has.
    pub fn counterpart(self, forward: &OpDef) -> &ArgDef {
        match self {
            Self::Input(input) => &forward.inputs[input],
            Self::Output(output) | Self::GradientOf(output) => &forward.outputs[output],
        }
    }
}

impl OpDef {
    /// Whether the gradient of `backward`, which is this op's gradient op, includes what passes through
    /// the `Saved` outputs. It does if it is given for each input that has a gradient, and for nothing
    /// that is saved.
    pub fn has_whole_second_derivative(&self, backward: &Self) -> bool {
        let (Some(first), Some(second)) = (&self.gradient, &backward.gradient) else {
            return false;
        };
        let covered = || second.covered().map(|input| first.inputs[input]);
        first.covered().all(|input| covered().any(|it| it == GradientInput::Input(input)))
            && !covered()
                .any(|it| matches!(it, GradientInput::Output(at) if self.outputs[at].is_saved))
    }
}
