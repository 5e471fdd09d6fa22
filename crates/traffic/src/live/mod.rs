//! Tool calls as they happen, for a guard. Unlike a log, a call must be whole and have one meaning.

mod frames;
mod hook;
mod strict;
mod wire;

use std::io::{self, BufRead};

use self::frames::{Frame, Frames};
pub use self::hook::read_hook_message;
pub use self::strict::StrictObject;
pub use self::wire::{WireKind, WireLine, WireMessage, WireTool};
use crate::json::{Document, Value};
use crate::limits::Limits;
use crate::sink::Locator;

/// One call on a stream, or something that stands where a call should.
pub struct LiveCall<'a> {
    /// The line on which it starts, from 1.
    pub line: u64,
    /// Its `id` as JSON, exactly as written, if that is a string or a number.
    pub id: Option<String>,
    /// Its text, or the start of that if it is too large.
    pub text: &'a str,
    /// As much of its JSON as could be read, if it starts as an object.
    pub root: Option<Value<'a>>,
    /// Its JSON, or why that can't be checked.
    pub object: Result<StrictObject<'a>, String>,
    /// Where the parts of its message are.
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
        let frame = self.frames.next().transpose()?;
        Some(frame.map(|frame| read(frame, self.limits, take)))
    }
}

fn read<T>(frame: Frame, limits: Limits, take: impl FnOnce(LiveCall<'_>) -> T) -> T {
    let Frame { line, text, fault } = frame;
    let locator = Locator::new(&text, line);
    if !text.starts_with('{') {
        let object = match fault {
            Some(fault) if text.is_empty() => Err(fault),
            _ => Err("is not a JSON object".to_owned()),
        };
        return take(LiveCall {
            line,
            id: None,
            text: &text,
            root: None,
            object,
            locator,
        });
    }
    let document = Document::parse(&text, 0, limits);
    let root = document.root();
    let fault = fault
        .or_else(|| document.refused.map(|(limit, _)| limit.to_string()))
        .or_else(|| strict::syntax_error(&text, Some(line)));
    take(LiveCall {
        line,
        id: strict::written_id(root, &text),
        text: &text,
        root: Some(root),
        object: match fault {
            Some(fault) => Err(fault),
            None => StrictObject::new(root),
        },
        locator,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The tool's name, or the fault, of each call in `bytes` when they arrive `step` at a time.
    fn names(bytes: &[u8], step: usize, limits: Limits) -> Vec<String> {
        let mut calls = LiveCalls::new(io::BufReader::new(Trickle { bytes, step }), limits);
        let name = |call: LiveCall<'_>| match call.object.and_then(StrictObject::call) {
            Ok(message) => message.parts[0].tool_name().unwrap().to_owned(),
            Err(cause) => cause,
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
                .next_with(|call| call.object.is_ok())
                .unwrap()
                .unwrap()
        );
    }
}
