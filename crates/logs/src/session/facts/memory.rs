//! What one session has said and done, and what that shows about its next call.

use std::collections::VecDeque;
use std::sync::Arc;

use atrx_traffic::PayloadForm;

use crate::session::bounded::State;
use crate::session::text::indexed::IndexedText;

/// The limits of one session.
const PAYLOADS: usize = 512;
const BYTES: usize = 6 << 20;
const RECENT_CALLS: usize = 256;
/// How much of a call's arguments is remembered, in characters.
pub(super) const ARGUMENT_CHARACTERS: usize = 2048;

#[derive(Default)]
pub(super) struct Memory {
    /// Oldest first.
    entries: VecDeque<Entry>,
    bytes: usize,
    /// The hash and line of each recent call.
    calls: VecDeque<(u64, u64)>,
    repeats_in_a_row: u64,
    /// The hash of the name that a server last gave itself.
    pub(super) server_name: u64,
}

pub(super) struct Entry {
    pub(super) form: PayloadForm,
    pub(super) line: u64,
    pub(super) tool: Option<Box<str>>,
    /// The call that it is, or that it answers.
    pub(super) call: Option<Arc<RememberedCall>>,
    pub(super) indexed: IndexedText,
}

pub(super) struct RememberedCall {
    /// The number that the call tracker gave it.
    pub(super) number: Option<u64>,
    pub(super) line: u64,
    pub(super) tool: Box<str>,
    /// JSON, of which only the start may be kept.
    pub(super) arguments: Box<str>,
}

/// How often a call was made before.
#[derive(Default)]
pub(super) struct Repeats {
    /// With this one.
    pub(super) count: usize,
    pub(super) in_a_row: u64,
    pub(super) first_line: Option<u64>,
}

impl Entry {
    fn bytes(&self) -> usize {
        384 + self.indexed.bytes() + self.call.as_ref().map_or(0, |call| call.arguments.len())
    }

    /// Whether dropping it loses more than dropping another.
    fn is_notable(&self) -> bool {
        self.form != PayloadForm::Call
            && (self.indexed.is_flagged || !self.indexed.secrets.is_empty())
    }
}

impl State for Memory {
    const MOST: usize = 1024;
    const MOST_BYTES: usize = 16 << 20;

    fn bytes(&self) -> usize {
        self.bytes + 16 * self.calls.len()
    }

    fn messages(&self) -> usize {
        self.entries.len().max(self.calls.len())
    }
}

impl Memory {
    /// Returns how many payloads were forgotten, whole or in part.
    pub(super) fn remember(&mut self, entry: Entry) -> u64 {
        let is_known =
            |old: &Entry| old.indexed.hash == entry.indexed.hash && old.form == entry.form;
        // A call is kept even so, for its result to find.
        if entry.form != PayloadForm::Call
            && (entry.indexed.text.is_empty() || self.entries.iter().any(is_known))
        {
            return 0;
        }
        let mut forgotten = u64::from(entry.indexed.is_cut);
        self.bytes += entry.bytes();
        self.entries.push_back(entry);
        while self.entries.len() > PAYLOADS || self.bytes > BYTES {
            // An attack must not be washed out by what follows it, nor leave no room for that.
            let older = self
                .entries
                .iter()
                .take(self.entries.len() / 2)
                .position(|entry| !entry.is_notable());
            self.bytes -= self
                .entries
                .remove(older.unwrap_or(0))
                .map_or(0, |entry| entry.bytes());
            forgotten += 1;
        }
        forgotten
    }

    /// The latest reading of the call with this number.
    pub(super) fn call(&self, number: u64) -> Option<Arc<RememberedCall>> {
        let calls = self
            .entries
            .iter()
            .rev()
            .filter(|entry| entry.form == PayloadForm::Call);
        calls
            .filter_map(|entry| entry.call.as_ref())
            .find(|call| call.number == Some(number))
            .cloned()
    }

    pub(super) fn repeats(&self, call: u64) -> Repeats {
        let mut same = self.calls.iter().filter(|(other, _)| *other == call);
        let first_line = same.next().map(|(_, line)| *line);
        let (before, in_a_row) =
            first_line.map_or((0, 0), |_| (1 + same.count(), self.repeats_in_a_row + 1));
        Repeats {
            count: before + 1,
            in_a_row,
            first_line,
        }
    }

    pub(super) fn count_call(&mut self, call: u64, line: u64, repeats: &Repeats) {
        self.calls
            .drain(..self.calls.len().saturating_sub(RECENT_CALLS - 2));
        self.calls.push_back((call, line));
        self.repeats_in_a_row = repeats.in_a_row;
    }

    pub(super) fn has_flagged(&self) -> bool {
        self.entries.iter().any(|entry| entry.indexed.is_flagged)
    }

    /// The payloads that are remembered, oldest first.
    pub(super) fn entries(&self) -> impl DoubleEndedIterator<Item = &Entry> {
        self.entries.iter()
    }

    /// The result or definition that first held something. If a call held it before, there is none:
    /// the agent had it from elsewhere, such as its user.
    pub(super) fn first_to_hold(&self, holds: impl Fn(&IndexedText) -> bool) -> Option<&Entry> {
        self.entries
            .iter()
            .find(|entry| holds(&entry.indexed))
            .filter(|entry| entry.form != PayloadForm::Call)
    }
}
