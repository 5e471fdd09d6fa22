//! Many patterns behind one prefilter.
//!
//! A scan reads a text once, and returns the anchors of the patterns that may match it. A search
//! then starts the matcher from one pattern's anchors only.

use std::borrow::Cow;
use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap, HashSet};
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use thread_local::ThreadLocal;

use crate::error::OutOfBudget;
use crate::matcher::{ACCEPT, Nfa, Scratch, Seed, Sweep, Traversal};
use crate::pattern::{Matches, Pattern};
use crate::prefilter::{ANYWHERE, Anchor, END, Index, Scanner};
use crate::text::Text;

/// A pattern that is in a set more often than this is indexed once. The scan searches for it, and
/// makes its copies candidates only if it may match.
const MANY_COPIES: usize = 16;
/// Fewer anchors than this take so little room that they are not worth compacting.
const MIN_COMPACTED: usize = 16;

/// Patterns that are searched together. One pass over a text rules most of them out.
#[derive(Debug)]
pub struct PatternSet {
    patterns: Vec<Arc<Pattern>>,
    /// The first part has every pattern.
    parts: Vec<Part>,
    saved: Option<Arc<SavedIndexes>>,
    scratch: ThreadLocal<RefCell<Scratch>>,
}

/// What [`PatternSet::save_index`] gave for the parts of a set. Each is decoded when it is first
/// needed.
#[derive(Debug)]
pub struct SavedIndexes {
    /// They lie somewhere in these bytes.
    pub bytes: Cow<'static, [u8]>,
    /// Where the index of each part is. It is empty for one that was not saved.
    pub parts: Vec<Range<usize>>,
}

impl SavedIndexes {
    fn decode(&self, part: usize) -> Option<(Index, Copies)> {
        postcard::from_bytes(self.bytes.get(self.parts.get(part)?.clone())?).ok()
    }
}

/// Some of the patterns, which are indexed when they are first scanned for.
#[derive(Debug)]
struct Part {
    members: Vec<u32>,
    indexed: OnceLock<(Index, Copies)>,
    scanner: ThreadLocal<RefCell<Scanner>>,
}

/// Maps the first of many equal patterns to the others, which are left out of the index.
type Copies = BTreeMap<u32, Vec<u32>>;

/// The patterns of a set that may match one text, and where.
#[derive(Debug, Default)]
pub struct Candidates(Vec<Anchor>);

impl Candidates {
    /// Returns the indices of the patterns, in order. No other pattern matches.
    pub fn patterns(&self) -> impl Iterator<Item = usize> + '_ {
        self.0
            .chunk_by(|a, b| a.pattern == b.pattern)
            .map(|anchors| anchors[0].pattern as usize)
    }

    /// Returns the anchors of one pattern. All are sorted by pattern, and then by position.
    fn of(&self, pattern: usize) -> &[Anchor] {
        let start = self
            .0
            .partition_point(|anchor| (anchor.pattern as usize) < pattern);
        let rest = &self.0[start..];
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
        let whole = (0..patterns.len() as u32).collect();
        let parts = std::iter::once(whole)
            .chain(parts)
            .map(|members| Part {
                members,
                indexed: OnceLock::new(),
                scanner: ThreadLocal::new(),
            })
            .collect();
        Self {
            patterns,
            parts,
            saved: None,
            scratch: ThreadLocal::new(),
        }
    }

    /// Takes indexes that this same build saved, from a set with the same patterns and parts.
    #[must_use]
    pub fn with_saved(self, saved: Option<Arc<SavedIndexes>>) -> Self {
        Self { saved, ..self }
    }

    /// How many parts it has, with the whole.
    pub fn part_count(&self) -> usize {
        self.parts.len()
    }

    /// The index of one part, as bytes.
    pub fn save_index(&self, part: usize) -> Vec<u8> {
        let index = self.index(&self.parts[part].members);
        postcard::to_stdvec(&index).expect("every part of an index can be written")
    }

    fn index(&self, members: &[u32]) -> (Index, Copies) {
        let mut equal = HashMap::<_, Vec<u32>>::with_capacity(members.len());
        for &id in members {
            let pattern = &self.patterns[id as usize];
            equal
                .entry((pattern.source(), pattern.flags()))
                .or_default()
                .push(id);
        }
        let mut copies = Copies::new();
        for ids in equal.into_values() {
            if ids.len() > MANY_COPIES {
                copies.insert(ids[0], ids[1..].to_vec());
            }
        }
        let left_out: HashSet<&u32> = copies.values().flatten().collect();
        let entries = members
            .iter()
            .filter(|id| !left_out.contains(id))
            .map(|&id| self.patterns[id as usize].entry(id));
        (Index::new(entries), copies)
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
        let (index, copies) = indexed.get_or_init(|| {
            let saved = self.saved.as_ref().and_then(|saved| saved.decode(part));
            saved.unwrap_or_else(|| self.index(members))
        });
        let compact = |anchors: &[Anchor]| self.compact(anchors, text);
        let anchors = scanner
            .get_or_default()
            .borrow_mut()
            .scan(index, text, compact);
        let mut candidates = Candidates(anchors);
        self.add_copies(&mut candidates, copies, text);
        candidates
    }

    /// Gives the anchors of each candidate to its copies, unless a search rules it out.
    fn add_copies(&self, candidates: &mut Candidates, copies: &Copies, text: &Text<'_>) {
        let mut added = Vec::new();
        for original in candidates.patterns() {
            let Some(copies) = copies.get(&(original as u32)) else {
                continue;
            };
            if let Ok(None) = self.search(original, text, candidates) {
                continue;
            }
            let anchors = candidates.of(original);
            for &pattern in copies {
                added.extend(anchors.iter().map(|&anchor| Anchor { pattern, ..anchor }));
            }
        }
        if !added.is_empty() {
            candidates.0.append(&mut added);
            candidates.0.sort_by_key(|anchor| anchor.pattern);
        }
    }

    /// Returns what [`Pattern::search`] would for the pattern at `index`. The `candidates` must
    /// come from a scan of the same text.
    pub fn search<'a>(
        &'a self,
        index: usize,
        text: &'a Text<'a>,
        candidates: &Candidates,
    ) -> Result<Option<Matches<'a>>, OutOfBudget> {
        let pattern = &self.patterns[index];
        let anchors = candidates.of(index);
        if anchors.is_empty() {
            return Ok(None);
        }
        let scratch = &mut *self.scratch.get_or_default().borrow_mut();
        let nfa = pattern.nfa();
        if is_anywhere(anchors) {
            let starts = nfa.possible_starts(text.bytes());
            if starts.is_empty() {
                return Ok(None);
            }
            return pattern.search_within(text, &starts, scratch);
        }
        if !nfa.has_backreference {
            let is_hot = nfa.is_hot(anchors.len());
            let mut seeds = seeds(nfa, anchors)
                .filter(|&seed| !is_hot || seed.may_be_reached(nfa, text))
                .peekable();
            if seeds.peek().is_none() {
                return Ok(None);
            }
            return pattern.search_from(text, &mut seeds, scratch);
        }
        // The backtracker can only begin at the start of a match, so the anchors are traced back to
        // those first.
        let mut back: Vec<_> = seeds(nfa, anchors)
            .map(|seed| seed.backward(text.len_utf16() as u32))
            .collect();
        back.sort_unstable();
        let starts =
            Sweep::new(nfa, text, scratch).run(Traversal::TO_START, &mut back.into_iter())?;
        pattern.search_within(text, &starts, scratch)
    }

    /// Replaces one pattern's anchors by the ends that they lead to, which are few.
    fn compact(&self, anchors: &[Anchor], text: &Text<'_>) -> Vec<Anchor> {
        let anywhere = Anchor::anywhere(anchors[0].pattern);
        if is_anywhere(anchors) {
            return vec![anywhere];
        }
        let nfa = self.patterns[anywhere.pattern as usize].nfa();
        // A backreference read loosely has more ends than anchors.
        if anchors.len() < MIN_COMPACTED || nfa.has_backreference {
            return anchors.to_vec();
        }
        let scratch = &mut self.scratch.get_or_default().borrow_mut();
        match Sweep::new(nfa, text, scratch).run(Traversal::TO_END, &mut seeds(nfa, anchors)) {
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

/// Whether one of these anchors asks for every position to be tried. Such an anchor is at position
/// 0, and so among the first.
fn is_anywhere(anchors: &[Anchor]) -> bool {
    anchors
        .iter()
        .take_while(|anchor| anchor.first == 0)
        .any(|anchor| anchor.site == ANYWHERE)
}

fn seeds<'a>(nfa: &'a Nfa, anchors: &'a [Anchor]) -> impl Iterator<Item = Seed> + 'a {
    anchors.iter().map(|anchor| {
        let state = match anchor.site {
            END => ACCEPT,
            site => nfa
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
