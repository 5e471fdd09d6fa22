//! Trace rules on the traces of a whole file.

use std::collections::{HashMap, VecDeque};
use std::io;
use std::sync::Arc;

use atrx_engine::{Engine, Event, EventKind, Trace};
use atrx_traffic::otel::Span;
use atrx_traffic::{Cause, Context, Limits, PayloadForm};
use serde::{Deserialize, Serialize};

use super::gather::Traces;
use super::note::StoredSpan;
use super::partition::GatheredTrace;
use super::store::{Extent, Store};
use crate::alert::Alert;
use crate::config::ScanConfig;
use crate::finding::Subject;
use crate::origin::Origin;
use crate::plan::Plan;

/// A trace rule's finding, as it waits in the store for its turn.
#[derive(Serialize, Deserialize)]
struct StoredFinding {
    rule: String,
    span: StoredSpan,
    /// This stands for the trace. It is the `order` of the trace's first span with a finding.
    trace_key: u64,
    conditions: Vec<String>,
    /// A float may not come back from JSON exactly, so its bits are stored.
    confidence_bits: u64,
    details: Vec<(String, String)>,
}

/// The findings and problems of the trace rules on one file.
#[derive(Default)]
pub(crate) struct TraceFindings {
    store: Store,
    /// The `order` of each finding's span, and where the finding is stored. They are in that order.
    pending: VecDeque<(u64, Extent)>,
    /// They are in the order of their lines.
    pub(crate) problems: Vec<(Option<u64>, Cause)>,
    /// How many traces have findings.
    pub(crate) flagged_traces: u64,
    /// The number of each trace that has been reported, by its `trace_key`.
    numbers: HashMap<u64, u64>,
}

impl TraceFindings {
    pub(crate) fn of(config: ScanConfig<'_>, traces: &mut Traces) -> Self {
        let limit = max_trace_bytes(config.limits);
        let mut findings = Self::default();
        let drained = traces.drain(limit, |store, gathered| match gathered {
            GatheredTrace::Whole(trace, spans) => {
                findings.evaluate(config.engine, store, trace, &spans)
            }
            GatheredTrace::TooLong(line) => {
                findings
                    .problems
                    .push((Some(line), Cause::TooManySpans(limit)));
                Ok(())
            }
        });
        match drained {
            Ok(store) => findings.store = store,
            Err(error) => {
                // What was found so far is lost with the store.
                findings = Self::default();
                findings.add_store_error(&error);
            }
        }
        findings
            .pending
            .make_contiguous()
            .sort_by_key(|(order, _)| *order);
        findings
            .problems
            .sort_by_cached_key(|(line, cause)| (*line, cause.to_string()));
        findings
    }

    /// Runs the trace rules on one trace, and stores their findings.
    fn evaluate(
        &mut self,
        engine: &Engine,
        store: &mut Store,
        trace: Trace,
        spans: &[StoredSpan],
    ) -> io::Result<()> {
        let event = Event::new(EventKind::AgentBehavior, "").with_trace(trace);
        let evaluation = engine.evaluate(&event);
        for rule in &evaluation.undecided {
            let cause = Cause::Undecided(rule.id.clone());
            self.problems.push((Some(spans[0].line), cause));
        }
        let mut located = Vec::new();
        for found in evaluation.findings {
            if found.rule.detection.is_trace() {
                located.push((matched_span(&found, spans), found));
            }
        }
        let Some(trace_key) = located.iter().map(|(span, _)| span.order).min() else {
            return Ok(());
        };
        self.flagged_traces += 1;
        for (span, found) in located {
            let conditions = found.matches.into_iter().map(|matched| matched.condition);
            let stored = StoredFinding {
                rule: found.rule.id.clone(),
                span: span.clone(),
                trace_key,
                conditions: conditions.collect(),
                confidence_bits: found.confidence.to_bits(),
                details: found.details,
            };
            self.pending.push_back((span.order, store.put(&stored)?));
        }
        Ok(())
    }

    /// The next finding in input order. Each trace is numbered as one message, from 0.
    pub(crate) fn next_alert(&mut self, plan: &Plan<'_>, file: &Arc<str>) -> Option<Alert> {
        let (_, extent) = self.pending.pop_front()?;
        let stored: StoredFinding = match self.store.get(extent) {
            Ok(stored) => stored,
            Err(error) => {
                self.add_store_error(&error);
                return None;
            }
        };
        let next_number = self.numbers.len() as u64;
        let number = *self.numbers.entry(stored.trace_key).or_insert(next_number);
        Some(stored.into_alert(plan, file, number))
    }

    fn add_store_error(&mut self, error: &io::Error) {
        self.problems
            .push((None, Cause::SpansNotKept(error.to_string())));
    }
}

impl StoredFinding {
    fn into_alert(self, plan: &Plan<'_>, file: &Arc<str>, message_number: u64) -> Alert {
        let span = self.span;
        // A trace has no text, so its ids stand for it in hashes and previews.
        let content = format!("trace {}, span {}", span.trace, span.id);
        let event = Event::new(EventKind::AgentBehavior, content);
        let subject = Subject::new(&event, PayloadForm::Other(event.kind()), None);
        let mut finding = plan.finding(&self.rule, Arc::new(subject), message_number);
        finding.confidence = f64::from_bits(self.confidence_bits);
        finding.matched_conditions = self.conditions;
        finding.details = self.details;

        let context = Context {
            time: span.start.map(|start| Span::format_time(start).into()),
            session: span.session.map(Into::into),
            server: span.server.map(Into::into),
            ..Context::default()
        };
        let span_origin = Origin::new(file, span.line, &context);
        let origin = span_origin.of_payload(span.line, &span.path, span.tool.as_deref());
        Alert::of_finding(origin, finding.fingerprint(&event, None), finding)
    }
}

/// The most memory that one trace may take. It grows with the limit on a record.
fn max_trace_bytes(limits: Limits) -> usize {
    let default = Limits::default().record_bytes;
    limits
        .record_bytes
        .clamp(default, 1 << 31)
        .saturating_mul(2)
}

/// The span that a finding names, or else the first of its trace.
fn matched_span<'s>(found: &atrx_engine::Finding<'_>, spans: &'s [StoredSpan]) -> &'s StoredSpan {
    let mut details = found.details.iter();
    if let Some((_, id)) = details.find(|(name, _)| name == "trace.matched_span.id")
        && let Some(span) = spans.iter().find(|span| span.id == *id)
    {
        return span;
    }
    &spans[0]
}
