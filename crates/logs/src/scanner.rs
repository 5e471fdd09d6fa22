//! The entry point, which takes a scan's settings and runs its stages.

use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use atrx_engine::Engine;
use atrx_policy::PolicySet;
use atrx_traffic::{Feed, Input, InputFilter, Limits};

use crate::baseline::Baseline;
use crate::config::ScanConfig;
use crate::examine::Examiner;
use crate::explain::ExplainRequest;
use crate::ignore::Ignore;
use crate::live::LiveScanner;
use crate::own_host::OwnHost;
use crate::parallel::map_in_order;
use crate::period::Period;
use crate::plan::Plan;
use crate::pseudonyms::Pseudonyms;
use crate::reporter::Reporter;
use crate::run::Run;
use crate::sink::{Report, Sink};
use crate::summary::Summary;

/// Scans logs and skill documents with an engine. It is cheap to make, and keeps nothing between
/// scans.
#[derive(Clone, Copy)]
#[must_use]
pub struct Scanner<'e> {
    config: ScanConfig<'e>,
}

impl<'e> Scanner<'e> {
    /// A scanner with the default limits that works on the calling thread alone.
    pub fn new(engine: &'e Engine) -> Self {
        let config = ScanConfig {
            engine,
            policies: None,
            ignores: &[],
            baseline: None,
            own_hosts: &[],
            period: Period::default(),
            session: None,
            pseudonyms: None,
            reads_conversation: false,
            lists_calls: false,
            counts_each_file: false,
            explain: None,
            lists_fields: false,
            limits: Limits::default(),
            jobs: 1,
            time: None,
            stop: None,
        };
        Self { config }
    }

    /// Also checks every tool call against these policies, and reports what they would have
    /// blocked.
    pub fn with_policies(mut self, policies: &'e PolicySet) -> Self {
        self.config.policies = Some(policies);
        self
    }

    /// Counts the alerts that these ignores cover, in place of reporting them.
    pub fn with_ignores(mut self, ignores: &'e [Ignore]) -> Self {
        self.config.ignores = ignores;
        self
    }

    /// Counts the alerts that this baseline accepts, in place of reporting them.
    pub fn with_baseline(mut self, baseline: &'e Baseline) -> Self {
        self.config.baseline = Some(baseline);
        self
    }

    /// Gives rules no `session.destination` that is at one of these hosts.
    pub fn with_own_hosts(mut self, hosts: &'e [OwnHost]) -> Self {
        self.config.own_hosts = hosts;
        self
    }

    /// Reports only the messages of this period, and those with no time that can be read.
    pub fn with_period(mut self, period: Period) -> Self {
        self.config.period = period;
        self
    }

    /// Reports only the session with this id, or in a redacted scan with this pseudonym.
    pub fn with_session(mut self, id: &'e str) -> Self {
        self.config.session = Some(id);
        self
    }

    /// Keeps scanned text out of the results, but for times and tools' names. Sessions and users
    /// get these pseudonyms.
    pub fn with_redaction(mut self, pseudonyms: &'e Pseudonyms) -> Self {
        self.config.pseudonyms = Some(pseudonyms);
        self
    }

    /// Also scans what the user and the model said in transcripts, as `llm_input` and `llm_output`.
    pub fn with_conversation(mut self, reads_conversation: bool) -> Self {
        self.config.reads_conversation = reads_conversation;
        self
    }

    /// Also gives the sink each tool call and its answer.
    pub fn with_calls(mut self, lists_calls: bool) -> Self {
        self.config.lists_calls = lists_calls;
        self
    }

    /// Also gives the sink each input's own counts, findings and problems.
    pub fn with_file_totals(mut self, counts_each_file: bool) -> Self {
        self.config.counts_each_file = counts_each_file;
        self
    }

    /// Also tells the sink why rules did or didn't fire.
    pub fn with_explanations(mut self, request: ExplainRequest) -> Self {
        self.config.explain = Some(request);
        self
    }

    /// Also puts in each explanation the fields of its events, and every fact of their session,
    /// whether or not a rule reads it.
    pub fn with_fields(mut self, lists_fields: bool) -> Self {
        self.config.lists_fields = lists_fields;
        self
    }

    /// Refuses records past these limits.
    pub fn with_limits(mut self, limits: Limits) -> Self {
        self.config.limits = limits;
        self
    }

    /// Works on this many threads. The results are the same, in the same order, for any number.
    pub fn with_jobs(mut self, jobs: usize) -> Self {
        self.config.jobs = jobs;
        self
    }

    /// Dates findings at this time instead of the scan's start, for output that repeats.
    pub fn with_time(mut self, time: SystemTime) -> Self {
        self.config.time = Some(time);
        self
    }

    /// As [`Self::with_time`], with the seconds in `SOURCE_DATE_EPOCH` if that is set.
    pub fn with_time_from_environment(self) -> Self {
        if let Ok(written) = std::env::var("SOURCE_DATE_EPOCH")
            && let Ok(seconds) = written.parse()
            && let Some(time) = UNIX_EPOCH.checked_add(Duration::from_secs(seconds))
        {
            return self.with_time(time);
        }
        self
    }

    /// Stops reading once `stop` is set. What has been read is still judged and handed over, but
    /// the sink is not told to finish: see [`Self::summary_after_stop`].
    pub fn with_stop(mut self, stop: &'e AtomicBool) -> Self {
        self.config.stop = Some(stop);
        self
    }

    /// Whether a scan of `inputs` judges each message as it arrives, in bounded memory. That is so
    /// for one [stream](Input::is_stream) alone. Other scans forget nothing, and so hand over their
    /// alerts only once all has been read.
    pub fn answers_at_once(inputs: &[Input<'_>]) -> bool {
        matches!(inputs, [only] if only.is_stream())
    }

    /// Scans `inputs`, and hands each result to `sink` on the calling thread.
    ///
    /// # Errors
    /// Only the sink's, which stops the scan. Trouble with an input is a [`Sink::problem`].
    pub fn scan<'a, S: Sink + ?Sized>(
        &self,
        inputs: impl IntoIterator<Item = Input<'a>, IntoIter: Send>,
        sink: &mut S,
    ) -> Result<(), S::Error> {
        let mut inputs = inputs.into_iter().fuse();
        let first: Vec<_> = inputs.by_ref().take(2).collect();
        let examiner = Examiner::new(Plan::new(self.config));
        let mut run = if Self::answers_at_once(&first) {
            Run::of_stream(examiner.clone())
        } else {
            Run::of_files(examiner.clone())
        };
        let is_stopped = || {
            self.config
                .stop
                .is_some_and(|stop| stop.load(Ordering::SeqCst))
        };
        let feed = Feed::new(first.into_iter().chain(inputs), self.config.limits);
        map_in_order(
            self.config.jobs,
            feed.take_while(|_| !is_stopped()),
            |batch| examiner.examine(batch.file.clone(), |receiver| batch.read(receiver)),
            |batch| run.add_batch(batch, sink),
        )?;
        run.judge(sink)?;
        if is_stopped() {
            return Ok(());
        }
        run.finish(sink)
    }

    /// Scans `inputs`, and returns everything at the end.
    pub fn report<'a>(
        &self,
        inputs: impl IntoIterator<Item = Input<'a>, IntoIter: Send>,
    ) -> Report {
        let mut report = Report::default();
        let Ok(()) = self.scan(inputs, &mut report);
        report
    }

    /// Scans a file, or the files under a folder.
    pub fn scan_path(&self, path: impl AsRef<Path>) -> Report {
        self.report(Input::find(path, InputFilter::Everything))
    }

    /// Scans a log that is in memory, or one message, under the name `<text>`.
    pub fn scan_text(&self, text: &str) -> Report {
        self.report([Input::reader("<text>", text.as_bytes())])
    }

    /// The engine that it runs.
    pub fn engine(&self) -> &'e Engine {
        self.config.engine
    }

    /// A scanner for the messages of one session as they happen. If it `is_blocking`, a message on
    /// which a rule fires is taken never to have reached the other end.
    pub fn live(&self, is_blocking: bool) -> LiveScanner<'e> {
        let mut plan = Plan::new(self.config);
        plan.is_blocking = is_blocking;
        LiveScanner::new(plan)
    }

    /// The final summary of a scan that was stopped, from the last that [`Sink::progress`] was
    /// given.
    pub fn summary_after_stop(&self, progress: Option<Summary>) -> Summary {
        let mut summary = progress.unwrap_or_else(|| Reporter::first_summary(self.config));
        summary.conclude(self.config.engine);
        summary.set_incomplete();
        // An ignore that has not expired might yet have matched, so it gets no warning.
        for ignore in self.config.ignores {
            if ignore.is_expired {
                summary.warnings.push(ignore.warning());
            }
        }
        summary
    }
}
