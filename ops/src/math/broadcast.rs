//! Pairs up the elements of two tensors by NumPy's rules.

use opwright::ndarray::ArrayViewD;
use opwright::{
    Element, Flat, Result, Strings, Unwritten, Writer, element_count, process, vectorized,
};

use super::spread::Spread;
use super::{PART, write_in_parts};

/// Applies `f` to each pair of elements.
#[inline]
pub(super) fn zip<T: Element>(
    x: &ArrayViewD<'_, T>,
    y: &ArrayViewD<'_, T>,
    z: Unwritten<'_, T>,
    f: impl Fn(T, T) -> T + Sync,
) -> Result<()> {
    zip_slices(x, y, z, &|x, y, z| {
        // A loop for each case, so that each vectorises.
        vectorized!(match (x, y) {
            (&[x], _) => z.extend(y.iter().map(|&y| f(x, y))),
            (_, &[y]) => z.extend(x.iter().map(|&x| f(x, y))),
            _ => z.extend(x.iter().zip(y).map(|(&x, &y)| f(x, y))),
        });
    })
}

/// Writes a result for each pair. The slices have one length, or one has a single element.
type Loop<'a, T> = &'a (dyn Fn(&[T], &[T], &mut Writer<'_, T>) + Sync);

/// All of [`zip`] that is the same for every op.
fn zip_slices<T: Element>(
    x: &ArrayViewD<'_, T>,
    y: &ArrayViewD<'_, T>,
    z: Unwritten<'_, T>,
    apply: Loop<'_, T>,
) -> Result<()> {
    let (sizes, xs, ys) = (z.sizes()?, x.flat(), y.flat());
    if xs.len() < PART && x.shape().iter().eq(y.shape()) {
        return z.write(|z| {
            apply(xs, ys, z);
            Ok(())
        });
    }
    if let (&[_], others) | (others, &[_]) = (xs, ys) {
        return write_in_parts(z, &|start, z| {
            // The work is all in the stores here, so it pays to align them.
            let head = if z.remaining() > 1024 { z.until_aligned() } else { 0 };
            let (head, tail) = others[start..][..z.remaining()].split_at(head);
            for others in [head, tail].into_iter().filter(|it| !it.is_empty()) {
                if xs.len() == 1 { apply(xs, others, z) } else { apply(others, ys, z) }
            }
        });
    }
    write_in_parts(z, &|mut start, z| {
        let (mut x, mut y) = (Spread::new(xs, x.shape(), sizes), Spread::new(ys, y.shape(), sizes));
        while z.remaining() > 0 {
            let len = z.remaining().min(x.reach(start)).min(y.reach(start));
            apply(x.get(start, len), y.get(start, len), z);
            start += len;
        }
    })
}

/// Joins each pair of strings.
pub(super) fn join(x: &Strings, y: &Strings, sizes: &[usize]) -> Result<Strings> {
    let count = element_count(sizes);
    process::check_memory(count.saturating_mul(size_of::<usize>()), "the joined strings")?;
    let (xs, ys) = (Vec::from_iter(x.iter()), Vec::from_iter(y.iter()));
    let (mut x, mut y) = (Spread::new(&xs, x.shape(), sizes), Spread::new(&ys, y.shape(), sizes));
    let mut joined = Strings::default();
    while let start = joined.len()
        && start < count
    {
        let len = (count - start).min(x.reach(start)).min(y.reach(start));
        joined.extend(
            x.get(start, len).iter().zip(y.get(start, len)).map(|(x, y)| [&***x, &***y].concat()),
        );
    }
    joined.reshape(sizes)
}
