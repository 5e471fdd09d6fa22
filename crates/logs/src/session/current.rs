//! The message that the ordered stage is working on, and what its rules have found so far.

use std::sync::Arc;

use atrx_engine::{Event, Rule};
use atrx_traffic::{Cause, Problem};

use super::payload::ToolPayload;
use crate::alert::Alert;
use crate::evidence::Evidence;
use crate::explain::ExplainedMessage;
use crate::finding::{Finding, Subject};
use crate::origin::Origin;
use crate::plan::Plan;
use crate::summary::Summary;

pub(super) struct CurrentMessage<'m> {
    pub(super) plan: &'m Plan<'m>,
    /// It has the session, and all that the call tracker knows.
    pub(super) origin: &'m Origin,
    /// Its number in its batch.
    pub(super) number: u64,
    /// It is MCP as it was sent, and not an agent's own record.
    pub(super) is_wire: bool,
    /// It makes a call, and is not a further record of an earlier one.
    pub(super) is_new_call: bool,
    pub(super) findings: Vec<Alert>,
    pub(super) problems: Vec<Problem>,
    pub(super) explanations: Vec<ExplainedMessage>,
    pub(super) summary: &'m mut Summary,
}

impl CurrentMessage<'_> {
    /// A finding of `rule` in a payload whose first event is `event`, with nothing yet of what
    /// matched.
    pub(super) fn finding(&self, payload: &ToolPayload, rule: &Rule, event: &Event<'_>) -> Finding {
        let subject = Subject::new(event, payload.part.form, None);
        self.plan.finding(&rule.id, Arc::new(subject), self.number)
    }

    pub(super) fn add_finding(
        &mut self,
        payload: &ToolPayload,
        fingerprint: String,
        finding: Finding,
    ) {
        let origin = self
            .origin
            .of_payload(payload.line, &payload.path, Some(&payload.part.tool));
        self.findings
            .push(Alert::of_finding(origin, fingerprint, finding));
    }

    /// The payload as the last evidence of its own finding.
    pub(super) fn evidence(&self, payload: &ToolPayload, text: &str) -> Evidence {
        Evidence::new(
            &self.origin.file,
            payload.line,
            payload.part.form,
            Some(&payload.part.tool),
            text,
        )
    }

    pub(super) fn add_undecided(&mut self, payload: &ToolPayload, rule: &Rule) {
        self.problems.push(Problem::new(
            &self.origin.file,
            Some(payload.line),
            Cause::Undecided(rule.id.clone()),
        ));
    }
}
