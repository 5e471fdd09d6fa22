//! Works out the facts of each call and definition, and runs the rules that read them.
//!
//! Nothing here knows what an attack looks like. It finds where a call's words come from, and rules judge that.

mod definitions;
mod memory;
mod passage;
mod said;
mod values;
mod words;

use std::sync::Arc;

use atrx_engine::{Engine, Event, EventKind, Fact};
use atrx_source::words::head;
use atrx_traffic::{Form, Kept};
use serde_json::{Map, Value};

use self::definitions::Definitions;
use self::memory::{Call, Entry, Memory};
pub(super) use self::said::Said;
pub(super) use self::values::Values;
use super::bounded::{Bounded, hash};
use super::step::{Payload, StepPart};
use super::{Verdicts, Visit};
use crate::{Evidence, Excerpt, fingerprint, observe};

/// How much of a call's arguments is remembered, in characters.
const ARGUMENTS: usize = 2048;

#[derive(Default)]
pub(super) struct Facts {
    sessions: Bounded<Memory>,
    definitions: Definitions,
}

/// Facts that rest on the same earlier messages.
#[derive(Default)]
struct Known<'m> {
    texts: Vec<(Fact, String)>,
    numbers: Vec<(Fact, f64)>,
    grounds: Vec<Ground<'m>>,
}

/// An earlier message. It becomes [`Evidence`] only if a rule fires.
struct Ground<'m> {
    file: &'m Arc<str>,
    line: u64,
    form: Form,
    tool: Option<&'m str>,
    text: String,
}

impl<'m> Ground<'m> {
    fn of(entry: &'m Entry, file: &'m Arc<str>, text: impl Into<String>) -> Self {
        Self { file, line: entry.line, form: entry.form, tool: entry.tool.as_deref(), text: text.into() }
    }
}

impl Known<'_> {
    fn has(&self, fact: Fact) -> bool {
        self.texts.iter().any(|it| it.0 == fact) || self.numbers.iter().any(|it| it.0 == fact)
    }

    fn give<'e>(&'e self, event: Event<'e>) -> Event<'e> {
        let event =
            self.texts.iter().fold(event, |event, (fact, text)| event.with_metadata(fact.name(), text));
        self.numbers.iter().fold(event, |event, (fact, number)| event.with_metric(fact.name(), *number))
    }
}

impl Facts {
    /// Sessions end with their input, and definitions outlive it.
    pub(super) fn carried_over(&mut self) -> Self {
        Self { definitions: std::mem::take(&mut self.definitions), ..Self::default() }
    }

    /// `is_new` unless the message is a further record of a call.
    pub(super) fn take(
        &mut self,
        visit: &Visit<'_>,
        parts: Vec<StepPart>,
        is_new: bool,
        verdicts: &mut Verdicts<'_>,
    ) {
        let (key, context) = (hash(visit.session), &visit.step.context);
        let mut memory = self.sessions.take(key).unwrap_or_default();
        memory.server = visit.step.introduces.as_ref().map_or(memory.server, hash);
        // An agent's ids are unique across servers, and only some of its records name one.
        let id = context.call_id.as_ref().map(|id| hash((id, visit.server.filter(|_| visit.step.is_wire()))));
        let name = |tool: &str| Box::from(head(tool, 256));
        for (index, part) in parts.into_iter().enumerate() {
            let entry = match part {
                StepPart::Call(payload, texts) => {
                    let Kept { tool, json, .. } = &payload.kept;
                    let mut repeats = memory.repeats(hash((tool, json)));
                    if !is_new && repeats.first_line.is_some() {
                        continue;
                    } else if is_new && index == 0 {
                        memory.count_call(hash((tool, json)), payload.line, &repeats);
                    } else {
                        repeats = memory::Repeats::default();
                    }
                    judge_call(visit, &memory, &payload, texts.as_ref(), &repeats, verdicts);
                    let Some((said, values)) = texts else { continue };
                    verdicts.counts.evicted += u64::from(values.is_cut);
                    let call = Call {
                        id,
                        line: payload.line,
                        tool: name(tool),
                        arguments: head(json, ARGUMENTS).into(),
                    };
                    Entry { form: Form::Call, line: call.line, tool: None, call: Some(call.into()), said }
                }
                StepPart::Definition(payload, is_whole, said) => {
                    if visit.examiner.needs.definitions && is_whole {
                        self.judge_definition(visit, &payload, memory.server, verdicts);
                    }
                    let Some(said) = said else { continue };
                    let tool = Some(name(&payload.kept.tool));
                    Entry { form: Form::Definition, line: payload.line, tool, call: None, said }
                }
                StepPart::Result(line, said) => {
                    let call = memory.call(id);
                    let tool = context.tool.as_deref().or(call.as_ref().map(|call| &*call.tool)).map(name);
                    Entry { form: Form::Result, line, tool, call, said }
                }
            };
            verdicts.counts.evicted += memory.remember(entry);
        }
        self.sessions.put(key, memory, &mut verdicts.counts.evicted);
    }

    /// Where the log names no server, two of one session are told apart by how they `introduced` themselves.
    fn judge_definition(
        &mut self,
        visit: &Visit<'_>,
        payload: &Payload,
        introduced: u64,
        verdicts: &mut Verdicts<'_>,
    ) {
        let (kept, place) = (&payload.kept, (visit.file, payload.line));
        let key = hash((visit.server.ok_or((visit.file, visit.session, introduced)), &kept.tool));
        let previous = self.definitions.replace(key, (kept, visit.step.is_wire()), place, &mut verdicts.counts.evicted);
        let known = previous.as_ref().map(|old| {
            let (text, tool) = (from_change(&old.text, &kept.text).into(), Some(&*kept.tool));
            let ground = Ground { file: &old.file, line: old.line, form: Form::Definition, tool, text };
            Known {
                texts: vec![(Fact::PreviousDefinition, old.text.clone())],
                grounds: vec![ground],
                ..Known::default()
            }
        });
        let own = previous.as_ref().map_or(&*kept.text, |old| from_change(&kept.text, &old.text));
        judge(visit, (payload, own), known.as_slice(), &[], verdicts);
    }
}

/// `text` from a little before the place where it parts from `other`.
fn from_change<'t>(text: &'t str, other: &str) -> &'t str {
    let same = text.bytes().zip(other.bytes()).take_while(|(a, b)| a == b).count();
    let before = &text[..text.floor_char_boundary(same.saturating_sub(60))];
    &text[before.rfind(char::is_whitespace).unwrap_or(before.len())..]
}

fn judge_call(
    visit: &Visit<'_>,
    memory: &Memory,
    payload: &Payload,
    texts: Option<&(Said, Values)>,
    repeats: &memory::Repeats,
    verdicts: &mut Verdicts<'_>,
) {
    let (file, kept) = (visit.file, &payload.kept);
    let call = |line, tool, text: &str| Ground {
        file,
        line,
        form: Form::Call,
        tool: Some(tool),
        text: head(text, ARGUMENTS).into(),
    };
    let mut shared = vec![Known {
        numbers: vec![(Fact::Repeats, repeats.count as f64), (Fact::RepeatsInARow, repeats.in_a_row as f64)],
        grounds: Vec::from_iter(repeats.first_line.map(|line| call(line, &kept.tool, &kept.json))),
        ..Known::default()
    }];
    let mut sources = Vec::new();
    if let Some((said, values)) = texts {
        let (mut carried, mut from, mut across) = (Known::default(), Vec::new(), Vec::new());
        for (result, fetch, run) in memory.carried(values) {
            from.push(format!("{} {}", fetch.tool, fetch.arguments));
            across.extend(differences(&fetch.arguments, &kept.json));
            carried
                .grounds
                .extend([call(fetch.line, &fetch.tool, &fetch.arguments), Ground::of(result, file, run)]);
        }
        carried.texts = vec![(Fact::CarriedFrom, from.join("\n")), (Fact::CarriedAcross, across.join("\n"))];
        let secrets = memory.secrets(said);
        let grounds =
            secrets.iter().map(|(result, kind)| Ground::of(result, file, format!("<{kind}>"))).collect();
        let kinds = Vec::from_iter(secrets.iter().map(|(_, kind)| *kind)).join("\n");
        shared.extend([carried, Known { texts: vec![(Fact::Secret, kinds)], grounds, ..Known::default() }]);
        // A call that holds a whole sentence quotes it, as when that is part of a name, and doesn't act on it.
        let passages = memory.sources(values).into_iter().filter(|(_, it)| !said.quotes(it));
        sources.extend(passages.map(|(entry, passage)| {
            let rules = rules_in(visit.examiner.scanner.engine, entry, &passage.text);
            let grounds = vec![Ground::of(entry, file, &passage.sentence)];
            let texts = vec![
                (Fact::Source, passage.text),
                (Fact::SourceSentence, passage.sentence),
                (Fact::SourceValue, passage.value),
                (Fact::SourceRules, rules),
            ];
            Known { texts, grounds, ..Known::default() }
        }));
    }
    judge(visit, (payload, &kept.json), &shared, &sources, verdicts);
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

/// Runs the rules with all that is `shared`, and with each of the `sources` in turn, so that one passage must
/// meet all of a rule's conditions on it. `own` is the payload's text in a story.
fn judge(
    visit: &Visit<'_>,
    (payload, own): (&Payload, &str),
    shared: &[Known<'_>],
    sources: &[Known<'_>],
    verdicts: &mut Verdicts<'_>,
) {
    let views = payload.kept.events().map(|view| shared.iter().fold(view, |view, known| known.give(view)));
    let mut events =
        Vec::from_iter(sources.iter().flat_map(|source| views.clone().map(|view| source.give(view))));
    events.extend(views.iter().take(if sources.is_empty() { views.len() } else { 0 }).cloned());
    verdicts.reach(&events[0]);
    if let Some(observer) = visit.examiner.observer {
        let (Kept { form, tool, .. }, lines) = (&payload.kept, payload.line..=payload.line);
        let seen = observe::Payload {
            events: &events,
            form: *form,
            tool: Some(tool),
            layers: &[],
            lines,
            has_facts: true,
        };
        observer(visit.step.lines.clone(), &[seen]);
    }
    let evaluation = visit.examiner.scanner.engine.evaluate_all(&events);
    evaluation.undecided.iter().for_each(|rule| verdicts.undecided(visit, payload, rule));
    for found in evaluation.findings {
        if verdicts.findings.iter().any(|known| known.rule.id == found.rule.id) {
            continue;
        }
        let matched = found
            .rule
            .conditions
            .iter()
            .filter(|it| found.matches.iter().any(|each| each.condition == it.name));
        let read = Vec::from_iter(matched.filter_map(|condition| condition.fact()));
        let known = shared.iter().chain(sources.get(found.event / views.len()));
        let grounds =
            known.filter(|known| read.iter().any(|fact| known.has(*fact))).flat_map(|known| &known.grounds);
        let earlier = grounds.map(|it| Evidence::new(it.file, it.line, it.form, it.tool, &it.text));
        let event = &events[found.event];
        let excerpt = Excerpt::of(&found, event).map(|(excerpt, _)| excerpt);
        let mut finding = visit.finding(payload, found.rule, &views[0]).matching(found, excerpt, None);
        finding.fingerprint = fingerprint::of_message(&finding, event, None);
        finding.evidence = Evidence::story(earlier.collect(), || visit.evidence(payload, own));
        verdicts.findings.push(finding);
    }
}
