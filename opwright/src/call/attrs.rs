//! An op with its attrs set and checked.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use op_model::constraint::{check_requirements, check_value};
use op_model::{AttrDef, AttrKind, AttrValue, Scope, Value, convention, print};

use crate::{DType, Error, FromAttr, IntoAttr, Op, OpInfo, Result};

/// The checked attrs of an op. Clones share them.
#[derive(Clone)]
pub struct Attrs(Arc<Checked>);

pub(super) struct Checked {
    info: &'static OpInfo,
    /// `None` for the attrs that inputs determine.
    values: Vec<Option<AttrValue>>,
    // Facts of the spec that every call needs.
    generics: Vec<usize>,
    is_random: bool,
    is_stateful: bool,
}

impl Attrs {
    /// The op that they belong to.
    #[inline]
    pub fn info(&self) -> &'static OpInfo {
        self.0.info
    }

    /// The value of each attr, in the spec's order. Those that inputs determine are `None`.
    pub fn values(&self) -> &[Option<AttrValue>] {
        &self.0.values
    }

    #[doc(hidden)]
    pub fn get<'a, T: FromAttr<'a>>(&'a self, index: usize) -> T {
        let value = self.0.values[index].as_ref().and_then(T::from_attr);
        value.expect("a getter has its attr's type")
    }

    pub(crate) fn operands(&self) -> impl Iterator<Item = Value<'_>> {
        AttrValue::operands(&self.0.values)
    }

    /// The same values, to be changed.
    pub fn to_draft(&self) -> Draft {
        Draft { info: self.0.info, values: self.0.values.clone() }
    }

    pub(crate) fn generics(&self) -> &[usize] {
        &self.0.generics
    }

    /// A dtype for each generic, as in `T = float`.
    pub(crate) fn describe(&self, dtypes: &[DType]) -> String {
        let names = self.generics().iter().map(|&attr| &self.info().def.attrs[attr].name);
        print::join(names.zip(dtypes).map(|(name, dtype)| format!("{name} = {dtype}")))
    }

    #[inline]
    pub(crate) fn is_stateful(&self) -> bool {
        self.0.is_stateful
    }

    #[inline]
    pub(crate) fn is_random(&self) -> bool {
        self.0.is_random
    }
}

impl PartialEq for Attrs {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
            || self.info() == other.info() && self.values() == other.values()
    }
}

impl Eq for Attrs {}

impl Hash for Attrs {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (std::ptr::from_ref(self.info().def), self.values()).hash(state);
    }
}

impl fmt::Debug for Attrs {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut map = f.debug_map();
        for (attr, value) in self.info().def.attrs.iter().zip(self.values()) {
            let Some(value) = value else { continue };
            let text = print::brief(value);
            map.entry(&format_args!("{}", attr.name), &format_args!("{text}"));
        }
        map.finish()
    }
}

/// The state of a builder's required attr once it is set.
#[derive(Debug)]
pub struct Set;
/// The state of a builder's required attr until it is set.
#[derive(Debug)]
pub struct Unset;

/// Attrs that are being set. Every builder wraps one.
#[derive(Clone, Debug)]
#[must_use]
pub struct Draft {
    info: &'static OpInfo,
    values: Vec<Option<AttrValue>>,
}

impl Draft {
    pub(super) fn new(info: &'static OpInfo) -> Self {
        Self { info, values: vec![None; info.def.attrs.len()] }
    }

    #[cfg(feature = "hosts")]
    pub(crate) fn with_values(info: &'static OpInfo, values: Vec<Option<AttrValue>>) -> Self {
        Self { info, values }
    }

    /// The op that it is for.
    pub fn info(&self) -> &'static OpInfo {
        self.info
    }

    /// Sets the attr called `name`.
    pub fn attr(self, name: &str, value: AttrValue) -> Result<Self> {
        let def = self.info.def;
        let problem = match def.attr_index(name) {
            None => format!("there is no attr `{name}`"),
            Some(index) if def.is_inferred(index) => format!("attr `{name}` comes from the inputs"),
            Some(index) if has_type(&value, &def.attrs[index]) => return Ok(self.put(index, value)),
            Some(index) => {
                let (due, found) = (def.attrs[index].type_name(), print::value(&value));
                format!("attr `{name}` must be of type {due}, but is {found}")
            }
        };
        Err(self.info.blame(Error::wrong_type(problem)))
    }

    /// Fills in the defaults, and checks every bound, set and `Require`.
    pub fn check(self) -> Result<Attrs> {
        self.check_all_but(&[])
    }

    /// The same, but the attrs at these positions stay unknown.
    pub(super) fn check_all_but(self, unknown: &[usize]) -> Result<Attrs> {
        let info = self.info;
        self.check_unblamed(unknown).map_err(|error| info.blame(error))
    }

    pub(super) fn check_unblamed(self, unknown: &[usize]) -> Result<Attrs> {
        let (info, mut values) = (self.info, self.filled());
        let def = info.def;
        unknown.iter().for_each(|&index| values[index] = None);
        for (index, (attr, value)) in def.attrs.iter().zip(&values).enumerate() {
            if def.is_inferred(index) || unknown.contains(&index) {
                continue;
            }
            let Some(value) = value else {
                return Err(Error::wrong_type(format!("attr `{}` is not set", attr.name)));
            };
            if let Some(fault) = check_value(attr, value) {
                return Err(Error::value(fault.as_str()));
            }
        }
        let attrs = Attrs(Arc::new(Checked {
            info,
            values,
            generics: convention::generics(def),
            is_random: def.is_random(),
            is_stateful: def.is_stateful(),
        }));
        let operands: Vec<Value<'_>> = attrs.operands().collect();
        check_requirements(def, Scope { attrs: &operands, dims: &[] }).map_err(Error::value)?;
        Ok(attrs)
    }

    /// The values, with the defaults filled in.
    pub(crate) fn filled(mut self) -> Vec<Option<AttrValue>> {
        let def = self.info.def;
        for (index, value) in self.values.iter_mut().enumerate() {
            if value.is_none() && !def.is_inferred(index) {
                value.clone_from(&def.attrs[index].default);
            }
        }
        self.values
    }

    pub(crate) fn put(mut self, index: usize, value: AttrValue) -> Self {
        self.values[index] = Some(value);
        self
    }
}

/// The halves of the typed builders' methods that are the same for every op.
#[doc(hidden)]
impl Draft {
    pub fn of<O: Op>() -> Self {
        O::INFO.draft()
    }

    pub fn set<T>(self, index: usize, value: impl IntoAttr<T>) -> Self {
        self.put(index, value.into_attr())
    }

    pub fn set_slice<T: Copy + IntoAttr<T>>(self, index: usize, values: impl AsRef<[T]>) -> Self {
        self.set_list(index, values.as_ref().iter().copied())
    }

    pub fn set_list<T>(self, index: usize, values: impl IntoIterator<Item: IntoAttr<T>>) -> Self {
        let kind = self.info.def.attrs[index].kind;
        self.put(index, AttrValue::list(kind, values.into_iter().map(IntoAttr::into_attr)))
    }

    pub fn build<O: Op>(self) -> Result<O> {
        self.check().map(O::from_attrs)
    }
}

fn has_type(value: &AttrValue, attr: &AttrDef) -> bool {
    let is_element = |value: &AttrValue| {
        use AttrKind as Kind;
        matches!(
            (value, attr.kind),
            (AttrValue::String(_), Kind::String)
                | (AttrValue::Int(_), Kind::Int)
                | (AttrValue::Float(_), Kind::Float)
                | (AttrValue::Double(_), Kind::Double)
                | (AttrValue::Bool(_), Kind::Bool)
                | (AttrValue::Type(_), Kind::Type)
                | (AttrValue::Message(_), Kind::Shape | Kind::Tensor | Kind::Func)
        )
    };
    match (value, attr.kind) {
        _ if !attr.is_list => is_element(value),
        (AttrValue::Ints(_), AttrKind::Int) | (AttrValue::Floats(_), AttrKind::Float) => true,
        (AttrValue::Doubles(_), AttrKind::Double) => true,
        _ if attr.kind.is_number() => false,
        (AttrValue::List(values), _) => values.iter().all(is_element),
        _ => false,
    }
}
