//! The parallel stage: each message by itself, put to the rules and the policies.

use std::sync::Arc;

use atrx_engine::{Channels, Event};
use atrx_traffic::otel::Telemetry;
use atrx_traffic::{
    BatchReport, CallReading, Cause, Layer, Layers, Limits, Locator, Message, PayloadForm, Piece,
    Problem, Provenance, RecordKind, SpanForm,
};
use memchr::memchr_iter;

use crate::alert::Alert;
use crate::call_part::CallPart;
use crate::explain;
use crate::finding::Subject;
use crate::fingerprint;
use crate::masking::MessageSecrets;
use crate::message::ExaminedMessage;
use crate::origin::{Origin, label};
use crate::plan::Plan;
use crate::policy_check::PolicyCheck;
use crate::request_check;
use crate::session::payload::SessionPayloads;
use crate::session::traces::attributes::NeededAttributes;
use crate::session::traces::note::SpanNote;
use crate::summary::PeriodCounts;

/// Examines batches, on any thread.
#[derive(Clone)]
pub(crate) struct Examiner<'e> {
    pub(crate) plan: Plan<'e>,
    /// There are none if no trace rule runs.
    span_attributes: Option<NeededAttributes>,
}

/// All that was found in one batch of records. It borrows nothing from the input.
#[derive(Default)]
pub(crate) struct ExaminedBatch {
    pub(crate) file: Arc<str>,
    pub(crate) items: Vec<BatchItem>,
    /// The channels in which rules ran.
    pub(crate) reach: Channels,
    pub(crate) period: PeriodCounts,
    pub(crate) report: BatchReport,
}

pub(crate) enum BatchItem {
    Message(Box<ExaminedMessage>),
    /// It names the session of all that follows.
    SessionHeader(String),
    /// Part of a text that the log has in several records.
    Piece {
        piece: Box<Piece>,
        messages_before: u64,
    },
    Span(SpanNote),
    Problem(Problem),
}

impl<'e> Examiner<'e> {
    pub(crate) fn new(plan: Plan<'e>) -> Self {
        Self {
            span_attributes: NeededAttributes::of(plan.config.engine),
            plan,
        }
    }

    /// Examines all that `read` finds in part of `file`.
    pub(crate) fn examine(
        &self,
        file: Arc<str>,
        read: impl FnOnce(&mut BatchExaminer<'_>) -> BatchReport,
    ) -> ExaminedBatch {
        let mut examiner = BatchExaminer {
            plan: &self.plan,
            span_attributes: self.span_attributes.as_ref(),
            batch: ExaminedBatch {
                file,
                ..ExaminedBatch::default()
            },
            messages: 0,
            refused: 0,
        };
        let mut report = read(&mut examiner);
        report.counts.refused += examiner.refused;
        ExaminedBatch {
            report,
            ..examiner.batch
        }
    }
}

/// Receives the messages of one batch from its reader.
pub(crate) struct BatchExaminer<'e> {
    plan: &'e Plan<'e>,
    span_attributes: Option<&'e NeededAttributes>,
    batch: ExaminedBatch,
    /// How many messages and documents it has examined.
    messages: u64,
    /// How many of those had more layers than are read.
    refused: u64,
}

impl<'e> BatchExaminer<'e> {
    /// A message with its place and its part in a call, and nothing yet of its content. `call` is
    /// the first reading of its call, if it has one.
    fn locate(
        &self,
        message: &Message<'_>,
        call: Option<&CallReading<'_>>,
        locator: &mut Locator<'_>,
    ) -> ExaminedMessage {
        let context = &message.context;
        let first_payload = message.parts.first().map_or(message.value, |part| part.at);
        let line = locator.line(first_payload.offset());
        let mut origin = Origin::new(&self.batch.file, line, context);
        if let Some(call) = call {
            origin.tool = label(Some(call.tool)).or(origin.tool);
        }
        // After a call, a hook's payload repeats the call beside the result that was withheld.
        if let Some(handled) = &context.handled
            && !(handled.is_to_client && call.is_some() && !context.is_wire())
        {
            origin.set_handling(handled);
        }
        let lists_calls = self.plan.config.lists_calls;
        let span_record_kind = context.span_form.map(|form| RecordKind::History {
            has_own_ids: form != SpanForm::Chat,
        });
        ExaminedMessage {
            number: self.messages,
            origin,
            record_kind: context.record_kind.or(span_record_kind),
            call_part: CallPart::of(message, call, lists_calls, locator),
            sequel: message.sequel(),
            ..ExaminedMessage::default()
        }
    }

    fn layers(&self, decode: impl FnOnce(Limits) -> Layers) -> Layers {
        let engine = self.plan.config.engine;
        // The reference engine decodes nothing, and with no rule layers would be decoded for
        // nothing.
        if engine.options().compat || engine.pack().rules().is_empty() {
            Layers::default()
        } else {
            decode(self.plan.config.limits)
        }
    }

    /// Runs the rules, and reports whatever keeps the events from being known to be clean.
    fn evaluate(
        &mut self,
        events: &[Event<'_>],
        layers: &Layers,
        mut line: impl FnMut() -> u64,
    ) -> Vec<atrx_engine::Finding<'e>> {
        for event in events {
            self.batch.reach |= Channels::of_event(event);
        }
        let evaluation = self.plan.config.engine.evaluate_all(events);
        for rule in &evaluation.undecided {
            self.add_problem(line(), Cause::Undecided(rule.id.clone()));
        }
        if let Some(limit) = layers.refused() {
            self.refused += 1;
            self.add_problem(line(), Cause::Refused(limit));
        }
        evaluation.findings
    }

    /// Counts a message for the period. One whose time can't be read is taken to be in it.
    fn is_in_period(&mut self, time: Option<&str>) -> bool {
        match self.plan.config.period.contains(time) {
            Some(true) => true,
            Some(false) => {
                self.batch.period.outside_period += 1;
                false
            }
            None => {
                self.batch.period.undated += 1;
                true
            }
        }
    }

    fn add_problem(&mut self, line: u64, cause: Cause) {
        let problem = Problem::new(&self.batch.file, Some(line), cause);
        self.batch.items.push(BatchItem::Problem(problem));
    }

    fn add_message(&mut self, message: ExaminedMessage) {
        self.messages += 1;
        self.batch.items.push(BatchItem::Message(Box::new(message)));
    }
}

impl atrx_traffic::MessageSink for BatchExaminer<'_> {
    fn message(&mut self, message: &Message<'_>, locator: &mut Locator<'_>) {
        let plan = self.plan;
        let layers = self.layers(|limits| message.layers(limits));
        let (events, provenance) = message.events(&layers);
        let fired = self.evaluate(&events, &layers, || locator.line(message.value.offset()));

        let readings = message.call_readings();
        let mut examined = self.locate(message, readings.first(), locator);
        examined.secrets = MessageSecrets::of_message(message, &layers);
        if let Some(explainer) = &plan.explainer {
            let lines = locator.lines(message.value);
            let payloads = explain::by_payload(&events, &provenance, locator);
            examined.explanation = Some(explainer.explain(lines, payloads));
        }
        let unsuppressed = fired.iter().filter(|found| !found.suppressed);
        let flagged_parts: Vec<_> = unsuppressed
            .map(|found| provenance[found.event].index)
            .collect();
        examined.payloads =
            SessionPayloads::of(message, plan.needs, &provenance, &flagged_parts, locator);

        // An event is hashed only when it first has a finding.
        let mut subjects = Vec::new();
        if !fired.is_empty() {
            subjects.resize(events.len(), None);
        }
        for found in fired {
            let source = &provenance[found.event];
            let Provenance { part, layer, .. } = *source;
            let plain_event = &events[source.subject];
            let subject = subjects[source.subject].get_or_insert_with(|| {
                Arc::new(Subject::new(plain_event, part.form(), part.fields()))
            });
            let mut finding = plan.finding(&found.rule.id, subject.clone(), examined.number);
            finding.every_match = plan.every_match(&finding.rule, &events);
            let event = &events[found.event];
            finding.set_match(found, event, layer);

            let line = locator.line(part.at.offset());
            let path = locator.path(message, part.at);
            let origin = examined.origin.of_payload(line, &path, part.tool_name());
            let fingerprint = finding.fingerprint(plain_event, layer);
            examined
                .findings
                .push(Alert::of_finding(origin, fingerprint, finding));
        }

        if self.is_in_period(message.context.time.as_deref())
            && let Some(policies) = plan.config.policies
        {
            examined.policy_check =
                PolicyCheck::of(policies, message, readings, &examined.origin, locator);
            if examined.policy_check.is_none() {
                examined.policy_check =
                    request_check::check(policies, message, &examined.origin, locator);
            }
        }
        self.add_message(examined);
    }

    /// An empty result is not counted as a message, but it answers a call.
    fn empty_result(&mut self, result: &Message<'_>, locator: &mut Locator<'_>) {
        let examined = self.locate(result, result.call_readings().first(), locator);
        self.batch
            .items
            .push(BatchItem::Message(Box::new(examined)));
    }

    /// It is not scanned or counted, but a value that the user gave has no other source.
    fn user_turn(&mut self, turn: &Message<'_>, locator: &mut Locator<'_>) {
        if !self.plan.needs.texts {
            return;
        }
        let mut examined = self.locate(turn, None, locator);
        examined.payloads = SessionPayloads::of(turn, self.plan.needs, &[], &[], locator);
        self.batch
            .items
            .push(BatchItem::Message(Box::new(examined)));
    }

    fn skill(&mut self, document: &str, file: Option<&[u8]>) {
        let plan = self.plan;
        let decoded = self.layers(|limits| Layers::of_document(document, limits));
        let mut layers: Vec<Option<&Layer>> = vec![None];
        let mut events = vec![Event::skill(document).with_file(file)];
        for layer in decoded.iter() {
            layers.push(Some(layer));
            events.push(Event::skill(layer.text()).in_layer(layer.derivation.in_code));
        }

        let mut examined = ExaminedMessage {
            number: self.messages,
            origin: Origin {
                file: self.batch.file.clone(),
                line: 1,
                ..Origin::default()
            },
            secrets: MessageSecrets::of_document(document, &decoded),
            ..ExaminedMessage::default()
        };
        if let Some(explainer) = &plan.explainer {
            examined.explanation = Some(explainer.explain_skill(document, &events, &layers));
        }

        let mut subject = None;
        for found in self.evaluate(&events, &decoded, || 1) {
            let layer = layers[found.event];
            let event = &events[found.event];
            let encoded_at = found.decoded.as_ref().map(|run| run.span.start);
            let subject = subject.get_or_insert_with(|| {
                Arc::new(Subject::new(&events[0], PayloadForm::Skill, None))
            });
            let mut finding = plan.finding(&found.rule.id, subject.clone(), examined.number);
            finding.every_match = plan.every_match(&finding.rule, &events);
            finding.set_match(found, event, layer);

            let match_start = match &finding.excerpt {
                Some(excerpt) => encoded_at.unwrap_or(excerpt.span.start),
                None => 0,
            };
            let origin = Origin {
                line: line_in_document(document, layer, match_start),
                ..examined.origin.clone()
            };
            let fingerprint = match layer {
                None => fingerprint::of_document(&finding.rule, plan.config.engine, document),
                Some(_) => fingerprint::of_whole_document(&finding.rule, document),
            };
            examined
                .findings
                .push(Alert::of_finding(origin, fingerprint, finding));
        }
        self.add_message(examined);
    }

    fn telemetry(&mut self, telemetry: Telemetry<'_, '_>, locator: &mut Locator<'_>) {
        let note = SpanNote::of(telemetry, self.span_attributes, locator);
        if matches!(note, SpanNote::Enter { span: Some(_), .. }) {
            self.batch.reach |= Channels::TRACE;
        }
        self.batch.items.push(BatchItem::Span(note));
    }

    fn piece(&mut self, piece: Piece) {
        self.batch.items.push(BatchItem::Piece {
            piece: Box::new(piece),
            messages_before: self.messages,
        });
    }

    fn start_session(&mut self, id: &str) {
        self.batch
            .items
            .push(BatchItem::SessionHeader(id.to_owned()));
    }

    fn wants_conversation(&self) -> bool {
        self.plan.config.reads_conversation
    }

    fn is_compat(&self) -> bool {
        self.plan.config.engine.options().compat
    }

    fn problem(&mut self, line: u64, cause: Cause) {
        self.add_problem(line, cause);
    }
}

/// The line of `document` that holds the byte at `offset`, which is in `layer` if there is one.
fn line_in_document(document: &str, layer: Option<&Layer>, offset: usize) -> u64 {
    let offset = match layer {
        Some(layer) => layer.locate(offset, document),
        None => offset,
    };
    let before = document.as_bytes().get(..offset).unwrap_or_default();
    1 + memchr_iter(b'\n', before).count() as u64
}
