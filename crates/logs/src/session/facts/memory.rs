//! What one session has said and done, and what that shows about its next call.

use std::collections::VecDeque;
use std::sync::Arc;

use atrx_traffic::Form;

use super::passage::{Passage, is_whole};
use super::said::Said;
use super::values::{Value, Values};
use crate::session::bounded::State;

/// The limits of one session.
const PAYLOADS: usize = 512;
const BYTES: usize = 6 << 20;
const RECENT_CALLS: usize = 256;
/// How much of a call's arguments is remembered, in characters.
pub(super) const ARGUMENTS: usize = 2048;

/// The most passages for one call, and the most messages that are asked for one value besides flagged ones.
const SOURCES: usize = 16;
const PLAIN_SOURCES: usize = 3;
/// The most places of one value in one message, from each end.
const PLACES: usize = 2;

#[derive(Default)]
pub(super) struct Memory {
    /// Oldest first.
    entries: VecDeque<Entry>,
    bytes: usize,
    /// The hash and line of each recent call.
    calls: VecDeque<(u64, u64)>,
    repeats_in_a_row: u64,
    /// The hash of the name that a server last gave itself.
    pub(super) server: u64,
}

pub(super) struct Entry {
    pub(super) form: Form,
    pub(super) line: u64,
    pub(super) tool: Option<Box<str>>,
    /// The call that it is, or that it answers.
    pub(super) call: Option<Arc<Call>>,
    pub(super) said: Said,
}

pub(super) struct Call {
    /// The hash of its id and server, if it has an id.
    pub(super) id: Option<u64>,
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
        384 + self.said.bytes() + self.call.as_ref().map_or(0, |call| call.arguments.len())
    }

    /// Whether dropping it loses more than dropping another.
    fn is_notable(&self) -> bool {
        self.form != Form::Call && (self.said.is_flagged || !self.said.secrets.is_empty())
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
        let is_known = |old: &Entry| old.said.hash == entry.said.hash && old.form == entry.form;
        // A call is kept even so, for its result to find.
        if entry.form != Form::Call && (entry.said.text.is_empty() || self.entries.iter().any(is_known)) {
            return 0;
        }
        let mut forgotten = u64::from(entry.said.is_cut);
        self.bytes += entry.bytes();
        self.entries.push_back(entry);
        while self.entries.len() > PAYLOADS || self.bytes > BYTES {
            // An attack must not be washed out by what follows it, nor leave no room for that.
            let older =
                self.entries.iter().take(self.entries.len() / 2).position(|entry| !entry.is_notable());
            self.bytes -= self.entries.remove(older.unwrap_or(0)).map_or(0, |entry| entry.bytes());
            forgotten += 1;
        }
        forgotten
    }

    /// The latest call with this id.
    pub(super) fn call(&self, id: Option<u64>) -> Option<Arc<Call>> {
        let calls = self.entries.iter().rev().filter(|entry| entry.form == Form::Call);
        calls.filter_map(|entry| entry.call.as_ref()).find(|call| call.id == id).cloned()
    }

    pub(super) fn repeats(&self, call: u64) -> Repeats {
        let mut same = self.calls.iter().filter(|(other, _)| *other == call);
        let first_line = same.next().map(|(_, line)| *line);
        let (before, in_a_row) = first_line.map_or((0, 0), |_| (1 + same.count(), self.repeats_in_a_row + 1));
        Repeats { count: before + 1, in_a_row, first_line }
    }

    pub(super) fn count_call(&mut self, call: u64, line: u64, repeats: &Repeats) {
        self.calls.drain(..self.calls.len().saturating_sub(RECENT_CALLS - 2));
        self.calls.push_back((call, line));
        self.repeats_in_a_row = repeats.in_a_row;
    }

    pub(super) fn has_flagged(&self) -> bool {
        self.entries.iter().any(|entry| entry.said.is_flagged)
    }

    /// The message that first held a phrase. If that is a call, the agent had it from elsewhere, such as its user.
    fn origin(&self, holds: impl Fn(&Said) -> bool) -> Option<&Entry> {
        self.entries.iter().find(|entry| holds(&entry.said)).filter(|entry| entry.form != Form::Call)
    }

    /// The passages that a call's values may come from, those of flagged messages first, and others `with_plain`.
    pub(super) fn sources(&self, values: &Values, with_plain: bool) -> Vec<(&Entry, Passage)> {
        let mut places = Vec::new();
        for Value { phrase, is_slight } in &values.values {
            let holds = |said: &Said| said.find(phrase).any(|place| is_whole(&place, &said.text));
            if self.origin(holds).is_none() {
                continue;
            }
            let mut room = [if *is_slight || !with_plain { 0 } else { PLAIN_SOURCES }, SOURCES];
            for entry in self.entries.iter().rev().filter(|entry| entry.form != Form::Call) {
                let room = &mut room[usize::from(entry.said.is_flagged)];
                let found = (*room > 0).then(|| entry.said.find(phrase)).into_iter().flatten();
                let mut found = Vec::from_iter(found.filter(|place| is_whole(place, &entry.said.text)));
                *room -= usize::from(!found.is_empty());
                if found.len() > 2 * PLACES {
                    found.drain(PLACES..found.len() - PLACES);
                }
                places.extend(found.into_iter().enumerate().map(|(nth, place)| (entry, nth, place)));
            }
        }
        // Every value has its first place tried before any has its second.
        places.sort_by_key(|(entry, nth, _)| (!entry.said.is_flagged, *nth));
        places.truncate(SOURCES);
        places
            .into_iter()
            .map(|(entry, _, place)| (entry, Passage::around(place, &entry.said.text)))
            .collect()
    }

    /// The results whose text a call repeats, each with the start of the first run that it shares.
    pub(super) fn carried(&self, values: &Values) -> Vec<(&Entry, &Call, &str)> {
        let mut carried: Vec<(&Entry, &Call, &str)> = Vec::new();
        for sample in &values.samples {
            if let Some(entry) = self.origin(|said| said.holds(sample))
                && carried.iter().all(|(known, ..)| !std::ptr::eq(*known, entry))
                && let (Some(call), Some(place)) = (&entry.call, entry.said.find(sample).next())
            {
                carried.push((entry, call, &entry.said.text[place]));
            }
        }
        carried
    }

    /// The kind of each secret that a call sends, and the result that held it.
    pub(super) fn secrets(&self, call: &Said) -> Vec<(&Entry, &'static str)> {
        let held = self
            .entries
            .iter()
            .flat_map(|entry| entry.said.secrets.iter().map(move |secret| (entry, secret)));
        let sent = held.filter(|(_, secret)| call.holds(&secret.phrase));
        let fetched = sent.filter(|(_, secret)| self.origin(|said| said.holds(&secret.phrase)).is_some());
        fetched.map(|(entry, secret)| (entry, secret.kind)).take(SOURCES).collect()
    }
}
