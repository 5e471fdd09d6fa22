//! A record that was appended to a cut one, as when a writer is killed and started again.
//!
//! If the cut fell where a value may come, the new record reads as that value. Anywhere else, it
//! reads as damage. Either way it is known by holding a message of its own, and the cut one is read
//! only up to it.

use memchr::memchr;

use crate::json::{Document, Value};
use crate::limits::Limits;
use crate::message::Message;
use crate::problem::Cause;
use crate::sink::{Locator, MessageSink, Piece};

/// A record has one of these, or the first key of the record before it. A payload seldom does.
const ENVELOPE: [&str; 7] = [
    "jsonrpc",
    "timestamp",
    "time",
    "ts",
    "sessionId",
    "session_id",
    "hook_event_name",
];

/// Remembers how far one text has been looked through, so that no part of it is tried twice.
#[derive(Default)]
pub(super) struct Glued {
    tried: usize,
    found: Option<usize>,
}

impl Glued {
    /// Where the record after the cut `document` starts, if one follows in `text`. `search` gives
    /// the messages of a value to a sink.
    pub(super) fn next_record(
        &mut self,
        text: &str,
        document: &Document<'_>,
        limits: Limits,
        search: impl Fn(Value<'_>, &mut dyn MessageSink),
    ) -> Option<usize> {
        let root = document.root();
        let (first_key, _) = root.items().next().unwrap_or(root).members().next()?;
        if let Some(inner) = document.last_whole_value()
            && is_record(inner, &first_key, &search)
        {
            return Some(inner.offset());
        }
        if self.found.is_some_and(|found| found <= root.offset()) {
            self.found = None;
        }
        self.tried = self.tried.max(document.rest_start);
        while self.found.is_none() {
            let Some(distance) = memchr(b'{', &text.as_bytes()[self.tried..]) else {
                self.tried = text.len();
                return None;
            };
            let start = self.tried + distance;
            let next = Document::parse(text, start, limits);
            self.tried = next.rest_start;
            if is_record(next.root(), &first_key, &search) {
                self.found = Some(start);
            }
        }
        self.found
    }
}

fn is_record(
    value: Value<'_>,
    first_key: &str,
    search: impl Fn(Value<'_>, &mut dyn MessageSink),
) -> bool {
    // Nothing shorter can hold a message.
    if value.raw().len() < r#"{"result":"a"#.len() {
        return false;
    }
    let mut trial = Trial::default();
    search(value, &mut trial);
    let object = value.items().next().unwrap_or(value);
    let has_envelope = object.has(&ENVELOPE)
        || object
            .members()
            .next()
            .is_some_and(|(key, _)| key == first_key);
    trial.has_message && (has_envelope || (value.is_object() && !trial.is_payload))
}

/// A sink that only notes whether a value holds a message.
#[derive(Default)]
struct Trial {
    has_message: bool,
    /// The value is itself a message, as a result or a tool is, and doesn't only hold one.
    is_payload: bool,
}

impl MessageSink for Trial {
    fn message(&mut self, _: &Message<'_>, locator: &mut Locator<'_>) {
        self.has_message = true;
        self.is_payload |= locator.path.is_empty();
    }

    fn piece(&mut self, _: Piece) {
        self.has_message = true;
    }

    fn problem(&mut self, _: u64, _: Cause) {}
}
