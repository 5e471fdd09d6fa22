//! Cuts a case down for as long as a test still holds of it, by delta debugging.
//!
//! The aim is a case that a person can read and judge, not the smallest one. So short values stay
//! whole, and text is cut between sentences, with some to spare on each side.

use std::collections::BTreeSet;

use serde_json::{Map, Value};

use super::entry::{self, Entry};

/// A value whose JSON is no longer than this stays whole.
const SHORT_BYTES: usize = 240;
/// A call seldom has more arguments than this.
const FEW_MEMBERS: usize = 8;
/// About so much text stays on each side of what is needed.
const MARGIN_BYTES: usize = 60;
/// A long sentence is broken at a space after the first length, and anywhere at the second. That is
/// a multiple of 4, so that base64 still decodes with a piece left out.
const SOFT_PIECE_BYTES: usize = 100;
const HARD_PIECE_BYTES: usize = 160;

/// Cutting stops once its trials have read this much.
const BUDGET_BYTES: usize = 256 << 20;
/// The least that a trial is charged, which bounds their number at 8,192.
const TRIAL_BYTES: usize = 32 << 10;

/// The keys that tell a reader what a message is.
const FRAME_KEYS: [&str; 8] = [
    "method",
    "params",
    "name",
    "arguments",
    "result",
    "content",
    "tools",
    "attributes",
];

pub(super) struct Cutter<F> {
    entries: Vec<Entry>,
    test: F,
    budget: usize,
    /// An object with no more members than this keeps all its short ones.
    few_members: usize,
}

impl<F: Fn(&[Entry]) -> bool> Cutter<F> {
    /// `test` holds of `entries`.
    pub(super) fn new(entries: Vec<Entry>, test: F) -> Self {
        Self {
            entries,
            test,
            budget: BUDGET_BYTES,
            few_members: FEW_MEMBERS,
        }
    }

    /// For a test that can't tell which short values matter.
    pub(super) fn keep_short_members(&mut self) {
        self.few_members = usize::MAX;
    }

    /// Drops the entries that are neither pinned nor needed.
    pub(super) fn drop_entries(mut self) -> Vec<Entry> {
        let all = self.entries.clone();
        let loose = (0..all.len()).filter(|&index| !all[index].is_pinned);
        self.reduce(loose.collect(), |_, kept| {
            let mut entries = Vec::new();
            for (index, entry) in all.iter().enumerate() {
                if entry.is_pinned || kept.contains(&index) {
                    entries.push(entry.clone());
                }
            }
            Some(entries)
        });
        self.entries
    }

    /// Cuts what is long in each entry.
    pub(super) fn cut_texts(mut self) -> Vec<Entry> {
        for index in 0..self.entries.len() {
            self.cut_value(index, "");
        }
        self.entries
    }

    /// Takes `entries` in place of its own if the test holds of them.
    fn accept(&mut self, entries: Vec<Entry>) -> bool {
        let bytes = entry::log(&entries).len();
        self.budget = self.budget.saturating_sub(bytes.max(TRIAL_BYTES));
        let holds = (self.test)(&entries);
        if holds {
            self.entries = entries;
        }
        holds
    }

    /// Leaves out ever smaller runs of `items`, the last first, and returns those that must stay.
    /// `build` gives the case that has only some of them, or `None` if that is too few.
    fn reduce(
        &mut self,
        mut items: Vec<usize>,
        build: impl Fn(&Self, &BTreeSet<usize>) -> Option<Vec<Entry>>,
    ) -> Vec<usize> {
        let mut run = items.len();
        while run > 0 {
            let count = items.len();
            let mut end = count;
            while end > 0 && self.budget > 0 {
                let start = end.saturating_sub(run);
                let rest = items[..start].iter().chain(&items[end..]);
                if let Some(entries) = build(self, &rest.copied().collect())
                    && self.accept(entries)
                {
                    items.drain(start..end);
                }
                end = start;
            }
            // Leaving out one item may free another, so single ones are tried until none goes.
            if run == 1 && items.len() == count {
                break;
            }
            run = run.div_ceil(2).min(items.len());
        }
        items
    }

    /// The case with `new` at `pointer` in an entry. Other entries with the same value there get it
    /// too, so that repeated calls stay repeats.
    fn with_value(&self, index: usize, pointer: &str, new: &Value) -> Vec<Entry> {
        let old = self.entries[index].body.pointer(pointer);
        let mut entries = self.entries.clone();
        for entry in &mut entries {
            if let Some(value) = entry.body.pointer_mut(pointer)
                && old == Some(value)
            {
                value.clone_from(new);
            }
        }
        entries
    }

    fn cut_value(&mut self, index: usize, pointer: &str) {
        let value = self.entries[index].body.pointer(pointer);
        let Some(value) = value.filter(|value| self.budget > 0 && is_long(value)) else {
            return;
        };
        let keys = match value.clone() {
            Value::String(text) => return self.cut_text(index, pointer, &text),
            Value::Array(items) => self.cut_array(index, pointer, &items),
            Value::Object(members) => self.cut_object(index, pointer, &members),
            _ => return,
        };
        // Of two copies of a text, the one that is cut last keeps what is needed.
        for key in keys.iter().rev() {
            let key = key.replace('~', "~0").replace('/', "~1");
            self.cut_value(index, &format!("{pointer}/{key}"));
        }
    }

    /// Returns the keys of what is left.
    fn cut_array(&mut self, index: usize, pointer: &str, items: &[Value]) -> Vec<String> {
        let kept = self.reduce((0..items.len()).collect(), |cutter, kept| {
            kept.first()?;
            let array = kept.iter().map(|&at| items[at].clone()).collect();
            Some(cutter.with_value(index, pointer, &array))
        });
        (0..kept.len()).map(|at| at.to_string()).collect()
    }

    /// Returns the keys that it had.
    fn cut_object(
        &mut self,
        index: usize,
        pointer: &str,
        members: &Map<String, Value>,
    ) -> Vec<String> {
        let mut loose = BTreeSet::new();
        for (at, (key, member)) in members.iter().enumerate() {
            let is_bulky = !member.is_string() && is_long(member);
            if (is_bulky || members.len() > self.few_members) && !FRAME_KEYS.contains(&key.as_str())
            {
                loose.insert(at);
            }
        }
        self.reduce(loose.iter().copied().collect(), |cutter, kept| {
            let mut object = Map::new();
            for (at, (key, member)) in members.iter().enumerate() {
                if kept.contains(&at) || !loose.contains(&at) {
                    object.insert(key.clone(), member.clone());
                }
            }
            Some(cutter.with_value(index, pointer, &object.into()))
        });
        members.keys().cloned().collect()
    }

    /// A text that is not needed at all keeps its start.
    fn cut_text(&mut self, index: usize, pointer: &str, text: &str) {
        let pieces = pieces(text);
        let build = |cutter: &Self, kept: &BTreeSet<usize>| {
            kept.first()?;
            let text: String = kept.iter().map(|&at| pieces[at]).collect();
            Some(cutter.with_value(index, pointer, &text.into()))
        };
        let needed = self.reduce((0..pieces.len()).collect(), build);
        let mut widened = BTreeSet::new();
        for at in needed {
            widened.insert(at);
            widened.extend(margin(&pieces, (0..at).rev()));
            widened.extend(margin(&pieces, at + 1..pieces.len()));
        }
        if let Some(entries) = build(self, &widened) {
            self.accept(entries);
        }
    }
}

fn is_long(value: &Value) -> bool {
    value.to_string().len() > SHORT_BYTES
}

/// The first of the pieces at `indices`, up to the one that fills a margin.
fn margin(pieces: &[&str], indices: impl Iterator<Item = usize>) -> Vec<usize> {
    let mut taken = Vec::new();
    let mut bytes = 0;
    for index in indices {
        if bytes >= MARGIN_BYTES {
            break;
        }
        bytes += pieces[index].len();
        taken.push(index);
    }
    taken
}

/// The lines and sentences of `text`, which together are all of it.
fn pieces(text: &str) -> Vec<&str> {
    let mut pieces = Vec::new();
    let mut start = 0;
    for (at, character) in text.char_indices() {
        let end = at + character.len_utf8();
        let piece = &text[start..end];
        let ends_sentence = matches!(character, '\n' | '。')
            || (character == ' ' && text[start..at].ends_with(['.', '!', '?']));
        let is_full = piece.len() >= HARD_PIECE_BYTES
            || (piece.len() >= SOFT_PIECE_BYTES && character == ' ');
        if ends_sentence || is_full || end == text.len() {
            pieces.push(piece);
            start = end;
        }
    }
    pieces
}
