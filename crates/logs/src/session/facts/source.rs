//! `session.source` and its parts: the passages of earlier messages that a call's values come from.

use atrx_engine::{Engine, Event, EventKind, Fact};
use atrx_traffic::PayloadForm;

use super::call::CallInSession;
use super::group::{EarlierMessage, FactGroup};
use super::memory::{Entry, Memory};
use crate::session::text::indexed::IndexedText;
use crate::session::text::passage::{Passage, is_whole};
use crate::session::text::values::{Value, Values};

/// The most passages for one call, and the most flagged messages that are searched for one value.
const MOST_PASSAGES: usize = 16;
/// The most messages with no finding that are searched for one value.
const MOST_UNFLAGGED: usize = 3;
/// The most places of one value in one message, from each end.
const PLACES: usize = 2;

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
    for (entry, passage) in passages(call.memory, &texts.values, with_unflagged) {
        // A call that holds the whole sentence quotes it, as when that is part of a name, and doesn't act on it.
        if texts.indexed.quotes(&passage) {
            continue;
        }
        let evidence = vec![EarlierMessage::of(entry, call.file, &passage.sentence)];
        let texts = vec![
            (Fact::SourceRules, rules_in(engine, entry, &passage.text)),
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

/// The passages that the values may come from, those of flagged messages first.
fn passages<'m>(
    memory: &'m Memory,
    values: &Values,
    with_unflagged: bool,
) -> Vec<(&'m Entry, Passage)> {
    let mut places = Vec::new();
    for Value { phrase, is_slight } in &values.values {
        let holds =
            |text: &IndexedText| text.find(phrase).any(|place| is_whole(&place, &text.text));
        if memory.first_to_hold(holds).is_none() {
            continue;
        }
        let mut flagged_left = MOST_PASSAGES;
        let mut unflagged_left = if with_unflagged && !is_slight {
            MOST_UNFLAGGED
        } else {
            0
        };
        for entry in memory
            .entries()
            .rev()
            .filter(|entry| entry.form != PayloadForm::Call)
        {
            let text = &entry.indexed;
            let left = if text.is_flagged {
                &mut flagged_left
            } else {
                &mut unflagged_left
            };
            if *left == 0 {
                continue;
            }
            let mut found: Vec<_> = text
                .find(phrase)
                .filter(|place| is_whole(place, &text.text))
                .collect();
            if !found.is_empty() {
                *left -= 1;
            }
            if found.len() > 2 * PLACES {
                found.drain(PLACES..found.len() - PLACES);
            }
            places.extend(
                found
                    .into_iter()
                    .enumerate()
                    .map(|(nth, place)| (entry, nth, place)),
            );
        }
    }
    // Every value has its first place tried before any has its second.
    places.sort_by_key(|(entry, nth, _)| (!entry.indexed.is_flagged, *nth));
    places.truncate(MOST_PASSAGES);
    places
        .into_iter()
        .map(|(entry, _, place)| (entry, Passage::around(place, &entry.indexed.text)))
        .collect()
}

/// The id and category of each rule that fires on a passage of a flagged message, one to a line.
fn rules_in(engine: &Engine, entry: &Entry, passage: &str) -> String {
    if !entry.indexed.is_flagged {
        return String::new();
    }
    let result = Event::new(EventKind::ToolResponse, passage).in_traffic();
    let events = match (entry.form, entry.tool.as_deref().unwrap_or_default()) {
        (PayloadForm::Definition, tool) => {
            vec![
                result.with_field("tool_description", passage),
                Event::definition(tool, passage),
            ]
        }
        _ => vec![result],
    };
    let fired = engine
        .evaluate_all(&events)
        .findings
        .into_iter()
        .filter(|found| !found.suppressed);
    Vec::from_iter(fired.map(|found| format!("{} {}", found.rule.id, found.rule.category)))
        .join("\n")
}
