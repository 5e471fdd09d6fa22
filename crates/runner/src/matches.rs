//! The rules of a pack that match a case.

use std::collections::BTreeSet;

use atrx_engine::{Case, Engine, Event, EventKind, Pack, Rule, Verdict};
use atrx_logs::{Cause, Scanner};
use serde_json::Value;

use crate::delivery;
use crate::sample::Sample;

/// The rules that fire on a case, and those that run out of budget. Both lists are in order of id.
#[derive(Clone)]
pub(crate) struct PackMatches<'e> {
    pub(crate) fired: Vec<&'e Rule>,
    pub(crate) undecided: Vec<&'e Rule>,
}

impl<'e> PackMatches<'e> {
    /// Matches the case's messages if it has them, and otherwise its payload.
    ///
    /// The case belongs to `owner`. The results are borrowed from `pack`, which must hold all of
    /// the engine's rules.
    pub(crate) fn of(engine: &Engine, owner: &Rule, case: &Case, pack: &'e Pack) -> Self {
        let mut matches = if case.log.is_some() {
            Self::of_messages(engine, owner, case, pack)
        } else {
            Self::of_payload(engine, owner, case, pack)
        };
        matches.undecided.retain(|rule| !has(&matches.fired, rule));
        matches
    }

    fn of_messages(engine: &Engine, owner: &Rule, case: &Case, pack: &'e Pack) -> Self {
        let report = delivery::scan(Scanner::new(engine), case);
        let mut fired = Vec::new();
        for finding in report.findings() {
            if can_cover(&finding.rule, owner) && !finding.suppressed {
                fired.push(&*finding.rule);
            }
        }
        let mut undecided = Vec::new();
        for problem in &report.problems {
            if let Cause::Undecided(id) = &problem.cause
                && let Some(rule) = pack.get(id)
            {
                undecided.push(&**rule);
            }
        }
        Self {
            fired: same_in(pack, fired),
            undecided: same_in(pack, undecided),
        }
    }

    fn of_payload(engine: &Engine, owner: &Rule, case: &Case, pack: &'e Pack) -> Self {
        let sample = Sample::new(case.text());
        let with_tool = case.tool().map(|tool| sample.clone().with_tool(tool));
        let own_event = case.event();
        let mut events = Vec::from(sample.events());
        let mut fired = Vec::new();
        // The reference engine's tools show other rules the text alone.
        if !engine.options().compat {
            events.extend(with_tool.iter().flat_map(Sample::events));
            events.extend(case.skill_document().map(Event::skill));
            events.push(for_every_source(&own_event));
            events.push(own_event.clone());
            fired = windows_that_fire(engine, owner, &own_event);
        }
        let evaluation = engine.evaluate_all(&events);
        fired.extend(evaluation.findings.iter().map(|finding| finding.rule));
        Self {
            fired: same_in(pack, fired),
            undecided: same_in(pack, evaluation.undecided),
        }
    }
}

/// Whether a finding of `rule` in a scan means that it has caught an attack of `owner`.
///
/// If the owner needs a session, its attack is the whole sequence of messages. A rule that fires on
/// just one of them has not caught that.
pub(crate) fn can_cover(rule: &Rule, owner: &Rule) -> bool {
    rule.needs_session() || !owner.needs_session()
}

/// The same texts, in the kind of event on which rules of every source run.
fn for_every_source<'a>(event: &'a Event<'_>) -> Event<'a> {
    let mut copy = Event::new(EventKind::McpExchange, event.content());
    for (name, text) in event.texts() {
        copy = copy.with_field(name, text);
    }
    copy
}

/// A behavioural rule's case is the summary of a window, which only a rule that counts the same
/// thing can judge.
fn windows_that_fire<'e>(engine: &'e Engine, owner: &Rule, summary: &Event<'_>) -> Vec<&'e Rule> {
    let Some(counted) = what_it_counts(owner) else {
        return Vec::new();
    };
    let mut fired = Vec::new();
    for rule in engine.session_rules() {
        if what_it_counts(rule).as_ref() == Some(&counted)
            && engine.explain_case(rule, summary).verdict == Verdict::Fired
        {
            fired.push(&**rule);
        }
    }
    fired
}

fn what_it_counts(rule: &Rule) -> Option<[Option<Value>; 5]> {
    rule.window()?;
    let definition = rule.definition();
    let window = definition.get("detection")?.get("behavioral")?;
    let keys = ["metric", "aggregation", "window", "group_by", "filter"];
    Some(keys.map(|key| window.get(key).cloned()))
}

/// Whether `rules`, which are in order of id, hold one with the id of `rule`.
pub(crate) fn has(rules: &[&Rule], rule: &Rule) -> bool {
    rules
        .binary_search_by_key(&&rule.id, |other| &other.id)
        .is_ok()
}

/// The rules of `pack` that have the same ids as `rules`: each once, in order of id.
pub(crate) fn same_in<'p, 'r>(
    pack: &'p Pack,
    rules: impl IntoIterator<Item = &'r Rule>,
) -> Vec<&'p Rule> {
    let ids: BTreeSet<_> = rules.into_iter().map(|rule| &rule.id).collect();
    ids.into_iter()
        .filter_map(|id| pack.get(id))
        .map(|rule| &**rule)
        .collect()
}
