//! Hands a scan's results to its sink, through triage, and keeps the totals.

use std::collections::BTreeMap;
use std::io;
use std::sync::Arc;

use atrx_traffic::{Cause, Problem};

use crate::config::ScanConfig;
use crate::ended_input::EndedInput;
use crate::session::results::MessageResults;
use crate::sink::Sink;
use crate::summary::{CallCounts, PeriodCounts, Summary};
use crate::triage::Triage;

pub(crate) struct Reporter<'e> {
    pub(crate) triage: Triage<'e>,
    pub(crate) summary: Summary,
    /// The totals of each input, if the scan counts those.
    pub(crate) by_file: Option<BTreeMap<Arc<str>, Summary>>,
    /// What it means, in this kind of scan, that earlier messages were forgotten.
    forgotten: Cause,
    /// A temporary file has failed, which is reported once.
    has_lost_spool: bool,
}

impl<'e> Reporter<'e> {
    pub(crate) fn new(config: ScanConfig<'e>, forgotten: Cause) -> Self {
        Self {
            triage: Triage::new(config),
            summary: Self::first_summary(config),
            by_file: config.counts_each_file.then(BTreeMap::new),
            forgotten,
            has_lost_spool: false,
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
        summary.redacted = config.pseudonyms.is_some();
        summary
    }

    pub(crate) fn results<S: Sink + ?Sized>(
        &mut self,
        results: MessageResults,
        sink: &mut S,
    ) -> Result<(), S::Error> {
        self.summary.sessions += results.counts;
        if let Some(totals) = self.totals_of(&results.file) {
            totals.sessions += results.counts;
        }
        let session = results.session.as_deref();
        for explanation in results.explanations {
            sink.explanation(self.triage.explanation(explanation, session))?;
        }
        for gap in results.gaps {
            self.problem(gap.into_problem(&self.forgotten), sink)?;
        }
        if let Some(call) = results.call.and_then(|call| self.triage.call(call)) {
            sink.call(call)?;
        }
        for alert in results.findings.into_iter().chain(results.violations) {
            if let Some(alert) = self.triage.alert(alert, &mut self.summary) {
                if let Some(totals) = self.totals_of(&alert.origin.file) {
                    totals.findings +=
                        u64::from(alert.finding().is_some() && !alert.is_suppressed());
                }
                sink.alert(alert)?;
            }
        }
        match results.answer {
            Some(answer) => sink.answer(self.triage.answer(answer)),
            None => Ok(()),
        }
    }

    pub(crate) fn problem<S: Sink + ?Sized>(
        &mut self,
        problem: Problem,
        sink: &mut S,
    ) -> Result<(), S::Error> {
        let problem = self.triage.problem(problem);
        self.summary.add_problem(&problem);
        if let Some(totals) = self.totals_of(&problem.file) {
            totals.add_problem(&problem);
        }
        sink.problem(problem)
    }

    /// Counts an input that has ended.
    pub(crate) fn count_input<S: Sink + ?Sized>(
        &mut self,
        ended: &EndedInput,
        has_flagged_trace: bool,
        sink: &mut S,
    ) -> Result<(), S::Error> {
        if let Some(totals) = self.totals_of(&ended.file) {
            totals.counts += ended.counts;
            ended.count(has_flagged_trace, totals);
        }
        match ended.count(has_flagged_trace, &mut self.summary) {
            Some(problem) => self.problem(problem, sink),
            None => Ok(()),
        }
    }

    fn totals_of(&mut self, file: &Arc<str>) -> Option<&mut Summary> {
        let by_file = self.by_file.as_mut()?;
        Some(by_file.entry(file.clone()).or_insert_with(Summary::new))
    }

    /// The value of a step that used a temporary file. If that failed, it is a problem of `file`.
    pub(crate) fn spooled<T, S: Sink + ?Sized>(
        &mut self,
        step: io::Result<T>,
        file: &Arc<str>,
        sink: &mut S,
    ) -> Result<Option<T>, S::Error> {
        if let Err(error) = &step
            && !self.has_lost_spool
        {
            self.has_lost_spool = true;
            self.problem(
                Problem::new(file, None, Cause::NotKept(error.to_string())),
                sink,
            )?;
        }
        Ok(step.ok())
    }
}
