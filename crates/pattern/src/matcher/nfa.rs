//! A compiled pattern: a nondeterministic finite automaton that can be read in both directions.
//!
//! It differs from a Thompson NFA in that one edge can consume many characters: a whole literal, or
//! a run of one class such as `[^\n]{0,80}`. That keeps it about as small as the pattern. The edges
//! of a state are kept in ECMAScript's order of preference, which only the backtracker needs.

use std::ops::Range;
use std::sync::OnceLock;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use super::class::{ByteSet, Class};
use super::reader::{FoldTable, Reader};
use super::skip_table::{DEPTH, Prefix, SkipTable};
use crate::syntax::{Assertion, Flags};
use crate::text::{Interval, KELVIN, LONG_S, Text};

pub(crate) type StateId = u32;

pub(crate) const START: StateId = 0;
pub(crate) const ACCEPT: StateId = 1;

/// A capturing group has three slots: where it was last entered, and the start and the end of what
/// it last captured.
pub(super) const SLOTS_PER_GROUP: u32 = 3;

/// A skip table that would have to follow more edges than this lets every position through.
const MAX_EDGES: usize = 1024;
/// A pattern that has had this many anchors repays building more skip tables.
const HOT: usize = 24;

/// What it takes to follow an edge.
///
/// The last four are the backtracker's bookkeeping. The sweep treats them as [`Label::Empty`].
#[derive(Clone, Copy, Debug)]
pub(super) enum Label {
    Empty,
    /// Consumes this range of [`Nfa::literals`].
    Literal {
        from: u32,
        to: u32,
    },
    /// Consumes from `min` to `max` members of one of [`Nfa::classes`].
    Run {
        class: u32,
        min: u32,
        max: u32,
        greedy: bool,
    },
    Assert(Assertion),
    /// Tests one of [`Nfa::lookarounds`].
    Lookaround(u32),
    /// Consumes what `group` captured. The sweep has no captures, and reads it as a run of whatever
    /// the group could match.
    Backreference {
        group: u32,
        class: u32,
        min: u32,
        max: u32,
    },
    /// Stores the position at which a group or a repeat begins in this slot.
    Save(u32),
    /// Ends the capture of this group.
    Capture(u32),
    /// Forgets the groups in this range, at the start of a repeat.
    ClearCaptures {
        from: u32,
        to: u32,
    },
    /// Fails if the repeat that saved this slot consumed nothing.
    EmptyCheck(u32),
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Edge {
    pub(super) to: StateId,
    pub(super) label: Label,
}

/// The edges of every state in one direction, in the order in which a backtracker tries them.
#[derive(Debug)]
pub(super) struct Edges {
    /// Where each state's edges start in `all`, and then where the last state's end.
    pub(super) starts: Vec<u32>,
    pub(super) all: Vec<Edge>,
    skip_tables: Vec<OnceLock<Box<SkipTable>>>,
}

impl Edges {
    /// Groups `edges` by the state that they leave, with a counting sort that keeps their order.
    pub(super) fn new(
        states: usize,
        edges: impl DoubleEndedIterator<Item = (StateId, Edge)> + Clone,
    ) -> Self {
        let mut starts = vec![0; states + 1];
        for (from, _) in edges.clone() {
            starts[from as usize] += 1;
        }
        for state in 0..states {
            starts[state + 1] += starts[state];
        }
        let placeholder = Edge {
            to: 0,
            label: Label::Empty,
        };
        let mut all = vec![placeholder; starts[states] as usize];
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

    /// Returns the indices in `all` of the edges of `state`.
    pub(super) fn of(&self, state: StateId) -> Range<usize> {
        self.starts[state as usize] as usize..self.starts[state as usize + 1] as usize
    }
}

/// The body of a lookaround, which is a part of the NFA with no edge to the rest.
#[derive(Clone, Copy, Debug)]
pub(super) struct Lookaround {
    pub(super) start: StateId,
    pub(super) accept: StateId,
    /// The body of a lookbehind is compiled from its last term to its first.
    pub(super) behind: bool,
    pub(super) negated: bool,
    pub(super) has_backreference: bool,
}

/// Which way a search goes through the NFA and through the text, and the state that it looks for.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Traversal {
    pub(super) against_edges: bool,
    pub(super) backward: bool,
    pub(super) goal: StateId,
}

impl Traversal {
    pub(crate) const TO_END: Self = Self {
        against_edges: false,
        backward: false,
        goal: ACCEPT,
    };
    pub(crate) const TO_START: Self = Self {
        against_edges: true,
        backward: true,
        goal: START,
    };
}

#[derive(Debug)]
pub(crate) struct Nfa {
    pub(super) flags: Flags,
    pub(crate) has_backreference: bool,
    pub(super) outgoing: Edges,
    pub(super) incoming: Edges,
    /// The characters of every [`Label::Literal`], in lower case under the `i` flag.
    pub(super) literals: Vec<u8>,
    pub(super) fold: &'static FoldTable,
    pub(super) classes: Vec<Class>,
    pub(super) lookarounds: Vec<Lookaround>,
    pub(super) slots: usize,
    /// The bytes that a match can consist of. It means nothing if `min_length` is 0.
    pub(super) alphabet: ByteSet,
    /// No match is shorter than this.
    pub(super) min_length: usize,
    pub(super) anchors_seen: AtomicUsize,
    /// Each term's offset in the pattern, in order, with the state before that term.
    pub(super) sites: Vec<(u32, StateId)>,
}

impl Nfa {
    pub(crate) fn is_unicode(&self) -> bool {
        self.flags.unicode
    }

    pub(super) fn literal(&self, from: u32, to: u32) -> &[u8] {
        &self.literals[from as usize..to as usize]
    }

    pub(super) fn reader<'a, const BACKWARD: bool>(
        &self,
        text: &'a Text<'a>,
    ) -> Reader<'a, BACKWARD> {
        Reader::new(text, self.fold, self.flags.unicode)
    }

    pub(super) fn edges(&self, traversal: Traversal) -> &Edges {
        if traversal.against_edges {
            &self.incoming
        } else {
            &self.outgoing
        }
    }

    /// Returns the state before the term that starts at the offset `site` of the pattern.
    pub(crate) fn state_at(&self, site: u32) -> Option<StateId> {
        let index = self
            .sites
            .binary_search_by_key(&site, |&(site, _)| site)
            .ok()?;
        Some(self.sites[index].1)
    }

    /// Returns the positions that at least `min_length` bytes of the alphabet follow.
    ///
    /// Each stretch of that length is checked from its end, so that one byte outside the alphabet
    /// rules out all the positions before it.
    pub(crate) fn possible_starts(&self, bytes: &[u8]) -> Vec<Interval> {
        let first_edges = &self.outgoing.all[self.outgoing.of(START)];
        let is_caret = |edge: &Edge| matches!(edge.label, Label::Assert(Assertion::Start));
        if first_edges.iter().all(is_caret) {
            return vec![Interval { first: 0, last: 0 }];
        }
        if self.min_length == 0 || self.alphabet == ByteSet::ALL {
            return vec![Interval {
                first: 0,
                last: bytes.len() as u32,
            }];
        }
        let in_alphabet = |byte: u8| self.alphabet.contains(byte);
        let mut starts = Vec::new();
        let mut at = 0;
        // The bytes from `at` up to here are known to be in the alphabet.
        let mut checked = 0;
        while let Some(unchecked) = bytes.get(checked..at + self.min_length) {
            let mut end = at + self.min_length;
            if let Some(outsider) = unchecked.iter().rposition(|&byte| !in_alphabet(byte)) {
                at = checked + outsider + 1;
                checked = end;
                continue;
            }
            end += bytes[end..]
                .iter()
                .take_while(|&&byte| in_alphabet(byte))
                .count();
            starts.push(Interval {
                first: at as u32,
                last: (end - self.min_length) as u32,
            });
            at = end + 1;
            checked = at;
        }
        starts
    }

    /// Counts the anchors of a search, and says whether the pattern has had [`HOT`] of them.
    pub(crate) fn is_hot(&self, anchors: usize) -> bool {
        // The load spares a hot pattern from writing to memory that threads share.
        self.anchors_seen.load(Relaxed) >= HOT
            || self.anchors_seen.fetch_add(anchors, Relaxed) + anchors >= HOT
    }

    /// Returns the skip table of `state`, which is built on first use.
    ///
    /// All searches that follow a state's edges the same way also read the text the same way and
    /// have the same goal, so each [`Edges`] needs only one table for a state.
    pub(super) fn skip_table(&self, state: StateId, traversal: Traversal) -> &SkipTable {
        self.edges(traversal).skip_tables[state as usize].get_or_init(|| {
            let table = match self.prefixes(state, traversal) {
                Some(prefixes) => SkipTable::new(prefixes),
                None => SkipTable::skipping_nothing(),
            };
            Box::new(table)
        })
    }

    /// Returns how each path out of `state` begins, or `None` if there are too many paths.
    fn prefixes(&self, state: StateId, traversal: Traversal) -> Option<Vec<Prefix>> {
        let edges = self.edges(traversal);
        let mut stack = vec![(state, Prefix::EMPTY)];
        let mut prefixes = Vec::new();
        let mut edges_left = MAX_EDGES;
        while let Some((state, so_far)) = stack.pop() {
            if so_far.is_full() || state == traversal.goal {
                prefixes.push(so_far);
                continue;
            }
            for edge in &edges.all[edges.of(state)] {
                edges_left = edges_left.checked_sub(1)?;
                let mut prefix = so_far;
                match edge.label {
                    // The table never skips the positions at the ends of the text.
                    Label::Assert(Assertion::Start | Assertion::End) => continue,
                    Label::Literal { from, to } => {
                        let literal = self.literal(from, to);
                        for nth in 0..literal.len().min(DEPTH) {
                            let index = if traversal.backward {
                                literal.len() - 1 - nth
                            } else {
                                nth
                            };
                            prefix.push(self.bytes_folding_to(literal[index]));
                        }
                    }
                    Label::Run {
                        class, min, max, ..
                    }
                    | Label::Backreference {
                        class, min, max, ..
                    } => {
                        let class = &self.classes[class as usize];
                        let mut count = 0;
                        while count < max && !prefix.is_full() {
                            if count >= min {
                                stack.push((edge.to, prefix));
                            }
                            prefix.push(class.possible);
                            // The member took one unit or two, so the next byte could be any.
                            if class.has_pairs {
                                prefix.fill();
                            }
                            count += 1;
                        }
                    }
                    _ => {}
                }
                stack.push((edge.to, prefix));
            }
        }
        Some(prefixes)
    }

    /// Returns the bytes of a text that match the byte `wanted` of a literal.
    fn bytes_folding_to(&self, wanted: u8) -> ByteSet {
        let mut bytes = ByteSet::default();
        for byte in [wanted, wanted.to_ascii_uppercase(), KELVIN, LONG_S] {
            if self.fold[usize::from(byte)] == wanted {
                bytes.add(byte);
            }
        }
        bytes
    }
}
