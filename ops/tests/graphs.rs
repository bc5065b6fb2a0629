//! Graphs of the library's ops, and of a few that watch what a session does.

use std::collections::HashSet;
use std::sync::{Condvar, Mutex};
use std::time::Duration;

use ops::candidate_sampling::LogUniformCandidateSampler;
use ops::math::{Add, Cast, Mul, RealDiv};
use ops::word2vec::NegTrain;
use opwright::graph::*;
use opwright::ndarray::{Array2, arr0, array};
use opwright::{DType, Kernel, Op, Result, Shape, op, process};

opwright::register_op! {
    /// Returns how often it has run.
    REGISTER_OP("Count").Output("runs: int64[]").SetIsStateful();
    /// Adds 1 to both, slowly, and returns the address of the first.
    REGISTER_OP("Bump").Input("a: Ref(int64[])").Input("b: Ref(int64[])").Output("address: uint64[]");
    /// Returns which device it ran on.
    REGISTER_OP("Where").Input("x: T").Output("is_fast: bool[]").Attr("T: {float, double}");
    /// Waits for another of its kind, and returns whether one came.
    REGISTER_OP("Meet").Output("met: bool[]");
    REGISTER_OP("Fill").Input("dims: int64[rank]").Output("y: float").SetShapeFn(|c| {
        let dims = c.constant_ints("dims")?;
        c.set_output("y", dims.map_or(Shape::unknown(), |it| it.iter().map(|&it| Some(it as usize)).collect()))
    });
}

struct Counter;
impl Kernel<Count> for Counter {
    type State = i64;
    fn new(_: &Count) -> Result<(Self, i64)> {
        Ok((Self, 0))
    }
}
impl count::Run for Counter {
    fn run(&self, runs: &mut i64, mut out: count::Buffers) -> Result<()> {
        *runs += 1;
        out.runs[()] = *runs;
        Ok(())
    }
}
opwright::register_kernel!(Count => Counter);

impl bump::Run for Bump {
    fn run(&self, _: &mut (), mut it: bump::Inputs, mut out: bump::Buffers) -> Result<()> {
        let before = (it.a[()], it.b[()]);
        std::thread::yield_now();
        (it.a[()], it.b[()]) = (before.0 + 1, before.1 + 1);
        out.address[()] = it.a.as_ptr().addr() as u64;
        Ok(())
    }
}
opwright::register_kernel!(Bump);

impl<T: where_::AllowedT> where_::Run<T> for Where {
    fn run(&self, _: &mut (), _: where_::Inputs<T>, _: where_::Buffers) -> Result<()> {
        Ok(())
    }
}
opwright::register_kernel!(Where);

struct Fast;
impl Kernel<Where> for Fast {
    type State = ();
    fn new(_: &Where) -> Result<(Self, ())> {
        Ok((Self, ()))
    }
}
impl where_::Run<f32> for Fast {
    fn run(&self, _: &mut (), _: where_::Inputs<f32>, mut out: where_::Buffers) -> Result<()> {
        out.is_fast[()] = true;
        Ok(())
    }
}
opwright::register_device!("FAST", priority = 10);
opwright::register_kernel!(Where => Fast, types = [f32], device = "FAST");

impl meet::Run for Meet {
    fn run(&self, _: &mut (), mut out: meet::Buffers) -> Result<()> {
        static ARRIVED: (Mutex<u32>, Condvar) = (Mutex::new(0), Condvar::new());
        let mut count = ARRIVED.0.lock().unwrap();
        *count += 1;
        ARRIVED.1.notify_all();
        let wait = ARRIVED.1.wait_timeout_while(count, Duration::from_secs(30), |it| *it < 2);
        out.met[()] = !wait.unwrap().1.timed_out();
        Ok(())
    }
}
opwright::register_kernel!(Meet);

fn placeholder<T: Kind>(graph: &Graph, shape: impl Into<Shape>) -> Result<Output<T>> {
    Placeholder::builder().dtype(T::KNOWN.unwrap()).shape(shape).build()?.add_to(graph)
}

/// A variable, and the node that gives it its first value.
fn variable<T: Kind>(graph: &Graph, value: impl IntoTensor<T>) -> Result<(Output<T>, Node)> {
    let value = graph.constant(value)?;
    let op = VariableV2::builder().dtype(value.dtype()).shape(graph.shape(value)?).build()?;
    let variable = op.add_to(graph)?;
    Ok((variable, op!(Assign)?.add_to(graph, variable, value)?.node()))
}

fn message<T: std::fmt::Debug>(result: Result<T>) -> String {
    result.unwrap_err().to_string()
}

#[test]
fn a_small_sum_runs() -> Result<()> {
    let g = Graph::new();
    let a = g.constant(array![1, 2, 3])?;
    let b = op!(Placeholder { dtype: a.dtype() })?.add_to(&g)?;
    let f = op!(Add)?.add_to(&g, op!(Mul)?.add_to(&g, a, b)?, 4)?;
    assert_eq!(Session::new(&g).run(f, &[b.feed(10)])?, array![14, 24, 34].into_dyn());
    Ok(())
}

#[test]
fn shapes_flow_through_partly_known_inputs_and_constants() -> Result<()> {
    let g = Graph::new();
    let labels = placeholder(&g, [None, Some(1)])?;
    let sampler = op!(LogUniformCandidateSampler {
        num_true: 1,
        num_sampled: 4,
        unique: true,
        range_max: 9
    })?;
    let sample = sampler.add_to(&g.named("sampler"), labels)?;
    assert_eq!(g.shape(sample.true_expected_count)?, Shape::from([None, Some(1)]));
    assert_eq!(g.output("sampler:sampled_expected_count")?, sample.sampled_expected_count.erased());
    let dims = op!(Identity)?.add_to(&g, array![2i64, 5])?;
    assert_eq!(g.shape(op!(Fill)?.add_to(&g, dims)?)?, Shape::from([2, 5]));

    let before = g.nodes();
    assert_eq!(
        message(op!(Mul)?.add_to(
            &g.named("loss"),
            sample.sampled_expected_count,
            array![1.0, 2.0]
        )),
        "node `loss`: op Mul: inputs `x` and `y` have shapes [4] and [2], which do not broadcast"
    );
    assert_eq!(
        message(op!(Cast { DstT: DType::Float })?.add_to::<_, f64>(&g, labels)),
        "node `Cast`: op Cast: output `y` is float, not double"
    );
    assert!(message(op!(Assign)?.add_to(&g, labels, labels)).contains("must be a variable"));
    assert!(message(op!(Identity)?.add_to(&Graph::new(), labels)).contains("another graph"));
    assert!(message(op!(NoOp)?.add_to(&g.named("a:b"))).contains("a name starts with"));
    assert_eq!(g.nodes(), before, "a refused node leaves no constant behind");
    Ok(())
}

#[test]
fn names_are_unique() -> Result<()> {
    let g = Graph::new();
    let names = ["a", "a_1", "a", "a", "a_1"].map(|name| g.name(g.named(name).constant(1)?));
    assert_eq!(names.map(Result::unwrap), ["a", "a_1", "a_2", "a_3", "a_1_1"]);
    Ok(())
}

#[test]
fn only_what_is_needed_runs_and_state_is_kept() -> Result<()> {
    let g = Graph::new();
    let (wanted, other) = (op!(Count)?.add_to(&g)?, op!(Count)?.add_to(&g)?);
    let doubled = op!(Mul)?.add_to(&g, wanted, 2)?;
    let session = Session::new(&g);
    assert_eq!(session.run(doubled, &[])?[[]], 2);
    assert_eq!(session.run(doubled, &[wanted.feed(50)])?[[]], 100);

    let group = op!(NoOp)?.add_to(&g.after([wanted]))?;
    let later = g.after([group]).constant(0)?;
    session.run(later, &[])?;
    let (wanted_runs, other_runs) = session.run((wanted, other), &[])?;
    assert_eq!((wanted_runs[[]], other_runs[[]]), (3, 1));
    assert_eq!(Session::new(&g).run(wanted, &[])?[[]], 1);
    Ok(())
}

#[test]
fn wrong_feeds_are_named() -> Result<()> {
    let g = Graph::new();
    let x = placeholder::<f32>(&g.named("x"), [None, Some(2)])?;
    let (y, session) = (op!(Identity)?.add_to(&g, x)?, Session::new(&g));
    let good = array![[1.0, 2.0]];
    assert_eq!(session.run(y, &[x.feed_view(good.view())])?, good.clone().into_dyn());
    assert_eq!(
        message(session.run(y, &[])),
        "node `x`: it must be fed a tensor of float, of shape [?, 2]"
    );
    assert_eq!(
        message(session.run(y, &[x.feed(array![1.0])])),
        "tensor `x:0` has shape [?, 2], but its feed has [1]"
    );
    assert_eq!(
        message(session.run(y, &[x.feed_view(array![[1, 2]].view())])),
        "tensor `x:0` is float, but its feed is int32"
    );
    assert_eq!(
        message(session.run(y, &[x.feed(good.clone()), x.feed(good)])),
        "tensor `x:0` is fed twice"
    );
    Ok(())
}

#[test]
fn a_long_chain_needs_no_deep_stack() -> Result<()> {
    let g = Graph::new();
    let (add, one) = (op!(Add)?, g.constant(1)?);
    let last = (1..100_000).try_fold(one, |sum, _| add.add_to(&g.named("sum"), sum, one))?;
    assert_eq!(Session::new(&g).run(last, &[])?[[]], 100_000);
    let mut def = g.to_graph_def();
    def.nodes.reverse();
    assert_eq!(Graph::from_graph_def(&def)?.nodes().len(), 100_000);
    Ok(())
}

#[test]
fn variables_are_updated_in_place_under_threads() -> Result<()> {
    let g = Graph::new();
    let ((a, set_a), (b, set_b)) = (variable(&g.named("a"), 0i64)?, variable(&g, 0i64)?);
    // Opposite orders would deadlock if each node locked in its own.
    let bumps = [op!(Bump)?.add_to(&g, a, b)?, op!(Bump)?.add_to(&g, b, a)?];
    let session = Session::new(&g);
    assert!(message(session.run(bumps[0], &[])).contains("variable `a_1` has no value yet"));
    session.run((set_a, set_b), &[])?;
    let kept = session.run(a, &[])?;
    let addresses: HashSet<u64> = std::thread::scope(|scope| {
        let session = &session;
        let run = |bump| move || Vec::from_iter((0..500).map(|_| session.run(bump, &[]).unwrap()));
        let threads = [0, 1, 0, 1].map(|which| scope.spawn(run(bumps[which])));
        threads.into_iter().flat_map(|it| it.join().unwrap()).map(|it| it[[]]).collect()
    });
    assert_eq!(addresses.len(), 2);
    assert_eq!((kept[[]], session.run(a, &[])?[[]], session.run(b, &[])?[[]]), (0, 2000, 2000));

    assert!(
        message(session.run(op!(Bump)?.add_to(&g, a, a)?, &[]))
            .contains("update variable `a_1` twice")
    );
    assert!(message(session.run(bumps[0], &[a.feed(1)])).contains("cannot be fed"));
    Ok(())
}

#[test]
fn nodes_that_share_a_variable_run_in_the_order_they_were_added() -> Result<()> {
    let g = Graph::new();
    let (v, first) = variable(&g, array![1.0f32])?;
    let before = op!(Identity)?.add_to(&g, v)?;
    let tripled = op!(Assign)?.add_to(&g, v, op!(Mul)?.add_to(&g, v, 3.0)?)?;
    let after = op!(Add)?.add_to(&g, v, 0.5)?;
    let session = Session::new(&g);
    let (after, _, before, ()) = session.run((after, tripled, before, first), &[])?;
    assert_eq!((before[0], after[0]), (1.0, 3.5));

    let any = placeholder(&g, Shape::unknown())?;
    let (strict, loose) = (op!(Assign)?, op!(Assign { validate_shape: false })?);
    let wider = [any.feed(array![1.0, 2.0])];
    let refusal = message(session.run(strict.add_to(&g, v, any)?, &wider));
    assert!(refusal.ends_with("the variable has shape [1], but the value has [2]"), "{refusal}");
    assert_eq!(session.run(loose.add_to(&g, v, any)?, &wider)?.len(), 2);
    Ok(())
}

#[test]
fn independent_nodes_run_at_once() -> Result<()> {
    if process::thread_count(0) > 1 {
        let g = Graph::new();
        let pair = (op!(Meet)?.add_to(&g)?, op!(Meet)?.add_to(&g)?);
        let (first, second) = Session::new(&g).run(pair, &[])?;
        assert!(first[[]] && second[[]]);
    }
    Ok(())
}

#[test]
fn a_failing_branch_fails_the_run() -> Result<()> {
    let g = Graph::new();
    let x = placeholder::<i32>(&g, Shape::unknown())?;
    let good = op!(Add)?.add_to(&g, x, 1)?;
    let bad = op!(Add)?.add_to(&g.named("bad"), x, array![1, 2])?;
    let (both, session) = (op!(Add)?.add_to(&g, good, bad)?, Session::new(&g));
    assert!(
        message(session.run(both, &[x.feed(array![1, 2, 3])])).starts_with("node `bad`: op Add")
    );
    assert_eq!(session.run(both, &[x.feed(arr0(0))])?, array![2, 3].into_dyn());
    Ok(())
}

#[test]
fn nodes_go_to_the_best_device_that_has_their_kernel() -> Result<()> {
    let g = Graph::new();
    let probe = op!(Where)?;
    let free = probe.add_to(&g.named("free"), 0f32)?;
    let double = probe.add_to(&g.named("double"), 0f64)?;
    let pinned = probe.add_to(&g.named("pinned").on("/job:a/device:cpu:0"), 0f32)?;
    let session = Session::new(&g);
    let ran_fast = session.run(vec![free, double, pinned], &[])?;
    assert_eq!(ran_fast.iter().map(|it| it[[]]).collect::<Vec<_>>(), [true, false, false]);
    assert!(session.placement()?.to_string().contains("free: FAST\ndouble/x: FAST\ndouble: CPU\n"));

    let refusal = |node: Result<Output<bool>>| message(session.run(node.unwrap(), &[]));
    assert_eq!(
        refusal(probe.add_to(&g.on("FAST"), 0f64)),
        "node `Where`: op Where has no kernel for T = double on device FAST"
    );
    assert_eq!(
        refusal(probe.add_to(&g.on("TPU"), 0f64)),
        "node `Where_1`: it asks for device `TPU`, but the devices are FAST, CPU"
    );
    let ratio = op!(RealDiv)?.add_to(&g, 1, 2)?;
    assert_eq!(
        message(session.run(ratio, &[])),
        "node `RealDiv`: op RealDiv has no kernel for T = int32"
    );
    Ok(())
}

#[test]
fn ref_edges_keep_nodes_together() -> Result<()> {
    let train = |first: &Graph, g: &Graph| {
        let (w_in, _) = variable(first, Array2::<f32>::zeros((2, 3)))?;
        let (w_out, _) = variable(g, Array2::<f32>::zeros((2, 3)))?;
        let step = op!(NegTrain { vocab_count: [1, 1], num_negative_samples: 1 })?;
        step.add_to(g, w_in, w_out, array![0], array![1], 0.1)?;
        Session::new(g).placement()
    };
    let g = Graph::new();
    for (name, device) in train(&g, &g)?.iter() {
        let is_joined = !name.contains("Const") && !name.contains('/');
        assert_eq!(device, if is_joined { "CPU" } else { "FAST" }, "{name}");
    }
    let g = Graph::new();
    assert!(message(train(&g.on("FAST"), &g)).contains("`Ref` edges keep it with node `NegTrain`"));
    Ok(())
}

#[test]
fn a_drawing_shows_shapes_and_keeps_text_as_text() -> Result<()> {
    let g = Graph::new();
    let x = placeholder::<f32>(&g.named("x").on("a\"];\\"), [None])?;
    op!(Identity)?.add_to(&g.after([x]), x)?;
    let due = r#"digraph {
  node [shape=box];
  0 [label="x\nPlaceholder\non a\"];\\\noutput: float[?]"];
  1 [label="Identity\nIdentity\noutput: float[?]"];
  0 -> 1 [label="input: float[?]"];
  0 -> 1 [style=dashed];
}
"#;
    assert_eq!(g.to_dot(), due);
    assert_eq!(g.attrs(x.node())?.info(), Placeholder::INFO);
    Ok(())
}
