//! Evaluates a shape rule over sizes that are Python objects, such as PyTorch's symbolic ints.

use op_spec::emit::python::torch_name;
use op_spec::{ArgDef, ArgType, DimRule, Expr, OpDef, Operator, Scope, Value};
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{PyInt, PyTuple};

use super::kernel::detached;
use super::{attrs, inputs, outputs};
use crate::{Attrs, Group, TensorInfo};

type Size<'py> = Bound<'py, PyAny>;

/// The name of the dtype and the sizes of each output, from those of each input.
///
/// All that needs no symbol is checked and inferred as for any call. `new_size` makes a symbol for
/// a size that only the kernel knows.
pub(super) fn outputs<'py>(
    attrs: &Attrs,
    objects: &Bound<'py, PyTuple>,
    new_size: &Bound<'py, PyAny>,
) -> PyResult<Bound<'py, PyAny>> {
    let (py, op) = (objects.py(), attrs.info());
    let mut rule = Rule::new(attrs, new_size);
    let mut known = Vec::new();
    for (arg, object) in op.def.inputs.iter().zip(objects) {
        let tensors: Group<(Bound<'py, PyAny>, Vec<Size<'py>>)> =
            inputs::per_tensor(arg, object, |tensor| tensor.extract())?;
        rule.bind(arg, &tensors);
        // A shape function needs numbers, and asking a symbol for one specialises on it.
        let dim = |size: &Size<'_>| match op.shape_fn.is_some() || size.is_instance_of::<PyInt>() {
            true => size.extract().map(Some),
            false => Ok(None),
        };
        known.push(tensors.try_map(|(dtype, sizes)| -> PyResult<_> {
            // An input of a fixed dtype takes any that converts to it.
            let dtype =
                (!matches!(arg.ty, ArgType::Fixed(_))).then(|| attrs::dtype(dtype)).transpose()?;
            Ok(TensorInfo {
                dtype,
                shape: sizes.iter().map(dim).collect::<PyResult<_>>()?,
                value: None,
            })
        })?);
    }
    let inferred = detached(py, op, || attrs.infer(&known))?;
    let mut results = Vec::new();
    for (arg, group) in op.def.outputs.iter().zip(&inferred) {
        results.push(group.try_map(|info| {
            (info.dtype.map(torch_name), rule.output(arg, info)?).into_bound_py_any(py)
        })?);
    }
    outputs::results(py, results, Ok)
}

struct Rule<'a, 'py> {
    op: &'a OpDef,
    attrs: Vec<Value<'a>>,
    /// The sizes that each name stands for: one, unless it is a group.
    names: Vec<Option<Vec<Size<'py>>>>,
    new_size: &'a Bound<'py, PyAny>,
}

impl<'a, 'py> Rule<'a, 'py> {
    fn new(attrs: &'a Attrs, new_size: &'a Bound<'py, PyAny>) -> Self {
        let op = attrs.info().def;
        Self { op, attrs: attrs.operands().collect(), names: vec![None; op.dims.len()], new_size }
    }

    fn bind<T>(&mut self, arg: &ArgDef, tensors: &[(T, Vec<Size<'py>>)]) {
        if let Some(attr) = arg.count {
            self.attrs[attr] = Value::Int(tensors.len() as i64);
        }
        if let ArgType::AttrList(attr) = arg.ty {
            self.attrs[attr] = Value::List(tensors.len());
        }
        let rule = arg.shape.as_deref().unwrap_or_default();
        for (item, sizes) in tensors.iter().flat_map(|(_, sizes)| DimRule::align(rule, sizes)) {
            if let DimRule::Group(name) | DimRule::Size(Expr::Dim(name)) = item {
                self.names[*name].get_or_insert_with(|| sizes.to_vec());
            }
        }
    }

    fn output(&mut self, arg: &ArgDef, info: &TensorInfo) -> PyResult<Vec<Size<'py>>> {
        let (py, rule) = (self.new_size.py(), arg.shape.as_deref().unwrap_or_default());
        let dims = info.shape.dims().ok_or_else(|| {
            let (op, name) = (&self.op.name, &arg.name);
            PyValueError::new_err(format!(
                "op {op}: its spec does not give the rank of output `{name}`"
            ))
        })?;
        let mut items = DimRule::align(rule, dims)
            .flat_map(|(item, dims)| (0..dims.len()).map(move |offset| (item, offset)));
        let size = |dim: &Option<usize>| {
            let symbol = match (items.next(), dim) {
                (_, Some(size)) => return size.into_bound_py_any(py),
                (Some((DimRule::Size(expr), _)), _) => self.eval(expr)?,
                (Some((DimRule::Group(name), offset)), _) => self.symbol(*name, offset),
                (Some((&DimRule::Chosen(name), _)), _) => {
                    if self.names[name].is_none() {
                        self.names[name] = Some(vec![self.new_size.call0()?]);
                    }
                    self.symbol(name, 0)
                }
                _ => None,
            };
            symbol.map_or_else(|| self.new_size.call0(), Ok)
        };
        dims.iter().map(size).collect()
    }

    fn symbol(&self, name: usize, offset: usize) -> Option<Size<'py>> {
        self.names[name].as_ref()?.get(offset).cloned()
    }

    /// `None` if it needs a name that no input binds, which only an empty list leaves so.
    fn eval(&self, expr: &Expr) -> PyResult<Option<Size<'py>>> {
        if let Value::Int(size) = expr.eval(Scope { attrs: &self.attrs, dims: &[] }) {
            return size.into_bound_py_any(self.new_size.py()).map(Some);
        }
        let (operator, operands) = match expr {
            Expr::Apply(operator, operands) => (operator, operands),
            Expr::Dim(name) => return Ok(self.symbol(*name, 0)),
            _ => return Ok(None),
        };
        let operands =
            operands.iter().map(|it| self.eval(it)).collect::<PyResult<Option<Vec<_>>>>()?;
        match (operator, operands.as_deref()) {
            (Operator::Neg, Some([a])) => a.neg(),
            (Operator::Add, Some([a, b])) => a.add(b),
            (Operator::Sub, Some([a, b])) => a.sub(b),
            (Operator::Mul, Some([a, b])) => a.mul(b),
            (Operator::Div, Some([a, b])) => a.floor_div(b),
            (Operator::Rem, Some([a, b])) => a.rem(b),
            _ => return Ok(None),
        }
        .map(Some)
    }
}
