//! The options that are both flags and keys of `[scan]` in `atrx.toml`.

use std::path::{Path, PathBuf};
use std::str::FromStr;

use atrx_engine::{Pack, Severity};
use atrx_logs::{Limits, Period};
use atrx_report::scan::{Format, GroupBy};
use serde::Deserialize;

use super::flags::{self, as_flag};
use super::ignores::Ignores;
use super::moment::Moment;
use crate::error::Error;

const RULES: &str = "Rules";
const TRIAGE: &str = "Triage";
const READING: &str = "Reading";
const OUTPUT: &str = "Output";

/// Each is unset unless it was given, so that a flag can win over the file either way.
#[derive(Default, clap::Args, Deserialize)]
#[serde(
    default,
    deny_unknown_fields,
    rename_all = "kebab-case",
    expecting = "a table"
)]
pub(crate) struct ScanSettings {
    #[command(flatten, next_help_heading = RULES)]
    pub(crate) rules: flags::Rules,

    #[command(flatten, next_help_heading = RULES)]
    pub(crate) include: flags::Include,

    #[command(flatten, next_help_heading = RULES)]
    pub(crate) exclude: flags::Exclude,

    #[command(flatten, next_help_heading = RULES)]
    pub(crate) lane: flags::InLane,

    #[command(flatten, next_help_heading = RULES)]
    pub(crate) severity: flags::AtLeast,

    #[command(flatten, next_help_heading = RULES)]
    pub(crate) compat: flags::Compat,

    #[command(flatten, next_help_heading = RULES)]
    pub(crate) own_hosts: flags::OwnHosts,

    /// Also report the tool calls that this policy file, or `builtin`, would have blocked
    #[arg(long, value_name = "FILE", help_heading = RULES)]
    pub(crate) policy: Option<PathBuf>,

    /// Exit with 1 if there is a new finding at or above this severity; a policy violation is high
    #[arg(long, value_name = "SEVERITY", help_heading = TRIAGE)]
    #[serde(deserialize_with = "as_flag")]
    pub(crate) fail_on: Option<Severity>,

    /// Report only findings that are not in this baseline
    #[arg(long, value_name = "FILE", help_heading = TRIAGE)]
    pub(crate) baseline: Option<PathBuf>,

    /// Report only messages from this date, time or age on, such as 2026-03-01 or 24h; UTC if it
    /// has no zone
    #[arg(long, value_name = "WHEN", help_heading = TRIAGE)]
    #[serde(deserialize_with = "as_flag")]
    since: Option<Moment>,

    /// Report only messages up to this date, time or age; a date counts whole
    #[arg(long, value_name = "WHEN", help_heading = TRIAGE)]
    #[serde(deserialize_with = "as_flag")]
    until: Option<Moment>,

    #[arg(skip)]
    pub(crate) ignore: Ignores,

    /// Also show matches that a rule ignores because they are in Markdown code
    #[arg(long, help_heading = TRIAGE)]
    #[arg(value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    pub(crate) show_suppressed: Option<bool>,

    /// Also scan what the user and the assistant wrote in transcripts
    #[arg(long, help_heading = READING)]
    #[arg(value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    pub(crate) conversation: Option<bool>,

    /// Refuse a line, message or document larger than this [default: 64MiB]
    #[arg(long, value_name = "SIZE", help_heading = READING)]
    #[serde(deserialize_with = "as_flag")]
    max_record_size: Option<Size>,

    /// Refuse JSON nested deeper than this [default: 1000]
    #[arg(long, value_name = "DEPTH", help_heading = READING)]
    #[serde(deserialize_with = "as_flag")]
    max_nesting: Option<Depth>,

    #[arg(skip)]
    pub(crate) format: Option<Format>,

    #[arg(skip)]
    pub(crate) group_by: Option<GroupBy>,

    #[arg(skip)]
    pub(crate) examples: Option<usize>,

    #[arg(from_global)]
    pub(crate) mask_secrets: Option<bool>,

    /// Keep scanned text out of results and errors, but for times and tools; sessions and users get
    /// pseudonyms
    #[arg(long, help_heading = OUTPUT)]
    #[arg(value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    pub(crate) redact: Option<bool>,
}

impl ScanSettings {
    pub(crate) fn resolve_paths(&mut self, folder: &Path) {
        let policy = self
            .policy
            .iter_mut()
            .filter(|path| !crate::policies::is_builtin(path));
        for path in self.baseline.iter_mut().chain(policy) {
            *path = folder.join(&*path);
        }
        for pack in &mut self.rules.packs {
            if pack.as_os_str() != Pack::BUILTIN {
                *pack = folder.join(&*pack);
            }
        }
    }

    /// These settings, and the file's where these have none.
    pub(crate) fn or(self, file: Self) -> Self {
        fn list<T>(flag: Vec<T>, file: Vec<T>) -> Vec<T> {
            if flag.is_empty() { file } else { flag }
        }
        Self {
            rules: flags::Rules {
                packs: list(self.rules.packs, file.rules.packs),
            },
            include: flags::Include {
                names: list(self.include.names, file.include.names),
            },
            exclude: flags::Exclude {
                names: list(self.exclude.names, file.exclude.names),
            },
            lane: flags::InLane {
                lane: self.lane.lane.or(file.lane.lane),
            },
            severity: flags::AtLeast {
                severity: self.severity.severity.or(file.severity.severity),
            },
            compat: flags::Compat {
                compat: self.compat.compat.or(file.compat.compat),
            },
            own_hosts: flags::OwnHosts {
                hosts: list(self.own_hosts.hosts, file.own_hosts.hosts),
            },
            policy: self.policy.or(file.policy),
            fail_on: self.fail_on.or(file.fail_on),
            baseline: self.baseline.or(file.baseline),
            since: self.since.or(file.since),
            until: self.until.or(file.until),
            ignore: file.ignore,
            show_suppressed: self.show_suppressed.or(file.show_suppressed),
            conversation: self.conversation.or(file.conversation),
            max_record_size: self.max_record_size.or(file.max_record_size),
            max_nesting: self.max_nesting.or(file.max_nesting),
            format: self.format.or(file.format),
            group_by: self.group_by.or(file.group_by),
            mask_secrets: self.mask_secrets.or(file.mask_secrets),
            examples: self.examples.or(file.examples),
            redact: self.redact.or(file.redact),
        }
    }

    pub(crate) fn period(&self) -> Result<Period, Error> {
        let since = self.since.map(|moment| moment.first);
        let until = self.until.map(|moment| moment.last);
        if let (Some(since), Some(until)) = (since, until)
            && since > until
        {
            return Err(Error::new(format!(
                "the period would start at {since:.0} and end before that, at {until:.0}"
            ))
            .with_advice("give --since an earlier time than --until"));
        }
        Ok(Period { since, until })
    }

    pub(crate) fn limits(&self) -> Limits {
        let mut limits = Limits::default();
        if let Some(Size(bytes)) = self.max_record_size {
            limits.record_bytes = bytes;
        }
        if let Some(Depth(depth)) = self.max_nesting {
            limits.nesting = depth;
        }
        limits
    }
}

#[derive(Clone, Copy)]
struct Size(usize);

impl FromStr for Size {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        const ADVICE: &str =
            "give a whole number of bytes, KiB, MiB or GiB, such as 128MiB, from 1 byte to 2GiB";
        let unit = text.trim_start_matches(|character: char| character.is_ascii_digit());
        let digits = &text[..text.len() - unit.len()];
        let number: usize = digits.parse().map_err(|_| ADVICE)?;
        let unit_bytes = match unit.trim().to_ascii_lowercase().as_str() {
            "" | "b" => 1,
            "k" | "kb" | "kib" => 1 << 10,
            "m" | "mb" | "mib" => 1 << 20,
            "g" | "gb" | "gib" => 1 << 30,
            _ => return Err(ADVICE),
        };
        match number.checked_mul(unit_bytes) {
            Some(bytes) if (1..=1 << 31).contains(&bytes) => Ok(Self(bytes)),
            _ => Err(ADVICE),
        }
    }
}

#[derive(Clone, Copy)]
struct Depth(usize);

impl FromStr for Depth {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.parse() {
            Ok(depth @ 1..=100_000) => Ok(Self(depth)),
            _ => Err("give a depth from 1 to 100000"),
        }
    }
}
