//! Trace rules on the traces of a whole file.

use std::collections::HashMap;
use std::io;
use std::sync::Arc;

use atrx_engine::{Engine, Event, EventKind, Method};
use atrx_traffic::otel::Span;
use atrx_traffic::{Context, Form};
use serde::{Deserialize, Serialize};

use super::Traces;
use super::note::StoredSpan;
use super::partition::Gathered;
use super::store::{Extent, Store};
use crate::examine::Examiner;
use crate::{Cause, Finding, Limits, Origin, Problem, Scanner, Subject, Update, fingerprint};

/// A trace rule's match, as it waits in the store for its turn.
#[derive(Serialize, Deserialize)]
struct Match {
    rule: String,
    span: StoredSpan,
    /// The order of the first span with a match in this trace, which stands for the trace.
    first: u64,
    conditions: Vec<String>,
    /// The bits, since a float may not come back from JSON exactly.
    confidence: u64,
    details: Vec<(String, String)>,
}

/// What trace rules made of a file.
#[derive(Default)]
pub(crate) struct TraceFindings {
    store: Store,
    /// In the order of their spans.
    matches: Vec<(u64, Extent)>,
    /// In the order of their lines.
    problems: Vec<(Option<u64>, Cause)>,
    /// How many traces have findings.
    pub(crate) reported: u64,
}

impl TraceFindings {
    pub(crate) fn of(Scanner { engine, limits, .. }: Scanner<'_>, traces: &mut Traces) -> Self {
        // The most memory that one trace may take.
        let limit = limits.record_bytes.clamp(Limits::default().record_bytes, 1 << 31).saturating_mul(2);
        let mut judged = Self::default();
        match traces.drain(limit, |store, gathered| judged.add(engine, store, gathered, limit)) {
            Ok(store) => judged.store = store,
            Err(error) => {
                let problems = vec![(None, Cause::SpansNotKept(error.to_string()))];
                return Self { problems, ..Self::default() };
            }
        }
        judged.matches.sort_by_key(|(order, _)| *order);
        judged.problems.sort_by_cached_key(|(line, cause)| (*line, cause.to_string()));
        judged
    }

    fn add(
        &mut self,
        engine: &Engine,
        store: &mut Store,
        gathered: Gathered,
        limit: usize,
    ) -> io::Result<()> {
        let (trace, spans) = match gathered {
            Gathered::Whole(trace, spans) => (trace, spans),
            Gathered::TooLong(line) => {
                self.problems.push((Some(line), Cause::TooManySpans(limit)));
                return Ok(());
            }
        };
        let evaluation = engine.evaluate(&Event::new(EventKind::AgentBehavior, "").with_trace(trace));
        let undecided = evaluation.undecided.iter().map(|rule| Cause::Undecided(rule.id.clone()));
        self.problems.extend(undecided.map(|cause| (Some(spans[0].line), cause)));
        let findings = evaluation.findings.into_iter().filter(|found| found.rule.method == Method::Trace);
        let placed = findings.map(|found| {
            let matched = found.details.iter().find(|(name, _)| name == "trace.matched_span.id");
            (matched.and_then(|(_, id)| spans.iter().find(|span| span.id == *id)).unwrap_or(&spans[0]), found)
        });
        let placed: Vec<_> = placed.collect();
        let Some(first) = placed.iter().map(|(span, _)| span.order).min() else { return Ok(()) };
        self.reported += 1;
        for (span, found) in placed {
            let found = Match {
                rule: found.rule.id.clone(),
                span: span.clone(),
                first,
                conditions: found.matches.into_iter().map(|each| each.condition).collect(),
                confidence: found.confidence.to_bits(),
                details: found.details,
            };
            self.matches.push((span.order, store.put(&found)?));
        }
        Ok(())
    }

    /// Hands over the findings in input order, each trace numbered as one message from 0, then the problems.
    pub(crate) fn deliver<E>(
        mut self,
        examiner: &Examiner<'_>,
        file: &Arc<str>,
        mut deliver: impl FnMut(Update) -> Result<(), E>,
    ) -> Result<(), E> {
        let mut numbers = HashMap::new();
        for (_, extent) in self.matches {
            let Match { rule, span, first, conditions, confidence, details } = match self.store.get(extent) {
                Ok(found) => found,
                Err(error) => {
                    self.problems.push((None, Cause::SpansNotKept(error.to_string())));
                    break;
                }
            };
            // A trace has no text, so its ids stand for it in hashes and previews.
            let event =
                Event::new(EventKind::AgentBehavior, format!("trace {}, span {}", span.trace, span.id));
            let (subject, next) =
                (Arc::new(Subject::new(&event, Form::Other(event.kind()), None)), numbers.len() as u64);
            let labels = [span.start.map(Span::format_time), span.session, span.server];
            let [time, session, server] = labels.map(|label| label.map(Into::into));
            let context = Context { time, session, server, ..Context::default() };
            let origin = Origin::new(file, span.line, Some(&span.path), &context, span.tool.as_deref());
            let mut finding = Finding::new(examiner, &rule, origin, subject);
            (finding.message, finding.confidence) =
                (*numbers.entry(first).or_insert(next), f64::from_bits(confidence));
            (finding.matched_conditions, finding.details) = (conditions, details);
            finding.fingerprint = fingerprint::of_message(&finding, &event, None);
            deliver(Update::Finding(finding.into()))?;
        }
        self.problems
            .into_iter()
            .try_for_each(|(line, cause)| deliver(Update::Problem(Problem::new(file, line, cause))))
    }
}
