//! What is judged across sessions: a server's definitions, the calls in a window, and the findings
//! that a correlation joins.
//!
//! Each is a *group*. A session hands a group its *members*, and the group takes them in order of
//! time, just as a session takes its messages.

use std::cmp::Reverse;

use serde::{Deserialize, Serialize};

use super::bounded::Evictable;
use super::capacity::Capacity;
use super::correlations::{Candidates, Link};
use super::current::{CurrentMessage, Envelope};
use super::facts::previous_definition::{Definitions, ToolList};
use super::note::{Content, Note};
use super::results::{GapReason, MessageResults, Totals};
use super::windows::{CountedCall, Measurement, WindowCalls};
use crate::plan::Plan;

/// A message, as one group needs it.
#[derive(Serialize, Deserialize)]
pub(super) struct Member {
    /// The key of its group.
    pub(super) key: u64,
    pub(super) envelope: Envelope,
    body: Body,
}

#[derive(Serialize, Deserialize)]
pub(super) enum Body {
    Tools(ToolList),
    Call(CountedCall),
    Link(Link),
}

/// Orders the members that one message gives to one group.
pub(super) type Rank = Option<(Reverse<u8>, String)>;

impl Member {
    /// Links come from the findings of all other groups, and so are judged after those.
    pub(super) fn is_link(&self) -> bool {
        matches!(self.body, Body::Link(_))
    }

    /// A hook sees no definitions, so those have no note.
    pub(super) fn note(&self) -> Option<Content> {
        match &self.body {
            Body::Tools(_) => None,
            Body::Call(call) => Some(call.note(self.key)),
            Body::Link(link) => Some(link.note(self.key)),
        }
    }

    /// The link of the worst finding is first.
    pub(super) fn rank(&self) -> Rank {
        let Body::Link(Link { alert, .. }) = &self.body else {
            return None;
        };
        Some((Reverse(alert.severity() as u8), alert.id().into()))
    }
}

/// What a session or a group made of a message, and what other groups are to make of it.
pub(super) struct Judged {
    pub(super) results: MessageResults,
    pub(super) members: Vec<Member>,
    /// The number of the call that the message is in or answers.
    pub(super) call_number: Option<u64>,
}

impl Judged {
    /// Ends the judging of `message`, which gives these `bodies` to the groups of their keys. Its
    /// findings go to the correlations that pick them.
    pub(super) fn new(mut message: CurrentMessage<'_>, mut bodies: Vec<(u64, Body)>) -> Self {
        for (key, link) in Link::all_of(&mut message) {
            bodies.push((key, Body::Link(link)));
        }
        let envelope = message.envelope;
        let members = bodies.into_iter().map(|(key, body)| Member {
            key,
            envelope: envelope.clone(),
            body,
        });
        // A pack may run a rule only as the source of a correlation, and not report it.
        let pack = message.plan.config.engine.pack();
        let mut results = message.results;
        results.findings.retain(|alert| {
            alert
                .finding()
                .is_some_and(|finding| pack.reports(&finding.rule))
        });
        Self {
            results,
            members: members.collect(),
            call_number: envelope.origin.call_number,
        }
    }
}

/// The members of a group are all of one kind, so only one of its states is ever used.
#[derive(Default)]
pub(super) struct Group {
    definitions: Definitions,
    window: WindowCalls,
    candidates: Candidates,
    /// Some of its members were dropped, which has not been reported yet.
    pub(super) has_forgotten: bool,
}

impl Group {
    pub(super) fn add(
        &mut self,
        plan: &Plan<'_>,
        capacity: Capacity,
        member: Member,
        totals: &mut Totals,
    ) -> Judged {
        let mut message = CurrentMessage::new(plan, &member.envelope, totals);
        if capacity.is_passed_by(self.bytes()) {
            message.results.counts.evicted += self.messages() as u64;
            *self = Self::default();
            self.has_forgotten = true;
        }
        if std::mem::take(&mut self.has_forgotten) {
            message.add_gap(GapReason::Forgotten);
        }
        match member.body {
            Body::Tools(tools) => self.definitions.add(&mut message, tools),
            Body::Call(call) => self.window.add(&mut message, &call),
            Body::Link(link) => self.candidates.add(&mut message, &link),
        }
        Judged::new(message, Vec::new())
    }

    /// Takes back a member of an earlier process, unless its rule is no longer in the pack.
    pub(super) fn restore(&mut self, plan: &Plan<'_>, note: &Note) {
        let envelope = Envelope {
            slot: note.slot,
            ..Envelope::default()
        };
        let mut totals = Totals::default();
        let message = &mut CurrentMessage::new(plan, &envelope, &mut totals);
        let pack = plan.config.engine.pack();
        match &note.content {
            &Content::Counted {
                ref member,
                key,
                number,
            } => {
                if let Some(window) = pack.get(&member.rule).and_then(|rule| rule.window()) {
                    let measurement = Measurement { key, number };
                    self.window
                        .slide(message, window, member.time, measurement, 0);
                }
            }
            Content::Linked { member, source } => {
                if let (Some(rule), Some(source)) = (pack.get(&member.rule), pack.get(source)) {
                    self.candidates.restore(message, rule, source, member.time);
                }
            }
            _ => {}
        }
    }
}

impl Evictable for Group {
    fn bytes(&self) -> usize {
        1536 + self.definitions.bytes() + self.window.bytes() + self.candidates.bytes()
    }

    fn messages(&self) -> usize {
        self.definitions.len() + self.window.len() + self.candidates.len()
    }

    fn is_notable(&self) -> bool {
        self.candidates.len() > 0
    }
}
