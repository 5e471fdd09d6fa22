//! Tool calls as they happen, for a guard. Unlike a log, a call must be whole and have one meaning.

mod call;
mod frames;
mod wire;

use std::borrow::Cow;
use std::io::{self, BufRead};

pub use self::call::Hook;
use self::call::ToolUse;
use self::frames::{Frame, Frames};
pub use self::wire::{WireKind, WireLine, WireMessage};
use crate::json::{Document, Value};
use crate::limits::Limits;
use crate::message::{Context, Message, Part, RecordKind, Role};
use crate::sink::Locator;
use crate::sources::{name_tool, outputs, rest_of_call};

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
    /// Reads `input` as UTF-8, or as its byte-order mark says.
    pub fn new(input: R, limits: Limits) -> Self {
        Self {
            frames: Frames::new(input, limits.bytes()),
            limits,
        }
    }

    /// Hands the next call to `take` as soon as it is whole. A bad call doesn't end the stream.
    pub fn next_with<T>(&mut self, take: impl FnOnce(LiveCall<'_>) -> T) -> Option<io::Result<T>> {
        match self.frames.next() {
            Ok(Some(frame)) => Some(Ok(read(frame, self.limits, take))),
            Ok(None) => None,
            Err(error) => Some(Err(error)),
        }
    }
}

fn read<T>(frame: Frame, limits: Limits, take: impl FnOnce(LiveCall<'_>) -> T) -> T {
    let Frame { line, text, fault } = frame;
    let locator = Locator::new(&text, line);
    if !text.starts_with('{') {
        let message = match fault {
            Some(fault) if text.is_empty() => Err(fault),
            _ => Err("is not a JSON object".to_owned()),
        };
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
        .or_else(|| call::syntax_error(&text, Some(line)));
    let hook = root
        .label(&["hook_event_name"])
        .and_then(|name| name.parse::<Hook>().ok());
    let message = match fault {
        Some(fault) => Err(fault),
        None => call::tool_use(root)
            .map(|tool_use| (tool_use.name.clone(), message_of(root, tool_use, hook))),
    };
    take(LiveCall {
        line,
        id: call::written_id(root, &text),
        is_hook,
        hook,
        message,
        locator,
    })
}

fn message_of<'a>(root: Value<'a>, tool_use: ToolUse<'a>, hook: Option<Hook>) -> Message<'a> {
    let mut context = Context::default();
    let Some(hook) = hook else {
        let params = root.get("params").unwrap_or(root);
        let call =
            Part::call(root, tool_use.name, tool_use.payload).with_rest(rest_of_call(params));
        return Message {
            value: root,
            role: Role::Request,
            context,
            parts: vec![call],
        };
    };
    context.record_kind = Some(RecordKind::of(hook.into()));
    let name = name_tool(root.get("tool_name"), &mut context);
    if hook.result_key().is_some() {
        Message {
            value: root,
            role: Role::Response,
            context,
            parts: outputs(tool_use.payload),
        }
    } else {
        Message {
            value: root,
            role: Role::Request,
            context,
            parts: vec![Part::call(root, name, tool_use.payload)],
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The tool's name, or the fault, of each call in `bytes` when they arrive `step` at a time.
    fn names(bytes: &[u8], step: usize, limits: Limits) -> Vec<String> {
        let mut calls = LiveCalls::new(io::BufReader::new(Trickle { bytes, step }), limits);
        let name = |call: LiveCall<'_>| {
            call.message
                .map_or_else(|cause| cause, |(name, _)| name.into())
        };
        std::iter::from_fn(|| calls.next_with(name))
            .map(Result::unwrap)
            .collect()
    }

    struct Trickle<'a> {
        bytes: &'a [u8],
        step: usize,
    }

    impl io::Read for Trickle<'_> {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            let length = buffer.len().min(self.step);
            self.bytes.read(&mut buffer[..length])
        }
    }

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
        for step in [1, 2, 7, 4096] {
            let seen = names(text.as_bytes(), step, limits);
            assert_eq!(
                seen,
                ["is larger than 60 bytes", "is nested more than 3 deep", "é"]
            );
        }
    }

    #[test]
    fn bad_bytes_are_blamed_on_their_own_call() {
        let bytes = b"{\"name\":\"\xef\xbf\xbd\"}{\"name\":\"\xff\"}{\"name\":\"c\"}";
        for step in [1, 4096] {
            let seen = names(bytes, step, Limits::default());
            assert_eq!(
                seen,
                ["\u{fffd}", "holds bytes that are not valid text", "c"]
            );
        }
    }

    #[test]
    fn utf16_with_no_mark_is_refused_by_name() {
        for order in [u16::to_le_bytes, u16::to_be_bytes] {
            let bytes: Vec<u8> = "{\"name\":\"a\"}\n"
                .encode_utf16()
                .flat_map(order)
                .collect();
            let seen = names(&bytes, 1, Limits::default());
            assert_eq!(
                seen,
                ["is UTF-16 with no byte-order mark; send it as UTF-8"]
            );
        }
    }

    #[test]
    fn a_whole_call_is_handed_over_before_the_next_read() {
        struct Blocked;
        impl io::Read for Blocked {
            fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
                panic!("waited for more input");
            }
        }
        let input = io::Read::chain(&br#"{"name":"a"}"#[..], Blocked);
        let mut calls = LiveCalls::new(io::BufReader::new(input), Limits::default());
        assert!(
            calls
                .next_with(|call| call.message.is_ok())
                .unwrap()
                .unwrap()
        );
    }
}
