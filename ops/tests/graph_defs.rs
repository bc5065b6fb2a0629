//! Graphs as TensorFlow stores them.

use ops::candidate_sampling::UniformCandidateSampler;
use ops::math::Mul;
use opwright::graph::*;
use opwright::ndarray::array;
use opwright::{DType, Op, Result, Shape, Strings, Tensor, op};

opwright::register_op! {
    REGISTER_OP("Twin");
    REGISTER_OP("Pack").Input("parts: N * T").Input("extras: Ts").Output("packed: N * T").Output("handle: resource")
        .Attr("N: int").Attr("T: type = DT_FLOAT").Attr("Ts: list(type) >= 0")
        .Attr("sizes: list(int) = [1]").Attr("tag: string = ''").Attr("shapes: list(shape) = []");
}

mod other {
    opwright::register_op! {
        REGISTER_OP("Twin");
        REGISTER_OP("NoOp");
    }
}

fn import(text: &str) -> Result<Graph> {
    Graph::from_graph_def(&GraphDef::from_text(text).map_err(opwright::Error::value)?)
}

fn refusal(text: &str) -> String {
    import(text).unwrap_err().to_string()
}

#[test]
fn export_omits_defaults_but_not_what_inputs_infer() -> Result<()> {
    let g = Graph::new();
    let x = op!(Placeholder { dtype: DType::Float })?.add_to(&g.named("x").on("cpu"))?;
    let pack = op!(Pack { sizes: [], tag: "", shapes: [[2]] })?;
    let packed = pack.add_to::<f32>(&g.after([x]), [x, x], [x.erased()])?.packed;
    op!(Identity)?.add_to(&g, packed[1])?;
    let due = r#"
        node { name: "x" op: "Placeholder" device: "/device:CPU:0" attr { key: "dtype" value { type: DT_FLOAT } } }
        node { name: "Pack" op: "Pack" input: "x" input: "x" input: "x" input: "^x"
          attr { key: "N" value { i: 2 } } attr { key: "T" value { type: DT_FLOAT } }
          attr { key: "Ts" value { list { type: DT_FLOAT } } } attr { key: "sizes" value { list { } } }
          attr { key: "shapes" value { list { shape { dim { size: 2 } } } } } }
        node { name: "Identity" op: "Identity" input: "Pack:1" attr { key: "T" value { type: DT_FLOAT } } }
        versions { producer: 22 }"#;
    let def = g.to_graph_def();
    assert!(def.to_text().split_whitespace().eq(due.split_whitespace()), "{}", def.to_text());
    assert_eq!(GraphDef::from_bytes(&def.to_bytes()).as_ref(), Ok(&def));
    assert_eq!(import(due)?.to_graph_def(), def);

    let error = Session::new(&g).run(packed[0], &[x.feed(1.0)]).unwrap_err();
    assert_eq!(error.to_string(), "node `Pack`: op Pack has no kernel");
    Ok(())
}

#[test]
fn a_round_trip_computes_the_same() -> Result<()> {
    let g = Graph::new();
    let sampler = op!(UniformCandidateSampler {
        num_true: 1,
        num_sampled: 5,
        unique: true,
        range_max: 99,
        seed: 1
    })?;
    let ids = sampler.add_to(&g, array![[3i64]])?.sampled_candidates;
    op!(Mul)?.add_to(&g.named("ids"), ids, -2)?;
    g.named("text").constant([&b"a\"\n"[..], b"\xff", b""].into_iter().collect::<Strings>())?;
    g.named("large").constant(opwright::ndarray::Array::linspace(0.0, 1.0, 5000))?;
    let run = |g: &Graph| -> Result<Vec<Tensor>> {
        let fetches = ["ids", "text", "large"].map(|name| g.output(name).unwrap());
        Session::new(g).run(fetches.to_vec(), &[])
    };
    let def = g.to_graph_def();
    assert_eq!(run(&import(&def.to_text())?)?, run(&g)?);
    assert_eq!(
        run(&Graph::from_graph_def(&GraphDef::from_bytes(&def.to_bytes()).unwrap())?)?,
        run(&g)?
    );
    Ok(())
}

#[test]
fn what_tensorflow_writes_beside_the_nodes_is_read() -> Result<()> {
    let nodes = "\u{feff}# By hand.\r
        node { name: 'y' op: 'Identity' input: 'x:0' attr { key: '_class' value { list { s: 'loc:@x' } } }
               experimental_debug_info { original_node_names: 'z' } experimental_type { type_id: TFT_PRODUCT } }
        node { name: 'x' op: 'Placeholder' attr { key: 'dtype' value { type: DT_BOOL } } attr { key: 'shape' value { shape {} } } }
        library {}";
    for (producer, shape) in [(21, Shape::unknown()), (22, Shape::scalar())] {
        let g = import(&format!("{nodes} versions {{ producer: {producer} min_consumer: 12 }}"))?;
        assert_eq!((g.shape(g.output("y")?)?, g.to_graph_def().producer), (shape, producer));
    }
    Ok(())
}

#[test]
fn an_ambiguous_op_is_refused_until_the_caller_chooses() {
    let text = "node { name: 'a' op: 'Twin' } node { name: 'b' op: 'NoOp' }";
    assert_eq!(
        refusal(text).replace("graph_defs::other, graph_defs", "graph_defs, graph_defs::other"),
        "node `a`: op Twin is ambiguous, since it is declared in each of graph_defs, graph_defs::other"
    );
    let def = GraphDef::from_text(text).unwrap();
    let g = Graph::from_graph_def_with(&def, &[other::Twin::INFO, other::NoOp::INFO]).unwrap();
    let ops: Vec<_> = g.nodes().into_iter().map(|node| g.attrs(node).unwrap().info()).collect();
    assert_eq!(ops, [other::Twin::INFO, NoOp::INFO]);
}

#[test]
fn broken_graphs_name_the_cause() {
    let constant = |tensor: &str| {
        format!(
            "node {{ name: 'c' op: 'Const' attr {{ key: 'dtype' value {{ type: DT_INT32 }} }}
               attr {{ key: 'value' value {{ tensor {{ {tensor} }} }} }} }}"
        )
    };
    let one = constant("dtype: DT_INT32 int_val: 1");
    let with = |node: &str| format!("{one} node {{ name: 'n' {node} }}");
    let cases = [
        (with("op: 'Conv9D'"), "node `n`: op `Conv9D` is unknown"),
        (with("op: 'Identity' input: 'gone'"), "node `n`: the graph has no node `gone`"),
        (with("op: 'Identity' input: 'c:1'"), "node `n`: node `c`: it has no output `1`"),
        (with("op: 'Identity'"), "takes 1 inputs, but has 0"),
        (with("op: 'NoOp' input: '^n'"), "the graph has a cycle: `n` needs `n`"),
        (
            with("op: 'Identity' input: 'm'") + "node { name: 'm' op: 'Identity' input: 'n' }",
            "the graph has a cycle: `n` needs `m` needs `n`",
        ),
        (one.repeat(2), "two nodes are called `c`"),
        (with("op: 'NoOp' attr { key: 'x' value { i: 1 } }"), "op NoOp: there is no attr `x`"),
        (
            with("op: 'Placeholder' attr { key: 'dtype' value { i: 1 } }"),
            "must be of type type, but is 1",
        ),
        (
            with("op: 'Identity' input: 'c' attr { key: 'T' value { type: DT_FLOAT } }"),
            "attr `T` is DT_FLOAT, but the inputs make it DT_INT32",
        ),
        (
            with(
                "op: 'Pack' attr { key: 'N' value { i: 9000000000000 } } attr { key: 'Ts' value { } }",
            ),
            "takes 9000000000000 inputs, but has 0",
        ),
        (constant("dtype: DT_FLOAT"), "attr `dtype` is int32, but `value` is float"),
        (constant("dtype: DT_INT32 tensor_content: 'abc'"), "tensor_content must have 4 bytes"),
        (
            constant("dtype: DT_INT32 tensor_shape { dim { size: 99999999999 } }"),
            "may fill at most",
        ),
        ("library { function { signature { name: 'f' } } }".into(), "a library of functions"),
        (
            "library { function { signature { name: 'f' input_arg { name: 'x' type: DT_FLOAT } } \
             node_def { name: 'y' op: 'Neg' input: 'x' } ret { key: 'y' value: 'y:y:0' } \
             attr { key: '_a' value { b: true } } arg_attr { key: 0 value { attr { key: '_b' value { } } } } } }"
                .into(),
            "a library of functions",
        ),
        ("node {}\nnode { nam: 'a' }".into(), "not a text GraphDef: line 2"),
    ];
    for (text, due) in cases {
        assert!(refusal(&text).contains(due), "{text}\n{}", refusal(&text));
    }
    assert!(GraphDef::from_bytes(b"node { }").unwrap_err().contains("not a binary GraphDef"));
}

#[test]
fn a_string_constant_may_be_packed_as_tensorflows_cpp_packs_it() -> Result<()> {
    let constant = |content: &str| {
        let tensor = format!(
            "dtype: DT_STRING tensor_shape {{ dim {{ size: 2 }} }} tensor_content: '{content}'"
        );
        let g = import(&format!(
            "node {{ name: 'c' op: 'Const' attr {{ key: 'dtype' value {{ type: DT_STRING }} }}
                     attr {{ key: 'value' value {{ tensor {{ {tensor} }} }} }} }}"
        ))?;
        Session::new(&g).run(g.output("c")?, &[])
    };
    assert_eq!(constant(r"\002\002axby")?, Strings::from_iter(["ax", "by"]).into());
    let long = "z".repeat(130);
    assert_eq!(constant(&format!(r"\000\202\001{long}"))?, Strings::from_iter(["", &long]).into());
    for broken in [r"\002\002axb", r"\002\002axbyz", r"\002", r"\377\377"] {
        assert!(constant(broken).unwrap_err().to_string().contains("does not hold 2 strings"));
    }
    Ok(())
}
