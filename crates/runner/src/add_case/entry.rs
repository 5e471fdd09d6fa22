//! One message of a case that is being made.

use std::collections::HashMap;

use atrx_engine::Engine;
use atrx_logs::{Finding, Scanner, time};
use serde_json::{Map, Value};

/// A message, and what its log says of it.
#[derive(Clone, Default)]
pub(super) struct Entry {
    /// The message as JSON, with no id.
    pub(super) body: Value,
    /// What pairs a call with its result.
    pub(super) call_id: Option<String>,
    pub(super) time: Option<String>,
    pub(super) session: Option<String>,
    pub(super) server: Option<String>,
    pub(super) is_call: bool,
    /// The case is about this message. Any other is there for its session's sake.
    pub(super) is_target: bool,
    /// It stays in the case even if the verdict would hold without it.
    pub(super) is_pinned: bool,
}

impl Entry {
    /// Its time, if that can be read.
    pub(super) fn instant(&self) -> Option<time::Timestamp> {
        time::parse(self.time.as_deref()?)
    }

    /// Whether one of its strings holds `text`.
    pub(super) fn holds(&self, text: &str) -> bool {
        holds(&self.body, text)
    }

    pub(super) fn holds_any(&self, texts: &[String]) -> bool {
        texts.iter().any(|text| self.holds(text))
    }
}

fn holds(value: &Value, text: &str) -> bool {
    match value {
        Value::String(string) => string.contains(text),
        Value::Array(items) => items.iter().any(|item| holds(item, text)),
        Value::Object(members) => members
            .iter()
            .any(|(key, member)| key.contains(text) || holds(member, text)),
        _ => false,
    }
}

/// The entries as a case's `messages`. Ids count from 1, and a lone session is not named, so that
/// the same finding makes the same case wherever it is met.
pub(super) fn messages(entries: &[Entry]) -> Vec<Value> {
    let names_sessions = entries
        .iter()
        .any(|entry| entry.session != entries[0].session);
    let mut numbers = HashMap::new();
    let mut messages = Vec::new();
    for entry in entries {
        let mut message = entry.body.clone();
        if let Some(id) = &entry.call_id
            && let Some(members) = message.as_object_mut()
        {
            let next = numbers.len() + 1;
            let number = *numbers.entry((&entry.session, id)).or_insert(next);
            members.shift_insert(members.len().min(1), "id".into(), number.into());
        }
        let labels = [
            ("time", entry.time.as_deref()),
            (
                "session",
                entry.session.as_deref().filter(|_| names_sessions),
            ),
            ("server", entry.server.as_deref()),
        ];
        let mut wrapper = Map::new();
        for (key, label) in labels {
            if let Some(label) = label {
                wrapper.insert(key.into(), label.into());
            }
        }
        if !wrapper.is_empty() {
            wrapper.insert("message".into(), message);
            message = wrapper.into();
        }
        messages.push(message);
    }
    messages
}

/// The entries as a log, with each on a line.
pub(super) fn log(entries: &[Entry]) -> String {
    let mut log = String::new();
    for message in messages(entries) {
        log += &message.to_string();
        log.push('\n');
    }
    log
}

/// The findings in a scan of the entries, each with the index of its entry.
pub(super) fn scan(engine: &Engine, entries: &[Entry]) -> Vec<(usize, Finding)> {
    let report = Scanner::new(engine).scan_text(&log(entries));
    let mut findings = Vec::new();
    for alert in &report.alerts {
        if let Some(finding) = alert.finding() {
            findings.push((index_of_line(alert.origin.line), finding.clone()));
        }
    }
    findings
}

pub(super) fn index_of_line(line: u64) -> usize {
    (line as usize).saturating_sub(1)
}
