//! Findings that have been accepted. A baseline holds rule ids, fingerprints and counts, and no text.

use std::collections::BTreeMap;
use std::path::Path;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::status::Error;
use crate::{files, safe};

/// Raised when the layout changes, or the way that fingerprints are made.
const VERSION: u64 = 1;
const MAX_MEBIBYTES: u64 = 256;
const ADVICE: &str = "write a baseline with --write-baseline, or scan with --no-baseline";

/// How often each finding is accepted, by rule id and fingerprint.
#[derive(Default)]
pub(super) struct Baseline(BTreeMap<(String, String), u64>);

#[derive(Deserialize)]
struct Header {
    version: u64,
}

#[derive(Deserialize)]
struct Body {
    findings: Vec<Entry>,
}

#[derive(Serialize, Deserialize)]
struct Entry {
    rule_id: String,
    fingerprint: String,
    count: u64,
}

impl Baseline {
    pub(super) fn read(path: &Path) -> Result<Self, Error> {
        let text = atrx_source::read_file(path, MAX_MEBIBYTES)
            .map_err(|error| error.with_advice(ADVICE))?
            .text()
            .to_owned();
        let Header { version } = parse(path, &text)?;
        if version != VERSION {
            let cause = format!("this atrx reads baselines of version {VERSION}, not {version}");
            return Err(Error::new(format!("{}: {cause}", path.display())).with_advice(ADVICE));
        }
        let mut baseline = Self::default();
        for Entry { rule_id, fingerprint, count } in parse::<Body>(path, &text)?.findings {
            let known = baseline.0.entry((rule_id, fingerprint)).or_default();
            *known = known.saturating_add(count);
        }
        Ok(baseline)
    }

    /// Refuses, before a long scan, a place where writing would fail or destroy something else.
    pub(super) fn check_destination(path: &Path) -> Result<(), Error> {
        let is_replaceable = |file: std::fs::Metadata| {
            let is_baseline = |text: String| parse::<Header>(path, &text).and(parse::<Body>(path, &text));
            file.is_file()
                && (file.len() == 0
                    || atrx_source::read_file(path, MAX_MEBIBYTES)
                        .map_err(Error::from)
                        .and_then(|it| is_baseline(it.text().into()))
                        .is_ok())
        };
        match path.metadata().map(is_replaceable) {
            Ok(false) => Err(cannot_write(path, "it exists, and is not a baseline")),
            Err(_) if !path.with_file_name(".").is_dir() => {
                Err(cannot_write(path, "there is no such folder"))
            }
            _ => Ok(()),
        }
    }

    /// Sorted, with an entry to a line, so that changes are easy to review.
    pub(super) fn write(self, path: &Path) -> Result<(), Error> {
        let lines = self.0.into_iter().map(|((rule_id, fingerprint), count)| {
            format!("\n    {}", serde_json::json!(Entry { rule_id, fingerprint, count }))
        });
        let entries = lines.collect::<Vec<_>>().join(",");
        let text = format!("{{\n  \"version\": {VERSION},\n  \"findings\": [{entries}\n  ]\n}}\n");
        if text.len() as u64 > MAX_MEBIBYTES << 20 {
            return Err(cannot_write(path, &format!("it would be larger than {MAX_MEBIBYTES} MiB")));
        }
        files::replace(path, &safe::json(&text)).map_err(|error| cannot_write(path, &error.to_string()))
    }

    pub(super) fn add(&mut self, id: &str, fingerprint: &str) {
        *self.0.entry((id.into(), fingerprint.into())).or_default() += 1;
    }

    /// Uses up one acceptance of a finding or violation, if any is left.
    pub(super) fn take(&mut self, id: &str, fingerprint: &str) -> bool {
        self.0
            .get_mut(&(id.into(), fingerprint.into()))
            .filter(|left| **left > 0)
            .map(|left| *left -= 1)
            .is_some()
    }

    /// How many acceptances are left.
    pub(super) fn total(&self) -> u64 {
        self.0.values().fold(0, |sum, count| sum.saturating_add(*count))
    }
}

/// The parser's own message can quote the file, which may be a log that was named by mistake.
fn parse<T: DeserializeOwned>(path: &Path, text: &str) -> Result<T, Error> {
    serde_json::from_str(text).map_err(|error| {
        let cause = if error.is_data() {
            "it needs a version, and findings that each have a rule_id, a fingerprint and a count"
        } else {
            "it is not one whole JSON document"
        };
        Error::new(format!("{}:{}:{}: not a baseline: {cause}", path.display(), error.line(), error.column()))
            .with_advice(ADVICE)
    })
}

pub(super) fn cannot_write(path: &Path, cause: &str) -> Error {
    Error::new(format!("cannot write {}: {cause}", path.display()))
        .with_advice("give --write-baseline another file")
}
