//! Alerts that have been accepted. A baseline holds rule ids, fingerprints and counts, and no text.

use std::collections::BTreeMap;
use std::path::Path;

use atrx_source::{Failure, Source, read_file};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::Alert;

/// Raised when the layout changes, or the way that fingerprints are made.
const VERSION: u64 = 1;
const MAX_MEBIBYTES: u64 = 256;

/// How often each alert is accepted, by rule id and fingerprint.
#[derive(Debug, Clone, Default)]
pub struct Baseline(BTreeMap<(String, String), u64>);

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
    /// Reads the file at `path`.
    pub fn read(path: &Path) -> Result<Self, Failure> {
        let source = read_file(path, MAX_MEBIBYTES)?;
        let Header { version } = parse(&source)?;
        if version != VERSION {
            let cause = format!("this atrx reads baselines of version {VERSION}, not {version}");
            return Err(Failure::new(format!("{}: {cause}", source.name())));
        }
        let mut baseline = Self::default();
        for Entry { rule_id, fingerprint, count } in parse::<Body>(&source)?.findings {
            let known = baseline.0.entry((rule_id, fingerprint)).or_default();
            *known = known.saturating_add(count);
        }
        Ok(baseline)
    }

    /// Whether the file at `path` has the layout of a baseline, of any version.
    pub fn is_at(path: &Path) -> bool {
        read_file(path, MAX_MEBIBYTES)
            .and_then(|source| parse::<Header>(&source).and(parse::<Body>(&source)))
            .is_ok()
    }

    /// The text of its file: sorted, with an entry to a line, so that changes are easy to review.
    /// Fails if it would be too large to read again.
    pub fn into_json(self) -> Result<String, Failure> {
        let lines = self.0.into_iter().map(|((rule_id, fingerprint), count)| {
            format!("\n    {}", serde_json::json!(Entry { rule_id, fingerprint, count }))
        });
        let entries = lines.collect::<Vec<_>>().join(",");
        let text = format!("{{\n  \"version\": {VERSION},\n  \"findings\": [{entries}\n  ]\n}}\n");
        if text.len() as u64 > MAX_MEBIBYTES << 20 {
            return Err(Failure::new(format!("it would be larger than {MAX_MEBIBYTES} MiB")));
        }
        Ok(text)
    }

    /// Accepts an alert once more.
    pub fn add(&mut self, alert: &Alert) {
        *self.0.entry(key(alert)).or_default() += 1;
    }

    /// Uses up one acceptance of an alert, if any is left.
    pub(crate) fn take(&mut self, alert: &Alert) -> bool {
        self.0.get_mut(&key(alert)).filter(|left| **left > 0).map(|left| *left -= 1).is_some()
    }

    /// How many acceptances it holds.
    pub fn total(&self) -> u64 {
        self.0.values().fold(0, |sum, count| sum.saturating_add(*count))
    }
}

fn key(alert: &Alert) -> (String, String) {
    (alert.id().into(), alert.fingerprint().into())
}

/// The parser's own message can quote the file, which may be a log that was named by mistake.
fn parse<T: DeserializeOwned>(source: &Source) -> Result<T, Failure> {
    serde_json::from_str(source.text()).map_err(|error| {
        let cause = if error.is_data() {
            "it needs a version, and findings that each have a rule_id, a fingerprint and a count"
        } else {
            "it is not one whole JSON document"
        };
        Failure::new(format!(
            "{}:{}:{}: not a baseline: {cause}",
            source.name(),
            error.line(),
            error.column()
        ))
    })
}
