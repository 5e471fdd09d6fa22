//! What becomes of each line. It is decided and recorded, and then forwarded, or answered in the
//! other end's name.

use std::borrow::Cow;
use std::collections::HashSet;

use atrx_policy::Violation;
use atrx_traffic::{Context, Handling, WireKind, WireLine, WireMessage};
use serde_json::json;

use super::answer::{CALL_TOOL, LIST_TOOLS, Refusal};
use super::envelope::{Envelope, Skimmer};
use super::judge::{Judge, Verdict};
use super::waiting::{Request, Waiting};
use crate::decision::Decision;
use crate::notice::{Notice, shortened};
use crate::record::{self, Direction, Entry};
use crate::recorder::Recorder;

#[derive(Clone, Copy)]
pub(super) struct Mode {
    pub(super) has_policy: bool,
    pub(super) is_blocking: bool,
    pub(super) is_monitor: bool,
}

impl Mode {
    /// Whether a violation counts against a whole message that goes in this direction.
    fn enforces(self, direction: Direction) -> bool {
        self.is_blocking || (self.has_policy && direction == Direction::ToServer)
    }

    pub(super) fn refuses(self, direction: Direction) -> bool {
        self.enforces(direction) && !self.is_monitor
    }

    /// Whether a violation counts against one tool of a list.
    fn judges_tools(self) -> bool {
        self.is_blocking || self.has_policy
    }

    fn withholds_tools(self) -> bool {
        self.judges_tools() && !self.is_monitor
    }

    /// What is done with something that a violation counts against.
    fn objection(self) -> Handling {
        if self.is_monitor {
            Handling::WouldRefuse
        } else {
            Handling::Refused
        }
    }
}

/// What every message of the run is marked with.
pub(super) struct Labels {
    pub(super) session: String,
    pub(super) server: String,
}

/// What is to be written for one line that was read. Each text is empty, or whole lines.
pub(super) struct Routing {
    /// What goes on in place of the line, if that is not to be forwarded as it is.
    pub(super) replacement: Option<String>,
    /// What goes back to its sender.
    pub(super) reply: String,
    /// What goes to the client after those, for requests whose own answers were lost.
    pub(super) overdue: String,
}

/// What is sent for the messages of one line.
#[derive(Default)]
struct Outbox<'a> {
    onward: Vec<Cow<'a, str>>,
    replies: Vec<Cow<'a, str>>,
    is_changed: bool,
}

pub(super) struct Relay {
    judge: Judge,
    mode: Mode,
    labels: Labels,
    recorder: Recorder,
    notify: fn(Notice),
    waiting: Waiting,
    /// Why the latest answer with no readable id was refused.
    lost_answer_reasons: Vec<String>,
    is_name_settled: bool,
}

impl Relay {
    pub(super) fn new(
        judge: Judge,
        mode: Mode,
        labels: Labels,
        recorder: Recorder,
        notify: fn(Notice),
    ) -> Self {
        Self {
            judge,
            mode,
            labels,
            recorder,
            notify,
            waiting: Waiting::default(),
            lost_answer_reasons: Vec::new(),
            is_name_settled: false,
        }
    }

    pub(super) fn mode(&self) -> Mode {
        self.mode
    }

    /// `skimmed` has the envelopes of a line that is too long, of which `line` is the start.
    pub(super) fn route(
        &mut self,
        direction: Direction,
        line: &[u8],
        mut skimmed: Option<Vec<Envelope>>,
    ) -> Routing {
        WireLine::read(line, self.judge.limits(), |read| {
            let mut outbox = Outbox::default();
            for message in &read.messages {
                let envelopes = match skimmed.take() {
                    Some(envelopes) => envelopes,
                    None if message.fault.is_none() => vec![Envelope::of(message)],
                    None if read.is_batch => Skimmer::of(message.text.as_bytes()).finish(),
                    None => Skimmer::of(line).finish(),
                };
                self.pass(direction, message, &envelopes, &mut outbox);
            }
            Routing {
                replacement: outbox
                    .is_changed
                    .then(|| join(&outbox.onward, read.is_batch)),
                reply: join(&outbox.replies, read.is_batch),
                overdue: self.answer_abandoned(),
            }
        })
    }

    /// Returns whether the record, if there is one, has every message.
    pub(super) fn close(&mut self) -> bool {
        self.recorder.close()
    }

    /// Decides, records and reports a message. One that has a fault may have several `envelopes`.
    fn pass<'a>(
        &mut self,
        direction: Direction,
        message: &WireMessage<'a>,
        envelopes: &[Envelope],
        outbox: &mut Outbox<'a>,
    ) {
        let context = self.context_of(direction, message);
        let mut verdict = match direction {
            Direction::ToServer => self.judge.client_message(message, &context),
            Direction::ToClient => self.judge.server_message(message, &context),
        };
        if !self.record(direction, message, &verdict, &context) && self.mode.is_blocking {
            let violation = Violation::new("record", "the message could not be recorded");
            verdict.decision.violations.push(violation);
        }
        self.report(direction, message, &verdict);

        if !verdict.decision.is_allowed() && self.mode.refuses(direction) {
            outbox.is_changed = true;
            let reasons = verdict.decision.reasons();
            self.refuse(direction, message, envelopes, &reasons, outbox);
            return;
        }
        self.follow(direction, message, envelopes);
        let withheld = verdict.refused_tools();
        if withheld.is_empty() || !self.mode.withholds_tools() {
            outbox.onward.push(message.text.into());
        } else {
            outbox.is_changed = true;
            let offered = message.with_tools(|name| !withheld.contains(name));
            outbox.onward.push(offered.into());
        }
    }

    /// The context of a message that passes now. The rules and the record get the same one.
    fn context_of(&mut self, direction: Direction, message: &WireMessage<'_>) -> Context<'static> {
        if direction == Direction::ToServer || message.method.is_some() {
            return self.context(None);
        }
        // A server that could change its name would shed its earlier definitions.
        if !self.is_name_settled {
            if let Some(name) = &message.server {
                self.labels.server.clone_from(name);
            }
            self.is_name_settled = message.server.is_some() || !message.tools.is_empty();
        }
        self.context(message.id.as_deref().and_then(|id| self.waiting.get(id)))
    }

    /// A scan pairs a call with its result by the server's name, so an answer keeps that of its
    /// `request` if that is a call.
    fn context(&self, request: Option<&Request>) -> Context<'static> {
        let call = request.filter(|request| request.method == CALL_TOOL);
        let server = call.map_or(&self.labels.server, |call| &call.server);
        Context {
            session: Some(self.labels.session.clone().into()),
            server: Some(server.clone().into()),
            ..record::context_now()
        }
    }

    /// Returns whether the record, if there is one, took the message.
    fn record(
        &mut self,
        direction: Direction,
        message: &WireMessage<'_>,
        verdict: &Verdict,
        context: &Context<'_>,
    ) -> bool {
        let mut tools = Vec::new();
        let mut reasons = Vec::new();
        if !verdict.decision.is_allowed() && self.mode.enforces(direction) {
            reasons = verdict.decision.reasons();
        } else if self.mode.judges_tools() {
            tools.extend(verdict.refused_tools().into_iter().map(String::from));
            reasons = verdict.tool_reasons();
        }
        // A faulty message may have two meanings as JSON, so it is recorded as a string.
        let quoted = message
            .fault
            .as_ref()
            .map(|_| json!(message.text).to_string());
        let mut entry = Entry::new(
            context,
            direction,
            quoted.as_deref().unwrap_or(message.text),
        );
        if !reasons.is_empty() {
            entry = entry
                .handled(self.mode.objection(), &reasons)
                .only_to(&tools);
        }
        self.recorder.append(&entry)
    }

    /// Keeps track of the client's requests, as a message is forwarded.
    fn follow(&mut self, direction: Direction, message: &WireMessage<'_>, envelopes: &[Envelope]) {
        for envelope in envelopes {
            match (direction, &envelope.id, &envelope.method) {
                (Direction::ToServer, Some(id), Some(method)) => self.waiting.add(Request {
                    id: id.clone(),
                    method: method.clone(),
                    server: self.labels.server.clone(),
                }),
                (Direction::ToClient, Some(id), None) => _ = self.waiting.remove(id),
                _ => {}
            }
        }
        if direction == Direction::ToServer
            && let Some(id) = &message.cancelled_id
        {
            self.waiting.remove(id);
        }
    }

    /// Answers whoever waits for a refused message, or for the answer to it.
    fn refuse(
        &mut self,
        direction: Direction,
        message: &WireMessage<'_>,
        envelopes: &[Envelope],
        reasons: &[String],
        outbox: &mut Outbox<'_>,
    ) {
        let context = self.context(None);
        let refusal = Refusal::new(reasons, self.judge.harmless_cursor(message, &context));
        let mut answered = HashSet::new();
        for envelope in envelopes {
            let Some(id) = &envelope.id else {
                let is_answer = envelope.is_protocol && envelope.method.is_none();
                if direction == Direction::ToClient && is_answer && message.fault.is_some() {
                    self.waiting.lose_answer();
                    self.lost_answer_reasons = reasons.to_vec();
                }
                continue;
            };
            if !answered.insert(id) {
                continue;
            }
            let mut request = None;
            let (to, answer) = match (direction, envelope.method.as_deref()) {
                (Direction::ToClient, None) => {
                    request = self.waiting.remove(id);
                    let answer = match &request {
                        Some(request) => refusal.of_method(&request.id, &request.method),
                        None => refusal.of_method(id, likely_method(message)),
                    };
                    (Direction::ToClient, answer)
                }
                (Direction::ToServer, Some(CALL_TOOL)) => {
                    (Direction::ToClient, refusal.of_method(id, CALL_TOOL))
                }
                (Direction::ToServer, Some(_)) => (Direction::ToClient, refusal.error(id)),
                (Direction::ToServer, None) if message.kind == WireKind::Unknown => {
                    (Direction::ToClient, refusal.error(id))
                }
                _ => (Direction::ToServer, refusal.error(id)),
            };
            self.record_answer(to, &answer, request.as_ref(), reasons);
            if to == direction {
                outbox.onward.push(answer.into());
            } else {
                outbox.replies.push(answer.into());
            }
        }
        // A client's line that is no notification gets an error, as it would from the server.
        if direction == Direction::ToServer
            && answered.is_empty()
            && message.kind == WireKind::Unknown
        {
            let answer = refusal.error("null");
            self.record_answer(Direction::ToClient, &answer, None, reasons);
            outbox.replies.push(answer.into());
        }
    }

    fn answer_abandoned(&mut self) -> String {
        let mut answers = Vec::new();
        for request in self.waiting.take_abandoned() {
            let reasons = self.lost_answer_reasons.clone();
            let answer = Refusal::new(&reasons, None).of_method(&request.id, &request.method);
            self.record_answer(Direction::ToClient, &answer, Some(&request), &reasons);
            answers.push(answer.into());
        }
        join(&answers, false)
    }

    fn record_answer(
        &mut self,
        to: Direction,
        answer: &str,
        request: Option<&Request>,
        reasons: &[String],
    ) {
        let context = self.context(request);
        let entry = Entry::new(&context, to, answer).handled(Handling::Answered, reasons);
        self.recorder.append(&entry);
    }

    fn report(&self, direction: Direction, message: &WireMessage<'_>, verdict: &Verdict) {
        let mut subject = match direction {
            Direction::ToServer => "the client's message".to_owned(),
            Direction::ToClient => "the server's message".to_owned(),
        };
        if let Some(id) = &message.id {
            subject += &format!(" {}", shortened(id, 60));
        }
        self.tell(&subject, &verdict.decision, self.mode.enforces(direction));
        for (name, decision) in &verdict.tools {
            let subject = format!("the tool `{}` in {subject}", shortened(name, 100));
            self.tell(&subject, decision, self.mode.judges_tools());
        }
    }

    fn tell(&self, subject: &str, decision: &Decision, is_enforced: bool) {
        let verb = if self.mode.is_monitor {
            "would refuse"
        } else {
            "refused"
        };
        decision.tell(subject, is_enforced.then_some(verb), self.notify);
    }
}

/// The method that an answer seems to be for, where its request was not seen.
fn likely_method(answer: &WireMessage<'_>) -> &'static str {
    match answer.kind {
        WireKind::ToolResult => CALL_TOOL,
        WireKind::ToolList => LIST_TOOLS,
        _ => "",
    }
}

fn join(messages: &[Cow<'_, str>], is_batch: bool) -> String {
    match messages {
        [] => String::new(),
        _ if is_batch => format!("[{}]\n", messages.join(",")),
        _ => messages.join("\n") + "\n",
    }
}
