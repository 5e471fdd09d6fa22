//! The facts of a call.

use std::sync::Arc;

use atrx_engine::{Engine, Event, EventKind, Fact};
use atrx_traffic::{Form, Kept};
use serde_json::{Map, Value};

use super::known::{Ground, Known, judge};
use super::memory::{Entry, Memory, Repeats};
use super::passage::Passage;
use super::{Said, Values};
use crate::session::step::Payload;
use crate::session::{Verdicts, Visit};

pub(super) fn judge_call(
    visit: &Visit<'_>,
    memory: &Memory,
    payload: &Payload,
    texts: Option<&(Said, Values)>,
    repeats: &Repeats,
    verdicts: &mut Verdicts<'_>,
) {
    let (file, kept) = (visit.file, &payload.kept);
    let mut shared = vec![Known {
        numbers: vec![(Fact::Repeats, repeats.count as f64), (Fact::RepeatsInARow, repeats.in_a_row as f64)],
        grounds: Vec::from_iter(
            repeats.first_line.map(|line| Ground::call(file, line, &kept.tool, &kept.json)),
        ),
        ..Known::default()
    }];
    shared.extend(
        texts.into_iter().flat_map(|(said, values)| contents(file, memory, kept, said, values)).flatten(),
    );

    // Passages cost the most, so they are found only for a rule that they could make fire.
    let [view, _] = kept.events();
    let view = shared.iter().fold(view, |view, known| known.give(view));
    let engine = visit.examiner.scanner.engine;
    let could_fire = |is_to_come: fn(Fact) -> bool| {
        let mut rules =
            engine.session_rules().filter(|rule| rule.facts().any(|it| it != Fact::PreviousDefinition));
        visit.examiner.observer.is_some() || rules.any(|rule| rule.could_fire_with(&view, is_to_come))
    };
    verdicts.reach(&view);
    let with_plain = could_fire(|fact| fact.is_of_passage() && fact != Fact::SourceRules);
    let mut sources = Vec::new();
    if let Some((said, values)) =
        texts.filter(|_| with_plain || memory.has_flagged() && could_fire(Fact::is_of_passage))
    {
        // A call that holds a whole sentence quotes it, as when that is part of a name, and doesn't act on it.
        let passages = memory.sources(values, with_plain).into_iter().filter(|(_, it)| !said.quotes(it));
        sources.extend(passages.map(|(entry, passage)| source(engine, file, entry, passage)));
    }
    if !sources.is_empty() || could_fire(|_| false) {
        judge(visit, (payload, &kept.json), &shared, &sources, verdicts);
    }
}

/// What a call carries of earlier results: their text, and their secrets.
fn contents<'m>(
    file: &'m Arc<str>,
    memory: &'m Memory,
    call: &Kept,
    said: &Said,
    values: &Values,
) -> [Option<Known<'m>>; 2] {
    let (mut grounds, mut from, mut across) = (Vec::new(), Vec::new(), Vec::new());
    for (result, fetch, run) in memory.carried(values) {
        from.push(format!("{} {}", fetch.tool, fetch.arguments));
        across.extend(differences(&fetch.arguments, &call.json));
        grounds.extend([
            Ground::call(file, fetch.line, &fetch.tool, &fetch.arguments),
            Ground::of(result, file, run),
        ]);
    }
    let carried = (!from.is_empty()).then(|| Known {
        texts: vec![(Fact::CarriedFrom, from.join("\n")), (Fact::CarriedAcross, across.join("\n"))],
        grounds,
        ..Known::default()
    });
    let secrets = memory.secrets(said);
    let secret = (!secrets.is_empty()).then(|| Known {
        texts: vec![(Fact::Secret, Vec::from_iter(secrets.iter().map(|(_, kind)| *kind)).join("\n"))],
        grounds: secrets.iter().map(|(result, kind)| Ground::of(result, file, format!("<{kind}>"))).collect(),
        ..Known::default()
    });
    [carried, secret]
}

fn source<'m>(engine: &Engine, file: &'m Arc<str>, entry: &'m Entry, passage: Passage) -> Known<'m> {
    let grounds = vec![Ground::of(entry, file, &passage.sentence)];
    let texts = vec![
        (Fact::SourceRules, rules_in(engine, entry, &passage.text)),
        (Fact::Source, passage.text),
        (Fact::SourceSentence, passage.sentence),
        (Fact::SourceValue, passage.value),
    ];
    Known { texts, grounds, ..Known::default() }
}

/// The names of the arguments that two calls both have, with different values.
fn differences(one: &str, other: &str) -> Vec<String> {
    let [one, other] =
        [one, other].map(|json| serde_json::from_str::<Map<String, Value>>(json).unwrap_or_default());
    one.into_iter()
        .filter(|(name, value)| other.get(name).is_some_and(|other| other != value))
        .map(|it| it.0)
        .collect()
}

/// The id and category of each rule that fires on a passage of a flagged message, one to a line.
fn rules_in(engine: &Engine, entry: &Entry, passage: &str) -> String {
    if !entry.said.is_flagged {
        return String::new();
    }
    let result = Event::new(EventKind::ToolResponse, passage).in_traffic();
    let events = match (entry.form, entry.tool.as_deref().unwrap_or_default()) {
        (Form::Definition, tool) => {
            vec![result.with_field("tool_description", passage), Event::definition(tool, passage)]
        }
        _ => vec![result],
    };
    let fired = engine.evaluate_all(&events).findings.into_iter().filter(|found| !found.suppressed);
    Vec::from_iter(fired.map(|found| format!("{} {}", found.rule.id, found.rule.category))).join("\n")
}
