//! Draws a graph.

use super::Graph;

impl Graph {
    /// The graph in Graphviz's language. Nodes and edges show dtypes and shapes; `Ref` edges are bold,
    /// and control dependencies are dashed.
    pub fn to_dot(&self) -> String {
        let nodes = self.read();
        let mut lines = vec!["digraph {".to_owned(), "  node [shape=box];".to_owned()];
        for record in nodes.iter() {
            let (id, def) = (record.node.position, record.attrs.info().def);
            let mut label = vec![record.name.clone(), def.name.to_string()];
            label.extend((!record.device.is_empty()).then(|| format!("on {}", record.device)));
            for (arg, group) in def.outputs.iter().zip(&record.outputs) {
                let shapes = group.iter().map(|&it| (it.dtype(), &nodes.made(it).info.shape));
                label.extend(shapes.map(|(dtype, shape)| format!("{}: {dtype}{shape}", arg.name)));
            }
            lines.push(format!("  {id} [label={}];", quoted(&label.join("\n"))));

            for (arg, group) in def.inputs.iter().zip(&record.inputs) {
                let style = if arg.is_ref { ", style=bold" } else { "" };
                for &source in group.iter() {
                    let (dtype, shape) = (source.dtype(), &nodes.made(source).info.shape);
                    let label = quoted(&format!("{}: {dtype}{shape}", arg.name));
                    lines.push(format!(
                        "  {} -> {id} [label={label}{style}];",
                        source.node().position
                    ));
                }
            }
            let controls = record.after.iter().map(|node| node.position);
            lines.extend(controls.map(|source| format!("  {source} -> {id} [style=dashed];")));
        }
        lines.join("\n") + "\n}\n"
    }
}

/// Graphviz reads HTML entities in a label too.
fn quoted(text: &str) -> String {
    let text = text.replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;");
    format!("\"{}\"", text.replace('\n', "\\n").replace(char::is_control, " "))
}
