//! Calls a kernel with PyTorch's tensors.

use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{PyTuple, PyType};

use super::super::host::{self, Made, Request};
use super::super::inputs::PerInput;
use super::super::interpreter::Threads;
use super::super::kernel::Kernel;
use super::super::spec::Spec;
use super::super::{claims, outputs};
use super::eager::{Eager, Parts};
use super::interface::interface;
use super::tensors::{Lent, Outputs};
use crate::random::Key;
use crate::{DType, Group};

/// A function of an op's inputs and then further args, which pick the kernel. It returns all of the op's
/// outputs, since autograd keeps those that are saved.
///
/// This is what PyTorch's dispatcher calls.
#[pyclass(frozen)]
pub struct TorchCall {
    pub(in super::super) spec: Py<Spec>,
    /// Gets the further args. Without it, they start with the attrs.
    pub find_kernel: Option<Py<PyAny>>,
    /// The position of the tensor that holds a random op's key, or `None` in its place.
    pub key: Option<usize>,
    /// `Tensor` and `Parameter`. A subclass may mean anything.
    pub classes: [Py<PyType>; 2],
    pub to_array: Converter,
    pub from_array: Converter,
}

/// PyTorch's own quick function, and one for what that refuses.
#[derive(FromPyObject)]
pub struct Converter(Py<PyAny>, Py<PyAny>);

impl Converter {
    fn convert<'py>(&self, object: Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
        let [quick, general] = [&self.0, &self.1].map(|it| it.bind(object.py()));
        quick.call1((&object,)).or_else(|_| general.call1((&object,)))
    }
}

/// What the further args of a call come to.
pub(super) type Choice<'py> = (Bound<'py, Kernel>, Option<Key>);

impl TorchCall {
    #[inline]
    pub(super) fn is_tensor(&self, object: &Bound<'_, PyAny>) -> bool {
        self.classes.iter().any(|class| class.as_ptr() == object.get_type_ptr().cast())
    }

    pub(super) fn choose<'py>(&self, args: &Bound<'py, PyTuple>) -> PyResult<Choice<'py>> {
        let (py, spec) = (args.py(), self.spec.get());
        let inputs = spec.op.def.inputs.len();
        let kernel = match &self.find_kernel {
            Some(find) => find.bind(py).call1(args.get_slice(inputs, args.len()))?.cast_into()?,
            None => spec.shared_kernel(py.None().bind(py), args, inputs)?,
        };
        let key = self.key.map(|position| args.get_item(position)).transpose()?;
        Ok((kernel, key.filter(|key| !key.is_none()).map(|key| self.read_key(&key)).transpose()?))
    }

    fn read_key(&self, tensor: &Bound<'_, PyAny>) -> PyResult<Key> {
        let lent =
            interface().filter(|_| self.is_tensor(tensor)).and_then(|it| Lent::of(it, tensor));
        let words = match lent.and_then(|it| it.words()) {
            Some(words) => words,
            None => tensor.call_method0(intern!(tensor.py(), "tolist"))?.extract()?,
        };
        Ok(words.map(i64::cast_unsigned).into())
    }

    /// Runs the kernel on the tensors as they lie, if it can take them so.
    pub(super) fn as_they_lie<'py>(
        &self,
        args: &Bound<'py, PyTuple>,
        (kernel, key): &Choice<'py>,
    ) -> Option<PyResult<Bound<'py, PyAny>>> {
        let (py, torch, kernel) = (args.py(), interface()?, kernel.get());
        let mut lent = PerInput::new();
        for (arg, object) in self.spec.get().op.def.inputs.iter().zip(args) {
            lent.push(match object.is_none() {
                true => None,
                false => Some(
                    (!arg.is_ref && self.is_tensor(&object))
                        .then(|| Lent::of(torch, &object))??,
                ),
            });
        }
        let described: PerInput<_> = lent.iter().map(|it| Group::from(it.as_ref())).collect();
        // What does not fit may yet be cast, and gets its message on the other way.
        let (kept, instance) = (kernel.plan(py, &described).ok()?, kernel.instance().ok()?);
        let plan = &kept.plan;
        plan.outputs().iter().all(|it| it.dtype.is_some_and(DType::is_element)).then_some(())?;
        let run = || {
            let claims = lent.iter().flatten().map(Lent::claim);
            let _held = claims::acquire(py, claims.chain(kernel.state_claim()))?;
            #[expect(unsafe_code)]
            // SAFETY: each claim is held.
            let mut inputs: PerInput<_> =
                described.iter().map(|it| it.map_ref(|it| unsafe { it.raw() })).collect();
            let mut host = Outputs::new(torch, *key, plan.outputs().len());
            host::execute_beside_python(
                py,
                plan,
                instance,
                &mut inputs,
                &mut host,
                Threads::Torch,
            )?;
            let made =
                host.made.into_iter().map(|it| it.expect("the call has delivered each output"));
            outputs::results(py, plan.group(made), |tensor| tensor.into_object(py))
        };
        Some(run())
    }

    /// The way of `Ref`s, lists and bools, and of tensors that need casting.
    fn through_numpy<'py>(
        &self,
        args: &Bound<'py, PyTuple>,
        (kernel, key): Choice<'py>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let (py, op) = (args.py(), self.spec.get().op.def);
        let array =
            |it: Bound<'py, PyAny>| if it.is_none() { Ok(it) } else { self.to_array.convert(it) };
        let arrays = args.iter().take(op.inputs.len()).map(array).collect::<PyResult<Vec<_>>>()?;
        let convert = &|made| {
            self.from_array.convert(match made {
                Made::Array(array) => array.into_any(),
                // The caller may write to a result, and expects the strides of a new tensor.
                Made::Owned(owned) => outputs::array(py, owned.into_tensor().into_unshared()?)?,
            })
        };
        let request = Request { key, threads: Threads::Torch, wanted: op.outputs.len(), convert };
        kernel.get().call(&PyTuple::new(py, arrays)?, &request)
    }
}

#[pymethods]
impl TorchCall {
    #[pyo3(signature = (*args))]
    fn __call__<'py>(&self, args: &Bound<'py, PyTuple>) -> PyResult<Bound<'py, PyAny>> {
        let choice = self.choose(args)?;
        self.as_they_lie(args, &choice).unwrap_or_else(|| self.through_numpy(args, choice))
    }

    /// The same function for callers, which stands in for the dispatcher where it can. See [`Eager`].
    fn eager(call: Py<Self>, parts: Parts) -> Eager {
        Eager { call, parts }
    }
}
