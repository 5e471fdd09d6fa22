//! A test run as JSON and JSON Lines.

use std::io;

use atrx_runner::{CaseKind, CaseResult, Coverage, Outcome, RuleReport, TestReport};
use schemars::{JsonSchema, Schema};
use serde::Serialize;

use super::run::TestRun;
use crate::diagnostics::json::DiagnosticRow;
use crate::output::Output;
use crate::rows::{deliveries, ids};
use crate::{safe, schema, words};

/// Raise this when a key is removed or changes its meaning.
const FORMAT_VERSION: u32 = 1;

/// The schema of a row of `test --format jsonl`.
pub fn row_schema() -> Schema {
    schema::of::<Row<'_>>()
}

/// The schema of `test --format json`.
pub fn document_schema() -> Schema {
    schema::of::<Document<'_>>()
}

pub(super) fn write_lines(out: &mut Output, run: &TestRun<'_>) -> io::Result<()> {
    for result in run.report.cases() {
        out.json_line(&Row::Case(CaseRow::new(result)))?;
    }
    for diagnostic in run.diagnostics() {
        out.json_line(&Row::Diagnostic(DiagnosticRow::new(diagnostic)))?;
    }
    out.json_line(&Row::Summary(SummaryRow::new(run)))
}

pub(super) fn write_document(out: &mut Output, run: &TestRun<'_>) -> io::Result<()> {
    out.json_document(&Document {
        reference: ReferenceKeys::new(&run.report),
        summary: SummaryRow::new(run),
        rules: run.report.rules.iter().map(RuleRow::new).collect(),
        diagnostics: run.diagnostics().map(DiagnosticRow::new).collect(),
    })
}

/// A case, a diagnostic, or the summary that comes last.
#[derive(Serialize, JsonSchema)]
#[serde(untagged)]
#[schemars(title = "A row of atrx test --format jsonl")]
enum Row<'a> {
    Case(CaseRow<'a>),
    Diagnostic(DiagnosticRow<'a>),
    Summary(SummaryRow<'a>),
}

/// The keys from totalRules to skippedRules are the reference engine's, and omit evasion tests.
#[derive(Serialize, JsonSchema)]
#[schemars(title = "The output of atrx test --format json", deny_unknown_fields)]
struct Document<'a> {
    #[serde(flatten)]
    reference: ReferenceKeys<'a>,
    summary: SummaryRow<'a>,
    rules: Vec<RuleRow<'a>>,
    diagnostics: Vec<DiagnosticRow<'a>>,
}

#[derive(Serialize, JsonSchema)]
#[schemars(inline, deny_unknown_fields)]
#[schemars(transform = schema::added_later(&["partly_unevaluable"]))]
struct RuleRow<'a> {
    id: &'a str,
    title: &'a str,
    file: &'a str,
    unevaluable: Option<&'a str>,
    /// The conditions that it ran without, and why.
    partly_unevaluable: Option<String>,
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
            partly_unevaluable: report.rule.partly_unevaluable(),
            has_own_attack: report.has_own_attack(),
            cases: report.cases.iter().map(CaseRow::new).collect(),
        }
    }
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "case", deny_unknown_fields)]
#[schemars(transform = schema::added_later(&["fallback_only", "in_traffic"]))]
struct CaseRow<'a> {
    #[schemars(extend("enum" = CaseKind::ALL.map(CaseKind::as_str)))]
    kind: &'static str,
    rule: &'a str,
    /// Its place among the rule's cases of that kind, from 0.
    index: usize,
    expected: bool,
    /// It is null if the case is unevaluable, or ran out of budget.
    triggered: Option<bool>,
    #[schemars(extend("enum" = Outcome::ALL.map(Outcome::as_str)))]
    outcome: &'static str,
    /// It triggered only when read as a skill document.
    skill_only: bool,
    /// The rule is semantic, and only its fallback conditions ran.
    fallback_only: bool,
    /// The kinds of message in which its rule fires in a scan.
    #[schemars(extend("items" = {"enum": ["call", "definition", "result"]}))]
    in_traffic: Vec<&'static str>,
    /// How the rest of the pack stands to it.
    #[schemars(extend("enum" = [
        "only", "shared", "covered", "uncovered", "flagged", "quiet", null,
    ]))]
    coverage: Option<&'static str>,
    also_matched_by: Vec<&'a str>,
    /// The other rules that ran out of budget on it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    undecided: Vec<&'a str>,
    /// They are numbered from 1.
    matched_conditions: Vec<usize>,
    /// Why it did not pass.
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
            in_traffic: deliveries(result),
            coverage: result.coverage().map(Coverage::as_str),
            also_matched_by: ids(&result.also_matched_by),
            undecided: ids(&result.undecided),
            matched_conditions: result.matched_conditions(),
            reasons: reasons(result),
            file: result.rule.source.name(),
            line,
            column,
            description: result.case.description.as_deref(),
        }
    }
}

/// Why a case did not pass.
fn reasons(result: &CaseResult) -> Vec<String> {
    match result.outcome {
        Outcome::Passed => Vec::new(),
        _ => result.reasons(),
    }
}

#[derive(Serialize, JsonSchema)]
#[schemars(rename = "summary", deny_unknown_fields)]
#[schemars(transform = schema::added_later(&["rules_not_in_traffic", "rules_partly_unevaluable"]))]
pub(super) struct SummaryRow<'a> {
    #[schemars(extend("const" = FORMAT_VERSION))]
    format_version: u32,
    #[schemars(extend("enum" = [0, 1, 2]))]
    exit_status: u8,
    /// A digest of the pack.
    corpus_version: String,
    compat: bool,
    rules_tested: usize,
    rules_loaded: usize,
    cases: usize,
    outcomes: OutcomeCounts,
    errors: usize,
    /// It is null if no other rule is loaded.
    uniqueness: Option<Uniqueness<'a>>,
    /// The rules that pass their true positives, and fire on none of them in traffic.
    rules_not_in_traffic: Vec<&'a str>,
    /// The tested rules that ran without some of their conditions.
    rules_partly_unevaluable: Vec<&'a str>,
}

#[derive(Serialize, JsonSchema)]
#[schemars(inline, deny_unknown_fields)]
struct OutcomeCounts {
    passed: usize,
    missed: usize,
    noisy: usize,
    evasion_closed: usize,
    evasion_reopened: usize,
    unevaluable: usize,
    out_of_budget: usize,
}

#[derive(Serialize, JsonSchema)]
#[schemars(inline, deny_unknown_fields)]
struct Uniqueness<'a> {
    true_positives_only: usize,
    true_positives_shared: usize,
    true_negatives_flagged: usize,
    evasions_covered: usize,
    evasions_uncovered: usize,
    rules_without_own_attack: Vec<&'a str>,
}

impl OutcomeCounts {
    fn new(report: &TestReport<'_>) -> Self {
        Self {
            passed: report.count(Outcome::Passed),
            missed: report.count(Outcome::Missed),
            noisy: report.count(Outcome::Noisy),
            evasion_closed: report.count(Outcome::EvasionClosed),
            evasion_reopened: report.count(Outcome::EvasionReopened),
            unevaluable: report.count(Outcome::Unevaluable),
            out_of_budget: report.count(Outcome::OutOfBudget),
        }
    }
}

impl<'a> Uniqueness<'a> {
    fn new(report: &'a TestReport<'_>) -> Self {
        let count = |kind, coverage| report.count_coverage(kind, coverage);
        let without_own_attack = report.without_own_attack();
        Self {
            true_positives_only: count(CaseKind::TruePositive, Coverage::Only),
            true_positives_shared: count(CaseKind::TruePositive, Coverage::Shared),
            true_negatives_flagged: count(CaseKind::TrueNegative, Coverage::Flagged),
            evasions_covered: count(CaseKind::Evasion, Coverage::Covered),
            evasions_uncovered: count(CaseKind::Evasion, Coverage::Uncovered),
            rules_without_own_attack: without_own_attack.map(|rule| rule.id.as_str()).collect(),
        }
    }
}

impl<'a> SummaryRow<'a> {
    pub(super) fn new(run: &'a TestRun<'_>) -> Self {
        let report = &run.report;
        let uniqueness = if run.uniqueness_checked() {
            Some(Uniqueness::new(report))
        } else {
            None
        };
        Self {
            format_version: FORMAT_VERSION,
            exit_status: run.status().code(),
            corpus_version: run.engine.pack().version(),
            compat: run.engine.options().compat,
            rules_tested: report.rules.len(),
            rules_loaded: run.rules_loaded(),
            cases: report.cases().count(),
            outcomes: OutcomeCounts::new(report),
            errors: run.errors(),
            uniqueness,
            rules_not_in_traffic: run.not_in_traffic().collect(),
            rules_partly_unevaluable: run.partly_unevaluable().collect(),
        }
    }
}

#[derive(Default, Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
struct ReferenceKeys<'a> {
    total_rules: usize,
    total_tests: usize,
    passed: usize,
    failed: usize,
    skipped: usize,
    failures: Vec<ReferenceFailure<'a>>,
    skipped_rules: Vec<SkippedRule<'a>>,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(inline, deny_unknown_fields)]
struct ReferenceFailure<'a> {
    rule_id: &'a str,
    #[schemars(extend("enum" = ["true_positive", "true_negative"]))]
    test_type: &'static str,
    input: String,
    #[schemars(extend("enum" = ["triggered", "not_triggered"]))]
    expected: &'static str,
    #[schemars(extend("enum" = ["triggered", "not_triggered", "out_of_budget"]))]
    got: &'static str,
}

#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[schemars(inline, deny_unknown_fields)]
struct SkippedRule<'a> {
    rule_id: &'a str,
    cases: usize,
    reason: &'a str,
}

impl<'a> ReferenceKeys<'a> {
    fn new(report: &'a TestReport<'_>) -> Self {
        let mut keys = Self {
            total_rules: report.rules.len(),
            ..Self::default()
        };
        for tested in &report.rules {
            let rule_id = &tested.rule.id;
            let cases: Vec<_> = tested
                .cases
                .iter()
                .filter(|result| result.case.kind != CaseKind::Evasion)
                .collect();
            keys.total_tests += cases.len();
            if let Some(reason) = tested.rule.unevaluable() {
                keys.skipped_rules.push(SkippedRule {
                    rule_id,
                    cases: cases.len(),
                    reason,
                });
            }
            for result in cases {
                match result.outcome {
                    Outcome::Passed => keys.passed += 1,
                    Outcome::Unevaluable => keys.skipped += 1,
                    _ => keys.failures.push(ReferenceFailure::new(rule_id, result)),
                }
            }
        }
        keys.failed = keys.failures.len();
        keys
    }
}

impl<'a> ReferenceFailure<'a> {
    fn new(rule_id: &'a str, result: &CaseResult<'_>) -> Self {
        let got = match result.triggered() {
            Some(triggered) => trigger_label(triggered),
            None => result.outcome.as_str(),
        };
        Self {
            rule_id,
            test_type: result.case.kind.as_str(),
            input: words::head(&safe::masked(result.case.text()), 100).to_owned(),
            expected: trigger_label(result.case.expected),
            got,
        }
    }
}

fn trigger_label(triggered: bool) -> &'static str {
    if triggered {
        "triggered"
    } else {
        "not_triggered"
    }
}
