//! TensorFlow's `GraphDef` message.

use super::{attr_value, format};
use crate::{AttrDef, AttrValue, FieldValue, Message, print};

/// A graph as TensorFlow stores it. Nothing in it has been checked against any spec.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct GraphDef {
    /// Its nodes, in any order.
    pub nodes: Vec<NodeDef>,
    /// The version of TensorFlow's graph format that it follows.
    pub producer: i32,
}

/// One node of a [`GraphDef`].
#[derive(Clone, Debug, Default, PartialEq)]
pub struct NodeDef {
    /// Its name.
    pub name: String,
    /// The name of its op.
    pub op: String,
    /// Its inputs, as `node` or `node:index`, and then its control inputs, as `^node`.
    pub inputs: Vec<String>,
    /// The device that it asks for, or nothing.
    pub device: String,
    /// Its attrs.
    pub attrs: Vec<NodeAttr>,
}

/// One attr of a [`NodeDef`].
#[derive(Clone, Debug, PartialEq)]
pub struct NodeAttr {
    /// Its name.
    pub name: String,
    message: Message,
}

impl NodeAttr {
    /// The attr `attr` with this value, which must be of its type.
    pub fn new(attr: &AttrDef, value: &AttrValue) -> Self {
        Self { name: attr.name.to_string(), message: attr_value::write(attr.kind, value) }
    }

    /// Its value, or a sentence that says why that is not of the type of `attr`.
    pub fn value(&self, attr: &AttrDef) -> Result<AttrValue, String> {
        attr_value::read_as(attr, &self.message).ok_or_else(|| {
            let found = print::value(&attr_value::read(&self.message));
            format!("attr `{}` must be of type {}, but is {found}", self.name, attr.type_name())
        })
    }
}

impl GraphDef {
    /// Reads the text format. An error names its line.
    pub fn from_text(text: &str) -> Result<Self, String> {
        let text = text.strip_prefix('\u{feff}').unwrap_or(text);
        Self::from_message(&format::from_text("GraphDef", text).map_err(|error| {
            let line = 1 + text.bytes().take(error.at.start).filter(|&byte| byte == b'\n').count();
            match error.message.contains("tensorflow.FunctionDef'") {
                true => HAS_FUNCTIONS.to_owned(),
                false => format!("this is not a text GraphDef: line {line}: {error}"),
            }
        })?)
    }

    /// Reads the binary format.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, String> {
        Self::from_message(&format::from_bytes("GraphDef", bytes)?)
    }

    /// Writes the text format.
    pub fn to_text(&self) -> String {
        format::to_text(&self.to_message())
    }

    /// Writes the binary format.
    pub fn to_bytes(&self) -> Vec<u8> {
        format::to_bytes("GraphDef", &self.to_message())
    }

    fn from_message(graph: &Message) -> Result<Self, String> {
        if graph.messages("library").any(|library| library.get("function").next().is_some()) {
            return Err(HAS_FUNCTIONS.into());
        }
        let attr = |entry: &Message| NodeAttr {
            name: entry.text("key"),
            message: entry.messages("value").next().cloned().unwrap_or_default(),
        };
        let node = |node: &Message| NodeDef {
            name: node.text("name"),
            op: node.text("op"),
            inputs: node.texts("input").collect(),
            device: node.text("device"),
            attrs: node.messages("attr").map(attr).collect(),
        };
        let producer = graph.messages("versions").next().map_or(0, |it| it.int("producer") as i32);
        Ok(Self { nodes: graph.messages("node").map(node).collect(), producer })
    }

    fn to_message(&self) -> Message {
        let (mut graph, mut versions) = (Message::default(), Message::default());
        self.nodes.iter().for_each(|node| graph.push("node", node.to_message()));
        versions.push("producer", FieldValue::Int(self.producer.into()));
        graph.push("versions", versions);
        graph
    }
}

const HAS_FUNCTIONS: &str = "the GraphDef has a library of functions, which a graph cannot hold";

impl NodeDef {
    fn to_message(&self) -> Message {
        let mut node = Message::default();
        node.push("name", &*self.name);
        node.push("op", &*self.op);
        self.inputs.iter().for_each(|input| node.push("input", input.as_str()));
        if !self.device.is_empty() {
            node.push("device", &*self.device);
        }
        for attr in &self.attrs {
            let mut entry = Message::default();
            entry.push("key", &*attr.name);
            entry.push("value", attr.message.clone());
            node.push("attr", entry);
        }
        node
    }
}
