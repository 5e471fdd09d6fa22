//! A scan under way: takes examined batches in input order, through their session to the sink.

use std::mem::{replace, take};
use std::sync::Arc;

use atrx_policy::SeenNames;
use atrx_traffic::{BatchReport, Cause, Counts, Ending, Joined, Pieces, Problem, Skip};

use crate::alert::{Alert, AlertKind};
use crate::config::ScanConfig;
use crate::examine::{BatchItem, ExaminedBatch, Examiner};
use crate::message::ExaminedMessage;
use crate::session::Sessions;
use crate::session::traces::findings::TraceFindings;
use crate::sink::Sink;
use crate::summary::{CallCounts, PeriodCounts, SessionCounts, SkippedFile, Summary};
use crate::triage::Triage;

pub(crate) struct Run<'e> {
    pub(crate) examiner: Examiner<'e>,
    sessions: Sessions,
    triage: Triage<'e>,
    summary: Summary,
    /// The names in the policies that some call has had.
    policy_usage: SeenNames,
    /// How many messages, documents and traces with findings came before the batch in hand.
    messages_before: u64,
    input: CurrentInput,
}

/// What is known so far of the input that is being read.
struct CurrentInput {
    counts: Counts,
    /// Texts that the log has in several records, and that are not yet whole.
    pieces: Pieces,
    /// Its own problems. The rest of its totals are filled in when it ends.
    summary: Summary,
    findings_before: u64,
    sessions_before: SessionCounts,
}

impl CurrentInput {
    fn after(earlier: &Summary) -> Self {
        Self {
            counts: Counts::default(),
            pieces: Pieces::default(),
            summary: Summary::new(),
            findings_before: earlier.findings,
            sessions_before: earlier.sessions,
        }
    }

    /// Its totals, from those of the scan up to its end.
    fn into_summary(self, total: &Summary) -> Summary {
        let mut own = self.summary;
        own.counts = self.counts;
        own.findings = total.findings - self.findings_before;
        own.sessions.evicted = total.sessions.evicted - self.sessions_before.evicted;
        own.sessions.untimed = total.sessions.untimed - self.sessions_before.untimed;
        own.sessions.out_of_order = total.sessions.out_of_order - self.sessions_before.out_of_order;
        own
    }
}

impl<'e> Run<'e> {
    pub(crate) fn new(examiner: Examiner<'e>) -> Self {
        let config = examiner.plan.config;
        Self {
            examiner,
            sessions: Sessions::default(),
            triage: Triage::new(config),
            summary: Self::first_summary(config),
            policy_usage: SeenNames::default(),
            messages_before: 0,
            input: CurrentInput::after(&Summary::new()),
        }
    }

    /// The summary before anything is read.
    pub(crate) fn first_summary(config: ScanConfig<'_>) -> Summary {
        let mut summary = Summary::new();
        if config.policies.is_some() {
            summary.calls = Some(CallCounts::default());
            summary.violations_baselined = Some(0);
        }
        if config.period.is_limited() {
            summary.period = Some(PeriodCounts::default());
        }
        summary.baseline_unmatched = config.baseline.map_or(0, |baseline| baseline.total());
        summary.redacted = config.redacts;
        summary
    }

    pub(crate) fn reset_masker(&mut self) {
        self.triage.reset_masker();
    }

    pub(crate) fn add_batch<S: Sink + ?Sized>(
        &mut self,
        batch: ExaminedBatch,
        sink: &mut S,
    ) -> Result<(), S::Error> {
        self.add_items(batch, sink)?;
        sink.progress(&self.summary)
    }

    pub(crate) fn finish(mut self) -> Summary {
        let config = self.examiner.plan.config;
        // With no call, every name in a policy would be reported.
        if let Some(policies) = config.policies
            && let Some(calls) = self.summary.calls
            && calls.calls_checked > 0
        {
            for unused in self.policy_usage.unused(policies) {
                let warning = self.triage.unused_policy_name(unused);
                self.summary.warnings.push(warning);
            }
        }
        self.summary.warnings.extend(self.triage.unused_ignores());
        self.summary.conclude(config.engine);
        self.summary
    }

    fn add_items<S: Sink + ?Sized>(
        &mut self,
        batch: ExaminedBatch,
        sink: &mut S,
    ) -> Result<(), S::Error> {
        let BatchReport { counts, ending } = batch.report;
        self.summary.reach |= batch.reach;
        self.summary.counts += counts;
        self.input.counts += counts;
        if let Some(period) = &mut self.summary.period {
            *period += batch.period;
        }
        for item in batch.items {
            match item {
                BatchItem::Message(message) => self.add_message(*message, sink)?,
                BatchItem::Problem(problem) => self.add_problem(problem, sink)?,
                BatchItem::SessionHeader(id) => self.sessions.start(id),
                BatchItem::Span(note) => self.sessions.traces.add(note),
                BatchItem::Piece {
                    piece,
                    messages_before,
                } => {
                    let limits = self.examiner.plan.config.limits;
                    let whole = self.input.pieces.add(*piece, limits);
                    // A joined text is numbered among the messages of its batch.
                    self.messages_before += messages_before;
                    self.add_joined(&batch.file, whole, sink)?;
                    self.messages_before -= messages_before;
                }
            }
        }
        self.messages_before += counts.messages + counts.skills;
        match ending {
            Some(ending) => self.end_input(&batch.file, ending, sink),
            None => Ok(()),
        }
    }

    /// Texts that are whole only now are examined here, on the thread that keeps the order.
    fn add_joined<S: Sink + ?Sized>(
        &mut self,
        file: &Arc<str>,
        texts: Vec<Joined>,
        sink: &mut S,
    ) -> Result<(), S::Error> {
        for joined in texts {
            let batch = self.examiner.examine(file.clone(), |receiver| BatchReport {
                counts: joined.read(receiver),
                ending: None,
            });
            self.add_items(batch, sink)?;
        }
        Ok(())
    }

    fn add_message<S: Sink + ?Sized>(
        &mut self,
        mut message: ExaminedMessage,
        sink: &mut S,
    ) -> Result<(), S::Error> {
        let plan = &self.examiner.plan;
        if let Some(policies) = plan.config.policies
            && let Some(check) = &mut message.policy_check
        {
            self.policy_usage.merge(policies, take(&mut check.usage));
        }
        let secrets = take(&mut message.secrets);
        let results = self.sessions.add(plan, message, &mut self.summary);
        let session = results.session.as_deref();
        self.triage.learn(session, &secrets);

        for explanation in results.explanations {
            sink.explanation(self.triage.explanation(explanation, session))?;
        }
        for problem in results.problems {
            self.add_problem(problem, sink)?;
        }
        if let Some(call) = results.call.and_then(|call| self.triage.call(call)) {
            sink.call(call)?;
        }
        for alert in results.alerts {
            self.add_alert(alert, sink)?;
        }
        match results.answer {
            Some(answer) => sink.answer(answer),
            None => Ok(()),
        }
    }

    fn add_alert<S: Sink + ?Sized>(
        &mut self,
        mut alert: Alert,
        sink: &mut S,
    ) -> Result<(), S::Error> {
        if let AlertKind::Finding(finding) = &mut alert.kind {
            finding.message_number += self.messages_before;
        }
        match self.triage.alert(alert, &mut self.summary) {
            Some(alert) => sink.alert(alert),
            None => Ok(()),
        }
    }

    fn add_problem<S: Sink + ?Sized>(
        &mut self,
        problem: Problem,
        sink: &mut S,
    ) -> Result<(), S::Error> {
        let problem = self.triage.problem(problem);
        self.summary.add_problem(&problem);
        self.input.summary.add_problem(&problem);
        sink.problem(problem)
    }

    fn end_input<S: Sink + ?Sized>(
        &mut self,
        file: &Arc<str>,
        ending: Ending,
        sink: &mut S,
    ) -> Result<(), S::Error> {
        let unfinished = take(&mut self.input.pieces).finish();
        self.add_joined(file, unfinished, sink)?;

        let mut traces = self.sessions.end_input();
        let mut findings = TraceFindings::of(self.examiner.plan.config, &mut traces);
        while let Some(alert) = findings.next_alert(&self.examiner.plan, file) {
            self.add_alert(alert, sink)?;
        }
        let flagged_traces = findings.flagged_traces;
        self.messages_before += flagged_traces;
        for (line, cause) in findings.problems {
            self.add_problem(Problem::new(file, line, cause), sink)?;
        }

        let counts = self.input.counts;
        for (line, cause) in counts.problems() {
            self.add_problem(Problem::new(file, Some(line), cause), sink)?;
        }
        let lacks_payloads = flagged_traces == 0 && traces.lacks_payloads(counts.messages);
        let skip = if lacks_payloads {
            Some(Skip::NoSpanPayloads)
        } else {
            counts.why_skipped()
        };
        // An earlier problem already explains why nothing was found.
        let is_explained = self.input.summary.problems > 0 && !lacks_payloads;
        let skip_cause = if is_explained {
            None
        } else {
            skip.map(Cause::Skipped)
        };
        match ending.cause.or(skip_cause) {
            // A file that was only found in a folder need not be a log.
            Some(Cause::Skipped(skip)) if !ending.is_named => {
                let skipped = SkippedFile {
                    file: file.to_string(),
                    reason: skip.to_string(),
                };
                self.input.summary.skipped.push(skipped.clone());
                self.summary.skipped.push(skipped);
            }
            Some(cause) => self.add_problem(Problem::new(file, None, cause), sink)?,
            None => {}
        }

        if skip.is_some() {
            self.summary.files_skipped += 1;
        } else {
            self.summary.files += 1;
            self.input.summary.files = 1;
            if flagged_traces + counts.messages + counts.skills == 0 {
                self.summary.files_without_traffic += 1;
                self.summary.no_traffic.push(file.to_string());
            }
        }
        let ended = replace(&mut self.input, CurrentInput::after(&self.summary));
        sink.input(file, &ended.into_summary(&self.summary));
        Ok(())
    }
}
