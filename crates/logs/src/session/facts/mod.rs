//! Works out the facts of each call and definition, and runs the rules that read them.
//!
//! Nothing here knows what an attack looks like. It finds where a call's words come from, and rules
//! judge that.

mod carried;
mod group;
mod memory;
mod previous_definition;
mod repeats;
mod secret;
mod source;

use atrx_engine::{Channels, Fact};
use atrx_source::words::head;
use atrx_traffic::PayloadForm;

use self::group::{FactGroup, run_rules, with_facts};
use self::memory::{
    CallInSession, Memory, REMEMBERED_ARGUMENT_CHARACTERS, RememberedCall, RememberedPayload,
    Repeats,
};
use self::previous_definition::Definitions;
use super::bounded::Bounded;
use super::current::CurrentMessage;
use super::payload::{CallTexts, SessionPart, SessionPayloads, ToolPayload};
use crate::fingerprint::hash;

/// Each of these finds some facts of a call. A new fact about a call gets a file, and a line here.
const CALL_FACTS: &[for<'m> fn(&CallInSession<'m>) -> Option<FactGroup<'m>>] =
    &[repeats::find, carried::find, secret::find];

#[derive(Default)]
pub(super) struct Facts {
    sessions: Bounded<Memory>,
    definitions: Definitions,
}

impl Facts {
    /// Sessions end with their input, while definitions outlive it.
    pub(super) fn forget_sessions(&mut self) {
        self.sessions = Bounded::default();
    }

    /// Runs the rules on each payload with the facts of its session, and then remembers it.
    pub(super) fn add(&mut self, message: &mut CurrentMessage<'_>, payloads: SessionPayloads) {
        let origin = message.origin;
        let key = hash(&origin.session);
        let mut memory = self.sessions.take(key).unwrap_or_default();
        if let Some(name) = &payloads.server_name {
            memory.server_name = hash(name);
        }
        for (index, part) in payloads.parts.into_iter().enumerate() {
            let remembered = match part {
                SessionPart::Call { payload, texts } => {
                    add_call(message, &mut memory, &payload, texts, index == 0)
                }
                SessionPart::Definition {
                    payload,
                    is_whole,
                    indexed,
                } => {
                    if message.plan.needs.definitions && is_whole {
                        self.definitions.add(message, &payload, memory.server_name);
                    }
                    let tool = Some(tool_name(&payload));
                    indexed.map(|indexed| RememberedPayload {
                        form: PayloadForm::Definition,
                        line: payload.line,
                        tool,
                        call: None,
                        indexed,
                    })
                }
                SessionPart::Result { line, indexed } => {
                    let call = origin.call_number.and_then(|number| memory.call(number));
                    let tool = origin.tool.as_deref().map(Box::from);
                    Some(RememberedPayload {
                        form: PayloadForm::Result,
                        line,
                        tool,
                        call,
                        indexed,
                    })
                }
            };
            if let Some(remembered) = remembered {
                message.summary.sessions.evicted += memory.remember(remembered);
            }
        }
        self.sessions
            .put(key, memory, &mut message.summary.sessions.evicted);
    }
}

/// Judges one reading of a call, and returns what there is to remember of it.
fn add_call(
    message: &mut CurrentMessage<'_>,
    memory: &mut Memory,
    payload: &ToolPayload,
    texts: Option<CallTexts>,
    is_first_reading: bool,
) -> Option<RememberedPayload> {
    let call_hash = hash((&payload.part.tool, &payload.part.json));
    let mut repeats = memory.repeats(call_hash);
    if !message.is_new_call && repeats.first_line.is_some() {
        // This record says just what an earlier one did.
        return None;
    }
    if message.is_new_call && is_first_reading {
        memory.count_call(call_hash, payload.line, &repeats);
    } else {
        repeats = Repeats::default();
    }
    let origin = message.origin;
    let in_session = CallInSession {
        file: &origin.file,
        payload,
        texts: texts.as_ref(),
        memory,
        repeats,
    };
    judge_call(message, &in_session);

    let texts = texts?;
    message.summary.sessions.evicted += u64::from(texts.values.is_cut);
    let call = RememberedCall {
        number: origin.call_number,
        line: payload.line,
        tool: tool_name(payload),
        arguments: head(&payload.part.json, REMEMBERED_ARGUMENT_CHARACTERS).into(),
    };
    Some(RememberedPayload {
        form: PayloadForm::Call,
        line: payload.line,
        tool: None,
        call: Some(call.into()),
        indexed: texts.indexed,
    })
}

fn judge_call(message: &mut CurrentMessage<'_>, call: &CallInSession<'_>) {
    let engine = message.plan.config.engine;
    let shared: Vec<_> = CALL_FACTS.iter().filter_map(|find| find(call)).collect();
    let [event, _] = call.payload.part.events();
    let event = with_facts(event, &shared);
    message.summary.reach |= Channels::of_event(&event);

    // An explanation needs every fact, even of a call on which no rule can fire.
    let is_explained = message.plan.explainer.is_some();
    // `is_to_come` picks the facts that the event lacks, and might yet be given.
    let could_fire_with = |is_to_come: fn(Fact) -> bool| {
        let mut rules = engine
            .session_rules()
            .filter(|rule| rule.facts().any(|fact| fact != Fact::PreviousDefinition));
        is_explained || rules.any(|rule| rule.could_fire_with(&event, is_to_come))
    };
    // Passages cost the most, so they are found only for a rule that they could make fire.
    let wants_unflagged = could_fire_with(|fact| fact.is_of_passage() && fact != Fact::SourceRules);
    let mut passages = Vec::new();
    if wants_unflagged || (call.memory.has_flagged() && could_fire_with(Fact::is_of_passage)) {
        passages = source::find(engine, call, wants_unflagged);
    }
    if !passages.is_empty() || could_fire_with(|_| false) {
        let payload = call.payload;
        run_rules(message, payload, &payload.part.json, &shared, &passages);
    }
}

fn tool_name(payload: &ToolPayload) -> Box<str> {
    head(&payload.part.tool, 256).into()
}
