//! One session, which takes its messages in order.

use super::bounded::Evictable;
use super::calls::{CallTracker, Novelty};
use super::capacity::Capacity;
use super::current::{CurrentMessage, Envelope};
use super::duplicates::Duplicates;
use super::facts::Facts;
use super::groups::{Body, Judged};
use super::policy_tally::PolicyTally;
use super::results::Totals;
use super::windows::CountedCall;
use crate::message::ExaminedMessage;
use crate::plan::Plan;

pub(super) struct Session {
    pub(super) calls: CallTracker,
    pub(super) facts: Facts,
    duplicates: Duplicates,
    policy_tally: PolicyTally,
}

impl Session {
    pub(super) fn new(capacity: Capacity) -> Self {
        Self {
            calls: CallTracker::new(capacity),
            facts: Facts::new(capacity),
            duplicates: Duplicates::new(capacity),
            policy_tally: PolicyTally::new(capacity),
        }
    }

    /// Judges the next message, whose results will have this `slot`.
    pub(super) fn add(
        &mut self,
        plan: &Plan<'_>,
        mut message: ExaminedMessage,
        slot: u64,
        totals: &mut Totals,
    ) -> Judged {
        let novelty = self.calls.track(&mut message, slot);
        let is_wire = message.record_kind.is_none();
        let mut origin = message.origin;
        origin.server = origin.server.or(message.resource_server);
        let envelope = Envelope {
            origin,
            number: message.number,
            slot,
            is_wire,
            lines: message.explanation.as_ref().map(|own| own.lines.clone()),
        };
        let origin = &envelope.origin;
        let mut current = CurrentMessage::new(plan, &envelope, totals);
        current.results.findings = message.findings;
        current.results.explanations.extend(message.explanation);

        let mut bodies = Vec::new();
        if let Some(payloads) = message.payloads {
            if let Some(call) = payloads.call()
                && novelty != Novelty::Known
                && plan.needs.times
            {
                let counted = CountedCall::all_of(&mut current, call);
                bodies.extend(
                    counted
                        .into_iter()
                        .map(|(key, call)| (key, Body::Call(call))),
                );
            }
            if plan.needs.facts()
                && let Some((key, tools)) = self.facts.add(&mut current, payloads, novelty)
            {
                bodies.push((key, Body::Tools(tools)));
            }
        }

        let results = &mut current.results;
        if let Some(record_kind) = message.record_kind {
            let record_scope = message.record_scope;
            let is_new = |alert: &_| {
                self.duplicates
                    .is_new(alert, record_kind, record_scope, origin)
            };
            results.findings.retain(is_new);
        }
        if let Some(check) = message.policy_check {
            let record = origin.call_number.zip(message.call_part.identity());
            results.violations = self
                .policy_tally
                .add(check, record, &mut current.totals.calls);
        }
        for alert in results.findings.iter_mut().chain(&mut results.violations) {
            alert.origin.inherit(origin);
        }
        if plan.config.lists_calls {
            results.answer = message.call_part.as_answer(origin);
            if novelty != Novelty::Known {
                results.call = message.call_part.into_call(origin);
            }
        }
        Judged::new(current, bodies)
    }
}

impl Evictable for Session {
    fn bytes(&self) -> usize {
        let records = self.calls.bytes() + self.duplicates.bytes() + self.policy_tally.bytes();
        4096 + records + self.facts.bytes()
    }

    fn messages(&self) -> usize {
        self.facts.messages()
    }

    fn is_notable(&self) -> bool {
        self.facts.is_notable()
    }
}
