//! The ordered stage: all that a message's alerts owe to the messages before it.
//!
//! It takes messages in input order on one thread, so no result depends on the number of jobs. Its
//! memory is bounded. Only tools' definitions are remembered from one input to the next.
//!
//! | module, in the order that they run | gives |
//! |---|---|
//! | `calls` | the number and the tool of the call that a message belongs to |
//! | `windows` | the findings of behavioural rules |
//! | `facts` | those of rules that read a session's facts |
//! | `duplicates` | each finding once, however often its call is recorded |
//! | `correlations` | the findings of correlation rules, from all the others |
//! | `policy_tally` | each checked call once, with its violations |
//! | `traces` | the findings of trace rules, when the input ends |

mod bounded;
pub(crate) mod calls;
mod correlations;
mod current;
mod duplicates;
mod facts;
pub(crate) mod payload;
mod policy_tally;
mod text;
mod time_order;
pub(crate) mod traces;
mod windows;

use std::mem::take;

use atrx_engine::Engine;
use atrx_traffic::Problem;

use self::calls::CallTracker;
use self::correlations::Correlations;
use self::current::CurrentMessage;
use self::duplicates::Duplicates;
use self::facts::Facts;
use self::policy_tally::PolicyTally;
use self::traces::gather::Traces;
use self::windows::Windows;
use crate::alert::Alert;
use crate::call::{ListedAnswer, ListedCall};
use crate::explain::ExplainedMessage;
use crate::message::ExaminedMessage;
use crate::plan::Plan;
use crate::summary::Summary;

/// What is remembered of the sessions of one input.
#[derive(Default)]
pub(crate) struct Sessions {
    /// The id that the latest header gave.
    header_id: Option<String>,
    calls: CallTracker,
    windows: Windows,
    facts: Facts,
    duplicates: Duplicates,
    correlations: Correlations,
    policy_tally: PolicyTally,
    pub(crate) traces: Traces,
}

/// The results of one message. Nothing in it is masked yet.
pub(crate) struct MessageResults {
    pub(crate) session: Option<String>,
    pub(crate) explanations: Vec<ExplainedMessage>,
    pub(crate) problems: Vec<Problem>,
    /// The call that the message makes, if it is new and the scan lists calls.
    pub(crate) call: Option<ListedCall>,
    pub(crate) alerts: Vec<Alert>,
    pub(crate) answer: Option<ListedAnswer>,
}

impl Sessions {
    /// Starts the session that a header names. An agent's ids mean nothing in its next session.
    pub(crate) fn start(&mut self, id: String) {
        self.header_id = Some(id);
        self.calls.forget_ids();
        self.duplicates = Duplicates::default();
    }

    /// Forgets the input that has ended, and returns its traces.
    pub(crate) fn end_input(&mut self) -> Traces {
        let mut ended = take(self);
        ended.calls.forget_ids();
        ended.facts.forget_sessions();
        self.calls = ended.calls;
        self.facts = ended.facts;
        ended.traces
    }

    pub(crate) fn add(
        &mut self,
        plan: &Plan<'_>,
        message: ExaminedMessage,
        summary: &mut Summary,
    ) -> MessageResults {
        let ExaminedMessage {
            mut origin,
            record_kind,
            call_part,
            ..
        } = message;
        let is_wire = record_kind.is_none();
        let counts_before = summary.sessions;

        let resource = self.traces.current_resource();
        if origin.session.is_none() {
            origin.session = self.header_id.clone().or_else(|| resource?.session.clone());
        }
        let is_new_call = self.calls.track(&call_part, is_wire, &mut origin);
        if origin.server.is_none() {
            origin.server = resource.and_then(|resource| resource.server.clone());
        }

        let mut current = CurrentMessage {
            plan,
            origin: &origin,
            number: message.number,
            is_wire,
            is_new_call,
            findings: message.findings,
            problems: Vec::new(),
            explanations: message.explanation.into_iter().collect(),
            summary,
        };
        if let Some(payloads) = message.payloads {
            if let Some(call) = payloads.call()
                && is_new_call
                && plan.needs.times
            {
                self.windows.add_call(&mut current, call);
            }
            if plan.needs.facts() {
                self.facts.add(&mut current, payloads);
            }
        }
        let CurrentMessage {
            findings: mut alerts,
            problems,
            explanations,
            ..
        } = current;

        if let Some(record_kind) = record_kind {
            alerts.retain(|alert| self.duplicates.is_new(alert, record_kind, &origin));
        }
        for alert in &mut alerts {
            alert.origin.inherit(&origin);
        }
        let engine = plan.config.engine;
        if plan.needs.correlations && !alerts.is_empty() {
            let completed = self
                .correlations
                .add(engine, &alerts, &mut summary.sessions);
            alerts.extend(completed);
        }
        alerts.retain(|alert| is_reported(engine, alert));
        alerts.sort_by(|a, b| {
            b.severity()
                .cmp(&a.severity())
                .then_with(|| a.id().cmp(&b.id()))
        });

        // Several rules may each have counted this message, and the summary counts it once.
        let counts = &mut summary.sessions;
        counts.untimed = counts.untimed.min(counts_before.untimed + 1);
        counts.out_of_order = counts.out_of_order.min(counts_before.out_of_order + 1);

        if let Some(check) = message.policy_check {
            let counts = summary.calls.get_or_insert_default();
            let record = origin.call_number.zip(call_part.identity());
            for mut alert in self.policy_tally.add(check, record, counts) {
                alert.origin.inherit(&origin);
                alerts.push(alert);
            }
        }

        let lists_calls = plan.config.lists_calls;
        let answer = if lists_calls {
            call_part.as_answer(&origin)
        } else {
            None
        };
        let call = if lists_calls && is_new_call {
            call_part.into_call(&origin)
        } else {
            None
        };
        MessageResults {
            session: origin.session,
            explanations,
            problems,
            call,
            alerts,
            answer,
        }
    }
}

/// A pack may run a rule only as the source of a correlation, and not report it.
fn is_reported(engine: &Engine, alert: &Alert) -> bool {
    alert
        .finding()
        .is_some_and(|finding| engine.pack().reports(&finding.rule))
}
