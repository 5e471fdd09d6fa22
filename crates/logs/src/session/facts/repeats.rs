//! `session.repeats` and `session.repeats_in_a_row`: how often the same call has been made.

use std::sync::Arc;

use atrx_engine::Fact;

use super::earlier::{EarlierMessage, Place};
use super::set::FactSet;
use crate::fingerprint::hash;
use crate::session::capacity::{Capacity, Recent};
use crate::session::payload::ToolPayload;

pub(super) struct Repeats {
    /// The first place of each distinct call, and how often it has been made.
    pub(super) calls: Recent<(Arc<Place>, u64)>,
    /// How many calls in a row have each repeated an earlier one.
    in_a_row: u64,
}

impl Repeats {
    pub(super) fn new(capacity: Capacity) -> Self {
        Self {
            calls: Recent::new(capacity),
            in_a_row: 0,
        }
    }

    pub(super) fn has_counted(&self, call: &ToolPayload) -> bool {
        self.calls.get(key_of(call)).is_some()
    }

    /// Counts a call, and returns its facts.
    pub(super) fn count(&mut self, call: &ToolPayload, place: &Arc<Place>) -> FactSet {
        let key = key_of(call);
        let (first, before) = self.calls.get(key).cloned().unwrap_or((place.clone(), 0));
        let mut evidence = Vec::new();
        if before > 0 {
            self.in_a_row += 1;
            evidence.push(EarlierMessage::call(&first, &call.part.json));
        } else {
            self.in_a_row = 0;
        }
        self.calls.insert(key, (first, before + 1));
        FactSet {
            evidence,
            ..facts(before + 1, self.in_a_row)
        }
    }

    /// The facts of a call that is not counted, such as a second reading of one.
    pub(super) fn uncounted() -> FactSet {
        facts(0, 0)
    }
}

fn key_of(call: &ToolPayload) -> u64 {
    hash((&call.part.tool, &call.part.json))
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
