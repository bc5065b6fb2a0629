//! One call of a kernel: check the inputs, allocate the outputs, run, check what comes back.

use std::slice::IterMut;

use op_spec::{Role, Solver};
use smallvec::SmallVec;

use crate::context::{Operand, Viewable};
use crate::infer::{Expected, Inference};
use crate::random::Philox;
use crate::typed::{FromArg, FromBuffer, IntoOutput};
use crate::{Attrs, DType, Error, Group, Result, Shape, Tensor, TensorView, TensorViewMut, ensure};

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

    /// Its dtype, its sizes and whether it is in standard layout, without the cost of a view.
    pub(crate) fn describe(&self) -> (DType, &[usize], bool) {
        match self {
            Self::View(it) => (it.dtype(), it.shape(), it.is_standard_layout()),
            Self::Owned(it) => (it.dtype(), it.shape(), it.is_standard_layout()),
            Self::Mutable(it) => (it.dtype(), it.shape(), it.is_standard_layout()),
        }
    }

    fn operand(&self) -> Operand<'_> {
        let (dtype, shape, _) = self.describe();
        Operand { dtype: Some(dtype), shape: shape.into(), value: Some(self) }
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
    returned: SmallVec<[Group<Tensor>; 1]>,
    rng: Option<&'a mut Philox>,
}

#[doc(hidden)]
impl<'a> Call<'a, '_> {
    pub fn input<T: FromArg<'a>>(&mut self) -> T {
        T::from_arg(self.inputs.next().expect("the glue takes each input once"))
    }

    pub fn buffer<T: FromBuffer<'a>>(&mut self) -> T {
        T::from_buffer(self.buffers.next().expect("the glue takes each buffer once"))
    }

    pub fn rng(&mut self) -> &'a mut Philox {
        self.rng.take().expect("the call of a random op has a key")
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

/// What inference made of a call's inputs. Most calls have the dtypes and shapes of the one before,
/// and a small call is mostly overhead, so a caller keeps this from one to the next.
#[derive(Debug, Default)]
pub struct Verdict {
    /// The dtypes and shapes that it holds for, unless it also depends on values.
    signature: Option<Signature>,
    generics: Vec<DType>,
    outputs: Vec<Expected>,
}

type Signature = SmallVec<[usize; 32]>;

fn signature(generics: &[DType], inputs: &[Group<Input<'_>>]) -> Signature {
    let mut signature: Signature = generics.iter().map(|&dtype| dtype as usize).collect();
    for group in inputs {
        signature.push(if let Group::List(list) = group { list.len() } else { usize::MAX });
        for (dtype, shape, _) in group.iter().map(Input::describe) {
            [dtype as usize, shape.len()].iter().chain(shape).for_each(|&it| signature.push(it));
        }
    }
    signature
}

impl Verdict {
    fn new(attrs: &Attrs, generics: &[DType], inputs: &[Group<Input<'_>>]) -> Result<Self> {
        let operands = inputs.iter().map(|group| group.map_ref(Input::operand));
        let inference = Inference::new(attrs, generics, &operands.collect::<SmallVec<[_; 4]>>())?;
        let generic = |&attr: &usize| {
            let name = &attrs.info().def.attrs[attr].name;
            let unknown = || Error::wrong_type(format!("no tensor shows what `{name}` is"));
            inference.dtype(attr).ok_or_else(unknown)
        };
        Ok(Self {
            signature: (!inference.has_read_values).then(|| signature(generics, inputs)),
            generics: attrs.generics().iter().map(generic).collect::<Result<_>>()?,
            outputs: inference.outputs,
        })
    }

    /// Runs one call. `generics` are the element types of a typed call, and are empty for any other.
    pub(crate) fn execute(
        &mut self,
        attrs: &Attrs,
        generics: &[DType],
        inputs: &mut [Group<Input<'_>>],
        rng: Option<&mut Philox>,
        invoke: Invoker<'_>,
    ) -> Result<Vec<Group<Tensor>>> {
        let blame = |error| attrs.info().blame(error);
        if self.signature.as_ref() != Some(&signature(generics, inputs)) {
            *self = Self::new(attrs, generics, inputs).map_err(blame)?;
        }
        self.run(attrs, inputs, rng, invoke).map_err(blame)
    }

    fn run(
        &self,
        attrs: &Attrs,
        inputs: &mut [Group<Input<'_>>],
        rng: Option<&mut Philox>,
        invoke: Invoker<'_>,
    ) -> Result<Vec<Group<Tensor>>> {
        let def = attrs.info().def;
        for (arg, group) in def.inputs.iter().zip(&mut *inputs) {
            for input in group.iter_mut() {
                let (_, _, is_standard) = input.describe();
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
        for (position, expected) in self.outputs.iter().enumerate() {
            if attrs.is_preallocated()[position] {
                let zeros = expected.try_map(|(dtype, shape)| match (dtype, shape.sizes()) {
                    (Some(dtype), Some(sizes)) => Tensor::zeros(*dtype, &sizes),
                    _ => Err(Error::value(format!("the inputs leave its shape open: {shape}"))),
                });
                let name = &def.outputs[position].name;
                outputs
                    .push(zeros.map_err(|error| error.context(format_args!("output `{name}`")))?);
            }
        }

        let mut call = Call {
            inputs: inputs.iter_mut(),
            buffers: outputs.iter_mut(),
            returned: SmallVec::new(),
            rng,
        };
        invoke(&self.generics, &mut call)?;

        let mut chosen = None;
        let positions =
            (0..def.outputs.len()).filter(|&position| !attrs.is_preallocated()[position]);
        for (position, made) in positions.zip(call.returned) {
            let check =
                check_returned(attrs, position, &self.outputs[position], &made, &mut chosen);
            check.map_err(|error| error.context("its kernel broke the spec"))?;
            outputs.insert(position, made);
        }
        Ok(outputs)
    }
}

/// Checks an output that a kernel has made for itself. `chosen` learns the sizes that it chose.
fn check_returned(
    attrs: &Attrs,
    position: usize,
    expected: &Expected,
    tensors: &[Tensor],
    chosen: &mut Option<Solver<'static>>,
) -> Result<()> {
    let def = attrs.info().def;
    let arg = &def.outputs[position];
    let (name, due, made) = (&arg.name, expected.len(), tensors.len());
    ensure!(due == made, "output `{name}` must have {due} tensors, but has {made}");
    for ((due_dtype, due_shape), tensor) in expected.iter().zip(tensors) {
        let dtype = tensor.dtype();
        if let Some(due) = due_dtype.filter(|&due| due != dtype) {
            return Err(Error::wrong_type(format!(
                "output `{name}` must be {due}, but is {dtype}"
            )));
        }
        let shape = || Shape::from(tensor.shape());
        if arg.shape.is_some() {
            let solver = chosen.get_or_insert_with(|| Solver::new(def, []));
            solver.bind(Role::Output, arg, &shape()).map_err(Error::value)?;
        }
        let fits = due_shape.admits(tensor.shape());
        ensure!(fits, "output `{name}` must have shape {due_shape}, but has {}", shape());
    }
    Ok(())
}
