//! The stretch of time that a scan reports on.

use atrx_traffic::time;
use jiff::Timestamp;

/// The first and last instants that are reported. All of a log is still read, so that facts and
/// correlations see what came before.
#[derive(Debug, Clone, Copy, Default)]
pub struct Period {
    /// The first instant, if there is a limit.
    pub since: Option<Timestamp>,
    /// The last instant, if there is a limit.
    pub until: Option<Timestamp>,
}

impl Period {
    pub(crate) fn is_limited(self) -> bool {
        self.since.is_some() || self.until.is_some()
    }

    /// Whether a time, as a log wrote it, is in the period. It is `None` if the time can't be read.
    pub(crate) fn contains(self, written: Option<&str>) -> Option<bool> {
        if !self.is_limited() {
            return Some(true);
        }
        let time = time::parse(written?)?;
        let is_early = self.since.is_some_and(|since| time < since);
        let is_late = self.until.is_some_and(|until| time > until);
        Some(!is_early && !is_late)
    }
}
