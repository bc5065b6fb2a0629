//! The generated tests, for a package's `testing` module.
//!
//! A call crosses the boundary as its inputs, and the attrs that callers pass.

use std::cell::RefCell;
use std::rc::Rc;

use op_model::{ArgDef, ArgType, AttrDef, AttrValue};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;

use super::spec::Spec;
use super::{arrays, attrs, inputs, locate, outputs};
use crate::testing::{Backward, Call, Cases, Check, Fault, Suite};
use crate::{DType, Error, Group, OpInfo, Result, Tensor};

type Object<'py> = Bound<'py, PyAny>;
type Args<'py> = (Vec<Object<'py>>, Vec<Object<'py>>);

pub(super) fn module(py: Python<'_>) -> PyResult<Bound<'_, PyModule>> {
    let module = PyModule::new(py, "_testing")?;
    module.add_function(wrap_pyfunction!(check, &module)?)?;
    module.add_function(wrap_pyfunction!(with_sized_call, &module)?)?;
    module.add_function(wrap_pyfunction!(completed, &module)?)?;
    Ok(module)
}

/// What a caller adds to the crate's own [`Cases`].
#[derive(FromPyObject)]
struct Hints<'py>(Vec<Args<'py>>, Option<Py<PyAny>>, Option<Py<PyAny>>, Option<usize>);

/// The first exception of any callback. It ends the tests, since no other is called after it.
#[derive(Clone, Default)]
struct Raised(Rc<RefCell<Option<PyErr>>>);

impl Raised {
    fn unless<T>(&self, callback: impl FnOnce(Python<'_>) -> PyResult<T>) -> Option<T> {
        if self.0.borrow().is_some() {
            return None;
        }
        Python::attach(callback).map_err(|error| self.0.replace(Some(error))).ok()
    }

    fn or<T>(self, value: T) -> PyResult<T> {
        self.0.take().map_or(Ok(value), Err)
    }
}

impl Hints<'_> {
    fn into_cases(self, op: &'static OpInfo, raised: &Raised) -> PyResult<Cases> {
        let (Self(examples, adjust, filter, calls), mut cases) = (self, Cases::of(op));
        for args in examples {
            let example = read(Call::new(op), args)?;
            cases = cases.example(|_| example);
        }
        if let Some((adjust, raised)) = adjust.zip(Some(raised.clone())) {
            cases = cases.adjust(move |call| {
                crate::ensure!(Python::attach(|py| numpy_holds(py, &call)), "NumPy lacks a dtype");
                let adjusted = raised.unless(|py| {
                    read(call.clone(), adjust.bind(py).call1(write(py, &call)?)?.extract()?)
                });
                adjusted.ok_or_else(|| Error::value("the adjustment has failed"))
            });
        }
        let raised = raised.clone();
        let cases = cases.filter(move |call| {
            let admits = |py: Python<'_>| match &filter {
                _ if !numpy_holds(py, call) => Ok(false),
                Some(filter) => filter.bind(py).call1(write(py, call)?)?.is_truthy(),
                None => py.check_signals().map(|()| true),
            };
            raised.unless(admits).unwrap_or(false)
        });
        Ok(if let Some(calls) = calls { cases.calls(calls) } else { cases })
    }
}

/// Runs the tests of an op. `judge` gets each call that passes, with its key and its backward pass, and
/// returns any problem. The result is the report's counts, a call that fails, and its problem or a gap.
#[pyfunction]
fn check<'py>(
    spec: &Bound<'py, Spec>,
    seed: u64,
    hints: Hints<'py>,
    judge: Py<PyAny>,
) -> PyResult<Object<'py>> {
    let (py, raised) = (spec.py(), Raised::default());
    let cases = hints.into_cases(spec.get().op, &raised)?;
    let judge = |call: &Call, backward: Option<Backward>| -> Result<(), Fault> {
        let problem = raised.unless(|py| {
            let backward =
                backward.map(|it| PyResult::Ok((groups(py, &it.given)?, groups(py, &it.found)?)));
            judge
                .call1(py, (write(py, call)?, call.key, backward.transpose()?))?
                .extract::<Option<String>>(py)
        });
        problem.flatten().map_or(Ok(()), |problem| Err(Check::Peers.fault(problem)))
    };
    match raised.clone().or(Suite::new(&cases, seed).judged_by(&judge).run())? {
        Ok(it) => ((it.passed, it.refused, it.outside, it.slopes), py.None(), it.gap())
            .into_bound_py_any(py),
        Err(failure) => {
            (py.None(), write(py, &failure.call)?, failure.problem).into_bound_py_any(py)
        }
    }
}

/// Lends `visit` a valid call with about so many elements, if there is one. Any files that it names
/// last only until `visit` returns.
#[pyfunction]
fn with_sized_call<'py>(
    spec: &Bound<'py, Spec>,
    elements: usize,
    hints: Hints<'py>,
    visit: Object<'py>,
) -> PyResult<Option<Object<'py>>> {
    let raised = Raised::default();
    let cases = hints.into_cases(spec.get().op, &raised)?;
    let call = raised.or(Suite::new(&cases, 0).sized_call(elements))?;
    call.as_ref().map(|call| visit.call1(write(spec.py(), call)?)).transpose()
}

/// An example, with arrays as its inputs and with the defaults.
#[pyfunction]
fn completed<'py>(spec: &Bound<'py, Spec>, example: Args<'py>) -> PyResult<Args<'py>> {
    write(spec.py(), &read(Call::new(spec.get().op), example)?)
}

/// Whether NumPy has each dtype of a call. It has `bfloat16` only with `ml_dtypes`.
fn numpy_holds(py: Python<'_>, call: &Call) -> bool {
    let attrs =
        call.attrs.iter().flatten().flat_map(AttrValue::elements).filter_map(|it| it.as_dtype());
    let mut dtypes = call.all_tensors().map(Tensor::dtype).chain(attrs);
    dtypes.all(|dtype| dtype != DType::BFloat16 || arrays::descr_of(py, dtype).is_ok())
}

/// Copies, which Python may change.
fn groups<'py>(py: Python<'py>, groups: &[Group<Tensor>]) -> PyResult<Vec<Object<'py>>> {
    let array = |tensor: &Tensor| outputs::array(py, tensor.raw().to_tensor()?);
    groups.iter().map(|group| outputs::results(py, [group.clone()], |it| array(&it))).collect()
}

fn write<'py>(py: Python<'py>, call: &Call) -> PyResult<Args<'py>> {
    let attr = |(index, attr): (usize, &AttrDef)| match call.attrs[index]
        .as_ref()
        .or(attr.default.as_ref())
    {
        Some(value) => attrs::write(py, attr.kind, value),
        None => Ok(py.None().into_bound(py)),
    };
    let attrs = call.op.def.parameters().into_iter().map(attr).collect::<PyResult<_>>()?;
    Ok((groups(py, &call.inputs)?, attrs))
}

/// Sets the args of a call that are not `None`.
fn read(mut call: Call, (given, passed): Args<'_>) -> PyResult<Call> {
    let op = call.op;
    for ((index, attr), object) in
        op.def.parameters().into_iter().zip(passed).filter(|it| !it.1.is_none())
    {
        let place = |error| {
            locate(object.py(), error, format_args!("op {}: attr `{}`", op.def.name, attr.name))
        };
        call.attrs[index] = Some(attrs::value(attr, &object).map_err(place)?);
    }
    for ((arg, group), object) in
        op.def.inputs.iter().zip(&mut call.inputs).zip(given).filter(|it| !it.1.is_none())
    {
        let (py, dtype) = (object.py(), fixed_dtype(arg));
        let place =
            |error| locate(py, error, format_args!("op {}: input `{}`", op.def.name, arg.name));
        *group =
            inputs::per_tensor(arg, object, |it| Ok(inputs::tensor(&it, dtype)?.into_unshared()?))
                .map_err(place)?;
    }
    Ok(call)
}

fn fixed_dtype(arg: &ArgDef) -> Option<DType> {
    if let ArgType::Fixed(dtype) = arg.ty { Some(dtype) } else { None }
}
