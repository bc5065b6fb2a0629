//! Reads an input as if it had the result's shape.
//!
//! An input that is broadcast is written out a tile at a time, so the arithmetic sees two slices of
//! one length, and uses whole vectors however short the rows.

/// Elements that stay in the first cache, beside those of the other input and of the result.
const TILE: usize = 1024;

pub(super) struct Spread<'a, T> {
    elements: &'a [T],
    /// The result's axes from the inside out, with neighbours merged if both move or neither does.
    /// There are none if the input has the result's size.
    axes: Vec<Axis>,
    tile: Vec<T>,
}

#[derive(Clone, Copy)]
struct Axis {
    size: usize,
    /// How far a step along it moves in the input, or 0.
    step: usize,
    /// How far a step moves in the result.
    span: usize,
}

impl<'a, T: Copy> Spread<'a, T> {
    /// `sizes` must broadcast to `result`.
    #[inline]
    pub fn new(elements: &'a [T], sizes: &[usize], result: &[usize]) -> Self {
        let is_whole = elements.len() == result.iter().product::<usize>() || result.contains(&0);
        Self {
            elements,
            axes: if is_whole { Vec::new() } else { axes(sizes, result) },
            tile: Vec::new(),
        }
    }

    /// The most elements from `start` on that are worth getting at once.
    #[inline]
    pub fn reach(&self, start: usize) -> usize {
        match self.axes.first() {
            None => usize::MAX,
            Some(row) if row.step > 0 && row.size >= TILE / 8 => row.size - start % row.size,
            Some(_) => TILE,
        }
    }

    /// What stands at these positions of the result. `len` is at most the [`reach`](Self::reach).
    #[inline]
    pub fn get(&mut self, start: usize, len: usize) -> &[T] {
        if self.axes.is_empty() { &self.elements[start..][..len] } else { self.spread(start, len) }
    }

    fn spread(&mut self, start: usize, len: usize) -> &[T] {
        let Self { elements, axes, tile } = self;
        if axes[0].step > 0 && start % axes[0].size + len <= axes[0].size {
            let first: usize =
                axes.iter().map(|axis| start / axis.span % axis.size * axis.step).sum();
            return &elements[first..][..len];
        }
        if let [_] | [Axis { step: 1, .. }, _] = axes[..] {
            // The whole input repeats, so one tile serves for all.
            let skipped = start % elements.len();
            if tile.is_empty() {
                tile.reserve(len + elements.len());
                tile.extend_from_slice(elements);
            }
            while tile.len() < skipped + len {
                tile.extend_from_within(
                    ..tile.len().min((skipped + len - tile.len()).next_multiple_of(elements.len())),
                );
            }
            return &tile[skipped..][..len];
        }
        tile.resize(len, elements[0]);
        gather(elements, axes, start, tile);
        tile
    }
}

fn axes(sizes: &[usize], result: &[usize]) -> Vec<Axis> {
    let (mut axes, mut stride, mut span) = (Vec::<Axis>::new(), 1, 1);
    for (depth, &size) in result.iter().rev().enumerate().filter(|&(_, &size)| size != 1) {
        let moves = sizes.iter().rev().nth(depth) == Some(&size);
        match axes.last_mut() {
            Some(last) if (last.step > 0) == moves => last.size *= size,
            _ => axes.push(Axis { size, step: if moves { stride } else { 0 }, span }),
        }
        (stride, span) = (if moves { stride * size } else { stride }, span * size);
    }
    axes
}

/// Fills `tile` with what stands from `start` on in the block of the result that has these axes.
fn gather<T: Copy>(elements: &[T], axes: &[Axis], start: usize, mut tile: &mut [T]) {
    let [inner @ .., outer] = axes else { return };
    if inner.is_empty() {
        return match outer.step {
            0 => tile.fill(elements[0]),
            _ => tile.copy_from_slice(&elements[start..][..tile.len()]),
        };
    }
    let (mut index, mut skipped) = (start / outer.span, start % outer.span);
    while !tile.is_empty() {
        let elements = &elements[index * outer.step..];
        let rows = match (inner, skipped) {
            (&[Axis { step: 0, size: size @ ..=4, .. }], 0) => {
                stretch::<T, 4>(elements, size, tile)
            }
            (&[Axis { step: 0, size: size @ ..=16, .. }], 0) => {
                stretch::<T, 16>(elements, size, tile)
            }
            _ => 0,
        };
        let len = if rows > 0 { rows * outer.span } else { tile.len().min(outer.span - skipped) };
        let part;
        (part, tile) = tile.split_at_mut(len);
        if rows == 0 {
            gather(elements, inner, skipped, part);
        }
        (index, skipped) = (index + rows.max(1), 0);
    }
}

/// Fills rows of `size` with one element each, and returns how many. It stores `N` at once, and the
/// next row overwrites those that are too many, so it stops short of the end.
fn stretch<T: Copy, const N: usize>(elements: &[T], size: usize, mut tile: &mut [T]) -> usize {
    for (rows, &element) in elements.iter().enumerate() {
        let Some(row) = tile.first_chunk_mut::<N>() else { return rows };
        *row = [element; N];
        tile = &mut tile[size..];
    }
    elements.len()
}
