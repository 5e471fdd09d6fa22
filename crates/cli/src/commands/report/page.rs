//! A rule's page.

use askama::Template;
use atrx_engine::yaml::{Node, Value};
use atrx_engine::{Condition, Engine, Method, Rule};
use atrx_runner::{CaseKind, RuleReport};

use super::assets::Assets;
use super::case::CaseView;
use super::chart::{self, Label};
use super::link::Reference;
use super::text::{self, Text};

#[derive(Template)]
#[template(path = "report/rule.html")]
pub(super) struct Page<'a> {
    assets: &'a Assets,
    rule: &'a Rule,
    health: Label<'static>,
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
    pub(super) fn new(engine: &Engine, tested: &RuleReport<'a>, assets: &'a Assets) -> Self {
        let rule = tested.rule;
        let at = |path: &str| strings(find(rule, path));
        let cases = |kind| {
            let cases = tested.cases.iter().filter(|result| result.case.kind == kind);
            cases.map(|result| CaseView::new(engine, result)).collect()
        };
        let facts = [
            ("Category", rule.category.clone()),
            ("Maturity", rule.maturity.clone()),
            ("Status", rule.status.clone()),
            ("Source", rule.source_type.clone()),
            ("Scan target", rule.scan_target.clone()),
            ("Method", at("detection.method").concat()),
            ("Author", at("author").join(", ")),
            ("Date", at("date").concat()),
        ];
        let response = [
            ("Message", "response.message_template"),
            ("Automatic from", "response.auto_response_threshold"),
            ("Why these actions", "response.actions_rationale"),
            ("Remediation", "remediation"),
        ];
        let response = response.into_iter().flat_map(|(name, path)| {
            at(path).into_iter().map(move |text| (name, Text::new(text.trim_ascii())))
        });
        let false_positives = [at("detection.false_positives"), at("false_positives")].concat();
        Self {
            assets,
            rule,
            health: chart::health(tested).1,
            warnings: warnings(tested),
            facts: facts.into_iter().filter(|(_, value)| !value.is_empty()).collect(),
            description: at("description").iter().flat_map(|text| text::paragraphs(text)).collect(),
            references: references(rule),
            logic: at("detection.condition").concat(),
            conditions: rule.conditions.iter().map(|condition| ConditionView::new(rule, condition)).collect(),
            response: response.collect(),
            false_positives: false_positives.iter().map(|text| Text::new(text)).collect(),
            attacks: cases(CaseKind::TruePositive),
            benign: cases(CaseKind::TrueNegative),
            evasions: cases(CaseKind::Evasion),
            source: Text::new(&rule.source.text().replace("\r\n", "\n")),
        }
    }
}

impl<'a> ConditionView<'a> {
    fn new(rule: &'a Rule, condition: &'a Condition) -> Self {
        let index = condition.name.parse::<usize>().ok();
        let node = find(rule, "detection.conditions")
            .filter(|_| !matches!(rule.method, Method::Trace | Method::Signature))
            .and_then(|all| all.get(&condition.name).or_else(|| all.as_list()?.get(index?)));
        let either = |keys: [&str; 2]| keys.into_iter().find_map(|key| node?.get(key));
        let mut values = strings(either(["value", "patterns"]));
        let mut description = condition.description.as_deref();
        if values.is_empty() {
            values.push(as_written(rule, condition));
            // The YAML holds it already.
            description = None;
        }
        let name = index.is_none().then_some(condition.name.as_str());
        let operator = either(["operator", "match_type"]).and_then(Node::as_str);
        Self {
            terms: [name, condition.field.as_deref(), operator].into_iter().flatten().collect(),
            description: description.map(Text::new),
            values: values.iter().map(|value| Text::new(value)).collect(),
        }
    }
}

/// The condition's YAML, moved to the left margin.
fn as_written(rule: &Rule, condition: &Condition) -> String {
    let (_, column) = rule.source.position(condition.span.start);
    let margin = " ".repeat(column.saturating_sub(1));
    let written = rule.source.text().get(condition.span.clone()).unwrap_or_default().trim_ascii_end();
    written.lines().map(|line| line.strip_prefix(&margin).unwrap_or(line)).collect::<Vec<_>>().join("\n")
}

fn warnings(tested: &RuleReport) -> Vec<String> {
    let unevaluable =
        tested.rule.unevaluable().map(|reason| format!("atrx can't evaluate this rule: {reason}"));
    let inactive = (!tested.rule.is_active()).then(|| {
        "This rule is a draft or is deprecated: its cases run, but it never fires in a scan.".into()
    });
    let told = tested.diagnostics.iter().map(|told| format!("Line {}: {}", told.position().0, told.message));
    unevaluable.into_iter().chain(inactive).chain(told).collect()
}

fn references(rule: &Rule) -> Vec<(&str, Vec<Reference>)> {
    let Some(all) = find(rule, "references") else { return Vec::new() };
    let read = |node| strings(Some(node)).iter().map(|text| Reference::new(text)).collect::<Vec<_>>();
    let mut groups = match all.as_map() {
        Some(groups) => groups.iter().map(|(key, node)| (key.name.as_str(), read(node))).collect(),
        None => vec![("references", read(all))],
    };
    groups.retain(|(_, group)| !group.is_empty());
    groups
}

fn find<'a>(rule: &'a Rule, path: &str) -> Option<&'a Node> {
    path.split('.').try_fold(rule.document(), Node::get)
}

/// A value, or each value of a list. One that is no string is shown as JSON, so that nothing is left out.
pub(super) fn strings(node: Option<&Node>) -> Vec<String> {
    let items = node.map(|node| node.as_list().unwrap_or(std::slice::from_ref(node))).unwrap_or_default();
    let shown = items.iter().filter(|item| !matches!(item.value, Value::Null));
    shown.map(|item| item.as_str().map_or_else(|| item.to_json().to_string(), str::to_owned)).collect()
}
