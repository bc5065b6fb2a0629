//! Assembles one op from its strings, and applies the rules that span several of them.

use std::collections::HashMap;
use std::ops::Range;

use super::diagnostic::Fault;
use super::grammar::{self, Rule, first_child};
use super::scope::Names;
use super::{Chain, Diagnostic, Text, Verdict, arg, attr, doc, expr, links};
use crate::constraint::{check_requirement, check_value};
use crate::limits::{MAX_ITEMS, MAX_RULE_BYTES};
use crate::{
    ArgDef, ArgType, AttrKind, DType, Expr, Flag, OpDef, Requirement, Role, SEED_ATTRS, Scope,
    Value, names, print,
};

pub(super) fn read<S: Clone>(chain: &Chain<S>) -> Verdict<S> {
    let outputs = [&chain.outputs[..], &chain.saved].concat();
    let lists = [&chain.inputs, &outputs, &chain.attrs, &chain.requirements];
    if let Some(surplus) = lists.iter().find_map(|texts| texts.get(MAX_ITEMS)) {
        return Err(vec![surplus.error(format!("an op can have {MAX_ITEMS} of these at most"))]);
    }
    let names = Names { is_incomplete: chain.is_incomplete, ..Names::default() };
    let mut reader = Reader { names, errors: Vec::new(), has_failed: chain.is_incomplete };
    let op = reader.op(chain, &outputs);
    if reader.has_failed { Err(reader.errors) } else { Ok(op) }
}

struct Reader<S> {
    names: Names,
    errors: Vec<Diagnostic<S>>,
    has_failed: bool,
}

impl<S: Clone> Reader<S> {
    fn report(&mut self, text: &Text<S>, fault: Fault) {
        self.has_failed = true;
        if !fault.message.is_empty() {
            self.errors.push(text.locate(fault));
        }
    }

    /// `output_texts` are those of its outputs, and then of those that are saved.
    fn op(&mut self, chain: &Chain<S>, output_texts: &[Text<S>]) -> OpDef {
        if let Err(fault) = check_op_name(chain.name.as_str()) {
            self.report(&chain.name, fault);
        }
        self.check_item_names(chain);
        let defaults = self.attrs(&chain.attrs);
        self.names.declares_dims = true;
        let inputs = self.args(&chain.inputs, Role::Input);
        self.names.declares_dims = false;
        let outputs = self.args(output_texts, Role::Output);
        let conditions: Vec<_> = chain
            .requirements
            .iter()
            .filter_map(|text| Some((self.condition(text)?, text)))
            .collect();

        let mut op = OpDef {
            name: chain.name.as_str().to_owned().into(),
            inputs: inputs.into(),
            outputs: outputs.into(),
            attrs: std::mem::take(&mut self.names.attrs).into(),
            dims: std::mem::take(&mut self.names.dims).into(),
            flags: chain.flags.clone().into(),
            deprecation: chain.deprecation.clone(),
            ..OpDef::default()
        };
        apply_implicit_rules(&mut op);
        if op.inputs.len() == chain.inputs.len() && !chain.is_incomplete {
            self.link_args(&mut op, chain, output_texts);
        }
        if op.is_random() {
            self.check_random_op(chain, &op);
        }
        let is_whole = self.names.lost.is_empty() && !chain.is_incomplete;
        let known = self.check_defaults(&op, &defaults);
        let mut requirements = Vec::new();
        for (condition, text) in conditions {
            let requirement = Requirement { text: print::expr(&op, &condition).into(), condition };
            if let Err(broken) =
                check_requirement(&op, &requirement, Scope { attrs: &known, dims: &[] })
            {
                let message = format!("the defaults break this: {broken}");
                self.report(text, Fault::new(0..text.as_str().len(), message));
            }
            requirements.push(requirement);
        }
        op.requirements = requirements.into();
        if let Some(text) = chain.doc.as_ref().filter(|_| is_whole) {
            doc::apply(text.as_str(), &mut op)
                .into_iter()
                .for_each(|fault| self.report(text, fault));
        }
        op
    }

    /// Reads the attrs into `self.names`, and returns where the default of each stands.
    fn attrs<'t>(&mut self, texts: &'t [Text<S>]) -> Vec<(&'t Text<S>, Range<usize>)> {
        let mut defaults = Vec::new();
        for text in texts {
            match attr::read(text.as_str()) {
                Ok((attr, default)) => {
                    self.names.attrs.push(attr);
                    defaults.push((text, default));
                }
                Err(fault) => {
                    self.names.lost.extend(words(text.as_str()).take(1).map(str::to_owned));
                    self.report(text, fault);
                }
            }
        }
        defaults
    }

    fn args(&mut self, texts: &[Text<S>], role: Role) -> Vec<ArgDef> {
        let (mut args, mut lost) = (Vec::new(), Vec::new());
        for (position, text) in texts.iter().enumerate() {
            match arg::read(text.as_str(), role, position, &mut self.names) {
                Ok(arg) => args.push(arg),
                Err(fault) => {
                    let shape = text.as_str().split_once('[').filter(|_| role == Role::Input);
                    let dims = words(shape.map_or("", |(_, shape)| shape));
                    lost.extend(words(text.as_str()).take(1).chain(dims).map(str::to_owned));
                    self.report(text, fault);
                }
            }
        }
        self.names.lost.append(&mut lost);
        args
    }

    fn condition(&mut self, text: &Text<S>) -> Option<Expr> {
        grammar::parse(Rule::requirement, text.as_str())
            .and_then(|node| expr::read(&first_child(&node), &[AttrKind::Bool], &mut self.names))
            .map_err(|fault| self.report(text, fault))
            .ok()
    }

    /// Attrs and args share one namespace, in the spec and once escaped for Rust or Python.
    fn check_item_names(&mut self, chain: &Chain<S>) {
        type Escape = fn(&str) -> String;
        let escapes: [(&[Text<S>], [Escape; 2]); 4] = [
            (&chain.inputs, [names::rust_arg, names::python_parameter]),
            (&chain.outputs, [names::rust_arg, names::python_field]),
            (&chain.saved, [names::rust_arg, names::python_field]),
            (&chain.attrs, [names::rust_attr, names::python_parameter]),
        ];
        let mut owners: HashMap<String, &str> = HashMap::new();
        for (texts, escapes) in escapes {
            for text in texts {
                let name = text.as_str().split(':').next().unwrap_or_default().trim_end();
                if !names::is_item_name(name) {
                    continue;
                }
                let spellings = [name.to_owned(), escapes[0](name), escapes[1](name)];
                let message =
                    spellings.iter().find_map(|spelling| match *owners.get(spelling)? {
                        owner if owner == name => Some(format!("`{name}` is declared twice")),
                        owner => Some(format!(
                            "`{owner}` and `{name}` would both be spelled `{spelling}`"
                        )),
                    });
                if let Some(message) = message {
                    self.report(text, Fault::new(0..name.len(), message));
                }
                owners.extend(spellings.map(|spelling| (spelling, name)));
            }
        }
    }

    /// Generated code passes a random op its randomness by fixed names.
    fn check_random_op(&mut self, chain: &Chain<S>, op: &OpDef) {
        for text in chain.inputs.iter().chain(&chain.attrs) {
            let name = words(text.as_str()).next().unwrap_or_default();
            let is_seed = |name| {
                let attr = op.attr_index(name).filter(|&attr| !op.is_inferred(attr));
                attr.is_some_and(|attr| op.attrs[attr].type_name() == "int")
            };
            let message = if ["generator", "rng"].contains(&name) {
                format!("a random op gets `{name}` from its caller, so choose another name")
            } else if SEED_ATTRS.contains(&name)
                && op.attr_index(name).is_some()
                && self.names.lost.is_empty()
                && !SEED_ATTRS.into_iter().all(is_seed)
            {
                "a random op has both of the int attrs `seed` and `seed2`, or neither".into()
            } else {
                continue;
            };
            self.report(text, Fault::new(0..name.len(), message));
        }
    }

    /// Ties the outputs to the inputs, if they have all been read, and checks each arg's ties.
    fn link_args(&mut self, op: &mut OpDef, chain: &Chain<S>, output_texts: &[Text<S>]) {
        let mut faults = Vec::new();
        let output_texts = if op.outputs.len() == output_texts.len() { output_texts } else { &[] };
        for (position, (output, text)) in
            op.outputs.to_mut().iter_mut().zip(output_texts).enumerate()
        {
            output.is_saved = position >= chain.outputs.len();
            if output.is_optional() {
                let companion = links::companion(&op.inputs, output, text.as_str());
                output.optional_with = companion.map_err(|fault| faults.push((text, fault))).ok();
            }
        }
        for (role, texts) in [(Role::Input, &chain.inputs[..]), (Role::Output, output_texts)] {
            for (arg, text) in op.args(role).iter().zip(texts) {
                if let Err(fault) = links::check(op, role, arg, text.as_str())
                    && !faults.iter().any(|(_, earlier)| earlier.message == fault.message)
                {
                    faults.push((text, fault));
                }
            }
        }
        if let Some(text) = chain.saved.first().filter(|_| chain.gradient.is_none()) {
            let fault = Fault::new(
                0..text.as_str().len(),
                "this is saved for a gradient op, but there is none",
            );
            faults.push((text, fault.help("add `.Gradient(...)`, or make it an `Output`")));
        }
        faults.into_iter().for_each(|(text, fault)| self.report(text, fault));
    }

    /// Checks each default against its bounds, and returns those that a `Require` must admit.
    fn check_defaults<'o>(
        &mut self,
        op: &'o OpDef,
        places: &[(&Text<S>, Range<usize>)],
    ) -> Vec<Value<'o>> {
        let mut known = vec![Value::Unknown; op.attrs.len()];
        for (index, (attr, (text, range))) in op.attrs.iter().zip(places).enumerate() {
            let Some(default) = &attr.default else { continue };
            match (check_value(attr, default), default.operand()) {
                (Some(sentence), _) => {
                    self.report(
                        text,
                        Fault::new(range.clone(), format!("bad default: {sentence}")),
                    );
                }
                // An empty default means "not given", and a `Require` may demand one of several.
                (None, value) if value == Value::String(&[]) || value.list_len() == Some(0) => {}
                (None, _) if op.is_inferred(index) => {}
                (None, value) => known[index] = value,
            }
        }
        known
    }
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

fn check_op_name(name: &str) -> Result<(), Fault> {
    let is_segment = |part: &str| {
        part.starts_with(|c: char| c.is_ascii_uppercase()) && names::is_item_name(part)
    };
    if name.len() > MAX_RULE_BYTES {
        Err(Fault::new(0..0, format!("an op's name can have {MAX_RULE_BYTES} bytes at most")))
    } else if name.starts_with('_') || name.split('>').all(is_segment) {
        Ok(())
    } else {
        Err(Fault::new(0..name.len(), format!("`{}` cannot name an op", name.escape_debug()))
            .help("write it like `ZeroOut`, or `Addons>Gelu` with a namespace"))
    }
}

/// A list of tensors is not empty unless the spec says so, and a resource is state.
fn apply_implicit_rules(op: &mut OpDef) {
    let length = |arg: &ArgDef| arg.count.or(arg.ty.attr().filter(|_| arg.is_list()));
    for attr in op.all_args().filter_map(length).collect::<Vec<_>>() {
        op.attrs.to_mut()[attr].minimum.get_or_insert(1);
    }
    let has_resource = op.all_args().any(|arg| arg.ty == ArgType::Fixed(DType::Resource));
    let flags = op.flags.to_mut();
    flags.extend(has_resource.then_some(Flag::Stateful));
    flags.sort();
    flags.dedup();
}
