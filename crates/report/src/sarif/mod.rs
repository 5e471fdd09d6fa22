//! SARIF 2.1.0, within the limits of GitHub code scanning.

#[cfg(test)]
mod tests;
mod text;
mod uri;

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::io::{self, Write};

use atrx_engine::Severity;
use serde::ser::SerializeSeq;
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

/// What SARIF says of a rule. The text in this and the other types is raw: the writer escapes it.
#[derive(Clone, Default)]
pub(crate) struct Descriptor {
    pub(crate) title: String,
    pub(crate) description: String,
    pub(crate) help: String,
    /// The most useful go first, since GitHub shows only ten.
    pub(crate) tags: Vec<String>,
    /// If it is set, GitHub treats the results as security alerts.
    pub(crate) security_severity: Option<Severity>,
}

pub(crate) struct Location {
    pub(crate) file: String,
    pub(crate) line: Option<u64>,
}

/// A place that led to a result.
pub(crate) struct Related {
    pub(crate) location: Location,
    /// The words of the link to it, which hold no scanned text.
    pub(crate) label: String,
    /// What happened there.
    pub(crate) message: String,
}

/// One result.
pub(crate) struct SarifResult {
    pub(crate) rule: String,
    /// It gives the result's level, and decides which results are kept when there are too many.
    pub(crate) severity: Severity,
    pub(crate) message: String,
    pub(crate) location: Location,
    /// The places that led to it, in order. There are at most ten, so their links fit in a message.
    pub(crate) related: Vec<Related>,
    /// It is the same from run to run. The writer numbers any repeats.
    pub(crate) fingerprint: String,
    /// Why something in the file sets this result aside.
    pub(crate) suppression: Option<&'static str>,
    pub(crate) properties: BTreeMap<&'static str, String>,
}

/// A remark on the run itself. One at [`Level::Error`] marks the run as unsuccessful.
pub(crate) struct Notification {
    pub(crate) level: Level,
    pub(crate) message: String,
    pub(crate) location: Option<Location>,
}

impl Notification {
    /// A notification about no file in particular.
    pub(crate) fn new(level: Level, message: impl Into<String>) -> Self {
        Self {
            level,
            message: message.into(),
            location: None,
        }
    }
}

/// A log of one run. It holds only the results that it will write.
pub(crate) struct Log {
    max_results: usize,
    rules: HashMap<String, Descriptor>,
    results: BTreeMap<Priority, SarifResult>,
    /// How many results were added, kept or not.
    added: usize,
}

/// When a log is full, the least result is dropped. The fields are compared in order.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Priority {
    is_unsuppressed: bool,
    severity: Severity,
    order: Reverse<usize>,
}

impl Default for Log {
    fn default() -> Self {
        Self {
            max_results: MAX_RESULTS,
            rules: HashMap::new(),
            results: BTreeMap::new(),
            added: 0,
        }
    }
}

impl Log {
    /// Adds a result. `describe` is called for the first of each rule.
    pub(crate) fn add(&mut self, result: SarifResult, describe: impl FnOnce() -> Descriptor) {
        self.rules
            .entry(result.rule.clone())
            .or_insert_with(describe);
        let priority = Priority {
            is_unsuppressed: result.suppression.is_none(),
            severity: result.severity,
            order: Reverse(self.added),
        };
        self.results.insert(priority, result);
        self.added += 1;
        if self.results.len() > self.max_results {
            self.results.pop_first();
        }
    }

    /// Writes the log, and warns on standard error if results were left out.
    pub(crate) fn write(
        &self,
        out: &mut impl Write,
        mut notifications: Vec<Notification>,
        mut properties: Value,
    ) -> io::Result<()> {
        let omitted = self.added - self.results.len();
        properties["results_omitted"] = omitted.into();
        if omitted > 0 {
            let message = self.omission_warning();
            output::note(format_args!("warning: {message}"));
            notifications.push(Notification::new(Level::Warning, message));
        }
        let uris = self.uris(&notifications);
        let rule_ids = self.rule_ids();
        let run = SarifRun {
            tool: self.tool(&rule_ids),
            invocations: [invocation(&notifications, &uris)],
            results: Results {
                log: self,
                rule_ids: &rule_ids,
                uris: &uris,
            },
            properties,
        };
        let document = Document {
            schema: markers::SARIF,
            version: "2.1.0",
            runs: [run],
        };
        let mut serializer = serde_json::Serializer::with_formatter(&mut *out, SafeStrings);
        document.serialize(&mut serializer)?;
        writeln!(out)
    }

    fn omission_warning(&self) -> String {
        let kept = words::number(self.max_results);
        let added = words::number(self.added);
        format!(
            "this SARIF log holds only the worst {kept} of {added} results, which is GitHub's \
             limit; use --format jsonl for all of them"
        )
    }

    /// The URI of each file that a result or a notification names.
    fn uris<'a>(&'a self, notifications: &'a [Notification]) -> Uris<'a> {
        let mut locations = Vec::new();
        for result in self.results.values() {
            locations.push(&result.location);
            locations.extend(result.related.iter().map(|related| &related.location));
        }
        for notification in notifications {
            if let Some(location) = &notification.location {
                locations.push(location);
            }
        }
        Uris::new(locations.into_iter().map(|location| &*location.file))
    }

    /// The ids of the rules that have a result, sorted.
    fn rule_ids(&self) -> Vec<&str> {
        let ids: BTreeSet<_> = self.results.values().map(|result| &*result.rule).collect();
        ids.into_iter().collect()
    }

    fn tool(&self, rule_ids: &[&str]) -> Value {
        let mut rules = Vec::new();
        for &id in rule_ids {
            rules.push(self.rules[id].to_json(id));
        }
        json!({
            "driver": {
                "name": "atrx",
                "semanticVersion": env!("CARGO_PKG_VERSION"),
                "rules": rules,
            },
        })
    }
}

#[derive(Serialize)]
struct Document<'a> {
    #[serde(rename = "$schema")]
    schema: &'static str,
    version: &'static str,
    runs: [SarifRun<'a>; 1],
}

#[derive(Serialize)]
struct SarifRun<'a> {
    tool: Value,
    invocations: [Value; 1],
    results: Results<'a>,
    properties: Value,
}

/// The results in the order they were added, turned into JSON one at a time.
struct Results<'a> {
    log: &'a Log,
    rule_ids: &'a [&'a str],
    uris: &'a Uris<'a>,
}

impl Serialize for Results<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut results: Vec<_> = self.log.results.iter().collect();
        results.sort_unstable_by_key(|(priority, _)| priority.order.0);
        let mut sequence = serializer.serialize_seq(Some(results.len()))?;
        let mut repeats = HashMap::new();
        for (_, result) in results {
            // GitHub would fold results that share a rule, a file and a hash into one alert.
            let key = (&result.rule, &result.location.file, &result.fingerprint);
            let repeat = repeats.entry(key).or_insert(0);
            *repeat += 1;
            let rule_index = self.rule_ids.partition_point(|&id| id < &*result.rule);
            sequence.serialize_element(&result.to_json(rule_index, *repeat, self.uris))?;
        }
        sequence.end()
    }
}

impl SarifResult {
    /// `repeat` numbers the results that share a fingerprint, from 1.
    fn to_json(&self, rule_index: usize, repeat: usize, uris: &Uris) -> Value {
        let hash = format!("{}:{repeat}", self.fingerprint);
        let labels = self.related.iter().map(|related| &*related.label);
        let mut result = json!({
            "ruleId": self.rule,
            "ruleIndex": rule_index,
            "level": level(self.severity),
            "message": Message::with_links(&self.message, labels),
            "locations": [self.location.to_json(uris)],
            "partialFingerprints": {"primaryLocationLineHash": hash},
            "properties": self.properties,
        });
        let mut related = Vec::new();
        for (index, place) in self.related.iter().enumerate() {
            let mut location = place.location.to_json(uris);
            location["id"] = json!(index + 1);
            location["message"] = json!(Message::line(&place.message));
            related.push(location);
        }
        if !related.is_empty() {
            result["relatedLocations"] = related.into();
        }
        if let Some(reason) = self.suppression {
            result["suppressions"] = json!([{"kind": "inSource", "justification": reason}]);
        }
        result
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
        let title = non_empty_or(&self.title, id);
        let description = non_empty_or(&self.description, title);
        let help = non_empty_or(&self.help, description);
        let mut rule = json!({
            "id": id,
            "shortDescription": Message::line(title),
            "fullDescription": Message::line(description),
            "help": Message::multiline(help),
            "properties": {"tags": tags},
        });
        if let Some(severity) = self.security_severity {
            rule["defaultConfiguration"] = json!({"level": level(severity)});
            rule["properties"]["security-severity"] = score(severity).into();
        }
        rule
    }
}

fn non_empty_or<'a>(text: &'a str, fallback: &'a str) -> &'a str {
    let text = text.trim();
    if text.is_empty() { fallback } else { text }
}

fn invocation(notifications: &[Notification], uris: &Uris) -> Value {
    let mut is_successful = true;
    let mut written = Vec::new();
    for notification in notifications {
        if matches!(notification.level, Level::Error) {
            is_successful = false;
        }
        let message = Message::line(&notification.message);
        let mut object = json!({"level": notification.level, "message": message});
        if let Some(location) = &notification.location {
            object["locations"] = json!([location.to_json(uris)]);
        }
        written.push(object);
    }
    json!({"executionSuccessful": is_successful, "toolExecutionNotifications": written})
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

/// A score inside GitHub's band of the same name. GitHub has no band below low.
fn score(severity: Severity) -> &'static str {
    match severity {
        Severity::Critical => "9.5",
        Severity::High => "8.0",
        Severity::Medium => "5.5",
        Severity::Low => "3.0",
        Severity::Informational => "1.0",
    }
}
