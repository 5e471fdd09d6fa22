//! Writes the notes of one message.

use std::io;

use atrx_secrets::Masker;

use super::calls::agent_request_key;
use super::journal::Journal;
use super::note::{Content, Note};
use super::payload::ToolPayload;
use super::state::Session;
use crate::call_part::CallPart;
use crate::message::ExaminedMessage;
use crate::origin::Origin;

/// What the notes need of a message, taken before its session uses it up.
pub(super) struct Outline {
    pub(super) origin: Origin,
    slot: u64,
    /// The hash of its tool and arguments, if it is a call.
    call_key: Option<u64>,
    is_answer: bool,
    answer_hash: Option<u64>,
    /// It knows the message's credentials.
    masker: Masker,
}

impl Outline {
    pub(super) fn of(message: &ExaminedMessage, slot: u64) -> Self {
        let payloads = message.payloads.as_ref();
        let call = payloads.and_then(|payloads| payloads.call());
        let mut masker = Masker::new(false);
        message.secrets.add_to(&mut masker);
        Self {
            origin: message.origin.clone(),
            slot,
            call_key: call.map(ToolPayload::key),
            is_answer: matches!(message.call_part, CallPart::Answer { .. }),
            answer_hash: payloads.and_then(|payloads| payloads.answer),
            masker,
        }
    }

    /// Saves all that the message has just added to its `session` and to `groups`.
    pub(super) fn save(
        &mut self,
        session: &Session,
        call_number: Option<u64>,
        groups: Vec<Content>,
        journal: &mut Journal,
    ) -> io::Result<()> {
        let mut contents = Vec::new();
        if let Some(key) = self.call_key {
            let request = agent_request_key(self.origin.call_id.as_deref());
            contents.push(Content::Call { request, key });
        }
        if self.is_answer
            && let Some(call) = call_number
        {
            let hash = self.answer_hash;
            contents.push(Content::Answer { call, hash });
        }
        let facts = &session.facts;
        contents.extend(facts.notes(self.slot, &mut self.masker, &journal.texts)?);
        contents.extend(groups);

        let notes = contents.into_iter().map(|content| Note {
            slot: self.slot,
            tool: self.origin.tool.clone(),
            content,
        });
        journal.append(&Vec::from_iter(notes))
    }
}
