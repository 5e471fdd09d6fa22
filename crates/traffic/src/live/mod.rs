//! Tool calls as they happen, for a guard. Unlike a log, a call must be whole and have one meaning.

mod frames;
mod hook;
mod shape;
mod wire;

use std::borrow::Cow;
use std::io::{self, BufRead};

use self::frames::{Frame, Frames};
pub use self::hook::Hook;
pub use self::wire::{WireKind, WireLine, WireMessage};
use crate::json::Document;
use crate::sources::{name_tool, outputs, rest_of_call};
use crate::{Context, Limits, Locator, Message, Part, RecordKind, Role};

/// What one call on a stream turned out to be.
pub struct LiveCall<'a> {
    /// The line on which it starts, from 1.
    pub line: u64,
    /// Its `id` as JSON, exactly as written, if that is a string or a number.
    pub id: Option<String>,
    /// Whether it has a `hook_event_name`, and so wants a hook's answer.
    pub is_hook: bool,
    /// Which hook that is, if it is one that is served.
    pub hook: Option<Hook>,
    /// The tool's name as written and the call or its result, or why it can't be checked. The cause
    /// quotes no input.
    pub message: Result<(Cow<'a, str>, Message<'a>), String>,
    /// Where the message's parts are.
    pub locator: Locator<'a>,
}

/// Reads `{"name", "arguments"}` objects, `tools/call` requests and hooks' inputs.
pub struct LiveCalls<R> {
    frames: Frames<R>,
    limits: Limits,
}

impl<R: BufRead> LiveCalls<R> {
    /// Reads UTF-8 or UTF-16 from `input`.
    pub fn new(input: R, limits: Limits) -> Self {
        Self {
            frames: Frames::new(input, limits.bytes()),
            limits,
        }
    }

    /// Hands the next call to `take` as soon as it is whole. A bad call doesn't end the stream.
    pub fn next_with<T>(&mut self, take: impl FnOnce(LiveCall<'_>) -> T) -> Option<io::Result<T>> {
        Some(
            self.frames
                .next()
                .transpose()?
                .map(|frame| read(frame, self.limits, take)),
        )
    }
}

fn read<T>(
    Frame { line, text, fault }: Frame,
    limits: Limits,
    take: impl FnOnce(LiveCall<'_>) -> T,
) -> T {
    let locator = Locator::new(&text, line);
    if !text.starts_with('{') {
        let message = Err("is not a JSON object".to_owned());
        return take(LiveCall {
            line,
            id: None,
            is_hook: false,
            hook: None,
            message,
            locator,
        });
    }
    let document = Document::parse(&text, 0, limits);
    let root = document.root();
    let is_hook = root.get("hook_event_name").is_some();
    let fault = fault
        .or_else(|| document.refused.map(|(limit, _)| limit.to_string()))
        .or_else(|| shape::syntax_error(&text, Some(line)));
    let hook = root
        .label(&["hook_event_name"])
        .and_then(|name| name.parse::<Hook>().ok());
    let message = fault
        .map_or_else(|| shape::call(root), Err)
        .map(|(name, payload)| {
            let (mut context, mut own_name) = (Context::default(), name.clone());
            if let Some(hook) = hook {
                context.record_kind = Some(RecordKind::of(hook.into()));
                own_name = name_tool(root.get("tool_name"), &mut context);
            }
            let (role, parts) = if hook.and_then(Hook::result_key).is_some() {
                (Role::Response, outputs(payload.into_iter()))
            } else {
                let params = if is_hook {
                    None
                } else {
                    Some(root.get("params").unwrap_or(root))
                };
                let rest = params.into_iter().flat_map(rest_of_call);
                (
                    Role::Request,
                    vec![Part::call(root, own_name, payload).with_rest(rest)],
                )
            };
            (
                name,
                Message {
                    value: root,
                    role,
                    context,
                    parts,
                },
            )
        });
    take(LiveCall {
        line,
        id: shape::id(root, &text),
        is_hook,
        hook,
        message,
        locator,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_call_past_a_limit_is_refused_once_for_any_chunking() {
        let limits = Limits {
            record_bytes: 60,
            nesting: 3,
        };
        let large = format!(
            r#"{{"id":7,"name":"a","arguments":{{"a":"{}"}}}}"#,
            "é{".repeat(90)
        );
        let text = [
            &large,
            r#"{"name":"a","arguments":{"a":[[1]]}}"#,
            r#"{"name":"é"}"#,
        ]
        .join("\n");
        for chunk in [1, 2, 7, 4096] {
            let input = io::BufReader::with_capacity(chunk, text.as_bytes());
            let mut calls = LiveCalls::new(input, limits);
            let name = |call: LiveCall<'_>| {
                call.message
                    .map_or_else(|cause| cause, |(name, _)| name.into())
            };
            let seen: Vec<String> = std::iter::from_fn(|| calls.next_with(name))
                .map(Result::unwrap)
                .collect();
            assert_eq!(
                seen,
                ["is larger than 60 bytes", "is nested more than 3 deep", "é"]
            );
        }
    }
}
