//! A behavioural rule's case that is the summary of one window.

use serde_json::{Map, Value};

use crate::rule::window::{Window, parse_duration};
use crate::trace::TraceSpan;

/// The metrics of the case's event. The error says what is wrong with `summary`.
pub(super) fn metrics(
    window: &Window,
    summary: &Value,
) -> Result<Vec<(&'static str, f64)>, String> {
    let Some(value) = summary["metric_value"].as_f64() else {
        return Err("it needs a number under `metric_value`".into());
    };
    if let Some(length) = summary["window"].as_str()
        && parse_duration(length) != Some(window.length)
    {
        return Err(format!(
            "it is of `{length}`, and the rule's window is `{}`",
            window.written
        ));
    }
    let is_in_cooldown = summary["in_cooldown"] == true && !window.cooldown.is_zero();
    // A window with no events never fires, and a summary that gives no count has enough of them.
    let events = if is_filtered_out(window, summary) || is_in_cooldown {
        0.0
    } else {
        summary["event_count"].as_f64().unwrap_or(f64::INFINITY)
    };
    Ok(vec![(Window::VALUE, value), (Window::EVENTS, events)])
}

/// A summary's calls are taken to pass the filter, unless the attributes that it gives them fail
/// it.
fn is_filtered_out(window: &Window, summary: &Value) -> bool {
    let mut attributes = Map::new();
    for key in ["group", "attributes"] {
        if let Some(given) = summary[key].as_object() {
            attributes.extend(given.clone());
        }
    }
    let calls = TraceSpan::from_attributes(attributes);
    window.filter.predicates.iter().any(|(path, predicate)| {
        calls.attribute(path).is_some() && predicate.holds(path, &calls) == Ok(false)
    })
}
