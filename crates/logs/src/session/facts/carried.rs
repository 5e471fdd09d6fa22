//! `session.carried_from` and `session.carried_across`: the earlier results whose text a call
//! repeats.

use atrx_engine::Fact;
use serde_json::{Map, Value};

use super::group::{EarlierMessage, FactGroup};
use super::memory::{CallInSession, RememberedPayload};

pub(super) fn find<'m>(call: &CallInSession<'m>) -> Option<FactGroup<'m>> {
    let mut results: Vec<&RememberedPayload> = Vec::new();
    let mut carried_from = Vec::new();
    let mut carried_across = Vec::new();
    let mut evidence = Vec::new();
    for sample in &call.texts?.values.samples {
        let Some(result) = call.memory.first_to_hold(|text| text.holds(sample)) else {
            continue;
        };
        if results.iter().any(|known| std::ptr::eq(*known, result)) {
            continue;
        }
        let Some(fetch) = &result.call else {
            continue;
        };
        let Some(span) = result.indexed.find(sample).next() else {
            continue;
        };
        results.push(result);
        carried_from.push(format!("{} {}", fetch.tool, fetch.arguments));
        carried_across.extend(differing_arguments(
            &fetch.arguments,
            &call.payload.part.json,
        ));
        evidence.push(EarlierMessage::call(
            call.file,
            fetch.line,
            &fetch.tool,
            &fetch.arguments,
        ));
        evidence.push(EarlierMessage::of(
            result,
            call.file,
            &result.indexed.text[span],
        ));
    }
    if results.is_empty() {
        return None;
    }
    let texts = vec![
        (Fact::CarriedFrom, carried_from.join("\n")),
        (Fact::CarriedAcross, carried_across.join("\n")),
    ];
    Some(FactGroup {
        texts,
        evidence,
        ..FactGroup::default()
    })
}

/// The names of the arguments that two calls both have, with different values.
fn differing_arguments(one: &str, other: &str) -> Vec<String> {
    let parse = |json| serde_json::from_str::<Map<String, Value>>(json).unwrap_or_default();
    let other = parse(other);
    let mut names = Vec::new();
    for (name, value) in parse(one) {
        if other.get(&name).is_some_and(|other| *other != value) {
            names.push(name);
        }
    }
    names
}
