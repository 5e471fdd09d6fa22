//! Numbers the calls of a scan, and finds the call that each result answers.

use std::sync::Arc;

use atrx_secrets::Quote;
use atrx_traffic::{Locator, Message, Role};

use super::bounded::hash;
use super::recent::Recent;
use super::register::{CallIdentity, Register};
use crate::{Answer, Call, Keys, Origin, Update};

/// How much of a call's arguments is shown, in characters.
const ARGUMENTS: usize = 200;
/// The most requests that wait under one id, or under none.
const WAITING: usize = 64;

/// What the parallel stage makes of a request or an answer.
pub(crate) struct CallNote {
    /// Its labels. It has no number yet.
    pub(super) call: Call,
    is_wire: bool,
    kind: Kind,
}

enum Kind {
    Call(Option<CallIdentity>),
    /// Its answer is no call's, though it may have a call's id: each side numbers its own requests.
    OtherRequest,
    Answer {
        has_failed: bool,
    },
}

impl CallNote {
    pub(crate) fn of(message: &Message<'_>, file: &Arc<str>, locator: &mut Locator<'_>) -> Option<Self> {
        let (context, readings) = (&message.context, message.call_readings());
        let kind = match readings.first() {
            Some(reading) => Kind::Call(CallIdentity::of(message, reading, locator)),
            None if message.is_answer() => Kind::Answer { has_failed: message.has_failed() },
            None if message.role == Role::Request && context.call_id.is_some() => Kind::OtherRequest,
            None => return None,
        };
        let line = locator.line(message.parts.first().map_or(message.value, |part| part.at).offset());
        let tool = readings.first().map(|reading| reading.tool).or(context.tool.as_deref());
        let quote = readings.first().map(|reading| Quote::head(reading.text, ARGUMENTS));
        let call = Call { quote, ..Call::at(Origin::new(file, line, None, context, tool), 0, 0) };
        Some(Self { call, is_wire: context.is_wire(), kind })
    }
}

#[derive(Default)]
pub(super) struct Calls {
    numbered: u64,
    register: Register,
    /// The latest call of each identity.
    numbers: Recent<u64, u64>,
    requests: Recent<u64, Requests>,
}

/// Those of one id, or with none.
#[derive(Default)]
struct Requests {
    /// Each one's number if it is a call, and the hash of its tool.
    waiting: Vec<(Option<u64>, u64)>,
    /// An agent may record a result twice.
    answered: Option<u64>,
}

impl Calls {
    /// Ids end with their session, and numbers go on.
    pub(super) fn carried_over(&self) -> Self {
        Self { numbered: self.numbered, ..Self::default() }
    }

    /// Returns the number of the call that a message belongs to, and what is news in it.
    pub(super) fn take(
        &mut self,
        CallNote { call, is_wire, kind }: CallNote,
    ) -> (Option<u64>, Option<Update>) {
        // An agent's ids are unique across servers, and only some of its records name one.
        let key = |id: Option<&String>| hash((&call.session, id, call.server.as_ref().filter(|_| is_wire)));
        let own = key(call.call_id.as_ref());
        // Some gateways log a request before they number it.
        let is_stray =
            is_wire && matches!(kind, Kind::Answer { .. }) && self.requests.recall(own).waiting.is_empty();
        let requests = self.requests.recall(if is_stray { key(None) } else { own });
        let tool = hash(&call.tool);
        let (number, news) = match kind {
            Kind::Answer { has_failed } => {
                let is_any = call.call_id.is_some() || call.tool.is_none();
                requests.answered = match requests.waiting.iter().rposition(|it| is_any || it.1 == tool) {
                    Some(latest) => requests.waiting.remove(latest).0,
                    None => requests.answered.filter(|_| !is_wire),
                };
                let answer =
                    requests.answered.map(|number| Answer { call: number, line: call.line, has_failed });
                return (requests.answered, answer.map(Update::Answer));
            }
            Kind::OtherRequest => (None, None),
            Kind::Call(Some(identity)) if !self.register.is_another_call(&identity) => {
                (Some(*self.numbers.recall(identity.key)), None)
            }
            Kind::Call(identity) => {
                self.numbered += 1;
                identity.iter().for_each(|identity| *self.numbers.recall(identity.key) = self.numbered);
                let session_key = Keys::of_session(&call.file, call.session.as_deref());
                (
                    Some(self.numbered),
                    Some(Update::Call(Call { number: self.numbered, session_key, ..call }.into())),
                )
            }
        };
        requests.waiting.retain(|(other, _)| number.is_none() || *other != number);
        requests.waiting.drain(..requests.waiting.len().saturating_sub(WAITING - 1));
        requests.waiting.push((number, tool));
        (number, news)
    }
}
