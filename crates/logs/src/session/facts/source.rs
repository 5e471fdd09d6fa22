//! `session.source` and its parts: the passages of earlier messages that a call's values come from.
//!
//! Every place of every value counts. But passages on which the rules' conditions all come out the
//! same way are of one *class*, and a call needs to be tried with only one of each class. Each
//! passage is classed once, so the cost is linear however often its value is used.

use std::cmp::Reverse;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::io;
use std::mem::discriminant;

use atrx_engine::{Engine, Evaluator, Event, EventKind, Fact};
use atrx_traffic::PayloadForm;
use foldhash::{HashMap, HashSet};
use lru::LruCache;

use super::call::NewCall;
use super::earlier::EarlierMessage;
use super::memory::{Memory, RememberedPayload};
use super::set::FactSet;
use crate::fingerprint::hash;
use crate::plan::Plan;
use crate::session::text::index::TextSpan;
use crate::session::text::passage::{BYTES_AFTER, BYTES_BEFORE, Passage};
use crate::session::text::words::{CallWords, Phrase, phrase_of, words};

/// The passages that have been found for the values of a session's calls.
#[derive(Default)]
pub(super) struct Sources {
    /// There are none for a value that a call or the user held before any result did.
    values: HashMap<Phrase, Option<ValueSources>>,
    bytes: usize,
}

#[derive(Default)]
struct ValueSources {
    flagged: Passages,
    unflagged: Passages,
}

/// The passages of one value in flagged messages, or in the others.
#[derive(Default)]
struct Passages {
    /// How many of the session's texts have been searched.
    searched: usize,
    /// Each class, with its passages by the hash of their sentence. The latest are first.
    classes: Vec<(u64, LruCache<u64, Occurrence>)>,
}

struct Occurrence {
    span: TextSpan,
    /// The value of `session.source_rules`.
    rules: String,
}

impl Sources {
    pub(super) fn bytes(&self) -> usize {
        self.bytes
    }

    /// The facts of one passage of each class, those in flagged messages first. The other messages
    /// are searched only `with_unflagged`.
    pub(super) fn find(
        &mut self,
        plan: &Plan<'_>,
        call: &NewCall<'_>,
        memory: &mut Memory,
        with_unflagged: bool,
    ) -> io::Result<Vec<FactSet>> {
        let mut sets = Vec::new();
        let mut classes_met = HashSet::default();
        for is_flagged in [true, false] {
            for value in &call.values.values {
                if !is_flagged && (!with_unflagged || value.is_short) {
                    continue;
                }
                let Some(passages) = self.passages(plan, &value.phrase, is_flagged, memory)? else {
                    continue;
                };
                for (class, occurrences) in &passages.classes {
                    if !classes_met.contains(class)
                        && let Some(set) = first_unquoted(occurrences, Some(&call.words), memory)?
                    {
                        classes_met.insert(*class);
                        sets.push(set);
                    }
                }
            }
        }
        Ok(sets)
    }

    /// The same for one `value`, in all messages. A sentence that `quoting` holds doesn't count.
    pub(super) fn of_value(
        &mut self,
        plan: &Plan<'_>,
        value: &Phrase,
        quoting: Option<&CallWords<'_>>,
        memory: &mut Memory,
    ) -> io::Result<Vec<FactSet>> {
        let mut sets = Vec::new();
        for is_flagged in [true, false] {
            if let Some(passages) = self.passages(plan, value, is_flagged, memory)? {
                for (_, occurrences) in &passages.classes {
                    sets.extend(first_unquoted(occurrences, quoting, memory)?);
                }
            }
        }
        Ok(sets)
    }

    /// Brings the passages of a value up to date. Returns `None` if it has no source.
    fn passages(
        &mut self,
        plan: &Plan<'_>,
        value: &Phrase,
        is_flagged: bool,
        memory: &mut Memory,
    ) -> io::Result<Option<&Passages>> {
        if !self.values.contains_key(value) {
            let Some(first) = memory.texts.first_to_hold(value, true, |_| true)? else {
                return Ok(None);
            };
            let has_source = memory.payloads[first].is_source();
            self.values
                .insert(value.clone(), has_source.then(ValueSources::default));
            self.bytes += 256;
        }
        let Some(Some(sources)) = self.values.get_mut(value) else {
            return Ok(None);
        };
        let passages = if is_flagged {
            &mut sources.flagged
        } else {
            &mut sources.unflagged
        };

        let payloads = &memory.payloads;
        let is_wanted =
            |text: usize| payloads[text].is_source() && payloads[text].is_flagged == is_flagged;
        let mut spans = memory
            .texts
            .find_whole(value, passages.searched, is_wanted)?;
        passages.searched = payloads.len();
        // The last to be added is preferred: the first place in the latest message.
        spans.sort_by_key(|span| (span.text, Reverse(span.start)));
        let mut seen = HashSet::default();
        for span in spans {
            let passage = passage_at(span, memory)?;
            if !seen.insert(hash((span.text, &passage.text, &passage.sentence))) {
                continue;
            }
            let payload = &memory.payloads[span.text as usize];
            let rules = rules_in(plan.config.engine, payload, &passage.text);
            let sentence = hash(&passage.sentence);
            let class = class_of(plan, &facts_of(passage, rules.clone(), payload));
            self.bytes += 256 + rules.len();
            passages
                .of_class(class)
                .put(sentence, Occurrence { span, rules });
        }
        Ok(Some(passages))
    }
}

impl Passages {
    /// The passages of `class`, which is moved to the front.
    fn of_class(&mut self, class: u64) -> &mut LruCache<u64, Occurrence> {
        let entry = match self.classes.iter().position(|(known, _)| *known == class) {
            Some(position) => self.classes.remove(position),
            None => (class, LruCache::unbounded()),
        };
        &mut self.classes.insert_mut(0, entry).1
    }
}

/// A call that holds a passage's whole sentence only quotes it, as when that is part of a name. It
/// doesn't act on it.
fn first_unquoted(
    occurrences: &LruCache<u64, Occurrence>,
    call: Option<&CallWords<'_>>,
    memory: &Memory,
) -> io::Result<Option<FactSet>> {
    for (_, Occurrence { span, rules }) in occurrences {
        let passage = passage_at(*span, memory)?;
        let sentence = phrase_of(&passage.sentence);
        let is_only_value = sentence.len() <= words(&passage.value).count();
        if is_only_value || !call.is_some_and(|call| call.holds(&sentence)) {
            let payload = &memory.payloads[span.text as usize];
            return Ok(Some(facts_of(passage, rules.clone(), payload)));
        }
    }
    Ok(None)
}

pub(super) fn passage_at(span: TextSpan, memory: &Memory) -> io::Result<Passage> {
    // A character that the reading cuts then lies outside the passage.
    let margin = char::MAX.len_utf8();
    let (text, value) = memory
        .texts
        .around(span, BYTES_BEFORE + margin, BYTES_AFTER + margin)?;
    Ok(Passage::around(value, &text))
}

fn facts_of(passage: Passage, rules: String, payload: &RememberedPayload) -> FactSet {
    let evidence = vec![EarlierMessage::new(&payload.place, &passage.sentence)];
    let texts = vec![
        (Fact::SourceRules, rules),
        (Fact::Source, passage.text),
        (Fact::SourceSentence, passage.sentence),
        (Fact::SourceValue, passage.value),
    ];
    FactSet {
        texts,
        evidence,
        ..FactSet::default()
    }
}

/// The hash of how each condition on a passage comes out on this one.
pub(super) fn class_of(plan: &Plan<'_>, passage: &FactSet) -> u64 {
    // An author who asks for the fields is shown every passage.
    if plan.config.lists_fields {
        return hash(
            passage
                .texts
                .iter()
                .map(|(_, text)| text)
                .collect::<Vec<_>>(),
        );
    }
    let engine = plan.config.engine;
    let event = passage.add_to(Event::new(EventKind::ToolCall, "").in_session());
    let mut evaluator = Evaluator::new(engine);
    let mut outcomes = Vec::new();
    for rule in engine.session_rules() {
        for (index, condition) in rule.conditions.iter().enumerate() {
            if condition.fact().is_some_and(Fact::is_of_passage) {
                outcomes.push(discriminant(&evaluator.try_condition(rule, index, &event)));
            }
        }
    }
    BuildHasherDefault::<DefaultHasher>::default().hash_one(outcomes)
}

/// The id and category of each rule that fires on a passage of a flagged message, one to a line.
fn rules_in(engine: &Engine, payload: &RememberedPayload, passage: &str) -> String {
    if !payload.is_flagged {
        return String::new();
    }
    let result = Event::new(EventKind::ToolResponse, passage).in_traffic();
    let events = if payload.place.form == PayloadForm::Definition {
        let tool = payload.place.tool.as_deref().unwrap_or_default();
        vec![
            result.with_field("tool_description", passage),
            Event::definition(tool, passage),
        ]
    } else {
        vec![result]
    };
    let mut lines = Vec::new();
    for found in engine.evaluate_all(&events).findings {
        if !found.suppressed {
            lines.push(found.rule.as_source());
        }
    }
    lines.join("\n")
}
