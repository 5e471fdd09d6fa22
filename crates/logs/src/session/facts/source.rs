//! `session.source` and its parts: the passages of earlier messages that a call's values come from.

use std::ops::Range;

use atrx_engine::{Engine, Event, EventKind, Fact};
use atrx_traffic::PayloadForm;

use super::group::{EarlierMessage, FactGroup};
use super::memory::{CallInSession, Memory, RememberedPayload};
use crate::session::text::indexed::IndexedText;
use crate::session::text::passage::Passage;
use crate::session::text::values::{CallValue, CallValues};

/// The most passages for one call, and the most flagged messages that are searched for one value.
const MAX_PASSAGES: usize = 16;
/// The most messages with no finding that are searched for one value.
const MAX_UNFLAGGED: usize = 3;
/// Of a value's occurrences in one message, only so many are taken from each end.
const OCCURRENCES_PER_END: usize = 2;

/// A place where one of a call's values stands in an earlier payload.
struct Occurrence<'m> {
    payload: &'m RememberedPayload,
    /// Its rank, from 0, among those of the same value in that payload.
    rank: usize,
    span: Range<usize>,
}

/// The facts of each passage. Messages with no finding are searched only `with_unflagged`.
pub(super) fn find<'m>(
    engine: &Engine,
    call: &CallInSession<'m>,
    with_unflagged: bool,
) -> Vec<FactGroup<'m>> {
    let Some(texts) = call.texts else {
        return Vec::new();
    };
    let mut groups = Vec::new();
    for Occurrence { payload, span, .. } in occurrences(call.memory, &texts.values, with_unflagged)
    {
        let passage = Passage::around(span, &payload.indexed.text);
        // A call that holds the whole sentence only quotes it, as when it is part of a name. It
        // doesn't act on it.
        if texts.indexed.quotes(&passage) {
            continue;
        }
        let evidence = vec![EarlierMessage::of(payload, call.file, &passage.sentence)];
        let texts = vec![
            (Fact::SourceRules, rules_in(engine, payload, &passage.text)),
            (Fact::Source, passage.text),
            (Fact::SourceSentence, passage.sentence),
            (Fact::SourceValue, passage.value),
        ];
        groups.push(FactGroup {
            texts,
            evidence,
            ..FactGroup::default()
        });
    }
    groups
}

/// The places that the values may come from, those in flagged messages first.
fn occurrences<'m>(
    memory: &'m Memory,
    values: &CallValues,
    with_unflagged: bool,
) -> Vec<Occurrence<'m>> {
    let mut occurrences = Vec::new();
    for value in &values.values {
        add_occurrences(memory, value, with_unflagged, &mut occurrences);
    }
    // Every value has its first occurrence tried before any has its second.
    occurrences.sort_by_key(|found| (!found.payload.indexed.is_flagged, found.rank));
    occurrences.truncate(MAX_PASSAGES);
    occurrences
}

/// Searches the latest results and definitions for one value.
fn add_occurrences<'m>(
    memory: &'m Memory,
    value: &CallValue,
    with_unflagged: bool,
    occurrences: &mut Vec<Occurrence<'m>>,
) {
    let holds_value = |text: &IndexedText| text.find_whole(&value.phrase).next().is_some();
    if memory.first_to_hold(holds_value).is_none() {
        return;
    }
    let mut flagged_left = MAX_PASSAGES;
    let mut unflagged_left = if with_unflagged && !value.is_short {
        MAX_UNFLAGGED
    } else {
        0
    };
    for payload in memory.payloads().rev() {
        let left = if payload.indexed.is_flagged {
            &mut flagged_left
        } else {
            &mut unflagged_left
        };
        if payload.form == PayloadForm::Call || *left == 0 {
            continue;
        }
        let mut spans: Vec<_> = payload.indexed.find_whole(&value.phrase).collect();
        if !spans.is_empty() {
            *left -= 1;
        }
        if spans.len() > 2 * OCCURRENCES_PER_END {
            spans.drain(OCCURRENCES_PER_END..spans.len() - OCCURRENCES_PER_END);
        }
        for (rank, span) in spans.into_iter().enumerate() {
            occurrences.push(Occurrence {
                payload,
                rank,
                span,
            });
        }
    }
}

/// The id and category of each rule that fires on a passage of a flagged message, one to a line.
fn rules_in(engine: &Engine, payload: &RememberedPayload, passage: &str) -> String {
    if !payload.indexed.is_flagged {
        return String::new();
    }
    let result = Event::new(EventKind::ToolResponse, passage).in_traffic();
    let events = if payload.form == PayloadForm::Definition {
        let tool = payload.tool.as_deref().unwrap_or_default();
        vec![
            result.with_field("tool_description", passage),
            Event::definition(tool, passage),
        ]
    } else {
        vec![result]
    };
    let mut lines = Vec::new();
    for found in engine.evaluate_all(&events).findings {
        if !found.suppressed {
            lines.push(found.rule.as_source());
        }
    }
    lines.join("\n")
}
