//! Every op that TensorFlow registers. The test is that this compiles.

#![deny(warnings)]
#![forbid(unsafe_code)]

include!(concat!(env!("OUT_DIR"), "/specs.rs"));
