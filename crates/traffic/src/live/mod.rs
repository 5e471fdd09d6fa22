//! Tool calls as they happen, for a guard. Unlike a log, a call must be whole and have one meaning.

mod frames;
mod shape;

use std::borrow::Cow;
use std::io::{self, BufRead};

use self::frames::{Frame, Frames};
use crate::json::Document;
use crate::sources::{name_tool, rest_of_call};
use crate::{Context, Limits, Locator, Message, Part, RecordKind, Role};

/// What one call on a stream turned out to be.
pub struct LiveCall<'a> {
    /// The line on which it starts, from 1.
    pub line: u64,
    /// Its `id` as JSON, exactly as written, if that is a string or a number.
    pub id: Option<String>,
    /// Whether it has a `hook_event_name`, and so wants a hook's answer.
    pub is_hook: bool,
    /// The tool's name as written and the call, or why it can't be checked. The cause quotes no input.
    pub message: Result<(Cow<'a, str>, Message<'a>), String>,
    /// Where the message's parts are.
    pub locator: Locator<'a>,
}

/// Reads `{"name", "arguments"}` objects, `tools/call` requests and `PreToolUse` hook payloads.
pub struct LiveCalls<R> {
    frames: Frames<R>,
    limits: Limits,
}

impl<R: BufRead> LiveCalls<R> {
    /// Reads UTF-8 or UTF-16 from `input`.
    pub fn new(input: R, limits: Limits) -> Self {
        Self { frames: Frames::new(input, limits.bytes()), limits }
    }

    /// Hands the next call to `take` as soon as it is whole. A bad call doesn't end the stream.
    pub fn next_with<T>(&mut self, take: impl FnOnce(LiveCall<'_>) -> T) -> Option<io::Result<T>> {
        Some(self.frames.next().transpose()?.map(|frame| read(frame, self.limits, take)))
    }
}

fn read<T>(Frame { line, text, fault }: Frame, limits: Limits, take: impl FnOnce(LiveCall<'_>) -> T) -> T {
    let locator = Locator::new(&text, line);
    if !text.starts_with('{') {
        let message = Err("is not a JSON object".to_owned());
        return take(LiveCall { line, id: None, is_hook: false, message, locator });
    }
    let document = Document::parse(&text, 0, limits);
    let root = document.root();
    let is_hook = root.get("hook_event_name").is_some();
    let fault = fault
        .or_else(|| document.refused.map(|(limit, _)| limit.to_string()))
        .or_else(|| shape::syntax_error(&text, line));
    let message = fault.map_or_else(|| shape::call(root), Err).map(|(name, arguments)| {
        let (mut context, mut own_name) = (Context::default(), name.clone());
        if is_hook {
            context.record_kind = Some(RecordKind::of("PreToolUse"));
            own_name = name_tool(root.get("tool_name"), &mut context);
        }
        let params = if is_hook { None } else { Some(root.get("params").unwrap_or(root)) };
        let parts =
            vec![Part::call(root, own_name, arguments).with_rest(params.into_iter().flat_map(rest_of_call))];
        (name, Message { value: root, role: Role::Request, context, parts })
    });
    take(LiveCall { line, id: shape::id(root, &text), is_hook, message, locator })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_call_past_a_limit_is_refused_once_for_any_chunking() {
        let limits = Limits { record_bytes: 60, nesting: 3 };
        let large = format!(r#"{{"id":7,"name":"a","arguments":{{"a":"{}"}}}}"#, "é{".repeat(90));
        let text = [&large, r#"{"name":"a","arguments":{"a":[[1]]}}"#, r#"{"name":"é"}"#].join("\n");
        for chunk in [1, 2, 7, 4096] {
            let input = io::BufReader::with_capacity(chunk, text.as_bytes());
            let mut calls = LiveCalls::new(input, limits);
            let name = |call: LiveCall<'_>| call.message.map_or_else(|cause| cause, |(name, _)| name.into());
            let seen: Vec<String> =
                std::iter::from_fn(|| calls.next_with(name)).map(Result::unwrap).collect();
            assert_eq!(seen, ["is larger than 60 bytes", "is nested more than 3 deep", "é"]);
        }
    }
}
