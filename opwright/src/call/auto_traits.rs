//! States that the types which every op holds are `Send` and `Sync`.
//!
//! Left to itself, the compiler proves that anew for each op, through all the types of the model,
//! which is a sixth of `cargo check`. Here it proves it once.

#![expect(unsafe_code, reason = "each impl only repeats what the compiler has checked")]

use op_model::OpDef;

use super::attrs::Checked;
use crate::{Attrs, LazyDef};

const fn is_send_and_sync<T: Send + Sync>() {}

const _: () = is_send_and_sync::<Checked>();
// SAFETY: it is an `Arc<Checked>`.
unsafe impl Send for Attrs {}
// SAFETY: likewise.
unsafe impl Sync for Attrs {}

const _: () = is_send_and_sync::<OpDef>();
// SAFETY: it is some bytes and a `OnceBox<OpDef>`.
unsafe impl Sync for LazyDef {}
