//! Takes a scan's batches through each input's session, delivers what comes of them, and keeps the totals.

use std::mem::take;
use std::sync::Arc;

use atrx_policy::Usage;
use atrx_secrets::Masker;
use atrx_traffic::{BatchReport, Ending, Joined};

use crate::examine::{Examined, Examiner, Item};
use crate::masking::mask;
use crate::session::{Session, TraceFindings};
use crate::{CallCounts, Cause, Counts, FileReport, PeriodCounts, Problem, Skip, Summary, Update};

pub(crate) struct Ledger<'e, F> {
    examiner: &'e Examiner<'e>,
    receiver: F,
    /// How many messages, documents and traces with findings there have been.
    numbered: u64,
    summary: Summary,
    usage: Usage,
    masker: Masker,
    /// Of the input that is being read.
    session: Session,
    counts: Counts,
    has_problem: bool,
}

impl<'e, E, F: FnMut(Update) -> Result<(), E>> Ledger<'e, F> {
    pub(crate) fn new(examiner: &'e Examiner<'e>, receiver: F) -> Self {
        let calls = examiner.scanner.policies.map(|_| CallCounts::default());
        let period = examiner.scanner.view.has_period().then(PeriodCounts::default);
        let (summary, (usage, session, counts)) =
            (Summary { calls, period, ..Summary::default() }, Default::default());
        let masker = Masker::new(examiner.scanner.engine.options().show_secrets);
        Self { examiner, receiver, numbered: 0, summary, usage, masker, session, counts, has_problem: false }
    }

    pub(crate) fn add(&mut self, examined: Examined) -> Result<(), E> {
        self.take(examined)?;
        self.deliver(Update::Progress(self.summary))
    }

    /// Ends the scan.
    pub(crate) fn close(mut self) -> Result<Summary, E> {
        let has_calls = self.summary.calls.is_some_and(|calls| calls.calls_checked > 0);
        let unused = self.examiner.scanner.policies.filter(|_| has_calls).map(|set| self.usage.unused(set));
        unused.into_iter().flatten().try_for_each(|unused| self.deliver(Update::Unused(unused.into())))?;
        Ok(self.summary)
    }

    fn take(&mut self, examined: Examined) -> Result<(), E> {
        let Examined { file, items, reach, period, report: BatchReport { counts, ending } } = examined;
        self.summary.reach |= reach;
        self.summary.counts += counts;
        self.counts += counts;
        if let Some(total) = &mut self.summary.period {
            total.outside_period += period.outside_period;
            total.undated += period.undated;
        }
        for mut item in items {
            if let (Item::Message { call: Some(call), .. }, Some(set)) =
                (&mut item, self.examiner.scanner.policies)
            {
                self.usage.merge(set, take(&mut call.usage));
            }
            if let Item::Piece(piece, before) = item {
                let finished = self.session.pieces.add(*piece, self.examiner.scanner.limits);
                self.numbered += before;
                self.add_joined(&file, finished)?;
                self.numbered -= before;
            } else {
                let updates =
                    self.session.take(self.examiner, &file, item, &mut self.summary, &mut self.masker);
                updates.into_iter().try_for_each(|update| self.deliver(update))?;
            }
        }
        self.numbered += counts.messages + counts.skills;
        ending.map_or(Ok(()), |ending| self.end_input(file, ending))
    }

    /// Texts that are whole only now are examined here, in input order, and numbered among their batch's messages.
    fn add_joined(&mut self, file: &Arc<str>, texts: Vec<Joined>) -> Result<(), E> {
        texts.into_iter().try_for_each(|joined| {
            self.take(
                self.examiner
                    .examine(file.clone(), |sink| BatchReport { counts: joined.read(sink), ending: None }),
            )
        })
    }

    fn deliver(&mut self, mut update: Update) -> Result<(), E> {
        let view = self.examiner.scanner.view;
        match &mut update {
            Update::Finding(it) if !view.shows(it.session.as_deref(), it.time.as_deref()) => return Ok(()),
            Update::Breach(it) if !view.shows(it.session.as_deref(), it.time.as_deref()) => return Ok(()),
            Update::Call(it) if !view.shows(it.session.as_deref(), it.time.as_deref()) => return Ok(()),
            Update::Finding(it) => {
                it.message += self.numbered;
                it.keys.set(&it.file, it.session.as_deref(), it.time.as_deref());
                self.summary.findings += u64::from(!it.suppressed);
            }
            Update::Breach(it) => it.keys.set(&it.file, it.session.as_deref(), it.time.as_deref()),
            Update::Problem(_) => {
                (self.summary.problems, self.has_problem) = (self.summary.problems + 1, true)
            }
            _ => {}
        }
        mask(&mut update, &mut self.masker);
        (self.receiver)(update)
    }

    fn end_input(&mut self, file: Arc<str>, ending: Ending) -> Result<(), E> {
        let unfinished = take(&mut self.session.pieces).finish();
        self.add_joined(&file, unfinished)?;
        let (mut traces, counts) = (self.session.end_input().traces, take(&mut self.counts));
        let judged = TraceFindings::of(self.examiner.scanner, &mut traces);
        let with_findings = judged.reported;
        judged.deliver(self.examiner, &file, |update| self.deliver(update))?;
        self.numbered += with_findings;

        for (line, cause) in counts.unread() {
            self.deliver(Update::Problem(Problem::new(&file, Some(line), cause)))?;
        }
        let lacks_payloads = with_findings == 0 && traces.lacks_payloads(counts.messages);
        let skip = if lacks_payloads { Some(Skip::NoSpanPayloads) } else { counts.why_skipped() };
        // An earlier problem already explains why nothing was found.
        let unexplained = skip.filter(|_| lacks_payloads || !self.has_problem);
        let mut skipped = None;
        match ending.cause.or(unexplained.map(Cause::Skipped)) {
            Some(Cause::Skipped(skip)) if !ending.is_named => skipped = Some(skip),
            Some(cause) => self.deliver(Update::Problem(Problem::new(&file, None, cause)))?,
            None => {}
        }
        let lacks_traffic = skip.is_none() && with_findings + counts.messages + counts.skills == 0;
        self.summary.files += u64::from(skip.is_none());
        self.summary.files_skipped += u64::from(skip.is_some());
        self.summary.files_without_traffic += u64::from(lacks_traffic);
        self.has_problem = false;
        self.deliver(Update::File(FileReport { file, counts, skipped, lacks_traffic }))
    }
}
