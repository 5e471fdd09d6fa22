//! `session.carried_from` and `session.carried_across`: the earlier results whose text a call repeats.

use atrx_engine::Fact;
use serde_json::{Map, Value};

use super::call::CallInSession;
use super::group::{EarlierMessage, FactGroup};
use super::memory::Entry;

pub(super) fn find<'m>(call: &CallInSession<'m>) -> Option<FactGroup<'m>> {
    let mut results: Vec<&Entry> = Vec::new();
    let mut carried_from = Vec::new();
    let mut carried_across = Vec::new();
    let mut evidence = Vec::new();
    for sample in &call.texts?.values.samples {
        if let Some(result) = call.memory.first_to_hold(|text| text.holds(sample))
            && results.iter().all(|known| !std::ptr::eq(*known, result))
            && let Some(fetch) = &result.call
            && let Some(place) = result.indexed.find(sample).next()
        {
            results.push(result);
            carried_from.push(format!("{} {}", fetch.tool, fetch.arguments));
            carried_across.extend(differing_arguments(
                &fetch.arguments,
                &call.payload.kept.json,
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
                &result.indexed.text[place],
            ));
        }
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
    let differing = parse(one)
        .into_iter()
        .filter(|(name, value)| other.get(name).is_some_and(|other| other != value));
    differing.map(|(name, _)| name).collect()
}
