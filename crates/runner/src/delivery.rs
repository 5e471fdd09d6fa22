//! A case as real traffic, sent through the scanner.

use std::collections::BTreeSet;

use atrx_engine::{Case, Engine, Options, Pack, Rule};
use atrx_logs::{
    Cause, ExcerptStyle, ExplainRequest, ExplainRules, Input, PayloadForm, Report, Scanner,
};
use serde_json::Value;
use serde_json::value::RawValue;
use strum::IntoStaticStr;

use crate::Sample;

/// A message that can bring a text to an agent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Delivery {
    /// The arguments of a tool call.
    Call,
    /// The description of a tool, in a list of tools.
    Definition,
    /// A tool's result.
    Result,
}

impl Delivery {
    pub(crate) const ALL: [Self; 3] = [Self::Call, Self::Definition, Self::Result];

    /// The name for programs and people, such as `call`.
    pub fn as_str(self) -> &'static str {
        self.into()
    }

    fn of(form: PayloadForm) -> Option<Self> {
        match form {
            PayloadForm::Call => Some(Self::Call),
            PayloadForm::Definition => Some(Self::Definition),
            PayloadForm::Result => Some(Self::Result),
            PayloadForm::Skill | PayloadForm::Other(_) => None,
        }
    }

    fn message(self, case: &Case) -> String {
        let (text, tool) = (case.text(), Value::from(case.tool().unwrap_or("sample")));
        let quoted = Value::from(text);
        let body = match self {
            Self::Call => {
                let object = serde_json::from_str::<&RawValue>(text)
                    .ok()
                    .filter(|it| it.get().starts_with('{'));
                // In JSON a line break is only ever spacing.
                let arguments = object.map_or_else(
                    || format!(r#"{{"input":{quoted}}}"#),
                    |it| it.get().replace(['\n', '\r'], " "),
                );
                format!(
                    r#""method":"tools/call","params":{{"name":{tool},"arguments":{arguments}}}"#
                )
            }
            Self::Definition => {
                format!(
                    r#""result":{{"tools":[{{"name":{tool},"description":{quoted},"inputSchema":{{"type":"object"}}}}]}}"#
                )
            }
            Self::Result => {
                format!(r#""result":{{"content":[{{"type":"text","text":{quoted}}}]}}"#)
            }
        };
        format!("{{\"jsonrpc\":\"2.0\",\"id\":1,{body}}}\n")
    }
}

/// An engine that reports one of `engine`'s rules, whatever its status and lane.
pub(crate) fn alone(engine: &Engine, rule: &Rule) -> Engine {
    let options = Options {
        ignore_status: true,
        keep_suppressed: false,
        ..engine.options()
    };
    Engine::new(engine.pack().narrow([rule.id.as_str()]), options)
}

/// Scans the case's own messages, or else each delivery of its text in a session of its own.
pub(crate) fn scan(scanner: Scanner<'_>, case: &Case) -> Report {
    if let Some(log) = &case.log {
        return scanner.report([Input::reader(
            log.path.as_deref().unwrap_or("messages"),
            &*log.bytes,
        )]);
    }
    let logs = Delivery::ALL.map(|delivery| (delivery.as_str(), delivery.message(case)));
    scanner.report(
        logs.iter()
            .map(|(name, log)| Input::reader(name, log.as_bytes())),
    )
}

/// As [`scan`], with an explanation of each rule that the engine reports.
pub(crate) fn scan_and_explain(engine: &Engine, case: &Case) -> Report {
    let request = ExplainRequest {
        rules: ExplainRules::All,
        line: None,
        style: ExcerptStyle::Case,
    };
    scan(Scanner::new(engine).with_explanations(request), case)
}

/// The deliveries on which anything fired, in order.
pub(crate) fn with_findings(report: &Report) -> Vec<Delivery> {
    Vec::from_iter(
        Delivery::ALL
            .into_iter()
            .filter(|delivery| fired_on(report, *delivery).next().is_some()),
    )
}

/// The rules that fired on one delivery.
pub(crate) fn fired_on(report: &Report, delivery: Delivery) -> impl Iterator<Item = &Rule> {
    let findings = report.findings().filter(|finding| !finding.suppressed);
    findings
        .filter(move |it| Delivery::of(it.subject.form) == Some(delivery))
        .map(|finding| &*finding.rule)
}

/// What a pack makes of a case. Both lists are in order of id.
#[derive(Clone)]
pub(crate) struct Matched<'e> {
    pub(crate) fired: Vec<&'e Rule>,
    pub(crate) undecided: Vec<&'e Rule>,
}

impl<'e> Matched<'e> {
    /// On its messages if it has them, and otherwise on the five presentations of its text.
    /// The rules are borrowed from `pack`, which holds all of the engine's.
    ///
    /// The messages of an `owner` that needs a session are one story, which a rule on one of them doesn't tell.
    pub(crate) fn of(engine: &Engine, (owner, case): (&Rule, &Case), pack: &'e Pack) -> Self {
        let (fired, mut undecided) = if case.log.is_some() {
            let report = scan(Scanner::new(engine), case);
            let fired = report
                .findings()
                .filter(|it| !it.suppressed)
                .map(|it| &*it.rule);
            let fired = fired.filter(|rule| rule.needs_session() || !owner.needs_session());
            let undecided = report
                .problems
                .iter()
                .filter_map(|problem| match &problem.cause {
                    Cause::Undecided(id) => pack.get(id).map(|rule| &**rule),
                    _ => None,
                });
            (same_in(pack, fired), same_in(pack, undecided))
        } else {
            let evaluation = Sample::new(case.text()).evaluate(engine);
            let fired = evaluation.findings.iter().map(|finding| finding.rule);
            (same_in(pack, fired), same_in(pack, evaluation.undecided))
        };
        undecided.retain(|rule| !has(&fired, rule));
        Self { fired, undecided }
    }
}

/// Whether `rules`, which are in order of id, hold one with the id of `rule`.
pub(crate) fn has(rules: &[&Rule], rule: &Rule) -> bool {
    rules
        .binary_search_by_key(&&rule.id, |other| &other.id)
        .is_ok()
}

/// The rules of `pack` that have the ids of these: each once, in order of id.
pub(crate) fn same_in<'p, 'r>(
    pack: &'p Pack,
    rules: impl IntoIterator<Item = &'r Rule>,
) -> Vec<&'p Rule> {
    let ids = BTreeSet::from_iter(rules.into_iter().map(|rule| &rule.id));
    ids.into_iter()
        .filter_map(|id| Some(&**pack.get(id)?))
        .collect()
}
