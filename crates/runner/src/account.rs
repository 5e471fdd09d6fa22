//! Why a rule did or didn't fire: on each presentation of a text, or on each payload of a message.

mod line;

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Mutex;

use atrx_engine::{
    Case, ConditionReport, Engine, Evaluation, Event, EventKind, Explanation, Lane, Method, Options, Reading,
    Rule, Settings, Verdict,
};
use atrx_logs::{Form, Payload};
use atrx_secrets::Masker;
use atrx_source::words;
use serde::Serialize;

pub use self::line::{AtLine, of_line};
use crate::marked::masker_for;
use crate::{Marked, Sample, delivery};

/// What became of one rule.
#[derive(Serialize)]
#[allow(missing_docs)]
pub struct Account<'e> {
    pub rule: &'e str,
    pub title: &'e str,
    pub severity: &'static str,
    pub matched: bool,
    pub presentations: Vec<Presentation<'e>>,
}

/// What became of a rule on one presentation or payload.
#[derive(Serialize)]
#[allow(missing_docs)]
pub struct Presentation<'e> {
    pub presentation: String,
    pub outcome: Outcome,
    pub reason: String,
    pub conditions: Vec<ConditionRow<'e>>,
}

/// A match, or the first thing that stood in its way. The closer to a match, the earlier.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs)]
pub enum Outcome {
    Matched,
    OutOfBudget,
    Suppressed,
    ScanTarget,
    Conditions,
    EmptyField,
    SourceFilter,
    Lane,
    Unevaluable,
    Status,
}

/// What became of one condition.
#[derive(PartialEq, Serialize)]
#[allow(missing_docs)]
pub struct ConditionRow<'e> {
    pub condition: &'e str,
    #[serde(skip)]
    pub label: String,
    pub line: usize,
    pub field: Option<&'e str>,
    pub result: &'static str,
    pub span: Option<Marked>,
}

impl Account<'_> {
    /// Whether a match was given up, and no other made up for it.
    pub fn is_undecided(&self) -> bool {
        !self.matched && self.presentations.iter().any(|one| one.outcome == Outcome::OutOfBudget)
    }
}

/// Presentations, gathered by rule.
#[derive(Default)]
struct Accounts<'e>(BTreeMap<&'e str, (&'e Rule, Vec<Presentation<'e>>)>);

impl<'e> Accounts<'e> {
    fn add(&mut self, rule: &'e Rule, presentation: Presentation<'e>) {
        self.0.entry(&rule.id).or_insert((rule, Vec::new())).1.push(presentation);
    }

    /// Adds the rules that fired, were suppressed or were left undecided; or else `every_rule`.
    fn add_payload(&mut self, engine: &'e Engine, payload: &Payload<'_>, every_rule: bool, masker: &Masker) {
        let mut name = payload.form.noun().to_owned();
        name.extend(payload.tool.map(|tool| format!(" of `{}`", words::abridged(&masker.mask(tool), 64))));
        if !payload.layers.is_empty() {
            name += &format!(", decoded from {}", payload.layers.join(", then "));
        }
        let mut reading = engine.reading();
        let evaluations = Vec::from_iter(payload.events.chunks(1).map(|event| reading.evaluate_all(event)));
        // A call comes twice: each rule is told of where it runs, with the session's facts or without.
        let rules = listed(engine, &evaluations, every_rule).into_iter();
        let with_facts =
            |rule: &Rule| engine.runs(rule) && rule.facts().next().is_some() && !engine.options().compat;
        let is_twice = matches!(payload.form, Form::Call | Form::Definition);
        for rule in rules.filter(|rule| payload.has_facts == (is_twice && with_facts(rule))) {
            let views = payload.events.iter().zip(&evaluations);
            let tried = views.map(|(event, evaluation)| {
                Presentation::new(&mut reading, rule, &name, event, evaluation, masker)
            });
            tried.min_by_key(Presentation::distance).into_iter().for_each(|closest| self.add(rule, closest));
        }
    }

    /// The worst rules first.
    fn finish(self) -> Vec<Account<'e>> {
        let mut rules = Vec::from_iter(self.0.into_values());
        rules.sort_by_key(|(rule, _)| Reverse(rule.severity));
        let accounts = rules.into_iter().map(|(rule, presentations)| Account {
            rule: &rule.id,
            title: &rule.title,
            severity: rule.severity.as_str(),
            matched: presentations.iter().any(|one| one.outcome == Outcome::Matched),
            presentations,
        });
        accounts.collect()
    }
}

/// The rules that fired on a text, were suppressed or were left undecided; or else `every_rule`.
pub fn of_text<'e>(engine: &'e Engine, text: &str, every_rule: bool) -> Vec<Account<'e>> {
    let (sample, mut accounts) = (Sample::new(text), Accounts::default());
    let events = sample.events();
    let masker = masker_for(engine, &events[0]);
    let mut reading = engine.reading();
    let evaluations = Vec::from_iter(events.chunks(1).map(|event| reading.evaluate_all(event)));
    for rule in listed(engine, &evaluations, every_rule) {
        for ((name, event), evaluation) in Sample::PRESENTATIONS.iter().zip(&events).zip(&evaluations) {
            accounts.add(rule, Presentation::new(&mut reading, rule, name, event, evaluation, &masker));
        }
    }
    accounts.finish()
}

/// Each reason why the rule that runs `alone` did not fire on a case's deliveries, with those that it holds for.
pub(crate) fn of_deliveries(alone: &Engine, case: &Case) -> Vec<(String, Vec<&'static str>)> {
    let reasons = Mutex::new(Vec::<(String, Vec<_>)>::new());
    let observer = |_, payloads: &[Payload<'_>]| {
        let (mut accounts, mut reasons) = (Accounts::default(), reasons.lock().expect("one thread scans"));
        let Some(plain) = payloads.first() else { return };
        accounts.add_payload(alone, plain, true, &Masker::default());
        for Presentation { reason, .. } in accounts.finish().into_iter().flat_map(|it| it.presentations) {
            match reasons.iter_mut().find(|(known, _)| *known == reason) {
                Some((_, forms)) => forms.push(plain.form.noun()),
                None => reasons.push((reason, vec![plain.form.noun()])),
            }
        }
    };
    delivery::scan(alone, case, Some(&observer));
    reasons.into_inner().expect("one thread scans")
}

fn listed<'e>(engine: &'e Engine, evaluations: &[Evaluation<'e>], every_rule: bool) -> Vec<&'e Rule> {
    let noted = evaluations
        .iter()
        .flat_map(|it| it.findings.iter().map(|finding| finding.rule).chain(it.undecided.clone()));
    let all = engine.pack().rules().iter().map(|rule| &**rule).take_while(|_| every_rule);
    BTreeMap::from_iter(noted.chain(all).map(|rule| (&rule.id, rule))).into_values().collect()
}

impl<'e> Presentation<'e> {
    fn new<'a>(
        reading: &mut Reading<'_, 'a>,
        rule: &'e Rule,
        name: &str,
        event: &'a Event<'_>,
        evaluation: &Evaluation<'_>,
        masker: &Masker,
    ) -> Self {
        let (engine, explanation) = (reading.engine, reading.explain(rule, event));
        let (outcome, reason) = judge(engine, rule, event, outcome_in(evaluation, rule), &explanation);
        Self {
            presentation: name.into(),
            outcome,
            reason,
            conditions: conditions(rule, event, &explanation, masker),
        }
    }

    /// Less for the one that says more of why the rule did or didn't fire.
    fn distance(&self) -> (Outcome, usize) {
        (self.outcome, self.conditions.iter().filter(|row| row.result != "matched").count())
    }
}

/// What keeps a rule from running on any text.
pub fn why_not_run(rule: &Rule, Options { lane, any_status, .. }: Options) -> Option<(Outcome, String)> {
    let maturity = &rule.maturity;
    Some(match rule.unevaluable() {
        None if any_status => return None,
        _ if maturity == "deprecated" => {
            (Outcome::Status, "a rule of maturity `deprecated` never fires".into())
        }
        _ if !rule.is_active() => {
            (Outcome::Status, format!("a rule of status `{}` never fires", rule.status))
        }
        Some(reason) => (Outcome::Unevaluable, format!("atrx can't evaluate it: {reason}")),
        None if rule.is_in_lane(lane) => return None,
        None if maturity == "stable" || maturity == "test" && lane == Lane::Alert => {
            (Outcome::Lane, format!("the `{lane}` lane leaves out rules with `confirm: embedding`"))
        }
        None => (Outcome::Lane, format!("the `{lane}` lane leaves out rules of maturity `{maturity}`")),
    })
}

fn outcome_in(evaluation: &Evaluation<'_>, rule: &Rule) -> Option<Outcome> {
    if evaluation.undecided.iter().any(|other| other.id == rule.id) {
        return Some(Outcome::OutOfBudget);
    }
    let finding = evaluation.findings.iter().find(|finding| finding.rule.id == rule.id)?;
    Some(if finding.suppressed { Outcome::Suppressed } else { Outcome::Matched })
}

/// The verdict is the engine's `outcome`. The `explanation` ignores status and lane, and only gives reasons.
fn judge(
    engine: &Engine,
    rule: &Rule,
    event: &Event<'_>,
    outcome: Option<Outcome>,
    explanation: &Explanation,
) -> (Outcome, String) {
    if let Some(obstacle) = why_not_run(rule, engine.options()) {
        return obstacle;
    }
    let reports = || rule.conditions.iter().zip(&explanation.conditions);
    let empty: BTreeSet<_> = reports()
        .filter(|(_, report)| **report == ConditionReport::EmptyField)
        .map(|(condition, _)| {
            condition.field.as_ref().map_or("a metric or trace".into(), |name| format!("`{name}`"))
        })
        .collect();
    // A trace rule of a fitting source lacks only the trace, and a skill document has its own obstacle.
    let is_read = engine.applies_in(rule, Settings::of_event(event))
        || (rule.method == Method::Trace || event.kind() == EventKind::McpExchange)
            && engine.applies(rule, event.kind());
    let has_failure = explanation.conditions.contains(&ConditionReport::NoMatch);
    let outcome = outcome.unwrap_or(match explanation.verdict {
        _ if !is_read => Outcome::SourceFilter,
        Verdict::NotForSkills => Outcome::ScanTarget,
        _ if !empty.is_empty() && !has_failure => Outcome::EmptyField,
        _ => Outcome::Conditions,
    });
    let reason = match outcome {
        Outcome::Matched => "matched".to_owned(),
        Outcome::OutOfBudget => "undecided: a pattern ran out of budget".to_owned(),
        Outcome::Suppressed => "suppressed: the match starts inside Markdown code".to_owned(),
        Outcome::SourceFilter if rule.method == Method::Trace => {
            "a trace rule runs only on traces".to_owned()
        }
        Outcome::SourceFilter if rule.needs_session() => {
            "it runs on other messages, with their session".to_owned()
        }
        Outcome::EmptyField if rule.method == Method::Other => {
            "it needs more calls or findings before it".to_owned()
        }
        Outcome::SourceFilter => {
            format!("the source filter keeps `{}` rules off `{}` events", rule.source_type, event.kind())
        }
        Outcome::ScanTarget if rule.can_fire_in_skills() => {
            "without `scan_target: skill` or `both`, more of its conditions must match here".to_owned()
        }
        Outcome::ScanTarget => "it needs `scan_target: skill` or `both` to fire here".to_owned(),
        Outcome::EmptyField => format!("it reads {}, which is empty here", words::list(empty, 5)),
        _ if !empty.is_empty() => {
            format!("its conditions don't hold, and {} is empty here", words::list(empty, 5))
        }
        _ => "its conditions don't hold".to_owned(),
    };
    (outcome, reason)
}

fn conditions<'e>(
    rule: &'e Rule,
    event: &Event<'_>,
    explanation: &Explanation,
    masker: &Masker,
) -> Vec<ConditionRow<'e>> {
    let rows = rule.conditions.iter().zip(&explanation.conditions).map(|(condition, report)| {
        let (result, span) = match report {
            ConditionReport::Matched(span) => ("matched", span.as_ref()),
            ConditionReport::Suppressed(span) => ("suppressed", Some(span)),
            ConditionReport::NoMatch => ("no_match", None),
            ConditionReport::EmptyField => ("empty_field", None),
            ConditionReport::OutOfBudget => ("out_of_budget", None),
        };
        let field = condition.field.as_deref();
        ConditionRow {
            condition: &condition.name,
            label: condition.label(),
            line: rule.source.position(condition.span.start).0,
            field,
            result,
            span: span.and_then(|span| Marked::new(event, field, explanation.decoded.as_ref(), span, masker)),
        }
    });
    rows.collect()
}
