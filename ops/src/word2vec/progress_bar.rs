//! Shows a run's progress on standard error, if that is a terminal.

use indicatif::{HumanCount, ProgressFinish, ProgressState, ProgressStyle};

use super::Progress;

/// A progress bar with words a second and the time left. It is erased when it is dropped.
#[derive(Debug)]
pub struct ProgressBar(indicatif::ProgressBar);

fn style(template: &str) -> ProgressStyle {
    let rate = |state: &ProgressState, out: &mut dyn std::fmt::Write| {
        let _ = write!(out, "{}", HumanCount(state.per_sec() as u64));
    };
    ProgressStyle::with_template(template).expect("the template is valid").with_key("rate", rate)
}

impl Default for ProgressBar {
    fn default() -> Self {
        let bar = indicatif::ProgressBar::no_length().with_finish(ProgressFinish::AndClear);
        Self(bar.with_style(style("reading: {bytes}")))
    }
}

impl ProgressBar {
    /// Shows a report from [`Trainer::watch`](super::Trainer::watch).
    pub fn show(&self, progress: Progress) {
        match progress {
            Progress::Reading { bytes } => self.0.set_position(bytes),
            Progress::Training { words, total } => {
                if self.0.length().is_none() {
                    self.0.set_length(total);
                    self.0.set_style(style(
                        "{wide_bar} {percent:>3}%  {rate} words/s  {eta} left{msg}",
                    ));
                    self.0.reset();
                }
                self.0.set_position(words);
            }
            Progress::Epoch { loss, .. } => self.0.set_message(format!("  loss {loss:.4}")),
        }
    }

    /// Hides the bar while `print` writes to the terminal.
    pub fn suspend<R>(&self, print: impl FnOnce() -> R) -> R {
        self.0.suspend(print)
    }
}
