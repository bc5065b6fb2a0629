//! Checks a call's inputs against the spec, and works out the dtypes and shapes of its outputs.
//!
//! `infer_shapes`, a host's tracing and every kernel call come through here, so they cannot disagree.

use std::cell::Cell;

use op_model::constraint::check_bounds;
use op_model::limits::MAX_LIST_TENSORS;
use op_model::{ArgDef, ArgType, AttrValue, Dim, Dims, OpDef, Role, Size, Solver, Value};

use super::RawTensor;
use super::context::Seen;
use crate::{
    Attrs, DType, Error, Group, InferenceContext, Result, Shape, ShapeFn, Tensor, TensorInfo,
    ensure,
};

/// One input tensor, as inference sees it.
pub(super) struct Operand<'a, S = Dim> {
    pub dtype: Option<DType>,
    pub dims: Option<Dims<S>>,
    pub value: Option<RawTensor<'a>>,
}

type Expected<S> = Group<(Option<DType>, Option<Dims<S>>)>;

pub(super) struct Inference<'a, S> {
    def: &'static OpDef,
    solver: Solver<'a, S>,
    pub outputs: Vec<Expected<S>>,
    /// Whether a shape function has looked at more than dtypes and shapes.
    pub has_read_values: bool,
}

impl Attrs {
    /// The dtypes and shapes of the outputs, from as much as is known of the inputs.
    pub fn infer(&self, inputs: &[Group<TensorInfo>]) -> Result<Vec<Group<TensorInfo>>> {
        let operands = inputs.iter().map(|group| {
            group.map_ref(|TensorInfo { dtype, shape, value }| Operand {
                dtype: *dtype,
                dims: shape.dims().map(Dims::from_slice),
                value: value.as_ref().map(Tensor::raw),
            })
        });
        let inference = Inference::new(self, &[], &operands.collect::<Vec<_>>())
            .map_err(|error| self.info().blame(error))?;
        let info = |(dtype, dims)| TensorInfo { dtype, shape: Shape::from(dims), value: None };
        Ok(inference.outputs.into_iter().map(|group| group.map(info)).collect())
    }
}

/// A tensor that a host is tracing, whose sizes may be the host's own symbols.
#[derive(Clone, Debug, PartialEq)]
pub struct Symbolic<S> {
    /// Its dtype, if that is known.
    pub dtype: Option<DType>,
    /// Its sizes.
    pub dims: Dims<S>,
}

/// The outputs of a call that a host is tracing. `new_symbol` makes a size that only the kernel knows.
pub fn infer_symbolic<S: Size>(
    attrs: &Attrs,
    inputs: &[Group<Symbolic<S>>],
    mut new_symbol: impl FnMut() -> Result<S>,
) -> Result<Vec<Group<Symbolic<S>>>> {
    let operand =
        |it: &Symbolic<S>| Operand { dtype: it.dtype, dims: Some(it.dims.clone()), value: None };
    let operands: Vec<_> = inputs.iter().map(|group| group.map_ref(operand)).collect();
    let mut infer = || {
        let Inference { def, mut solver, outputs, .. } = Inference::new(attrs, &[], &operands)?;
        let mut settle = |arg: &'static ArgDef, dims: &Option<Dims<S>>| -> Result<Dims<S>> {
            let no_rank = || format!("its spec does not give the rank of output `{}`", arg.name);
            let mut dims = dims.clone().ok_or_else(|| Error::value(no_rank()))?;
            for axis in 0..dims.len() {
                if dims[axis].is_unknown() {
                    // The same `?name` may have got its symbol already.
                    let bound =
                        solver.output(arg).map_err(Error::value)?.map(|mut it| it.remove(axis));
                    dims[axis] =
                        bound.filter(|it| !it.is_unknown()).map_or_else(&mut new_symbol, Ok)?;
                    solver.bind(Role::Output, arg, &dims).map_err(Error::value)?;
                }
            }
            Ok(dims)
        };
        let groups = def.outputs.iter().zip(&outputs).map(|(arg, group)| {
            group.try_map(|(dtype, dims)| Ok(Symbolic { dtype: *dtype, dims: settle(arg, dims)? }))
        });
        groups.collect::<Result<Vec<_>>>()
    };
    infer().map_err(|error| attrs.info().blame(error))
}

impl<'a, S: Size> Inference<'a, S> {
    /// `generics` are the element types of a typed call, and are empty for any other.
    pub fn new(
        attrs: &'a Attrs,
        generics: &[DType],
        inputs: &[Group<Operand<'_, S>>],
    ) -> Result<Self> {
        let def: &OpDef = attrs.info().def;
        let (due, given) = (def.inputs.len(), inputs.len());
        if due != given {
            return Err(Error::wrong_type(format!("it takes {due} inputs, but was given {given}")));
        }
        let solver = Solver::new(def, attrs.operands());
        let outputs = Vec::with_capacity(def.outputs.len());
        let mut this = Self { def, solver, outputs, has_read_values: false };
        for (&attr, &dtype) in attrs.generics().iter().zip(generics) {
            this.choose(attr, dtype)?;
        }
        for (arg, group) in def.inputs.iter().zip(inputs) {
            this.bind_types(arg, group, inputs)?;
            for dims in group.iter().filter_map(|operand| operand.dims.as_ref()) {
                this.solver.bind(Role::Input, arg, dims).map_err(Error::value)?;
            }
        }
        for (arg, group) in def.inputs.iter().zip(inputs) {
            for dims in group.iter().filter_map(|operand| operand.dims.as_ref()) {
                this.solver.verify(Role::Input, arg, dims).map_err(Error::value)?;
            }
        }
        this.solver.check_requirements().map_err(Error::value)?;
        for arg in def.outputs.iter() {
            let expected = this.expect(arg, attrs, inputs)?;
            this.outputs.push(expected);
        }
        if let Some(shape_fn) = attrs.info().shape_fn {
            this.ask(shape_fn, attrs, inputs)?;
        }
        Ok(this)
    }

    /// A shape function sees only numbers, and those that it gives take the place of symbols.
    fn ask(
        &mut self,
        shape_fn: ShapeFn,
        attrs: &Attrs,
        inputs: &[Group<Operand<'_, S>>],
    ) -> Result<()> {
        let numbers = |dims: &Option<Dims<S>>| {
            Shape::from(dims.as_ref().map(|it| it.iter().map(S::known).collect::<Dims<_>>()))
        };
        let inputs = inputs.iter().map(|group| {
            group.map_ref(|it| Seen {
                shape: numbers(&it.dims),
                value: it.value.as_ref().map(RawTensor::shared),
                copy: Default::default(),
            })
        });
        let mut shapes: Vec<_> =
            self.outputs.iter().map(|group| group.map_ref(|it| numbers(&it.1))).collect();
        shape_fn(&mut InferenceContext {
            attrs,
            inputs: &inputs.collect::<Vec<_>>(),
            outputs: &mut shapes,
            has_read_values: Cell::from_mut(&mut self.has_read_values),
        })?;
        for (group, shapes) in self.outputs.iter_mut().zip(&shapes) {
            for ((_, ours), theirs) in group.iter_mut().zip(shapes.iter()) {
                let Some(theirs) = theirs.dims() else { continue };
                let ours = ours.get_or_insert_with(|| Dims::from_elem(S::unknown(), theirs.len()));
                for (ours, theirs) in ours.iter_mut().zip(theirs) {
                    if let Some(size) = *theirs {
                        *ours = S::number(size.try_into().unwrap_or(i64::MAX));
                    }
                }
            }
        }
        Ok(())
    }

    /// The dtype that a type attr has in this call. With no tensor to go by, that is its default.
    pub fn dtype(&self, attr: usize) -> Option<DType> {
        match self.solver.attr(attr) {
            Value::Type(dtype) => Some(dtype),
            _ => self.def.attrs[attr].default.as_ref()?.as_dtype(),
        }
    }

    fn choose(&mut self, attr: usize, dtype: DType) -> Result<()> {
        if let Value::Type(set) = self.solver.attr(attr)
            && set != dtype
        {
            let name = &self.def.attrs[attr].name;
            return Err(Error::wrong_type(format!(
                "attr `{name}` is {set}, but the call is for {dtype}"
            )));
        }
        self.solver.set_attr(attr, Value::Type(dtype));
        Ok(())
    }

    fn bind_types(
        &mut self,
        arg: &ArgDef,
        group: &Group<Operand<'_, S>>,
        inputs: &[Group<Operand<'_, S>>],
    ) -> Result<()> {
        let name = &arg.name;
        if arg.is_list() != matches!(group, Group::List(_)) {
            let due = if arg.is_list() { "a list of tensors" } else { "one tensor" };
            return Err(Error::wrong_type(format!("input `{name}` must be {due}")));
        }
        if let Some(count) = arg.count {
            self.bind_attr(arg, count, Value::Int(group.len() as i64))?;
        }
        if let ArgType::AttrList(attr) = arg.ty {
            self.bind_attr(arg, attr, Value::List(group.len()))?;
        }
        for (index, operand) in group.iter().enumerate() {
            let Some(dtype) = operand.dtype else { continue };
            let due = match arg.ty {
                ArgType::Fixed(due) => Some(due),
                ArgType::Attr(attr) => {
                    self.bind_attr(arg, attr, Value::Type(dtype)).map(|()| None)?
                }
                ArgType::AttrList(attr) => {
                    self.check_bounds(arg, attr, Value::Type(dtype))?;
                    inputs[self.source(attr)][index].dtype
                }
            };
            if let Some(due) = due.filter(|&due| due != dtype) {
                return Err(Error::wrong_type(format!(
                    "input `{name}` must be {due}, but is {dtype}"
                )));
            }
        }
        Ok(())
    }

    /// The first input that determines an attr.
    fn source(&self, attr: usize) -> usize {
        self.def.inputs.iter().position(|input| input.uses(attr)).expect("the attr is inferred")
    }

    fn bind_attr(&mut self, arg: &ArgDef, attr: usize, value: Value<'static>) -> Result<()> {
        match self.solver.attr(attr) {
            Value::Unknown => self.check_bounds(arg, attr, value)?,
            bound if bound == value => {}
            bound => {
                let (first, name) =
                    (&self.def.inputs[self.source(attr)].name, &self.def.attrs[attr].name);
                let (bound, found) = (describe(bound), describe(value));
                let message = format!(
                    "input `{}` has {found}, but shares `{name}` with input `{first}`, which has {bound}",
                    arg.name
                );
                return Err(error_about(value, message));
            }
        }
        self.solver.set_attr(attr, value);
        Ok(())
    }

    fn check_bounds(&self, arg: &ArgDef, attr: usize, value: Value<'_>) -> Result<()> {
        check_bounds(&self.def.attrs[attr], value).map_or(Ok(()), |fault| {
            Err(error_about(value, format!("in input `{}`, {fault}", arg.name)))
        })
    }

    fn expect(
        &self,
        arg: &ArgDef,
        attrs: &Attrs,
        inputs: &[Group<Operand<'_, S>>],
    ) -> Result<Expected<S>> {
        let shape = self.solver.output(arg).map_err(Error::value)?;
        let dtype = match arg.ty {
            ArgType::Fixed(dtype) => Some(dtype),
            // A default is no answer while an input that decides the matter is of unknown dtype.
            ArgType::Attr(attr) if self.solver.attr(attr) == Value::Unknown => {
                self.dtype(attr).filter(|_| inputs[self.source(attr)].is_empty())
            }
            ArgType::Attr(attr) => self.dtype(attr),
            ArgType::AttrList(attr) => {
                let dtypes: Vec<_> = match &attrs.values()[attr] {
                    Some(list) => list.elements().iter().map(AttrValue::as_dtype).collect(),
                    None => inputs[self.source(attr)].iter().map(|operand| operand.dtype).collect(),
                };
                return Ok(Group::List(dtypes.into_iter().map(|it| (it, shape.clone())).collect()));
            }
        };
        let Some(Value::Int(len)) = arg.count.map(|attr| self.solver.attr(attr)) else {
            return Ok(Group::One((dtype, shape)));
        };
        let fits = len as u64 <= MAX_LIST_TENSORS as u64;
        ensure!(
            fits,
            "output `{}` would have {len} tensors, and the limit is {MAX_LIST_TENSORS}",
            arg.name
        );
        Ok(Group::List(vec![(dtype, shape); len as usize]))
    }
}

fn describe(value: Value<'_>) -> String {
    match value {
        Value::Type(dtype) => format!("dtype {dtype}"),
        Value::Int(len) => format!("{len} tensors"),
        Value::List(len) => format!("{len} tensors"),
        _ => unreachable!("inputs determine only dtypes and lengths"),
    }
}

fn error_about(value: Value<'_>, message: String) -> Error {
    if let Value::Type(_) = value { Error::wrong_type(message) } else { Error::value(message) }
}
