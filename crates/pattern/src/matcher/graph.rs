//! A compiled pattern: states joined by labelled edges, which can be followed in both directions.

use std::sync::OnceLock;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use super::reader::Reader;
use super::skip_table::SkipTable;
use super::sweep::{Interval, Seed};
use crate::syntax::{Assertion, CharSet, Flags};
use crate::text::Text;

pub(crate) type State = u32;

pub(crate) const START: State = 0;
pub(crate) const GOAL: State = 1;

#[derive(Clone, Copy, Debug)]
pub(super) enum Label {
    Empty,
    /// A range of [`Graph::text`].
    Text {
        from: u32,
        to: u32,
    },
    Run {
        class: u32,
        min: u32,
        max: u32,
        greedy: bool,
    },
    Assert(Assertion),
    Look(u32),
    /// The sweep reads it as a run.
    Backreference {
        group: u32,
        class: u32,
        min: u32,
        max: u32,
    },
    /// The rest are the backtracker's bookkeeping, and as good as empty to the sweep.
    /// Stores the position in a slot: where a group or a repeat began.
    Save(u32),
    /// Ends the capture of this group.
    Capture(u32),
    /// Forgets the groups in this range, at the start of a repeat.
    ClearCaptures {
        from: u32,
        to: u32,
    },
    /// Fails if the repeat that marked this slot consumed nothing.
    EmptyCheck(u32),
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Edge {
    pub(super) to: State,
    pub(super) label: Label,
}

/// The edges of every state, in the order that a backtracker tries them.
#[derive(Debug)]
pub(super) struct Edges {
    pub(super) starts: Vec<u32>,
    pub(super) all: Vec<Edge>,
    skip_tables: Vec<OnceLock<Box<SkipTable>>>,
}

impl Edges {
    pub(super) fn new(
        states: usize,
        edges: impl DoubleEndedIterator<Item = (State, Edge)> + Clone,
    ) -> Self {
        let mut starts = vec![0; states + 1];
        edges
            .clone()
            .for_each(|(from, _)| starts[from as usize] += 1);
        (0..states).for_each(|state| starts[state + 1] += starts[state]);
        let mut all = vec![
            Edge {
                to: 0,
                label: Label::Empty
            };
            starts[states] as usize
        ];
        for (from, edge) in edges.rev() {
            starts[from as usize] -= 1;
            all[starts[from as usize] as usize] = edge;
        }
        Self {
            starts,
            all,
            skip_tables: (0..states).map(|_| OnceLock::new()).collect(),
        }
    }

    pub(super) fn of(&self, state: State) -> std::ops::Range<usize> {
        self.starts[state as usize] as usize..self.starts[state as usize + 1] as usize
    }
}

/// A set of the bytes that a [`crate::Text`] is made of.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct ByteSet(pub(super) [u64; 4]);

impl ByteSet {
    pub(super) const ALL: Self = Self([u64::MAX; 4]);

    pub(super) fn has(&self, byte: u8) -> bool {
        self.0[usize::from(byte >> 6)] >> (byte & 63) & 1 == 1
    }

    pub(super) fn add(&mut self, byte: u8) {
        self.0[usize::from(byte >> 6)] |= 1 << (byte & 63);
    }
}

#[derive(Debug)]
pub(super) struct Class {
    /// Exact for ASCII. A stand-in byte that is here may be a member, and `set` decides.
    pub(super) bytes: ByteSet,
    /// The bytes for which there is no need to ask it.
    pub(super) surely: ByteSet,
    pub(super) set: CharSet,
    pub(super) is_everything: bool,
    /// Whether one member can take two units.
    pub(super) has_pairs: bool,
}

/// The body of a lookaround, which is a part of the graph with no edge to the rest.
#[derive(Clone, Copy, Debug)]
pub(super) struct Look {
    pub(super) start: State,
    pub(super) goal: State,
    /// The body of a lookbehind is compiled from its last term to its first.
    pub(super) behind: bool,
    pub(super) negated: bool,
    pub(super) has_backreference: bool,
}

/// Which way a search goes through the graph and through the text.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Traversal {
    pub(super) against_edges: bool,
    pub(super) backward: bool,
    pub(super) goal: State,
}

impl Traversal {
    pub(crate) const TO_END: Self = Self {
        against_edges: false,
        backward: false,
        goal: GOAL,
    };
    pub(crate) const TO_START: Self = Self {
        against_edges: true,
        backward: true,
        goal: START,
    };
}

#[derive(Debug)]
pub(crate) struct Graph {
    pub(super) flags: Flags,
    pub(crate) has_backreference: bool,
    pub(super) outgoing: Edges,
    pub(super) incoming: Edges,
    pub(super) text: Vec<u8>,
    /// Maps a text's byte to what [`Graph::text`] would hold for it.
    pub(super) fold: &'static [u8; 256],
    pub(super) classes: Vec<Class>,
    pub(super) looks: Vec<Look>,
    pub(super) slots: usize,
    /// The bytes that a match can consist of, and the fewest that it has.
    pub(super) alphabet: ByteSet,
    pub(super) min_length: usize,
    pub(super) anchors_seen: AtomicUsize,
    /// The state before each term, by the term's offset in the pattern.
    pub(super) sites: Vec<(u32, State)>,
}

impl Graph {
    pub(crate) fn is_unicode(&self) -> bool {
        self.flags.unicode
    }

    pub(crate) fn state_at(&self, site: u32) -> Option<State> {
        self.sites
            .binary_search_by_key(&site, |entry| entry.0)
            .ok()
            .map(|index| self.sites[index].1)
    }

    /// The positions from which enough of the pattern's alphabet follows. A long match lets this skip far.
    pub(crate) fn possible_starts(&self, bytes: &[u8]) -> Vec<Interval> {
        let (mut starts, mut at) = (Vec::new(), 0);
        let is_start = |edge: &Edge| matches!(edge.label, Label::Assert(Assertion::Start));
        if self.outgoing.all[self.outgoing.of(START)]
            .iter()
            .all(is_start)
        {
            return vec![Interval { first: 0, last: 0 }];
        }
        if self.min_length == 0 || self.alphabet == ByteSet::ALL {
            return vec![Interval {
                first: 0,
                last: bytes.len() as u32,
            }];
        }
        // The bytes from `at` up to here are known to be in the alphabet.
        let mut checked = 0;
        while let Some(unchecked) = bytes.get(checked..at + self.min_length) {
            let end = at + self.min_length;
            if let Some(other) = unchecked.iter().rposition(|&byte| !self.alphabet.has(byte)) {
                (at, checked) = (checked + other + 1, end);
                continue;
            }
            let end = end
                + bytes[end..]
                    .iter()
                    .take_while(|&&byte| self.alphabet.has(byte))
                    .count();
            starts.push(Interval {
                first: at as u32,
                last: (end - self.min_length) as u32,
            });
            (at, checked) = (end + 1, end + 1);
        }
        starts
    }

    /// Whether the three bytes before `seed` could lead to it. Most anchors fail this, far more cheaply than a
    /// sweep would find out.
    pub(crate) fn may_be_reached(&self, seed: Seed, text: &Text<'_>) -> bool {
        let (reader, back) = (
            Reader::<true>::new(self, text),
            seed.backward(text.len_utf16() as u32),
        );
        let skip_table = || self.skip_table(seed.state, Traversal::TO_START);
        seed.state == START
            || skip_table()
                .next(&reader, back.first as usize, back.last as usize)
                .is_some()
    }

    /// Counts a search, and says whether there have been enough to repay building more skip tables.
    pub(crate) fn is_hot(&self, anchors: usize) -> bool {
        const HOT: usize = 24;
        self.anchors_seen.load(Relaxed) >= HOT
            || self.anchors_seen.fetch_add(anchors, Relaxed) + anchors >= HOT
    }

    pub(super) fn edges(&self, traversal: Traversal) -> &Edges {
        if traversal.against_edges {
            &self.incoming
        } else {
            &self.outgoing
        }
    }

    /// A state is only ever left in one direction for each sense of its edges, so one table serves.
    pub(super) fn skip_table(&self, state: State, traversal: Traversal) -> &SkipTable {
        self.edges(traversal).skip_tables[state as usize]
            .get_or_init(|| Box::new(SkipTable::new(self, state, traversal)))
    }
}
