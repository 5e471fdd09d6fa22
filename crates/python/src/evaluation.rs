//! Evaluating one event, with spans counted as Python counts them.

use std::cell::LazyCell;
use std::ops::Range;

use atrx_engine::{Engine, Finding, Trace};
use atrx_secrets::{Masker, Quote};
use pyo3::prelude::*;
use serde_json::{Value, json};

use crate::value_error;

/// Kind, content, fields, metadata, metrics, and a trace as JSON.
#[derive(FromPyObject)]
pub(crate) struct Event(
    String,
    String,
    Named<String>,
    Named<String>,
    Named<f64>,
    Option<String>,
);

type Named<T> = Vec<(String, T)>;

pub(crate) fn to_json(engine: &Engine, event: &Event) -> PyResult<String> {
    let event = build(event)?;
    let evaluation = engine.evaluate(&event);
    let masker = LazyCell::new(|| atrx_logs::masker_for(engine, &event));
    let findings: Vec<_> = evaluation
        .findings
        .iter()
        .map(|finding| detection(finding, &event, &masker))
        .collect();
    let undecided: Vec<_> = evaluation.undecided.iter().map(|rule| &rule.id).collect();
    Ok(json!({"findings": findings, "undecided": undecided}).to_string())
}

fn build(
    Event(kind, content, fields, metadata, metrics, trace): &Event,
) -> PyResult<atrx_engine::Event<'_>> {
    let mut event = match kind.as_str() {
        "skill" => atrx_engine::Event::skill(content),
        kind => atrx_engine::Event::new(kind.parse().map_err(value_error)?, content),
    };
    for (name, text) in fields {
        event = event.with_field(name, text);
    }
    for (name, text) in metadata {
        event = event.with_metadata(name, text);
    }
    for (name, value) in metrics {
        event = event.with_metric(name, *value);
    }
    if let Some(trace) = trace {
        let trace = serde_json::from_str(trace).map_err(value_error)?;
        event = event.with_trace(Trace::from_json(&trace).map_err(value_error)?);
    }
    Ok(event)
}

fn detection(finding: &Finding<'_>, event: &atrx_engine::Event<'_>, masker: &Masker) -> Value {
    let matches = finding.matches.iter().map(|found| {
        let text = event.matched_in(found.field.as_deref(), finding.decoded.as_ref());
        let place = text.zip(found.span.clone());
        let matched = place
            .clone()
            .map(|(text, span)| masker.show(&Quote::around(text, span, usize::MAX, 0)));
        let span = match &finding.decoded {
            Some(decoded) => in_characters(event.content(), decoded.span.clone()),
            None => place.and_then(|(text, span)| in_characters(text, span)),
        };
        json!({"condition": found.condition, "field": found.field, "span": span, "text": matched})
    });
    json!({
        "rule_id": finding.rule.id,
        "title": finding.rule.title,
        "severity": finding.rule.severity.as_str(),
        "category": finding.rule.category,
        "confidence": finding.confidence,
        "decoded": finding.decoded.is_some(),
        "matches": matches.collect::<Vec<_>>(),
    })
}

fn in_characters(text: &str, bytes: Range<usize>) -> Option<(usize, usize)> {
    let start = text.get(..bytes.start)?.chars().count();
    Some((start, start + text.get(bytes)?.chars().count()))
}
