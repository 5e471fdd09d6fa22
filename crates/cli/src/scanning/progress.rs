//! A line on a terminal that says how far a long scan has come.

use std::time::{Duration, Instant};

use atrx_logs::Summary;
use atrx_source::words;
use indicatif::{HumanBytes, ProgressBar, ProgressFinish, ProgressStyle};

/// A scan that is shorter than this shows nothing.
const DELAY: Duration = Duration::from_millis(500);

pub(super) struct Progress {
    /// It draws nothing unless standard error is a terminal, and clears itself when it is dropped.
    bar: ProgressBar,
    files: usize,
    started: Instant,
}

impl Progress {
    pub(super) fn new(files: usize) -> Self {
        let style = ProgressStyle::with_template("{spinner} {elapsed} {wide_msg}")
            .expect("a fixed template");
        let bar = ProgressBar::new_spinner()
            .with_style(style)
            .with_finish(ProgressFinish::AndClear);
        Self {
            bar,
            files,
            started: Instant::now(),
        }
    }

    pub(super) fn show(&self, summary: &Summary) {
        if self.bar.is_hidden() || self.started.elapsed() < DELAY {
            return;
        }
        self.bar.set_message(format!(
            "file {} of {}, {} read, {}, {}",
            (summary.files + summary.files_skipped + 1).min(self.files as u64),
            self.files,
            HumanBytes(summary.counts.bytes),
            words::count(summary.counts.messages + summary.counts.skills, "message"),
            words::count(summary.findings, "finding"),
        ));
        self.bar.tick();
    }

    /// Takes the line away while `print` writes to the terminal.
    pub(super) fn suspend<T>(&self, print: impl FnOnce() -> T) -> T {
        if self.started.elapsed() < DELAY {
            print()
        } else {
            self.bar.suspend(print)
        }
    }
}
