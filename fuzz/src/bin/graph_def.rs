//! `GraphDef` files, text and binary: imported, exported again, and run if they are small.

#![no_main]
#![forbid(unsafe_code)]

use ops as _;
use opwright::graph::{Graph, GraphDef, Session};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let from_text = str::from_utf8(bytes).ok().and_then(|text| GraphDef::from_text(text).ok());
    let Some(def) = from_text.or_else(|| GraphDef::from_bytes(bytes).ok()) else { return };
    let Ok(graph) = Graph::from_graph_def(&def) else { return };
    let exported = GraphDef::from_bytes(&graph.to_graph_def().to_bytes()).unwrap();
    let again = Graph::from_graph_def(&GraphDef::from_text(&exported.to_text()).unwrap()).unwrap();
    assert_eq!(again.to_dot().lines().count(), graph.to_dot().lines().count());

    // Other ops may be asked to read files, and anything to fill memory.
    let is_harmless = |node| {
        let module = graph.attrs(node).unwrap().info().module;
        let is_small = |&output| {
            let sizes = graph.shape(output).unwrap().sizes().unwrap_or_default();
            sizes.into_iter().all(|size| size < 10) && graph.shape(output).unwrap().rank() < Some(5)
        };
        (module.contains("graph") || module.contains("math"))
            && graph.outputs(node).unwrap().iter().flat_map(|it| it.iter()).all(is_small)
    };
    let session = Session::new(&graph);
    _ = session.placement();
    for node in graph.nodes().into_iter().take_while(|&node| is_harmless(node)) {
        _ = session
            .run(graph.outputs(node).unwrap().iter().map(|it| it[0]).collect::<Vec<_>>(), &[]);
    }
});
