//! The findings as the page's script reads them: a table, stored by columns.

use std::collections::HashMap;
use std::hash::Hash;

use serde::Serialize;
use serde_json::{Value, json};

use super::findings::PageFinding;
use super::timelines::Timeline;
use crate::scan::call_rows::CallRow;
use crate::scan::describe;

/// Findings repeat most of what they hold, so a column has each distinct value once.
#[derive(Serialize)]
struct Column {
    values: Vec<Value>,
    /// For each finding, the index of its value.
    indices: Vec<usize>,
}

/// One message of a finding's evidence.
#[derive(PartialEq, Eq, Hash, Serialize)]
struct Step<'a> {
    file: &'a str,
    line: u64,
    form: &'static str,
    tool: Option<&'a str>,
    text: Option<&'a str>,
    /// The index of its row in the session's timeline.
    row: Option<usize>,
}

impl Column {
    /// Findings with one `key` share the `value` of the first of them.
    fn by_key<'f, K: Eq + Hash>(
        findings: &[&'f PageFinding],
        key: impl Fn(&'f PageFinding) -> K,
        value: impl Fn(&'f PageFinding) -> Value,
    ) -> Self {
        let mut values = Vec::new();
        let mut index_by_key = HashMap::new();
        let mut indices = Vec::new();
        for finding in findings {
            indices.push(*index_by_key.entry(key(finding)).or_insert_with(|| {
                values.push(value(finding));
                values.len() - 1
            }));
        }
        Self { values, indices }
    }

    fn of<'f, V: Eq + Hash + Serialize>(
        findings: &[&'f PageFinding],
        value: impl Fn(&'f PageFinding) -> V,
    ) -> Self {
        Self::by_key(findings, &value, |finding| json!(value(finding)))
    }
}

/// `timelines` are by their session's key.
pub(super) fn json(
    findings: &[&PageFinding],
    timelines: &HashMap<u64, Timeline>,
    is_redacted: bool,
) -> serde_json::Result<String> {
    #[derive(Serialize)]
    struct Data<C> {
        redacted: bool,
        columns: C,
    }

    let timeline = |finding: &PageFinding| timelines.get(&finding.origin.session_key);
    let session = |finding: &PageFinding| session(finding, timeline(finding));
    let all = findings;
    let columns = [
        ("rule", Column::by_key(all, |one| &one.rule.id, rule)),
        (
            "session",
            Column::by_key(all, |one| one.origin.session_key, session),
        ),
        ("tool", Column::of(all, |one| &one.origin.tool)),
        ("server", Column::of(all, |one| &one.origin.server)),
        ("user", Column::of(all, |one| &one.origin.user)),
        ("file", Column::of(all, |one| &one.origin.file)),
        ("line", Column::of(all, |one| one.origin.line)),
        ("path", Column::of(all, |one| &one.origin.path)),
        (
            "time",
            Column::of(all, |one| one.instant.map(describe::utc)),
        ),
        (
            "handling",
            Column::of(all, |one| one.origin.handling.map(describe::handling)),
        ),
        ("fingerprint", Column::of(all, |one| &one.fingerprint)),
        ("form", Column::of(all, |one| one.form.name())),
        ("quoted", Column::of(all, |one| &one.quoted)),
        ("remarks", Column::of(all, |one| &one.remarks)),
        ("evidence", Column::of(all, |one| steps(one, timeline(one)))),
        (
            "row",
            Column::of(all, |one| timeline(one)?.row_of(&one.origin)),
        ),
    ];
    serde_json::to_string(&Data {
        redacted: is_redacted,
        columns,
    })
}

fn rule(finding: &PageFinding) -> Value {
    let rule = &finding.rule;
    json!({"id": rule.id, "title": rule.title, "severity": rule.severity.as_str()})
}

fn session(finding: &PageFinding, timeline: Option<&Timeline>) -> Value {
    let timeline = timeline.map(|timeline| {
        let rows = timeline.rows.iter();
        let rows: Vec<_> = rows.map(|(position, call)| row(*position, call)).collect();
        json!({"length": timeline.length, "rows": rows})
    });
    json!({"id": finding.origin.session, "file": finding.origin.file, "timeline": timeline})
}

fn row(position: usize, row: &CallRow) -> Value {
    let origin = &row.origin;
    json!({
        "position": position,
        "file": origin.file,
        "line": origin.line,
        "time": origin.time.as_deref().map(describe::time),
        "server": origin.server,
        "tool": origin.tool,
        "outcome": row.outcome,
        "arguments": row.arguments,
        "handling": row.handling_lines(),
    })
}

fn steps<'f>(finding: &'f PageFinding, timeline: Option<&Timeline>) -> Vec<Step<'f>> {
    let mut steps = Vec::new();
    for evidence in &finding.evidence {
        steps.push(Step {
            file: &evidence.file,
            line: evidence.line,
            form: evidence.form.name(),
            tool: evidence.tool.as_deref(),
            text: evidence.text.as_deref(),
            row: timeline.and_then(|timeline| timeline.row_with(evidence)),
        });
    }
    steps
}
