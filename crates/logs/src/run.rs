//! A scan under way: takes examined batches in input order, through their sessions to the reporter.

use std::collections::HashSet;
use std::convert::identity;
use std::iter::repeat_with;
use std::mem::take;
use std::sync::Arc;

use atrx_policy::SeenNames;
use atrx_traffic::{BatchReport, Cause, Counts, Ending, Joined, Pieces, Problem, Rotation};

use crate::alert::{Alert, AlertKind};
use crate::ended_input::EndedInput;
use crate::examine::{BatchItem, ExaminedBatch, Examiner};
use crate::message::ExaminedMessage;
use crate::parallel::map_in_order;
use crate::reporter::Reporter;
use crate::session::files::FileSessions;
use crate::session::stream::StreamSessions;
use crate::session::traces::export::Export;
use crate::session::traces::gather::Traces;
use crate::sink::Sink;

/// The results of files are handed over so many messages at a time, each time with the totals.
const MESSAGES_PER_HANDOVER: usize = 64;

pub(crate) struct Run<'e> {
    pub(crate) examiner: Examiner<'e>,
    pub(crate) reporter: Reporter<'e>,
    sessions: Sessions<'e>,
    traces: Traces<'e>,
    /// The names in the policies that some call has had.
    policy_usage: SeenNames,
    /// How many messages and documents came before the batch in hand.
    messages_before: u64,
    input: Option<OpenInput<'e>>,
    /// How many inputs and session headers there have been.
    starts: u64,
    /// The name of the input that was opened last.
    latest_file: Arc<str>,
    /// The exports that can be counted only once the traces are judged.
    bare_exports: Vec<EndedInput>,
}

enum Sessions<'e> {
    Files(Box<FileSessions<'e>>),
    Stream(Box<StreamSessions>),
}

/// What is known so far of the input that is being read.
struct OpenInput<'e> {
    file: Arc<str>,
    /// The name that the file shares with its rotations.
    log: Arc<str>,
    /// The session that the latest header named.
    session: Option<String>,
    counts: Counts,
    /// Texts that the log has in several records, and that are not yet whole.
    pieces: Pieces,
    export: Export<'e>,
    /// How many problems the scan had before it.
    problems_before: u64,
}

impl<'e> Run<'e> {
    /// A run that judges its messages at its end, and forgets none.
    pub(crate) fn of_files(examiner: Examiner<'e>) -> Self {
        let sessions = FileSessions::new(examiner.plan.config.engine.pack());
        let forgotten = Cause::TooMuchState(FileSessions::MAX_BYTES);
        Self::new(examiner, Sessions::Files(Box::new(sessions)), forgotten)
    }

    /// A run that judges each message at once.
    pub(crate) fn of_stream(examiner: Examiner<'e>) -> Self {
        Self::new(examiner, Sessions::Stream(Box::default()), Cause::Forgotten)
    }

    fn new(examiner: Examiner<'e>, sessions: Sessions<'e>, forgotten: Cause) -> Self {
        let config = examiner.plan.config;
        Self {
            examiner,
            reporter: Reporter::new(config, forgotten),
            sessions,
            traces: Traces::new(config.engine.pack()),
            policy_usage: SeenNames::default(),
            messages_before: 0,
            input: None,
            starts: 0,
            latest_file: Arc::default(),
            bare_exports: Vec::new(),
        }
    }

    /// The sessions of a run that judges each message at once.
    pub(crate) fn stream(&mut self) -> Option<&mut StreamSessions> {
        match &mut self.sessions {
            Sessions::Files(_) => None,
            Sessions::Stream(sessions) => Some(sessions),
        }
    }

    pub(crate) fn add_batch<S: Sink + ?Sized>(
        &mut self,
        mut batch: ExaminedBatch,
        sink: &mut S,
    ) -> Result<(), S::Error> {
        let mut input = match self.input.take() {
            Some(input) => input,
            None => self.open(&batch.file),
        };
        let ending = batch.report.ending.take();
        if batch.report.is_settings {
            drop_repeats_in_document(&mut batch.items);
        }
        self.add_items(&mut input, batch, sink)?;
        match ending {
            Some(ending) => self.close(input, ending, sink)?,
            None => self.input = Some(input),
        }
        sink.progress(&self.reporter.summary)
    }

    /// Judges all that waited for the end of the inputs, and hands over its results.
    pub(crate) fn judge<S: Sink + ?Sized>(&mut self, sink: &mut S) -> Result<(), S::Error> {
        let Self {
            reporter,
            latest_file: file,
            ..
        } = self;
        let plan = &self.examiner.plan;
        if let Sessions::Files(sessions) = &self.sessions {
            let totals = reporter.spooled(sessions.judge(plan), file, sink)?;
            for totals in totals.unwrap_or_default() {
                totals.add_to(&mut reporter.summary);
            }
            // Other threads read the next results back while this one masks and reports.
            let mut all = sessions.results.in_order();
            let next_few = || Vec::from_iter(all.by_ref().take(MESSAGES_PER_HANDOVER));
            let batches = repeat_with(next_few).take_while(|batch| !batch.is_empty());
            map_in_order(plan.config.jobs.min(2), batches, identity, |batch| {
                for results in batch {
                    if let Some(results) = reporter.spooled(results, file, sink)? {
                        reporter.results(results, sink)?;
                    }
                }
                sink.progress(&reporter.summary)
            })?;
        }

        let flagged_files = reporter.spooled(self.traces.judge(plan), file, sink)?;
        let flagged_files = flagged_files.unwrap_or_default();
        for (number, results) in (self.messages_before..).zip(self.traces.results.in_order()) {
            if let Some(mut results) = reporter.spooled(results, file, sink)? {
                set_message_number(&mut results.findings, number);
                reporter.results(results, sink)?;
            }
        }
        for export in take(&mut self.bare_exports) {
            let has_flagged_trace = flagged_files.contains(&export.file);
            reporter.count_input(&export, has_flagged_trace, sink)?;
        }
        sink.progress(&reporter.summary)
    }

    pub(crate) fn finish<S: Sink + ?Sized>(self, sink: &mut S) -> Result<(), S::Error> {
        let config = self.examiner.plan.config;
        let Reporter {
            triage,
            mut summary,
            by_file,
            ..
        } = self.reporter;
        for (file, totals) in by_file.unwrap_or_default() {
            sink.file_totals(&file, &totals);
        }
        // With no call, every name in a policy would be reported.
        if let Some(policies) = config.policies
            && let Some(calls) = summary.calls
            && calls.calls_checked > 0
        {
            for unused in self.policy_usage.unused(policies) {
                summary.warnings.push(triage.unused_policy_name(unused));
            }
        }
        summary.warnings.extend(triage.unused_ignores());
        summary.conclude(config.engine);
        sink.finish(summary)
    }

    fn open(&mut self, file: &Arc<str>) -> OpenInput<'e> {
        let rotation = Rotation::of(file);
        let log: Arc<str> = rotation.log.as_str().into();
        if let Sessions::Files(sessions) = &mut self.sessions {
            sessions.start_input(rotation);
        }
        self.latest_file = file.clone();
        self.starts += 1;
        OpenInput {
            file: file.clone(),
            export: Export::new(file.clone(), log.clone()),
            log,
            session: None,
            counts: Counts::default(),
            pieces: Pieces::default(),
            problems_before: self.reporter.summary.problems,
        }
    }

    fn add_items<S: Sink + ?Sized>(
        &mut self,
        input: &mut OpenInput<'e>,
        batch: ExaminedBatch,
        sink: &mut S,
    ) -> Result<(), S::Error> {
        let counts = batch.report.counts;
        let summary = &mut self.reporter.summary;
        summary.reach |= batch.reach;
        summary.counts += counts;
        input.counts += counts;
        if let Some(period) = &mut summary.period {
            *period += batch.period;
        }
        for item in batch.items {
            match item {
                BatchItem::Message(message) => self.add_message(input, *message, sink)?,
                BatchItem::Problem(problem) => self.reporter.problem(problem, sink)?,
                BatchItem::SessionHeader(id) => {
                    input.session = Some(id);
                    self.starts += 1;
                }
                BatchItem::Span(note) => {
                    let added = input.export.add(note, &mut self.traces);
                    self.reporter.spooled(added, &input.file, sink)?;
                }
                BatchItem::Piece {
                    piece,
                    messages_before,
                } => {
                    let whole = input.pieces.add(*piece, self.examiner.plan.config.limits);
                    // A joined text is numbered among the messages of its batch.
                    self.messages_before += messages_before;
                    self.add_joined(input, whole, sink)?;
                    self.messages_before -= messages_before;
                }
            }
        }
        self.messages_before += counts.messages + counts.skills;
        Ok(())
    }

    /// Texts that are whole only now are examined here, on the thread that keeps the order.
    fn add_joined<S: Sink + ?Sized>(
        &mut self,
        input: &mut OpenInput<'e>,
        texts: Vec<Joined>,
        sink: &mut S,
    ) -> Result<(), S::Error> {
        for joined in texts {
            let batch = self
                .examiner
                .examine(input.file.clone(), |receiver| BatchReport {
                    counts: joined.read(receiver),
                    ..BatchReport::default()
                });
            self.add_items(input, batch, sink)?;
        }
        Ok(())
    }

    fn add_message<S: Sink + ?Sized>(
        &mut self,
        input: &OpenInput<'e>,
        mut message: ExaminedMessage,
        sink: &mut S,
    ) -> Result<(), S::Error> {
        message.number += self.messages_before;
        set_message_number(&mut message.findings, message.number);
        let resource = input.export.current_resource();
        message.resource_server = resource.and_then(|resource| resource.server.clone());
        let origin = &mut message.origin;
        if origin.session.is_none() {
            // An agent that is resumed, or that writes a file for each chat, uses its ids again.
            message.record_scope = self.starts;
            origin.session = input.session.clone().or_else(|| resource?.session.clone());
        }
        origin.set_session_key(&input.log);

        let plan = &self.examiner.plan;
        if let Some(policies) = plan.config.policies
            && let Some(check) = &mut message.policy_check
        {
            self.policy_usage.merge(policies, take(&mut check.usage));
        }
        self.reporter
            .triage
            .learn(origin.session.as_deref(), &message.secrets);
        match &mut self.sessions {
            Sessions::Files(sessions) => {
                self.reporter
                    .spooled(sessions.add(&message), &input.file, sink)?;
                Ok(())
            }
            Sessions::Stream(sessions) => {
                let (results, totals) = sessions.add(plan, message);
                totals.add_to(&mut self.reporter.summary);
                self.reporter.results(results, sink)
            }
        }
    }

    fn close<S: Sink + ?Sized>(
        &mut self,
        mut input: OpenInput<'e>,
        ending: Ending,
        sink: &mut S,
    ) -> Result<(), S::Error> {
        let unfinished = take(&mut input.pieces).finish();
        self.add_joined(&mut input, unfinished, sink)?;
        let OpenInput {
            file,
            counts,
            mut export,
            ..
        } = input;
        let reporter = &mut self.reporter;
        reporter.spooled(export.end_group(&self.traces), &file, sink)?;
        for (line, cause) in counts.problems() {
            reporter.problem(Problem::new(&file, Some(line), cause), sink)?;
        }

        let ended = EndedInput {
            file,
            counts,
            ending,
            has_problem: reporter.summary.problems > input.problems_before,
            lacks_payloads: export.lacks_payloads(counts.messages),
        };
        if ended.lacks_payloads {
            self.bare_exports.push(ended);
            return Ok(());
        }
        reporter.count_input(&ended, false, sink)
    }
}

/// A rule that fired on an entry of settings is not reported again for the file's document, which
/// comes last.
fn drop_repeats_in_document(items: &mut [BatchItem]) {
    let Some((BatchItem::Message(document), entries)) = items.split_last_mut() else {
        return;
    };
    let mut fired = HashSet::new();
    for item in &*entries {
        if let BatchItem::Message(entry) = item {
            let reported = entry.findings.iter().filter(|alert| !alert.is_suppressed());
            fired.extend(reported.map(Alert::id));
        }
    }
    document
        .findings
        .retain(|alert| !fired.contains(&alert.id()));
}

fn set_message_number(alerts: &mut [Alert], number: u64) {
    for alert in alerts {
        if let AlertKind::Finding(finding) = &mut alert.kind {
            finding.message_number = number;
        }
    }
}
