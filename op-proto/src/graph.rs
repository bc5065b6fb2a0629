//! TensorFlow's `GraphDef` message.

use op_model::Message;
use prost::Message as _;

use crate::schema::{self, NodeDef, VersionDef};
use crate::{Typed, binary, text};

/// A graph as TensorFlow stores it. Nothing in it has been checked against any spec.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct GraphDef {
    /// Its nodes, in any order.
    pub nodes: Vec<NodeDef>,
    /// The version of TensorFlow's graph format that it follows.
    pub producer: i32,
}

impl GraphDef {
    /// Reads the text format. An error names its line.
    pub fn from_text(text: &str) -> Result<Self, String> {
        let text = text.strip_prefix('\u{feff}').unwrap_or(text);
        Self::new(text::read(text).map_err(|(at, error)| {
            let line = 1 + text.bytes().take(at.start).filter(|&byte| byte == b'\n').count();
            format!("this is not a text GraphDef: line {line}: {error}")
        })?)
    }

    /// Reads the binary format.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, String> {
        Self::new(binary::read(bytes)?)
    }

    fn new(graph: schema::GraphDef) -> Result<Self, String> {
        if graph.library.is_some_and(|library| !library.function.is_empty()) {
            return Err("the GraphDef has a library of functions, which a graph cannot hold".into());
        }
        Ok(Self { nodes: graph.node, producer: graph.versions.map_or(0, |it| it.producer) })
    }

    /// Writes the text format.
    pub fn to_text(&self) -> String {
        let node = |node: &NodeDef| {
            let mut graph = Message::default();
            graph.push("node", node.to_message());
            text::lines(&graph)
        };
        self.nodes.iter().map(node).chain([text::write(&self.without_nodes())]).collect()
    }

    /// Writes the binary format.
    pub fn to_bytes(&self) -> Vec<u8> {
        // Messages that follow each other are merged, so the nodes need not be copied into one.
        const NODE: u32 = 1;
        let rest = self.without_nodes();
        let len = prost::encoding::message::encoded_len_repeated(NODE, &self.nodes);
        let mut bytes = Vec::with_capacity(len + rest.encoded_len());
        prost::encoding::message::encode_repeated(NODE, &self.nodes, &mut bytes);
        bytes.extend(binary::write(&rest));
        bytes
    }

    fn without_nodes(&self) -> schema::GraphDef {
        let versions = VersionDef { producer: self.producer, ..VersionDef::default() };
        schema::GraphDef { versions: Some(versions.into()), ..Default::default() }
    }
}
