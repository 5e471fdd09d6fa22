//! VS Code's Copilot Chat: a saved or exported session, or the journal of changes to one.
//!
//! A request's `result.metadata` has the calls and results as the model saw them. Its `response`
//! has what the user was shown, which may be all that is left of a call that was cancelled or that
//! a sub-agent made. Both are read, under one id for each call.

use std::borrow::Cow;
use std::collections::HashSet;

use atrx_engine::EventKind::{LlmInput, LlmOutput};

use super::search::{Search, Taken};
use super::transcript::{Transcript, calls, name_tool, outputs};
use crate::json::{Aside, PathStep, StringsView, Value};
use crate::message::{Context, Part, RecordKind, Role};

const METADATA: &[&str] = &["toolCallRounds", "toolCallResults", "renderedUserMessage"];

/// The first of these that an invocation has is its call's arguments.
const SHOWN_ARGUMENTS: &[&str] = &[
    "toolSpecificData.rawInput",
    "resultDetails.input",
    "toolSpecificData.commandLine.userEdited",
    "toolSpecificData.commandLine.original",
    "toolSpecificData.command",
    "toolSpecificData.prompt",
];
const SHOWN_RESULT: &[&str] = &[
    "resultDetails.output",
    "toolSpecificData.terminalCommandOutput.text",
    "toolSpecificData.result",
];

pub(super) fn read<'a>(
    object: Value<'a>,
    outer: &Context<'a>,
    search: &mut Search<'_>,
) -> Option<Taken> {
    let is_request = object.get("response").is_some_and(Value::is_array)
        && (object.has(&["requestId"]) || search.locator.key() == "requests")
        && object.at("message.text").is_some();
    let changed = changed_keys(object);
    let changes = |key| changed.iter().any(|changed| changed == key);
    let is_draft = changes("inputState") || changes("customTitle");
    if !(is_request || is_draft || changes("response") || object.has(METADATA)) {
        return None;
    }
    let context = Context {
        // A journal writes a part again each time that it changes.
        record_kind: Some(RecordKind::Echo),
        ..outer.clone()
    };
    Transcript::emit(object, search, |out| {
        if is_request {
            read_request(object, &context, out);
        } else if is_draft {
            out.add_speech(LlmInput, &context, object.all("v"));
        } else if changes("response") {
            let parts = object.all("v").flat_map(Value::items_or_self);
            read_response(parts.collect(), &[], &context, out);
        } else {
            read_metadata(object, &context, out);
        }
    });
    Some(Taken::All)
}

/// The path `k` at which an entry of the journal puts its value `v`.
fn changed_keys(entry: Value<'_>) -> Vec<Cow<'_, str>> {
    let path = entry
        .get("k")
        .filter(|_| entry.has(&["kind"]) && entry.has(&["v"]));
    let keys = path.into_iter().flat_map(Value::items);
    keys.filter_map(Value::as_str).collect()
}

fn read_request<'a>(request: Value<'a>, context: &Context<'a>, out: &mut Transcript<'a>) {
    // The message's `parts` repeat its text, and `agent` describes the extension.
    out.claim(request.pick(&["message", "agent"]));
    out.add_speech(LlmInput, context, request.all_at(&["message.text"]));
    let mut ids = Vec::new();
    for metadata in request.all_at(&["result.metadata"]) {
        ids.extend(read_metadata(metadata, context, out));
    }
    let parts = request.all("response").flat_map(Value::items);
    read_response(parts.collect(), &ids, context, out);
}

/// Returns the ids of its calls.
fn read_metadata<'a>(
    metadata: Value<'a>,
    outer: &Context<'a>,
    out: &mut Transcript<'a>,
) -> Vec<Cow<'a, str>> {
    for block in metadata.all("renderedUserMessage").flat_map(Value::items) {
        out.add_speech(LlmInput, outer, [block]);
    }
    out.add_speech(LlmInput, outer, metadata.all("renderedGlobalContext"));
    out.add_speech(LlmOutput, outer, metadata.pick(&["codeBlocks", "summary"]));
    let mut ids = Vec::new();
    for round in metadata.all("toolCallRounds").flat_map(Value::items) {
        let said = round.pick(&["response", "thinking", "summary"]);
        out.add_speech(LlmOutput, outer, said);
        for call in round.all("toolCalls").flat_map(Value::items) {
            let mut context = with_id(outer, call.label(&["id"]));
            ids.extend(context.call_id.clone());
            let name = name_tool(call.get("name"), &mut context);
            out.claim(call.all("arguments"));
            let parts = calls(call, name, call.all("arguments"), Part::encoded_call);
            out.add(Role::Request, &context, parts);
        }
    }
    for (id, result) in metadata.all("toolCallResults").flat_map(Value::members) {
        out.claim([result]);
        let part = Part::response(result, rendered(result));
        out.add(Role::Response, &with_id(outer, Some(id)), vec![part]);
    }
    ids
}

/// The metadata has a suffix on each id, which the response lacks.
fn with_id<'a>(outer: &Context<'a>, id: Option<Cow<'_, str>>) -> Context<'a> {
    let id = id.filter(|id| id.len() <= 256);
    let stem = id.as_deref().and_then(|id| id.split("__vscode-").next());
    Context {
        call_id: stem.map(|stem| stem.to_owned().into()),
        ..outer.clone()
    }
}

/// A result as the model read it. It may be a tree whose leaves are parts of lines.
fn rendered(result: Value<'_>) -> StringsView<'_> {
    let mut text = String::new();
    let mut aside = Vec::new();
    let mut pending = vec![(PathStep::Index(0), result)];
    while let Some((step, value)) = pending.pop() {
        let key = match &step {
            PathStep::Key(key) => &**key,
            PathStep::Index(_) => "",
        };
        let starts_line = match value.get("lineBreakBefore") {
            Some(flag) => flag.raw() == "true",
            None => matches!(key, "value" | "content"),
        };
        if starts_line && !text.is_empty() && !text.ends_with('\n') {
            text.push('\n');
        }
        match value.as_str() {
            Some(leaf) if matches!(key, "text" | "value" | "content") => text.push_str(&leaf),
            Some(other) if other.contains(' ') => aside.push((Aside::Text, other)),
            _ => {}
        }
        let first_child = pending.len();
        pending.extend(value.steps());
        pending[first_child..].reverse();
    }
    let mut view = StringsView::from(text);
    view.aside = aside;
    view
}

/// Reads the `parts` that the user was shown of a request whose metadata has the calls `ids`.
fn read_response<'a>(
    parts: Vec<Value<'a>>,
    ids: &[Cow<'a, str>],
    outer: &Context<'a>,
    out: &mut Transcript<'a>,
) {
    let (invocations, said): (Vec<_>, Vec<_>) =
        parts.into_iter().partition(|part| part.has(&["toolId"]));
    out.add_speech(LlmOutput, outer, said);
    let own_id = |invocation: &Value<'a>| invocation.label(&["toolCallId"]);
    let known: HashSet<_> = ids.iter().collect();
    // Older versions give an invocation an id of its own, so that only its place tells its call.
    let is_paired_by_place = invocations.len() == ids.len()
        && !invocations
            .iter()
            .filter_map(own_id)
            .any(|id| known.contains(&id));
    for (place, invocation) in invocations.iter().enumerate() {
        let id = if is_paired_by_place {
            Some(ids[place].clone())
        } else {
            own_id(invocation)
        };
        read_invocation(*invocation, with_id(outer, id), out);
    }
}

/// The rest of an invocation is captions, which no model reads.
fn read_invocation<'a>(invocation: Value<'a>, mut context: Context<'a>, out: &mut Transcript<'a>) {
    out.claim([invocation]);
    let name = name_tool(invocation.get("toolId"), &mut context);
    if let Some(arguments) = SHOWN_ARGUMENTS.iter().find_map(|path| invocation.at(path)) {
        let call = Part::encoded_call(invocation, name, Some(arguments));
        out.add(Role::Request, &context, vec![call]);
    }
    let result = outputs(invocation.all_at(SHOWN_RESULT));
    out.add(Role::Response, &context, result);
}
