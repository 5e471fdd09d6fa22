//! The rows of a timeline: each call waits here until its answer, and what fired on both, are
//! known.

use std::collections::VecDeque;
use std::sync::Arc;

use atrx_logs::{Alert, Handling, ListedAnswer, ListedCall, Origin, PayloadForm};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::describe;
use crate::{safe, words};

/// The most rows that may wait. Beyond that, the oldest is released without its answer.
const MAX_WAITING: usize = 20_000;

/// A file, and a line of it.
pub(super) type Place = (Arc<str>, u64);

#[derive(Serialize, Deserialize)]
pub(super) struct CallRow {
    /// Its handling is the strongest that the call or its result had.
    pub(super) origin: Origin,
    pub(super) arguments: Option<String>,
    /// It is `None` in a row of alerts that belong to no call, such as those on a tool's
    /// definition.
    pub(super) outcome: Option<CallState>,
    pub(super) result: Option<Place>,
    pub(super) alerts: Vec<ListedAlert>,
}

impl CallRow {
    pub(super) fn place(&self) -> Place {
        (self.origin.file.clone(), self.origin.line)
    }

    /// A printable line for each reason that atrx had not to forward the call or its result.
    pub(super) fn handling_lines(&self) -> Vec<String> {
        let Some(done) = self.origin.handling.map(describe::handling) else {
            return Vec::new();
        };
        let Some(reasons) = &self.origin.reasons else {
            return vec![done.into()];
        };
        let line = |reason| format!("{done}: {}", safe::shortened(reason, 300));
        reasons.lines().map(line).collect()
    }
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[schemars(inline)]
pub(super) enum CallState {
    Ok,
    Error,
    Unanswered,
    Refused,
    Withheld,
}

impl CallState {
    pub(super) fn as_str(self) -> &'static str {
        match self {
            Self::Ok => "ok",
            Self::Error => "error",
            Self::Unanswered => "unanswered",
            Self::Refused => "refused",
            Self::Withheld => "withheld",
        }
    }
}

/// As much of an alert as a timeline shows.
#[derive(PartialEq, Serialize, Deserialize)]
pub(super) struct ListedAlert {
    pub(super) id: String,
    pub(super) severity: String,
    pub(super) title: String,
    /// The kind of message that it fired on.
    pub(super) form: String,
    /// The earlier messages in its evidence.
    pub(super) earlier: Vec<Place>,
}

impl ListedAlert {
    fn new(alert: &Alert) -> Self {
        let form = match alert.finding() {
            Some(finding) => finding.subject.form,
            None => PayloadForm::Call,
        };
        let evidence = alert.evidence();
        let earlier = evidence[..evidence.len().saturating_sub(1)].iter();
        Self {
            id: alert.id().into(),
            severity: alert.severity().to_string(),
            title: describe::title(alert),
            form: form.name().into(),
            earlier: earlier
                .map(|message| (message.file.clone(), message.line))
                .collect(),
        }
    }

    /// Where it fired, such as `in the call, after line 9`. Any file but `own_file` is named.
    pub(super) fn place(&self, own_file: &str) -> String {
        if self.earlier.is_empty() {
            return format!("in the {}", self.form);
        }
        let lines = self
            .earlier
            .iter()
            .map(|(file, line)| describe::line(file, *line, own_file));
        format!("in the {}, after {}", self.form, words::list(lines, 3))
    }
}

/// The rows that are waiting, sorted by call number.
#[derive(Default)]
pub(super) struct CallRows {
    waiting: VecDeque<CallRow>,
}

impl CallRows {
    pub(super) fn add_call(&mut self, call: ListedCall) {
        self.waiting.push_back(CallRow {
            origin: call.origin,
            arguments: call.arguments,
            outcome: Some(CallState::Unanswered),
            result: None,
            alerts: Vec::new(),
        });
    }

    pub(super) fn add_answer(&mut self, answer: ListedAnswer) {
        let Some(index) = self.index_of(answer.call_number) else {
            return;
        };
        let row = &mut self.waiting[index];
        let is_stopped = answer.handling >= Some(Handling::Refused);
        // The proxy's own answer stands for a refusal.
        let handling = answer.handling.min(Some(Handling::Refused));
        if handling > row.origin.handling {
            row.origin.handling = handling;
            row.origin.reasons = answer.reasons;
        }
        if answer.is_call {
            if is_stopped {
                row.outcome = Some(CallState::Refused);
            }
            return;
        }
        row.outcome = Some(match row.outcome {
            // It has no result, and its row may be written before the proxy's answer is read.
            Some(CallState::Refused) => return,
            Some(CallState::Withheld) => CallState::Withheld,
            _ if is_stopped => CallState::Withheld,
            // A log may record a result twice, and mark the failure in only one of the records.
            Some(CallState::Error) => CallState::Error,
            _ if answer.has_failed => CallState::Error,
            _ => CallState::Ok,
        });
        row.result.get_or_insert((answer.file, answer.line));
    }

    pub(super) fn add_alert(&mut self, alert: &Alert) {
        let listed = ListedAlert::new(alert);
        if let Some(row) = self.row_for(&alert.origin) {
            if !row.alerts.contains(&listed) {
                row.alerts.push(listed);
            }
            return;
        }
        // The new row takes the number of the one before it, so that the rows stay sorted.
        let mut origin = alert.origin.clone();
        origin.call_number = self.waiting.back().and_then(|row| row.origin.call_number);
        self.waiting.push_back(CallRow {
            origin,
            arguments: None,
            outcome: None,
            result: None,
            alerts: vec![listed],
        });
    }

    /// The row of an alert's call, or else the last row if that holds alerts on the same message.
    fn row_for(&mut self, origin: &Origin) -> Option<&mut CallRow> {
        if let Some(number) = origin.call_number
            && let Some(index) = self.index_of(number)
        {
            return self.waiting.get_mut(index);
        }
        self.waiting.back_mut().filter(|row| {
            row.outcome.is_none()
                && row.origin.session_key == origin.session_key
                && row.origin.file == origin.file
                && row.origin.line == origin.line
                && row.origin.tool == origin.tool
        })
    }

    /// The index of a call's row, if that is still waiting.
    fn index_of(&self, call_number: u64) -> Option<usize> {
        let wanted = Some(call_number);
        let index = self
            .waiting
            .partition_point(|row| row.origin.call_number < wanted);
        let row = self.waiting.get(index)?;
        if row.origin.call_number == wanted && row.outcome.is_some() {
            Some(index)
        } else {
            None
        }
    }

    /// Takes the first row, if it need wait no longer. No row waits once the scan `has_ended`.
    pub(super) fn pop_ready(&mut self, has_ended: bool) -> Option<CallRow> {
        let first = self.waiting.front()?;
        let may_be_answered = first.outcome == Some(CallState::Unanswered);
        if may_be_answered && !has_ended && self.waiting.len() <= MAX_WAITING {
            return None;
        }
        self.waiting.pop_front()
    }
}
