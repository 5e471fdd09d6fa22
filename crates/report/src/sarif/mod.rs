//! SARIF 2.1.0, within the limits of GitHub code scanning.

#[cfg(test)]
mod tests;
mod text;
mod uri;

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::io::{self, Write};

use atrx_engine::Severity;
use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use self::text::{Message, SafeStrings};
use self::uri::Uris;
use crate::{markers, output, safe, words};

/// GitHub rejects a run with more results, or more rules. Only rules with a result are written.
const MAX_RESULTS: usize = 25_000;

/// GitHub rejects a rule with more tags.
const MAX_TAGS: usize = 20;

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Level {
    Note,
    Warning,
    Error,
}

/// A check that gives results. Here and below, text is given raw and escaped by the writer.
#[derive(Clone, Default)]
pub(crate) struct Descriptor {
    pub(crate) title: String,
    pub(crate) description: String,
    pub(crate) help: String,
    /// Most useful first, since GitHub shows only ten.
    pub(crate) tags: Vec<String>,
    /// Makes GitHub treat the results as security alerts.
    pub(crate) security_severity: Option<Severity>,
}

pub(crate) struct Location {
    pub(crate) file: String,
    pub(crate) line: Option<u64>,
}

/// One result.
pub(crate) struct Entry {
    pub(crate) rule: String,
    /// Gives the result's level, and decides which results are kept when there are too many.
    pub(crate) severity: Severity,
    pub(crate) message: String,
    pub(crate) location: Location,
    /// The places that led to it, in order, each with what happened there.
    pub(crate) related: Vec<(Location, String)>,
    /// The same from run to run. Repeats are numbered by the writer.
    pub(crate) fingerprint: String,
    /// Why something in the file sets this result aside.
    pub(crate) suppression: Option<&'static str>,
    pub(crate) properties: BTreeMap<&'static str, String>,
}

/// A remark on the run itself. One at [`Level::Error`] marks the run as unsuccessful.
pub(crate) struct Notice {
    pub(crate) level: Level,
    pub(crate) message: String,
    pub(crate) location: Option<Location>,
}

/// A log of one run. It holds only the results that it will write.
pub(crate) struct Log {
    most: usize,
    rules: HashMap<String, Descriptor>,
    /// Keyed by whether it counts, its severity and its turn, so the first is the one to give up.
    entries: BTreeMap<(bool, Severity, Reverse<usize>), Entry>,
    added: usize,
}

impl Default for Log {
    fn default() -> Self {
        Self {
            most: MAX_RESULTS,
            rules: HashMap::new(),
            entries: BTreeMap::new(),
            added: 0,
        }
    }
}

impl Log {
    /// Adds a result. `describe` is called for the first of each rule.
    pub(crate) fn add(&mut self, entry: Entry, describe: impl FnOnce() -> Descriptor) {
        self.rules
            .entry(entry.rule.clone())
            .or_insert_with(describe);
        self.entries.insert(
            (
                entry.suppression.is_none(),
                entry.severity,
                Reverse(self.added),
            ),
            entry,
        );
        self.added += 1;
        if self.entries.len() > self.most {
            self.entries.pop_first();
        }
    }

    /// Writes the log, and warns on standard error if results were left out.
    pub(crate) fn write(
        &self,
        out: &mut impl Write,
        mut notices: Vec<Notice>,
        mut properties: Value,
    ) -> io::Result<()> {
        let omitted = self.added - self.entries.len();
        properties["results_omitted"] = omitted.into();
        if omitted > 0 {
            let [kept, added] = [self.most, self.added].map(words::number);
            let message = format!(
                "this SARIF log holds only the worst {kept} of {added} results, which is GitHub's limit; \
                 use --format jsonl for all of them"
            );
            output::note(format_args!("warning: {message}"));
            notices.push(Notice {
                level: Level::Warning,
                message,
                location: None,
            });
        }
        let places = self
            .entries
            .values()
            .flat_map(|it| it.related.iter().map(|(at, _)| at).chain([&it.location]));
        let uris = Uris::new(
            places
                .chain(notices.iter().flat_map(|notice| &notice.location))
                .map(|at| &*at.file),
        );
        let ids = Vec::from_iter(BTreeSet::from_iter(
            self.entries.values().map(|entry| &*entry.rule),
        ));
        let rules: Vec<_> = ids.iter().map(|&id| self.rules[id].to_json(id)).collect();
        let run = Run {
            tool: json!({"driver": {"name": "atrx", "semanticVersion": env!("CARGO_PKG_VERSION"), "rules": rules}}),
            invocations: [invocation(&notices, &uris)],
            results: Results {
                log: self,
                ids: &ids,
                uris: &uris,
            },
            properties,
        };
        let document = Document {
            schema: markers::SARIF,
            version: "2.1.0",
            runs: [run],
        };
        document.serialize(&mut serde_json::Serializer::with_formatter(
            &mut *out,
            SafeStrings,
        ))?;
        writeln!(out)
    }
}

#[derive(Serialize)]
struct Document<'a> {
    #[serde(rename = "$schema")]
    schema: &'static str,
    version: &'static str,
    runs: [Run<'a>; 1],
}

#[derive(Serialize)]
struct Run<'a> {
    tool: Value,
    invocations: [Value; 1],
    results: Results<'a>,
    properties: Value,
}

/// The results in the order they were added, turned into JSON one at a time.
struct Results<'a> {
    log: &'a Log,
    ids: &'a [&'a str],
    uris: &'a Uris<'a>,
}

impl Serialize for Results<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut entries = Vec::from_iter(&self.log.entries);
        entries.sort_unstable_by_key(|((.., turn), _)| turn.0);
        let mut repeats = HashMap::new();
        serializer.collect_seq(entries.into_iter().map(|(_, entry)| {
            // GitHub would fold results that share a rule, a file and a hash into one alert.
            let repeat = repeats.entry((&entry.rule, &entry.location.file, &entry.fingerprint)).or_insert(0);
            *repeat += 1;
            let mut result = json!({
                "ruleId": entry.rule,
                "ruleIndex": self.ids.partition_point(|&id| id < &*entry.rule),
                "level": level(entry.severity),
                "message": Message::line(&entry.message),
                "locations": [entry.location.to_json(self.uris)],
                "partialFingerprints": {"primaryLocationLineHash": format!("{}:{repeat}", entry.fingerprint)},
                "properties": entry.properties,
            });
            if !entry.related.is_empty() {
                let related = entry.related.iter().zip(1..).map(|((location, told), id)| {
                    let mut location = location.to_json(self.uris);
                    (location["id"], location["message"]) = (id.into(), json!(Message::line(told)));
                    location
                });
                result["relatedLocations"] = related.collect();
            }
            if let Some(reason) = entry.suppression {
                result["suppressions"] = json!([{"kind": "inSource", "justification": reason}]);
            }
            result
        }))
    }
}

impl Descriptor {
    fn to_json(&self, id: &str) -> Value {
        let mut tags = Vec::new();
        for tag in self.tags.iter().map(|tag| safe::shortened(tag, 100)) {
            if tags.len() < MAX_TAGS && !tag.is_empty() && !tags.contains(&tag) {
                tags.push(tag);
            }
        }
        // GitHub needs all three texts, and none may be empty.
        let first = |texts: &[&str]| {
            texts
                .iter()
                .map(|text| text.trim())
                .find(|text| !text.is_empty())
                .unwrap_or(id)
                .to_owned()
        };
        let mut rule = json!({
            "id": id,
            "shortDescription": Message::line(&first(&[&self.title])),
            "fullDescription": Message::line(&first(&[&self.description, &self.title])),
            "help": Message::page(&first(&[&self.help, &self.description, &self.title])),
            "properties": {"tags": tags},
        });
        if let Some(severity) = self.security_severity {
            rule["defaultConfiguration"] = json!({"level": level(severity)});
            rule["properties"]["security-severity"] = score(severity).into();
        }
        rule
    }
}

fn invocation(notices: &[Notice], uris: &Uris) -> Value {
    let notifications = notices.iter().map(|notice| {
        let mut notification =
            json!({"level": notice.level, "message": Message::line(&notice.message)});
        if let Some(location) = &notice.location {
            notification["locations"] = json!([location.to_json(uris)]);
        }
        notification
    });
    json!({
        "executionSuccessful": !notices.iter().any(|notice| matches!(notice.level, Level::Error)),
        "toolExecutionNotifications": notifications.collect::<Value>(),
    })
}

impl Location {
    fn to_json(&self, uris: &Uris) -> Value {
        let mut physical = json!({"artifactLocation": {"uri": uris.of(&self.file)}});
        if let Some(line) = self.line {
            physical["region"] = json!({"startLine": line});
        }
        json!({"physicalLocation": physical})
    }
}

fn level(severity: Severity) -> Level {
    match severity {
        Severity::Critical | Severity::High => Level::Error,
        Severity::Medium => Level::Warning,
        Severity::Low | Severity::Informational => Level::Note,
    }
}

/// A score inside GitHub's band of the same name. It has none below low.
fn score(severity: Severity) -> &'static str {
    match severity {
        Severity::Critical => "9.5",
        Severity::High => "8.0",
        Severity::Medium => "5.5",
        Severity::Low => "3.0",
        Severity::Informational => "1.0",
    }
}
