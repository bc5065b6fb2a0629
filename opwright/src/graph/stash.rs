//! What one run leaves for the next.

use std::sync::Mutex;

/// Values that only save time, each lent to one run. Nobody waits for its lock, which in the child
/// of a fork might never be released.
#[derive(Debug, Default)]
pub(super) struct Stash<T>(Mutex<Vec<T>>);

impl<T: Default> Stash<T> {
    /// Lends `work` a value that an earlier run has left, or else a new one.
    pub fn lend<R>(&self, work: impl FnOnce(&mut T) -> R) -> R {
        let mut value = self.0.try_lock().ok().and_then(|mut it| it.pop()).unwrap_or_default();
        let result = work(&mut value);
        if let Ok(mut values) = self.0.try_lock() {
            values.push(value);
        }
        result
    }
}
