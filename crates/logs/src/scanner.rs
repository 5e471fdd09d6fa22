//! The way in: runs the stages.

use std::convert::Infallible;
use std::path::Path;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use atrx_engine::Engine;
use atrx_policy::PolicySet;
use atrx_traffic::{Batch, Feed};
use jiff::Timestamp;

use crate::examine::Examiner;
use crate::ledger::Ledger;
use crate::parallel::map_in_order;
use crate::session::{NeededAttributes, Needs};
use crate::{Input, Limits, Observer, Report, Summary, Update, View, Wanted};

/// Scans logs and skill documents with an engine. It is cheap to make, and keeps nothing between scans.
#[derive(Clone, Copy)]
pub struct Scanner<'e> {
    pub(crate) engine: &'e Engine,
    pub(crate) policies: Option<&'e PolicySet>,
    jobs: usize,
    pub(crate) limits: Limits,
    pub(crate) conversation: bool,
    pub(crate) view: View<'e>,
    time: Option<SystemTime>,
}

impl<'e> Scanner<'e> {
    /// A scanner with the default limits that works on the calling thread alone.
    pub fn new(engine: &'e Engine) -> Self {
        let (limits, view) = Default::default();
        Self { engine, policies: None, jobs: 1, limits, conversation: false, view, time: None }
    }

    /// Also checks every tool call against these policies, and reports what they would have blocked.
    #[must_use]
    pub fn with_policies(self, policies: &'e PolicySet) -> Self {
        Self { policies: Some(policies), ..self }
    }

    /// Works on this many threads. The results are the same, in the same order, for any number.
    #[must_use]
    pub fn with_jobs(self, jobs: usize) -> Self {
        Self { jobs, ..self }
    }

    /// Refuses records past these limits.
    #[must_use]
    pub fn with_limits(self, limits: Limits) -> Self {
        Self { limits, ..self }
    }

    /// Also scans what the user and the model said in transcripts, as `llm_input` and `llm_output`.
    #[must_use]
    pub fn with_conversation(self, conversation: bool) -> Self {
        Self { conversation, ..self }
    }

    /// Reports only what is in this view.
    #[doc(hidden)]
    #[must_use]
    pub fn with_view(self, view: View<'e>) -> Self {
        Self { view, ..self }
    }

    /// Dates findings at this time instead of the scan's start, for output that repeats.
    #[must_use]
    pub fn with_time(self, time: SystemTime) -> Self {
        Self { time: Some(time), ..self }
    }

    /// As [`Self::with_time`], with the seconds in `SOURCE_DATE_EPOCH` if that is set.
    #[must_use]
    pub fn with_time_from_environment(self) -> Self {
        let seconds = std::env::var("SOURCE_DATE_EPOCH").ok().and_then(|seconds| seconds.parse().ok());
        let time = seconds.and_then(|seconds| UNIX_EPOCH.checked_add(Duration::from_secs(seconds)));
        Self { time: time.or(self.time), ..self }
    }

    /// Scans `inputs` in bounded memory, and hands each result to `deliver` on the calling thread.
    ///
    /// # Errors
    /// Only `deliver`'s, which stops the scan. Trouble with an input is an [`Update::Problem`].
    pub fn scan<'a, E>(
        &self,
        inputs: impl IntoIterator<Item = Input<'a>, IntoIter: Send>,
        deliver: impl FnMut(Update) -> Result<(), E>,
    ) -> Result<Summary, E> {
        self.observe(inputs, None, deliver)
    }

    /// As [`Self::scan`], and shows the `observer` what the rules see.
    #[doc(hidden)]
    pub fn observe<'a, E>(
        &self,
        inputs: impl IntoIterator<Item = Input<'a>, IntoIter: Send>,
        observer: Option<&Observer<'_>>,
        deliver: impl FnMut(Update) -> Result<(), E>,
    ) -> Result<Summary, E> {
        let examiner = Examiner { observer, ..self.examiner() };
        let mut ledger = Ledger::new(&examiner, deliver);
        let batches = Feed::new(inputs.into_iter(), self.limits);
        let examine = |batch: Batch| examiner.examine(batch.file.clone(), |sink| batch.read(sink));
        map_in_order(self.jobs, batches, examine, |examined| ledger.add(examined))?;
        ledger.close()
    }

    /// Scans `inputs`, and returns everything at the end.
    pub fn report<'a>(&self, inputs: impl IntoIterator<Item = Input<'a>, IntoIter: Send>) -> Report {
        self.observed_report(inputs, None)
    }

    /// As [`Self::report`], and shows the `observer` what the rules see.
    #[doc(hidden)]
    pub fn observed_report<'a>(
        &self,
        inputs: impl IntoIterator<Item = Input<'a>, IntoIter: Send>,
        observer: Option<&Observer<'_>>,
    ) -> Report {
        let mut report = Report::default();
        let Ok(summary) = self.observe(inputs, observer, |update| {
            match update {
                Update::Finding(finding) => report.findings.push(*finding),
                Update::Breach(breach) => report.breaches.push(*breach),
                Update::Problem(problem) => report.problems.push(problem),
                Update::File(file) => report.files.push(file),
                _ => {}
            }
            Ok::<(), Infallible>(())
        });
        Report { summary, ..report }
    }

    /// Scans a file, or the files under a folder.
    pub fn scan_path(&self, path: impl AsRef<Path>) -> Report {
        self.report(Input::find(path, Wanted::Everything))
    }

    /// Scans a log that is in memory, or one message, under the name `<text>`.
    pub fn scan_text(&self, text: &str) -> Report {
        self.report([Input::reader("<text>", text.as_bytes())])
    }

    pub(crate) fn examiner(self) -> Examiner<'e> {
        let time = self.time.unwrap_or_else(SystemTime::now).max(UNIX_EPOCH);
        let started = format!("{:.0}", Timestamp::try_from(time).unwrap_or(Timestamp::MAX)).into();
        let (needed, needs) = (NeededAttributes::of(self.engine), Needs::of(self.engine));
        Examiner { scanner: self, started, needed, needs, observer: None, is_blocking: false }
    }
}
