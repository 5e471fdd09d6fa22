//! The stages of a scan, on one message at a time.

use atrx_traffic::{BatchReport, Limits};

use crate::examine::Examiner;
use crate::plan::Plan;
use crate::run::Run;
use crate::sink::Report;

/// Scans the messages of one session as they happen. It remembers earlier messages as a scan of a
/// log does, so the two agree.
pub struct LiveScanner<'e> {
    run: Run<'e>,
}

impl<'e> LiveScanner<'e> {
    pub(crate) fn new(plan: Plan<'e>) -> Self {
        Self {
            run: Run::of_stream(Examiner::new(plan)),
        }
    }

    /// The limits that it was given.
    pub fn limits(&self) -> Limits {
        self.run.examiner.plan.config.limits
    }

    /// The alerts and problems of the messages that `read` hands over. The report has no summary.
    ///
    /// A reason may go to a model, so credentials are masked whatever the engine's options say.
    pub fn scan(&mut self, read: impl FnOnce(&mut dyn atrx_traffic::MessageSink)) -> Report {
        let batch = self.run.examiner.examine("<live>".into(), |receiver| {
            read(receiver);
            BatchReport::default()
        });
        let mut report = Report::default();
        self.run.reporter.triage.reset_masker();
        let Ok(()) = self.run.add_batch(batch, &mut report);
        report
    }
}
