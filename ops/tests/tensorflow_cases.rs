//! Our kernels against results recorded from TensorFlow's.

use op_spec::proto::OpList;
use ops::word2vec::{NegTrain, Skipgram};
use opwright::ndarray::{Array1, Array2};
use opwright::registry::{self, CPU, DynInstance};
use opwright::{Group, Input, Op, Result, Tensor};
use serde_json::Value;
use testdata::{cases, floats, ints, list, tensorflow};

/// The case's attrs, with a file that holds its `content` as the attr `name`.
fn with_file(case: &Value, name: &str, content: &str) -> (Value, tempfile::NamedTempFile) {
    let (mut attrs, file) = (case["attrs"].clone(), tempfile::NamedTempFile::new().unwrap());
    if let Some(content) = case[content].as_str() {
        std::fs::write(&file, content).unwrap();
        attrs[name] = file.path().to_str().unwrap().into();
    }
    (attrs, file)
}

fn matrix<T>(rows: &Value, elements: Vec<T>, columns_if_empty: usize) -> Array2<T> {
    let columns = list(rows).first().map_or(columns_if_empty, |row| list(row).len());
    Array2::from_shape_vec((list(rows).len(), columns), elements).unwrap()
}

fn call_sampler(sampler: &DynInstance, case: &Value, call: &Value) -> Result<Vec<Group<Tensor>>> {
    let num_true = ints(&case["attrs"]["num_true"])[0] as usize;
    let mut inputs =
        vec![Tensor::from(matrix(&call["true_classes"], ints(&call["true_classes"]), num_true))];
    if case["op"] == "ComputeAccidentalHits" {
        inputs.push(Array1::from(ints(&call["sampled_candidates"])).into());
    }
    sampler.run(&mut inputs.into_iter().map(|it| Group::One(Input::Owned(it))).collect::<Vec<_>>())
}

#[test]
fn samplers_draw_the_same_ids() {
    let mut compared = 0;
    // Rounding spoils only TensorFlow's expected counts. The other quirks change the ids too.
    let has_right_ids =
        |case: &Value| case["tf_quirk"].is_null() || case["tf_quirk"] == "log_ratio_rounding";
    for case in cases(&tensorflow("sampler_cases.jsonl")).into_iter().filter(has_right_ids) {
        let (id, op) = (&case["id"], registry::find("ops", case["op"].as_str().unwrap()).unwrap());
        let (attrs, _file) = with_file(&case, "vocab_file", "vocab_file_content");
        let sampler = match testdata::attrs(op, &attrs).and_then(|it| DynInstance::new(it, CPU)) {
            Ok(sampler) => sampler,
            Err(error) => {
                assert_eq!(case["error"], true, "{id}: {error}");
                continue;
            }
        };
        for call in list(&case["calls"]) {
            let outputs = call_sampler(&sampler, &case, call);
            assert_eq!(outputs.is_err(), call["error"] == true, "{id}: {outputs:?}");
            for (output, tensor) in op.def.outputs.iter().zip(outputs.unwrap_or_default()) {
                let due = &call[&*output.name];
                match &tensor[0] {
                    Tensor::Int64(ids) => {
                        assert_eq!(ids.iter().copied().collect::<Vec<_>>(), ints(due), "{id}")
                    }
                    Tensor::Int32(ids) => {
                        assert!(ids.iter().map(|&it| i64::from(it)).eq(ints(due)), "{id}")
                    }
                    Tensor::Float(_) if !case["tf_quirk"].is_null() => continue,
                    Tensor::Float(counts) => {
                        assert_eq!(counts.len(), floats(due).len(), "{id}");
                        for (ours, theirs) in counts.iter().zip(floats(due)) {
                            assert!(
                                (ours - theirs).abs() <= 2e-4 * theirs.abs(),
                                "{id}: {ours}, not {theirs}"
                            );
                        }
                    }
                    other => panic!("{other:?}"),
                }
                compared += 1;
            }
        }
    }
    assert!(compared > 2000, "only {compared} outputs were compared");
}

#[test]
fn skipgram_makes_the_same_pairs() {
    for case in cases(&tensorflow("skipgram_cases.jsonl")) {
        let (id, (attrs, _file)) = (&case["id"], with_file(&case, "filename", "corpus"));
        let kernel =
            Skipgram::from_attrs(testdata::attrs(Skipgram::INFO, &attrs).unwrap()).kernel();
        assert_eq!(
            kernel.is_err(),
            case["error"] == true || case["tf_quirk"] == "empty_vocabulary",
            "{id}"
        );
        let Ok(mut kernel) = kernel else { continue };
        for call in list(&case["calls"]) {
            let batch = kernel.run().unwrap();
            assert!(
                batch.vocab_freq.iter().map(|&it| i64::from(it)).eq(ints(&case["vocab_freq"])),
                "{id}"
            );
            assert_eq!(case["words_per_epoch"], batch.words_per_epoch[()], "{id}");
            assert_eq!(call["current_epoch"], batch.current_epoch[()], "{id}");
            assert_eq!(call["total_words_processed"], batch.total_words_processed[()], "{id}");
            for (ours, theirs) in
                [(&batch.examples, &call["examples"]), (&batch.labels, &call["labels"])]
            {
                let our_words = ours.iter().map(|&it| batch.vocab_word[it as usize].to_string());
                let their_words = ints(theirs)
                    .into_iter()
                    .map(|it| case["vocab_word"][it as usize].as_str().unwrap());
                assert!(our_words.eq(their_words), "{id}");
                assert!(
                    case["has_ties"] == true
                        || ours.iter().map(|&it| i64::from(it)).eq(ints(theirs)),
                    "{id}"
                );
            }
        }
    }
}

#[test]
fn neg_train_reaches_the_same_weights() {
    for case in cases(&tensorflow("negtrain_cases.jsonl")) {
        let (id, mut attrs) = (&case["id"], case["attrs"].clone());
        (attrs["seed"], attrs["seed2"]) = (case["seed"].clone(), case["seed2"].clone());
        let mut kernel = NegTrain::from_attrs(testdata::attrs(NegTrain::INFO, &attrs).unwrap())
            .kernel()
            .unwrap();
        let [mut w_in, mut w_out] =
            ["w_in", "w_out"].map(|name| matrix(&case[name], floats(&case[name]), 0));
        for call in list(&case["calls"]) {
            let ids =
                |name| ints(&call[name]).into_iter().map(|it| it as i32).collect::<Array1<_>>();
            let outcome = kernel.run(
                &mut w_in,
                &mut w_out,
                &ids("examples"),
                &ids("labels"),
                floats(&call["lr"])[0],
            );
            assert_eq!(outcome.is_err(), case["error"] == true, "{id}: {outcome:?}");
            let due = if outcome.is_ok() { call } else { &case };
            for (ours, theirs) in
                w_in.iter().zip(floats(&due["w_in"])).chain(w_out.iter().zip(floats(&due["w_out"])))
            {
                assert!(
                    (ours - theirs).abs() <= 1e-3 * (1.0 + theirs.abs()),
                    "{id}: {ours}, not {theirs}"
                );
            }
        }
    }
}

#[test]
fn shapes_are_at_least_as_exact() {
    let kernel_refuses = |case: &Value| {
        let (first, attrs) = (&case["input_shapes"][0], &case["attrs"]);
        match attrs.get("vocab_count") {
            Some(counts) => first[0] != list(counts).len(),
            None if attrs["unique"] == true
                && attrs["range_max"]
                    .as_i64()
                    .is_some_and(|range| attrs["num_sampled"].as_i64() > Some(range)) =>
            {
                true
            }
            None => first[1]
                .as_i64()
                .is_some_and(|columns| columns >= 0 && attrs["num_true"] != columns),
        }
    };
    assert_eq!(testdata::check_shape_cases(&registry::ops(), kernel_refuses), 140);
}

#[test]
fn signatures_are_tensorflows() {
    let catalogue = std::fs::read(tensorflow("tf_ops.pb")).unwrap();
    let theirs = OpList::from_bytes(&catalogue).unwrap().check(&mut Vec::new());
    let mut compared = 0;
    for ours in registry::ops() {
        let Some(theirs) = theirs.iter().find(|it| it.name == ours.def.name) else { continue };
        let signature = |op: &opwright::spec::OpDef| {
            let args = op.all_args().map(|arg| format!("{} {:?} {}", arg.name, arg.ty, arg.is_ref));
            args.chain(op.attrs.iter().take(theirs.attrs.len()).map(opwright::spec::print::attr))
                .collect::<Vec<_>>()
        };
        // TensorFlow calls a random op stateful, and so does our export.
        let exported = OpList::from_ops(std::slice::from_ref(ours.def)).check(&mut Vec::new());
        assert_eq!((signature(ours.def), &exported[0].flags), (signature(theirs), &theirs.flags));
        compared += 1;
    }
    assert_eq!(compared, 22);
}
