//! The right twins of the ops in which `tests/planted.rs` plants faults. They must raise no alarm.

#![cfg(test)]

#[macro_use]
mod ops;
mod hard;

const IS_FAULTY: bool = false;

opwright::test_ops!();
