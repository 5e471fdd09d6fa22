//! Turns the calls, results and speech in an agent's own records into the messages that MCP would
//! have made of them.

use std::borrow::Cow;

use atrx_engine::EventKind;

use super::loaded;
use super::search::Search;
use crate::json::{Document, Strings, StringsView, Value};
use crate::message::{Body, Context, Message, Part, RecordKind, Role};

/// The messages of one record.
pub(super) struct Transcript<'a> {
    record: Value<'a>,
    wants_conversation: bool,
    messages: Vec<Message<'a>>,
    empty_results: Vec<Context<'a>>,
    /// The user's turns, if they are not among the messages.
    user_turns: Vec<Message<'a>>,
    /// The values that have been read. The rest of the record is stray text.
    claims: Vec<Value<'a>>,
}

impl<'a> Transcript<'a> {
    pub(super) fn new(record: Value<'a>, search: &Search<'_>) -> Self {
        Self {
            record,
            wants_conversation: search.sink.wants_conversation(),
            messages: Vec::new(),
            empty_results: Vec::new(),
            user_turns: Vec::new(),
            claims: Vec::new(),
        }
    }

    /// Collects a record's messages with `read`, and hands them over.
    pub(super) fn emit(record: Value<'a>, search: &mut Search<'_>, read: impl FnOnce(&mut Self)) {
        if !search.admits(record, || count_entries(record, 6)) {
            search.strays.claim([record]);
            return;
        }
        let mut transcript = Self::new(record, search);
        read(&mut transcript);
        let messages = &mut transcript.messages;
        if record.is_cut() {
            // The last message takes the damage, so that it is counted once and its remainder is
            // read.
            let last = messages.pop();
            for message in messages.iter_mut() {
                message.value = message.parts[0].at;
            }
            let empty = Message {
                value: record,
                role: Role::Other,
                context: Context::default(),
                parts: Vec::new(),
            };
            messages.push(last.unwrap_or(empty));
        }
        transcript.flush(search);
    }

    /// Hands over the messages so far, of a record that the search goes on through. Damage to the
    /// rest of it belongs to what is found there.
    pub(super) fn emit_each(&mut self, search: &mut Search<'_>) {
        if !search.admits(self.record, || self.messages.len()) {
            self.messages.clear();
        }
        if self.record.is_cut() {
            for message in &mut self.messages {
                message.value = message.parts[0].at;
            }
        }
        self.flush(search);
    }

    fn flush(&mut self, search: &mut Search<'_>) {
        let record = self.record;
        search.strays.claim(self.claims.drain(..));
        for message in self.messages.drain(..) {
            search.emit(record, message);
        }
        for turn in self.user_turns.drain(..) {
            search.sink.user_turn(&turn, &mut search.locator);
        }
        for context in self.empty_results.drain(..) {
            let result = Message {
                value: record,
                role: Role::Response,
                context,
                parts: Vec::new(),
            };
            search.sink.empty_result(&result, &mut search.locator);
        }
    }

    /// Notes values that are read, or that no model reads.
    pub(super) fn claim(&mut self, values: impl IntoIterator<Item = Value<'a>>) {
        self.claims.extend(values);
    }

    pub(super) fn add(&mut self, role: Role, context: &Context<'a>, parts: Vec<Part<'a>>) {
        if !parts.is_empty() {
            self.messages.push(Message {
                value: self.record,
                role,
                context: context.clone(),
                parts,
            });
        }
    }

    /// Adds a result. With no `parts`, it still answers its call if that `has_ended`.
    pub(super) fn add_result(
        &mut self,
        context: &Context<'a>,
        has_ended: bool,
        parts: Vec<Part<'a>>,
    ) {
        if has_ended && parts.is_empty() {
            self.empty_results.push(context.clone());
        }
        self.add(Role::Response, context, parts);
    }

    /// Adds the result that is in `values`, if there are any, and claims them.
    pub(super) fn add_outputs(&mut self, context: &Context<'a>, values: Vec<Value<'a>>) {
        self.claims.extend(&values);
        self.add_result(context, !values.is_empty(), outputs(values));
    }

    /// Adds texts that the client loaded for the model, and claims them.
    pub(super) fn add_loaded(
        &mut self,
        context: &Context<'a>,
        values: impl IntoIterator<Item = Value<'a>>,
    ) {
        for block in values.into_iter().flat_map(Value::items_or_self) {
            self.take_loaded(block, true, context);
        }
    }

    /// Adds what was loaded in `block`, and returns whether that is all of it.
    fn take_loaded(&mut self, block: Value<'a>, is_marked: bool, outer: &Context<'a>) -> bool {
        let Some(loaded) = loaded::find(block, is_marked) else {
            return false;
        };
        // A client loads the same text again in later turns.
        let context = Context {
            record_kind: Some(RecordKind::HISTORY),
            ..outer.clone()
        };
        self.claim([loaded.part.at]);
        self.add(Role::Other, &context, vec![loaded.part]);
        loaded.is_whole
    }

    /// Claims what the user or the model said, and adds it as a message if that is wanted. What the
    /// client loaded among the user's words is always added.
    pub(super) fn add_speech(
        &mut self,
        kind: EventKind,
        context: &Context<'a>,
        values: impl IntoIterator<Item = Value<'a>>,
    ) {
        let mut spoken = Vec::new();
        for value in values {
            self.claim([value]);
            let mut blocks: Vec<_> = value.items_or_self().collect();
            let count = blocks.len();
            if kind == EventKind::LlmInput {
                blocks.retain(|&block| !self.take_loaded(block, false, context));
            }
            if blocks.len() == count {
                spoken.push(value);
            } else {
                spoken.extend(blocks);
            }
        }
        if !self.wants_conversation && kind != EventKind::LlmInput {
            return;
        }
        let Some((at, text)) = text_of(spoken) else {
            return;
        };
        let turn = Message {
            value: self.record,
            role: Role::Other,
            context: context.clone(),
            parts: vec![Part {
                at,
                body: Body::Text(kind, text),
            }],
        };
        if self.wants_conversation {
            self.messages.push(turn);
        } else {
            self.user_turns.push(turn);
        }
    }
}

/// An upper bound on the number of parts in a record. A payload is one part, however much it holds.
fn count_entries(value: Value<'_>, depth: usize) -> usize {
    let below = |child| {
        if depth == 0 {
            0
        } else {
            count_entries(child, depth - 1)
        }
    };
    let members = value.members().map(|(key, member)| match &*key {
        "message"
        | "content"
        | "payload"
        | "item"
        | "invocation"
        | "tools"
        | "dynamic_tools"
        | "replacement_history"
        | "tool_calls" => 1 + below(member),
        _ => 1,
    });
    members
        .chain(value.items().map(|item| 1 + below(item)))
        .sum()
}

/// Whether a block of a turn is of a kind that holds the speaker's own words.
pub(super) fn is_spoken(block: Value<'_>) -> bool {
    block.label(&["type"]).is_none_or(|kind| {
        [
            "text",
            "think",
            "thinking",
            "reasoning",
            "refusal",
            "message",
        ]
        .iter()
        .any(|ending| kind.ends_with(ending))
    })
}

/// Gives `context` the tool, and the server if the name is `mcp__server__tool`. Returns the tool's
/// own name.
pub(crate) fn name_tool<'a>(name: Option<Value<'a>>, context: &mut Context<'a>) -> Cow<'a, str> {
    let mut name = name.and_then(Value::as_str).unwrap_or_default();
    let fits = |label: &str| (1..=256).contains(&label.len());
    if let Some((server, tool)) = name
        .strip_prefix("mcp__")
        .and_then(|rest| rest.split_once("__"))
        && fits(server)
        && !tool.is_empty()
    {
        context.server = Some(server.to_owned().into());
        name = tool.to_owned().into();
    }
    if fits(&name) {
        context.tool = Some(name.clone());
    }
    name
}

/// One call for each of `arguments`, which a repeated key makes several, or one call with none.
pub(super) fn calls<'a>(
    call: Value<'a>,
    name: Cow<'a, str>,
    mut arguments: impl Iterator<Item = Value<'a>>,
    part: impl Fn(Value<'a>, Cow<'a, str>, Option<Value<'a>>) -> Part<'a>,
) -> Vec<Part<'a>> {
    // A name of any length may be repeated for any number of arguments, so only the first has it
    // whole.
    let short = name[..name.floor_char_boundary(256)].to_owned();
    let mut parts = vec![part(call, name, arguments.next())];
    parts.extend(arguments.map(|again| part(call, short.clone().into(), Some(again))));
    parts
}

/// A result made of the strings of `values`, unless they hold none.
pub(super) fn response<'a>(values: impl IntoIterator<Item = Value<'a>>) -> Option<Part<'a>> {
    text_of(values).map(|(at, text)| Part::response(at, text))
}

/// The strings of `values`, and the first of them that holds anything.
pub(crate) fn text_of<'a>(
    values: impl IntoIterator<Item = Value<'a>>,
) -> Option<(Value<'a>, StringsView<'a>)> {
    let mut strings = Strings::default();
    let mut first = None;
    for value in values
        .into_iter()
        .filter(|value| !value.is_null() && !value.raw().is_empty())
    {
        first.get_or_insert(value);
        for block in value.items_or_self() {
            strings.add_except(block, is_opaque);
        }
    }
    let first = first?;
    let view = strings.join();
    if view.text.is_empty() && view.aside.is_empty() {
        return None;
    }
    Some((first, view))
}

/// Whether a member is encoded media or sealed reasoning, which MCP's own form of a block would
/// leave out too.
fn is_opaque(key: &str, value: Value<'_>) -> bool {
    let is_word = |value: Value<'_>| {
        value
            .as_str()
            .is_some_and(|text| !text.contains(char::is_whitespace))
    };
    match key {
        "signature" | "encrypted_content" => is_word(value),
        "image_url" => value.raw().starts_with("data:image") && is_word(value),
        "source" => {
            value.label(&["type"]).is_some_and(|kind| kind == "base64")
                && value.members().all(|(key, member)| {
                    matches!(&*key, "type" | "media_type" | "data") && is_word(member)
                })
        }
        _ => false,
    }
}

/// The parts of a result, whose values may be JSON in a string.
pub(crate) fn outputs<'a>(values: impl IntoIterator<Item = Value<'a>>) -> Vec<Part<'a>> {
    let mut parts = Vec::new();
    let mut plain = Vec::new();
    for value in values {
        match unwrapped_output(value) {
            Some(text) => parts.push(Part::response(value, text)),
            None => plain.push(value),
        }
    }
    parts.extend(response(plain));
    parts
}

/// The strings of an output that the agent wrote as JSON in a string: a shell's, or an MCP
/// result's. Any other JSON is what the tool said, and stays as it is.
fn unwrapped_output(output: Value<'_>) -> Option<StringsView<'static>> {
    let is_blocks = |list: Value<'_>| {
        list.items()
            .next()
            .is_some_and(|block| block.get("type").is_some())
    };
    let text = output.as_str()?;
    let document = Document::whole(text.trim())?;
    let json = document.root();
    let is_wrapper = (json.has(&["output"]) && json.has(&["metadata"]))
        || (is_blocks(json) && json.items().any(|block| block.has(&["text", "data"])))
        || json.get("content").is_some_and(is_blocks);
    if is_wrapper {
        Some(Strings::of(json).into_owned())
    } else {
        None
    }
}
