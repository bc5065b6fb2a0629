//! TensorFlow's `GraphDef` message.

use std::borrow::Borrow;

use op_model::Message;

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
        Self::text_of(&self.nodes, self.producer)
    }

    /// Writes the binary format.
    pub fn to_bytes(&self) -> Vec<u8> {
        Self::bytes_of(&self.nodes, self.producer)
    }

    /// The text of a graph whose nodes come one at a time.
    pub fn text_of(nodes: impl IntoIterator<Item: Borrow<NodeDef>>, producer: i32) -> String {
        let nodes = nodes.into_iter().map(|node| {
            let mut graph = Message::default();
            graph.push("node", node.borrow().to_message());
            text::lines(&graph)
        });
        nodes.chain([text::write(&without_nodes(producer))]).collect()
    }

    /// The same in binary. Messages that follow each other are merged when they are read.
    pub fn bytes_of(nodes: impl IntoIterator<Item: Borrow<NodeDef>>, producer: i32) -> Vec<u8> {
        const NODE: u32 = 1;
        let mut bytes = Vec::new();
        for node in nodes {
            prost::encoding::message::encode(NODE, node.borrow(), &mut bytes);
        }
        bytes.extend(binary::write(&without_nodes(producer)));
        bytes
    }
}

fn without_nodes(producer: i32) -> schema::GraphDef {
    let versions = VersionDef { producer, ..VersionDef::default() };
    schema::GraphDef { versions: Some(versions.into()), ..Default::default() }
}
