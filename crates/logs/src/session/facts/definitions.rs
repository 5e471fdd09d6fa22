//! The latest definition of each tool of each server.

use std::collections::BTreeSet;
use std::sync::Arc;

use atrx_traffic::Kept;
use serde_json::Value;

use crate::session::bounded::{Bounded, State};

#[derive(Default)]
pub(in crate::session) struct Definitions(Bounded<Definition>);

pub(super) struct Definition {
    pub(super) file: Arc<str>,
    pub(super) line: u64,
    pub(super) text: String,
    json: String,
}

impl State for Definition {
    const MOST: usize = 8192;
    const MOST_BYTES: usize = 8 << 20;

    fn bytes(&self) -> usize {
        192 + self.text.len() + self.json.len()
    }

    fn messages(&self) -> usize {
        1
    }
}

impl Definitions {
    /// Takes a change back. The client never saw it, so it is a change again when it comes next.
    pub(super) fn restore(&mut self, key: u64, previous: Definition, evicted: &mut u64) {
        self.0.take(key);
        self.0.put(key, previous, evicted);
    }

    /// Notes a definition, and returns the one before it if that differs.
    pub(super) fn replace(
        &mut self,
        key: u64,
        (new, is_wire): (&Kept, bool),
        (file, line): (&Arc<str>, u64),
        evicted: &mut u64,
    ) -> Option<Definition> {
        // Servers write an object's keys in any order.
        let parsed = |json: &str| serde_json::from_str::<Value>(json).ok();
        let is_same = |old: &Definition| {
            old.json == new.json
                || parsed(&old.json).is_some_and(|old| Some(old) == parsed(&new.json))
                // An agent records one definition in the wrapping of each API that it passes through.
                || !is_wire && BTreeSet::from_iter(old.text.lines()) == new.text.lines().collect()
        };
        let previous = self.0.take(key).filter(|old| !is_same(old));
        self.0.put(
            key,
            Definition { file: file.clone(), line, text: new.text.clone(), json: new.json.clone() },
            evicted,
        );
        previous
    }
}
