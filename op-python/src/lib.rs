//! The `opwright` wheel, made as any author's is.

#![forbid(unsafe_code)]

opwright::python_module!(opwright, crates = [ops]);
