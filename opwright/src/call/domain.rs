//! Checks the elements of a tensor against its domain, such as `in 0..rows sorted`.

use std::fmt::{self, Display};
use std::ops::Range;
use std::sync::atomic::{AtomicBool, Ordering};

use half::{bf16, f16};
use op_model::{ArgDef, Expr, Role, Solver, Value};

use super::RawTensor;
use crate::{Error, Flat, Result, TensorView, process, vectorized};

/// The domain of an arg, with the ends that it has in one call.
#[derive(Clone, Debug)]
pub(super) struct Limits {
    role: Role,
    arg: &'static ArgDef,
    start: Option<End>,
    end: Option<End>,
    includes_end: bool,
    is_sorted: bool,
}

#[derive(Clone, Copy, Debug)]
enum End {
    Int(i64),
    Float(f32),
    Double(f64),
}

impl Limits {
    /// An end that depends on an absent input limits nothing.
    pub fn of(role: Role, arg: &'static ArgDef, solver: &Solver<'_>) -> Result<Option<Self>> {
        let Some(domain) = &arg.domain else { return Ok(None) };
        let evaluate = |end: &Option<Expr>| match end.as_ref().map(|it| solver.value(it)) {
            Some(Ok(Value::Int(int))) => Ok(Some(End::Int(int))),
            Some(Ok(Value::Float(float))) => Ok(Some(End::Float(float))),
            Some(Ok(Value::Double(double))) => Ok(Some(End::Double(double))),
            Some(Err(cause)) => {
                Err(Error::value(format!("in the domain of {role} `{}`, {cause}", arg.name)))
            }
            _ => Ok(None),
        };
        let (start, end) = (evaluate(&domain.start)?, evaluate(&domain.end)?);
        let includes_end = domain.includes_end || end.is_none();
        Ok(Some(Self { role, arg, start, end, includes_end, is_sorted: domain.is_sorted }))
    }

    /// The tensor must be ready to be read.
    pub fn check(&self, tensor: RawTensor<'_>) -> Result<()> {
        let row = tensor.sizes().last().map_or(1, |&len| len.max(1));
        macro_rules! by_dtype {
            ($($dtype:ident)*) => {
                match tensor.into_view(None) {
                    $(TensorView::$dtype(array) => self.judge(array.flat(), row),)*
                    _ => unreachable!("only integers and floats have a domain"),
                }
            };
        }
        let verdict =
            by_dtype!(Int8 Int16 Int32 Int64 UInt8 UInt16 UInt32 UInt64 Half BFloat16 Float Double);
        verdict.map_err(|fault| {
            Error::value(format!("{} `{}` must {fault}", self.role, self.arg.name))
        })
    }

    fn judge<T: Ordered>(&self, values: &[T], row: usize) -> Result<(), String> {
        let Some((low, high)) = T::keys(self) else {
            return values.first().map_or(Ok(()), |first| Err(self.outside(0, first)));
        };
        let is_outside = |it: T| (it.key() < low) | (it.key() > high);
        let check_range = || match find(values, values, |it, _| is_outside(it)) {
            Some(at) => Err(self.outside(at, &values[at])),
            None => Ok(()),
        };
        if !self.is_sorted {
            return check_range();
        }
        for (index, values) in values.chunks(row).enumerate() {
            let fall = find(values, &values[1..], |before, it| before.key() > it.key());
            // A row that is sorted lies between its ends.
            if fall.is_some() || is_outside(values[0]) || is_outside(values[values.len() - 1]) {
                check_range()?;
            }
            if let Some(at) = fall {
                return Err(unsorted(index * row + at + 1, &values[at + 1], &values[at]));
            }
        }
        Ok(())
    }

    #[cold]
    fn outside(&self, at: usize, value: &dyn Display) -> String {
        let demand = match (self.start, self.end, self.includes_end) {
            (Some(start), Some(end), false) => format!("lie in [{start}, {end})"),
            (Some(start), Some(end), true) => format!("lie in [{start}, {end}]"),
            (Some(start), None, _) => format!("be at least {start}"),
            (None, Some(end), false) => format!("be less than {end}"),
            (None, Some(end), true) => format!("be at most {end}"),
            (None, None, _) => "be a number".into(),
        };
        format!("{demand}, but element {at} is {value}")
    }
}

#[cold]
fn unsorted(at: usize, value: &dyn Display, before: &dyn Display) -> String {
    format!("be sorted, but element {at} is {value}, after {before}")
}

/// The first position at which a pair of elements `is_wrong`. `second` may be the shorter.
fn find<T: Copy + Sync>(
    first: &[T],
    second: &[T],
    is_wrong: impl Fn(T, T) -> bool + Sync,
) -> Option<usize> {
    let pairs = |part: Range<usize>| first[part.clone()].iter().zip(&second[part]);
    // A fold has no early exit, so it vectorises. Only a call that fails looks again.
    let has_any = any_part(second.len(), &|part| {
        vectorized!(pairs(part).fold(false, |any, (&a, &b)| any | is_wrong(a, b)))
    });
    has_any.then(|| pairs(0..second.len()).position(|(&a, &b)| is_wrong(a, b)))?
}

/// Whether `test` holds for any part of so many elements, of which each thread takes one.
#[inline]
fn any_part(len: usize, test: &(dyn Fn(Range<usize>) -> bool + Sync)) -> bool {
    /// Fewer elements than this are not worth a thread.
    const LEAST_PART: usize = 1 << 19;
    if len < 2 * LEAST_PART {
        return test(0..len);
    }
    let (threads, holds) = (process::thread_count(len / LEAST_PART), AtomicBool::new(false));
    let start = |thread: usize| (thread * len.div_ceil(threads)).min(len);
    process::on_threads(threads, &|thread| {
        _ = holds.fetch_or(test(start(thread)..start(thread + 1)), Ordering::Relaxed)
    });
    holds.into_inner()
}

/// An element that vectors can compare.
trait Ordered: Copy + Display + Sync {
    type Key: Copy + PartialOrd + Sync;

    fn key(self) -> Self::Key;

    /// The least and the greatest key within the limits, unless they admit nothing.
    fn keys(limits: &Limits) -> Option<(Self::Key, Self::Key)>;
}

macro_rules! integers {
    ($($ty:ty),*) => {$(
        impl Ordered for $ty {
            type Key = Self;

            #[inline(always)]
            fn key(self) -> Self {
                self
            }

            fn keys(limits: &Limits) -> Option<(Self, Self)> {
                let (low, high) = limits.integers();
                Some((low.max(Self::MIN.into()).try_into().ok()?, high.min(Self::MAX.into()).try_into().ok()?))
            }
        }
    )*};
}
integers!(i8, i16, i32, i64, u8, u16, u32, u64);

/// A float's key is its magnitude's bits with its sign, so both zeros are 0, and a NaN lies past an
/// infinity. An end is rounded as the elements have been, so that `..=0.1` admits the float 0.1.
macro_rules! floats {
    ($($ty:ty as $key:ty: $round:expr;)*) => {$(
        impl Ordered for $ty {
            type Key = $key;

            #[inline(always)]
            fn key(self) -> $key {
                let bits = self.to_bits().cast_signed();
                if bits < 0 { -(bits & <$key>::MAX) } else { bits }
            }

            fn keys(limits: &Limits) -> Option<($key, $key)> {
                let (low, high) = limits.reals()?;
                Some(($round(low).key(), $round(high).key() - <$key>::from(!limits.includes_end)))
            }
        }
    )*};
}
floats! {
    f16 as i16: f16::from_f64;
    bf16 as i16: bf16::from_f64;
    f32 as i32: (|it| it as f32);
    f64 as i64: std::convert::identity::<f64>;
}

impl Limits {
    /// The first and the last that they admit. The spec gives integers no other ends than ints.
    fn integers(&self) -> (i128, i128) {
        let int = |end| if let Some(End::Int(int)) = end { Some(i128::from(int)) } else { None };
        let last = int(self.end).map(|end| end - i128::from(!self.includes_end));
        (int(self.start).unwrap_or(i128::MIN), last.unwrap_or(i128::MAX))
    }

    /// Their ends, unless one is a NaN.
    fn reals(&self) -> Option<(f64, f64)> {
        let real = |end| match end {
            End::Int(int) => int as f64,
            End::Float(float) => float.into(),
            End::Double(double) => double,
        };
        let (low, high) =
            (self.start.map_or(f64::NEG_INFINITY, real), self.end.map_or(f64::INFINITY, real));
        (low <= high).then_some((low, high))
    }
}

impl Display for End {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Int(int) => int.fmt(f),
            Self::Float(float) => write!(f, "{float:?}"),
            Self::Double(double) => write!(f, "{double:?}"),
        }
    }
}
