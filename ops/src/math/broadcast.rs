//! Pairs up the elements of two tensors by NumPy's rules.

use opwright::ndarray::{ArcArray, ArrayViewD, IxDyn};
use opwright::{Element, Error, Flat, InferenceContext, Result, Shape, Strings, try_zeros};

use super::fill_in_parts;
use crate::vector::vectorized;

/// Below this length, choosing a vector loop costs more than it saves.
const SHORT_RUN: usize = 17;

pub(super) fn broadcast_shapes(context: &mut InferenceContext<'_>) -> Result<()> {
    context.set_output("z", broadcast(context.input("x")?, context.input("y")?)?)
}

fn broadcast(x: &Shape, y: &Shape) -> Result<Shape> {
    x.broadcast(y).ok_or_else(|| {
        Error::value(format!("inputs `x` and `y` have shapes {x} and {y}, which do not broadcast"))
    })
}

/// Applies `f` to each pair of elements.
pub(super) fn zip<T: Element>(
    x: ArrayViewD<'_, T>,
    y: ArrayViewD<'_, T>,
    f: impl Fn(T, T) -> T + Sync,
) -> Result<ArcArray<T, IxDyn>> {
    let pairing = Pairing::new(x.shape(), y.shape())?;
    let (x, y) = (x.flat(), y.flat());
    let mut z = try_zeros(pairing.shape.clone())?;
    fill_in_parts(z.flat_mut(), &|start, mut z| {
        pairing.for_each_run(start, z.len(), &mut |[i, j], len| {
            let (run, rest) = std::mem::take(&mut z).split_at_mut(len);
            z = rest;
            if len < SHORT_RUN {
                let [x_step, y_step] = pairing.inner.steps;
                let pair = |k| f(x[i + k * x_step], y[j + k * y_step]);
                return run.iter_mut().enumerate().for_each(|(k, z)| *z = pair(k));
            }
            // A loop for each case, so that each vectorises.
            vectorized!(_simd => match pairing.inner.steps {
                [0, _] => run.iter_mut().zip(&y[j..]).for_each(|(z, &y)| *z = f(x[i], y)),
                [_, 0] => run.iter_mut().zip(&x[i..]).for_each(|(z, &x)| *z = f(x, y[j])),
                _ => {
                    let pairs = x[i..].iter().zip(&y[j..]);
                    run.iter_mut().zip(pairs).for_each(|(z, (&x, &y))| *z = f(x, y));
                }
            });
        });
    })?;
    Ok(z.into_shared())
}

/// Joins each pair of strings.
pub(super) fn join(x: &Strings, y: &Strings) -> Result<Strings> {
    let pairing = Pairing::new(x.shape(), y.shape())?;
    let mut pairs = try_zeros::<[usize; 2], _>(pairing.shape.clone())?;
    let (count, [x_step, y_step]) = (pairs.len(), pairing.inner.steps);
    let mut slots = pairs.flat_mut().iter_mut();
    pairing.for_each_run(0, count, &mut |[i, j], len| {
        (0..len).zip(&mut slots).for_each(|(k, pair)| *pair = [i + k * x_step, j + k * y_step]);
    });
    let joined: Strings = pairs.iter().map(|&[i, j]| [&*x[i], &*y[j]].concat()).collect();
    joined.reshape(pairs.shape())
}

/// An axis of the result, and how far a step along it moves in each input.
#[derive(Clone, Copy)]
struct Axis {
    size: usize,
    steps: [usize; 2],
}

/// The result's axes, with neighbours merged wherever both inputs treat them as one.
struct Pairing {
    shape: IxDyn,
    inner: Axis,
    /// From the inside out.
    outer: Vec<Axis>,
}

impl Pairing {
    fn new(x: &[usize], y: &[usize]) -> Result<Self> {
        if x == y || y.is_empty() {
            let inner = Axis { size: x.iter().product(), steps: [1, usize::from(x == y)] };
            return Ok(Self { shape: IxDyn(x), inner, outer: Vec::new() });
        }
        let sizes = broadcast(&x.into(), &y.into())?.sizes().unwrap_or_default();
        let mut inner = Axis { size: 1, steps: [0, 0] };
        let mut outer = Vec::new();
        let mut strides = [1usize, 1];
        for (depth, &size) in sizes.iter().rev().enumerate().filter(|&(_, &size)| size != 1) {
            let moves = [x, y].map(|shape| shape.iter().rev().nth(depth) == Some(&size));
            let steps = [0, 1].map(|side| if moves[side] { strides[side] } else { 0 });
            strides = [0, 1].map(|side| strides[side].max(steps[side].saturating_mul(size)));
            match outer.last_mut().unwrap_or(&mut inner) {
                last if last.size == 1 => *last = Axis { size, steps },
                last if last.steps.map(|step| step != 0) == moves => {
                    last.size = last.size.saturating_mul(size);
                }
                _ => outer.push(Axis { size, steps }),
            }
        }
        Ok(Self { shape: IxDyn(&sizes), inner, outer })
    }

    /// Covers `len` elements of the result from `start` with runs along the inner axis. `visit`
    /// gets where a run starts in each input, and its length.
    fn for_each_run(&self, start: usize, mut len: usize, visit: &mut dyn FnMut([usize; 2], usize)) {
        if len == 0 {
            return;
        }
        let (mut row, mut column) = (start / self.inner.size, start % self.inner.size);
        let mut index = Vec::with_capacity(self.outer.len());
        let mut row_start = [0, 0];
        let moved = |from: [usize; 2], axis: &Axis, by: usize| {
            [0, 1].map(|side| from[side].wrapping_add(axis.steps[side].wrapping_mul(by)))
        };
        for axis in &self.outer {
            index.push(row % axis.size);
            row_start = moved(row_start, axis, row % axis.size);
            row /= axis.size;
        }
        while len > 0 {
            let run = len.min(self.inner.size - column);
            visit(moved(row_start, &self.inner, column), run);
            (len, column) = (len - run, 0);
            for (axis, position) in self.outer.iter().zip(&mut index) {
                (*position, row_start) = (*position + 1, moved(row_start, axis, 1));
                if *position < axis.size {
                    break;
                }
                (*position, row_start) = (0, moved(row_start, axis, axis.size.wrapping_neg()));
            }
        }
    }
}
