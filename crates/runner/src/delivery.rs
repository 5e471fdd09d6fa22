//! A case as real traffic, sent through the scanner.

use std::borrow::Cow;
use std::collections::BTreeSet;

use atrx_engine::{Case, Engine, Pack, Rule};
use atrx_logs::{Cause, Form, Input, Observer, Report, Scanner};
use serde_json::Value;
use serde_json::value::RawValue;
use strum::IntoStaticStr;

use crate::Sample;

/// A message that can bring a text to an agent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
#[non_exhaustive]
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

    fn of(form: Form) -> Option<Self> {
        match form {
            Form::Call => Some(Self::Call),
            Form::Definition => Some(Self::Definition),
            Form::Result => Some(Self::Result),
            Form::Skill | Form::Other(_) => None,
        }
    }

    fn message(self, case: &Case) -> String {
        let (text, tool) = (case.text(), Value::from(case.tool().unwrap_or("sample")));
        let quoted = Value::from(text);
        let body = match self {
            Self::Call => {
                let object =
                    serde_json::from_str::<&RawValue>(text).ok().filter(|it| it.get().starts_with('{'));
                // In JSON a line break is only ever spacing.
                let arguments = object.map_or_else(
                    || format!(r#"{{"input":{quoted}}}"#),
                    |it| it.get().replace(['\n', '\r'], " "),
                );
                format!(r#""method":"tools/call","params":{{"name":{tool},"arguments":{arguments}}}"#)
            }
            Self::Definition => {
                format!(
                    r#""result":{{"tools":[{{"name":{tool},"description":{quoted},"inputSchema":{{"type":"object"}}}}]}}"#
                )
            }
            Self::Result => format!(r#""result":{{"content":[{{"type":"text","text":{quoted}}}]}}"#),
        };
        format!("{{\"jsonrpc\":\"2.0\",\"id\":1,{body}}}\n")
    }
}

/// An engine that runs one of `engine`'s rules, whatever its status and lane, and no other but its sources.
pub(crate) fn alone(engine: &Engine, rule: &Rule) -> Engine {
    let mut options = engine.options();
    (options.any_status, options.keep_suppressed) = (true, false);
    Engine::new(engine.pack().with_sources([rule.id.as_str()]), options)
}

/// As [`scan`], with the findings of `rule` and not of its sources.
pub(crate) fn scan_for(rule: &Rule, alone: &Engine, case: &Case, observer: Option<&Observer<'_>>) -> Report {
    let mut report = scan(alone, case, observer);
    report.findings.retain(|finding| finding.rule.id == rule.id);
    report
}

/// Scans the case's own messages, or else each delivery of its text in a session of its own.
pub(crate) fn scan(engine: &Engine, case: &Case, observer: Option<&Observer<'_>>) -> Report {
    let logs: Vec<(&str, Cow<[u8]>)> = match &case.log {
        Some(log) => vec![(log.path.as_deref().unwrap_or("messages"), (*log.bytes).into())],
        None => Delivery::ALL
            .map(|delivery| (delivery.as_str(), delivery.message(case).into_bytes().into()))
            .into(),
    };
    Scanner::new(engine).observed_report(logs.iter().map(|(name, log)| Input::reader(name, &**log)), observer)
}

/// The deliveries on which anything fired, in order.
pub(crate) fn with_findings(report: &Report) -> Vec<Delivery> {
    Vec::from_iter(Delivery::ALL.into_iter().filter(|delivery| fired_on(report, *delivery).next().is_some()))
}

/// The rules that fired on one delivery.
pub(crate) fn fired_on(report: &Report, delivery: Delivery) -> impl Iterator<Item = &Rule> {
    let findings = report.findings.iter().filter(|finding| !finding.suppressed);
    findings.filter(move |it| Delivery::of(it.subject.form) == Some(delivery)).map(|finding| &*finding.rule)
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
            let report = scan(engine, case, None);
            let fired = report.findings.iter().filter(|it| !it.suppressed).map(|it| &*it.rule);
            let fired = fired.filter(|rule| rule.needs_session() || !owner.needs_session());
            let undecided = report.problems.iter().filter_map(|problem| match &problem.cause {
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
    rules.binary_search_by_key(&&rule.id, |other| &other.id).is_ok()
}

/// The rules of `pack` that have the ids of these: each once, in order of id.
pub(crate) fn same_in<'p, 'r>(pack: &'p Pack, rules: impl IntoIterator<Item = &'r Rule>) -> Vec<&'p Rule> {
    let ids = BTreeSet::from_iter(rules.into_iter().map(|rule| &rule.id));
    ids.into_iter().filter_map(|id| Some(&**pack.get(id)?)).collect()
}
