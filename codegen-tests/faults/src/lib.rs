//! The right twins of the ops in which `tests/planted.rs` plants faults. They must raise no alarm.

#![cfg(test)]

mod ops;

const IS_FAULTY: bool = false;

opwright::test_ops!();
