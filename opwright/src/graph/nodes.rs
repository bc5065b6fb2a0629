//! A graph's nodes, and the checks that each passes as it is added.

use std::collections::HashMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use op_model::{ArgType, AttrValue, Field, FieldValue, OpDef, names};

use super::primitives::downcast;
use super::record::{Made, Record};
use super::{Const, Identity, Node, Operand, Output, blame};
use crate::{Attrs, DType, Error, Group, Op, Result, TensorInfo, ensure};

/// Shape functions see constants of up to this many elements. Larger ones are decoded when run.
const MAX_INFERRED_ELEMENTS: usize = 4096;

/// What a handle of a graph sets on the nodes that are added through it.
#[derive(Clone, Debug, Default)]
pub(super) struct Options {
    pub name: Option<String>,
    pub after: Vec<Node>,
    pub device: String,
}

#[derive(Debug)]
pub(super) struct Nodes {
    id: u64,
    records: Vec<Arc<Record>>,
    /// Each name's node, and the last suffix that was tried for another of that name.
    names: HashMap<String, (usize, usize)>,
    /// The nodes that a `Ref` edge joins to each, in either direction.
    ref_edges: HashMap<Node, Vec<Node>>,
    /// The `GraphDef` version that an imported graph had.
    #[cfg_attr(not(feature = "graph"), expect(dead_code))]
    pub producer: Option<i32>,
    /// About how much memory the attrs of all nodes take.
    pub attr_bytes: usize,
}

impl Default for Nodes {
    fn default() -> Self {
        static GRAPHS: AtomicU64 = AtomicU64::new(0);
        let id = GRAPHS.fetch_add(1, Ordering::Relaxed);
        let (names, ref_edges) = Default::default();
        Self { id, records: Vec::new(), names, ref_edges, producer: None, attr_bytes: 0 }
    }
}

impl Nodes {
    pub fn iter(&self) -> impl Iterator<Item = &Arc<Record>> {
        self.records.iter()
    }

    pub fn get(&self, node: Node) -> Result<&Arc<Record>> {
        ensure!(node.graph == self.id, "a node or a tensor belongs to another graph");
        Ok(&self[node])
    }

    pub fn find(&self, name: &str) -> Result<&Record> {
        let missing = || Error::value(format!("the graph has no node `{}`", name.escape_debug()));
        self.names.get(name).map(|&(position, _)| &*self.records[position]).ok_or_else(missing)
    }

    pub fn find_output(&self, name: &str) -> Result<Output> {
        let (node, key) = name.split_once(':').unwrap_or((name, "0"));
        let Record { outputs, attrs, .. } = self.find(node)?;
        let found = match key.parse() {
            Ok(index) => outputs.iter().flat_map(|group| group.iter()).nth(index),
            Err(_) => {
                let mut named = attrs.info().def.outputs.iter().zip(outputs);
                named
                    .find(|(arg, _)| arg.name == key && !arg.is_list())
                    .and_then(|(_, it)| it.first())
            }
        };
        let missing = || Error::value(format!("it has no output `{}`", key.escape_debug()));
        found.copied().ok_or_else(|| blame(node, missing()))
    }

    pub fn made(&self, output: Output) -> &Made {
        &self[output.node()].tensors[output.index()]
    }

    pub fn ref_neighbours(&self, node: Node) -> &[Node] {
        self.ref_edges.get(&node).map_or(&[], Vec::as_slice)
    }

    /// Checks a node, and adds it with its constants. `kinds` are the types of a typed call.
    pub fn add(
        &mut self,
        attrs: &Attrs,
        inputs: Vec<Group<Operand>>,
        options: &Options,
        kinds: &[(usize, Option<DType>)],
    ) -> Result<Node> {
        let def = attrs.info().def;
        let name = self.free_name(def, options);
        let checked = self.check(&name, attrs, &inputs, options, kinds);
        let mut infos = checked.map_err(|error| blame(&name, error))?;
        if attrs.info() == Identity::INFO {
            infos[0][0].value = self.info(&inputs[0][0])?.value;
        }

        let mut edges = Vec::with_capacity(inputs.len());
        for (arg, group) in def.inputs.iter().zip(&inputs) {
            edges.push(group.try_map(|operand| match operand {
                Operand::Output(output) => Ok::<_, Error>(*output),
                Operand::Constant(value) => {
                    let name = Some(format!("{name}/{}", arg.name));
                    let options = Options { name, ..Options::default() };
                    let constant = Const::of(value.clone())?;
                    let node = self.add(constant.attrs(), Vec::new(), &options, &[])?;
                    Ok(self[node].outputs[0][0])
                }
            })?);
        }

        let node = Node { graph: self.id, position: self.records.len() };
        let mut tensors = Vec::new();
        let outputs = def.outputs.iter().zip(infos).map(|(arg, group)| {
            group.map(|info| {
                let dtype = info.dtype.expect("`check` has seen to it");
                tensors.push(Made { info, is_ref: arg.is_ref });
                Output::new(node, tensors.len() - 1, dtype)
            })
        });
        let outputs = outputs.collect();
        let refs = def.inputs.iter().zip(&edges).filter(|(arg, _)| arg.is_ref);
        for source in refs.flat_map(|(_, group)| group.iter()) {
            self.ref_edges.entry(node).or_default().push(source.node());
            self.ref_edges.entry(source.node()).or_default().push(node);
        }
        let Options { after, device, .. } = options.clone();
        self.names.insert(name.clone(), (node.position, 0));
        self.attr_bytes += attrs.values().iter().flatten().map(size).sum::<usize>();
        let attrs = attrs.clone();
        let record = Record { node, name, attrs, inputs: edges, after, device, outputs, tensors };
        self.records.push(Arc::new(record));
        Ok(node)
    }

    pub fn free_name(&mut self, op: &OpDef, options: &Options) -> String {
        let stem = options.name.clone().unwrap_or_else(|| names::type_name(&op.name));
        let Some(&(position, mut suffix)) = self.names.get(&stem) else { return stem };
        loop {
            let name = format!("{stem}_{}", suffix + 1);
            if !self.names.contains_key(&name) {
                self.names.insert(stem, (position, suffix));
                return name;
            }
            suffix += 1;
        }
    }

    fn info(&self, operand: &Operand) -> Result<TensorInfo> {
        Ok(match operand {
            Operand::Output(it) => self.get(it.node())?.tensors[it.index()].info.clone(),
            Operand::Constant(value) => value.clone().into(),
        })
    }

    /// What is known of the outputs of a node that may be added.
    fn check(
        &self,
        name: &str,
        attrs: &Attrs,
        inputs: &[Group<Operand>],
        options: &Options,
        kinds: &[(usize, Option<DType>)],
    ) -> Result<Vec<Group<TensorInfo>>> {
        let def = attrs.info().def;
        ensure!(
            is_node_name(name),
            "a name starts with a letter, a digit or `.`, and goes on with those or `_-/>`"
        );
        options.after.iter().try_for_each(|&node| self.get(node).map(drop))?;
        let known = inputs.iter().map(|group| group.try_map(|operand| self.info(operand)));
        let mut outputs = attrs.infer(&known.collect::<Result<Vec<_>>>()?)?;

        for (arg, group) in def.inputs.iter().zip(inputs).filter(|(arg, _)| arg.is_ref) {
            let is_ref = |it: &Operand| matches!(it, Operand::Output(it) if self.made(*it).is_ref);
            if !group.iter().all(is_ref) {
                let problem =
                    format!("input `{}` is updated in place, so it must be a variable", arg.name);
                return Err(attrs.info().blame(Error::wrong_type(problem)));
            }
        }
        for (arg, group) in def.outputs.iter().zip(&outputs) {
            let due = kinds.iter().find_map(|&(attr, dtype)| match arg.ty {
                ArgType::Attr(ours) if ours == attr => dtype,
                ArgType::Acc(ours) if ours == attr => dtype.map(DType::acc),
                _ => None,
            });
            for info in group.iter() {
                let problem = match (info.dtype, due) {
                    (None, _) => "has a dtype that no input shows".to_owned(),
                    (Some(dtype), Some(due)) if dtype != due => format!("is {dtype}, not {due}"),
                    _ => continue,
                };
                let problem = format!("output `{}` {problem}", arg.name);
                return Err(attrs.info().blame(Error::wrong_type(problem)));
            }
        }
        if let Some(constant) = downcast::<Const>(attrs)
            && (constant.dtype().is_element() || constant.dtype() == DType::String)
            && let Some(sizes) = outputs[0][0].shape.sizes()
            && crate::tensor::count(&sizes) <= MAX_INFERRED_ELEMENTS
        {
            outputs[0][0].value = Some(constant.value()?);
        }
        Ok(outputs)
    }
}

/// For nodes that are known to belong to this graph.
impl std::ops::Index<Node> for Nodes {
    type Output = Arc<Record>;

    fn index(&self, node: Node) -> &Arc<Record> {
        &self.records[node.position]
    }
}

fn size(value: &AttrValue) -> usize {
    let field = |field: &Field| match &field.value {
        FieldValue::Value(value) => size_of::<Field>() + size(value),
        _ => size_of::<Field>(),
    };
    match value {
        AttrValue::String(bytes) => bytes.len(),
        AttrValue::Message(message) => message.fields.iter().map(field).sum(),
        AttrValue::List(values) => values.iter().map(size).sum(),
        _ => 0,
    }
}

/// TensorFlow's rule.
fn is_node_name(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_alphanumeric() || c == '.')
        && name.chars().all(|c| c.is_ascii_alphanumeric() || "._-/>".contains(c))
}
