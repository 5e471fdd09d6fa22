//! JSON and JSON Lines.

use std::io;

use atrx_runner::{CaseKind, CaseResult, Coverage, Outcome, Report, RuleReport};
use serde::Serialize;
use serde_json::{Map, Value, json};

use super::run::TestRun;
use crate::output::Output;
use crate::writers::json::DiagnosticRow;
use crate::writers::plain::ids;

/// Raised when a key goes or changes its meaning.
const FORMAT_VERSION: u32 = 1;

pub(super) fn write_lines(out: &mut Output, run: &TestRun) -> io::Result<()> {
    run.report.cases().try_for_each(|result| out.json_line(&CaseRow::new(result)))?;
    run.diagnostics().try_for_each(|diagnostic| out.json_line(&DiagnosticRow::new(diagnostic)))?;
    out.json_line(&summary(run))
}

pub(super) fn write_document(out: &mut Output, run: &TestRun) -> io::Result<()> {
    out.json_document(&Document {
        reference: reference_keys(&run.report),
        summary: summary(run),
        rules: run.report.rules.iter().map(RuleRow::new).collect(),
        diagnostics: run.diagnostics().map(DiagnosticRow::new).collect(),
    })
}

#[derive(Serialize)]
struct Document<'a> {
    #[serde(flatten)]
    reference: Value,
    summary: Value,
    rules: Vec<RuleRow<'a>>,
    diagnostics: Vec<DiagnosticRow<'a>>,
}

#[derive(Serialize)]
struct RuleRow<'a> {
    id: &'a str,
    title: &'a str,
    file: &'a str,
    unevaluable: Option<&'a str>,
    has_own_attack: Option<bool>,
    cases: Vec<CaseRow<'a>>,
}

impl<'a> RuleRow<'a> {
    fn new(report: &'a RuleReport) -> Self {
        Self {
            id: &report.rule.id,
            title: &report.rule.title,
            file: report.rule.source.name(),
            unevaluable: report.rule.unevaluable(),
            has_own_attack: report.has_own_attack(),
            cases: report.cases.iter().map(CaseRow::new).collect(),
        }
    }
}

#[derive(Serialize)]
struct CaseRow<'a> {
    kind: &'static str,
    rule: &'a str,
    index: usize,
    expected: bool,
    triggered: Option<bool>,
    outcome: &'static str,
    skill_only: bool,
    fallback_only: bool,
    in_traffic: Vec<&'static str>,
    coverage: Option<&'static str>,
    also_matched_by: Vec<&'a str>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    undecided: Vec<&'a str>,
    matched_conditions: Vec<usize>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    reasons: Vec<String>,
    file: &'a str,
    line: usize,
    column: usize,
    description: Option<&'a str>,
}

impl<'a> CaseRow<'a> {
    fn new(result: &'a CaseResult) -> Self {
        let (line, column) = result.position();
        Self {
            kind: result.case.kind.as_str(),
            rule: &result.rule.id,
            index: result.case.index,
            expected: result.case.expected,
            triggered: result.triggered(),
            outcome: result.outcome.as_str(),
            skill_only: result.skill_only,
            fallback_only: result.is_fallback_only(),
            in_traffic: result.in_traffic.iter().map(|delivery| delivery.as_str()).collect(),
            coverage: result.coverage().map(Coverage::as_str),
            also_matched_by: ids(&result.also_matched_by),
            undecided: ids(&result.undecided),
            matched_conditions: result.matched_conditions(),
            reasons: match result.outcome {
                Outcome::Passed => Vec::new(),
                Outcome::Unevaluable => result.rule.unevaluable().into_iter().map(str::to_owned).collect(),
                _ => result.reasons(),
            },
            file: result.rule.source.name(),
            line,
            column,
            description: result.case.description.as_deref(),
        }
    }
}

fn summary(run: &TestRun) -> Value {
    let report = &run.report;
    let outcomes: Map<_, _> = Outcome::ALL
        .into_iter()
        .map(|outcome| (outcome.as_str().to_owned(), report.count(outcome).into()))
        .collect();
    let uniqueness = run.uniqueness_checked().then(|| {
        json!({
            "true_positives_only": report.count_coverage(CaseKind::TruePositive, Coverage::Only),
            "true_positives_shared": report.count_coverage(CaseKind::TruePositive, Coverage::Shared),
            "true_negatives_flagged": report.count_coverage(CaseKind::TrueNegative, Coverage::Flagged),
            "evasions_covered": report.count_coverage(CaseKind::Evasion, Coverage::Covered),
            "evasions_uncovered": report.count_coverage(CaseKind::Evasion, Coverage::Uncovered),
            "rules_without_own_attack": report.without_own_attack().map(|rule| &rule.id).collect::<Vec<_>>(),
        })
    });
    json!({
        "format_version": FORMAT_VERSION,
        "exit_status": run.status().code(),
        "corpus_version": run.engine.pack().version(),
        "compat": run.engine.options().compat,
        "rules_tested": report.rules.len(),
        "rules_loaded": run.rules_loaded(),
        "cases": report.cases().count(),
        "outcomes": outcomes,
        "errors": run.errors(),
        "uniqueness": uniqueness,
        "rules_not_in_traffic": run.not_in_traffic().collect::<Vec<_>>(),
    })
}

/// The keys of the reference's `test --json`. As there, they leave out evasion tests.
fn reference_keys(report: &Report) -> Value {
    let counted = |result: &&CaseResult| result.case.kind != CaseKind::Evasion;
    let count = |outcome| report.cases().filter(counted).filter(|result| result.outcome == outcome).count();
    let label = |triggered| if triggered { "triggered" } else { "not_triggered" };
    let failures: Vec<_> = (report.cases().filter(counted))
        .filter(|result| !matches!(result.outcome, Outcome::Passed | Outcome::Unevaluable))
        .map(|result| {
            json!({
                "ruleId": result.rule.id,
                "testType": result.case.kind.as_str(),
                "input": crate::words::head(&crate::safe::masked(result.case.text()), 100),
                "expected": label(result.case.expected),
                "got": result.triggered().map_or(result.outcome.as_str(), label),
            })
        })
        .collect();
    let skipped_rules = report.rules.iter().filter_map(|report| {
        let (reason, cases) = (report.rule.unevaluable()?, report.cases.iter().filter(counted).count());
        Some(json!({ "ruleId": report.rule.id, "cases": cases, "reason": reason }))
    });
    json!({
        "totalRules": report.rules.len(),
        "totalTests": report.cases().filter(counted).count(),
        "passed": count(Outcome::Passed),
        "failed": failures.len(),
        "skipped": count(Outcome::Unevaluable),
        "failures": failures,
        "skippedRules": skipped_rules.collect::<Vec<_>>(),
    })
}
