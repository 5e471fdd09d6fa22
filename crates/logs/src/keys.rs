//! What ties an alert to its session, its call and its moment, once its labels are redacted too.

use atrx_traffic::time;

use crate::fingerprint;
use crate::session::hash;

/// None of them holds scanned text.
#[derive(Debug, Clone, Default)]
pub struct Keys {
    /// The same for all that is of one session.
    pub session: u64,
    /// The number of the [`Call`](crate::Call) that it is in, or answers.
    pub call: Option<u64>,
    /// A digest of the session's id and the time, for a baseline.
    pub(crate) occurrence: String,
}

impl Keys {
    pub(crate) fn of_session(file: &str, session: Option<&str>) -> u64 {
        hash((file, session))
    }

    pub(crate) fn set(&mut self, file: &str, session: Option<&str>, written: Option<&str>) {
        // An export may spell the same instant another way.
        let instant = written.and_then(time::parse).map(|time| time.as_microsecond().to_string());
        let time = instant.as_deref().or(written);
        self.occurrence = fingerprint::of_texts([session, time].map(Option::unwrap_or_default));
        self.session = Self::of_session(file, session);
    }
}
