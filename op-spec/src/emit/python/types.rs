//! The annotations of a stub, and the aliases and type variables behind them.

use std::collections::HashMap;

use super::source::{Source, string, wrap};
use crate::{ArgDef, ArgType, AttrDef, AttrKind, AttrValue, DType, OpDef, names, print};

pub(super) struct Types {
    pub source: Source,
    /// Aliases, type variables and stand-in classes, each before its first use.
    pub definitions: Vec<String>,
    /// The name of each definition, by what it defines.
    known: HashMap<String, String>,
    variables_named: HashMap<String, usize>,
}

impl Types {
    pub fn new(source: Source) -> Self {
        Self {
            source,
            definitions: Vec::new(),
            known: HashMap::new(),
            variables_named: HashMap::new(),
        }
    }

    fn define(&mut self, key: &str, definition: impl FnOnce(&mut Self, &str) -> String) -> String {
        if let Some(name) = self.known.get(key) {
            return name.clone();
        }
        let name = self.source.private(key);
        self.known.insert(key.into(), name.clone());
        let text = definition(self, &name);
        self.definitions.push(text);
        name
    }

    fn alias(&mut self, key: &str, target: impl FnOnce(&mut Self, &str) -> String) -> String {
        self.define(key, |this, name| {
            let target = target(this, name);
            format!("{name}: {} = {target}", this.source.import("typing", "TypeAlias"))
        })
    }

    fn sequence(&mut self, item: &str) -> String {
        format!("{}[{item}]", self.source.import("collections.abc", "Sequence"))
    }

    fn array(&mut self, scalar: &str) -> String {
        format!("{}[{scalar}]", self.source.import("numpy.typing", "NDArray"))
    }

    pub fn list_if(&mut self, is_list: bool, item: String) -> String {
        if is_list { format!("{}[{item}]", self.source.builtin("list")) } else { item }
    }

    /// What a call returns for an output, given what it does for one tensor.
    pub fn returned(&mut self, output: &ArgDef, tensor: String) -> String {
        if output.is_optional() {
            tensor + " | None"
        } else {
            self.list_if(output.is_list(), tensor)
        }
    }

    pub fn sequence_if(&mut self, is_list: bool, item: String) -> String {
        if is_list { self.sequence(&item) } else { item }
    }

    /// NumPy's scalar type for a dtype, or a stand-in that keeps it apart from the others.
    fn scalar(&mut self, dtype: DType) -> String {
        if let Some(name) = dtype.numpy_name() {
            return self.source.numpy(name);
        }
        self.define(&format!("{dtype:?}"), |this, name| {
            let (base, meta) = (this.source.numpy("generic"), this.source.import("abc", "ABCMeta"));
            let only = this.source.import("typing", "type_check_only");
            format!("@{only}\nclass {name}({base}, metaclass={meta}): ...")
        })
    }

    /// The union of these dtypes' scalar types. None at all means any.
    fn scalars(&mut self, dtypes: &[DType]) -> String {
        if dtypes.is_empty() {
            return self.source.numpy("generic");
        }
        dtypes.iter().map(|&dtype| self.scalar(dtype)).collect::<Vec<_>>().join(" | ")
    }

    /// The type variable of a type attr, unless it allows only one dtype.
    pub fn variable(&mut self, attr: &AttrDef) -> Option<String> {
        let dtypes = attr.allowed_dtypes();
        if attr.is_list || dtypes.len() == 1 || self.source.is_for_torch {
            return None;
        }
        let mut arguments: Vec<String> = dtypes.iter().map(|&dtype| self.scalar(dtype)).collect();
        if dtypes.is_empty() {
            arguments.push(format!("bound={}", self.source.numpy("generic")));
        }
        let preferred = [DType::Double, DType::Float, DType::Int64]
            .iter()
            .chain(&dtypes)
            .find(|it| dtypes.contains(it));
        let default = attr.default.as_ref().and_then(AttrValue::as_dtype).or(preferred.copied());
        arguments.push(format!("default={}", self.scalars(default.as_slice())));

        let key = format!("{} {arguments:?}", attr.name);
        if !self.known.contains_key(&key) {
            let stem = names::upper_camel_case(&attr.name);
            let count =
                self.variables_named.entry(stem.clone()).and_modify(|it| *it += 1).or_insert(1);
            let name =
                self.source.private(&if *count == 1 { stem } else { format!("{stem}_{count}") });
            let head = format!("{name} = {}", self.source.import("typing_extensions", "TypeVar"));
            arguments.insert(0, format!("\"{name}\""));
            self.definitions.push(wrap(&head, &arguments, ""));
            self.known.insert(key.clone(), name);
        }
        Some(self.known[&key].clone())
    }

    /// The type variables of these args, in the order of their attrs.
    pub fn variables(
        &mut self,
        op: &OpDef,
        keep: impl Fn(usize) -> bool,
        args: &[ArgDef],
    ) -> Vec<String> {
        let is_used = |attr| keep(attr) && args.iter().any(|arg| arg.ty == ArgType::Attr(attr));
        let used = op.attrs.iter().enumerate().filter(|&(attr, _)| is_used(attr));
        used.filter_map(|(_, attr)| self.variable(attr)).collect()
    }

    pub fn element(&mut self, op: &OpDef, arg: &ArgDef) -> String {
        match arg.ty {
            ArgType::Fixed(_) | ArgType::Acc(_) => self.scalars(&op.dtypes(arg)),
            ArgType::Attr(attr) | ArgType::AttrList(attr) => {
                let attr = &op.attrs[attr];
                self.variable(attr).unwrap_or_else(|| self.scalars(&attr.allowed_dtypes()))
            }
        }
    }

    /// Python's own values, nested to any depth, that can become one of `dtypes`.
    fn plain(&mut self, dtypes: &[DType]) -> Option<String> {
        let any = |test: fn(DType) -> bool| dtypes.is_empty() || dtypes.iter().copied().any(test);
        let (key, mut leaves) = match () {
            () if any(DType::is_complex) => ("Numbers", vec!["complex"]),
            () if any(DType::is_float) => ("Floats", vec!["float"]),
            () if any(DType::is_integer) => ("Ints", vec!["int"]),
            () if any(|dtype| dtype == DType::Bool) => ("Bools", vec!["bool"]),
            () => ("", Vec::new()),
        };
        let mut key = key.to_owned();
        if any(|dtype| dtype == DType::String) {
            key += if key.is_empty() { "Strings" } else { "OrStrings" };
            leaves.extend(["str", "bytes"]);
        }
        (!leaves.is_empty()).then(|| {
            self.alias(&key, |this, name| {
                let leaves: Vec<_> = leaves.into_iter().map(|it| this.source.builtin(it)).collect();
                format!("{} | {}", leaves.join(" | "), this.sequence(name))
            })
        })
    }

    /// Whatever converts to `dtype` without loss.
    fn convertible(&mut self, dtype: DType) -> String {
        self.alias(&format!("{dtype:?}Like"), |this, _| {
            let held =
                DType::ALL.iter().filter(|&&it| dtype.holds(it) && it.numpy_name().is_some());
            let mut scalars = this.scalars(&held.copied().collect::<Vec<_>>());
            if dtype == DType::String {
                scalars +=
                    &format!(" | {} | {}", this.source.numpy("str_"), this.source.numpy("bytes_"));
            }
            let others =
                [(dtype != DType::String).then_some(this.scalar(dtype)), this.plain(&[dtype])];
            others
                .into_iter()
                .flatten()
                .fold(this.array(&scalars), |all, it| format!("{all} | {it}"))
        })
    }

    pub fn input(&mut self, op: &OpDef, input: &ArgDef) -> String {
        let tensor = self.input_tensor(op, input);
        self.sequence_if(input.is_list(), tensor)
    }

    /// One tensor of an input.
    pub fn input_tensor(&mut self, op: &OpDef, input: &ArgDef) -> String {
        match input.ty {
            ArgType::Fixed(dtype) if !input.is_ref && dtype.numpy_name().is_some() => {
                self.convertible(dtype)
            }
            _ => {
                let element = self.element(op, input);
                let attr = input.ty.attr().filter(|_| !input.is_ref);
                let plain = attr.and_then(|attr| self.plain(&op.attrs[attr].allowed_dtypes()));
                plain.into_iter().fold(self.array(&element), |array, it| format!("{array} | {it}"))
            }
        }
    }

    pub fn output(&mut self, op: &OpDef, output: &ArgDef) -> String {
        let element = self.element(op, output);
        let array = self.array(&element);
        self.returned(output, array)
    }

    fn shape(&mut self) -> String {
        self.alias("Shape", |this, _| {
            format!(
                "{}[{} | None, ...] | None",
                this.source.builtin("tuple"),
                this.source.builtin("int")
            )
        })
    }

    fn shape_like(&mut self) -> String {
        self.alias("ShapeLike", |this, _| {
            let dim = format!("{} | None", this.source.builtin("int"));
            format!("{} | None", this.sequence(&dim))
        })
    }

    /// An input of `infer_shapes`: a shape, or an array for a constant.
    pub fn input_shape(&mut self, input: &ArgDef) -> String {
        let known = self.alias("ShapeOrValue", |this, _| {
            let generic = this.source.numpy("generic");
            format!("{} | {}", this.shape_like(), this.array(&generic))
        });
        self.sequence_if(input.is_list(), known)
    }

    pub fn output_shape(&mut self, output: &ArgDef) -> String {
        let shape = self.shape();
        self.list_if(output.is_list(), shape)
    }

    fn literals(&mut self, values: Vec<String>) -> String {
        format!("{}[{}]", self.source.import("typing", "Literal"), print::join(values))
    }

    /// What sets an attr. `variable` is its type variable, if an output depends on it.
    pub fn attr(&mut self, attr: &AttrDef, variable: Option<String>) -> String {
        let element = match attr.kind {
            AttrKind::String if attr.allowed.is_empty() => self.alias("Text", |this, _| {
                let [text, bytes] = ["str", "bytes"].map(|name| this.source.builtin(name));
                format!("{text} | {bytes} | {}[{text}]", this.source.import("os", "PathLike"))
            }),
            AttrKind::Type => {
                let dtypes = attr.allowed_dtypes();
                let scalars = variable.unwrap_or_else(|| self.scalars(&dtypes));
                let (class, dtype) = (self.source.builtin("type"), self.source.numpy("dtype"));
                // A dtype that NumPy lacks goes by its name.
                let named = if dtypes.is_empty() {
                    attr.default
                        .iter()
                        .flat_map(AttrValue::elements)
                        .filter_map(|it| it.as_dtype())
                        .collect()
                } else {
                    dtypes
                };
                let named = named.into_iter().filter(|&it| it.numpy_name().is_none());
                let named: Vec<_> = named.map(|dtype| format!("\"{dtype}\"")).collect();
                let named = if named.is_empty() {
                    "".into()
                } else {
                    format!(" | {}", self.literals(named))
                };
                format!("{class}[{scalars}] | {dtype}[{scalars}]{named}")
            }
            AttrKind::Shape => self.shape_like(),
            AttrKind::Tensor => {
                let generic = self.source.numpy("generic");
                format!("{} | {}", self.array(&generic), self.plain(&[]).unwrap_or_default())
            }
            _ => self.attr_element(attr),
        };
        let arrays = match attr.kind {
            AttrKind::Int if attr.is_list => Some(self.source.numpy("integer")),
            AttrKind::Float | AttrKind::Double if attr.is_list => Some(format!(
                "{} | {}",
                self.source.numpy("floating"),
                self.source.numpy("integer")
            )),
            _ => None,
        };
        let mut ty = self.sequence_if(attr.is_list, element);
        ty.extend(arrays.map(|scalars| format!(" | {}", self.array(&scalars))));
        let admits_none = attr.kind == AttrKind::Shape && !attr.is_list;
        if attr.default.is_some() && !admits_none { ty + " | None" } else { ty }
    }

    /// What an attr reads back as.
    pub fn property(&mut self, attr: &AttrDef) -> String {
        let element = self.attr_element(attr);
        self.list_if(attr.is_list, element)
    }

    fn attr_element(&mut self, attr: &AttrDef) -> String {
        match attr.kind {
            AttrKind::String if !attr.allowed.is_empty() => {
                self.literals(attr.allowed_strings().into_iter().map(string).collect())
            }
            AttrKind::String | AttrKind::Func => self.source.builtin("str"),
            AttrKind::Int | AttrKind::Float | AttrKind::Bool => {
                self.source.builtin(attr.kind.name())
            }
            AttrKind::Double => self.source.builtin("float"),
            AttrKind::Shape => self.shape(),
            AttrKind::Type => {
                let (dtype, generic) = (self.source.numpy("dtype"), self.source.numpy("generic"));
                format!("{dtype}[{generic}] | {}", self.source.builtin("str"))
            }
            AttrKind::Tensor => {
                let generic = self.source.numpy("generic");
                self.array(&generic)
            }
        }
    }
}
