//! Our verdicts and `OpDef`s against TensorFlow's.

use std::path::Path;

use op_spec::OpDef;
use op_spec::proto::OpList;
use op_spec::read::{Argument, Chain, Text, check};
use serde_json::Value;

/// TensorFlow makes these infinity and 0. We refuse them.
const LOST_DEFAULTS: [&str; 2] = ["rate: float = 1e39", "rate: float = 1e-50"];

/// TensorFlow refuses this, and we have added it.
const OUR_OWN: &str = "rate: double";

fn read(case: &Value) -> Option<OpDef> {
    let text = |value: &Value| Text::new(value.as_str().unwrap(), ());
    let mut chain = Chain::new(text(&case["name"]));
    for (clause, key) in [("Attr", "attrs"), ("Input", "inputs"), ("Output", "outputs")] {
        for spec in testdata::list(&case[key]) {
            chain.clause(clause, (), &[Argument::Text(text(spec))]).unwrap();
        }
    }
    for (clause, field) in [
        ("SetIsAggregate", "is_aggregate"),
        ("SetIsStateful", "is_stateful"),
        ("SetIsCommutative", "is_commutative"),
        ("SetAllowsUninitializedInput", "allows_uninitialized_input"),
        ("SetIsDistributedCommunication", "is_distributed_communication"),
    ] {
        if case["flags"][field] == true {
            chain.clause(clause, (), &[]).unwrap();
        }
    }
    if let Some(notice) = case["flags"].get("deprecated") {
        let version = Argument::Int(notice["version"].as_i64().unwrap() as i32);
        chain
            .clause("Deprecated", (), &[version, Argument::Text(text(&notice["explanation"]))])
            .unwrap();
    }
    let verdict = check(&[chain]).remove(0);
    verdict.inspect_err(|errors| assert!(!errors.is_empty(), "refused in silence: {case}")).ok()
}

fn check_cases(path: &Path) -> usize {
    let cases = testdata::cases(path);
    for case in cases.iter().filter(|case| case["attrs"][0] != OUR_OWN) {
        let is_lost = LOST_DEFAULTS.iter().any(|&attr| case["attrs"][0] == attr);
        let is_valid = case["accepted"] == true && case["drops_text"] != true && !is_lost;
        let theirs = is_valid.then(|| {
            OpList::from_text(&format!("op {{ {} }}", case["op_def"].as_str().unwrap())).unwrap()
        });
        assert_eq!(read(case).map(|op| OpList::from_ops(&[op])), theirs, "{case}");
    }
    cases.len()
}

#[test]
fn recorded_cases_get_the_same_verdict_and_op_def() {
    assert_eq!(check_cases(&testdata::tensorflow("spec_cases.jsonl")), 651);
}

#[test]
#[ignore = "needs the outside data"]
fn third_party_cases_get_the_same_verdict_and_op_def() {
    assert!(check_cases(&testdata::outside("third_party_spec_cases.jsonl")) > 0);
}

#[test]
fn every_recorded_op_def_reads_back_as_the_op_that_made_it() {
    for case in testdata::cases(&testdata::tensorflow("spec_cases.jsonl")) {
        let Some(op) = read(&case).filter(|_| case["accepted"] == true) else { continue };
        let list = OpList::from_ops(std::slice::from_ref(&op));
        for list in [
            OpList::from_text(&list.to_text()).unwrap(),
            OpList::from_bytes(&list.to_bytes()).unwrap(),
        ] {
            assert_eq!(list.check(&mut Vec::new()), std::slice::from_ref(&op), "{case}");
        }
    }
}
