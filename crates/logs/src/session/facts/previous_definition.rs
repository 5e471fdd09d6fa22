//! `session.previous_definition`: what a tool's definition was before it changed.

use std::collections::BTreeSet;
use std::sync::Arc;

use atrx_engine::Fact;
use atrx_traffic::{OwnedPart, PayloadForm};
use serde_json::Value;

use super::group::{EarlierMessage, FactGroup, run_rules};
use crate::fingerprint::hash;
use crate::session::bounded::{Bounded, Evictable};
use crate::session::current::CurrentMessage;
use crate::session::payload::ToolPayload;

/// The latest definition of each tool of each server.
#[derive(Default)]
pub(super) struct Definitions {
    latest: Bounded<Definition>,
}

struct Definition {
    file: Arc<str>,
    line: u64,
    text: String,
    json: String,
}

impl Evictable for Definition {
    const MAX_KEYS: usize = 8192;
    const MAX_BYTES: usize = 8 << 20;

    fn bytes(&self) -> usize {
        192 + self.text.len() + self.json.len()
    }

    fn messages(&self) -> usize {
        1
    }
}

impl Definitions {
    /// Runs the rules on a definition, with the one before it if that differs, and remembers it.
    ///
    /// Where the log names no server, two in one session are told apart by the hash of the name
    /// that each gave itself.
    pub(super) fn add(
        &mut self,
        message: &mut CurrentMessage<'_>,
        payload: &ToolPayload,
        server_name: u64,
    ) {
        let origin = message.origin;
        let new = &payload.part;
        let key = match &origin.server {
            Some(server) => hash((server, &new.tool)),
            None => hash((&origin.file, &origin.session, server_name, &new.tool)),
        };
        let previous = self.latest.take(key);
        let changed_from = previous.filter(|old| !old.is_same_as(new, message.is_wire));
        match &changed_from {
            None => run_rules(message, payload, &new.text, &[], &[]),
            Some(old) => {
                let own_text = from_change(&new.text, &old.text);
                run_rules(message, payload, own_text, &[old.facts(new)], &[]);
            }
        }

        // The client never sees a change that is blocked, so it is a change again when it comes
        // next.
        let is_blocked = message.plan.is_blocking && !message.findings.is_empty();
        let latest = match changed_from {
            Some(old) if is_blocked => old,
            _ => Definition {
                file: origin.file.clone(),
                line: payload.line,
                text: new.text.clone(),
                json: new.json.clone(),
            },
        };
        self.latest
            .put(key, latest, &mut message.summary.sessions.evicted);
    }
}

impl Definition {
    fn is_same_as(&self, new: &OwnedPart, is_wire: bool) -> bool {
        if self.json == new.json {
            return true;
        }
        // Servers write an object's keys in any order.
        let parse = |json: &str| serde_json::from_str::<Value>(json).ok();
        if let Some(old) = parse(&self.json)
            && Some(old) == parse(&new.json)
        {
            return true;
        }
        // An agent records one definition in the wrapping of each API that it passes through.
        !is_wire && BTreeSet::from_iter(self.text.lines()) == BTreeSet::from_iter(new.text.lines())
    }

    fn facts<'m>(&'m self, new: &'m OwnedPart) -> FactGroup<'m> {
        let earlier = EarlierMessage {
            file: &self.file,
            line: self.line,
            form: PayloadForm::Definition,
            tool: Some(&new.tool),
            text: from_change(&self.text, &new.text).into(),
        };
        FactGroup {
            texts: vec![(Fact::PreviousDefinition, self.text.clone())],
            evidence: vec![earlier],
            ..FactGroup::default()
        }
    }
}

/// `text` from a little before the place where it first differs from `other`.
fn from_change<'t>(text: &'t str, other: &str) -> &'t str {
    let same = text
        .bytes()
        .zip(other.bytes())
        .take_while(|(a, b)| a == b)
        .count();
    let before = &text[..text.floor_char_boundary(same.saturating_sub(60))];
    &text[before.rfind(char::is_whitespace).unwrap_or(before.len())..]
}
