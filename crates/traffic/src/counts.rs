//! The account of what was read.

use std::ops::AddAssign;

use serde::Serialize;

use crate::{Cause, Omission, Skip};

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
    /// Records that look like tool traffic, but of no known kind. They could not be scanned.
    pub unclaimed: u64,
    /// Lines that are not blank and hold no JSON object.
    pub noise_lines: u64,
    /// Messages that the log speaks of but doesn't hold, so that they could not be scanned.
    pub without_payload: u64,
    /// The first sign of why payloads may be missing.
    #[serde(skip)]
    pub(crate) omission: Option<Omission>,
    /// The first lines with an unclaimed record, and with bytes that are not the file's text.
    #[serde(skip)]
    pub(crate) first_unclaimed: Option<u64>,
    #[serde(skip)]
    pub(crate) first_foreign: Option<u64>,
}

impl Counts {
    /// What an input with these counts holds besides what was read of it. Any other file may hold
    /// such things.
    #[doc(hidden)]
    pub fn unread(&self) -> impl Iterator<Item = (u64, Cause)> {
        let is_read = self.why_skipped().is_none();
        let lines = [
            (self.first_unclaimed, Cause::Unclaimed(self.unclaimed)),
            (self.first_foreign, Cause::NotText),
        ];
        lines
            .into_iter()
            .filter_map(move |(line, cause)| Some((line.filter(|_| is_read)?, cause)))
    }

    /// Why an input with these counts held nothing to scan, if it did not.
    #[doc(hidden)]
    pub fn why_skipped(&self) -> Option<Skip> {
        Some(match *self {
            Self {
                omission: Some(omission),
                messages: 0,
                ..
            } => Skip::NoPayloads(omission),
            _ if self.recognised + self.skills > 0 => return None,
            Self { records: 0, .. } => Skip::Empty,
            Self {
                unrecognised: 0,
                unclaimed: 0,
                ..
            } => Skip::NoJson,
            _ => Skip::UnknownShape,
        })
    }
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
        self.unclaimed += other.unclaimed;
        self.first_unclaimed = self.first_unclaimed.or(other.first_unclaimed);
        self.first_foreign = self.first_foreign.or(other.first_foreign);
        self.noise_lines += other.noise_lines;
        self.without_payload += other.without_payload;
        self.omission = self.omission.or(other.omission);
    }
}
