//! What the generator reaches, and what it says where it reaches nothing.

use std::collections::BTreeSet;
use std::sync::Mutex;

use opwright::testing::{Call, Check, Gaps, check, check_crate};
use opwright::{DType, Result, ensure};

opwright::register_op! {
    REGISTER_OP("Seen")
        .Input("x: T[..batch, d]").Input("weight: optional T[d]").Input("ids: int64[n] in 0..d sorted")
        .Attr("T: {half, float, int32}").Attr("mode: {'a', 'b'}").Attr("k: int >= 2")
        .Require("k <= 1000 && d != 10");
    REGISTER_OP("Secret").Input("x: int64[n]");
    REGISTER_OP("Writer").Attr("output_path: string");
    REGISTER_OP("Exampled").Input("x: int64[n]");
    REGISTER_OP("Through").Input("x: float[n]").Output("y: float[n]").Gradient("ThroughGrad");
    REGISTER_OP("ThroughGrad").Input("grad_y: float[n]").Output("grad_x: float[n]");
}

static SEEN: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());

impl<T: seen::AllowedT> seen::Run<T> for Seen {
    fn run(&self, _: &mut (), it: seen::Inputs<T>) -> Result<()> {
        let d = it.x.shape()[it.x.ndim() - 1];
        let mut facts = vec![
            format!("{} {}", T::DTYPE, it.weight.is_some()),
            format!("{:?} {}", self.mode(), self.k() == 2),
            format!("rank {}", it.x.ndim()),
            format!("large {}", it.x.len() + it.ids.len() > 2000),
        ];
        facts.extend(it.x.shape().iter().chain(it.ids.shape()).map(|size| format!("size {size}")));
        facts.extend(it.x.first().map(|x| format!("{:?}", x.partial_cmp(&T::zero()))));
        facts.extend(it.ids.last().map(|&id| format!("last id {}", id + 1 == d as i64)));
        SEEN.lock().unwrap().extend(facts);
        Ok(())
    }
}
opwright::register_kernel!(Seen);

impl secret::Run for Secret {
    fn run(&self, _: &mut (), it: secret::Inputs) -> Result<()> {
        ensure!(it.x.iter().all(|&x| x == 12345), "that is not the number");
        Ok(())
    }
}
opwright::register_kernel!(Secret);

impl writer::Run for Writer {
    fn run(&self, _: &mut ()) -> Result<()> {
        panic!("it would write to {}", self.output_path())
    }
}
opwright::register_kernel!(Writer);

impl exampled::Run for Exampled {
    fn run(&self, _: &mut (), it: exampled::Inputs) -> Result<()> {
        ensure!(it.x.sum() == 12345, "that is not the sum");
        Ok(())
    }
}
opwright::register_kernel!(Exampled);
opwright::test_with!(Exampled, |cases| cases.example(|call| call.input(
    "x",
    DType::Int64,
    &[2],
    [12000, 345]
)));

impl through::Run for Through {
    fn run(&self, _: &mut (), it: through::Inputs, mut out: through::Buffers) -> Result<()> {
        out.y.assign(&it.x.mapv(f32::round));
        Ok(())
    }
}
opwright::register_kernel!(Through);

impl through_grad::Run for ThroughGrad {
    fn run(
        &self,
        _: &mut (),
        it: through_grad::Inputs,
        mut out: through_grad::Buffers,
    ) -> Result<()> {
        out.grad_x.assign(&it.grad_y);
        Ok(())
    }
}
opwright::register_kernel!(ThroughGrad);
opwright::test_with!(Through, |cases| cases.skip(Check::Gradient));

#[test]
fn calls_cover_the_spec_and_its_bounds() -> Result<()> {
    let report = check::<Seen>(0)?;
    assert!(report.gap().is_none() && report.passed >= 200 && report.refused == 0, "{report:?}");
    assert!(report.outside > 200, "{report:?}");
    let facts = "half true, half false, float true, float false, int32 true, int32 false, A true, A false, \
        B true, B false, rank 1, rank 2, rank 4, large true, last id true, last id false, Some(Less), \
        Some(Equal), Some(Greater)";
    let sizes =
        [0, 1, 3, 4, 5, 7, 8, 9, 15, 16, 17, 31, 32, 33, 63, 64, 65].map(|it| format!("size {it}"));
    let due: BTreeSet<_> = facts.split(", ").map(String::from).chain(sizes).collect();
    assert_eq!(&due - &SEEN.lock().unwrap(), BTreeSet::new());
    Ok(())
}

#[test]
fn an_op_without_valid_calls_is_reported() -> Result<()> {
    let gap = check::<Secret>(0)?.gap().unwrap();
    assert!(gap.contains("only trivial calls") && gap.contains("that is not the number"), "{gap}");
    let gap = check::<Writer>(0)?.gap().unwrap();
    assert_eq!(
        gap,
        "op Writer is not tested, since no valid call was found (no `output_path` can be made up)"
    );
    assert_eq!((check::<Exampled>(0)?.gap(), check::<Through>(0)?.gap()), (None, None));
    Ok(())
}

#[test]
fn that_fails_the_test_of_a_crate_unless_it_came_with_python() {
    let error = check_crate(module_path!(), Gaps::Fail).unwrap_err().to_string();
    assert_eq!(error.matches("`opwright::test_with!`").count(), 2, "{error}");
    check_crate(module_path!(), Gaps::Warn).unwrap();
}

#[test]
fn a_mistake_in_a_call_is_named() {
    let valid = || Call::of::<Exampled>().input("x", DType::Int64, &[1], [12345]);
    valid().check().unwrap();
    for (call, words) in [
        (valid().attr("nope", 1), "there is no attr `nope`"),
        (valid().input("y", DType::Int64, &[], [1]), "there is no input `y`"),
        (valid().input("x", DType::Int64, &[1], [1, 2]), "2 numbers cannot have shape [1]"),
        (valid().input("x", DType::Float, &[1], [1]), "must be int64"),
        (Call::of::<Seen>().attr("k", [1.5]), "must be of type int"),
        (Call::of::<Exampled>(), "input `x` must be one tensor"),
    ] {
        let failure = call.check().unwrap_err();
        assert!(failure.problem.contains(words), "{failure}");
    }
}
