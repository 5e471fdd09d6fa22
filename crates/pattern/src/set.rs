//! Many patterns behind one prefilter.

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::{Arc, OnceLock};

use thread_local::ThreadLocal;

use crate::matcher::{GOAL, Graph, Scratch, Seed, Sweep, Traversal};
use crate::prefilter::{ANYWHERE, Anchor, END, Index, Scanner};
use crate::{Matches, OutOfBudget, Pattern, Text};

/// A pattern with this many copies is searched for once before they are.
const MANY_COPIES: usize = 16;

/// Patterns that are searched together. One pass over a text rules most of them out.
#[derive(Debug)]
pub struct PatternSet {
    patterns: Vec<Arc<Pattern>>,
    /// The first has every pattern.
    parts: Vec<Part>,
    scratch: ThreadLocal<RefCell<Scratch>>,
}

/// Some of the patterns, which are indexed when they are first scanned for.
#[derive(Debug)]
struct Part {
    members: Vec<u32>,
    indexed: OnceLock<(Index, Copies)>,
    scanner: ThreadLocal<RefCell<Scanner>>,
}

/// For each pattern with many copies, those. They are not in the index.
type Copies = BTreeMap<u32, Vec<u32>>;

/// The patterns of a set that may match one text, and where.
#[derive(Debug, Default)]
pub struct Candidates(Vec<Anchor>);

impl Candidates {
    /// The indices of the patterns, in order. No other pattern matches.
    pub fn patterns(&self) -> impl Iterator<Item = usize> + '_ {
        self.0
            .chunk_by(|a, b| a.pattern == b.pattern)
            .map(|anchors| anchors[0].pattern as usize)
    }

    fn of(&self, pattern: usize) -> &[Anchor] {
        let rest = &self.0[self
            .0
            .partition_point(|anchor| (anchor.pattern as usize) < pattern)..];
        &rest[..rest.partition_point(|anchor| anchor.pattern as usize == pattern)]
    }
}

impl PatternSet {
    /// Takes `patterns`, without compiling any.
    pub fn new(patterns: Vec<Arc<Pattern>>) -> Self {
        Self::with_parts(patterns, [])
    }

    /// Takes `patterns`, and subsets of them that [`Self::scan_part`] can scan for on their own.
    ///
    /// Each of `parts` lists indices into `patterns`. They are numbered from 1, since part 0 is
    /// the whole set. A scan for fewer patterns meets fewer literals, and so is faster.
    pub fn with_parts(
        patterns: Vec<Arc<Pattern>>,
        parts: impl IntoIterator<Item = Vec<u32>>,
    ) -> Self {
        let part = |members| Part {
            members,
            indexed: OnceLock::new(),
            scanner: ThreadLocal::new(),
        };
        let parts = [(0..patterns.len() as u32).collect()]
            .into_iter()
            .chain(parts)
            .map(part)
            .collect();
        Self {
            patterns,
            parts,
            scratch: ThreadLocal::new(),
        }
    }

    fn index(&self, members: &[u32]) -> (Index, Copies) {
        let numbered = members.iter().map(|&id| (id, &*self.patterns[id as usize]));
        let mut equal = HashMap::<_, Vec<u32>>::with_capacity(members.len());
        for (id, pattern) in numbered.clone() {
            equal
                .entry((pattern.source(), pattern.flags()))
                .or_default()
                .push(id);
        }
        let many = equal.into_values().filter(|ids| ids.len() > MANY_COPIES);
        let copies = Copies::from_iter(many.map(|ids| (ids[0], ids[1..].to_vec())));
        let left_out = HashSet::<_>::from_iter(copies.values().flatten());
        (
            Index::new(numbered.filter(|(id, _)| !left_out.contains(id))),
            copies,
        )
    }

    /// Finds the patterns that may match `text`.
    pub fn scan(&self, text: &Text<'_>) -> Candidates {
        self.scan_part(0, text)
    }

    /// Finds the patterns of one part that may match `text`. The candidates say nothing of the
    /// patterns outside that part.
    ///
    /// # Panics
    ///
    /// Panics if the set has no such part, or if the part lists a pattern that the set lacks.
    pub fn scan_part(&self, part: usize, text: &Text<'_>) -> Candidates {
        let Part {
            members,
            indexed,
            scanner,
        } = &self.parts[part];
        if text.len_utf16() > Text::MAX_UNITS {
            return Candidates(members.iter().copied().map(Anchor::anywhere).collect());
        }
        let (index, copies) = indexed.get_or_init(|| self.index(members));
        let compact = |anchors: &[Anchor]| self.compact(anchors, text);
        let mut found = Candidates(
            scanner
                .get_or_default()
                .borrow_mut()
                .scan(index, text, compact),
        );
        let mut copied = Vec::new();
        for (first, copies) in found
            .patterns()
            .filter_map(|id| Some((id, copies.get(&(id as u32))?)))
        {
            if !matches!(self.search(first, text, &found), Ok(None)) {
                let anchors = found.of(first);
                copied.extend(
                    copies.iter().flat_map(|&pattern| {
                        anchors.iter().map(move |it| Anchor { pattern, ..*it })
                    }),
                );
            }
        }
        if !copied.is_empty() {
            found.0.append(&mut copied);
            found.0.sort_by_key(|anchor| anchor.pattern);
        }
        found
    }

    /// What [`Pattern::search`] gives for the pattern at `index`, using the candidates of the same text.
    pub fn search<'a>(
        &'a self,
        index: usize,
        text: &'a Text<'a>,
        candidates: &Candidates,
    ) -> Result<Option<Matches<'a>>, OutOfBudget> {
        let (pattern, anchors) = (&self.patterns[index], candidates.of(index));
        if anchors.is_empty() {
            return Ok(None);
        }
        let scratch = &mut *self.scratch.get_or_default().borrow_mut();
        if is_anywhere(anchors) {
            let starts = pattern.graph().possible_starts(text.bytes());
            return if starts.is_empty() {
                Ok(None)
            } else {
                pattern.search_within(text, &starts, scratch)
            };
        }
        let graph = pattern.graph();
        if !graph.has_backreference {
            let is_hot = graph.is_hot(anchors.len());
            let mut seeds = seeds(graph, anchors)
                .filter(|&seed| !is_hot || graph.may_be_reached(seed, text))
                .peekable();
            return if seeds.peek().is_none() {
                Ok(None)
            } else {
                pattern.search_from(text, &mut seeds, scratch)
            };
        }
        let mut back: Vec<_> = seeds(graph, anchors)
            .map(|seed| seed.backward(text.len_utf16() as u32))
            .collect();
        back.sort_unstable();
        let starts =
            Sweep::new(graph, text, scratch).run(Traversal::TO_START, &mut back.into_iter())?;
        pattern.search_within(text, &starts, scratch)
    }

    /// Replaces one pattern's anchors by the ends that they lead to, which are few.
    fn compact(&self, anchors: &[Anchor], text: &Text<'_>) -> Vec<Anchor> {
        let anywhere = Anchor::anywhere(anchors[0].pattern);
        if is_anywhere(anchors) {
            return vec![anywhere];
        }
        let graph = self.patterns[anywhere.pattern as usize].graph();
        // A few anchors take little room, and a backreference read loosely has more ends than anchors.
        if anchors.len() < 16 || graph.has_backreference {
            return anchors.to_vec();
        }
        let scratch = &mut self.scratch.get_or_default().borrow_mut();
        match Sweep::new(graph, text, scratch).run(Traversal::TO_END, &mut seeds(graph, anchors)) {
            Ok(ends) => ends
                .iter()
                .map(|end| Anchor {
                    first: end.first,
                    last: end.last,
                    site: END,
                    ..anywhere
                })
                .collect(),
            Err(OutOfBudget) => vec![anywhere],
        }
    }
}

fn is_anywhere(anchors: &[Anchor]) -> bool {
    anchors
        .iter()
        .take_while(|anchor| anchor.first == 0)
        .any(|anchor| anchor.site == ANYWHERE)
}

fn seeds<'a>(graph: &'a Graph, anchors: &'a [Anchor]) -> impl Iterator<Item = Seed> + 'a {
    anchors.iter().map(|anchor| {
        let state = match anchor.site {
            END => GOAL,
            site => graph
                .state_at(site)
                .expect("a literal's site is a term of its pattern"),
        };
        Seed {
            first: anchor.first,
            state,
            last: anchor.last,
        }
    })
}
