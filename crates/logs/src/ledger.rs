//! Takes a scan's batches through each input's session, delivers what comes of them, and keeps the totals.

use std::mem::take;
use std::sync::Arc;

use atrx_traffic::{BatchReport, Ending, Joined};

use crate::examine::{Examined, Examiner, Item};
use crate::session::{Session, TraceFindings};
use crate::{CallCounts, Cause, Counts, FileReport, Problem, Skip, Summary, Update};

pub(crate) struct Ledger<'e, F> {
    examiner: &'e Examiner<'e>,
    receiver: F,
    /// How many messages, documents and traces with findings there have been.
    numbered: u64,
    pub(crate) summary: Summary,
    /// Of the input that is being read.
    session: Session,
    counts: Counts,
    has_problem: bool,
}

impl<'e, E, F: FnMut(Update) -> Result<(), E>> Ledger<'e, F> {
    pub(crate) fn new(examiner: &'e Examiner<'e>, receiver: F) -> Self {
        let (calls, (session, counts)) =
            (examiner.scanner.policies.map(|_| CallCounts::default()), Default::default());
        let summary = Summary { calls, ..Summary::default() };
        Self { examiner, receiver, numbered: 0, summary, session, counts, has_problem: false }
    }

    pub(crate) fn add(&mut self, examined: Examined) -> Result<(), E> {
        self.take(examined)?;
        self.deliver(Update::Progress(self.summary))
    }

    fn take(&mut self, examined: Examined) -> Result<(), E> {
        let Examined { file, items, reach, report: BatchReport { counts, ending } } = examined;
        self.summary.reach |= reach;
        self.summary.counts += counts;
        self.counts += counts;
        for item in items {
            if let Item::Piece(piece, before) = item {
                let finished = self.session.pieces.add(*piece, self.examiner.scanner.limits);
                self.numbered += before;
                self.add_joined(&file, finished)?;
                self.numbered -= before;
            } else {
                let updates = self.session.take(self.examiner, &file, item, &mut self.summary);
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
        if let Update::Finding(finding) = &mut update {
            finding.message += self.numbered;
            self.summary.findings += u64::from(!finding.suppressed);
        } else if let Update::Problem(_) = update {
            (self.summary.problems, self.has_problem) = (self.summary.problems + 1, true);
        }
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
