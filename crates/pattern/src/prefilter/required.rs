//! Works out the literals that every match of a pattern must hold.
//!
//! Each top-level alternative is a [`Branch`], with up to three *cuts*. A [`Cut`] is a set of literals that
//! every path through the branch must cross, as in a graph. A sequence is read from its last term to its
//! first, carrying the prefixes of what follows, so that a literal can run on across terms.
//!
//! # Invariants
//!
//! - Wherever a branch matches, the text holds a literal of each of its cuts. So it is safe to drop a cut or
//!   shorten a literal, but never to drop one literal of a cut. Costs only choose among cuts.
//! - A literal's *site* is the offset in the pattern of the term at which it starts, and the match enters that
//!   term exactly where the literal is. Where that isn't known, as in a lookaround, the site is [`ANYWHERE`].
//! - [`EndOffset::lead`] never understates by how many symbols one cut comes before another in a match.
//! - A term that a match can skip, such as `(?:ab)?`, gives no cut of its own, nor does a negative lookaround.
//!
//! # Example
//!
//! `(?:send|post)\s+the.{0,40}api[_-]key` has one branch. In symbols `\s+` is one space, and `_` is `-`.
//!
//! ```text
//! cut, rarest first        sites   symbols before the end
//! `api-ke`                 26      7
//! `send the`, `post the`   3, 8    51 to 55
//! `-key`                   29      4
//! ```
//!
//! `api-key` is shortened because the table has no literals of seven symbols. The second cut leads the first
//! by at most 55 - 7 = 48, so the scan may pass over an `api-ke` with neither phrase that near before it.

use super::literal::{Literal, MAX_LENGTH, Prefixes};
use super::rarity::chance;
use super::symbol::{SPACE, SYMBOLS, TOKEN_LENGTH, is_control, is_token, page};
use crate::syntax::{Assertion, Atom, CharSet, Flags, Sequence, Term, Tree, UNBOUNDED};
use crate::text::stand_in;

/// The site of a literal that says nothing of where the match is, such as one in a lookahead.
pub(crate) const ANYWHERE: u32 = u32::MAX;
/// Set in a site that comes straight after a `\b`.
pub(super) const AT_BOUNDARY: u32 = 1 << 30;
/// Stands for a distance with no bound.
const FAR: u64 = 1 << 32;

pub(super) const MAX_CUTS: usize = 3;
/// How many ways a literal may be spelled out. A branch that is left with common ones gets a second, wider try.
const PREFIX_LIMITS: [usize; 2] = [16, 128];
const MAX_SPELLINGS: usize = 8;
/// What a literal costs in memory and start-up time, on the scale of [`chance`].
const COST_OF_A_LITERAL: f32 = 2e-6;
/// A further cut that is as common as this rules too little out.
const TOO_COMMON: f32 = 0.012;

/// Literals of which every match holds one, each with the site in the pattern at which it starts.
#[derive(Clone, Debug)]
pub(super) struct Cut {
    pub(super) literals: Vec<(Literal, u32)>,
    pub(super) offset: EndOffset,
    cost: f32,
}

/// How many symbols before the end of its sequence a cut starts, with every term at its longest.
#[derive(Clone, Copy, Debug)]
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
#[derive(Debug)]
pub(crate) struct Branch {
    pub(super) cuts: Vec<Cut>,
}

impl Branch {
    pub(crate) fn is_unfiltered(&self) -> bool {
        self.cuts.is_empty()
    }
}

pub(crate) fn required_literals(tree: &Tree, flags: Flags) -> Vec<Branch> {
    let analysis = Analysis {
        limit: PREFIX_LIMITS[0],
        text: &tree.text,
        unicode: flags.unicode,
    };
    branches_of(&tree.alternatives)
        .into_iter()
        .map(|terms| analysis.branch(terms))
        .collect()
}

/// The alternatives, with those of a group that is all of one in its place.
pub(super) fn branches_of(alternatives: &[Sequence]) -> Vec<&Sequence> {
    let branches = alternatives
        .iter()
        .flat_map(|terms| match terms.as_slice() {
            [
                Term {
                    atom: Atom::Group { body, .. },
                    min: 1,
                    max: 1,
                    ..
                },
            ] => branches_of(body),
            _ => vec![terms],
        });
    branches.collect()
}

/// What is known of a part of a pattern.
struct Facts {
    prefixes: Prefixes,
    cuts: Vec<Cut>,
    /// The most symbols that it can match.
    width: u64,
}

impl Facts {
    fn wants(&self, cost: f32) -> bool {
        self.cuts
            .get(MAX_CUTS - 1)
            .is_none_or(|worst| cost < worst.cost)
    }

    fn add(&mut self, cut: Cut) {
        self.cuts.insert(
            self.cuts.partition_point(|known| known.cost <= cut.cost),
            cut,
        );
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

    fn add_prefixes(&mut self, term: &Term) {
        let literals = self.prefixes.literals();
        // A run of whitespace is one symbol, so it can't say at which of its characters the site is.
        if literals
            .iter()
            .any(|literal| *literal == Literal::EMPTY || literal.starts_with_space())
        {
            return;
        }
        let add = |sum, literal: &Literal| {
            Some(sum + (chance(*literal) + COST_OF_A_LITERAL)).filter(|&sum| self.wants(sum))
        };
        if let Some(cost) = literals.iter().try_fold(0.0, add) {
            self.add_here(
                self.prefixes.searchable().literals(),
                cost,
                term.span.start as u32,
            );
        }
    }

    fn update(&mut self, change: impl FnOnce(Prefixes) -> Prefixes) {
        self.prefixes = change(std::mem::take(&mut self.prefixes));
    }
}

#[derive(Clone, Copy)]
struct Analysis<'a> {
    limit: usize,
    text: &'a [u8],
    unicode: bool,
}

impl Analysis<'_> {
    fn branch(&self, terms: &[Term]) -> Branch {
        let mut cuts = self.sequence(terms, Prefixes::unknown(), true).cuts;
        if cuts.first().is_some_and(|cut| cut.cost > TOO_COMMON / 6.0) {
            cuts = Self {
                limit: PREFIX_LIMITS[1],
                ..*self
            }
            .sequence(terms, Prefixes::unknown(), true)
            .cuts;
        }
        cuts.truncate(cuts.partition_point(|cut| cut.cost < TOO_COMMON).max(1));
        // Two letters are in so many words that finding them all costs more than they rule out.
        let is_noise = |literal: Literal| {
            literal.len() <= 2
                && literal.symbols()[..literal.len()]
                    .iter()
                    .all(u8::is_ascii_lowercase)
        };
        let mut rank = 0..;
        cuts.retain(|cut| {
            rank.next() == Some(0) || !cut.literals.iter().any(|literal| is_noise(literal.0))
        });
        Branch { cuts }
    }

    /// Goes from the last term to the first, so that each literal can run on into what follows it.
    fn sequence(&self, terms: &[Term], follow: Prefixes, needs_cuts: bool) -> Facts {
        let mut facts = Facts {
            prefixes: follow,
            cuts: Vec::new(),
            width: 0,
        };
        for (index, term) in terms
            .iter()
            .enumerate()
            .rev()
            .filter(|(_, term)| term.max > 0)
        {
            let needs_cuts = needs_cuts && term.min > 0;
            match &term.atom {
                Atom::Text(range) => {
                    let symbols = self.text[range.clone()]
                        .iter()
                        .map(|&byte| SYMBOLS[usize::from(byte)]);
                    facts.update(|follow| follow.after(&[Literal::new(symbols)], self.limit));
                    facts.width += range.len() as u64;
                    if needs_cuts {
                        facts.add_prefixes(term);
                    }
                }
                Atom::Set(set) => self.run(term, set, (term.min, term.max), &mut facts, needs_cuts),
                Atom::Group { body, .. } => self.group(term, body, &mut facts, needs_cuts),
                Atom::Look {
                    negated: false,
                    body,
                    ..
                } if needs_cuts => {
                    for mut cut in self
                        .alternatives(body, Prefixes::unknown(), true)
                        .cuts
                        .into_iter()
                        .take(1)
                    {
                        cut.literals
                            .iter_mut()
                            .for_each(|literal| literal.1 = ANYWHERE);
                        facts.add(Cut {
                            offset: EndOffset::UNKNOWN,
                            cost: cut.cost * 4.0,
                            ..cut
                        });
                    }
                }
                Atom::Assert(Assertion::WordBoundary) => {
                    let next = terms.get(index + 1);
                    let sites = facts
                        .cuts
                        .iter_mut()
                        .flat_map(|cut| &mut cut.literals)
                        .map(|literal| &mut literal.1);
                    sites
                        .filter(|site| next.is_some_and(|next| starts_at(next, **site)))
                        .for_each(|site| *site |= AT_BOUNDARY);
                }
                Atom::Look { .. } | Atom::Assert(_) => {}
                Atom::Backreference { extent, .. } => {
                    let repeats = (
                        extent.min.saturating_mul(term.min),
                        extent.max.saturating_mul(term.max),
                    );
                    self.run(
                        term,
                        &extent.set,
                        repeats,
                        &mut facts,
                        needs_cuts && repeats.0 > 0,
                    );
                }
            }
        }
        facts
    }

    fn alternatives(&self, alternatives: &[Sequence], follow: Prefixes, needs_cuts: bool) -> Facts {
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
            .flat_map(|facts| facts.prefixes.literals())
            .copied()
            .collect();
        let width = all.iter().map(|facts| facts.width).max().unwrap_or(0);
        let mut joined = Facts {
            prefixes: Prefixes::new(prefixes, self.limit),
            cuts: Vec::new(),
            width,
        };
        if all.iter().all(|facts| !facts.cuts.is_empty()) {
            // A match goes through one alternative, so a cut of the group takes one cut from each.
            for rank in 0..all
                .iter()
                .map(|facts| facts.cuts.len())
                .max()
                .unwrap_or(0)
                .min(2)
            {
                let cuts = all
                    .iter()
                    .map(|facts| &facts.cuts[rank.min(facts.cuts.len() - 1)]);
                joined.add(Cut {
                    literals: cuts
                        .clone()
                        .flat_map(|cut| &cut.literals)
                        .copied()
                        .collect(),
                    offset: EndOffset {
                        least: 0,
                        most: cuts.clone().map(|cut| cut.offset.most).max().unwrap_or(0),
                    },
                    cost: cuts.map(|cut| cut.cost).sum(),
                });
            }
        }
        joined
    }

    fn group(&self, term: &Term, body: &[Sequence], facts: &mut Facts, needs_cuts: bool) {
        const COPIES: u32 = 4;
        let exact = term.max == term.min.max(1) && term.min <= COPIES;
        let mut follow = if exact {
            facts.prefixes.clone()
        } else {
            Prefixes::unknown()
        };
        for _ in 1..term.min.min(COPIES) {
            follow = self.alternatives(body, follow, false).prefixes;
        }
        let first = self.alternatives(body, follow, needs_cuts);
        let (after, width) = (facts.width, repeated(first.width, term.max));
        facts.width += width;
        for cut in first.cuts {
            let offset = EndOffset {
                least: after,
                most: after + width.max(cut.offset.most),
            };
            facts.add(Cut { offset, ..cut });
        }
        facts.update(|follow| {
            if term.min == 0 {
                first.prefixes.or(&follow, self.limit)
            } else {
                first.prefixes
            }
        });
    }

    fn run(
        &self,
        term: &Term,
        set: &CharSet,
        (min, max): (u32, u32),
        facts: &mut Facts,
        needs_cuts: bool,
    ) {
        let (space, spelled) = ([Literal::new([SPACE].into_iter())], self.spellings(set));
        let spellings = if *set == CharSet::SPACE {
            Some(&space[..])
        } else {
            spelled.as_deref()
        };
        let (min, max) = if spellings == Some(&space) {
            (min.min(1), max.min(1))
        } else {
            (min, max)
        };
        facts.width += repeated(
            if self.unicode && !set.wide().is_empty() {
                2
            } else {
                1
            },
            max,
        );
        facts.update(|follow| {
            let Some(spellings) = spellings else {
                return Prefixes::unknown();
            };
            let mut prefixes = match max - min {
                _ if min as usize > MAX_LENGTH => Prefixes::unknown(),
                optional @ 0..=2 => (0..optional).fold(follow, |rest, _| {
                    rest.clone()
                        .after(spellings, self.limit)
                        .or(&rest, self.limit)
                }),
                _ => Prefixes::unknown()
                    .after(spellings, self.limit)
                    .or(&follow, self.limit),
            };
            for _ in 0..(min as usize).min(MAX_LENGTH) {
                prefixes = prefixes.after(spellings, self.limit);
            }
            prefixes
        });
        if !needs_cuts {
            return;
        }
        facts.add_prefixes(term);
        let is_token = |member: u32| member < 0x80 && is_token(SYMBOLS[member as usize]);
        if min as usize >= TOKEN_LENGTH && set.members().all(is_token) {
            facts.add_here(&[Literal::TOKEN], 3e-4, term.span.start as u32);
        } else if set
            .members()
            .take_while(|&member| member < 0x80)
            .all(|member| is_control(member as u8))
            && (spellings.is_none() || facts.wants(1e-5) && set.members().nth(2).is_some())
        {
            let pages = self.pages(set);
            // In a run of whitespace, a symbol can't say at which character the site is.
            let has_spaces = CharSet::SPACE.members().any(|space| set.contains(space));
            let site = if has_spaces {
                ANYWHERE
            } else {
                term.span.start as u32
            };
            facts.add_here(&pages, 1e-5 + 1e-6 * pages.len() as f32, site);
        }
    }

    /// How one member of `set` may read in symbols, unless there are too many ways.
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
        let mut pages = Vec::from_iter((set.ascii() != 0).then_some(Literal::page(0)));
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

/// Whether nothing of `term` comes before `site`.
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

fn repeated(width: u64, max: u32) -> u64 {
    if max == UNBOUNDED {
        FAR
    } else {
        width.saturating_mul(max.into()).min(FAR)
    }
}
