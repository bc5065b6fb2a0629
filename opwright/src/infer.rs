//! Checks a call's inputs against the spec, and works out the dtypes and shapes of its outputs.
//!
//! `infer_shapes` and every kernel call come through here, so they cannot disagree.

use std::cell::Cell;

use op_spec::constraint::check_bounds;
use op_spec::limits::MAX_LIST_TENSORS;
use op_spec::{ArgDef, ArgType, AttrValue, OpDef, Role, Solver, Value};

use crate::context::Operand;
use crate::{Attrs, DType, Error, Group, InferenceContext, Result, Shape, TensorInfo, ensure};

pub(crate) type Expected = Group<(Option<DType>, Shape)>;

pub(crate) struct Inference<'a> {
    def: &'static OpDef,
    solver: Solver<'a>,
    pub outputs: Vec<Expected>,
    /// Whether a shape function has looked at more than dtypes and shapes.
    pub has_read_values: bool,
}

impl Attrs {
    /// The dtypes and shapes of the outputs, from as much as is known of the inputs.
    pub fn infer(&self, inputs: &[Group<TensorInfo>]) -> Result<Vec<Group<TensorInfo>>> {
        let operands = inputs.iter().map(|group| group.map_ref(Operand::from));
        let inference = Inference::new(self, &[], &operands.collect::<Vec<_>>())
            .map_err(|error| self.info().blame(error))?;
        let info = |(dtype, shape)| TensorInfo { dtype, shape, value: None };
        Ok(inference.outputs.into_iter().map(|group| group.map(info)).collect())
    }
}

impl<'a> Inference<'a> {
    /// `generics` are the element types of a typed call, and are empty for any other.
    pub fn new(
        attrs: &'a Attrs,
        generics: &[DType],
        inputs: &[Group<Operand<'_>>],
    ) -> Result<Self> {
        let def = attrs.info().def;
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
            for operand in group.iter() {
                this.solver.bind(Role::Input, arg, &operand.shape).map_err(Error::value)?;
            }
        }
        for (arg, group) in def.inputs.iter().zip(inputs) {
            for operand in group.iter() {
                this.solver.verify(Role::Input, arg, &operand.shape).map_err(Error::value)?;
            }
        }
        this.solver.check_requirements().map_err(Error::value)?;
        for arg in def.outputs.iter() {
            let expected = this.expect(arg, attrs, inputs)?;
            this.outputs.push(expected);
        }
        if let Some(shape_fn) = attrs.info().shape_fn {
            let (outputs, has_read_values) =
                (&mut this.outputs, Cell::from_mut(&mut this.has_read_values));
            shape_fn(&mut InferenceContext { attrs, inputs, outputs, has_read_values })?;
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
        group: &Group<Operand<'_>>,
        inputs: &[Group<Operand<'_>>],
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
        inputs: &[Group<Operand<'_>>],
    ) -> Result<Expected> {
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
