//! A rule's page.

use askama::Template;
use atrx_engine::{Condition, Engine, Rule, Spanned};
use atrx_runner::{CaseKind, CaseResult, Outcome, RuleReport};

use super::case::{self, CaseView};
use super::chart::Ranked;
use super::health;
use super::link::{Reference, RuleLink};
use crate::html::Assets;
use crate::html::text::{self, HtmlText};

#[derive(Template)]
#[template(path = "report/rule.html")]
pub(super) struct RulePage<'a> {
    assets: &'a Assets,
    rule: &'a Rule,
    health: Vec<Ranked<'static>>,
    failed_cases: Vec<FailedCase>,
    /// If it is redundant, the rules that cover it.
    covered_by: Option<Vec<RuleLink<'a>>>,
    warnings: Vec<String>,
    facts: Vec<(&'static str, String)>,
    description: Vec<HtmlText>,
    references: Vec<(&'a str, Vec<Reference>)>,
    logic: String,
    conditions: Vec<ConditionView<'a>>,
    response: Vec<(&'static str, HtmlText)>,
    false_positives: Vec<HtmlText>,
    attacks: Vec<CaseView<'a>>,
    benign: Vec<CaseView<'a>>,
    evasions: Vec<CaseView<'a>>,
    source: HtmlText,
}

/// A link to a case that was evaluated and did not pass.
struct FailedCase {
    anchor: String,
    name: String,
    outcome: String,
}

struct ConditionView<'a> {
    /// Its name, field and operator, where it has them.
    terms: Vec<&'a str>,
    description: Option<HtmlText>,
    values: Vec<HtmlText>,
}

impl<'a> RulePage<'a> {
    pub(super) fn new(
        engine: &Engine,
        tested: &RuleReport<'a>,
        covered_by: Option<&[&'a Rule]>,
        assets: &'a Assets,
    ) -> Self {
        let rule = tested.rule;
        let metadata = rule.metadata();
        let conditions = rule
            .conditions
            .iter()
            .map(|condition| ConditionView::new(rule, condition));
        let false_positives = metadata
            .false_positives
            .iter()
            .map(|text| HtmlText::new(&text.value));
        Self {
            assets,
            rule,
            health: health::labels(tested),
            failed_cases: failed_cases(tested),
            covered_by: covered_by.map(RuleLink::all),
            warnings: warnings(tested),
            facts: facts(rule),
            description: text::paragraphs(&joined(&metadata.description)),
            references: references(rule),
            logic: joined(&metadata.logic),
            conditions: conditions.collect(),
            response: response(rule),
            false_positives: false_positives.collect(),
            attacks: cases(engine, tested, CaseKind::TruePositive),
            benign: cases(engine, tested, CaseKind::TrueNegative),
            evasions: cases(engine, tested, CaseKind::Evasion),
            source: HtmlText::new(&rule.source.text().replace("\r\n", "\n")),
        }
    }
}

impl<'a> ConditionView<'a> {
    fn new(rule: &'a Rule, condition: &'a Condition) -> Self {
        let mut terms = Vec::new();
        if condition.number.is_none() {
            terms.push(condition.name.as_str());
        }
        if let Some(field) = &condition.field {
            terms.push(field);
        }
        if let Some(operator) = &condition.operator {
            terms.push(operator);
        }
        if condition.values.is_empty() {
            // The YAML is shown instead, and it holds the description already.
            return Self {
                terms,
                description: None,
                values: vec![HtmlText::new(&as_written(rule, condition))],
            };
        }
        let values = condition.values.iter();
        Self {
            terms,
            description: condition.description.as_deref().map(HtmlText::new),
            values: values.map(|value| HtmlText::new(&value.value)).collect(),
        }
    }
}

fn joined<'a>(texts: impl IntoIterator<Item = &'a Spanned<String>>) -> String {
    crate::words::list(texts.into_iter().map(|text| &text.value), usize::MAX)
}

/// The condition's YAML, moved to the left margin.
fn as_written(rule: &Rule, condition: &Condition) -> String {
    let (_, column) = rule.source.position(condition.span.start);
    let margin = " ".repeat(column.saturating_sub(1));
    let text = rule.source.text();
    let written = text.get(condition.span.clone()).unwrap_or_default();
    let mut lines = Vec::new();
    for line in written.trim_ascii_end().lines() {
        lines.push(line.strip_prefix(&margin).unwrap_or(line));
    }
    lines.join("\n")
}

fn cases<'a>(engine: &Engine, tested: &RuleReport<'a>, kind: CaseKind) -> Vec<CaseView<'a>> {
    let results = tested
        .cases
        .iter()
        .filter(|result| result.case.kind == kind);
    results
        .map(|result| CaseView::new(engine, result))
        .collect()
}

fn failed_cases(tested: &RuleReport) -> Vec<FailedCase> {
    let mut failed = Vec::new();
    for result in &tested.cases {
        if !matches!(result.outcome, Outcome::Passed | Outcome::Unevaluable) {
            failed.push(FailedCase {
                anchor: case::anchor(&result.case),
                name: result.case.name(),
                outcome: result.outcome.as_str().replace('_', " "),
            });
        }
    }
    failed
}

/// The rule's short fields by name, less those that are empty.
fn facts(rule: &Rule) -> Vec<(&'static str, String)> {
    let metadata = rule.metadata();
    let mut facts = vec![
        ("Category", rule.category.clone()),
        ("Maturity", rule.maturity.to_string()),
        ("Status", rule.status.to_string()),
        ("Source", rule.agent_source.to_string()),
        ("Scan target", rule.scan_target.to_string()),
        ("Method", joined(&metadata.method)),
        ("Author", joined(&metadata.authors)),
        ("Date", joined(&metadata.date)),
    ];
    facts.retain(|(_, value)| !value.is_empty());
    facts
}

/// The rule's references, by catalogue.
fn references(rule: &Rule) -> Vec<(&str, Vec<Reference>)> {
    let mut catalogues = Vec::new();
    for (catalogue, entries) in &rule.metadata().references {
        let references = entries.iter().map(|entry| Reference::new(&entry.value));
        catalogues.push((catalogue.as_str(), references.collect()));
    }
    catalogues
}

/// The texts of the rule's response, each with its heading.
fn response(rule: &Rule) -> Vec<(&'static str, HtmlText)> {
    let mut texts = Vec::new();
    if let Some(template) = &rule.message_template {
        texts.push(("Message", HtmlText::new(template.trim_ascii())));
    }
    let response = &rule.metadata().response;
    for (heading, values) in [
        ("Automatic from", response.threshold.as_slice()),
        ("Why these actions", response.rationale.as_slice()),
        ("Remediation", response.remediation.as_slice()),
    ] {
        for text in values {
            texts.push((heading, HtmlText::new(text.value.trim_ascii())));
        }
    }
    texts
}

fn warnings(tested: &RuleReport) -> Vec<String> {
    let mut warnings = Vec::new();
    if let Some(reason) = tested.rule.unevaluable() {
        warnings.push(format!("atrx can't evaluate this rule: {reason}"));
    }
    if let Some(reason) = tested.rule.partly_unevaluable() {
        warnings.push(format!("atrx runs this rule without {reason}"));
    }
    if !tested.rule.is_active() {
        let warning =
            "This rule is a draft or is deprecated: its cases run, but it never fires in a scan.";
        warnings.push(warning.into());
    }
    if tested.cases.iter().any(CaseResult::is_fallback_only) {
        let warning = "This rule is semantic: no model ran, and its results are those of its \
                       fallback conditions.";
        warnings.push(warning.into());
    }
    for diagnostic in &tested.diagnostics {
        let (line, _) = diagnostic.position();
        let mut warning = format!("Line {line}: {}", diagnostic.message);
        if let Some(help) = &diagnostic.help {
            warning += &format!("\n{help}");
        }
        warnings.push(warning);
    }
    warnings
}
