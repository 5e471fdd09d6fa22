//! Works out the literals that every match of a pattern must hold.
//!
//! Each top-level alternative is a [`Branch`], with up to three *cuts*. A [`Cut`] is a set of
//! literals that every path through the branch must cross, as in a graph. A sequence is read from
//! its last term to its first, carrying the prefixes of what follows, so that a literal can run on
//! across terms.
//!
//! # Invariants
//!
//! - Wherever a branch matches, the text holds a literal of each of its cuts. So it is safe to drop
//!   a cut or shorten a literal, but never to drop one literal of a cut. Costs only choose among
//!   cuts.
//! - A literal's *site* is the offset in the pattern of the term at which it starts, and the match
//!   enters that term exactly where the literal is. Where that isn't known, as in a lookaround, the
//!   site is [`ANYWHERE`].
//! - [`EndOffset::lead`] never understates by how many symbols one cut comes before another in a
//!   match.
//! - A term that a match can skip, such as `(?:ab)?`, gives no cut of its own, nor does a negative
//!   lookaround.
//!
//! # Example
//!
//! `(?:send|post)\s+the.{0,40}api[_-]key` has one branch. In symbols `\s+` is one space, and `_` is
//! `-`.
//!
//! ```text
//! cut, rarest first        sites   symbols before the end
//! `api-ke`                 26      7
//! `send the`, `post the`   3, 8    51 to 55
//! `-key`                   29      4
//! ```
//!
//! `api-key` is shortened because the table has no literals of seven symbols. The second cut leads
//! the first by at most 55 - 7 = 48, so the scan may skip an `api-ke` with neither phrase that
//! near before it.

use serde::{Deserialize, Serialize};

use super::literal::{Literal, MAX_LENGTH, Prefixes};
use super::rarity::chance;
use super::symbol::{SPACE, SYMBOLS, TOKEN_LENGTH, is_control, is_token, page};
use crate::syntax::{Assertion, Atom, CharSet, Flags, Sequence, Term, Tree, UNBOUNDED};
use crate::text::stand_in;

/// The site of a literal that says nothing of where the match is, such as one in a lookahead.
pub(crate) const ANYWHERE: u32 = u32::MAX;
/// This bit is set in a site that comes straight after a `\b`.
pub(super) const AT_BOUNDARY: u32 = 1 << 30;
/// Stands for a distance with no bound.
const FAR: u64 = 1 << 32;

pub(super) const MAX_CUTS: usize = 3;
/// How many ways a literal may be spelled out. A branch that is left with common ones gets a
/// second, wider try.
const PREFIX_LIMITS: [usize; 2] = [16, 128];
/// A class that can read in more ways than this ends a literal.
const MAX_SPELLINGS: usize = 8;
/// What a literal costs in memory and start-up time, on the scale of [`chance`].
const COST_OF_A_LITERAL: f32 = 2e-6;
/// The cost of a cut that is [`Literal::TOKEN`].
const TOKEN_COST: f32 = 3e-4;
/// The cost of a cut of pages, to which each page adds [`COST_OF_A_PAGE`].
const PAGES_COST: f32 = 1e-5;
const COST_OF_A_PAGE: f32 = 1e-6;
/// A further cut that is as common as this rules too little out.
const TOO_COMMON: f32 = 0.012;

/// Literals of which every match holds one, each with the site in the pattern at which it starts.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Cut {
    pub(super) literals: Vec<(Literal, u32)>,
    pub(super) offset: EndOffset,
    /// Roughly the chance that one of the literals starts at a given place in ordinary text.
    cost: f32,
}

/// How many symbols before the end of its sequence a cut starts, with every term at its longest.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct EndOffset {
    least: u64,
    most: u64,
}

impl EndOffset {
    /// The offset of a cut in a lookaround, which may be on either side of any other.
    const UNKNOWN: Self = Self {
        least: 0,
        most: FAR << 24,
    };

    /// The most symbols by which this cut can come before another of the same match.
    pub(super) fn lead(self, other: Self) -> u64 {
        if other.most >= Self::UNKNOWN.most {
            FAR
        } else {
            self.most.saturating_sub(other.least)
        }
    }

    pub(super) fn distance(self, other: Self) -> u64 {
        self.lead(other).max(other.lead(self))
    }
}

/// A top-level alternative: its cuts, rarest first. With none, it has to be tried on every text.
#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Branch {
    pub(super) cuts: Vec<Cut>,
}

impl Branch {
    pub(crate) fn is_unfiltered(&self) -> bool {
        self.cuts.is_empty()
    }
}

pub(crate) fn required_literals(tree: &Tree, flags: Flags) -> Vec<Branch> {
    let extractor = Extractor {
        limit: PREFIX_LIMITS[0],
        text: &tree.text,
        unicode: flags.unicode,
    };
    branches_of(&tree.alternatives)
        .into_iter()
        .map(|terms| extractor.branch(terms))
        .collect()
}

/// Returns the alternatives, replacing one that is nothing but a group by that group's own.
pub(super) fn branches_of(alternatives: &[Sequence]) -> Vec<&Sequence> {
    let mut branches = Vec::new();
    for terms in alternatives {
        if let [term] = terms.as_slice()
            && let Atom::Group { body, .. } = &term.atom
            && term.min == 1
            && term.max == 1
        {
            branches.extend(branches_of(body));
        } else {
            branches.push(terms);
        }
    }
    branches
}

/// What is known of a part of a pattern.
struct Extraction {
    /// What the text starts with where the part starts. This may run on into what follows the part.
    prefixes: Prefixes,
    /// The cheapest cuts, in order of cost.
    cuts: Vec<Cut>,
    /// The most symbols that it can match.
    width: u64,
}

impl Extraction {
    /// Whether a cut of this cost would be kept.
    fn wants(&self, cost: f32) -> bool {
        self.cuts
            .get(MAX_CUTS - 1)
            .is_none_or(|worst| cost < worst.cost)
    }

    fn add(&mut self, cut: Cut) {
        let rank = self.cuts.partition_point(|known| known.cost <= cut.cost);
        self.cuts.insert(rank, cut);
        self.cuts.truncate(MAX_CUTS);
    }

    /// Adds a cut that starts where the part does.
    fn add_here(&mut self, literals: &[Literal], cost: f32, site: u32) {
        let literals = literals.iter().map(|&literal| (literal, site)).collect();
        self.add(Cut {
            literals,
            offset: EndOffset {
                least: self.width,
                most: self.width,
            },
            cost,
        });
    }

    /// Adds the prefixes as a cut that starts at `term`, if they are of use as one.
    fn add_prefixes(&mut self, term: &Term) {
        let literals = self.prefixes.literals();
        // A run of whitespace is one symbol, so it can't say at which of its characters the site
        // is.
        if literals
            .iter()
            .any(|literal| *literal == Literal::EMPTY || literal.starts_with_space())
        {
            return;
        }
        let mut cost = 0.0;
        for &literal in literals {
            cost += chance(literal) + COST_OF_A_LITERAL;
            if !self.wants(cost) {
                return;
            }
        }
        let searchable = self.prefixes.searchable();
        self.add_here(searchable.literals(), cost, term.span.start as u32);
    }

    /// Notes that a `\b` comes straight before `term`, in the site of each literal that starts
    /// there.
    fn add_boundary_before(&mut self, term: &Term) {
        for cut in &mut self.cuts {
            for (_, site) in &mut cut.literals {
                if starts_at(term, *site) {
                    *site |= AT_BOUNDARY;
                }
            }
        }
    }

    fn take_prefixes(&mut self) -> Prefixes {
        std::mem::take(&mut self.prefixes)
    }
}

/// From `min` to `max` members of `set`. A repeated class is one, and a backreference is read as
/// one.
#[derive(Clone, Copy)]
struct Run<'a> {
    set: &'a CharSet,
    min: u32,
    max: u32,
}

/// Walks a tree. Each method for a term puts that term in front of what has been extracted so far.
///
/// `needs_cuts` is false inside anything that a match can skip, where only the prefixes count.
#[derive(Clone, Copy)]
struct Extractor<'a> {
    /// The most literals that a set of prefixes may have.
    limit: usize,
    text: &'a [u8],
    unicode: bool,
}

impl Extractor<'_> {
    fn branch(&self, terms: &[Term]) -> Branch {
        let mut cuts = self.sequence(terms, Prefixes::unknown(), true).cuts;
        if cuts.first().is_some_and(|cut| cut.cost > TOO_COMMON / 6.0) {
            let wider = Self {
                limit: PREFIX_LIMITS[1],
                ..*self
            };
            cuts = wider.sequence(terms, Prefixes::unknown(), true).cuts;
        }
        cuts.truncate(cuts.partition_point(|cut| cut.cost < TOO_COMMON).max(1));
        // The rarest cut stays even if it has noise, since some cut has to trigger the branch.
        for rank in (1..cuts.len()).rev() {
            if cuts[rank]
                .literals
                .iter()
                .any(|&(literal, _)| is_noise(literal))
            {
                cuts.remove(rank);
            }
        }
        Branch { cuts }
    }

    /// Goes from the last term to the first, so that each literal can run on into what follows it.
    fn sequence(&self, terms: &[Term], follow: Prefixes, needs_cuts: bool) -> Extraction {
        let mut extraction = Extraction {
            prefixes: follow,
            cuts: Vec::new(),
            width: 0,
        };
        for (index, term) in terms.iter().enumerate().rev() {
            if term.max == 0 {
                continue;
            }
            let needs_cuts = needs_cuts && term.min > 0;
            match &term.atom {
                Atom::Text(range) => {
                    let symbols = self.text[range.clone()]
                        .iter()
                        .map(|&byte| SYMBOLS[usize::from(byte)]);
                    let follow = extraction.take_prefixes();
                    extraction.prefixes = follow.after(&[Literal::new(symbols)], self.limit);
                    extraction.width += range.len() as u64;
                    if needs_cuts {
                        extraction.add_prefixes(term);
                    }
                }
                Atom::Set(set) => {
                    let run = Run {
                        set,
                        min: term.min,
                        max: term.max,
                    };
                    self.run(term, run, &mut extraction, needs_cuts);
                }
                Atom::Group { body, .. } => self.group(term, body, &mut extraction, needs_cuts),
                Atom::Look {
                    negated: false,
                    body,
                    ..
                } if needs_cuts => self.lookaround(body, &mut extraction),
                Atom::Assert(Assertion::WordBoundary) => {
                    if let Some(next) = terms.get(index + 1) {
                        extraction.add_boundary_before(next);
                    }
                }
                Atom::Look { .. } | Atom::Assert(_) => {}
                Atom::Backreference { extent, .. } => {
                    let run = Run {
                        set: &extent.set,
                        min: extent.min.saturating_mul(term.min),
                        max: extent.max.saturating_mul(term.max),
                    };
                    self.run(term, run, &mut extraction, needs_cuts && run.min > 0);
                }
            }
        }
        extraction
    }

    /// Adds the best cut of a positive lookaround's body. It can't give anchors, so it counts as
    /// more costly than its literals are.
    fn lookaround(&self, body: &[Sequence], extraction: &mut Extraction) {
        let cuts = self.alternatives(body, Prefixes::unknown(), true).cuts;
        let Some(mut cut) = cuts.into_iter().next() else {
            return;
        };
        for (_, site) in &mut cut.literals {
            *site = ANYWHERE;
        }
        cut.offset = EndOffset::UNKNOWN;
        cut.cost *= 4.0;
        extraction.add(cut);
    }

    fn alternatives(
        &self,
        alternatives: &[Sequence],
        follow: Prefixes,
        needs_cuts: bool,
    ) -> Extraction {
        if let [terms] = alternatives {
            return self.sequence(terms, follow, needs_cuts);
        }
        let follow = follow.limited((4 * self.limit / alternatives.len()).max(2));
        let all: Vec<_> = alternatives
            .iter()
            .map(|terms| self.sequence(terms, follow.clone(), needs_cuts))
            .collect();
        let prefixes = all
            .iter()
            .flat_map(|one| one.prefixes.literals())
            .copied()
            .collect();
        let mut joined = Extraction {
            prefixes: Prefixes::new(prefixes, self.limit),
            cuts: Vec::new(),
            width: all.iter().map(|one| one.width).max().unwrap_or(0),
        };
        if all.iter().any(|one| one.cuts.is_empty()) {
            return joined;
        }
        // A match goes through one alternative, so a cut of the group takes one cut from each.
        let most_cuts = all.iter().map(|one| one.cuts.len()).max().unwrap_or(0);
        for rank in 0..most_cuts.min(2) {
            let cuts = all
                .iter()
                .map(|one| &one.cuts[rank.min(one.cuts.len() - 1)]);
            let literals = cuts.clone().flat_map(|cut| &cut.literals).copied();
            let most = cuts.clone().map(|cut| cut.offset.most).max().unwrap_or(0);
            joined.add(Cut {
                literals: literals.collect(),
                offset: EndOffset { least: 0, most },
                cost: cuts.map(|cut| cut.cost).sum(),
            });
        }
        joined
    }

    fn group(&self, term: &Term, body: &[Sequence], extraction: &mut Extraction, needs_cuts: bool) {
        /// Prefixes are carried through at most this many repeats of a group.
        const COPIES: u32 = 4;
        // What follows the group is known to follow the last of those copies only if no more
        // repeats can come between.
        let is_exact = term.max == term.min.max(1) && term.min <= COPIES;
        let mut follow = if is_exact {
            extraction.prefixes.clone()
        } else {
            Prefixes::unknown()
        };
        for _ in 1..term.min.min(COPIES) {
            follow = self.alternatives(body, follow, false).prefixes;
        }
        let first = self.alternatives(body, follow, needs_cuts);
        let after = extraction.width;
        let width = repeated(first.width, term.max);
        extraction.width += width;
        for cut in first.cuts {
            let offset = EndOffset {
                least: after,
                most: after + width.max(cut.offset.most),
            };
            extraction.add(Cut { offset, ..cut });
        }
        extraction.prefixes = if term.min == 0 {
            first.prefixes.union(&extraction.prefixes, self.limit)
        } else {
            first.prefixes
        };
    }

    fn run(&self, term: &Term, mut run: Run<'_>, extraction: &mut Extraction, needs_cuts: bool) {
        let set = run.set;
        let space = [Literal::new([SPACE].into_iter())];
        let spelled = self.spellings(set);
        let spellings = if *set == CharSet::SPACE {
            Some(&space[..])
        } else {
            spelled.as_deref()
        };
        // Any amount of whitespace is one symbol.
        if spellings == Some(&space) {
            run.min = run.min.min(1);
            run.max = run.max.min(1);
        }
        let may_have_pairs = self.unicode && !set.wide().is_empty();
        extraction.width += repeated(if may_have_pairs { 2 } else { 1 }, run.max);
        extraction.prefixes = match spellings {
            Some(spellings) => self.run_prefixes(run, spellings, extraction.take_prefixes()),
            None => Prefixes::unknown(),
        };
        if !needs_cuts {
            return;
        }

        extraction.add_prefixes(term);
        let site = term.span.start as u32;
        let is_token = |member: u32| member < 0x80 && is_token(SYMBOLS[member as usize]);
        if run.min as usize >= TOKEN_LENGTH && set.members().all(is_token) {
            extraction.add_here(&[Literal::TOKEN], TOKEN_COST, site);
            return;
        }
        // Of ASCII, only control characters have a page.
        let mut ascii = set.members().take_while(|&member| member < 0x80);
        if !ascii.all(|member| is_control(member as u8)) {
            return;
        }
        if spellings.is_none() || extraction.wants(PAGES_COST) && set.members().nth(2).is_some() {
            let pages = self.pages(set);
            let cost = PAGES_COST + COST_OF_A_PAGE * pages.len() as f32;
            // In a run of whitespace, a symbol can't say at which character the site is.
            let has_spaces = CharSet::SPACE.members().any(|space| set.contains(space));
            extraction.add_here(&pages, cost, if has_spaces { ANYWHERE } else { site });
        }
    }

    /// Returns the prefixes of `run` and then `follow`. One member reads as one of `spellings`.
    fn run_prefixes(&self, run: Run<'_>, spellings: &[Literal], follow: Prefixes) -> Prefixes {
        let required = run.min as usize;
        let optional = run.max - run.min;
        let mut prefixes = follow;
        if required > MAX_LENGTH {
            prefixes = Prefixes::unknown();
        } else if optional <= 2 {
            for _ in 0..optional {
                let longer = prefixes.clone().after(spellings, self.limit);
                prefixes = longer.union(&prefixes, self.limit);
            }
        } else {
            let longer = Prefixes::unknown().after(spellings, self.limit);
            prefixes = longer.union(&prefixes, self.limit);
        }
        for _ in 0..required.min(MAX_LENGTH) {
            prefixes = prefixes.after(spellings, self.limit);
        }
        prefixes
    }

    /// Returns how one member of `set` may read in symbols, unless there are too many ways.
    fn spellings(&self, set: &CharSet) -> Option<Vec<Literal>> {
        if *set == CharSet::SPACE || set.ascii().count_ones() > 40 {
            return None;
        }
        let mut spellings = Vec::with_capacity(MAX_SPELLINGS + 1);
        let last = if self.unicode { u32::MAX } else { 0xFFFF };
        for member in set.members().take_while(|&member| member <= last) {
            let mut units = [member as u16, 0];
            let length = char::from_u32(member).map_or(1, |c| c.encode_utf16(&mut units).len());
            let spelling = Literal::new(
                units[..length]
                    .iter()
                    .map(|&unit| SYMBOLS[usize::from(stand_in(unit))]),
            );
            if !spellings.contains(&spelling) {
                spellings.push(spelling);
            }
            if spellings.len() > MAX_SPELLINGS {
                return None;
            }
        }
        Some(spellings)
    }

    /// The pages of the units that a member of `set` can start with.
    fn pages(&self, set: &CharSet) -> Vec<Literal> {
        let high_surrogate = |point: u32| (0xD800 + ((point.max(0x10000) - 0x10000) >> 10)) as u16;
        let mut pages = Vec::new();
        if set.ascii() != 0 {
            pages.push(Literal::page(0));
        }
        for &(first, last) in set.wide() {
            if first <= 0xFFFF {
                pages.extend(
                    (page(first as u16)..=page(last.min(0xFFFF) as u16)).map(Literal::page),
                );
            }
            if last > 0xFFFF && self.unicode {
                pages.extend(
                    (page(high_surrogate(first))..=page(high_surrogate(last))).map(Literal::page),
                );
            }
        }
        pages.sort_unstable();
        pages.dedup();
        pages
    }
}

/// Whether a literal is two letters or fewer. Those are in so many words that finding them all
/// costs more than they rule out.
fn is_noise(literal: Literal) -> bool {
    literal.len() <= 2
        && literal.symbols()[..literal.len()]
            .iter()
            .all(u8::is_ascii_lowercase)
}

/// Whether `site` is where `term` starts or, in a group, where one of its alternatives does.
fn starts_at(term: &Term, site: u32) -> bool {
    let Atom::Group { body, .. } = &term.atom else {
        return term.span.start as u32 == site;
    };
    let is_before = |terms: &Sequence| {
        terms
            .first()
            .is_none_or(|first| first.span.start as u32 <= site)
    };
    let alternative = body[..body.partition_point(is_before)]
        .last()
        .and_then(|terms| terms.first());
    alternative.is_some_and(|first| starts_at(first, site))
}

/// Returns the most symbols that `max` repeats of something `width` wide can match.
fn repeated(width: u64, max: u32) -> u64 {
    if max == UNBOUNDED {
        FAR
    } else {
        width.saturating_mul(max.into()).min(FAR)
    }
}
