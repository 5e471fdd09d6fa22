//! Trace rules on the traces of a whole file.

use std::sync::Arc;

use atrx_engine::{Engine, Event, EventKind, Method};

use super::{Examiner, Item};
use crate::finding::{Finding, Subject};
use crate::fingerprint;
use crate::report::Cause;
use crate::sources::otel::Span;
use crate::traces::Traces;

/// Returns the results in the order of their lines, and how many traces have findings.
pub(crate) fn judge_traces(
    engine: &Engine,
    started: &Arc<str>,
    file: &Arc<str>,
    traces: &mut Traces,
) -> (Vec<Item>, u64) {
    let examiner = Examiner {
        engine,
        conversation: false,
        started,
        file: file.clone(),
        items: Vec::new(),
        messages: 0,
        needs: None,
        reach: Default::default(),
        trace_rule: Default::default(),
    };
    let (mut findings, mut undecided) = (Vec::new(), Vec::new());
    for (id, trace, spans) in traces.drain() {
        let evaluation = engine.evaluate(&Event::new(EventKind::AgentBehavior, "").with_trace(trace));
        undecided.extend(evaluation.undecided.iter().map(|rule| (spans[0].line, rule.id.clone())));
        for found in evaluation.findings.into_iter().filter(|found| found.rule.method == Method::Trace) {
            let matched = found.details.iter().find(|(name, _)| name == "trace.matched_span.id");
            let span =
                matched.and_then(|(_, id)| spans.iter().find(|span| span.id == *id)).unwrap_or(&spans[0]);
            // A trace has no text, so its ids stand for it in hashes and previews.
            let event = Event::new(EventKind::AgentBehavior, format!("trace {id}, span {}", span.id));
            let finding =
                examiner.finding(found, &Arc::new(Subject::new(&event, false, None)), None, span.line);
            let finding = Finding {
                fingerprint: fingerprint::of_message(&finding, &event),
                path: Some(span.path.clone()),
                time: span.start.map(Span::format_time),
                session: span.session.clone(),
                server: span.server.clone(),
                tool: span.tool.clone(),
                ..finding
            };
            findings.push((span.order, id.clone(), finding));
        }
    }
    findings.sort_by_key(|(order, ..)| *order);
    undecided.sort();
    let mut numbers = std::collections::HashMap::new();
    let findings = findings.into_iter().map(|(_, trace, finding)| {
        let next = numbers.len() as u64;
        Finding { message: *numbers.entry(trace).or_insert(next), ..finding }
    });
    let mut items = vec![Item::Message { turn: None, findings: findings.collect() }];
    items.extend(
        undecided.into_iter().map(|(line, rule)| Item::Problem { line, cause: Cause::Undecided(rule) }),
    );
    (items, numbers.len() as u64)
}
