//! A tool call and its answer, for a timeline.

use std::sync::Arc;

use atrx_secrets::{Masker, Quote};
use serde::{Deserialize, Serialize};

use crate::Origin;
use crate::masking::mask_labels;

/// One call, however often the log records it. It comes before its alerts. Its labels are those of a finding.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct Call {
    /// Its place among the calls of the scan.
    pub number: u64,
    /// As in [`Keys`](crate::Keys).
    pub session_key: u64,
    pub file: Arc<str>,
    pub line: u64,
    pub time: Option<String>,
    pub session: Option<String>,
    pub server: Option<String>,
    pub tool: Option<String>,
    pub call_id: Option<String>,
    pub user: Option<String>,
    /// The start of their JSON.
    pub arguments: Option<String>,
    #[serde(skip)]
    pub(crate) quote: Option<Quote>,
}

/// A record of a call's result. It comes after its alerts.
#[derive(Debug, Clone, Copy)]
pub struct Answer {
    /// The call's number.
    pub call: u64,
    /// Where the result starts.
    pub line: u64,
    /// The log marks it as a failure.
    pub has_failed: bool,
}

impl Call {
    /// A call with these labels, and no arguments.
    pub fn at(origin: Origin<'_>, number: u64, session_key: u64) -> Self {
        let (file, line, [_, time, session, server, tool, call_id, user]) = origin.into_owned();
        Self {
            number,
            session_key,
            file,
            line,
            time,
            session,
            server,
            tool,
            call_id,
            user,
            arguments: None,
            quote: None,
        }
    }

    pub(crate) fn mask(&mut self, masker: &mut Masker) {
        masker.enter(self.session.as_deref());
        mask_labels(self.labels(), masker);
        self.arguments = self.quote.take().map(|quote| masker.show(&quote));
    }

    /// All that was copied from the input.
    pub(crate) fn labels(&mut self) -> [&mut Option<String>; 7] {
        let Self { time, session, server, tool, call_id, user, arguments, .. } = self;
        [time, session, server, tool, call_id, user, arguments]
    }
}
