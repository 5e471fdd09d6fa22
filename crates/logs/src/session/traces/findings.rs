//! Trace rules on one trace.

use std::sync::Arc;

use atrx_engine::{Event, EventKind, Trace};
use atrx_traffic::PayloadForm;
use atrx_traffic::otel::Span;

use super::note::StoredSpan;
use crate::alert::Alert;
use crate::finding::Subject;
use crate::origin::Origin;
use crate::plan::Plan;
use crate::session::results::{Gap, GapReason, MessageResults};

/// Runs the trace rules on a `trace` of these `spans`. The results come with the `order` of the
/// first span that they point to.
pub(super) fn judge(plan: &Plan<'_>, trace: Trace, spans: &[StoredSpan]) -> (u64, MessageResults) {
    let event = Event::new(EventKind::AgentBehavior, "").with_trace(trace);
    let evaluation = plan.config.engine.evaluate(&event);
    let mut results = MessageResults::in_file(&spans[0].origin.file);
    for rule in &evaluation.undecided {
        let reason = GapReason::Undecided(rule.id.clone());
        results.gaps.push(Gap::at(&spans[0].origin, reason));
    }
    let mut orders = Vec::new();
    for found in evaluation.findings {
        if found.rule.detection.is_trace() {
            let span = matched_span(&found, spans);
            orders.push(span.order);
            results.findings.push(alert(plan, found, span));
        }
    }
    (orders.into_iter().min().unwrap_or(spans[0].order), results)
}

fn alert(plan: &Plan<'_>, found: atrx_engine::Finding<'_>, span: &StoredSpan) -> Alert {
    // A trace has no text, so its ids stand for it in hashes and previews.
    let content = format!("trace {}, span {}", span.trace, span.id);
    let event = Event::new(EventKind::AgentBehavior, content);
    let subject = Subject::new(&event, PayloadForm::Other(event.kind()), None);
    // The run numbers each trace as it is reported.
    let mut finding = plan.finding(&found.rule.id, Arc::new(subject), 0);
    finding.set_match(found, &event, None);
    let origin = Origin {
        time: span.start.map(Span::format_time),
        ..span.origin.clone()
    };
    Alert::of_finding(origin, finding.fingerprint(&event, None), finding)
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
