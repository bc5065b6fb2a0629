//! One call of a kernel: check the inputs, allocate the outputs, run, check what comes back.

use std::slice::IterMut;

use smallvec::SmallVec;

use crate::context::{Operand, Viewable};
use crate::infer::Inference;
use crate::typed::{FromArg, FromBuffer, IntoOutput};
use crate::{Attrs, DType, Error, Group, Result, Tensor, TensorView, TensorViewMut, ensure};

/// One input tensor of a call whose types are known only at run time.
#[derive(Debug)]
pub enum Input<'a> {
    /// A tensor to read.
    View(TensorView<'a>),
    /// A tensor to read, which the call owns.
    Owned(Tensor),
    /// A tensor to update in place, for a `Ref`.
    Mutable(TensorViewMut<'a>),
}

impl Input<'_> {
    pub(crate) fn view(&self) -> TensorView<'_> {
        match self {
            Self::View(view) => view.view(),
            Self::Owned(tensor) => tensor.view(),
            Self::Mutable(view) => view.view(),
        }
    }

    /// Looks at the tensor, without making a view where there is one already.
    fn inspect<R>(&self, look: impl FnOnce(&TensorView<'_>) -> R) -> R {
        if let Self::View(view) = self { look(view) } else { look(&self.view()) }
    }

    fn operand(&self) -> Operand<'_> {
        self.inspect(|view| Operand {
            dtype: Some(view.dtype()),
            shape: view.shape().into(),
            value: Some(self),
        })
    }

    pub(crate) fn view_mut(&mut self) -> Option<TensorViewMut<'_>> {
        match self {
            Self::View(_) => None,
            Self::Owned(tensor) => tensor.view_mut(),
            Self::Mutable(view) => Some(view.view_mut()),
        }
    }
}

impl Viewable for Input<'_> {
    fn as_view(&self) -> TensorView<'_> {
        self.view()
    }
}

/// Hands a kernel's glue its args, in the spec's order, and takes what the kernel returns.
#[derive(Debug)]
pub struct Call<'a, 'b> {
    inputs: IterMut<'a, Group<Input<'b>>>,
    buffers: IterMut<'a, Group<Tensor>>,
    returned: Vec<Group<Tensor>>,
}

#[doc(hidden)]
impl<'a> Call<'a, '_> {
    pub fn input<T: FromArg<'a>>(&mut self) -> T {
        T::from_arg(self.inputs.next().expect("the glue takes each input once"))
    }

    pub fn buffer<T: FromBuffer<'a>>(&mut self) -> T {
        T::from_buffer(self.buffers.next().expect("the glue takes each buffer once"))
    }

    pub fn give(&mut self, output: impl IntoOutput) {
        self.returned.push(output.into_output());
    }

    pub fn finish(&mut self, output: Result<impl IntoOutput>) -> Result<()> {
        output.map(|output| self.give(output))
    }
}

/// The kernel's part of a call. It is told the dtype of each generic.
pub(crate) type Invoker<'k> = &'k mut dyn FnMut(&[DType], &mut Call<'_, '_>) -> Result<()>;

/// Runs one call. `generics` are the element types of a typed call, and are empty for any other.
pub(crate) fn execute(
    attrs: &Attrs,
    generics: &[DType],
    inputs: &mut [Group<Input<'_>>],
    invoke: Invoker<'_>,
) -> Result<Vec<Group<Tensor>>> {
    execute_unblamed(attrs, generics, inputs, invoke).map_err(|error| attrs.info().blame(error))
}

fn execute_unblamed(
    attrs: &Attrs,
    generics: &[DType],
    inputs: &mut [Group<Input<'_>>],
    invoke: Invoker<'_>,
) -> Result<Vec<Group<Tensor>>> {
    let def = attrs.info().def;
    // Kept off the heap, since a small call is mostly overhead.
    let operands = inputs.iter().map(|group| group.map_ref(Input::operand));
    let mut inference = Inference::new(attrs, generics, &operands.collect::<SmallVec<[_; 4]>>())?;
    let generic = |&attr: &usize| {
        let unknown = || format!("no tensor shows what `{}` is", def.attrs[attr].name);
        inference.dtype(attr).ok_or_else(|| Error::wrong_type(unknown()))
    };
    let generics = attrs.generics().iter().map(generic).collect::<Result<Vec<_>>>()?;

    for (arg, group) in def.inputs.iter().zip(&mut *inputs) {
        for input in group.iter_mut() {
            let is_standard = input.inspect(|view| view.is_standard_layout());
            if arg.is_ref {
                let fits = is_standard && matches!(input, Input::Mutable(_));
                ensure!(
                    fits,
                    "input `{}` is updated in place, so it must be writable and C-contiguous",
                    arg.name
                );
            } else if !is_standard {
                *input = Input::Owned(input.view().to_tensor()?);
            }
        }
    }

    let mut outputs = Vec::with_capacity(def.outputs.len());
    for (position, expected) in inference.outputs.iter().enumerate() {
        if attrs.is_preallocated()[position] {
            let zeros = expected.try_map(|(dtype, shape)| match (dtype, shape.sizes()) {
                (Some(dtype), Some(sizes)) => Tensor::zeros(*dtype, &sizes),
                _ => Err(Error::value(format!("the inputs leave its shape open: {shape}"))),
            });
            let name = &def.outputs[position].name;
            outputs.push(zeros.map_err(|error| error.context(format_args!("output `{name}`")))?);
        }
    }

    let mut call =
        Call { inputs: inputs.iter_mut(), buffers: outputs.iter_mut(), returned: Vec::new() };
    invoke(&generics, &mut call)?;

    let positions = (0..def.outputs.len()).filter(|&position| !attrs.is_preallocated()[position]);
    for (position, made) in positions.zip(call.returned) {
        let check = inference.check_returned(position, &made);
        check.map_err(|error| error.context("its kernel broke the spec"))?;
        outputs.insert(position, made);
    }
    Ok(outputs)
}
