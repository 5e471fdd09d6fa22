//! What a scan gives besides findings: an account of everything that it did and didn't read.

use std::sync::Arc;

use atrx_engine::{Engine, Rule, Settings};
use serde::Serialize;

use crate::{Breach, CallCounts, Counts, Finding, Problem, Skip};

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
    /// Where the scan has run rules.
    #[serde(skip)]
    pub(crate) reach: Settings,
}

impl Summary {
    /// Whether the scan met a kind of event that `rule` reads. A skill document counts if it could fire there.
    pub fn has_applied(&self, engine: &Engine, rule: &Rule) -> bool {
        engine.applies_in(rule, self.reach)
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
