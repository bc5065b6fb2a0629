//! Counts the threads that are inside a session. In the child of a fork, those that the parent had
//! will never leave, and what they have locked stays so.

use std::sync::atomic::{AtomicU64, Ordering};

use crate::{Error, Result};

/// The generation in the high half, and its count in the low one.
#[derive(Debug, Default)]
pub(super) struct Users(AtomicU64);

pub(super) struct User<'a>(&'a AtomicU64);

impl Users {
    pub fn enter(&self) -> Result<User<'_>> {
        let generation = crate::process::generation();
        let admit = |state: u64| match (state >> 32 == generation, state as u32) {
            (true, _) => Some(state + 1),
            (false, count) => (count == 0).then_some(generation << 32 | 1),
        };
        match self.0.fetch_update(Ordering::AcqRel, Ordering::Acquire, admit) {
            Ok(_) => Ok(User(&self.0)),
            Err(_) => {
                Err(Error::value("the process forked while another thread was using this session"))
            }
        }
    }
}

impl Drop for User<'_> {
    fn drop(&mut self) {
        self.0.fetch_sub(1, Ordering::AcqRel);
    }
}
