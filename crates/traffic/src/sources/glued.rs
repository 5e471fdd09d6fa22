//! A record that was appended to a cut one, as when a writer is killed and started again.
//!
//! If the cut fell where a value may come, the new record reads as that value. Anywhere else, it
//! reads as damage. Either way it is known by holding a message of its own, and the cut one is read
//! only up to it.

use memchr::memchr;

use super::{Locator, Search, Sink};
use crate::json::{Document, Value};
use crate::message::{Context, Message};
use crate::pieces::Piece;
use crate::{Cause, Counts, Limits};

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
    /// Where the next record starts, if `document` is cut and one follows in `text`.
    pub(super) fn start(
        &mut self,
        text: &str,
        document: &Document<'_>,
        search: &Search<'_>,
    ) -> Option<usize> {
        let root = document.root();
        if !root.is_cut() || search.is_trial || search.is_halved() || document.refused.is_some() {
            return None;
        }
        let first_key = root.items().next().unwrap_or(root).members().next()?.0;
        let is_record = |value: Value<'_>| is_record(value, &first_key, search.limits);
        if let Some(inner) = document
            .last_whole_value()
            .filter(|&inner| is_record(inner))
        {
            return Some(inner.offset());
        }
        self.found.take_if(|found| *found <= root.offset());
        self.tried = self.tried.max(document.resume);
        while self.found.is_none() {
            let start = self.tried
                + memchr(b'{', &text.as_bytes()[self.tried..]).unwrap_or(text.len() - self.tried);
            self.tried = start;
            let next = (start < text.len()).then(|| Document::parse(text, start, search.limits))?;
            self.tried = next.resume;
            self.found = is_record(next.root()).then_some(start);
        }
        self.found
    }
}

fn is_record(value: Value<'_>, first_key: &str, limits: Limits) -> bool {
    if value.raw().len() < r#"{"result":"a"#.len() {
        return false;
    }
    let (mut counts, mut trial) = (Counts::default(), Trial::default());
    let mut locator = Locator::new("", 0);
    locator.anchor = Some(0);
    let mut search = Search::new(locator, limits, &mut counts, &mut trial);
    search.is_trial = true;
    search.walk(value, &Context::default());
    let object = value.items().next().unwrap_or(value);
    let has_envelope = object.has(&ENVELOPE)
        || object
            .members()
            .next()
            .is_some_and(|(key, _)| key == first_key);
    trial.has_message && (has_envelope || (value.is_object() && !trial.is_payload))
}

#[derive(Default)]
struct Trial {
    has_message: bool,
    /// The value is itself a message, as a result or a tool is, and doesn't only hold one.
    is_payload: bool,
}

impl Sink for Trial {
    fn message(&mut self, _: &Message<'_>, locator: &mut Locator<'_>) {
        self.has_message = true;
        self.is_payload |= locator.path.is_empty();
    }

    fn piece(&mut self, _: Piece) {
        self.has_message = true;
    }

    fn problem(&mut self, _: u64, _: Cause) {}
}
