//! The call tracker: numbers each call once, and finds the call that each result answers.
//!
//! It runs first on every message. All later stages read a call's number and tool from the
//! message's origin, so they can't disagree.

use atrx_traffic::{RecordKind, Sequel};

use super::capacity::{Capacity, Recent};
use crate::call_part::{CallIdentity, CallPart};
use crate::fingerprint::hash;
use crate::message::ExaminedMessage;
use crate::origin::Origin;

/// The most requests that wait under one id, or under none.
const MAX_WAITING: usize = 64;
/// This is more kinds of record than any agent keeps of one call.
const MAX_RECORD_KINDS: usize = 16;

/// What a message adds to the calls of its session.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Novelty {
    NewCall,
    /// It makes a call again, with the input that the server asked for.
    Retry,
    /// It is no call, or is a further record of one.
    Known,
}

/// The calls of one session.
pub(super) struct CallTracker {
    /// The records that have been met of each identity.
    records: Recent<Records>,
    /// The requests of each id, and of none.
    requests: Recent<Requests>,
    /// The call that each [`Sequel`] belongs to.
    sequels: Recent<Request>,
}

#[derive(Default)]
struct Requests {
    /// Ids are used again, so the latest is answered first.
    waiting: Vec<Request>,
    /// The latest to be answered, since an agent may record its result twice.
    answered: Option<Request>,
}

#[derive(Clone)]
struct Request {
    call_number: Option<u64>,
    tool: Option<String>,
    server: Option<String>,
    call_id: Option<String>,
}

impl Request {
    fn of(origin: &Origin) -> Self {
        Self {
            call_number: origin.call_number,
            tool: origin.tool.clone(),
            server: origin.server.clone(),
            call_id: origin.call_id.clone(),
        }
    }

    /// Makes a later message part of its call.
    fn claim(&self, origin: &mut Origin) {
        origin.call_number = self.call_number;
        self.fill_names(origin);
    }

    /// Gives a later message the names that it lacks.
    fn fill_names(&self, origin: &mut Origin) {
        if origin.tool.is_none() {
            origin.tool.clone_from(&self.tool);
        }
        if origin.server.is_none() {
            origin.server.clone_from(&self.server);
        }
    }
}

impl CallTracker {
    pub(super) fn new(capacity: Capacity) -> Self {
        Self {
            records: Recent::new(capacity),
            requests: Recent::new(capacity),
            sequels: Recent::new(capacity),
        }
    }

    pub(super) fn bytes(&self) -> usize {
        self.records.bytes() + self.requests.bytes() + self.sequels.bytes()
    }

    /// Gives the origin of `message` the number, the tool and the server of its call. A new call
    /// gets `number`.
    pub(super) fn track(&mut self, message: &mut ExaminedMessage, number: u64) -> Novelty {
        let origin = &mut message.origin;
        let sequel = message.sequel.as_ref();
        let is_wire = message.record_kind.is_none();
        let key = request_key(origin, origin.call_id.as_deref(), is_wire);
        let earlier = sequel.and_then(|sequel| self.sequels.get(sequel_key(sequel, origin)));
        match &message.call_part {
            CallPart::Call { identity, .. } => {
                let is_retry = earlier.is_some() && sequel == Some(&Sequel::Input);
                origin.call_number = Some(match identity {
                    Some(identity) => self.number_record(identity, message.record_scope, number),
                    None => number,
                });
                self.add_request(key, origin);
                if is_retry {
                    return Novelty::Retry;
                }
                if origin.call_number == Some(number) {
                    return Novelty::NewCall;
                }
            }
            CallPart::Answer { .. } => {
                if is_wire {
                    self.answer_on_wire(key, origin);
                } else {
                    self.answer_in_record(key, origin);
                }
                if let Some(sequel) = sequel
                    && origin.call_number.is_some()
                {
                    self.sequels
                        .insert(sequel_key(sequel, origin), Request::of(origin));
                }
            }
            CallPart::OtherRequest => {
                if let Some(call) = earlier {
                    call.claim(origin);
                }
                self.add_request(key, origin);
            }
            CallPart::None => {
                if let Some(call) = earlier {
                    call.claim(origin);
                } else if !is_wire
                    && origin.call_id.is_some()
                    && let Some(requests) = self.requests.get(key)
                    && let Some(request) = requests.waiting.last().or(requests.answered.as_ref())
                {
                    // An agent's other records of a call, such as its progress, may not name the
                    // tool.
                    request.fill_names(origin);
                }
            }
        }
        Novelty::Known
    }

    /// Takes back a call of an earlier process, which waits for its answer under this `key`.
    pub(super) fn restore(&mut self, key: u64, number: u64, tool: Option<String>) {
        let origin = Origin {
            call_number: Some(number),
            tool,
            ..Origin::default()
        };
        self.add_request(key, &origin);
    }

    /// Whether an agent's call with this id has had no answer.
    pub(super) fn is_waiting(&self, id: Option<&str>) -> bool {
        let requests = self.requests.get(agent_request_key(id));
        requests.is_some_and(|requests| !requests.waiting.is_empty())
    }

    /// The number of the call that an agent's record tells of, which is `new` if that call is.
    fn number_record(&mut self, identity: &CallIdentity, scope: u64, new: u64) -> u64 {
        let records = self.records.entry(hash((identity.key, scope)));
        if records.add(identity) {
            records.latest_number = new;
        }
        records.latest_number
    }

    fn add_request(&mut self, key: u64, origin: &Origin) {
        let waiting = &mut self.requests.entry(key).waiting;
        // A further record of a call takes the place of the earlier one.
        if origin.call_number.is_some() {
            waiting.retain(|request| request.call_number != origin.call_number);
        }
        if waiting.len() == MAX_WAITING {
            waiting.remove(0);
        }
        waiting.push(Request::of(origin));
    }

    fn answer_on_wire(&mut self, key: u64, origin: &mut Origin) {
        // Some gateways log a request before they number it.
        let key = if self.requests.get(key).is_some() {
            key
        } else {
            request_key(origin, None, true)
        };
        let requests = self.requests.entry(key);
        if let Some(request) = requests.take_for(origin) {
            request.claim(origin);
        }
        if requests.waiting.is_empty() {
            self.requests.remove(key);
        }
    }

    fn answer_in_record(&mut self, key: u64, origin: &mut Origin) {
        // A saved result has the name of its file for an id.
        if let Some(name) = origin.call_id.clone()
            && let Some(call) = self
                .sequels
                .get(sequel_key(&Sequel::SavedResult(name), origin))
        {
            call.claim(origin);
            origin.call_id.clone_from(&call.call_id);
            return;
        }
        let requests = self.requests.entry(key);
        if let Some(request) = requests.take_for(origin).or(requests.answered.take()) {
            request.claim(origin);
        }
        requests.answered = Some(Request::of(origin));
    }
}

fn request_key(origin: &Origin, id: Option<&str>, is_wire: bool) -> u64 {
    if is_wire {
        hash((id, origin.server.as_deref()))
    } else {
        agent_request_key(id)
    }
}

/// An agent's ids are unique across servers, and only some of its records name one.
pub(super) fn agent_request_key(id: Option<&str>) -> u64 {
    hash((id, None::<&str>))
}

fn sequel_key(sequel: &Sequel, origin: &Origin) -> u64 {
    match sequel {
        Sequel::Task(_) => hash((sequel, &origin.server)),
        Sequel::Input => hash((sequel, &origin.server, &origin.tool)),
        Sequel::SavedResult(_) => hash(sequel),
    }
}

impl Requests {
    /// Takes the request that an answer is for. With no id, its tool must be the same if it names
    /// one.
    fn take_for(&mut self, answer: &Origin) -> Option<Request> {
        let fits_any = answer.call_id.is_some() || answer.tool.is_none();
        let latest = self
            .waiting
            .iter()
            .rposition(|request| fits_any || request.tool == answer.tool)?;
        Some(self.waiting.remove(latest))
    }
}

/// The records that share one identity.
#[derive(Default)]
struct Records {
    /// How many calls they tell of.
    calls: u64,
    latest_number: u64,
    /// How many there were of each kind. A kind with more than `calls` shows one more call.
    by_kind: Vec<(RecordKind, u64)>,
    latest_span: Option<u64>,
}

impl Records {
    /// Notes a record, and returns whether it tells of one more call.
    fn add(&mut self, record: &CallIdentity) -> bool {
        let is_same_span = record.span.is_some() && record.span == self.latest_span;
        self.latest_span = record.span.or(self.latest_span);
        let mut calls = 1;
        if record.record_kind != RecordKind::Echo && !is_same_span {
            let mut by_kind = self.by_kind.iter_mut();
            if let Some((_, count)) = by_kind.find(|(kind, _)| *kind == record.record_kind) {
                *count += 1;
                calls = *count;
            } else if self.by_kind.len() < MAX_RECORD_KINDS {
                self.by_kind.push((record.record_kind, 1));
            }
        }
        let is_new = calls > self.calls;
        self.calls = self.calls.max(calls);
        is_new
    }
}
