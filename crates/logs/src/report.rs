//! What a scan gives besides findings: an account of everything that it did and didn't read.

use std::fmt;
use std::ops::AddAssign;
use std::sync::Arc;

use serde::Serialize;

use crate::finding::Finding;
use crate::limits::Limit;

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
    }
}

/// Something that could not be scanned. Any problem makes a scan incomplete.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Problem {
    /// The input's name.
    pub file: Arc<str>,
    /// The line, from 1, unless the problem is with the file as a whole.
    pub line: Option<u64>,
    /// What went wrong.
    pub cause: Cause,
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            Some(line) => write!(f, "{}:{line}: {}", self.file, self.cause),
            None => write!(f, "{}: {}", self.file, self.cause),
        }
    }
}

/// Why something could not be scanned.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Cause {
    /// The file could not be opened, or read to its end.
    Unreadable(String),
    /// The file was named directly, and nothing in it could be scanned.
    Skipped(Skip),
    /// A record is past a limit.
    Refused(Limit),
    /// Part of a message has the wrong form.
    Malformed(String),
    /// The rule with this id ran out of budget on a message.
    Undecided(String),
}

impl Cause {
    /// What to do about it.
    pub fn advice(&self) -> &'static str {
        match self {
            Self::Unreadable(_) => "check that the path exists and that you may read it",
            Self::Skipped(_) => "scan a capture with whole messages in it, or use scan-skill for a document",
            Self::Refused(_) => "look at this record yourself, or divide it; the other records were scanned",
            Self::Malformed(_) => "correct it in the log; the rest of the message was scanned",
            Self::Undecided(_) => "look at this message yourself, or simplify the rule's pattern",
        }
    }
}

impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unreadable(error) => write!(f, "cannot be read: {error}"),
            Self::Skipped(skip) => write!(f, "not scanned: {skip}"),
            Self::Refused(limit) => write!(f, "refused a record that {limit}"),
            Self::Malformed(what) => write!(f, "cannot read {what}"),
            Self::Undecided(rule) => write!(f, "{rule} ran out of budget, so it may or may not match"),
        }
    }
}

/// Why nothing in a file was scanned.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Skip {
    /// It is empty or blank.
    Empty,
    /// It holds text, but no JSON.
    NoJson,
    /// It holds JSON, but of no known shape.
    UnknownShape,
    /// It is Markdown in a folder, and isn't called `SKILL.md`.
    NotASkill,
    /// It is a pipe, a socket or a device in a folder, which reading could wait on for ever.
    NotAFile,
    /// It is a folder with no file of the wanted kind.
    NoFiles,
}

impl fmt::Display for Skip {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Empty => "it is empty",
            Self::NoJson => {
                "it holds no JSON messages; some clients log that a message was sent, but not its payload"
            }
            Self::UnknownShape => "it holds JSON, but no message of a kind that atrx knows",
            Self::NotASkill => "in a folder, only Markdown called SKILL.md is read",
            Self::NotAFile => "it is not a regular file",
            Self::NoFiles => "the folder holds no file to scan",
        })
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
    /// What was read, in all.
    #[serde(flatten)]
    pub counts: Counts,
    /// Findings, less suppressed ones.
    pub findings: u64,
    /// Problems.
    pub problems: u64,
}

impl Summary {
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
    pub problems: Vec<Problem>,
    /// One for each input.
    pub files: Vec<FileReport>,
    /// The totals.
    pub summary: Summary,
}
