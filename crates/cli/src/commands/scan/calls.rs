//! The rows of a timeline: each call waits here until its answer, and what fired on both, are known.

use std::collections::VecDeque;

use atrx_logs::{Alert, Answer, Call, Form};
use serde::{Deserialize, Serialize};

use super::facts;
use crate::words;

/// The most rows that wait. Past it, the first is given out as it stands.
const WAITING: usize = 20_000;

#[derive(Serialize, Deserialize)]
pub(super) struct Row {
    pub(super) call: Call,
    /// None for alerts that are of no call, such as a definition's. `call` then holds only their labels.
    pub(super) outcome: Option<Outcome>,
    pub(super) result_line: Option<u64>,
    pub(super) fired: Vec<Fired>,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Outcome {
    Ok,
    Error,
    Unanswered,
}

impl Outcome {
    pub(super) fn as_str(self) -> &'static str {
        ["ok", "error", "unanswered"][self as usize]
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
        format!("in the {}{}{after}", self.on, if after.is_empty() { "" } else { ", after " })
    }
}

#[derive(Default)]
pub(super) struct Rows(VecDeque<Row>);

impl Rows {
    pub(super) fn call(&mut self, call: Call) {
        self.0.push_back(Row {
            call,
            outcome: Some(Outcome::Unanswered),
            result_line: None,
            fired: Vec::new(),
        });
    }

    pub(super) fn answer(&mut self, answer: Answer) {
        let Some(row) = self.find(answer.call) else { return };
        // Of two records of a result, only one may mark the failure.
        let has_failed = answer.has_failed || row.outcome == Some(Outcome::Error);
        row.outcome = Some(if has_failed { Outcome::Error } else { Outcome::Ok });
        row.result_line.get_or_insert(answer.line);
    }

    pub(super) fn alert(&mut self, alert: &Alert) {
        let (origin, form) =
            (alert.origin(), if let Alert::Finding(it) = alert { it.subject.form } else { Form::Call });
        let earlier = alert.evidence().split_last().map_or(&[][..], |(_, earlier)| earlier);
        let fired = Fired {
            id: alert.id().into(),
            severity: alert.severity().to_string(),
            title: facts::title(alert),
            on: form.name().into(),
            after: earlier.iter().filter(|it| it.file == *origin.file).map(|it| it.line).collect(),
        };
        let is_its_message = |row: &&mut Row| {
            let Call { session_key, line, tool, .. } = &row.call;
            row.outcome.is_none()
                && (*session_key, *line, tool.as_deref()) == (alert.keys().session, origin.line, origin.tool)
        };
        let row = match alert.keys().call.and_then(|number| self.find(number)) {
            Some(row) => Some(row),
            None => self.0.back_mut().filter(is_its_message),
        };
        match row {
            Some(row) if row.fired.contains(&fired) => {}
            Some(row) => row.fired.push(fired),
            None => {
                let call =
                    Call::at(origin, self.0.back().map_or(0, |row| row.call.number), alert.keys().session);
                self.0.push_back(Row { call, outcome: None, result_line: None, fired: vec![fired] });
            }
        }
    }

    /// A row of no call has the number of the row before it, so the numbers never fall.
    fn find(&mut self, number: u64) -> Option<&mut Row> {
        let place = self.0.partition_point(|row| row.call.number < number);
        self.0.get_mut(place).filter(|row| row.call.number == number && row.outcome.is_some())
    }

    /// The first row, if it need wait no longer.
    pub(super) fn next(&mut self, has_ended: bool) -> Option<Row> {
        let is_over = has_ended || self.0.len() > WAITING;
        // An answer is in its call's file.
        let file = self.0.back()?.call.file.clone();
        self.0
            .pop_front_if(|row| is_over || row.outcome != Some(Outcome::Unanswered) || row.call.file != file)
    }
}
