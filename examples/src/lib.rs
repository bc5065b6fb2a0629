//! Six everyday ops, each as a spec and a kernel. `docs/recipes.md` explains them.

#![forbid(unsafe_code)]

pub mod bag_sum;
pub mod dropout;
pub mod max_pool;
pub mod nms;
pub mod resize;
pub mod rms_norm;

opwright::python_module!(example_ops);
