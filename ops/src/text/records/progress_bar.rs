//! Shows a job's progress on standard error, if that is a terminal.

use indicatif::{HumanCount, ProgressFinish, ProgressStyle};

use super::RecordCounts;

/// A line with the pairs read, kept and dropped so far. It is erased when it is dropped.
#[derive(Debug)]
pub struct ProgressBar(indicatif::ProgressBar);

impl Default for ProgressBar {
    fn default() -> Self {
        let style =
            ProgressStyle::with_template("{spinner} {elapsed}  {human_pos} pairs read{msg}");
        let bar = indicatif::ProgressBar::no_length().with_finish(ProgressFinish::AndClear);
        Self(bar.with_style(style.expect("the template is valid")))
    }
}

impl ProgressBar {
    /// Shows a report from [`RecordJob::run`](super::RecordJob::run).
    pub fn show(&self, counts: RecordCounts) {
        let (kept, dropped) = (HumanCount(counts.kept), HumanCount(counts.dropped));
        self.0.set_position(counts.read);
        self.0.set_message(format!(", {kept} kept, {dropped} dropped"));
    }
}
