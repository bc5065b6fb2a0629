//! The kernel of `Cast`.

use opwright::half::{bf16, f16};
use opwright::num_complex::Complex;
use opwright::tools::simd::prelude::*;
use opwright::{
    DType, Element, Error, Flat, Result, Tensor, TensorView, Unwritten, Writer, vectorized,
    with_element,
};

use super::spec::{Cast, cast};
use super::{Elementwise, write_in_parts};

impl cast::Run for Elementwise<Cast> {
    fn run(
        &self,
        _: &mut (),
        cast::Inputs { x }: cast::Inputs,
        cast::Buffers { y }: cast::Buffers,
    ) -> Result<()> {
        let (from, to) = (x.dtype(), self.0.DstT());
        if from == to {
            return y.set(x.to_tensor()?);
        }
        if let (TensorView::Float(x), DType::Int32) = (&x, to) {
            return write_in_parts(
                y.of(),
                &|start, y| vectorized!(simd => floats_to_ints(simd, &x.flat()[start..], y)),
            );
        }
        let converted = with_element!(
            from,
            From => x.into_array::<From>().and_then(|x| {
                with_element!(to, To => Some(convert::<From, To>(x.flat(), y, self.0.Truncate())), _ => None)
            }),
            _ => None,
        );
        converted.ok_or_else(|| Error::wrong_type(format!("it cannot convert {from} to {to}")))?
    }
}
opwright::register_kernel!(Cast => Elementwise<Cast>);

fn convert<From: Convert, To: Convert>(
    x: &[From],
    y: Unwritten<'_, Tensor>,
    truncate: bool,
) -> Result<()> {
    write_in_parts(y.of(), &|start, y| match To::MANTISSA_DIGITS.filter(|_| truncate) {
        Some(digits) => {
            y.extend(x[start..].iter().map(|x| To::from_wide(x.to_wide().cut_to(digits))))
        }
        None => y.extend(x[start..].iter().map(|x| To::from_wide(x.to_wide()))),
    })
}

/// The compiler does not vectorise a saturating cast by itself, and this is the usual one.
#[inline(always)]
fn floats_to_ints<S: Simd>(simd: S, x: &[f32], y: &mut Writer<'_, i32>) {
    const BLOCK: usize = 64;
    let (blocks, rest) = x[..y.remaining()].as_chunks::<BLOCK>();
    y.extend_chunks(blocks.iter().map(
        #[inline(always)]
        |x| {
            let mut ints = [0; BLOCK];
            for (y, x) in ints.chunks_exact_mut(S::f32s::LEN).zip(x.chunks_exact(S::f32s::LEN)) {
                S::f32s::from_slice(simd, x).to_int_precise::<S::i32s>().store_slice(y);
            }
            ints
        },
    ));
    y.extend(rest.iter().map(|&x| x as i32));
}

/// Any element, exactly. Once inlined, the step through this type costs nothing.
#[derive(Clone, Copy)]
enum Wide {
    Signed(i64),
    Unsigned(u64),
    Complex(f64, f64),
}

impl Wide {
    fn cut_to(self, digits: u32) -> Self {
        let mask = u64::MAX << (f64::MANTISSA_DIGITS - digits);
        let cut = |x: f64| if x.is_nan() { x } else { f64::from_bits(x.to_bits() & mask) };
        if let Self::Complex(re, im) = self { Self::Complex(cut(re), cut(im)) } else { self }
    }
}

trait Convert: Element {
    const MANTISSA_DIGITS: Option<u32> = None;
    fn to_wide(self) -> Wide;
    fn from_wide(wide: Wide) -> Self;
}

macro_rules! primitives {
    ($digits:expr, $to_wide:expr; $($ty:ty),+) => {$(
        impl Convert for $ty {
            const MANTISSA_DIGITS: Option<u32> = $digits;
            #[inline]
            fn to_wide(self) -> Wide {
                $to_wide(self.into())
            }
            #[inline]
            fn from_wide(wide: Wide) -> Self {
                match wide {
                    Wide::Signed(int) => int as Self,
                    Wide::Unsigned(int) => int as Self,
                    Wide::Complex(re, _) => re as Self,
                }
            }
        }
    )+};
}
primitives!(None, Wide::Signed; i8, i16, i32, i64);
primitives!(None, Wide::Unsigned; u8, u16, u32, u64);
primitives!(Some(Self::MANTISSA_DIGITS), |re| Wide::Complex(re, 0.0); f32, f64);

macro_rules! halves {
    ($($ty:ty),+) => {$(
        impl Convert for $ty {
            const MANTISSA_DIGITS: Option<u32> = Some(Self::MANTISSA_DIGITS);
            #[inline]
            fn to_wide(self) -> Wide {
                self.to_acc().to_wide()
            }
            #[inline]
            fn from_wide(wide: Wide) -> Self {
                Self::from_acc(f32::from_wide(wide))
            }
        }
    )+};
}
halves!(f16, bf16);

impl<T: Convert + Into<f64>> Convert for Complex<T>
where
    Self: Element,
{
    const MANTISSA_DIGITS: Option<u32> = T::MANTISSA_DIGITS;
    fn to_wide(self) -> Wide {
        Wide::Complex(self.re.into(), self.im.into())
    }
    fn from_wide(wide: Wide) -> Self {
        let im = if let Wide::Complex(_, im) = wide { im } else { 0.0 };
        Self::new(T::from_wide(wide), T::from_wide(im.to_wide()))
    }
}

impl Convert for bool {
    #[inline]
    fn to_wide(self) -> Wide {
        u8::from(self).to_wide()
    }
    #[inline]
    fn from_wide(wide: Wide) -> Self {
        Complex::<f64>::from_wide(wide) != Complex::ZERO
    }
}
