//! Where something is in a log, and what the log says of it.

use std::sync::Arc;

use atrx_secrets::Masker;
use atrx_source::words::head;
use atrx_traffic::{Context, Handled, Handling, time};
use serde::{Deserialize, Serialize};

use crate::fingerprint;
use crate::masking::mask_label;
use crate::pseudonyms::Pseudonyms;

/// A name or an id is cut to this length.
const MAX_LABEL_CHARACTERS: usize = 256;
const MAX_REASONS_CHARACTERS: usize = 6000;

/// The place of an alert or a call. Its labels are copied from the log, so they are hostile.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
pub struct Origin {
    /// The input's name.
    pub file: Arc<str>,
    /// The line, from 1, on which the payload starts. In a skill document it is that of the match.
    pub line: u64,
    /// The payload's JSON path, such as `$.result.tools[2]`. A skill document has none.
    pub path: Option<String>,
    /// The time, as the log wrote it.
    pub time: Option<String>,
    /// The session's id.
    pub session: Option<String>,
    /// The server's name.
    pub server: Option<String>,
    /// The tool that is called, defined or answering.
    pub tool: Option<String>,
    /// The id that the log gives to a call and its result.
    pub call_id: Option<String>,
    /// Who ran the agent.
    pub user: Option<String>,
    /// A hash of the session's id, or with none of the log's name. It groups alerts even where their
    /// ids are masked.
    pub session_key: u64,
    /// The number of the call that this is in or answers. Each call of a scan has a greater one
    /// than those that were listed before it.
    pub call_number: Option<u64>,
    /// What atrx's proxy or hook did with the message, unless that was simply to forward it.
    pub handling: Option<Handling>,
    /// Its reasons for that, one to a line.
    pub reasons: Option<String>,
    /// The hashes of the names of the tools that it was done to, if that is not the whole message.
    pub(crate) handled_tools: Vec<u64>,
}

/// A name or an id from the log, cut to length. An empty one counts as none.
pub(crate) fn label(written: Option<&str>) -> Option<String> {
    let text = written?;
    if text.is_empty() {
        return None;
    }
    Some(head(text, MAX_LABEL_CHARACTERS).to_owned())
}

impl Origin {
    pub(crate) fn new(file: &Arc<str>, line: u64, context: &Context<'_>) -> Self {
        Self {
            file: file.clone(),
            line,
            path: None,
            time: label(context.time.as_deref()),
            session: label(context.session.as_deref()),
            server: label(context.server.as_deref()),
            tool: label(context.tool.as_deref()),
            call_id: label(context.call_id.as_deref()),
            user: label(context.user.as_deref()),
            ..Self::default()
        }
    }

    pub(crate) fn set_handling(&mut self, handled: &Handled) {
        self.handling = Some(handled.handling);
        if !handled.reasons.is_empty() {
            let reasons = handled.reasons.join("\n");
            self.reasons = Some(head(&reasons, MAX_REASONS_CHARACTERS).to_owned());
        }
        let names = handled.tools.iter().map(|name| label(Some(name)));
        self.handled_tools = names.map(fingerprint::hash).collect();
    }

    /// The origin of one payload of this message, which may name a `tool` of its own.
    pub(crate) fn of_payload(&self, line: u64, path: &str, tool: Option<&str>) -> Self {
        let tool = label(tool).or_else(|| self.tool.clone());
        let is_whole = self.handled_tools.is_empty();
        let is_handled = is_whole || self.handled_tools.contains(&fingerprint::hash(&tool));
        Self {
            line,
            path: Some(path.to_owned()),
            tool,
            handling: self.handling.filter(|_| is_handled),
            // Those of a list may be for its other tools.
            reasons: self.reasons.clone().filter(|_| is_whole),
            handled_tools: Vec::new(),
            ..self.clone()
        }
    }

    /// Takes from its `message` what only earlier messages could tell.
    pub(crate) fn inherit(&mut self, message: &Self) {
        self.session.clone_from(&message.session);
        self.session_key = message.session_key;
        self.server.clone_from(&message.server);
        self.call_id.clone_from(&message.call_id);
        if self.tool.is_none() {
            self.tool.clone_from(&message.tool);
        }
        self.call_number = message.call_number;
    }

    /// `log` is the name that its file shares with its rotations.
    pub(crate) fn set_session_key(&mut self, log: &str) {
        self.session_key = fingerprint::hash(self.session.as_deref().ok_or(log));
    }

    /// A digest of the session's id and the time, which tells one occurrence of an alert from
    /// another.
    pub(crate) fn occurrence(&self) -> String {
        // An export may spell the same instant another way.
        let written = self.time.as_deref();
        let instant = written
            .and_then(time::parse)
            .map(|time| time.as_microsecond().to_string());
        let time = instant.as_deref().or(written);
        fingerprint::of_texts(&[
            self.session.as_deref().unwrap_or_default(),
            time.unwrap_or_default(),
        ])
    }

    pub(crate) fn mask(&mut self, masker: &Masker) {
        for label in self.labels() {
            mask_label(label, masker);
        }
    }

    /// What a redacted scan shows of this origin, which has not been masked yet. A mask would give
    /// several names one pseudonym.
    pub(crate) fn redacted(&self, pseudonyms: &Pseudonyms, masker: &Masker) -> Self {
        let mut shown = self.clone();
        for label in shown.labels() {
            *label = None;
        }
        shown.session = self.session.as_deref().map(|id| pseudonyms.session(id));
        shown.user = self.user.as_deref().map(|name| pseudonyms.user(name));
        // What a log gives as the time may be any text.
        shown.time = self.time.clone().filter(|text| time::parse(text).is_some());
        shown.tool.clone_from(&self.tool);
        mask_label(&mut shown.tool, masker);
        shown
    }

    /// These are all the fields that were copied from the input.
    fn labels(&mut self) -> [&mut Option<String>; 8] {
        [
            &mut self.path,
            &mut self.time,
            &mut self.session,
            &mut self.server,
            &mut self.tool,
            &mut self.call_id,
            &mut self.user,
            &mut self.reasons,
        ]
    }
}
