//! `session.repeats` and `session.repeats_in_a_row`: how often the same call has been made.

use std::sync::Arc;

use atrx_engine::Fact;

use super::earlier::{EarlierMessage, Place};
use super::set::FactSet;
use crate::session::capacity::{Capacity, Recent};
use crate::session::payload::ToolPayload;

pub(super) struct Repeats {
    pub(super) calls: Recent<DistinctCall>,
    /// The key in `calls` of each call that has no answer yet, by its number.
    unanswered: Recent<u64>,
    /// How many calls in a row have each repeated an earlier one, with no answer changing.
    in_a_row: u64,
}

/// All the calls that have one tool and the same arguments.
#[derive(Clone)]
pub(super) struct DistinctCall {
    first: Arc<Place>,
    count: u64,
    /// The hash of the latest answer that was no failure.
    answer: Option<u64>,
}

impl Repeats {
    pub(super) fn new(capacity: Capacity) -> Self {
        Self {
            calls: Recent::new(capacity),
            unanswered: Recent::new(capacity),
            in_a_row: 0,
        }
    }

    pub(super) fn bytes(&self) -> usize {
        self.calls.bytes() + self.unanswered.bytes()
    }

    pub(super) fn has_counted(&self, call: &ToolPayload) -> bool {
        self.calls.get(call.key()).is_some()
    }

    /// Counts a call, and returns its facts.
    pub(super) fn count(
        &mut self,
        call: &ToolPayload,
        place: &Arc<Place>,
        number: Option<u64>,
    ) -> FactSet {
        let distinct = self.add(call.key(), place, number);
        let mut facts = facts(distinct.count, self.in_a_row);
        if distinct.count > 1 {
            let first = EarlierMessage::call(&distinct.first, &call.part.json);
            facts.evidence.push(first);
        }
        facts
    }

    /// Counts the call with this `key`, and returns all that have it.
    pub(super) fn add(
        &mut self,
        key: u64,
        place: &Arc<Place>,
        number: Option<u64>,
    ) -> DistinctCall {
        let mut distinct = self.calls.get(key).cloned().unwrap_or(DistinctCall {
            first: place.clone(),
            count: 0,
            answer: None,
        });
        if distinct.count > 0 {
            self.in_a_row += 1;
        } else {
            self.in_a_row = 0;
        }
        distinct.count += 1;
        self.calls.insert(key, distinct.clone());
        if let Some(number) = number {
            self.unanswered.insert(number, key);
        }
        distinct
    }

    /// Notes the hash of the `answer` to the call of this `number`. Only its first record counts,
    /// since an agent may record it again in another form.
    pub(super) fn add_answer(&mut self, number: u64, answer: u64) {
        let Some(&key) = self.unanswered.get(number) else {
            return;
        };
        self.unanswered.remove(number);
        let Some(mut distinct) = self.calls.get(key).cloned() else {
            return;
        };
        // A new answer to the same call is progress, as in polling.
        if distinct.answer.is_some_and(|before| before != answer) {
            self.in_a_row = 0;
        }
        distinct.answer = Some(answer);
        self.calls.insert(key, distinct);
    }

    /// The facts of a call that is not counted, such as a second reading of one.
    pub(super) fn uncounted() -> FactSet {
        facts(0, 0)
    }
}

fn facts(repeats: u64, in_a_row: u64) -> FactSet {
    FactSet {
        numbers: vec![
            (Fact::Repeats, repeats as f64),
            (Fact::RepeatsInARow, in_a_row as f64),
        ],
        ..FactSet::default()
    }
}
