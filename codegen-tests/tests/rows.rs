//! The loop over rows, with each kind of array.

use std::sync::Mutex;

use opwright::half::{bf16, f16};
use opwright::ndarray::{Array1, Array2, array};
use opwright::process::{Services, with_services};
use opwright::tools::{Total, Wide, blocks, rows, rows_of};
use opwright::{Element, Float, Result, ensure, op};

opwright::register_op! {
    /// Doubles the first `keep` elements of each row, leaves the others out, and sums the columns.
    REGISTER_OP("Double")
        .Input("x: T[n, d]").Output("y: T[n, d]").Output("sums: T[d]").Output("ids: acc(T)[n, 2]")
        .Attr("T: {half, bfloat16, float}").Attr("keep: int >= 0").SetWritesOutputs();
}

impl<T: double::AllowedT> double::Run<T> for Double {
    fn run(&self, _: &mut (), it: double::Inputs<T>, out: double::Buffers<T>) -> Result<()> {
        let (rows, arrays) = (rows_of(&it.x), (Wide(it.x), Wide(out.y), Total(out.sums), out.ids));
        rows.for_each(arrays, |index, (x, mut y, sums, mut ids)| {
            y.extend(x.iter().take(self.keep() as usize).map(|&x| x + x));
            sums.iter_mut().zip(x).for_each(|(sum, &x)| *sum += x);
            ids.extend([T::Acc::from_count(index)]);
        })
    }
}
opwright::register_kernel!(Double);

/// So many threads, for any work.
struct Threads(usize);

impl Services for Threads {
    fn thread_count(&self) -> usize {
        self.0
    }

    fn least_work(&self) -> usize {
        1
    }
}

/// Enough rows of 37 for several parts.
const ROWS: usize = if cfg!(miri) { 450 } else { 5000 };

fn doubles<T: double::AllowedT + Element<Acc = f32>>() -> Result<()> {
    let x = Array2::from_shape_fn((ROWS, 37), |(row, column)| ((row + column) % 3) as f32);
    let mut kernel = op!(Double { keep: 30 })?.kernel()?;
    let found = with_services(&Threads(3), || kernel.run(&x.mapv(T::from_acc)))?;
    let y = Array2::from_shape_fn(x.dim(), |at| if at.1 < 30 { 2.0 * x[at] } else { 0.0 });
    assert_eq!(found.y.mapv(T::to_acc), y);
    // A sum in 16 bits would have stalled long before.
    assert_eq!(found.sums, x.sum_axis(opwright::ndarray::Axis(0)).mapv(T::from_acc));
    assert_eq!(
        found.ids,
        Array2::from_shape_fn((ROWS, 2), |(row, column)| (row * (1 - column)) as f32)
    );
    assert_eq!(kernel.run(&Array2::<T>::default((0, 2)))?.sums, Array1::<T>::default(2));
    Ok(())
}

#[test]
fn rows_are_widened_and_what_is_left_out_is_zero() -> Result<()> {
    doubles::<f16>()?;
    if cfg!(miri) { doubles::<f32>() } else { doubles::<bf16>().and(doubles::<f32>()) }
}

#[test]
#[cfg_attr(miri, ignore = "it is slow")]
fn a_total_has_the_same_bits_on_any_number_of_threads() -> Result<()> {
    let x: Vec<f32> = (0..400_000).map(|it| (it as f32).sin()).collect();
    let total = |threads: &'static Threads| {
        let mut total = [7.0_f32; 2];
        with_services(threads, || {
            rows(x.len() / 2).for_each((&x[..], Total(&mut total[..])), |_, (x, sums)| {
                (sums[0], sums[1]) = (sums[0] + x[0], sums[1] + x[1]);
            })
        })
        .map(|()| total)
    };
    let due: f64 = x.iter().step_by(2).map(|&it| f64::from(it)).sum();
    assert!((f64::from(total(&Threads(1))?[0]) - due).abs() < 1e-3);
    assert_eq!([total(&Threads(2))?, total(&Threads(7))?], [total(&Threads(1))?; 2]);
    Ok(())
}

#[test]
fn blocks_end_with_what_is_left() -> Result<()> {
    let (x, mut y, seen) = (array![1, 2, 3, 4, 5], Array2::zeros((5, 2)), Mutex::new(Vec::new()));
    blocks(5, 2).for_each((x.view(), Some(y.view_mut()), None::<&[u8]>), |index, (x, y, _)| {
        seen.lock().unwrap().push((index, x.to_vec()));
        y.unwrap().fill(x[0]);
    })?;
    assert_eq!(seen.into_inner().unwrap(), [(0, vec![1, 2]), (1, vec![3, 4]), (2, vec![5])]);
    assert_eq!(y.column(1), array![1, 1, 3, 3, 5]);
    Ok(())
}

#[test]
fn small_work_stays_on_its_thread_and_large_work_leaves_it() -> Result<()> {
    struct Counting(Mutex<usize>);
    impl Services for Counting {
        fn thread_count(&self) -> usize {
            4
        }

        fn on_threads(&self, threads: usize, work: &(dyn Fn(usize) + Sync)) {
            *self.0.lock().unwrap() += threads;
            (0..threads).rev().for_each(work);
        }
    }
    static COUNTING: Counting = Counting(Mutex::new(0));
    for (work, threads) in [(100_000, 0), (10_000_000, 4)] {
        let mut counts = [0; 100];
        with_services(&COUNTING, || {
            rows(100).with_work(work).for_each(&mut counts[..], |_, it| it[0] += 1)
        })?;
        assert_eq!((*COUNTING.0.lock().unwrap(), counts), (threads, [1; 100]));
    }
    Ok(())
}

#[test]
fn the_error_is_that_of_the_first_row() {
    let fail = || {
        rows(100).with_work(1 << 22).try_for_each(&[0; 100][..], |index, _| {
            ensure!(index < 20, "row {index} fails");
            Ok(())
        })
    };
    assert_eq!(with_services(&Threads(3), fail).unwrap_err().to_string(), "row 20 fails");
    let uneven = rows(2).for_each(&[0; 3][..], |_, _| {});
    assert_eq!(uneven.unwrap_err().to_string(), "its kernel cannot cut 3 elements into 2 rows");
    assert!(rows(2).for_each(array![[1, 2], [3, 4]].t(), |_, _| {}).is_err());
    assert!(rows(usize::MAX).for_each(&[0; 0][..], |_, _| unreachable!()).is_ok());
}
