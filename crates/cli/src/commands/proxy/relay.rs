//! What becomes of each line: it is judged and recorded, and then forwarded, or answered in the other end's name.

use std::borrow::Cow;
use std::mem::replace;

use atrx_logs::{Decision, Judge, Limits, WireKind, WireLine, WireMessage};
use serde_json::json;

use super::record::{Labels, Record};
use crate::{live, output, safe};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Direction {
    ToServer,
    ToClient,
}

#[derive(Clone, Copy)]
pub(super) struct Mode {
    pub(super) has_policy: bool,
    pub(super) is_blocking: bool,
    pub(super) is_monitor: bool,
}

/// Lines, each with its ending, or empty.
#[derive(Default)]
pub(super) struct Outcome {
    /// What goes on in place of the line, if that is not to be forwarded as it is.
    pub(super) instead: Option<String>,
    /// What goes back to its sender.
    pub(super) reply: String,
}

pub(super) struct Relay {
    judge: Judge<'static>,
    mode: Mode,
    labels: Labels,
    record: Option<Record>,
    messages: u64,
    has_answered: bool,
}

impl Relay {
    pub(super) fn new(judge: Judge<'static>, mode: Mode, labels: Labels, record: Option<Record>) -> Self {
        Self { judge, mode, labels, record, messages: 0, has_answered: false }
    }

    pub(super) fn pass(&mut self, direction: Direction, line: &[u8]) -> Outcome {
        let WireLine { is_batch, messages } = WireLine::read(line, Limits::default());
        let (mut onward, mut replies, mut is_changed) = (Vec::new(), Vec::new(), false);
        for message in messages {
            let Some(reason) = self.refusal(direction, &message) else {
                onward.push(message.text);
                continue;
            };
            is_changed = true;
            let is_answer = is_answer(direction, &message);
            let to_client = (direction == Direction::ToClient) == is_answer;
            let Some(answer) = answer(&message, &reason, to_client) else { continue };
            let way = if to_client { Direction::ToClient } else { Direction::ToServer };
            self.append(self.labels.wrap(way, &answer), Some("answered"));
            if is_answer { &mut onward } else { &mut replies }.push(answer.into());
        }
        let line = |texts: &[Cow<'_, str>]| match texts {
            [] => String::new(),
            _ if is_batch => format!("[{}]\n", texts.join(",")),
            _ => format!("{}\n", texts[0]),
        };
        Outcome { instead: is_changed.then(|| line(&onward)), reply: line(&replies) }
    }

    /// Judges, reports and records a message. Returns the reason, if it is to go no further.
    fn refusal(&mut self, direction: Direction, message: &WireMessage<'_>) -> Option<String> {
        // Only its first answer names a server, which could otherwise shed its earlier definitions.
        if direction == Direction::ToClient
            && is_answer(direction, message)
            && !replace(&mut self.has_answered, true)
            && let Some(name) = &message.server
        {
            self.labels.server.clone_from(name);
        }
        let entry = match message.fault {
            None => self.labels.wrap(direction, &message.text),
            Some(_) => self.labels.wrap(direction, &json!(message.text).to_string()),
        };
        self.messages += 1;
        let copy = self.record.is_some().then(|| entry.clone());
        let decision = self.judge.decide_record(self.messages, entry, message.fault.clone());
        let Mode { has_policy, is_blocking, is_monitor } = self.mode;
        let objects =
            !decision.is_allowed() && (is_blocking || has_policy && direction == Direction::ToServer);
        let is_refused = objects && !is_monitor;
        report(
            direction,
            message,
            &decision,
            objects.then_some(if is_monitor { "would refuse" } else { "refused" }),
        );
        copy.into_iter().for_each(|entry| self.append(entry, is_refused.then_some("refused")));
        is_refused.then(|| format!("atrx refused this message.\n{}", live::reasons(&decision).join("\n")))
    }

    fn append(&mut self, entry: String, action: Option<&str>) {
        if let Some(record) = &mut self.record {
            record.append(entry, action);
        }
    }

    /// Whether the record, if any, has every message.
    pub(super) fn close(&mut self) -> bool {
        self.record.take().is_none_or(Record::close)
    }
}

/// What a server sends with an id and no method is taken for an answer, however broken.
fn is_answer(direction: Direction, message: &WireMessage<'_>) -> bool {
    match message.kind {
        WireKind::Call | WireKind::Request => false,
        WireKind::Unknown => direction == Direction::ToClient && message.id.is_some(),
        WireKind::ToolResult | WireKind::ToolList | WireKind::Response => true,
    }
}

/// Tells the user on standard error, which clients keep in their logs.
fn report(direction: Direction, message: &WireMessage<'_>, decision: &Decision, verb: Option<&str>) {
    let refusals =
        verb.into_iter().flat_map(|verb| live::reasons(decision).into_iter().map(move |it| (verb, it)));
    let blocks_on_rules = verb.is_some() && decision.violations.iter().any(|it| it.policy == "rules");
    let findings = decision.rule_notes().filter(|_| !blocks_on_rules).map(|note| ("flagged", note));
    for (verb, reason) in refusals.chain(findings) {
        let sender = if direction == Direction::ToServer { "client" } else { "server" };
        let id = message.id.as_deref().map(|id| format!(" {}", safe::shortened(id, 60))).unwrap_or_default();
        output::note(format!("atrx: {verb} the {sender}'s message{id}: {}", safe::shortened(&reason, 1000)));
    }
}

/// What the end that waits is told in place of a refused message. A model sees a tool's error, but not the protocol's.
fn answer(message: &WireMessage<'_>, reason: &str, to_client: bool) -> Option<String> {
    const INVALID_REQUEST: i32 = -32600;
    // A client's line that is no notification gets an error, as it would from the server.
    let id = message.id.as_deref().or((to_client && message.kind == WireKind::Unknown).then_some("null"))?;
    let mut result =
        json!({"resultType": "complete", "content": [{"type": "text", "text": reason}], "isError": true});
    let (key, body) = match message.kind {
        WireKind::Call | WireKind::ToolResult if to_client => ("result", result),
        WireKind::ToolList if to_client => {
            result["tools"] = json!([]);
            ("result", result)
        }
        _ => ("error", json!({"code": INVALID_REQUEST, "message": reason})),
    };
    Some(format!(r#"{{"jsonrpc":"2.0","id":{id},"{key}":{body}}}"#))
}
