//! The kernels of the ops that take two tensors.

use opwright::half::{bf16, f16};
use opwright::num_complex::{Complex32, Complex64};
use opwright::{Element, Error, Real, Result, TensorView, register_kernel};

use super::Elementwise;
use super::broadcast::{join, zip};
use super::spec::*;

/// Arithmetic that never panics: integers wrap.
trait Total: Sized {
    fn plus(self, other: Self) -> Self;
    fn minus(self, other: Self) -> Self;
    fn times(self, other: Self) -> Self;
}

macro_rules! total {
    ($plus:expr, $minus:expr, $times:expr; $($ty:ty),*) => {$(
        impl Total for $ty {
            #[inline(always)]
            fn plus(self, other: Self) -> Self {
                $plus(self, other)
            }
            #[inline(always)]
            fn minus(self, other: Self) -> Self {
                $minus(self, other)
            }
            #[inline(always)]
            fn times(self, other: Self) -> Self {
                $times(self, other)
            }
        }
    )*};
}
total!(Self::wrapping_add, Self::wrapping_sub, Self::wrapping_mul; i8, i16, i32, i64, u8, u16, u32, u64);
total!(std::ops::Add::add, std::ops::Sub::sub, std::ops::Mul::mul; f32, f64, Complex32, Complex64);
total!(widened(f32::plus), widened(f32::minus), widened(f32::times); bf16, f16);

/// The same for 16-bit floats, whose own operators do not vectorise.
#[inline(always)]
fn widened<T: Element<Acc = f32>>(operator: impl Fn(f32, f32) -> f32) -> impl Fn(T, T) -> T {
    move |x, y| T::from_acc(operator(x.to_acc(), y.to_acc()))
}

/// Division whose steps overflow only where its result does.
trait Quotient: std::ops::Div<Output = Self> + Sized {
    fn over(self, other: Self) -> Self {
        self / other
    }
}

impl Quotient for f32 {}
impl Quotient for f64 {}

impl Quotient for bf16 {
    #[inline(always)]
    fn over(self, other: Self) -> Self {
        widened(f32::over)(self, other)
    }
}

impl Quotient for f16 {
    #[inline(always)]
    fn over(self, other: Self) -> Self {
        widened(f32::over)(self, other)
    }
}

/// In `f64`, where the square of no `f32` overflows or vanishes.
impl Quotient for Complex32 {
    #[inline(always)]
    fn over(self, other: Self) -> Self {
        // An infinite divisor gives 0, as a huge one does.
        let bounded = |part: f32| f64::from(part).clamp(-1e150, 1e150);
        let x = Complex64::new(self.re.into(), self.im.into());
        let y = Complex64::new(bounded(other.re), bounded(other.im));
        let product = if y == Complex64::ZERO { x } else { x * y.conj() };
        let Complex64 { re, im } = product * y.norm_sqr().recip();
        Self::new(re as f32, im as f32)
    }
}

/// Smith's method (1962), which never squares the divisor's parts.
impl Quotient for Complex64 {
    #[inline(always)]
    fn over(self, other: Self) -> Self {
        // Each sum below can come to twice the larger part.
        let is_huge = |it: Self| (it.re.abs() > f64::MAX / 2.0) | (it.im.abs() > f64::MAX / 2.0);
        let scale = if is_huge(self) | is_huge(other) { 0.5 } else { 1.0 };
        let (x, y) = (self * scale, other * scale);
        // Turning both by a quarter makes the divisor's real part the larger.
        let turn = |it: Self| if y.re.abs() < y.im.abs() { Self::new(it.im, -it.re) } else { it };
        let (x, y) = (turn(x), turn(y));
        let ratio = if y.re == 0.0 { 0.0 } else { y.im / y.re };
        Self::new(x.re + x.im * ratio, x.im - x.re * ratio) / (y.re + y.im * ratio)
    }
}

fn larger<T: Real>(x: T, y: T) -> T {
    let is_nan = x.partial_cmp(&x).is_none();
    if x > y || is_nan { x } else { y }
}

macro_rules! kernel {
    ($op:ident in $module:ident $(where $bound:ident)?: $f:expr) => {
        impl<T: $module::AllowedT $(+ $bound)?> $module::Run<T> for Elementwise<$op> {
            fn run(&self, _: &mut (), inputs: $module::Inputs<T>, outputs: $module::Buffers<T>) -> Result<()> {
                zip(&inputs.x, &inputs.y, outputs.z, $f)
            }
        }
    };
}
kernel!(AddV2 in add_v2 where Total: T::plus);
kernel!(Sub in sub where Total: T::minus);
kernel!(Mul in mul where Total: T::times);
kernel!(RealDiv in real_div where Quotient: T::over);
kernel!(Maximum in maximum: larger);
register_kernel!(AddV2 => Elementwise<AddV2>);
register_kernel!(Sub => Elementwise<Sub>);
register_kernel!(Mul => Elementwise<Mul>);
register_kernel!(RealDiv => Elementwise<RealDiv>, types = [bf16, f16, f32, f64, Complex32, Complex64]);
register_kernel!(Maximum => Elementwise<Maximum>);

/// Its set of dtypes holds strings, so its inputs come without their type.
impl add::Run for Elementwise<Add> {
    fn run(&self, _: &mut (), inputs: add::Inputs, add::Buffers { z }: add::Buffers) -> Result<()> {
        macro_rules! by_dtype {
            ($($dtype:ident)*) => {
                match (&inputs.x, &inputs.y) {
                    $((TensorView::$dtype(x), TensorView::$dtype(y)) => zip(x, y, z.of(), Total::plus),)*
                    (TensorView::String(x), TensorView::String(y)) => join(x, y, z.sizes()?).and_then(|joined| z.set(joined)),
                    (x, _) => Err(Error::wrong_type(format!("it cannot add {}", x.dtype()))),
                }
            };
        }
        by_dtype!(BFloat16 Half Float Double UInt8 Int8 Int16 Int32 Int64 Complex64 Complex128)
    }
}
register_kernel!(Add => Elementwise<Add>);
