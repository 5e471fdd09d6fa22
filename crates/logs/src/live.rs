//! The stages of a scan, on one message at a time.

use std::io;

use atrx_traffic::{BatchReport, Limits};

use crate::examine::Examiner;
use crate::origin::{Origin, label};
use crate::plan::Plan;
use crate::run::Run;
use crate::session::journal::SessionFiles;
use crate::session::stream::StreamSessions;
use crate::sink::Report;

/// What stands for a file's name in alerts.
const FILE: &str = "<live>";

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

    /// Whether any rule reads what came before a message.
    pub fn needs_session(&self) -> bool {
        let needs = self.run.examiner.plan.needs;
        needs.call_facts || needs.times || needs.correlations
    }

    /// Goes on from what earlier processes saved of a `session` in its `files`, and saves each
    /// message there in turn. It must have scanned nothing yet, and is then for that session alone.
    pub fn resume(&mut self, session: &str, files: SessionFiles) -> io::Result<()> {
        let plan = self.run.examiner.plan.clone();
        self.sessions().resume(&plan, key_of(session), files)
    }

    /// Whether it has seen an agent's call with this `id`, and no answer to it.
    pub fn is_waiting(&mut self, session: &str, id: &str) -> bool {
        let id = label(Some(id));
        self.sessions().is_waiting(key_of(session), id.as_deref())
    }

    fn sessions(&mut self) -> &mut StreamSessions {
        self.run.stream().expect("the run is of a stream")
    }

    /// The alerts and problems of the messages that `read` hands over. The report has no summary.
    ///
    /// A reason may go to a model, so credentials are masked whatever the engine's options say.
    pub fn scan(&mut self, read: impl FnOnce(&mut dyn atrx_traffic::MessageSink)) -> Report {
        let batch = self.run.examiner.examine(FILE.into(), |receiver| {
            read(receiver);
            BatchReport::default()
        });
        let mut report = Report::default();
        self.run.reporter.triage.reset_masker();
        let Ok(()) = self.run.add_batch(batch, &mut report);
        report
    }
}

fn key_of(session: &str) -> u64 {
    let mut origin = Origin {
        session: label(Some(session)),
        ..Origin::default()
    };
    origin.set_session_key(FILE);
    origin.session_key
}
