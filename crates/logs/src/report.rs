//! What a scan gives besides findings: an account of everything that it did and didn't read.

use std::sync::Arc;

use atrx_engine::{Engine, Rule, Settings};
use atrx_policy::Unused;
use serde::Serialize;

use crate::{Answer, Breach, Call, CallCounts, Counts, Finding, PeriodCounts, Problem, Skip};

/// The account of one input.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct FileReport {
    /// The input's name.
    pub file: Arc<str>,
    /// What was read.
    pub counts: Counts,
    /// Why nothing was scanned, unless a [`Problem`] has said so.
    pub skipped: Option<Skip>,
    pub(crate) lacks_traffic: bool,
}

/// The account of a whole scan.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Summary {
    /// Inputs in which something was recognised.
    pub files: u64,
    /// The other inputs.
    pub files_skipped: u64,
    /// Those of `files` that held no message, such as a transcript in which no tool was called.
    pub files_without_traffic: u64,
    /// What was read, in all.
    #[serde(flatten)]
    pub counts: Counts,
    /// Findings, less suppressed ones.
    pub findings: u64,
    /// Problems.
    pub problems: u64,
    /// What the policies made of the tool calls, if the scan had any.
    #[serde(flatten)]
    pub calls: Option<CallCounts>,
    /// What limited the rules that need sessions.
    #[serde(flatten)]
    pub sessions: SessionCounts,
    #[doc(hidden)]
    #[serde(flatten)]
    pub period: Option<PeriodCounts>,
    /// Where the scan has run rules.
    #[serde(skip)]
    pub(crate) reach: Settings,
}

/// What limited the rules that need sessions. With no such rule, nothing is counted.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct SessionCounts {
    /// Messages that were forgotten, whole or in part, to stay within the limits of memory.
    pub evicted: u64,
    /// Calls and findings that a rule with a window passed over, since they have no time that can be read.
    pub untimed: u64,
    /// Those that came with an earlier time than the one before them in their window.
    pub out_of_order: u64,
    #[serde(skip)]
    pub(crate) timed: u64,
}

impl Summary {
    /// Whether the scan met a kind of event that `rule` reads. A skill document counts if it could fire there.
    pub fn has_applied(&self, engine: &Engine, rule: &Rule) -> bool {
        engine.applies_in(rule, self.reach)
    }

    /// What `rule` needed, and the scan did not have.
    #[doc(hidden)]
    pub fn lack(&self, engine: &Engine, rule: &Rule) -> Option<&'static str> {
        if rule.needs_times() && self.sessions.timed == 0 && self.sessions.untimed > 0 {
            return Some("it has a window of time, and no call has a time that can be read");
        }
        let chain = rule.chain()?;
        let running = engine.pack().rules().iter().filter(|other| engine.runs(other));
        let picked = running.fold(0, |picked, other| picked | rule.sources_picking(other));
        chain
            .links
            .iter()
            .any(|source| picked >> source & 1 == 0)
            .then_some("none of the rules of one of its sources runs")
    }

    /// Whether something was scanned, and nothing that should have been was left out.
    pub fn is_complete(&self) -> bool {
        self.files > 0 && self.problems == 0
    }
}

/// What a running scan hands over, in input order.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub enum Update {
    /// A rule fired.
    Finding(Box<Finding>),
    /// A policy would have blocked a call.
    Breach(Box<Breach>),
    /// Something could not be scanned.
    Problem(Problem),
    /// An input has ended.
    File(FileReport),
    /// The totals so far. All that has been examined has been handed over, so this is a time to flush.
    Progress(Summary),
    #[doc(hidden)]
    Call(Box<Call>),
    #[doc(hidden)]
    Answer(Answer),
    /// The scan has ended, and a policy's name was never met.
    #[doc(hidden)]
    Unused(Box<Unused>),
}

/// All that a scan found, for callers who don't need it as it happens.
#[derive(Debug, Default, Clone)]
#[non_exhaustive]
pub struct Report {
    /// In input order; within a message, worst first.
    pub findings: Vec<Finding>,
    /// In input order.
    pub breaches: Vec<Breach>,
    /// In input order.
    pub problems: Vec<Problem>,
    /// One for each input.
    pub files: Vec<FileReport>,
    /// The totals.
    pub summary: Summary,
}
