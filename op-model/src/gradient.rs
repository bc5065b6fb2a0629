//! How a gradient op fits its forward op.

use crate::{ArgDef, List, OpDef, Str};

/// A `Gradient` clause, with the gradient op's names resolved to positions in the forward op.
#[derive(Clone, Debug, PartialEq)]
pub struct Gradient {
    /// The gradient op's name.
    pub op: Str,
    /// What each of its inputs is.
    pub inputs: List<GradientInput>,
    /// For each of its outputs, the forward input whose gradient that is.
    pub outputs: List<usize>,
    /// For each of its attrs, the forward attr that gives the value.
    pub attrs: List<usize>,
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

impl Gradient {
    /// Whether a gradient flows back through this output of the forward op.
    pub fn flows_through(&self, output: usize) -> bool {
        self.inputs.contains(&GradientInput::GradientOf(output))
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
