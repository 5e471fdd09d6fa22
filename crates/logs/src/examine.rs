//! The parallel stage: each message by itself, put to the rules and the policies.

use std::sync::Arc;

use atrx_engine::{Channels, Event};
use atrx_traffic::otel::Telemetry;
use atrx_traffic::{
    BatchReport, Cause, Layer, Layers, Limits, Locator, Message, PayloadForm, Piece, Problem,
    Provenance, RecordKind, SpanForm,
};
use memchr::memchr_iter;

use crate::alert::Alert;
use crate::explain::{self, PayloadEvents};
use crate::finding::Subject;
use crate::fingerprint;
use crate::masking::Secrets;
use crate::message::ExaminedMessage;
use crate::origin::{Origin, label};
use crate::plan::Plan;
use crate::policy_check::PolicyCheck;
use crate::session::calls::CallPart;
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
    pub(crate) items: Vec<Item>,
    /// The channels in which rules ran.
    pub(crate) reach: Channels,
    pub(crate) period: PeriodCounts,
    pub(crate) report: BatchReport,
}

pub(crate) enum Item {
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
    /// A message with its place and its part in a call, and nothing yet of its content.
    fn locate(&self, message: &Message<'_>, locator: &mut Locator<'_>) -> ExaminedMessage {
        let context = &message.context;
        let first_payload = message.parts.first().map_or(message.value, |part| part.at);
        let mut origin = Origin::new(
            &self.batch.file,
            locator.line(first_payload.offset()),
            context,
        );
        let readings = message.call_readings();
        if let Some(call) = readings.first() {
            origin.tool = label(Some(call.tool)).or(origin.tool);
        }
        let of_span = context.span_form.map(|form| RecordKind::History {
            has_own_ids: form != SpanForm::Chat,
        });
        ExaminedMessage {
            number: self.messages,
            origin,
            record_kind: context.record_kind.or(of_span),
            call_part: CallPart::of(
                message,
                readings.first(),
                self.plan.config.lists_calls,
                locator,
            ),
            ..ExaminedMessage::default()
        }
    }

    fn layers(&self, decode: impl FnOnce(Limits) -> Layers) -> Layers {
        let engine = self.plan.config.engine;
        // The reference engine decodes nothing, and with no rule layers would be decoded for nothing.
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

    /// Counts a message for the period. One whose time can't be read is kept.
    fn is_in_period(&mut self, time: Option<&str>) -> bool {
        let is_inside = self.plan.config.period.contains(time);
        match is_inside {
            None => self.batch.period.undated += 1,
            Some(false) => self.batch.period.outside_period += 1,
            Some(true) => {}
        }
        is_inside != Some(false)
    }

    fn add_problem(&mut self, line: u64, cause: Cause) {
        self.batch.items.push(Item::Problem(Problem::new(
            &self.batch.file,
            Some(line),
            cause,
        )));
    }

    fn add_message(&mut self, message: ExaminedMessage) {
        self.messages += 1;
        self.batch.items.push(Item::Message(Box::new(message)));
    }
}

impl atrx_traffic::MessageSink for BatchExaminer<'_> {
    fn message(&mut self, message: &Message<'_>, locator: &mut Locator<'_>) {
        let plan = self.plan;
        let layers = self.layers(|limits| message.layers(limits));
        let (events, provenance) = message.events(&layers);
        let fired = self.evaluate(&events, &layers, || locator.line(message.value.offset()));

        let mut examined = self.locate(message, locator);
        examined.secrets = Secrets::of_message(message, &layers);
        if let Some(explainer) = &plan.explainer {
            let lines = explain::lines_of(message.value, locator);
            examined.explanation =
                Some(explainer.explain(lines, explain::by_payload(&events, &provenance, locator)));
        }
        let counted = fired.iter().filter(|found| !found.suppressed);
        let flagged_parts: Vec<_> = counted.map(|found| provenance[found.event].index).collect();
        examined.payloads =
            SessionPayloads::of(message, plan.needs, &provenance, &flagged_parts, locator);

        // An event is hashed only when it first has a finding.
        let mut subjects = vec![None; if fired.is_empty() { 0 } else { events.len() }];
        for found in fired {
            let Provenance {
                part,
                subject,
                layer,
                ..
            } = provenance[found.event];
            let plain_event = &events[subject];
            let subject = subjects[subject].get_or_insert_with(|| {
                Arc::new(Subject::new(plain_event, part.form(), part.fields()))
            });
            let mut finding = plan.finding(&found.rule.id, subject.clone(), examined.number);
            finding.every_match = plan.every_match(&finding.rule, &events);
            let event = &events[found.event];
            finding.set_match(found, event, layer);

            let line = locator.line(part.at.offset());
            let origin =
                examined
                    .origin
                    .of_payload(line, &locator.path(message, part.at), part.tool_name());
            let fingerprint = finding.fingerprint(plain_event, layer);
            examined
                .findings
                .push(Alert::of_finding(origin, fingerprint, finding));
        }

        if self.is_in_period(message.context.time.as_deref())
            && let Some(policies) = plan.config.policies
        {
            examined.policy_check = PolicyCheck::of(policies, message, &examined.origin, locator);
        }
        self.add_message(examined);
    }

    /// It is no message to count, but it answers a call.
    fn empty_result(&mut self, result: &Message<'_>, locator: &mut Locator<'_>) {
        let examined = self.locate(result, locator);
        self.batch.items.push(Item::Message(Box::new(examined)));
    }

    fn skill(&mut self, document: &str, file: Option<&[u8]>) {
        let plan = self.plan;
        let decoded = self.layers(|limits| Layers::of_document(document, limits));
        let mut layers: Vec<Option<&Layer>> = vec![None];
        let mut events = vec![Event::skill(document).with_file(file)];
        for layer in decoded.iter() {
            layers.push(Some(layer));
            events.push(Event::skill(layer.text()).in_layer(layer.way.in_code));
        }

        let mut examined = ExaminedMessage {
            number: self.messages,
            origin: Origin {
                file: self.batch.file.clone(),
                line: 1,
                ..Origin::default()
            },
            secrets: Secrets::of([document], &decoded),
            ..ExaminedMessage::default()
        };
        if let Some(explainer) = &plan.explainer {
            let lines = 1..=document.lines().count() as u64;
            let payloads = events
                .chunks(1)
                .zip(&layers)
                .map(|(events, layer)| PayloadEvents {
                    events,
                    form: PayloadForm::Skill,
                    tool: None,
                    layers: layer.map_or(&[], |layer| &layer.way.names),
                    lines: lines.clone(),
                    has_facts: false,
                });
            examined.explanation = Some(explainer.explain(lines.clone(), payloads.collect()));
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

            let offset = finding
                .excerpt
                .as_ref()
                .map_or(0, |excerpt| encoded_at.unwrap_or(excerpt.span.start));
            let offset = layer.map_or(offset, |layer| layer.locate(offset, document));
            let before = document.as_bytes().get(..offset).unwrap_or_default();
            let origin = Origin {
                line: 1 + memchr_iter(b'\n', before).count() as u64,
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

    fn telemetry(&mut self, seen: Telemetry<'_, '_>, locator: &mut Locator<'_>) {
        let note = SpanNote::of(seen, self.span_attributes, locator);
        if matches!(note, SpanNote::Enter { span: Some(_), .. }) {
            self.batch.reach |= Channels::TRACE;
        }
        self.batch.items.push(Item::Span(note));
    }

    fn piece(&mut self, piece: Piece) {
        self.batch.items.push(Item::Piece {
            piece: Box::new(piece),
            messages_before: self.messages,
        });
    }

    fn start_session(&mut self, id: &str) {
        self.batch.items.push(Item::SessionHeader(id.to_owned()));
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
