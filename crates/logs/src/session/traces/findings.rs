//! Trace rules on the traces of a whole file.

use std::collections::{HashMap, VecDeque};
use std::io;
use std::sync::Arc;

use atrx_engine::{Engine, Event, EventKind};
use atrx_traffic::otel::Span;
use atrx_traffic::{Cause, Context, Limits, PayloadForm};
use serde::{Deserialize, Serialize};

use super::gather::Traces;
use super::note::StoredSpan;
use super::partition::Gathered;
use super::store::{Extent, Store};
use crate::alert::Alert;
use crate::config::ScanConfig;
use crate::finding::Subject;
use crate::origin::Origin;
use crate::plan::Plan;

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
    matches: VecDeque<(u64, Extent)>,
    /// In the order of their lines.
    pub(crate) problems: Vec<(Option<u64>, Cause)>,
    /// How many traces have findings.
    pub(crate) flagged_traces: u64,
    /// The number of each trace that has been reported, by its `first`.
    numbers: HashMap<u64, u64>,
}

impl TraceFindings {
    pub(crate) fn of(
        ScanConfig { engine, limits, .. }: ScanConfig<'_>,
        traces: &mut Traces,
    ) -> Self {
        // The most memory that one trace may take.
        let limit = limits
            .record_bytes
            .clamp(Limits::default().record_bytes, 1 << 31)
            .saturating_mul(2);
        let mut judged = Self::default();
        match traces.drain(limit, |store, gathered| {
            judged.add(engine, store, gathered, limit)
        }) {
            Ok(store) => judged.store = store,
            Err(error) => {
                let problems = vec![(None, Cause::SpansNotKept(error.to_string()))];
                return Self {
                    problems,
                    ..Self::default()
                };
            }
        }
        judged
            .matches
            .make_contiguous()
            .sort_by_key(|(order, _)| *order);
        judged
            .problems
            .sort_by_cached_key(|(line, cause)| (*line, cause.to_string()));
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
        let evaluation =
            engine.evaluate(&Event::new(EventKind::AgentBehavior, "").with_trace(trace));
        let undecided = evaluation
            .undecided
            .iter()
            .map(|rule| Cause::Undecided(rule.id.clone()));
        self.problems
            .extend(undecided.map(|cause| (Some(spans[0].line), cause)));
        let findings = evaluation
            .findings
            .into_iter()
            .filter(|found| found.rule.detection.is_trace());
        let placed = findings.map(|found| {
            let matched = found
                .details
                .iter()
                .find(|(name, _)| name == "trace.matched_span.id");
            (
                matched
                    .and_then(|(_, id)| spans.iter().find(|span| span.id == *id))
                    .unwrap_or(&spans[0]),
                found,
            )
        });
        let placed: Vec<_> = placed.collect();
        let Some(first) = placed.iter().map(|(span, _)| span.order).min() else {
            return Ok(());
        };
        self.flagged_traces += 1;
        for (span, found) in placed {
            let found = Match {
                rule: found.rule.id.clone(),
                span: span.clone(),
                first,
                conditions: found
                    .matches
                    .into_iter()
                    .map(|each| each.condition)
                    .collect(),
                confidence: found.confidence.to_bits(),
                details: found.details,
            };
            self.matches.push_back((span.order, store.put(&found)?));
        }
        Ok(())
    }

    /// The next finding in input order. Each trace is numbered as one message, from 0.
    pub(crate) fn next_alert(&mut self, plan: &Plan<'_>, file: &Arc<str>) -> Option<Alert> {
        let (_, extent) = self.matches.pop_front()?;
        let Match {
            rule,
            span,
            first,
            conditions,
            confidence,
            details,
        } = match self.store.get(extent) {
            Ok(found) => found,
            Err(error) => {
                self.problems
                    .push((None, Cause::SpansNotKept(error.to_string())));
                return None;
            }
        };
        let next_number = self.numbers.len() as u64;
        let number = *self.numbers.entry(first).or_insert(next_number);

        // A trace has no text, so its ids stand for it in hashes and previews.
        let event = Event::new(
            EventKind::AgentBehavior,
            format!("trace {}, span {}", span.trace, span.id),
        );
        let subject = Subject::new(&event, PayloadForm::Other(event.kind()), None);
        let mut finding = plan.finding(&rule, Arc::new(subject), number);
        finding.confidence = f64::from_bits(confidence);
        finding.matched_conditions = conditions;
        finding.details = details;

        let context = Context {
            time: span.start.map(|start| Span::format_time(start).into()),
            session: span.session.map(Into::into),
            server: span.server.map(Into::into),
            ..Context::default()
        };
        let origin = Origin::new(file, span.line, &context).of_payload(
            span.line,
            &span.path,
            span.tool.as_deref(),
        );
        Some(Alert::of_finding(
            origin,
            finding.fingerprint(&event, None),
            finding,
        ))
    }
}
