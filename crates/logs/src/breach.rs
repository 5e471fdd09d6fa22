//! A call that a policy would have blocked.

use std::sync::Arc;

use atrx_policy::Violation;
use atrx_secrets::{Masker, Quote};
use serde::Serialize;

use crate::masking::{mask_labels, mask_text};
use crate::{Keys, Origin};

/// A violation of a policy by a logged call. Its reason and labels hold scanned text: escape them.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Breach {
    /// What the policy said.
    pub violation: Violation,
    /// The input's name.
    pub file: Arc<str>,
    /// Where the arguments start, from 1.
    pub line: u64,
    /// The JSON path of the arguments.
    pub path: Option<String>,
    /// The time, as the log wrote it.
    pub time: Option<String>,
    /// The session's id.
    pub session: Option<String>,
    /// The server's name.
    pub server: Option<String>,
    /// The tool that is called.
    pub tool: Option<String>,
    /// The call's id.
    pub call_id: Option<String>,
    /// Who ran the agent.
    pub user: Option<String>,
    /// The start of the value at fault, such as a command, with credentials masked. None where the value is the secret.
    pub value: Option<String>,
    #[doc(hidden)]
    pub keys: Keys,
    /// The log holds only part of the call, so the whole might have been judged otherwise.
    pub cut_short: bool,
    /// 32 hexadecimal digits from the policy, the category and the call. Repeats share it.
    pub fingerprint: String,
    pub(crate) quote: Option<Quote>,
}

impl Breach {
    pub(crate) fn new(violation: Violation, origin: Origin<'_>, fingerprint: String) -> Self {
        let (file, line, [path, time, session, server, tool, call_id, user]) = origin.into_owned();
        Self {
            violation,
            file,
            line,
            path,
            time,
            session,
            server,
            tool,
            call_id,
            user,
            value: None,
            keys: Keys::default(),
            cut_short: false,
            fingerprint,
            quote: None,
        }
    }

    /// The path of the argument at fault, unless it is the arguments as a whole.
    pub fn argument(&self) -> Option<&str> {
        Some(&*self.violation.argument).filter(|path| !path.is_empty())
    }

    /// Drops everything that was copied from the input. The file's name, the line and the fingerprint stay.
    pub fn redact(&mut self) {
        self.labels().into_iter().for_each(|label| *label = None);
        self.violation.reason = "[redacted]".into();
        self.violation.argument.clear();
    }

    pub(crate) fn mask(&mut self, masker: &mut Masker) {
        masker.enter(self.session.as_deref());
        mask_labels(self.labels(), masker);
        mask_text(&mut self.violation.reason, masker);
        mask_text(&mut self.violation.argument, masker);
        self.value = self.quote.take().map(|quote| masker.show(&quote));
    }

    fn labels(&mut self) -> [&mut Option<String>; 8] {
        let Self { path, time, session, server, tool, call_id, user, value, .. } = self;
        [path, time, session, server, tool, call_id, user, value]
    }
}

/// The account of the calls that policies checked. Each is in one of the three classes.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct CallCounts {
    /// Calls checked. One that is recorded twice counts once.
    pub calls_checked: u64,
    /// Calls with a violation.
    pub calls_blocked: u64,
    /// Whole calls with none.
    pub calls_allowed: u64,
    /// Calls that are cut short, with no violation in the part that is there.
    pub calls_undecided: u64,
    /// Violations, of which a call may have several.
    pub violations: u64,
}
