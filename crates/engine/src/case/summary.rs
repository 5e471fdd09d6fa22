//! A behavioural rule's case that is the summary of one window.

use serde_json::{Map, Value};

use crate::rule::window::{Window, duration};
use crate::trace::Span;

/// The metrics of the case's event. The error says what is wrong with `summary`.
pub(super) fn metrics(
    window: &Window,
    summary: &Value,
) -> Result<Vec<(&'static str, f64)>, String> {
    let number = |key| {
        summary[key]
            .as_f64()
            .ok_or_else(|| format!("it needs a number under `{key}`"))
    };
    let (value, events) = (
        number("metric_value")?,
        number("event_count").unwrap_or(f64::INFINITY),
    );
    if let Some(other) = summary["window"]
        .as_str()
        .filter(|it| duration(it) != Some(window.length))
    {
        return Err(format!(
            "it is of `{other}`, and the rule's window is `{}`",
            window.written
        ));
    }
    let attributes = ["group", "attributes"]
        .into_iter()
        .filter_map(|key| summary[key].as_object());
    let calls = Span::of(Map::from_iter(
        attributes
            .flatten()
            .map(|(key, value)| (key.clone(), value.clone())),
    ));
    // Its calls passed the filter, unless what it says of them shows that they could not have.
    let predicates = window
        .filter
        .predicates
        .iter()
        .filter(|(path, _)| calls.attribute(path).is_some());
    let is_filtered = predicates
        .into_iter()
        .any(|(path, predicate)| predicate.holds(path, &calls) == Ok(false));
    let is_heeded = !is_filtered && (summary["in_cooldown"] != true || window.cooldown.is_zero());
    Ok(vec![
        (Window::VALUE, value),
        (Window::EVENTS, if is_heeded { events } else { 0.0 }),
    ])
}
