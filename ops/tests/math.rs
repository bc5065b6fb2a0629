//! The math ops, against ndarray's broadcasting and Rust's own casts.

use ops::math::*;
use opwright::half::{bf16, f16};
use opwright::ndarray::{Array, ArrayD, IxDyn, arr0, array};
use opwright::num_complex::{Complex32, Complex64};
use opwright::{DType, Element, Shape, Strings, Tensor, op};

fn counting(shape: &[usize], step: i64) -> ArrayD<i64> {
    let len = shape.iter().product::<usize>() as i64;
    Array::from_iter((0..len).map(|it| it * step)).into_shape_with_order(IxDyn(shape)).unwrap()
}

#[test]
fn every_pair_of_small_shapes_broadcasts_as_in_ndarray() {
    let mut shapes = vec![vec![]];
    for rank in 0..4 {
        let longer = shapes.iter().filter(|shape| shape.len() == rank);
        let longer =
            longer.flat_map(|shape| [0, 1, 2, 3].map(|size| [&shape[..], &[size]].concat()));
        shapes.extend(longer.collect::<Vec<_>>());
    }
    let mut sub = op!(Sub).unwrap().kernel().unwrap();
    for (x, y) in shapes.iter().flat_map(|x| shapes.iter().map(move |y| (x, y))) {
        let fits = x.iter().rev().zip(y.iter().rev()).all(|(&a, &b)| a == b || a == 1 || b == 1);
        let (x, y) = (counting(x, 1000), counting(y, 1));
        assert_eq!(sub.run(&x, &y).ok(), fits.then(|| (&x - &y).into_shared()));
    }
}

#[test]
fn parts_for_threads_may_start_in_the_middle_of_a_row() {
    let mut sub = op!(Sub).unwrap().kernel().unwrap();
    for (x, y) in [(&[70, 1, 301][..], &[29, 1][..]), (&[300_001], &[]), (&[1, 3], &[200_003, 3])] {
        let (x, y) = (counting(x, 1000), counting(y, 1));
        assert_eq!(sub.run(&x, &y).unwrap(), &x - &y);
    }
}

#[test]
fn rows_of_any_length_may_repeat_or_stretch_across_tiles() {
    let mut sub = op!(Sub).unwrap().kernel().unwrap();
    for len in [2, 3, 4, 5, 16, 17, 127, 128, 1023, 1025, 2500] {
        let rows = 3000 / len + 2;
        let shapes =
            [&[3, rows, len][..], &[len], &[rows, 1], &[3, 1, len], &[3, 1, 1], &[rows, len], &[1]];
        for (x, y) in shapes.iter().flat_map(|x| shapes.iter().map(move |y| (x, y))) {
            let (x, y) = (counting(x, 100_000), counting(y, 1));
            assert!(sub.run(&x, &y).unwrap() == &x - &y, "{:?} {:?}", x.shape(), y.shape());
        }
    }
}

#[test]
fn shapes_are_inferred_and_a_clash_names_both() {
    let mul = op!(Mul).unwrap();
    let shape = mul.infer_shapes([None, Some(1)], [5]).unwrap();
    assert_eq!(shape, Shape::from([None, Some(5)]));
    assert_eq!(
        mul.infer_shapes([2], [3]).unwrap_err().to_string(),
        "op Mul: inputs `x` and `y` have shapes [2] and [3], which do not broadcast"
    );
}

#[test]
fn integers_wrap_and_nan_wins() {
    let sum = op!(AddV2).unwrap().kernel().unwrap().run(&array![i32::MAX], &arr0(1)).unwrap();
    assert_eq!(sum, array![i32::MIN].into_dyn());
    let product = op!(Mul).unwrap().kernel().unwrap().run(&array![200u8], &arr0(2)).unwrap();
    assert_eq!(product, array![144].into_dyn());
    let (x, y) = (array![f32::NAN, 1.0, 3.0, 1.0], array![1.0, f32::NAN, 2.0, 2.0]);
    let larger = op!(Maximum).unwrap().kernel().unwrap().run(&x, &y).unwrap();
    assert_eq!(format!("{larger}"), "[NaN, NaN, 3, 2]");
    let ratio = op!(RealDiv).unwrap().kernel().unwrap().run(&array![1.0, -1.0], &array![4.0, 0.0]);
    assert_eq!(ratio.unwrap(), array![0.25, f64::NEG_INFINITY].into_dyn());
}

#[test]
fn add_joins_strings() {
    let strings =
        |items: &[&str], shape: &[usize]| items.iter().collect::<Strings>().reshape(shape).unwrap();
    let (x, y) = (strings(&["a", "b"], &[2, 1]), strings(&["", "z"], &[2]));
    let joined = op!(Add).unwrap().kernel().unwrap().run((&x).into(), (&y).into()).unwrap();
    assert_eq!(joined, strings(&["a", "az", "b", "bz"], &[2, 2]).into());
}

fn cast<To: Element>(x: impl Element, truncate: bool) -> To {
    let op = Cast::builder().DstT(To::DTYPE).Truncate(truncate).build().unwrap();
    let y = op.kernel().unwrap().run(Tensor::scalar(x).view()).unwrap();
    y.into_array::<To>().unwrap()[[]]
}

#[test]
fn casts_follow_the_spec() {
    assert_eq!(cast::<i8>(300i64, false), 44);
    assert_eq!(cast::<i64>(u64::MAX, false), -1);
    assert_eq!(cast::<i32>(-2.9f32, false), -2);
    assert_eq!((cast::<u8>(1e9f64, false), cast::<u8>(f32::NAN, false)), (255, 0));
    assert_eq!(cast::<f32>((1i64 << 60) + (1 << 36) + 1, false), ((1i64 << 60) + (1 << 37)) as f32);
    assert_eq!((cast::<bool>(0.1f32, false), cast::<bool>(-0.0f64, false)), (true, false));
    assert_eq!(cast::<f16>(true, false), f16::ONE);
    assert_eq!(cast::<f64>(Complex32::new(1.5, 2.0), false), 1.5);
    assert_eq!(cast::<Complex32>(3u16, false), Complex32::new(3.0, 0.0));
    assert_eq!(cast::<bf16>(1.999f32, false).to_f32(), 2.0);
    assert_eq!(cast::<bf16>(1.999f32, true).to_f32(), 2.0 - 1.0 / 128.0);

    let floats = Array::from_iter([-2.9, 3e9, -3e9, f32::NAN, 7.5].repeat(9));
    let ints =
        op!(Cast { DstT: DType::Int32 }).unwrap().kernel().unwrap().run(floats.view().into());
    assert_eq!(ints.unwrap(), floats.mapv(|x| x as i32).into());

    let mut to_string = op!(Cast { DstT: DType::String }).unwrap().kernel().unwrap();
    let error = to_string.run(Tensor::scalar(1).view()).unwrap_err();
    assert_eq!(error.to_string(), "op Cast: it cannot convert int32 to string");
}

#[test]
fn complex_division_overflows_only_where_its_result_does() {
    let mut div = op!(RealDiv).unwrap().kernel().unwrap();
    let is_close = |found: Complex64, due: Complex64, tolerance: f64| {
        let size = |it: Complex64| it.re.abs().max(it.im.abs());
        found.is_finite() && size(found - due) <= tolerance * size(due)
    };
    // (3 + 4i) / (1 + 2i) is 2.2 - 0.4i, and turning the divisor turns the result back.
    let mut cases =
        vec![((1.0, 1.0), (1.0, 1.0), (1.0, 0.0)), ((1.0, 0.0), (2.0, 0.0), (0.5, 0.0))];
    cases.extend([((3.0, 4.0), (1.0, 2.0), (2.2, -0.4)), ((3.0, 4.0), (-2.0, 1.0), (-0.4, -2.2))]);
    for (x, y, due) in cases {
        let [x, y, due] = [x, y, due].map(|(re, im)| Complex64::new(re, im));
        for (a, b) in [(1.0, 1.0), (1e20, 1e20), (1.0, 1e19), (1e-30, 1e-30), (8e37, 8e37)] {
            let narrow = |it: Complex64| arr0(Complex32::new(it.re as f32, it.im as f32));
            let found = div.run(&narrow(x * a), &narrow(y * b)).unwrap()[[]];
            let found = Complex64::new(found.re.into(), found.im.into());
            assert!(is_close(found, due * (a / b), 1e-6), "{x} * {a} over {y} * {b}: {found}");
        }
        for (a, b) in [(1e200, 1e200), (1.0, 1e200), (1e-200, 1e-200), (4e307, 8e307), (4e307, 1.0)]
        {
            let found = div.run(&arr0(x * a), &arr0(y * b)).unwrap()[[]];
            assert!(is_close(found, due * (a / b), 1e-14), "{x} * {a} over {y} * {b}: {found}");
        }
    }
    let mut one_over =
        |re| div.run(&arr0(Complex32::ONE), &arr0(Complex32::new(re, 0.0))).unwrap()[[]];
    assert_eq!((one_over(f32::INFINITY), one_over(0.0).re), (Complex32::ZERO, f32::INFINITY));
}
