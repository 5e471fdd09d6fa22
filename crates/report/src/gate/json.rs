//! The gate's findings as JSON and JSON Lines.

use std::io;

use atrx_runner::{Edit, EditKind, Gain, GateFinding, GateWeight, Needs, Session, gate_kinds};
use serde::Serialize;
use serde_json::{Value, json};

use super::run::GateRun;
use crate::diagnostics::json::DiagnosticRow;
use crate::output::Output;

/// Raise this when a key is removed or changes its meaning.
const FORMAT_VERSION: u32 = 1;

pub(super) fn write_document(out: &mut Output, run: &GateRun<'_>) -> io::Result<()> {
    let findings: Vec<_> = run.report.findings.iter().map(row).collect();
    out.json_document(&json!({"summary": SummaryRow::new(run), "findings": findings}))
}

pub(super) fn write_lines(out: &mut Output, run: &GateRun<'_>) -> io::Result<()> {
    for finding in &run.report.findings {
        out.json_line(&row(finding))?;
    }
    out.json_line(&SummaryRow::new(run))
}

/// A finding's own keys, followed by those of its diagnostic.
#[derive(Serialize)]
struct FindingRow<'a> {
    kind: &'static str,
    regression: bool,
    rule: Option<&'a str>,
    attack: Option<&'a str>,
    #[serde(flatten)]
    diagnostic: DiagnosticRow<'a>,
}

fn row(finding: &GateFinding) -> Value {
    json!(FindingRow {
        kind: finding.kind.code,
        regression: finding.weight == GateWeight::Regression,
        rule: finding.rule.as_deref(),
        attack: finding.attack.as_deref(),
        diagnostic: DiagnosticRow::new(&finding.diagnostic()),
    })
}

#[derive(Serialize)]
pub(super) struct SummaryRow {
    format_version: u32,
    exit_status: u8,
    regressions: usize,
    undecided: usize,
    notes: usize,
    not_run: Vec<&'static str>,
    benign_samples: Option<usize>,
    rules: usize,
    base_rules: usize,
    added: usize,
    changed: usize,
    removed: usize,
    broken: usize,
    edits: Vec<Value>,
    gains: Vec<Value>,
    sessions_newly_found: Vec<Value>,
    sessions_newly_missed: Vec<Value>,
}

impl SummaryRow {
    pub(super) fn new(run: &GateRun<'_>) -> Self {
        Self {
            format_version: FORMAT_VERSION,
            exit_status: run.status().code(),
            regressions: run.count(GateWeight::Regression),
            undecided: run.count(GateWeight::Undecided),
            notes: run.count(GateWeight::Note),
            not_run: gate_kinds()
                .filter(|kind| kind.needs == Needs::Corpus && kind.weight == GateWeight::Regression)
                .filter(|kind| run.why_not_checked(kind).is_some())
                .map(|kind| kind.code)
                .collect(),
            benign_samples: run.samples,
            rules: run.head.pack.rules().len(),
            base_rules: run.base.pack.rules().len(),
            added: run.count_edits(EditKind::Added),
            changed: run.count_edits(EditKind::Changed),
            removed: run.count_edits(EditKind::Removed),
            broken: run.count_edits(EditKind::Broken),
            edits: run.report.edits.iter().map(edit).collect(),
            gains: run.report.gains.iter().map(gain).collect(),
            sessions_newly_found: run.report.newly_found.iter().map(session).collect(),
            sessions_newly_missed: run.report.newly_missed.iter().map(session).collect(),
        }
    }
}

fn edit(edit: &Edit) -> Value {
    json!({
        "edit": edit.kind.as_str(),
        "rule": edit.rule,
        "title": edit.title,
        "differences": edit.differences,
    })
}

fn gain(gain: &Gain) -> Value {
    let mut by_rule = Vec::new();
    for (rule, share) in &gain.by_rule {
        by_rule.push(json!({"rule": rule, "before": share.before, "after": share.after}));
    }
    json!({
        "name": gain.name,
        "before": gain.total.before,
        "after": gain.total.after,
        "by_rule": by_rule,
    })
}

fn session(session: &Session) -> Value {
    json!({"session": session.id, "file": &*session.file, "line": session.line})
}
