//! Each op has one fault, if the crate that includes it sets `IS_FAULTY`.

/// Implements `Run` for ops that are their own kernels and have no type attr.
macro_rules! kernels {
    ($($op:ident in $module:ident($this:ident $(, $arg:ident: $ty:ident)*) $(-> $result:ty)? $body:block)*) => {$(
        impl $module::Run for $op {
            #[allow(unused_mut, unused_parens)]
            fn run(&$this, _: &mut () $(, mut $arg: $module::$ty)*) -> opwright::Result<($($result)?)> {
                Ok($body)
            }
        }
        opwright::register_kernel!($op);
    )*};
}

pub mod gradients;
pub mod panics;
pub mod repeats;
pub mod states;
