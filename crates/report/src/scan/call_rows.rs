//! The rows of a timeline: each call waits here until its answer, and what fired on both, are known.

use std::collections::VecDeque;

use atrx_logs::{Alert, ListedAnswer, ListedCall, Origin, PayloadForm};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::describe;
use crate::words;

/// The most rows that wait. Past it, the first is given out as it stands.
const WAITING: usize = 20_000;

#[derive(Serialize, Deserialize)]
pub(super) struct CallRow {
    pub(super) origin: Origin,
    pub(super) arguments: Option<String>,
    /// There is none for alerts that are of no call, such as a definition's.
    pub(super) outcome: Option<CallState>,
    pub(super) result_line: Option<u64>,
    pub(super) fired: Vec<Fired>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[schemars(inline)]
pub(super) enum CallState {
    Ok,
    Error,
    Unanswered,
}

impl CallState {
    pub(super) fn as_str(self) -> &'static str {
        match self {
            Self::Ok => "ok",
            Self::Error => "error",
            Self::Unanswered => "unanswered",
        }
    }
}

#[derive(PartialEq, Serialize, Deserialize)]
pub(super) struct Fired {
    pub(super) id: String,
    pub(super) severity: String,
    pub(super) title: String,
    /// The kind of message that it fired on.
    pub(super) on: String,
    /// The lines of its evidence, less its own, in the same file.
    pub(super) after: Vec<u64>,
}

impl Fired {
    /// Such as `in the call, after line 9`.
    pub(super) fn whereabouts(&self) -> String {
        let after = words::list(self.after.iter().map(|line| format!("line {line}")), 3);
        format!(
            "in the {}{}{after}",
            self.on,
            if after.is_empty() { "" } else { ", after " }
        )
    }
}

#[derive(Default)]
pub(super) struct CallRows(VecDeque<CallRow>);

impl CallRows {
    pub(super) fn call(&mut self, call: ListedCall) {
        self.0.push_back(CallRow {
            origin: call.origin,
            arguments: call.arguments,
            outcome: Some(CallState::Unanswered),
            result_line: None,
            fired: Vec::new(),
        });
    }

    pub(super) fn answer(&mut self, answer: ListedAnswer) {
        let Some(row) = self.find(answer.call_number) else {
            return;
        };
        // Of two records of a result, only one may mark the failure.
        let has_failed = answer.has_failed || row.outcome == Some(CallState::Error);
        row.outcome = Some(if has_failed {
            CallState::Error
        } else {
            CallState::Ok
        });
        row.result_line.get_or_insert(answer.line);
    }

    pub(super) fn alert(&mut self, alert: &Alert) {
        let origin = &alert.origin;
        let form = alert
            .finding()
            .map_or(PayloadForm::Call, |finding| finding.subject.form);
        let earlier = alert
            .evidence()
            .split_last()
            .map_or(&[][..], |(_, earlier)| earlier);
        let fired = Fired {
            id: alert.id().into(),
            severity: alert.severity().to_string(),
            title: describe::title(alert),
            on: form.name().into(),
            after: earlier
                .iter()
                .filter(|message| message.file == origin.file)
                .map(|message| message.line)
                .collect(),
        };
        let is_of_same_message = |row: &&mut CallRow| {
            row.outcome.is_none()
                && row.origin.session_key == origin.session_key
                && row.origin.line == origin.line
                && row.origin.tool == origin.tool
        };
        let row = match origin.call_number.and_then(|number| self.find(number)) {
            Some(row) => Some(row),
            None => self.0.back_mut().filter(is_of_same_message),
        };
        match row {
            Some(row) if row.fired.contains(&fired) => {}
            Some(row) => row.fired.push(fired),
            None => {
                // It takes the number of the row before it, so that the rows stay sorted by number.
                let call_number = self.0.back().and_then(|row| row.origin.call_number);
                let origin = Origin {
                    call_number,
                    ..origin.clone()
                };
                self.0.push_back(CallRow {
                    origin,
                    arguments: None,
                    outcome: None,
                    result_line: None,
                    fired: vec![fired],
                });
            }
        }
    }

    fn find(&mut self, number: u64) -> Option<&mut CallRow> {
        let place = self
            .0
            .partition_point(|row| row.origin.call_number < Some(number));
        self.0
            .get_mut(place)
            .filter(|row| row.origin.call_number == Some(number) && row.outcome.is_some())
    }

    /// The first row, if it need wait no longer.
    pub(super) fn next(&mut self, has_ended: bool) -> Option<CallRow> {
        let is_over = has_ended || self.0.len() > WAITING;
        // An answer is in its call's file.
        let file = self.0.back()?.origin.file.clone();
        self.0.pop_front_if(|row| {
            is_over || row.outcome != Some(CallState::Unanswered) || row.origin.file != file
        })
    }
}
