//! The message that is being judged, and what its rules have found so far.

use std::ops::RangeInclusive;
use std::sync::Arc;

use atrx_engine::{Event, Rule};
use atrx_traffic::time;
use serde::{Deserialize, Serialize};

use super::payload::ToolPayload;
use super::results::{Gap, GapReason, MessageResults, Totals};
use crate::alert::Alert;
use crate::evidence::Evidence;
use crate::finding::{Finding, Subject};
use crate::origin::Origin;
use crate::plan::Plan;

/// What is known of a message besides its payloads.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Envelope {
    /// It has the session, and all that the call tracker knows.
    pub(super) origin: Origin,
    /// Its number in the scan, in input order.
    pub(super) number: u64,
    /// Its place among the results. Within a session, that is the order of time.
    pub(super) slot: u64,
    /// It is MCP as it was sent, and not an agent's own record.
    pub(super) is_wire: bool,
    /// Where it is written, if the scan explains.
    pub(super) lines: Option<RangeInclusive<u64>>,
}

pub(super) struct CurrentMessage<'m> {
    pub(super) plan: &'m Plan<'m>,
    pub(super) envelope: &'m Envelope,
    pub(super) results: MessageResults,
    pub(super) totals: &'m mut Totals,
}

impl<'m> CurrentMessage<'m> {
    pub(super) fn new(plan: &'m Plan<'m>, envelope: &'m Envelope, totals: &'m mut Totals) -> Self {
        Self {
            plan,
            envelope,
            results: MessageResults {
                session: envelope.origin.session.clone(),
                ..MessageResults::in_file(&envelope.origin.file)
            },
            totals,
        }
    }

    /// Its time for a rule with a window, in nanoseconds since 1970. The summary counts whether it
    /// has one.
    pub(super) fn time_for_window(&mut self) -> Option<i128> {
        let time = self.envelope.time();
        self.totals.has_times |= time.is_some();
        self.results.counts.untimed = time.is_none().into();
        time
    }

    /// A finding of `rule` in a payload whose first event is `event`, with nothing yet of what
    /// matched.
    pub(super) fn finding(&self, payload: &ToolPayload, rule: &Rule, event: &Event<'_>) -> Finding {
        let subject = Subject::new(event, payload.part.form, None);
        self.plan
            .finding(&rule.id, Arc::new(subject), self.envelope.number)
    }

    pub(super) fn add_finding(
        &mut self,
        payload: &ToolPayload,
        fingerprint: String,
        finding: Finding,
    ) {
        let message = &self.envelope.origin;
        let origin = message.of_payload(payload.line, &payload.path, Some(&payload.part.tool));
        let alert = Alert::of_finding(origin, fingerprint, finding);
        self.results.findings.push(alert);
    }

    /// The payload as the last evidence of its own finding.
    pub(super) fn evidence(&self, payload: &ToolPayload, text: &str) -> Evidence {
        Evidence::new(
            &self.envelope.origin.file,
            payload.line,
            payload.part.form,
            Some(&payload.part.tool),
            text,
        )
    }

    pub(super) fn add_undecided(&mut self, payload: &ToolPayload, rule: &Rule) {
        self.results.gaps.push(Gap {
            file: self.envelope.origin.file.clone(),
            line: payload.line,
            reason: GapReason::Undecided(rule.id.clone()),
        });
    }

    pub(super) fn add_gap(&mut self, reason: GapReason) {
        self.results
            .gaps
            .push(Gap::at(&self.envelope.origin, reason));
    }
}

impl Envelope {
    /// It is in nanoseconds since 1970.
    pub(super) fn time(&self) -> Option<i128> {
        Some(time::parse(self.origin.time.as_deref()?)?.as_nanosecond())
    }
}
