//! Weights that the threads of one call update without locks (Hogwild: Niu et al., 2011).
//!
//! # Contract
//!
//! - The tables are borrowed exclusively for the whole of [`share`], so only the threads of that
//!   call can reach them, and all their writes are complete when it returns.
//! - Those threads race on purpose. A load may see any mix of floats that were stored, and a store
//!   may undo another thread's. Training tolerates that; with one thread it cannot happen.
//! - Rust's memory model has no name for such a race, since it has no atomic vector access. What
//!   keeps it harmless is enforced here: weights are reached only through raw pointers, never
//!   references, and only as floats, for which any bits are valid. Callers must not let a loaded
//!   value choose an address.
//! - Every access is in bounds: a [`Row`] and a [`Columns`] carry the lifetime of the one
//!   [`Weights`] that made them, which no other can have.

#![expect(unsafe_code, reason = "this module is the lock-free sharing")]

use std::marker::PhantomData;

use opwright::tools::prefetch;
use opwright::tools::simd::prelude::*;

/// Floats between the scratch rows of two threads, so that they never share a cache line.
const GAP: usize = 32;

/// An invariant lifetime, which tells the values of one [`share`] from those of another.
type Brand<'id> = PhantomData<fn(&'id ()) -> &'id ()>;

/// Both tables, and a scratch row for each thread.
#[derive(Clone, Copy)]
pub(super) struct Weights<'id> {
    w_in: *mut f32,
    w_out: *mut f32,
    scratch: *mut f32,
    rows: usize,
    threads: usize,
    dim: usize,
    brand: Brand<'id>,
}

// SAFETY: sharing the tables between threads is the contract of this module.
unsafe impl Sync for Weights<'_> {}

/// Lends two tables of `rows` rows to `work`, which may use them on `threads` threads at once.
pub(super) fn share<R>(
    w_in: &mut [f32],
    w_out: &mut [f32],
    rows: usize,
    threads: usize,
    work: impl for<'id> FnOnce(&Weights<'id>) -> R,
) -> R {
    assert_eq!(w_in.len(), w_out.len());
    let dim = w_in.len() / rows;
    let mut scratch = vec![0.0; threads * (dim + GAP) + GAP];
    let scratch_start = scratch.as_ptr().align_offset(64).min(GAP);
    let [w_in, w_out, scratch] =
        [w_in, w_out, &mut scratch[scratch_start..]].map(<[f32]>::as_mut_ptr);
    work(&Weights { w_in, w_out, scratch, rows, threads, dim, brand: PhantomData })
}

/// One row of a table.
#[derive(Clone, Copy)]
pub(super) struct Row<'id>(*mut f32, Brand<'id>);

/// Up to a vector's worth of columns.
#[derive(Clone, Copy)]
pub(super) struct Columns<'id, S> {
    simd: S,
    start: usize,
    len: usize,
    brand: Brand<'id>,
}

impl<'id> Weights<'id> {
    #[inline(always)]
    fn row(&self, table: *mut f32, id: u32) -> Row<'id> {
        assert!((id as usize) < self.rows);
        Row(table.wrapping_add(id as usize * self.dim), PhantomData)
    }

    #[inline(always)]
    pub fn input(&self, id: u32) -> Row<'id> {
        self.row(self.w_in, id)
    }

    #[inline(always)]
    pub fn output(&self, id: u32) -> Row<'id> {
        self.row(self.w_out, id)
    }

    pub fn scratch(&self, thread: usize) -> Row<'id> {
        assert!(thread < self.threads);
        Row(self.scratch.wrapping_add(thread * (self.dim + GAP)), PhantomData)
    }

    pub fn dim(&self) -> usize {
        self.dim
    }

    #[inline(always)]
    pub fn prefetch(&self, row: Row<'id>) {
        prefetch(std::ptr::slice_from_raw_parts(row.0, self.dim));
    }

    /// Visits all columns. Rows that fill whole vectors are quickest.
    #[inline(always)]
    pub fn for_columns<S: Simd>(&self, simd: S, mut visit: impl FnMut(Columns<'id, S>)) {
        let (len, brand) = (S::f32s::LEN, PhantomData);
        let whole = self.dim - self.dim % len;
        let mut start = 0;
        while start < whole {
            visit(Columns { simd, start, len, brand });
            start += len;
        }
        if whole < self.dim {
            visit(Columns { simd, start, len: self.dim % len, brand });
        }
    }
}

impl<'id, S: Simd> Columns<'id, S> {
    /// These columns of a row, and zeros after them.
    #[inline(always)]
    pub fn load(self, row: Row<'id>) -> S::f32s {
        let mut values = S::f32s::splat(self.simd, 0.0);
        // SAFETY: the brand puts the columns inside the row, and they are at most a vector.
        unsafe {
            row.0
                .add(self.start)
                .copy_to_nonoverlapping(values.as_mut_slice().as_mut_ptr(), self.len)
        };
        values
    }

    #[inline(always)]
    pub fn store(self, row: Row<'id>, values: S::f32s) {
        // SAFETY: as for `load`.
        unsafe {
            row.0.add(self.start).copy_from_nonoverlapping(values.as_slice().as_ptr(), self.len)
        };
    }
}
