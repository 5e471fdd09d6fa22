//! A rule's page.

use askama::Template;
use atrx_engine::{Condition, Engine, Metadata, Rule, Spanned};
use atrx_runner::{CaseKind, CaseResult, Outcome, RuleReport};

use super::case::{self, CaseView};
use super::chart;
use super::link::{Reference, RuleLink};
use crate::html::Assets;
use crate::html::chart::Label;
use crate::html::text::{self, Text};

#[derive(Template)]
#[template(path = "report/rule.html")]
pub(super) struct Page<'a> {
    assets: &'a Assets,
    rule: &'a Rule,
    health: Vec<(usize, Label<'static>)>,
    /// The anchor, the name and the outcome of each case that did not pass.
    faults: Vec<(String, String, String)>,
    /// If it is redundant, the rules that cover it.
    covered_by: Option<Vec<RuleLink<'a>>>,
    warnings: Vec<String>,
    facts: Vec<(&'static str, String)>,
    description: Vec<Text>,
    references: Vec<(&'a str, Vec<Reference>)>,
    logic: String,
    conditions: Vec<ConditionView<'a>>,
    response: Vec<(&'static str, Text)>,
    false_positives: Vec<Text>,
    attacks: Vec<CaseView<'a>>,
    benign: Vec<CaseView<'a>>,
    evasions: Vec<CaseView<'a>>,
    source: Text,
}

struct ConditionView<'a> {
    /// Its name, field and operator, where it has them.
    terms: Vec<&'a str>,
    description: Option<Text>,
    values: Vec<Text>,
}

impl<'a> Page<'a> {
    pub(super) fn new(
        engine: &Engine,
        tested: &RuleReport<'a>,
        covered_by: Option<&[&'a Rule]>,
        assets: &'a Assets,
    ) -> Self {
        let rule = tested.rule;
        let Metadata {
            description,
            authors,
            date,
            method,
            logic,
            false_positives,
            references,
            response,
            ..
        } = rule.metadata();
        let cases = |kind| {
            let cases = tested
                .cases
                .iter()
                .filter(|result| result.case.kind == kind);
            cases.map(|result| CaseView::new(engine, result)).collect()
        };
        let facts = [
            ("Category", rule.category.clone()),
            ("Maturity", rule.maturity.to_string()),
            ("Status", rule.status.to_string()),
            ("Source", rule.agent_source.to_string()),
            ("Scan target", rule.scan_target.to_string()),
            ("Method", joined(method)),
            ("Author", joined(authors)),
            ("Date", joined(date)),
        ];
        let response = (rule.message_template.iter().map(|text| ("Message", text)))
            .chain(
                response
                    .threshold
                    .iter()
                    .map(|text| ("Automatic from", &text.value)),
            )
            .chain(
                response
                    .rationale
                    .iter()
                    .map(|text| ("Why these actions", &text.value)),
            )
            .chain(
                response
                    .remediation
                    .iter()
                    .map(|text| ("Remediation", &text.value)),
            )
            .map(|(name, text)| (name, Text::new(text.trim_ascii())));
        let references = references.iter().map(|(catalogue, entries)| {
            (
                catalogue.as_str(),
                entries
                    .iter()
                    .map(|entry| Reference::new(&entry.value))
                    .collect(),
            )
        });
        let faults = tested
            .cases
            .iter()
            .filter(|it| !matches!(it.outcome, Outcome::Passed | Outcome::Unevaluable));
        let faults = faults.map(|it| {
            (
                case::anchor(&it.case),
                it.case.name(),
                it.outcome.as_str().replace('_', " "),
            )
        });
        Self {
            assets,
            rule,
            health: chart::health(tested),
            faults: faults.collect(),
            covered_by: covered_by
                .map(|covered_by| covered_by.iter().map(|rule| RuleLink::new(rule)).collect()),
            warnings: warnings(tested),
            facts: facts
                .into_iter()
                .filter(|(_, value)| !value.is_empty())
                .collect(),
            description: text::paragraphs(&joined(description)),
            references: references.collect(),
            logic: joined(logic),
            conditions: rule
                .conditions
                .iter()
                .map(|condition| ConditionView::new(rule, condition))
                .collect(),
            response: response.collect(),
            false_positives: false_positives
                .iter()
                .map(|text| Text::new(&text.value))
                .collect(),
            attacks: cases(CaseKind::TruePositive),
            benign: cases(CaseKind::TrueNegative),
            evasions: cases(CaseKind::Evasion),
            source: Text::new(&rule.source.text().replace("\r\n", "\n")),
        }
    }
}

impl<'a> ConditionView<'a> {
    fn new(rule: &'a Rule, condition: &'a Condition) -> Self {
        let mut values =
            Vec::from_iter(condition.values.iter().map(|value| Text::new(&value.value)));
        let mut description = condition.description.as_deref();
        if values.is_empty() {
            values.push(Text::new(&as_written(rule, condition)));
            // The YAML holds it already.
            description = None;
        }
        let name = condition
            .number
            .is_none()
            .then_some(condition.name.as_str());
        let terms = [
            name,
            condition.field.as_deref(),
            condition.operator.as_deref(),
        ];
        Self {
            terms: terms.into_iter().flatten().collect(),
            description: description.map(Text::new),
            values,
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
    let written = rule
        .source
        .text()
        .get(condition.span.clone())
        .unwrap_or_default()
        .trim_ascii_end();
    written
        .lines()
        .map(|line| line.strip_prefix(&margin).unwrap_or(line))
        .collect::<Vec<_>>()
        .join("\n")
}

fn warnings(tested: &RuleReport) -> Vec<String> {
    let unevaluable = tested
        .rule
        .unevaluable()
        .map(|reason| format!("atrx can't evaluate this rule: {reason}"));
    let inactive = (!tested.rule.is_active()).then(|| {
        "This rule is a draft or is deprecated: its cases run, but it never fires in a scan.".into()
    });
    let semantic = (tested.cases.iter().any(CaseResult::is_fallback_only)).then(|| {
        "This rule is semantic: no model ran, and its results are those of its fallback conditions.".into()
    });
    let told = tested.diagnostics.iter().map(|told| {
        let help = told.help.iter().flat_map(|help| ["\n", help]);
        format!(
            "Line {}: {}{}",
            told.position().0,
            told.message,
            String::from_iter(help)
        )
    });
    unevaluable
        .into_iter()
        .chain(inactive)
        .chain(semantic)
        .chain(told)
        .collect()
}
