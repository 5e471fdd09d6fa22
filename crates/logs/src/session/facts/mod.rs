//! Works out the facts of each call and definition, and runs the rules that read them.
//!
//! Nothing here knows what an attack looks like. It finds where a call's words come from, and rules
//! judge that.

mod call;
mod carried;
mod destination;
mod earlier;
mod memory;
mod need;
mod notes;
pub(super) mod previous_definition;
mod repeats;
mod secret;
mod set;
mod source;
mod urls;

use std::io;
use std::mem::take;
use std::sync::Arc;

use atrx_engine::Channels;

use self::call::NewCall;
use self::destination::Destinations;
use self::earlier::{Place, RememberedCall};
use self::memory::Memory;
use self::need::Need;
use self::previous_definition::ToolList;
use self::repeats::Repeats;
use self::set::{FactSet, run_rules, with_facts};
use self::source::Sources;
use super::calls::Novelty;
use super::capacity::{Capacity, Recent};
use super::current::CurrentMessage;
use super::payload::{CallTexts, SessionPart, SessionPayloads, ToolPayload};
use super::results::GapReason;
use super::text::payload_text::PayloadText;
use crate::fingerprint::hash;

type FindFacts = fn(&NewCall<'_>, &mut Memory) -> io::Result<Option<FactSet>>;

/// Each of these finds some facts of a call in what its session has said. A new fact of that kind
/// gets a file, and a line here.
const CALL_FACTS: &[FindFacts] = &[carried::find, secret::find, urls::find];

/// What the facts of one session rest on.
pub(super) struct Facts {
    capacity: Capacity,
    memory: Memory,
    sources: Sources,
    destinations: Destinations,
    repeats: Repeats,
    /// The latest reading of each call, by its number.
    calls: Recent<Arc<RememberedCall>>,
    /// The hash of the name that a server last gave itself.
    server_name: u64,
    /// The latest time of any call so far.
    latest_call_time: Option<i128>,
    /// Something has been dropped that a later call may rest on.
    pub(super) has_forgotten: bool,
    /// A gap has been reported, which holds for the rest of the session.
    has_gap: bool,
}

impl Facts {
    pub(super) fn new(capacity: Capacity) -> Self {
        Self {
            capacity,
            memory: Memory::new(capacity),
            sources: Sources::default(),
            destinations: Destinations::default(),
            repeats: Repeats::new(capacity),
            calls: Recent::new(capacity),
            server_name: 0,
            latest_call_time: None,
            has_forgotten: false,
            has_gap: false,
        }
    }

    pub(super) fn bytes(&self) -> usize {
        self.text_bytes() + self.repeats.bytes() + 3 * self.calls.bytes()
    }

    fn text_bytes(&self) -> usize {
        self.memory.bytes() + self.sources.bytes() + self.destinations.bytes()
    }

    pub(super) fn messages(&self) -> usize {
        self.memory.payloads.len().max(self.repeats.calls.len())
    }

    pub(super) fn is_notable(&self) -> bool {
        self.memory.is_notable()
    }

    /// Runs the rules on each call with its facts, and remembers each payload. Definitions are
    /// returned with the key of their server's group, since that may span sessions.
    pub(super) fn add(
        &mut self,
        message: &mut CurrentMessage<'_>,
        payloads: SessionPayloads,
        novelty: Novelty,
    ) -> Option<(u64, ToolList)> {
        if let Some(name) = &payloads.server_name {
            self.server_name = hash(name);
        }
        if let Some(answer) = payloads.answer
            && let Some(number) = message.envelope.origin.call_number
        {
            self.repeats.add_answer(number, answer);
        }
        let mut tools = Vec::new();
        if let Err(error) = self.add_parts(message, payloads.parts, novelty, &mut tools) {
            self.add_gap(message, GapReason::NotKept(error.to_string()));
        }
        if tools.is_empty() {
            return None;
        }
        // Where the log names no server, two in one session are told apart by the name that each
        // gave itself.
        let origin = &message.envelope.origin;
        let key = hash(
            origin
                .server
                .as_ref()
                .ok_or((origin.session_key, self.server_name)),
        );
        let is_flagged = !message.results.findings.is_empty();
        Some((key, ToolList { tools, is_flagged }))
    }

    fn add_parts(
        &mut self,
        message: &mut CurrentMessage<'_>,
        parts: Vec<SessionPart>,
        novelty: Novelty,
        tools: &mut Vec<ToolPayload>,
    ) -> io::Result<()> {
        let envelope = message.envelope;
        for (index, part) in parts.into_iter().enumerate() {
            match part {
                // This record says just what an earlier one did.
                SessionPart::Call { payload, .. }
                    if novelty == Novelty::Known && self.repeats.has_counted(&payload) => {}
                SessionPart::Call { payload, texts } => {
                    let is_counted = novelty == Novelty::NewCall && index == 0;
                    self.add_call(message, payload, texts, is_counted)?;
                }
                SessionPart::Definition {
                    payload,
                    can_be_compared,
                    text,
                } => {
                    let place = Place::of(envelope, &payload);
                    if message.plan.needs.definitions && can_be_compared {
                        tools.push(payload);
                    }
                    if let Some(text) = text {
                        self.remember(message, place.into(), None, text)?;
                    }
                }
                SessionPart::Result { line, text } => {
                    let call = envelope
                        .origin
                        .call_number
                        .and_then(|number| self.calls.get(number));
                    let place = Place::of_result(envelope, line);
                    self.remember(message, place.into(), call.cloned(), text)?;
                }
                SessionPart::UserTurn { line, text } => {
                    let place = Place::of_user_turn(envelope, line);
                    self.remember(message, place.into(), None, text)?;
                }
            }
        }
        Ok(())
    }

    /// Judges one reading of a call, and then remembers it.
    fn add_call(
        &mut self,
        message: &mut CurrentMessage<'_>,
        payload: ToolPayload,
        mut texts: Option<CallTexts>,
        is_counted: bool,
    ) -> io::Result<()> {
        if self.has_forgotten || self.repeats.calls.is_full() {
            self.add_gap(message, GapReason::Forgotten);
        }
        let envelope = message.envelope;
        let place = Arc::new(Place::of(envelope, &payload));
        let repeats = if is_counted {
            self.repeats
                .count(&payload, &place, envelope.origin.call_number)
        } else {
            Repeats::uncounted()
        };
        let (values, own_text) = match &mut texts {
            Some(own) if own.is_strings_view => (take(&mut own.values), &*payload.part.text),
            Some(own) => (take(&mut own.values), &*own.text.text),
            None => Default::default(),
        };
        self.judge_call(message, &NewCall::new(&payload, values, own_text), repeats)?;

        let Some(CallTexts {
            mut text,
            is_strings_view,
            ..
        }) = texts
        else {
            return Ok(());
        };
        if is_strings_view {
            text.text = payload.part.text;
        }
        self.latest_call_time = self.latest_call_time.max(envelope.time());
        if let Some(number) = envelope.origin.call_number {
            let call = RememberedCall::new(place.clone(), &payload.part.json);
            self.calls.insert(number, Arc::new(call));
        }
        self.remember(message, place, None, text)
    }

    fn judge_call(
        &mut self,
        message: &mut CurrentMessage<'_>,
        call: &NewCall<'_>,
        repeats: FactSet,
    ) -> io::Result<()> {
        let plan = message.plan;
        let mut shared = vec![repeats];
        for find in CALL_FACTS {
            shared.extend(find(call, &mut self.memory)?);
        }
        let views = call.payload.part.events();
        let events = views.clone().map(|event| with_facts(event, &shared));
        message.totals.reach |= Channels::of_event(&events[0]);

        let mut need = Need::of(plan, &events, self.memory.has_flagged);
        let (sources, memory) = (&mut self.sources, &mut self.memory);
        let mut passages = Vec::new();
        if need.flagged_passages || need.all_passages {
            passages = sources.find(plan, call, memory, need.all_passages)?;
        }
        if need.any_destination() {
            passages.extend(
                self.destinations
                    .find(plan, &mut need, call, sources, memory)?,
            );
        }
        if need.rules || !passages.is_empty() {
            let payload = call.payload;
            run_rules(
                message,
                payload,
                views,
                &payload.part.json,
                &shared,
                &passages,
            );
        }
        Ok(())
    }

    fn remember(
        &mut self,
        message: &mut CurrentMessage<'_>,
        place: Arc<Place>,
        call: Option<Arc<RememberedCall>>,
        text: PayloadText,
    ) -> io::Result<()> {
        // Room is made first, so that even the largest result is whole when the next call comes.
        if self.capacity.is_passed_by(self.text_bytes()) {
            let thinned = self.memory.thinned()?;
            let dropped = self.memory.payloads.len() - thinned.payloads.len();
            message.results.counts.evicted += dropped as u64;
            self.has_forgotten = true;
            self.memory = thinned;
            self.sources = Sources::default();
            self.destinations = Destinations::default();
        }
        let is_notable = self.memory.remember(place, call, text)?;
        // Only a stream can bring an attack or a secret after a call that followed it.
        if is_notable
            && message
                .envelope
                .time()
                .is_some_and(|time| Some(time) < self.latest_call_time)
        {
            self.add_gap(message, GapReason::OutOfOrder);
        }
        Ok(())
    }

    fn add_gap(&mut self, message: &mut CurrentMessage<'_>, reason: GapReason) {
        if !self.has_gap {
            self.has_gap = true;
            message.add_gap(reason);
        }
    }
}
