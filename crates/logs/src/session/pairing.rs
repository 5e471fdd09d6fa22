//! Remembers an input's calls, so that a finding in a result can name its tool, and so that a call that
//! an agent records twice is reported once.

use std::collections::HashMap;
use std::hash::{BuildHasher, RandomState};

use atrx_engine::EventKind;
use atrx_traffic::{Message, RecordKind, Role, SpanForm};

use super::recent::{REMEMBERED, Recent};
use crate::Finding;

/// A message's part in a call, under a key made of its call id, session and server.
pub(crate) enum CallLink {
    Request {
        key: String,
        tool: Option<String>,
    },
    Response {
        key: String,
    },
    /// In an agent's record, where ids are unique across servers and only some records name the tool.
    Recorded {
        key: Option<String>,
        record_kind: RecordKind,
        names: Names,
    },
}

#[derive(Default, Clone)]
pub(crate) struct Names {
    tool: Option<String>,
    server: Option<String>,
}

impl CallLink {
    pub(crate) fn of(message: &Message<'_>) -> Option<Self> {
        let context = &message.context;
        let [session, server] =
            [&context.session, &context.server].map(|label| label.as_deref().unwrap_or(""));
        let (id, tool) = (context.call_id.as_deref(), || context.tool.as_deref().map(str::to_owned));
        let of_span =
            context.span_form.map(|form| RecordKind::History { has_own_ids: form != SpanForm::Chat });
        if let Some(record_kind) = context.record_kind.or(of_span) {
            let names = Names { tool: tool(), server: context.server.as_deref().map(str::to_owned) };
            return Some(Self::Recorded {
                key: id.map(|id| [id, "\0", session].concat()),
                record_kind,
                names,
            });
        }
        let key = [id?, "\0", session, "\0", server].concat();
        match message.role {
            Role::Request => Some(Self::Request { key, tool: tool() }),
            Role::Response => Some(Self::Response { key }),
            Role::Other => None,
        }
    }
}

#[derive(Default)]
pub(super) struct Pairing {
    /// Each side numbers its own requests, and ids restart, so the latest request with a key is answered first.
    open: HashMap<String, Vec<Option<String>>>,
    count: usize,
    recorded: Recent<String, Names>,
    /// The kind of record in which each match was first reported.
    reported: Recent<u64, Option<RecordKind>>,
    hasher: RandomState,
}

impl Pairing {
    /// Notes a message, gives its findings the names that its call had, and drops those already reported.
    pub(super) fn follow(&mut self, link: CallLink, findings: &mut Vec<Finding>) {
        let mut names = Names::default();
        match link {
            CallLink::Request { key, tool } => self.ask(key, tool),
            CallLink::Response { key } => names.tool = self.answer(key),
            CallLink::Recorded { key, record_kind, names: own } => {
                findings.retain(|finding| self.is_news(key.as_deref(), record_kind, finding));
                names = key.map(|key| self.record(key, own)).unwrap_or_default();
            }
        }
        for finding in findings {
            finding.tool = finding.tool.take().or_else(|| names.tool.clone());
            finding.server = finding.server.take().or_else(|| names.server.clone());
        }
    }

    /// An agent's ids mean nothing in its next session.
    pub(super) fn forget_records(&mut self) {
        (self.recorded, self.reported) = Default::default();
    }

    fn ask(&mut self, key: String, tool: Option<String>) {
        if self.count == REMEMBERED {
            (self.open, self.count) = Default::default();
        }
        self.count += 1;
        self.open.entry(key).or_default().push(tool);
    }

    fn answer(&mut self, key: String) -> Option<String> {
        let mut waiting = self.open.remove(&key)?;
        self.count -= 1;
        let tool = waiting.pop()?;
        if !waiting.is_empty() {
            self.open.insert(key, waiting);
        }
        tool
    }

    fn record(&mut self, key: String, own: Names) -> Names {
        let known = self.recorded.recall(key);
        if own.tool.is_some() {
            *known = own;
        }
        known.clone()
    }

    /// Every record is scanned, since two of one call may differ. Only the same match in another kind
    /// of record is a repeat: in the same kind, the id has been used again.
    fn is_news(&mut self, key: Option<&str>, record_kind: RecordKind, finding: &Finding) -> bool {
        if let RecordKind::History { has_own_ids } = record_kind {
            // A history is told apart by its payloads, since its ids may be missing or used again. Where
            // two kinds of record have ids of their own, the second only repeats the first.
            let payload = (&finding.fingerprint, &finding.session, finding.subject.kind, finding.suppressed);
            let first_kind = *self.reported.recall(self.hasher.hash_one(payload)).get_or_insert(record_kind);
            let seen = self.reported.recall(self.hasher.hash_one((payload, key))).replace(record_kind);
            if first_kind != record_kind || (seen.is_some() && !(has_own_ids && key.is_none())) {
                return false;
            }
        }
        let subject = &finding.subject;
        let is_speech = matches!(subject.kind, Some(EventKind::LlmInput | EventKind::LlmOutput));
        let Some(key) = key.or(is_speech.then_some(&subject.content_hash)) else { return true };
        let matched = finding.excerpt.as_ref().map(|excerpt| excerpt.quote.identity());
        let is_call = subject.kind == Some(EventKind::ToolCall);
        let identity = self.hasher.hash_one((key, &finding.rule.id, is_call, matched, finding.suppressed));
        match self.reported.recall(identity) {
            Some(first) => *first == record_kind && record_kind != RecordKind::Echo,
            unseen => unseen.replace(record_kind).is_none(),
        }
    }
}
