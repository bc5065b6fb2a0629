//! What the elements of an arg may be.

use opwright::half::{bf16, f16};
use opwright::ndarray::{ArcArray1, Array1, array, s};
use opwright::num_traits::NumCast;
use opwright::{Flat, Result, op};

opwright::register_op! {
    REGISTER_OP("Within").Input("x: T in low..high").Attr("T: realnumbertype").Attr("low: int").Attr("high: int");
    REGISTER_OP("Rising").Input("x: T sorted").Attr("T: realnumbertype");
    REGISTER_OP("Small").Input("x: T in -0.1..=most").Attr("T: {half, bfloat16, float, double}").Attr("most: double");
    REGISTER_OP("Lookup").Input("ids: N * int32 in 0..rows").Input("table: optional float[rows]").Attr("N: int");
    REGISTER_OP("Filled").Input("x: int64[n]").Output("y: int64[n] in 0..n");
    REGISTER_OP("Written").Input("x: int64[n]").Output("y: int64[n] in 0..n").SetWritesOutputs();
    REGISTER_OP("Made").Input("x: int64[n]").Output("y: int64[? <= 3] sorted");
}

macro_rules! idle {
    ($($op:ident in $module:ident),*) => {$(
        impl<T: $module::AllowedT> $module::Run<T> for $op {
            fn run(&self, _: &mut (), _: $module::Inputs<T>) -> Result<()> {
                Ok(())
            }
        }
        opwright::register_kernel!($op);
    )*};
}
idle!(Within in within, Rising in rising, Small in small);

impl lookup::Run for Lookup {
    fn run(&self, _: &mut (), _: lookup::Inputs) -> Result<()> {
        Ok(())
    }
}
opwright::register_kernel!(Lookup);

impl filled::Run for Filled {
    fn run(&self, _: &mut (), it: filled::Inputs, mut out: filled::Buffers) -> Result<()> {
        out.y.assign(&it.x);
        Ok(())
    }
}
opwright::register_kernel!(Filled);

impl written::Run for Written {
    fn run(&self, _: &mut (), it: written::Inputs, out: written::Buffers) -> Result<()> {
        out.y.write(|y| {
            y.extend(it.x.flat().iter().copied());
            Ok(())
        })
    }
}
opwright::register_kernel!(Written);

/// Its result is not in standard layout.
impl made::Run for Made {
    fn run(&self, _: &mut (), it: made::Inputs) -> Result<ArcArray1<i64>> {
        Ok(it.x.to_shared().slice_move(s![..;-1]))
    }
}
opwright::register_kernel!(Made);

fn message<T: std::fmt::Debug>(outcome: Result<T>) -> String {
    outcome.unwrap_err().to_string()
}

fn number<T: NumCast>(value: f64) -> T {
    T::from(value).unwrap()
}

#[test]
fn one_wrong_element_is_found_anywhere_in_any_dtype() -> Result<()> {
    fn check<T: within::AllowedT + rising::AllowedT>() -> Result<()> {
        let (mut within, mut rising) =
            (op!(Within { low: 2, high: 9 })?.kernel()?, op!(Rising)?.kernel()?);
        for len in [2, 7, 16, 17, 65, 300] {
            let good =
                Array1::from_shape_fn(len, |at| number::<T>((2 + at * 6 / (len - 1)) as f64));
            within.run(&good).and(rising.run(&good))?;
            for (at, wrong) in
                [1, len / 2, len - 1].into_iter().flat_map(|at| [(at, 1.0), (at, 9.0)])
            {
                let mut x = good.clone();
                x[at] = number(wrong);
                assert_eq!(
                    message(within.run(&x)),
                    format!("op Within: input `x` must lie in [2, 9), but element {at} is {wrong}")
                );
                if wrong == 1.0 {
                    let due = format!("must be sorted, but element {at} is 1, after {}", x[at - 1]);
                    assert!(message(rising.run(&x)).ends_with(&due));
                }
            }
        }
        Ok(())
    }
    macro_rules! each {
        ($($ty:ty),*) => { $(check::<$ty>()?;)* };
    }
    each!(i8, i16, i32, i64, u8, u16, u32, u64, f16, bf16, f32, f64);
    Ok(())
}

#[test]
fn threads_leave_no_seam_unchecked() -> Result<()> {
    let (mut rising, len) = (op!(Rising)?.kernel()?, (1 << 20) + 3);
    for at in [1, len / 2, len / 2 + 1, len / 2 + 2, len - 1] {
        let x = Array1::from_shape_fn(len, |index| (index < at) as u8);
        assert!(message(rising.run(&x)).ends_with(&format!("element {at} is 0, after 1")));
    }
    rising.run(&Array1::<u8>::zeros(len))
}

#[test]
fn ends_need_not_fit_the_dtype() -> Result<()> {
    let within = |low, high| op!(Within { low, high })?.kernel();
    within(-1000, 1000)?.run(&array![0_u8, 255])?;
    within(i64::MIN, i64::MAX)?.run(&array![i64::MIN, i64::MAX - 1])?;
    assert!(within(0, i64::MAX)?.run(&array![u64::MAX]).is_err());
    for (low, high) in [(300, 400), (-9, 0), (0, 0), (5, 3), (0, i64::MIN)] {
        assert!(
            within(low, high)?.run(&array![0_u8]).is_err()
                && within(low, high)?.run(&array![0.0_f32]).is_err()
        );
        within(low, high)?.run(&Array1::<u8>::zeros(0))?;
    }
    Ok(())
}

#[test]
fn floats_meet_ends_that_are_rounded_as_they_are_and_nan_is_nowhere() -> Result<()> {
    fn check<T: small::AllowedT + rising::AllowedT>() -> Result<()> {
        let (mut small, mut rising) = (op!(Small { most: 0.3 })?.kernel()?, op!(Rising)?.kernel()?);
        small.run(&array![-0.1, -0.0, 0.3].mapv(number::<T>))?;
        rising.run(
            &array![-f64::INFINITY, -2.0, -1.0, 0.0, -0.0, f64::INFINITY].mapv(T::from_attr),
        )?;
        for wrong in [-0.11, 0.31, f64::INFINITY, f64::NAN, -f64::NAN] {
            assert!(small.run(&array![T::from_attr(wrong)]).is_err(), "{wrong}");
        }
        assert!(op!(Small { most: f64::NAN })?.kernel()?.run(&array![T::zero()]).is_err());
        assert!(message(rising.run(&array![T::zero(), T::nan()])).contains("must be a number"));
        Ok(())
    }
    check::<f16>().and(check::<bf16>()).and(check::<f32>()).and(check::<f64>())
}

#[test]
fn sorted_means_along_the_last_axis_of_the_tensor_as_it_is_given() -> Result<()> {
    let (mut rising, x) = (op!(Rising)?.kernel()?, array![[3, 4], [1, 2]]);
    rising.run(&x)?;
    assert!(message(rising.run(&x.t())).ends_with("element 1 is 1, after 3"));
    Ok(())
}

#[test]
fn each_tensor_of_a_list_is_checked_against_the_ends_of_this_call() -> Result<()> {
    let (mut lookup, good, bad) =
        (op!(Lookup)?.kernel()?, array![0].into_dyn(), array![2].into_dyn());
    let ids = [good.view(), bad.view()];
    lookup.run(&ids, Some(&Array1::zeros(3)))?;
    assert!(message(lookup.run(&ids, Some(&Array1::zeros(2)))).contains("must lie in [0, 2)"));
    lookup.run(&ids, None)?;
    assert!(message(lookup.run(&[(-&bad).view()], None)).contains("must be at least 0"));
    Ok(())
}

#[test]
fn a_kernel_is_held_to_the_domains_and_bounds_of_its_outputs() -> Result<()> {
    let (good, bad) = (array![1, 0], array![0, 2]);
    let due = "its kernel broke the spec: output `y` must lie in [0, 2), but element 1 is 2";
    let (mut filled, mut written, mut made) =
        (op!(Filled)?.kernel()?, op!(Written)?.kernel()?, op!(Made)?.kernel()?);
    assert!(
        filled.run(&good)? == good
            && written.run(&good)? == good
            && made.run(&good)? == array![0, 1]
    );
    assert!(message(filled.run(&bad)).ends_with(due) && message(written.run(&bad)).ends_with(due));
    assert!(message(made.run(&bad)).ends_with("must be sorted, but element 1 is 0, after 2"));
    assert!(
        message(made.run(&Array1::zeros(4))).ends_with("may have shape [3] at most, but has [4]")
    );
    Ok(())
}
