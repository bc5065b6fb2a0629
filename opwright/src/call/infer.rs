//! Checks a call's inputs against the spec, and works out the dtypes and shapes of its outputs.
//!
//! `infer_shapes`, a host's tracing and every kernel call come through here, so they cannot disagree.

use std::cell::Cell;

use op_model::constraint::check_bounds;
use op_model::limits::MAX_LIST_TENSORS;
use op_model::{ArgDef, ArgType, AttrValue, Dim, Dims, OpDef, Size, Solver, Value};

use super::RawTensor;
use super::context::Seen;
use crate::{
    Attrs, DType, Error, Group, InferenceContext, Result, Shape, Tensor, TensorInfo, ensure,
};

/// One input tensor, as inference sees it.
pub(super) struct Operand<'a, S = Dim> {
    pub dtype: Option<DType>,
    pub dims: Option<Dims<S>>,
    pub value: Option<RawTensor<'a>>,
}

pub(super) type Expected<S> = Group<(Option<DType>, Option<Dims<S>>)>;

pub(super) struct Inference<'a, S> {
    def: &'static OpDef,
    pub solver: Solver<'a, S>,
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
                dims: shape.dims().map(Dims::from),
                value: value.as_ref().map(Tensor::raw),
            })
        });
        let inference = Inference::new(self, &[], &operands.collect::<Vec<_>>())
            .map_err(|error| self.info().blame(error))?;
        let info = |(dtype, dims)| TensorInfo { dtype, shape: Shape::from(dims), value: None };
        Ok(inference.outputs.into_iter().map(|group| group.map(info)).collect())
    }
}

impl<'a> Inference<'a, Dim> {
    /// All that the shape rule and the shape function say.
    pub fn new(
        attrs: &'a Attrs,
        generics: &[DType],
        inputs: &[Group<Operand<'_>>],
    ) -> Result<Self> {
        let mut this = Self::by_rule(attrs, generics, &[], inputs)?;
        let Some(shape_fn) = attrs.info().shape_fn else { return Ok(this) };
        let seen = inputs.iter().map(|group| {
            group.map_ref(|it| Seen {
                shape: it.dims.clone().into(),
                value: it.value.as_ref().map(RawTensor::shared),
                copy: Default::default(),
            })
        });
        let mut shapes: Vec<_> = this
            .outputs
            .iter()
            .map(|group| group.map_ref(|it| Shape::from(it.1.clone())))
            .collect();
        shape_fn(&mut InferenceContext {
            attrs,
            inputs: &seen.collect::<Vec<_>>(),
            outputs: &mut shapes,
            has_read_values: Cell::from_mut(&mut this.has_read_values),
        })?;
        let ours = this.outputs.iter_mut().flat_map(|group| group.iter_mut());
        for ((_, dims), shape) in ours.zip(shapes.iter().flat_map(|group| group.iter())) {
            *dims = shape.dims().map(Dims::from);
        }
        Ok(this)
    }
}

impl<'a, S: Size> Inference<'a, S> {
    /// All that the shape rule says. `generics` are the element types of a typed call, and are empty
    /// for any other. `symbols` are the attrs that `attrs` leave out, by position.
    pub fn by_rule(
        attrs: &'a Attrs,
        generics: &[DType],
        symbols: &[(usize, Dims<S>)],
        inputs: &[Group<Operand<'_, S>>],
    ) -> Result<Self> {
        let def: &OpDef = attrs.info().def;
        let (due, given) = (def.inputs.len(), inputs.len());
        if due != given {
            return Err(Error::wrong_type(format!("it takes {due} inputs, but was given {given}")));
        }
        let mut solver = Solver::new(def, attrs.operands());
        symbols.iter().for_each(|(attr, sizes)| solver.set_symbolic_attr(*attr, sizes.clone()));
        let outputs = Vec::with_capacity(def.outputs.len());
        let mut this = Self { def, solver, outputs, has_read_values: false };
        for (&attr, &dtype) in attrs.generics().iter().zip(generics) {
            this.choose(attr, dtype)?;
        }
        for (arg, group) in def.inputs.iter().zip(inputs) {
            this.bind_types(arg, group, inputs)?;
        }
        let tensors = def
            .inputs
            .iter()
            .zip(inputs)
            .flat_map(|(arg, group)| group.iter().map(move |it| (arg, it)));
        tensors
            .clone()
            .try_for_each(|(arg, operand)| this.check_acc(arg, operand.dtype, inputs))?;
        let shapes = tensors.filter_map(|(arg, operand)| Some((arg, &operand.dims.as_ref()?[..])));
        this.solver.bind_inputs(shapes).map_err(Error::value)?;
        this.solver.check_requirements().map_err(Error::value)?;
        for arg in def.outputs.iter() {
            let expected = this.expect(arg, attrs, inputs)?;
            this.outputs.push(expected);
        }
        Ok(this)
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
        let fits = match group {
            Group::One(_) => !arg.is_list(),
            Group::List(_) => arg.is_list(),
            Group::Absent => arg.is_optional(),
        };
        if !fits {
            let due = if arg.is_list() { "a list of tensors" } else { "one tensor" };
            return Err(Error::wrong_type(format!("input `{name}` must be {due}")));
        }
        if let Some(count) = arg.count {
            self.bind_attr(arg, count, Value::Int(group.len() as i64), inputs)?;
        }
        if let ArgType::AttrList(attr) = arg.ty {
            self.bind_attr(arg, attr, Value::List(group.len()), inputs)?;
        }
        for (index, operand) in group.iter().enumerate() {
            let Some(dtype) = operand.dtype else { continue };
            let due = match arg.ty {
                ArgType::Fixed(due) => Some(due),
                ArgType::Attr(attr) => {
                    self.bind_attr(arg, attr, Value::Type(dtype), inputs).map(|()| None)?
                }
                ArgType::Acc(_) => None,
                ArgType::AttrList(attr) => {
                    self.check_bounds(arg, attr, Value::Type(dtype))?;
                    inputs[self.source(attr)][index].dtype
                }
            };
            check_dtype(arg, dtype, due)?;
        }
        Ok(())
    }

    /// This comes after every input has shown what it can of the type attrs.
    fn check_acc(
        &self,
        arg: &ArgDef,
        dtype: Option<DType>,
        inputs: &[Group<Operand<'_, S>>],
    ) -> Result<()> {
        let (ArgType::Acc(attr), Some(dtype)) = (arg.ty, dtype) else { return Ok(()) };
        check_dtype(arg, dtype, self.settled_dtype(attr, inputs).map(DType::acc))
    }

    /// A default is no answer while an input that decides the matter is of unknown dtype.
    fn settled_dtype(&self, attr: usize, inputs: &[Group<Operand<'_, S>>]) -> Option<DType> {
        let is_open = self.solver.attr(attr) == Value::Unknown
            && self
                .def
                .inputs
                .iter()
                .zip(inputs)
                .any(|(arg, group)| arg.uses(attr) && !group.is_empty());
        self.dtype(attr).filter(|_| !is_open)
    }

    /// The first input that determines an attr.
    fn source(&self, attr: usize) -> usize {
        self.def.inputs.iter().position(|input| input.uses(attr)).expect("the attr is inferred")
    }

    fn bind_attr(
        &mut self,
        arg: &ArgDef,
        attr: usize,
        value: Value<'static>,
        inputs: &[Group<Operand<'_, S>>],
    ) -> Result<()> {
        match self.solver.attr(attr) {
            Value::Unknown => self.check_bounds(arg, attr, value)?,
            bound if bound == value => {}
            bound => {
                let users =
                    self.def.inputs.iter().zip(inputs).filter(|(input, _)| input.uses(attr));
                let first = users.min_by_key(|(_, group)| matches!(group, Group::Absent));
                let (first, name) =
                    (&first.map_or(arg, |it| it.0).name, &self.def.attrs[attr].name);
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
        if arg.optional_with.is_some_and(|input| inputs[input].is_empty()) {
            return Ok(Group::Absent);
        }
        let shape = self.solver.output(arg).map_err(Error::value)?;
        let dtype = match arg.ty {
            ArgType::Fixed(dtype) => Some(dtype),
            ArgType::Attr(attr) => self.settled_dtype(attr, inputs),
            ArgType::Acc(attr) => self.settled_dtype(attr, inputs).map(DType::acc),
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

fn check_dtype(input: &ArgDef, dtype: DType, due: Option<DType>) -> Result<()> {
    due.filter(|&due| due != dtype).map_or(Ok(()), |due| {
        Err(Error::wrong_type(format!("input `{}` must be {due}, but is {dtype}", input.name)))
    })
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
