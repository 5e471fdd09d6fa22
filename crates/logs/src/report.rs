//! What a scan gives besides findings: an account of everything that it did and didn't read.

use std::ops::AddAssign;
use std::sync::Arc;

use atrx_engine::{Engine, Rule};
use serde::Serialize;

use crate::finding::Finding;
use crate::policing::{Breach, CallCounts};
use crate::problem::{Omission, Problem, Skip};
use crate::reach::Reach;

/// What was read, in one file or in all.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Counts {
    /// Bytes read.
    pub bytes: u64,
    /// Byte sequences that were not valid text, each read as U+FFFD.
    pub bad_bytes: u64,
    /// Lines, values of several lines, and pieces of huge arrays.
    pub records: u64,
    /// Messages scanned.
    pub messages: u64,
    /// Skill documents scanned.
    pub skills: u64,
    /// Messages that were cut short or damaged, and scanned as far as they went.
    pub truncated: u64,
    /// Records past a limit.
    pub refused: u64,
    /// JSON objects of a known kind, whether or not they held a message.
    pub recognised: u64,
    /// Top-level JSON objects in which nothing of a known kind was found.
    pub unrecognised: u64,
    /// Lines that are not blank and hold no JSON object.
    pub noise_lines: u64,
    #[serde(skip)]
    pub(crate) reach: Reach,
    /// Messages that the log speaks of but doesn't hold, so that they could not be scanned.
    pub without_payload: u64,
    /// The first sign of why payloads may be missing.
    #[serde(skip)]
    pub(crate) omission: Option<Omission>,
}

impl AddAssign for Counts {
    fn add_assign(&mut self, other: Self) {
        self.bytes += other.bytes;
        self.bad_bytes += other.bad_bytes;
        self.records += other.records;
        self.messages += other.messages;
        self.skills += other.skills;
        self.truncated += other.truncated;
        self.refused += other.refused;
        self.recognised += other.recognised;
        self.unrecognised += other.unrecognised;
        self.noise_lines += other.noise_lines;
        self.reach |= other.reach;
        self.without_payload += other.without_payload;
        self.omission = self.omission.or(other.omission);
    }
}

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
}

impl Summary {
    /// Whether the scan met a kind of event that `rule` reads. A skill document counts if it could fire there.
    pub fn has_applied(&self, engine: &Engine, rule: &Rule) -> bool {
        self.counts.reach.includes(engine, rule)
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
