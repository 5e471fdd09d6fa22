//! A source as data: which objects are its own, and where in them the facts of a call are.

use std::borrow::Cow;

use atrx_engine::EventKind;

use super::search::{Search, Taken};
use super::transcript::{Transcript, calls, name_tool};
use super::unclaimed;
use crate::json::{Document, Value};
use crate::message::{Context, Part, RecordKind, Role};

/// Dotted keys that lead from an object to a value.
pub(super) type Paths = &'static [&'static str];

/// What marks an object. An empty list asks nothing.
pub(super) struct When {
    /// Its `type` or its `role` is one of these.
    kinds: &'static [&'static str],
    /// It is the value, or an item of the list, at a path that ends with one of these.
    parents: &'static [&'static str],
    /// It has a value at each of these.
    needs: Paths,
    /// The [`key_bit`] of each first key in `needs`, by which most rows are skipped at once.
    bits: u64,
}

/// One of 64 bits, for a key or for the first key of a path.
const fn key_bit(path: &str) -> u64 {
    let bytes = path.as_bytes();
    let mut hash = 0_u32;
    let mut at = 0;
    while at < bytes.len() && bytes[at] != b'.' {
        hash = hash.wrapping_mul(31).wrapping_add(bytes[at] as u32);
        at += 1;
    }
    1 << (hash % 64)
}

impl When {
    pub(super) const fn has(needs: Paths) -> Self {
        let mut bits = 0;
        let mut index = 0;
        while index < needs.len() {
            bits |= key_bit(needs[index]);
            index += 1;
        }
        Self {
            kinds: &[],
            parents: &[],
            needs,
            bits,
        }
    }

    pub(super) const fn is(kinds: &'static [&'static str], needs: Paths) -> Self {
        Self {
            kinds,
            ..Self::has(needs)
        }
    }

    pub(super) const fn under(parents: &'static [&'static str], needs: Paths) -> Self {
        Self {
            parents,
            ..Self::has(needs)
        }
    }

    pub(super) fn holds(&self, marks: &Marks<'_, '_>) -> bool {
        self.bits & !marks.bits == 0
            && (self.kinds.is_empty()
                || marks
                    .kinds
                    .iter()
                    .flatten()
                    .any(|kind| self.kinds.contains(&&**kind)))
            && (self.parents.is_empty() || self.parents.iter().any(|end| marks.is_under(end)))
            && self
                .needs
                .iter()
                .all(|path| marks.object.at(path).is_some())
    }
}

/// What is asked of an object for every row, worked out once.
pub(super) struct Marks<'a, 'p> {
    object: Value<'a>,
    kinds: [Option<Cow<'a, str>>; 2],
    /// The path to the object, or to the list that it is in.
    parent: &'p str,
    bits: u64,
}

impl<'a, 'p> Marks<'a, 'p> {
    pub(super) fn of(object: Value<'a>, search: &'p Search<'_>) -> Self {
        let mut marks = Self {
            object,
            kinds: [None, None],
            parent: without_index(&search.locator.path),
            bits: 0,
        };
        for (key, value) in object.members() {
            marks.bits |= key_bit(&key);
            if let Some(index) = ["type", "role"].iter().position(|own| *own == key) {
                marks.kinds[index] = value.as_label();
            }
        }
        marks
    }

    fn is_under(&self, keys: &str) -> bool {
        self.parent
            .strip_suffix(keys)
            .is_some_and(|before| before.ends_with('.'))
    }
}

fn without_index(path: &str) -> &str {
    let indexed = path.strip_suffix(']').unwrap_or_default();
    let list = indexed.trim_end_matches(|c: char| c.is_ascii_digit());
    list.strip_suffix('[').unwrap_or(path)
}

/// One row of the table. A label is the first value at its paths, and a payload is all of them.
pub(super) struct Shape {
    pub(super) when: When,
    pub(super) id: Paths,
    pub(super) name: Paths,
    pub(super) server: Paths,
    pub(super) time: Paths,
    /// The object is a header, and this is the session of all that follows.
    pub(super) session: Paths,
    pub(super) arguments: Paths,
    pub(super) result: Paths,
    pub(super) user_text: Paths,
    pub(super) model_text: Paths,
    /// Copies of a payload, which only the user is shown.
    pub(super) captions: Paths,
    /// The key that names the event, in a source that tells of each event once, as it happens. Any
    /// other source is a history, which may repeat itself, and whose arguments may be JSON in a
    /// string.
    pub(super) event: Option<&'static str>,
    /// Its ids are not those that the model gave the calls.
    pub(super) has_own_ids: bool,
}

impl Shape {
    pub(super) const BLANK: Self = Self {
        when: When::has(&[]),
        id: &[],
        name: &[],
        server: &[],
        time: &[],
        session: &[],
        arguments: &[],
        result: &[],
        user_text: &[],
        model_text: &[],
        captions: &[],
        event: None,
        has_own_ids: false,
    };

    /// Whether a call or a result has none of the keys that the row knows, but may have its payload
    /// under another.
    fn misses(&self, object: Value<'_>) -> bool {
        let is_traffic =
            self.event.is_none() && !(self.arguments.is_empty() && self.result.is_empty());
        is_traffic
            && [self.arguments, self.result]
                .iter()
                .all(|paths| object.all_at(paths).is_empty())
            && object
                .members()
                .any(|(key, value)| !self.reads(&key) && unclaimed::is_data(value))
    }

    /// Whether its result is a list of results, each of which names its own call. The AI SDK writes
    /// those.
    fn wraps_results(&self, object: Value<'_>) -> bool {
        let is_result = |item: Value<'_>| {
            item.label(&["type"])
                .is_some_and(|kind| kind == "tool-result")
                && item.get("toolName").is_some_and(Value::is_string)
                && item.has(&["output", "result"])
        };
        let lists = object.all_at(self.result);
        !lists.is_empty()
            && lists
                .iter()
                .all(|list| list.items().next().is_some() && list.items().all(is_result))
    }

    /// The id that the model gave a call whose record has another. LangChain's tools return a whole
    /// turn, which names it.
    fn model_id(&self, object: Value<'_>) -> Option<Cow<'static, str>> {
        let id_in = |turn: Value<'_>| {
            let id = turn.label_at(&["tool_call_id", "kwargs.tool_call_id"])?;
            Some(id.into_owned().into())
        };
        let result = object.at(self.result.first().filter(|_| self.has_own_ids)?)?;
        match result.as_str() {
            Some(text) => id_in(Document::whole(text.trim())?.root()),
            None => id_in(result),
        }
    }

    fn payloads(&self) -> [Paths; 4] {
        [self.arguments, self.result, self.user_text, self.model_text]
    }

    /// Whether a payload is at or under this key.
    fn reads(&self, key: &str) -> bool {
        self.payloads()
            .into_iter()
            .flatten()
            .any(|path| path.split('.').next() == Some(key))
    }
}

/// Reads the payloads that the first fitting row of `shapes` names. The search goes on through the
/// object's other members.
pub(super) fn read<'a>(
    shapes: &[Shape],
    object: Value<'a>,
    outer: &Context<'a>,
    search: &mut Search<'_>,
) -> Option<Taken> {
    let marks = Marks::of(object, search);
    let shape = shapes
        .iter()
        .find(|shape| shape.when.holds(&marks) && !shape.misses(object))?;
    if shape.wraps_results(object) {
        return None;
    }
    let label = |paths| object.label_at(paths);
    if let Some(id) = label(shape.session) {
        search.sink.start_session(&id);
    }
    let record_kind = match shape.event {
        Some(key) => RecordKind::of(&object.label(&[key]).unwrap_or_default()),
        None => RecordKind::History {
            has_own_ids: shape.has_own_ids,
        },
    };
    let mut context = Context {
        call_id: shape.model_id(object).or_else(|| label(shape.id)),
        server: label(shape.server).or(outer.server.clone()),
        time: label(shape.time).or(outer.time.clone()),
        record_kind: Some(record_kind),
        ..outer.clone()
    };
    let name = name_tool(
        shape.name.iter().find_map(|path| object.at(path)),
        &mut context,
    );
    let [arguments, result, user_text, model_text] =
        shape.payloads().map(|paths| object.all_at(paths));
    search.strays.claim(object.all_at(shape.captions));
    // Where a wrapper is cut, the damage belongs to what it wraps.
    if [&arguments, &result, &user_text, &model_text]
        .iter()
        .any(|values| !values.is_empty())
        || !name.is_empty()
    {
        Transcript::emit(object, search, |out| {
            out.claim(arguments.iter().copied());
            let is_bare_call =
                shape.event.is_none() && !shape.arguments.is_empty() && result.is_empty();
            if !arguments.is_empty() || is_bare_call {
                let part = if shape.event.is_some() {
                    Part::call
                } else {
                    Part::encoded_call
                };
                out.add(
                    Role::Request,
                    &context,
                    calls(object, name, arguments.into_iter(), part),
                );
            }
            out.add_outputs(&context, result);
            out.add_speech(EventKind::LlmInput, &context, user_text);
            out.add_speech(EventKind::LlmOutput, &context, model_text);
        });
    }
    let read = object.members().filter(|(key, _)| shape.reads(key));
    Some(Taken::Members(
        read.map(|(_, value)| value.offset()).collect(),
    ))
}
