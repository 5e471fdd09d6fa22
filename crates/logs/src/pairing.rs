//! Remembers an input's calls, so that a finding in a result can name its tool, and so that a call that
//! an agent records twice is reported once.

use std::collections::HashMap;
use std::hash::{BuildHasher, RandomState};

use atrx_engine::EventKind;

use crate::finding::Finding;
use crate::message::{Message, Recording, Role};

/// The most calls or findings that are remembered. A long log would otherwise grow them without end.
const REMEMBERED: usize = 1 << 15;

/// A message's part in a call, under a key made of its call id, session and server.
pub(crate) enum Turn {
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
        recording: Recording,
        names: Names,
    },
    /// A header names the session of all that follows.
    Session(String),
}

#[derive(Default, Clone)]
pub(crate) struct Names {
    tool: Option<String>,
    server: Option<String>,
}

impl Turn {
    pub(crate) fn of(message: &Message<'_>) -> Option<Self> {
        let context = &message.context;
        let [session, server] =
            [&context.session, &context.server].map(|label| label.as_deref().unwrap_or(""));
        let (id, tool) = (context.call_id.as_deref(), || context.tool.as_deref().map(str::to_owned));
        if let Some(recording) = context.recording {
            let names = Names { tool: tool(), server: context.server.as_deref().map(str::to_owned) };
            return Some(Self::Recorded { key: id.map(|id| [id, "\0", session].concat()), recording, names });
        }
        let key = [id?, "\0", session, "\0", server].concat();
        match message.role {
            Role::Request => Some(Self::Request { key, tool: tool() }),
            Role::Response => Some(Self::Response { key }),
            Role::Other => None,
        }
    }
}

/// The calls of one input.
#[derive(Default)]
pub(crate) struct Calls {
    /// Each side numbers its own requests, and ids restart, so the latest request with a key is answered first.
    open: HashMap<String, Vec<Option<String>>>,
    count: usize,
    session: Option<String>,
    recorded: HashMap<String, Names>,
    /// The kind of record in which each match was first reported.
    reported: HashMap<u64, Recording>,
    hasher: RandomState,
}

impl Calls {
    /// Notes a turn, gives its findings what earlier turns knew, and drops those already reported.
    pub(crate) fn settle(&mut self, turn: Option<Turn>, findings: &mut Vec<Finding>) {
        let mut names = Names::default();
        match turn {
            None => {}
            Some(Turn::Session(id)) => {
                (self.recorded, self.reported) = Default::default();
                self.session = Some(id);
            }
            Some(Turn::Request { key, tool }) => self.ask(key, tool),
            Some(Turn::Response { key }) => names.tool = self.answer(key),
            Some(Turn::Recorded { key, recording, names: own }) => {
                findings.retain(|finding| self.is_news(key.as_deref(), recording, finding));
                names = key.map(|key| self.record(key, own)).unwrap_or_default();
            }
        }
        for finding in findings {
            finding.tool = finding.tool.take().or_else(|| names.tool.clone());
            finding.server = finding.server.take().or_else(|| names.server.clone());
            finding.session = finding.session.take().or_else(|| self.session.clone());
        }
    }

    /// The session that the latest header named.
    pub(crate) fn session(&self) -> Option<String> {
        self.session.clone()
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
        if self.recorded.len() == REMEMBERED {
            self.recorded.clear();
        }
        let known = self.recorded.entry(key).or_default();
        if own.tool.is_some() {
            *known = own;
        }
        known.clone()
    }

    /// Every record is scanned, since two of one call may differ. Only the same match in another kind
    /// of record is a repeat: in the same kind, the id has been used again.
    fn is_news(&mut self, key: Option<&str>, recording: Recording, finding: &Finding) -> bool {
        let subject = &finding.subject;
        let is_speech = matches!(subject.kind, Some(EventKind::LlmInput | EventKind::LlmOutput));
        let Some(key) = key.or(is_speech.then_some(&subject.content_hash)) else { return true };
        let matched = finding.excerpt.as_ref().map(|excerpt| &excerpt.matched);
        let is_call = subject.kind == Some(EventKind::ToolCall);
        let identity = self.hasher.hash_one((key, &finding.rule.id, is_call, matched, finding.suppressed));
        if self.reported.len() == REMEMBERED {
            self.reported.clear();
        }
        match self.reported.get(&identity) {
            Some(&first) => first == recording && recording != Recording::Echo,
            None => self.reported.insert(identity, recording).is_none(),
        }
    }
}
