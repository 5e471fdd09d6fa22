//! The gate's findings as JSON and JSON Lines.

use std::io;

use atrx_runner::{GateFinding, GateWeight, gate_kinds};
use serde::Serialize;
use serde_json::json;

use super::run::GateRun;
use crate::diagnostics::json::DiagnosticRow;
use crate::output::Output;

/// Raise this when a key is removed or changes its meaning.
const FORMAT_VERSION: u32 = 1;

pub(super) fn write_document(out: &mut Output, run: &GateRun<'_>) -> io::Result<()> {
    let findings: Vec<_> = run.report.findings.iter().map(FindingRow::new).collect();
    out.json_document(&json!({"summary": SummaryRow::new(run), "findings": findings}))
}

pub(super) fn write_lines(out: &mut Output, run: &GateRun<'_>) -> io::Result<()> {
    for finding in &run.report.findings {
        out.json_line(&FindingRow::new(finding))?;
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

impl<'a> FindingRow<'a> {
    fn new(finding: &'a GateFinding) -> Self {
        Self {
            kind: finding.kind.code,
            regression: finding.kind.weight == GateWeight::Regression,
            rule: finding.rule.as_deref(),
            attack: finding.attack.as_deref(),
            diagnostic: DiagnosticRow::new(&finding.diagnostic),
        }
    }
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
                .filter(|kind| !run.was_checked(kind))
                .map(|kind| kind.code)
                .collect(),
            benign_samples: run.samples,
            rules: run.head.pack.rules().len(),
            base_rules: run.base.pack.rules().len(),
            added: run.report.added,
            changed: run.report.changed,
            removed: run.report.removed,
        }
    }
}
