//! Evaluating one event, with spans counted as Python counts them.

use std::cell::LazyCell;
use std::collections::BTreeMap;
use std::ops::Range;

use atrx_engine::{Engine, Finding, Match, Trace};
use atrx_secrets::{Masker, Quote};
use pyo3::prelude::*;
use serde_json::{Value, json};

use crate::error::value_error;

/// An event as Python hands it over: its kind, content, fields, metadata and metrics, and its trace
/// as JSON.
#[derive(FromPyObject)]
pub(crate) struct Event(
    String,
    String,
    Named<String>,
    Named<String>,
    Named<f64>,
    Option<String>,
);

/// Values, each after its name.
type Named<T> = Vec<(String, T)>;

/// Evaluates the event, and returns its findings and undecided rules as JSON.
pub(crate) fn evaluate(engine: &Engine, event: &Event) -> PyResult<String> {
    let event = to_engine_event(event)?;
    let evaluation = engine.evaluate(&event);
    // Most events have no finding, and then there is no need to look for credentials.
    let masker = LazyCell::new(|| atrx_logs::masker_for(engine, &event));
    let mut findings = Vec::new();
    for finding in &evaluation.findings {
        findings.push(finding_json(finding, &event, &masker));
    }
    let undecided: Vec<_> = evaluation.undecided.iter().map(|rule| &rule.id).collect();
    Ok(json!({"findings": findings, "undecided": undecided}).to_string())
}

fn to_engine_event(given: &Event) -> PyResult<atrx_engine::Event<'_>> {
    let Event(kind, content, fields, metadata, metrics, trace) = given;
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

fn finding_json(finding: &Finding<'_>, event: &atrx_engine::Event<'_>, masker: &Masker) -> Value {
    let mut matches = Vec::new();
    for found in &finding.matches {
        matches.push(match_json(found, finding, event, masker));
    }
    json!({
        "rule_id": finding.rule.id,
        "title": finding.rule.title,
        "severity": finding.rule.severity.as_str(),
        "category": finding.rule.category,
        "confidence": finding.confidence,
        "decoded": finding.decoded.is_some(),
        "matches": matches,
    })
}

fn match_json(
    found: &Match,
    finding: &Finding<'_>,
    event: &atrx_engine::Event<'_>,
    masker: &Masker,
) -> Value {
    let text = event.matched_in(found.field.as_deref(), finding.decoded.as_ref());
    let condition = finding.rule.condition(&found.condition);
    let mut matched = None;
    let mut span = None;
    if let Some(text) = text
        && let Some(condition) = condition
        && let Some(bytes) = found.span.clone()
    {
        let bytes = finding.rule.span_to_show(condition, text, bytes);
        matched = Some(masker.show(&Quote::around(text, bytes.clone(), usize::MAX, 0)));
        if finding.decoded.is_none() {
            span = in_characters(text, bytes);
        }
    }
    // The caller doesn't have the decoded text, so the span is that of the base64.
    if let Some(decoded) = &finding.decoded {
        span = in_characters(event.content(), decoded.span.clone());
    }
    let provenance = condition.and_then(|condition| condition.provenance.as_ref());
    json!({
        "condition": found.condition,
        "field": found.field,
        "span": span,
        "text": matched,
        "provenance": provenance.map(|provenance| BTreeMap::from_iter(provenance.entries())),
    })
}

/// The start and end of a span, counted in characters.
fn in_characters(text: &str, bytes: Range<usize>) -> Option<(usize, usize)> {
    let start = text.get(..bytes.start)?.chars().count();
    Some((start, start + text.get(bytes)?.chars().count()))
}
