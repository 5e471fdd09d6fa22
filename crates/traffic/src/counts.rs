//! Counts of what was read.

use std::ops::AddAssign;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::problem::{Cause, Omission, Skip};

/// What was read, in one file or in all.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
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
    /// The first line with an unclaimed record.
    #[serde(skip)]
    pub(crate) first_unclaimed: Option<u64>,
    /// The first line with bytes that are not the file's text.
    #[serde(skip)]
    pub(crate) first_garbled: Option<u64>,
    /// The first line that has a U+FFFD and nothing recognised. It is garbled only if the file has
    /// bad bytes, since valid text may hold that character too.
    #[serde(skip)]
    pub(crate) first_replacement: Option<u64>,
    /// A garbled line is JSON in UTF-16, so the file may be a log even if nothing in it was
    /// recognised.
    #[serde(skip)]
    pub(crate) has_utf16_json: bool,
    /// A record has shown that the input is a log, whose stray text is scanned.
    #[serde(skip)]
    pub(crate) is_log: bool,
}

impl Counts {
    /// The first line of each kind that an input with these counts holds but that could not be
    /// scanned.
    ///
    /// A file that is no log at all may hold anything, so it has no such lines.
    pub fn problems(&self) -> impl Iterator<Item = (u64, Cause)> {
        let mut lines = Vec::new();
        let is_read = self.why_skipped().is_none();
        if is_read && let Some(line) = self.first_unclaimed {
            lines.push((line, Cause::Unclaimed(self.unclaimed)));
        }
        let first_bad = if self.bad_bytes > 0 {
            self.first_replacement
        } else {
            None
        };
        if (is_read || self.has_utf16_json)
            && let Some(line) = self.first_garbled.into_iter().chain(first_bad).min()
        {
            lines.push((line, Cause::NotText));
        }
        lines.into_iter()
    }

    /// Why an input with these counts held nothing to scan, or `None` if it held something.
    pub fn why_skipped(&self) -> Option<Skip> {
        if self.messages == 0
            && let Some(omission) = self.omission
        {
            Some(Skip::NoPayloads(omission))
        } else if self.recognised + self.skills > 0 {
            None
        } else if self.records == 0 {
            Some(Skip::Empty)
        } else if self.unrecognised + self.unclaimed == 0 {
            Some(Skip::NoJson)
        } else {
            Some(Skip::UnknownShape)
        }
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
        self.first_garbled = self.first_garbled.or(other.first_garbled);
        self.first_replacement = self.first_replacement.or(other.first_replacement);
        self.has_utf16_json |= other.has_utf16_json;
        self.is_log |= other.is_log;
        self.noise_lines += other.noise_lines;
        self.without_payload += other.without_payload;
        self.omission = self.omission.or(other.omission);
    }
}
