//! What becomes of each line. It is decided and recorded, and then forwarded, or answered in the
//! other end's name.

use atrx_source::{Failure, words};
use atrx_traffic::{Context, Handling, WireKind, WireLine, WireMessage};
use serde_json::json;

use crate::decision::{Decision, Guard};
use crate::notice::{Notice, shortened};
use crate::record::{self, Direction, Entry, Record};

/// What every message of the run is marked with.
pub(super) struct Labels {
    pub(super) session: String,
    pub(super) server: String,
}

impl Labels {
    /// The context of a message that passes now. The rules and the record get the same one.
    fn context(&self) -> Context<'static> {
        Context {
            time: Some(record::now().into()),
            session: Some(self.session.clone().into()),
            server: Some(self.server.clone().into()),
            ..Context::default()
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Mode {
    pub(super) has_policy: bool,
    pub(super) is_blocking: bool,
    pub(super) is_monitor: bool,
}

/// What is to be written for one line that was read. Each text is empty, or a line with its ending.
pub(super) struct Routing {
    /// What goes on in place of the line, if that is not to be forwarded as it is.
    pub(super) replacement: Option<String>,
    /// What goes back to its sender.
    pub(super) reply: String,
}

pub(super) struct Relay {
    guard: Guard<'static>,
    mode: Mode,
    labels: Labels,
    record: Option<Record>,
    notify: fn(Notice),
    messages: u64,
    lost: u64,
    is_record_failing: bool,
    has_server_answered: bool,
}

impl Relay {
    pub(super) fn new(
        guard: Guard<'static>,
        mode: Mode,
        labels: Labels,
        record: Option<Record>,
        notify: fn(Notice),
    ) -> Self {
        Self {
            guard,
            mode,
            labels,
            record,
            notify,
            messages: 0,
            lost: 0,
            is_record_failing: false,
            has_server_answered: false,
        }
    }

    pub(super) fn route(&mut self, direction: Direction, line: &[u8]) -> Routing {
        WireLine::read(line, self.guard.limits(), |line| {
            self.route_messages(direction, &line)
        })
    }

    fn route_messages(&mut self, direction: Direction, line: &WireLine<'_>) -> Routing {
        let refusals: Vec<_> = line
            .messages
            .iter()
            .map(|message| self.check(direction, message))
            .collect();
        let mut onward = Vec::new();
        let mut replies = Vec::new();
        for (message, refusal) in line.messages.iter().zip(&refusals) {
            match refusal {
                None => onward.push(message.text),
                Some(Substitute::Dropped) => {}
                Some(Substitute::Replaced(answer)) => onward.push(answer),
                Some(Substitute::Answered(answer)) => replies.push(answer.as_str()),
            }
        }
        let is_changed = refusals.iter().any(Option::is_some);
        Routing {
            replacement: is_changed.then(|| join(&onward, line.is_batch)),
            reply: join(&replies, line.is_batch),
        }
    }

    /// Decides, reports and records a message.
    fn check(&mut self, direction: Direction, message: &WireMessage<'_>) -> Option<Substitute> {
        let is_answer = is_answer(direction, message);
        // Only its first answer names a server, which could otherwise shed its earlier definitions.
        if direction == Direction::ToClient && is_answer && !self.has_server_answered {
            self.has_server_answered = true;
            if let Some(name) = &message.server {
                self.labels.server.clone_from(name);
            }
        }
        self.messages += 1;
        let context = self.labels.context();
        let decision = self
            .guard
            .decide("the message", message.fault.clone(), |sink| {
                message.read(self.messages, &context, sink)
            });

        let Mode {
            has_policy,
            is_blocking,
            is_monitor,
        } = self.mode;
        let is_enforced = is_blocking || (has_policy && direction == Direction::ToServer);
        let objects = is_enforced && !decision.is_allowed();
        let is_refused = objects && !is_monitor;
        self.report(direction, message, &decision, objects);
        let handling = match (objects, is_monitor) {
            (false, _) => Handling::Forwarded,
            (true, true) => Handling::WouldRefuse,
            (true, false) => Handling::Refused,
        };
        // A faulty message may have two meanings as JSON, so it is recorded as a string.
        let quoted = message
            .fault
            .as_ref()
            .map(|_| json!(message.text).to_string());
        let text = quoted.as_deref().unwrap_or(message.text);
        self.append(&Entry::new(&context, direction, text).handled(handling, &decision.reasons()));
        if !is_refused {
            return None;
        }

        // The end that waits is the receiver of an answer, and the sender of a request.
        let waiting = if (direction == Direction::ToClient) == is_answer {
            Direction::ToClient
        } else {
            Direction::ToServer
        };
        let reason = format!(
            "atrx refused this message.\n{}",
            decision.reasons().join("\n")
        );
        let Some(answer) = answer(message, &reason, waiting) else {
            return Some(Substitute::Dropped);
        };
        self.append(&Entry::new(&context, waiting, &answer).handled(Handling::Answered, &[]));
        Some(if is_answer {
            Substitute::Replaced(answer)
        } else {
            Substitute::Answered(answer)
        })
    }

    fn report(
        &self,
        direction: Direction,
        message: &WireMessage<'_>,
        decision: &Decision,
        objects: bool,
    ) {
        let tell = |verb: &str, reason: &str| {
            let sender = match direction {
                Direction::ToServer => "client",
                Direction::ToClient => "server",
            };
            let id = message
                .id
                .as_deref()
                .map(|id| format!(" {}", shortened(id, 60)))
                .unwrap_or_default();
            let reason = shortened(reason, 1000);
            (self.notify)(Notice::Note(format!(
                "atrx: {verb} the {sender}'s message{id}: {reason}"
            )));
        };
        if objects {
            let verb = if self.mode.is_monitor {
                "would refuse"
            } else {
                "refused"
            };
            for reason in decision.reasons() {
                tell(verb, &reason);
            }
        }
        // A rule that blocks has been named among the reasons.
        if !(objects && decision.is_blocked_by_rule()) {
            for note in decision.rule_notes() {
                tell("flagged", &note);
            }
        }
        if let Some(gap) = &decision.gap {
            tell(
                "could not fully check",
                &format!("{gap}; scan the proxy's record to be sure"),
            );
        }
    }

    /// Returns whether the record, if there is one, has every message.
    pub(super) fn close(&mut self) -> bool {
        if let Some(mut record) = self.record.take()
            && self.lost > 0
        {
            let _ = record.flush();
            let lost = words::count(self.lost, "message");
            let failure = Failure::new(format!("{} lacks {lost}", record.path().display()));
            (self.notify)(Notice::Error(failure));
        }
        self.lost == 0
    }

    fn append(&mut self, entry: &Entry<'_>) {
        let Some(Err(failure)) = self.record.as_mut().map(|record| record.append(entry)) else {
            self.is_record_failing = false;
            return;
        };
        if !self.is_record_failing {
            (self.notify)(Notice::Error(failure));
        }
        self.is_record_failing = true;
        self.lost += 1;
    }
}

/// What is sent for a message that goes no further.
enum Substitute {
    /// Nothing is sent, since no end waits for it.
    Dropped,
    /// It was an answer, and this goes on in its place.
    Replaced(String),
    /// It was a request, and this goes back to its sender.
    Answered(String),
}

/// What a server sends with an id and no method is taken for an answer, however broken.
fn is_answer(direction: Direction, message: &WireMessage<'_>) -> bool {
    match message.kind {
        WireKind::Call | WireKind::Request => false,
        WireKind::Unknown => direction == Direction::ToClient && message.id.is_some(),
        WireKind::ToolResult | WireKind::ToolList | WireKind::Response => true,
    }
}

/// What goes in `direction` for a refused message. A model sees a tool's error but not the
/// protocol's, so the reason is a tool's error where it can be.
fn answer(message: &WireMessage<'_>, reason: &str, direction: Direction) -> Option<String> {
    const INVALID_REQUEST: i32 = -32600;
    let is_to_client = direction == Direction::ToClient;
    let id = match &message.id {
        Some(id) => id,
        // A client's line that is no notification gets an error, as it would from the server.
        None if is_to_client && message.kind == WireKind::Unknown => "null",
        None => return None,
    };
    let mut result = json!({
        "resultType": "complete",
        "content": [{"type": "text", "text": reason}],
        "isError": true,
    });
    let (key, body) = match message.kind {
        WireKind::Call | WireKind::ToolResult if is_to_client => ("result", result),
        WireKind::ToolList if is_to_client => {
            result["tools"] = json!([]);
            ("result", result)
        }
        _ => ("error", json!({"code": INVALID_REQUEST, "message": reason})),
    };
    Some(format!(r#"{{"jsonrpc":"2.0","id":{id},"{key}":{body}}}"#))
}

fn join(messages: &[&str], is_batch: bool) -> String {
    match messages {
        [] => String::new(),
        _ if is_batch => format!("[{}]\n", messages.join(",")),
        [only, ..] => format!("{only}\n"),
    }
}
