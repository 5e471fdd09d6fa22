//! Which part of a scan is reported. All of it is still read, so that facts and chains see what came before.

use atrx_traffic::time;
use jiff::Timestamp;
use serde::Serialize;

/// What a reviewer wants to see.
#[derive(Debug, Clone, Copy, Default)]
pub struct View<'v> {
    /// The first instant.
    pub since: Option<Timestamp>,
    /// The last.
    pub until: Option<Timestamp>,
    /// The id of the one session.
    pub session: Option<&'v str>,
    /// Each [`Call`](crate::Call) and its [`Answer`](crate::Answer) are updates too.
    pub lists_calls: bool,
    /// The ids of the rules whose every match is needed, for an [`Ignore`](crate::Ignore) that gives `matched`.
    pub lists_matches_of: &'v [String],
}

/// How a scan's messages lay to its period.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, Serialize)]
pub struct PeriodCounts {
    /// Messages from before it or after it.
    pub outside_period: u64,
    /// Messages with no time that can be read, which are kept.
    pub undated: u64,
}

impl View<'_> {
    pub(crate) fn has_period(&self) -> bool {
        self.since.or(self.until).is_some()
    }

    /// Whether a message of this time is kept.
    pub(crate) fn count(&self, written: Option<&str>, counts: &mut PeriodCounts) -> bool {
        let Some(time) = written.filter(|_| self.has_period()).and_then(time::parse) else {
            counts.undated += 1;
            return true;
        };
        let is_inside =
            self.since.is_none_or(|since| since <= time) && self.until.is_none_or(|until| time <= until);
        counts.outside_period += u64::from(!is_inside);
        is_inside
    }

    pub(crate) fn shows(&self, session: Option<&str>, time: Option<&str>) -> bool {
        (self.session.is_none() || self.session == session) && self.count(time, &mut PeriodCounts::default())
    }
}
