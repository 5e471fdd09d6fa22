//! Alerts that have been accepted. A baseline holds rule ids, digests and counts, and no text.
//!
//! | entry | accepts its rule and fingerprint | written for |
//! |---|---|---|
//! | `occurrence` | in that session and at that time, `count` times | a call or a result |
//! | `recurs` | anywhere, any number of times | a definition or a skill |
//! | neither | anywhere, `count` times | anything, in version 1 |

use std::collections::BTreeMap;
use std::path::Path;

use atrx_source::{Failure, SourceFile, read_file};
use atrx_traffic::PayloadForm;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::alert::Alert;

/// It is raised when the layout changes, or the way that fingerprints are made.
const VERSION: u64 = 2;
const MAX_MEBIBYTES: u64 = 256;

/// How often each alert is accepted, by rule id and fingerprint.
#[derive(Debug, Clone, Default)]
pub struct Baseline {
    counts: BTreeMap<Key, u64>,
    total: u64,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Key {
    rule_id: String,
    fingerprint: String,
    scope: Scope,
}

#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Scope {
    Occurrence(String),
    /// Its count is 1 until it is met, and it accepts even at 0.
    Recurring,
    Anywhere,
}

#[derive(Deserialize)]
struct BaselineHeader {
    version: u64,
}

#[derive(Deserialize)]
struct BaselineFile {
    findings: Vec<BaselineEntry>,
}

#[derive(Serialize, Deserialize)]
struct BaselineEntry {
    rule_id: String,
    fingerprint: String,
    count: u64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    occurrence: Option<String>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    recurs: bool,
}

impl Baseline {
    /// Reads the file at `path`.
    pub fn read(path: &Path) -> Result<Self, Failure> {
        let source = read_file(path, MAX_MEBIBYTES)?;
        let BaselineHeader { version } = parse(&source)?;
        if !(1..=VERSION).contains(&version) {
            let cause =
                format!("this atrx reads baselines of version 1 or {VERSION}, not {version}");
            return Err(Failure::new(format!("{}: {cause}", source.name())));
        }
        let mut baseline = Self::default();
        for entry in parse::<BaselineFile>(&source)?.findings {
            let count = entry.count;
            let known = baseline.counts.entry(entry.into_key()).or_default();
            *known = known.saturating_add(count);
            baseline.total = baseline.total.saturating_add(count);
        }
        Ok(baseline)
    }

    /// Whether the file at `path` has the layout of a baseline, of any version.
    pub fn is_baseline_file(path: &Path) -> bool {
        let Ok(source) = read_file(path, MAX_MEBIBYTES) else {
            return false;
        };
        parse::<BaselineHeader>(&source).is_ok() && parse::<BaselineFile>(&source).is_ok()
    }

    /// The text of its file: sorted, with an entry to a line, so that changes are easy to review.
    /// Fails if it would be too large to read again.
    pub fn into_json(self) -> Result<String, Failure> {
        let mut lines = Vec::new();
        for (key, count) in self.counts {
            let entry = serde_json::json!(BaselineEntry::new(key, count));
            lines.push(format!("\n    {entry}"));
        }
        let entries = lines.join(",");
        let text = format!("{{\n  \"version\": {VERSION},\n  \"findings\": [{entries}\n  ]\n}}\n");
        if text.len() as u64 > MAX_MEBIBYTES << 20 {
            return Err(Failure::new(format!(
                "it would be larger than {MAX_MEBIBYTES} MiB"
            )));
        }
        Ok(text)
    }

    /// Accepts an alert once more.
    pub fn add(&mut self, alert: &Alert) {
        let key = Key::of(alert);
        let is_recurring = key.scope == Scope::Recurring;
        let count = self.counts.entry(key).or_default();
        if *count == 0 || !is_recurring {
            *count += 1;
            self.total += 1;
        }
    }

    /// Uses up one acceptance of an alert, if any is left.
    pub(crate) fn take(&mut self, alert: &Alert) -> bool {
        if self.counts.is_empty() {
            return false;
        }
        let own = Key::of(alert);
        let anywhere = Key {
            scope: Scope::Anywhere,
            ..own.clone()
        };
        for key in [own, anywhere] {
            match self.counts.get_mut(&key) {
                Some(left @ 1..) => {
                    *left -= 1;
                    self.total = self.total.saturating_sub(1);
                    return true;
                }
                Some(0) if key.scope == Scope::Recurring => return true,
                _ => {}
            }
        }
        false
    }

    /// How many acceptances it holds.
    pub fn total(&self) -> u64 {
        self.total
    }
}

impl BaselineEntry {
    fn new(key: Key, count: u64) -> Self {
        Self {
            rule_id: key.rule_id,
            fingerprint: key.fingerprint,
            count,
            recurs: key.scope == Scope::Recurring,
            occurrence: match key.scope {
                Scope::Occurrence(digest) => Some(digest),
                Scope::Recurring | Scope::Anywhere => None,
            },
        }
    }

    fn into_key(self) -> Key {
        let scope = if self.recurs {
            Scope::Recurring
        } else {
            self.occurrence.map_or(Scope::Anywhere, Scope::Occurrence)
        };
        Key {
            rule_id: self.rule_id,
            fingerprint: self.fingerprint,
            scope,
        }
    }
}

impl Key {
    fn of(alert: &Alert) -> Self {
        let scope = match alert.finding().map(|finding| finding.subject.form) {
            Some(PayloadForm::Definition | PayloadForm::Skill) => Scope::Recurring,
            _ => Scope::Occurrence(alert.occurrence.clone()),
        };
        Self {
            rule_id: alert.id().into(),
            fingerprint: alert.fingerprint.clone(),
            scope,
        }
    }
}

/// The parser's own message can quote the file, which may be a log that was named by mistake.
fn parse<T: DeserializeOwned>(source: &SourceFile) -> Result<T, Failure> {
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
