//! The macros that authors write.

/// Declares ops, each as one `REGISTER_OP` chain.
///
/// For an op `BagPool` it generates the struct `BagPool`, which holds checked attrs and has
/// `builder()`, a getter for each attr and `infer_shapes(...)`, and the module `bag_pool`:
///
/// | Item | What it is |
/// |---|---|
/// | `Builder` | Sets attrs; `build()` checks them. A missing attr is a compile error. |
/// | `Mode` | An enum for each attr, here `mode`, that is limited to a set of strings. |
/// | `AllowedT` | For each type attr, the trait of its element types, with their arithmetic. |
/// | `Run` | The trait that a kernel implements. |
/// | `Inputs` | The inputs as a kernel sees them: `ndarray` views of the declared rank. A [random](crate::random) op also has `rng`. |
/// | `Buffers` | The outputs that the shape rule sizes, for the kernel to fill. With `.SetWritesOutputs()`, all of them, each [`Unwritten`](crate::Unwritten). |
/// | `Returned` | The other outputs, which the kernel returns. A single one comes bare. |
/// | `Instance` | A kernel with its state. Its `run` checks the inputs and calls the kernel. |
/// | `Outputs`, `Shapes` | What `run` and `infer_shapes` return: all but what is `Saved`. A single output comes bare. |
///
/// With the `sessions` feature, the struct also has `add_to(&graph, ...)`, which returns the node's
/// output, or a `NodeOutputs` if there are several.
///
/// `docs/spec-language.md` in the repository describes the clauses.
#[macro_export]
macro_rules! register_op {
    ($($chains:tt)*) => {
        $crate::__private::register_op! { $crate $($chains)* }
    };
}

/// Builds an op, and checks its constant attrs at compile time.
///
/// `op!(Sampler { range_max: 10, num_sampled: n })` is
/// `Sampler::builder().range_max(10).num_sampled(n).build()`, except that a literal which breaks
/// a bound, a set or a `Require` fails `cargo check`. So does a `const { ... }` block that gives a
/// number, a bool, a dtype, a `&str` or an array, and names no generic parameter. Other values
/// are checked when the op is built, with the same words.
#[macro_export]
macro_rules! op {
    ($op:path $({ $($attr:ident $(: $value:expr)?),* $(,)? })?) => {
        $crate::__private::op!($crate ($op) $($($attr ($($value)?)),*)?)
    };
}

/// Makes a type the kernel of an op, for every dtype that the op allows.
///
/// | Form | Meaning |
/// |---|---|
/// | `register_kernel!(Clip)` | The op is its own kernel. |
/// | `register_kernel!(Clip => Clipper)` | `Clipper` is its kernel. |
/// | `register_kernel!(Clip => Clipper, types = [f32])` | Only for these element types: one list for each type attr. |
/// | `register_kernel!(Clip => Clipper, device = "GPU")` | A further kernel, perhaps for another crate's op. |
///
/// Without `device`, the kernel is the op's own on the CPU: it must stand in the op's crate, and
/// the op gains a method `kernel()` that creates it. Reach a further kernel through
/// [`Op::kernel_of`](crate::Op::kernel_of) or the [`registry`](crate::registry).
#[macro_export]
macro_rules! register_kernel {
    (@choices $op:ty, $kernel:ty;) => { <$op as $crate::__private::Runnable<$kernel>>::Choices };
    (@choices $op:ty, $kernel:ty; $([$($element:ty),+])+) => {
        $crate::register_kernel!(@pairs $($crate::register_kernel!(@pairs $($element),+)),+)
    };
    (@pairs) => { () };
    (@pairs $first:ty $(, $rest:ty)*) => { ($first, $crate::register_kernel!(@pairs $($rest),*)) };
    ($op:ty $(,)?) => { $crate::register_kernel!($op => $op); };
    ($op:ty => $kernel:ty $(, types = $([$($element:ty),+])+)? $(,)?) => {
        $crate::register_kernel!(
            $op => $kernel $(, types = $([$($element),+])+)?, device = $crate::registry::CPU
        );

        impl $op {
            /// Creates this op's kernel, ready to `run`.
            #[allow(dead_code, private_interfaces, unreachable_pub)]
            pub fn kernel(
                &self,
            ) -> $crate::Result<<$op as $crate::__private::Runnable<$kernel>>::Instance> {
                $crate::Op::kernel_of::<$kernel>(self)
            }
        }
    };
    ($op:ty => $kernel:ty $(, types = $([$($element:ty),+])+)?, device = $device:expr $(,)?) => {
        $crate::__private::submit! {
            $crate::__private::Registration::new::<$op, $kernel, _>($device, {
                #[allow(unused_imports)]
                use $crate::__private::Uncovered as _;
                $crate::__private::Covered::<
                    $op,
                    $kernel,
                    $crate::register_kernel!(@choices $op, $kernel; $($([$($element),+])+)?),
                >::CHOICES
            })
        }
    };
}

/// Keeps generated items only if this crate has graphs, which `opwright gen rust` cannot know.
#[doc(hidden)]
#[macro_export]
#[cfg(feature = "sessions")]
macro_rules! if_graph {
    ($($items:tt)*) => { $($items)* };
}

#[doc(hidden)]
#[macro_export]
#[cfg(not(feature = "sessions"))]
macro_rules! if_graph {
    ($($items:tt)*) => {};
}

/// Adds an item to a list that the linker puts together. Unlike what is submitted to `inventory`, that
/// is whole before any constructor runs, and so before ours does.
#[doc(hidden)]
#[macro_export]
macro_rules! enlist {
    ($list:path, $ty:ty = $item:expr) => {
        const _: () = {
            #[$crate::__private::linkme::distributed_slice($list)]
            #[linkme(crate = $crate::__private::linkme)]
            static __ITEM: $ty = $item;
        };
    };
}
