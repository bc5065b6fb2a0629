//! Converts between a graph and TensorFlow's `GraphDef`.

use std::collections::HashMap;

use op_model::tensorflow::{self, Added};
use op_model::{ArgType, AttrDef, AttrKind, AttrValue, print};
use op_proto::schema::{self, NamedAttr};

use super::nodes::{Nodes, Options};
use super::placement::device_name;
use super::record::Record;
use super::{Graph, GraphDef, NodeDef, Operand, PRIMITIVES, Placeholder, blame};
use crate::{Error, Group, IntoAttr, Op, OpInfo, Result, Shape, ensure, registry};

/// Before this version, a `Placeholder` with shape `[]` meant one of unknown rank. Later versions
/// only refuse more ops, so this one is the default.
const FIRST_WITH_SCALAR_PLACEHOLDERS: i32 = 22;

impl Graph {
    /// The graph as TensorFlow stores it. Attrs that hold their defaults are left out, unless the
    /// inputs determine them. The producer is 22, or that of the `GraphDef` that was imported.
    pub fn to_graph_def(&self) -> GraphDef {
        self.export(|nodes, producer| GraphDef { nodes: nodes.collect(), producer })
    }

    /// Gives `write` the nodes, each made as it is asked for, and the producer.
    pub(crate) fn export<T>(
        &self,
        write: impl FnOnce(&mut dyn Iterator<Item = NodeDef>, i32) -> T,
    ) -> T {
        let nodes = self.read();
        let producer = nodes.producer.unwrap_or(FIRST_WITH_SCALAR_PLACEHOLDERS);
        write(&mut nodes.iter().map(|record| export(&nodes, record)), producer)
    }

    /// About how much memory the attrs of its nodes take, constants above all.
    pub fn attr_bytes(&self) -> usize {
        self.read().attr_bytes
    }

    /// Checks a `GraphDef` against the specs of all ops in the [`registry`].
    pub fn from_graph_def(def: &GraphDef) -> Result<Self> {
        Self::from_graph_def_with(def, &registry::ops())
    }

    /// Checks it against the primitives and `ops` alone, which settles what an op's name means.
    pub fn from_graph_def_with(def: &GraphDef, ops: &[&'static OpInfo]) -> Result<Self> {
        let mut by_name: HashMap<&str, Vec<&'static OpInfo>> = HashMap::new();
        for &op in PRIMITIVES.iter().chain(ops) {
            let namesakes = by_name.entry(&op.def.name).or_default();
            // TensorFlow's catalogue declares the primitives too.
            let restates_primitive = namesakes.iter().any(|it| PRIMITIVES.contains(it))
                && registry::devices(op).is_empty();
            if !restates_primitive && !namesakes.contains(&op) {
                namesakes.push(op);
            }
        }
        let graph = Self::new();
        let mut nodes = graph.write();
        nodes.producer = Some(def.producer);
        for node in in_order(&def.nodes)? {
            let op = match by_name.get(node.op.as_str()).map_or(&[][..], Vec::as_slice) {
                [op] => Ok(*op),
                [] => Err(format!("op `{}` is unknown", node.op.escape_debug())),
                ops => {
                    let modules = print::join(ops.iter().map(|op| op.module));
                    Err(format!(
                        "op {} is ambiguous, since it is declared in each of {modules}",
                        node.op
                    ))
                }
            };
            import(&mut nodes, node, op.map_err(|it| blame(&node.name, Error::value(it)))?)?;
        }
        drop(nodes);
        Ok(graph)
    }
}

fn export(nodes: &Nodes, record: &Record) -> NodeDef {
    let def = record.attrs.info().def;
    let data = record.sources().map(|it| match it.index() {
        0 => nodes[it.node()].name.clone(),
        index => nodes[it.node()].output_name(index),
    });
    let control = record.after.iter().map(|&node| format!("^{}", nodes[node].name));
    let attrs = def.attrs.iter().zip(record.attrs.values()).enumerate();
    let attrs = attrs.filter_map(|(index, (attr, value))| match value {
        Some(value) => (attr.default.as_ref() != Some(value)).then(|| named(attr, value)),
        None => record.inferred(index).map(|value| named(attr, &value)),
    });
    let added = tensorflow::added_attrs(def).into_iter().filter_map(|added| {
        let (kind, value) = match added {
            Added::Has(input) => (AttrKind::Int, AttrValue::Int(record.inputs[input].len() as i64)),
            Added::Acc(attr) => (AttrKind::Type, AttrValue::Type(record.dtype(attr)?.acc())),
        };
        Some(NamedAttr {
            key: added.name(def),
            value: Some(schema::AttrValue::new(kind, &value).into()),
        })
    });
    let device = match device_name(&record.device) {
        Some(name) if name == record.device => format!("/device:{}:0", name.to_ascii_uppercase()),
        _ => record.device.clone(),
    };
    NodeDef {
        name: record.name.clone(),
        op: def.name.to_string(),
        input: data.chain(control).collect(),
        device,
        attr: attrs.chain(added).collect(),
    }
}

fn named(attr: &AttrDef, value: &AttrValue) -> NamedAttr {
    NamedAttr {
        key: attr.name.to_string(),
        value: Some(schema::AttrValue::new(attr.kind, value).into()),
    }
}

/// The nodes in their own order, except that each comes after its inputs.
fn in_order(nodes: &[NodeDef]) -> Result<Vec<&NodeDef>> {
    #[derive(Clone, Copy, PartialEq)]
    enum Mark {
        Unseen,
        OnPath,
        Done,
    }
    let mut positions = HashMap::new();
    for (position, NodeDef { name, .. }) in nodes.iter().enumerate() {
        let is_new = positions.insert(name.as_str(), position).is_none();
        ensure!(is_new, "two nodes are called `{}`", name.escape_debug());
    }
    let (mut marks, mut order) = (vec![Mark::Unseen; nodes.len()], Vec::new());
    for start in 0..nodes.len() {
        let mut path = vec![(start, nodes[start].input.iter())];
        while let Some((node, inputs)) = path.last_mut().filter(|it| marks[it.0] != Mark::Done) {
            marks[*node] = Mark::OnPath;
            let Some(input) = inputs.next() else {
                marks[*node] = Mark::Done;
                order.push(&nodes[*node]);
                path.pop();
                continue;
            };
            let name = input.strip_prefix('^').or(input.split(':').next());
            // An input that is missing is reported when its node is added.
            match name.and_then(|name| positions.get(name)).map(|&it| (it, marks[it])) {
                Some((source, Mark::Unseen)) => path.push((source, nodes[source].input.iter())),
                Some((source, Mark::OnPath)) => {
                    let cycle = path.iter().map(|it| it.0).skip_while(|&it| it != source);
                    return Err(cycle_error(cycle.map(|it| &nodes[it].name).collect()));
                }
                _ => {}
            }
        }
    }
    Ok(order)
}

fn cycle_error(cycle: Vec<&String>) -> Error {
    const SHOWN: usize = 8;
    let quoted = |name: &&String| format!("`{}`", name.escape_debug());
    let mut names: Vec<String> = cycle.iter().take(SHOWN).map(quoted).collect();
    names.extend((cycle.len() > SHOWN).then(|| format!("{} more", cycle.len() - SHOWN)));
    names.push(quoted(&cycle[0]));
    Error::value(format!("the graph has a cycle: {}", names.join(" needs ")))
}

fn import(nodes: &mut Nodes, node: &NodeDef, op: &'static OpInfo) -> Result<()> {
    let blame = |error| blame(&node.name, error);
    let mut values = stated_attrs(node, op).map_err(|error| blame(op.blame(error)))?;
    if op == Placeholder::INFO && nodes.producer < Some(FIRST_WITH_SCALAR_PLACEHOLDERS) {
        let scalar = Some(Shape::scalar().into_attr());
        values.iter_mut().filter(|value| **value == scalar).for_each(|value| *value = None);
    }
    let (inputs, after) = edges(nodes, node, op, &values).map_err(blame)?;
    let mut draft = op.draft();
    for (index, value) in values.iter_mut().enumerate().filter(|it| !op.def.is_inferred(it.0)) {
        draft = value.take().into_iter().fold(draft, |draft, value| draft.put(index, value));
    }
    let options = Options { name: Some(node.name.clone()), after, device: node.device.clone() };
    let added = nodes.add(&draft.check().map_err(blame)?, inputs, &options, &[])?;

    for (index, stated) in values.iter().enumerate() {
        if let (Some(stated), Some(found)) = (stated, nodes[added].inferred(index))
            && *stated != found
        {
            let (name, stated, found) =
                (&op.def.attrs[index].name, print::value(stated), print::value(&found));
            let problem = format!("attr `{name}` is {stated}, but the inputs make it {found}");
            return Err(blame(op.blame(Error::wrong_type(problem))));
        }
    }
    Ok(())
}

/// The value that a node states for each attr. TensorFlow's own notes, which start with `_`, are
/// dropped, and so are the attrs that only its form of the op has.
fn stated_attrs(node: &NodeDef, op: &OpInfo) -> Result<Vec<Option<AttrValue>>> {
    let mut values = vec![None; op.def.attrs.len()];
    let added: Vec<_> = tensorflow::added_attrs(op.def).iter().map(|it| it.name(op.def)).collect();
    let is_ours = |attr: &&NamedAttr| !attr.key.starts_with('_') && !added.contains(&attr.key);
    for NamedAttr { key, value } in node.attr.iter().filter(is_ours) {
        let unknown = || format!("there is no attr `{}`", key.escape_debug());
        let index = op.def.attr_index(key).ok_or_else(|| Error::wrong_type(unknown()))?;
        let empty = schema::AttrValue::default();
        let value = value.as_deref().unwrap_or(&empty).content_as(&op.def.attrs[index]);
        values[index] = Some(value.map_err(Error::wrong_type)?);
    }
    Ok(values)
}

/// A node's inputs, grouped by the lengths that its attrs state, and its control inputs.
fn edges(
    nodes: &Nodes,
    node: &NodeDef,
    op: &OpInfo,
    values: &[Option<AttrValue>],
) -> Result<(Vec<Group<Operand>>, Vec<super::Node>)> {
    let (mut tensors, mut after) = (Vec::new(), Vec::new());
    for input in &node.input {
        match input.strip_prefix('^') {
            Some(name) => after.push(nodes.find(name)?.node),
            None => tensors.push(Operand::Output(nodes.find_output(input)?)),
        }
    }
    let length = |attr: usize| match values[attr].as_ref().or(op.def.attrs[attr].default.as_ref()) {
        Some(AttrValue::Int(count)) => Ok(usize::try_from(*count).unwrap_or(usize::MAX)),
        Some(dtypes) => Ok(dtypes.elements().len()),
        None => Err(Error::wrong_type(format!("attr `{}` is not set", op.def.attrs[attr].name))),
    };
    let stated = |input| {
        let attr = node.attr.iter().find(|attr| attr.key == Added::Has(input).name(op.def))?;
        Some(usize::from(attr.value.as_ref()?.i? != 0))
    };
    let lengths = op.def.inputs.iter().map(|arg| match (arg.count, arg.ty) {
        (Some(attr), _) | (_, ArgType::AttrList(attr)) => length(attr).map(Some),
        _ => Ok(arg.optional_with.map_or(Some(1), stated)),
    });
    let lengths = lengths.collect::<Result<Vec<_>>>().map_err(|error| op.blame(error))?;
    let least = lengths.iter().flatten().copied().fold(0, usize::saturating_add);
    // A node from before an input became optional does not say that it has it.
    let (name, given) = (&op.def.name, tensors.len());
    let due =
        given.clamp(least, least.saturating_add(lengths.iter().filter(|it| it.is_none()).count()));
    ensure!(due == given, "op {name} with these attrs takes {due} inputs, but has {given}");
    let (mut tensors, mut spare) = (tensors.into_iter(), least..given);
    let groups = op.def.inputs.iter().zip(lengths).map(|(arg, len)| {
        let mut own = tensors.by_ref().take(len.unwrap_or_else(|| spare.next().iter().count()));
        if arg.is_list() { Group::List(own.collect()) } else { own.next().into() }
    });
    Ok((groups.collect(), after))
}
