//! The cuts of many patterns, laid out for the scan.
//!
//! Each distinct literal gets an id, and branches, cuts and their members lie in flat arrays. A
//! literal of a branch's rarest cut *triggers* that branch. The scan goes from the literals in a
//! text to the branches that they trigger, so it never looks at the others.

use std::collections::{BTreeSet, HashSet};
use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::crowd::{CROWD, CrowdBranch, NgramIndex};
use super::literal::{Literal, LiteralKind};
use super::required::{ANYWHERE, Branch, Cut, EndOffset};
use super::table::LiteralTable;
use crate::syntax::Flags;

/// How many values [`page`](super::symbol::page) has.
const PAGES: usize = 1 << 12;
/// Stands for the id of a token or a page that no pattern asks for.
pub(super) const UNUSED: u32 = u32::MAX;

/// A pattern to be indexed.
pub(crate) struct Entry<'a> {
    /// The number that its anchors will have.
    pub(crate) id: u32,
    pub(crate) source: &'a str,
    pub(crate) flags: Flags,
    pub(crate) branches: &'a [Branch],
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct IndexedBranch {
    pub(super) pattern: u32,
    cuts: Range<u32>,
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct IndexedCut {
    members: Range<u32>,
    masks: Range<u32>,
    pub(super) offset: EndOffset,
    /// Whether each of its literals has a site, so that its occurrences can serve as anchors.
    pub(super) has_sites: bool,
}

/// A literal of a cut, by its id, and the site at which it starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) struct Member {
    pub(super) literal: u32,
    site: u32,
}

/// One word of a bit set of literal ids.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Mask {
    pub(super) word: u32,
    pub(super) bits: u64,
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct Index {
    pub(super) table: LiteralTable,
    pub(super) literal_count: u32,
    /// The id of [`Literal::TOKEN`].
    pub(super) token: u32,
    /// The id of each [`Literal::page`]. It is empty if no pattern asks for any.
    pub(super) pages: Vec<u32>,
    pub(super) branches: Vec<IndexedBranch>,
    /// The branches with no cut.
    pub(super) unfiltered: Vec<u32>,
    cuts: Vec<IndexedCut>,
    /// The members of each cut are sorted.
    members: Vec<Member>,
    /// Each cut's literals again, as a bit set. A cut's ids are mostly neighbours, so it takes few
    /// words.
    masks: Vec<Mask>,
    /// For each literal, where the branches that it triggers start in `triggered`.
    triggered_starts: Vec<u32>,
    triggered: Vec<u32>,
    /// A bit for each literal that is in a rarest cut.
    triggers: Vec<u64>,
    /// The branches that are found by their n-grams. They are left out of `triggered`.
    pub(super) ngrams: NgramIndex,
    /// The literals of those branches' rarest cuts, in order.
    crowded: Vec<u32>,
}

impl Index {
    pub(crate) fn new<'a>(entries: impl Iterator<Item = Entry<'a>> + Clone) -> Self {
        let literals = entries
            .clone()
            .flat_map(|entry| entry.branches)
            .flat_map(|branch| &branch.cuts)
            .flat_map(|cut| &cut.literals)
            .map(|&(literal, _)| literal);
        let mut index = Self {
            table: LiteralTable::new(literals),
            literal_count: 0,
            token: UNUSED,
            pages: Vec::new(),
            branches: Vec::new(),
            unfiltered: Vec::new(),
            cuts: Vec::new(),
            members: Vec::new(),
            masks: Vec::new(),
            triggered_starts: Vec::new(),
            triggered: Vec::new(),
            triggers: Vec::new(),
            ngrams: NgramIndex::default(),
            crowded: Vec::new(),
        };
        for entry in entries.clone() {
            for branch in entry.branches {
                index.add_branch(entry.id, branch);
            }
        }
        index.link_triggers(&HashSet::new());
        index.key_crowds(entries);
        index
    }

    fn add_branch(&mut self, pattern: u32, branch: &Branch) {
        let first_cut = self.cuts.len() as u32;
        for cut in &branch.cuts {
            self.add_cut(cut);
        }
        if branch.is_unfiltered() {
            self.unfiltered.push(self.branches.len() as u32);
        }
        self.branches.push(IndexedBranch {
            pattern,
            cuts: first_cut..self.cuts.len() as u32,
        });
    }

    fn add_cut(&mut self, cut: &Cut) {
        let first_member = self.members.len();
        for &(literal, site) in &cut.literals {
            let literal = self.intern(literal);
            self.members.push(Member { literal, site });
        }
        let members = &mut self.members[first_member..];
        members.sort_unstable();

        let first_mask = self.masks.len();
        for neighbours in members.chunk_by(|a, b| a.literal / 64 == b.literal / 64) {
            let mut bits = 0;
            for member in neighbours {
                bits |= 1 << (member.literal % 64);
            }
            self.masks.push(Mask {
                word: neighbours[0].literal / 64,
                bits,
            });
        }
        self.cuts.push(IndexedCut {
            members: first_member as u32..self.members.len() as u32,
            masks: first_mask as u32..self.masks.len() as u32,
            offset: cut.offset,
            has_sites: cut.literals.iter().all(|&(_, site)| site != ANYWHERE),
        });
    }

    /// Returns the id of `literal`, giving it the next one if it is new.
    fn intern(&mut self, literal: Literal) -> u32 {
        let new_id = self.literal_count;
        let claim = |slot: &mut u32| {
            if *slot == UNUSED {
                *slot = new_id;
            }
            *slot
        };
        let id = match literal.kind() {
            LiteralKind::Symbols => self.table.insert(literal, new_id),
            LiteralKind::Token => claim(&mut self.token),
            LiteralKind::Page(page) => {
                self.pages.resize(PAGES, UNUSED);
                claim(&mut self.pages[usize::from(page)])
            }
        };
        if id == new_id {
            self.literal_count += 1;
        }
        id
    }

    /// Returns the literals of a branch's rarest cut.
    fn triggers_of(&self, branch: u32) -> impl Iterator<Item = u32> {
        let members = match self.cuts(branch).first() {
            Some(rarest) => self.members(rarest),
            None => &[],
        };
        members.iter().map(|member| member.literal)
    }

    /// Lists the branches that each literal triggers, with a counting sort.
    fn link_triggers(&mut self, left_out: &HashSet<u32>) {
        let branches = (0..self.branches.len() as u32).filter(|branch| !left_out.contains(branch));
        let mut starts = vec![0; self.literal_count as usize + 1];
        for branch in branches.clone() {
            for literal in self.triggers_of(branch) {
                starts[literal as usize] += 1;
            }
        }
        for literal in 1..starts.len() {
            starts[literal] += starts[literal - 1];
        }

        let mut triggered = vec![0; starts[starts.len() - 1] as usize];
        let mut triggers = vec![0; starts.len() / 64 + 1];
        let mut set_trigger = |literal: u32| triggers[literal as usize / 64] |= 1 << (literal % 64);
        for branch in branches {
            for literal in self.triggers_of(branch) {
                set_trigger(literal);
                let start = &mut starts[literal as usize];
                *start -= 1;
                triggered[*start as usize] = branch;
            }
        }
        for &literal in &self.crowded {
            set_trigger(literal);
        }
        self.triggered_starts = starts;
        self.triggered = triggered;
        self.triggers = triggers;
    }

    /// Moves the branches of each [crowd](super::crowd) from `triggered` to `ngrams`, where they
    /// have a rare n-gram.
    fn key_crowds<'a>(&mut self, entries: impl Iterator<Item = Entry<'a>>) {
        let mut crowd = Vec::new();
        let mut id = 0;
        for entry in entries {
            for place in 0..entry.branches.len() {
                let mut triggers = self.triggers_of(id);
                if triggers.any(|literal| self.triggered_by(literal).len() >= CROWD) {
                    crowd.push(CrowdBranch {
                        id,
                        source: entry.source,
                        flags: entry.flags,
                        place,
                    });
                }
                id += 1;
            }
        }
        self.ngrams = NgramIndex::new(&crowd);
        let keyed: HashSet<u32> = self.ngrams.branches().collect();
        if keyed.is_empty() {
            return;
        }
        let crowded: BTreeSet<u32> = keyed.iter().flat_map(|&id| self.triggers_of(id)).collect();
        self.crowded = crowded.into_iter().collect();
        self.link_triggers(&keyed);
    }

    /// Returns the cuts of a branch, rarest first.
    pub(super) fn cuts(&self, branch: u32) -> &[IndexedCut] {
        let cuts = &self.branches[branch as usize].cuts;
        &self.cuts[cuts.start as usize..cuts.end as usize]
    }

    pub(super) fn members(&self, cut: &IndexedCut) -> &[Member] {
        &self.members[cut.members.start as usize..cut.members.end as usize]
    }

    pub(super) fn masks(&self, cut: &IndexedCut) -> &[Mask] {
        &self.masks[cut.masks.start as usize..cut.masks.end as usize]
    }

    /// Returns the sites at which a literal of `cut` starts.
    pub(super) fn sites(&self, cut: &IndexedCut, literal: u32) -> impl Iterator<Item = u32> {
        let members = self.members(cut);
        let first = members.partition_point(|member| member.literal < literal);
        members[first..]
            .iter()
            .take_while(move |member| member.literal == literal)
            .map(|member| member.site)
    }

    pub(super) fn is_trigger(&self, literal: u32) -> bool {
        self.triggers[literal as usize / 64] >> (literal % 64) & 1 == 1
    }

    /// Whether a branch that is found by its n-grams has this literal in its rarest cut.
    pub(super) fn is_crowded(&self, literal: u32) -> bool {
        self.crowded.binary_search(&literal).is_ok()
    }

    pub(super) fn triggered_by(&self, literal: u32) -> &[u32] {
        let start = self.triggered_starts[literal as usize];
        let end = self.triggered_starts[literal as usize + 1];
        &self.triggered[start as usize..end as usize]
    }
}
