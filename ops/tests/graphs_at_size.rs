//! What a session allocates, which unlike its time is the same in every run.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use ops::math::{Maximum, Sub};
use opwright::graph::{Assign, Graph, Output, Placeholder, Session, VariableV2};
use opwright::ndarray::Array1;
use opwright::{DType, Result, Shape, op};

/// The allocations of one thread.
#[derive(Clone, Copy, Default)]
struct Tally {
    count: usize,
    total: usize,
    live: isize,
    peak: isize,
}

thread_local!(static TALLY: Cell<Tally> = const { Cell::new(Tally { count: 0, total: 0, live: 0, peak: 0 }) });

struct Counting;

// SAFETY: the system's allocator does the work.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let Tally { count, total, live, peak } = TALLY.get();
        let live = live + layout.size() as isize;
        TALLY.set(Tally {
            count: count + 1,
            total: total + layout.size(),
            live,
            peak: peak.max(live),
        });
        // SAFETY: the caller has promised what this asks.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, data: *mut u8, layout: Layout) {
        TALLY.set(Tally { live: TALLY.get().live - layout.size() as isize, ..TALLY.get() });
        // SAFETY: likewise.
        unsafe { System.dealloc(data, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

fn tally(work: impl FnOnce() -> Result<()>) -> Tally {
    TALLY.take();
    work().unwrap();
    TALLY.get()
}

/// A placeholder, and each later tensor of a chain.
fn chain(graph: &Graph, len: usize) -> Result<Vec<Output<f32>>> {
    let mut tensors = vec![op!(Placeholder { dtype: DType::Float })?.add_to(graph)?];
    for step in 0..len {
        let (total, x) = (tensors[step], tensors[0]);
        tensors.push(match step % 2 {
            0 => op!(Maximum)?.add_to(graph, total, x)?,
            _ => op!(Sub)?.add_to(graph, total, x)?,
        });
    }
    Ok(tensors)
}

#[test]
fn the_plans_that_are_kept_stop_growing() -> Result<()> {
    let graph = Graph::new();
    let (tensors, session) = (chain(&graph, 5000)?, Session::new(&graph));
    let fetch = |&tensor: &Output<f32>| session.run(tensor, &[tensors[0].feed(1.0)]).map(drop);
    let first = tally(|| tensors[4980..].iter().try_for_each(fetch));
    let more = tally(|| tensors[4940..4980].iter().try_for_each(fetch));
    assert!(first.live < 30 << 20 && more.live < 1 << 20, "{} and {}", first.live, more.live);
    Ok(())
}

#[test]
fn a_new_assign_costs_the_same_however_many_came_before() -> Result<()> {
    let graph = Graph::new();
    let variable =
        op!(VariableV2 { dtype: DType::Int32, shape: Shape::scalar() })?.add_to(&graph)?;
    let session = Session::new(&graph);
    let assign =
        |value: i32| session.run(op!(Assign)?.add_to(&graph, variable, value)?.node(), &[]);
    let [early, late] =
        [0..1000, 1000..2000].map(|mut values| tally(|| values.try_for_each(assign)).count);
    assert!(late < early + early / 10, "{early} and {late}");
    assert_eq!(session.run(variable, &[])?.first(), Some(&1999));
    Ok(())
}

#[test]
fn a_run_uses_the_memory_of_its_tensors_again() -> Result<()> {
    const BYTES: usize = 4 * 100_000;
    let graph = Graph::new();
    let (tensors, session) = (chain(&graph, 200)?, Session::new(&graph));
    let run = |len: usize| {
        let x = Array1::from_elem(len, 2.0_f32);
        tally(|| {
            let y = session.run(tensors[199], &[tensors[0].feed_view(x.view())])?;
            assert_eq!(y, x.clone().into_dyn());
            Ok(())
        })
    };
    assert!(run(100_000).peak < 5 * BYTES as isize);
    let again = run(100_000);
    assert!(again.count < 30 && again.total < 3 * BYTES, "{} and {}", again.count, again.total);
    // Memory of another size makes way.
    assert!(run(100_001).live < BYTES as isize);
    Ok(())
}
