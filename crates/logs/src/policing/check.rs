//! The parallel half: one message's call, put to the policies.

use std::collections::HashSet;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use std::sync::Arc;

use atrx_engine::EventKind;
use atrx_policy::{Call, PolicySet, Value as Arguments};
use atrx_source::words::head;

use super::Breach;
use crate::call::policy_value;
use crate::fingerprint;
use crate::json::Document;
use crate::limits::Limits;
use crate::message::{Body, Message, Part, Recording, Telling};
use crate::sources::Place;

/// One record of a call, and what the policies said of it.
pub(crate) struct Checked {
    /// Absent in traffic, where every request is a call of its own.
    pub(super) identity: Option<Identity>,
    pub(super) breaches: Vec<Breach>,
    pub(super) is_cut: bool,
}

/// What tells a second record of a call from a second call.
pub(super) struct Identity {
    pub(super) key: u64,
    pub(super) recording: Recording,
    /// The span that holds the record, which may hold the call in several attributes.
    pub(super) span: Option<u64>,
    /// The record has one argument of the call, and others have the rest.
    pub(super) is_piece: bool,
    /// The tool is Codex's `shell`, under which name it also records the process that another tool starts.
    pub(super) is_shell: bool,
}

/// Checks the call in `message`, if it has one. Repeated keys make several readings of the one call.
pub(crate) fn check(
    policies: &PolicySet,
    file: &Arc<str>,
    message: &Message<'_>,
    place: &mut Place<'_>,
) -> Option<Checked> {
    let (context, readings) = (&message.context, readings(message));
    let mut is_cut = place.is_cut() || message.value.is_past_limit();
    if readings.is_empty() {
        let is_call = is_cut && message.value.all("method").any(|method| method.raw() == "tools/call");
        return is_call.then(|| Checked { identity: None, breaches: Vec::new(), is_cut });
    }
    let mut found = Vec::new();
    let mut seen = HashSet::new();
    for &(part, tool, text) in &readings {
        let (arguments, is_whole) = arguments(part, text);
        is_cut |= !is_whole;
        let mut call = Call { tool: tool.to_owned(), arguments };
        let mut violations = policies.check(&call);
        // An agent, and so its hook, knows the tool by a name that has the server's in it.
        if let Some(server) = context.recording.and(context.server.as_deref()) {
            call.tool = format!("mcp__{server}__{tool}");
            violations.extend(policies.check(&call));
        }
        if violations.is_empty() {
            continue;
        }
        let digest = fingerprint::of_texts([tool, text]);
        let (line, path) = (place.line(part.at.offset()), place.path(message, part.at));
        for violation in violations {
            let category = violation.category.as_str();
            let fingerprint =
                fingerprint::of_texts([&*digest, &violation.policy, category, &violation.argument]);
            if seen.insert(hash((&fingerprint, &violation.reason))) {
                found.push((violation, fingerprint, tool, line, path.clone()));
            }
        }
    }
    let label = |text: Option<&str>| text.filter(|text| !text.is_empty()).map(|text| head(text, 256).into());
    let breaches = found.into_iter().map(|(violation, fingerprint, tool, line, path)| Breach {
        violation,
        file: file.clone(),
        line,
        path: Some(path),
        time: label(context.time.as_deref()),
        session: label(context.session.as_deref()),
        server: label(context.server.as_deref()),
        tool: label(Some(tool)),
        call_id: label(context.call_id.as_deref()),
        cut_short: is_cut,
        fingerprint,
    });
    let (_, tool, text) = readings[0];
    Some(Checked { identity: identify(message, tool, text, place), breaches: breaches.collect(), is_cut })
}

/// Each part that is a call, with its tool and the text of its arguments.
fn readings<'m, 'a>(message: &'m Message<'a>) -> Vec<(&'m Part<'a>, &'m str, &'m str)> {
    let calls = message.parts.iter().filter_map(|part| Some((part, part.call_views()?)));
    let calls: Vec<_> = calls.map(|(part, (tool, json))| (part, tool, json)).collect();
    if !calls.is_empty() {
        return calls;
    }
    let events = message.parts.iter().filter_map(|part| match &part.body {
        Body::Event(event) if event.kind() == EventKind::ToolCall => {
            let mut given = ["tool_args", "tool_input"].into_iter().filter_map(|name| event.field(name));
            let text = given.find(|text| !text.is_empty()).unwrap_or(event.content());
            Some((part, message.context.tool.as_deref().unwrap_or_default(), text))
        }
        _ => None,
    });
    events.collect()
}

/// The arguments, and whether they are whole. Loggers often write them as JSON in a string, and shorten that.
fn arguments(part: &Part<'_>, text: &str) -> (Arguments, bool) {
    let read = |text: &str| {
        let json = text.trim();
        let opens_object =
            json.strip_prefix('{').is_some_and(|rest| rest.trim_start().starts_with(['"', '}']));
        if !opens_object && !json.starts_with("[\"") && !json.starts_with("[{") {
            return (Arguments::Text(text.to_owned()), true);
        }
        let document = parse(json);
        let root = document.root();
        (policy_value(root), !root.is_cut() && root.raw().len() == json.len())
    };
    if part.call_views().is_none() || text.trim_start().starts_with('{') {
        return read(text);
    }
    let list = format!("[{text}]");
    let document = parse(&list);
    match document.root().items().next() {
        Some(value) => value.as_str().map_or_else(|| (policy_value(value), true), |text| read(&text)),
        None => (Arguments::Null, true),
    }
}

/// The record has passed the scan's limits already.
fn parse(json: &str) -> Document<'_> {
    Document::parse(json, 0, Limits { record_bytes: usize::MAX, nesting: usize::MAX })
}

fn identify(message: &Message<'_>, tool: &str, text: &str, place: &mut Place<'_>) -> Option<Identity> {
    let (context, offset) = (&message.context, message.value.offset());
    let (id, session) = (context.call_id.as_deref(), context.session.as_deref());
    let span =
        (context.telling != Telling::Plain).then(|| hash((place.line(offset), offset, place.path_here())));
    let (key, recording) = match (context.telling, context.recording) {
        (_, Some(recording)) if id.is_some() => (hash((session, id)), recording),
        (_, Some(recording)) => (hash((session, tool, text)), recording),
        (Telling::Plain, None) => return None,
        (Telling::OneArgument, None) => (span?, Recording::Echo),
        // A tool's span and the model's often differ in their ids and sessions, or lack them.
        (Telling::ToolSpan, None) => (hash((tool, text)), Recording::of("span")),
        (Telling::ChatSpan, None) => (hash((tool, text)), Recording::Echo),
    };
    let is_piece = context.telling == Telling::OneArgument;
    Some(Identity { key, recording, span, is_piece, is_shell: tool == "shell" })
}

fn hash(value: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(value)
}
