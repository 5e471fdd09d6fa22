//! The cuts of many patterns, laid out for the scan.

use std::collections::{BTreeSet, HashSet};
use std::ops::Range;

use super::crowd::{CROWD, Marks};
use super::literal::{Feature, Literal};
use super::required::{ANYWHERE, EndOffset};
use super::table::Table;
use crate::Pattern;

pub(super) const PAGES: usize = 1 << 12;
/// Stands for a feature that no pattern asks for.
pub(super) const UNUSED: u32 = u32::MAX;

#[derive(Debug)]
pub(super) struct IndexedBranch {
    pub(super) pattern: u32,
    pub(super) cuts: Range<u32>,
}

#[derive(Debug)]
pub(super) struct IndexedCut {
    members: Range<u32>,
    masks: Range<u32>,
    pub(super) offset: EndOffset,
    /// Whether each of its literals has a site.
    pub(super) anchors: bool,
}

/// A literal's id and its site.
pub(super) type Member = (u32, u32);

#[derive(Debug)]
pub(crate) struct Index {
    pub(super) table: Table,
    pub(super) literal_count: u32,
    pub(super) token: u32,
    pub(super) pages: Vec<u32>,
    pub(super) branches: Vec<IndexedBranch>,
    /// Branches with no cut.
    pub(super) unfiltered: Vec<u32>,
    cuts: Vec<IndexedCut>,
    /// Sorted within each cut.
    members: Vec<Member>,
    /// Each cut's literals again, as words of a bit set with their indices. A cut's ids are mostly neighbours.
    masks: Vec<(u32, u64)>,
    /// For each literal, a range of `triggered`: the branches whose rarest cut has it.
    triggered_starts: Vec<u32>,
    triggered: Vec<u32>,
    /// A bit for each literal that is in a rarest cut.
    triggers: Vec<u64>,
    /// The branches that are in no range of `triggered`, since they are found by their marks.
    pub(super) marks: Marks,
    /// The literals of their rarest cuts, in order.
    crowded: Vec<u32>,
}

impl Index {
    /// Each pattern comes with the id that its anchors will have.
    pub(crate) fn new<'a>(patterns: impl Iterator<Item = (u32, &'a Pattern)> + Clone) -> Self {
        let cuts = patterns
            .clone()
            .flat_map(|(_, pattern)| &pattern.branches)
            .flat_map(|branch| &branch.cuts);
        let literals = cuts.flat_map(|cut| &cut.literals).map(|literal| literal.0);
        let mut index = Self {
            table: Table::new(literals),
            literal_count: 0,
            token: UNUSED,
            pages: vec![UNUSED; PAGES],
            branches: Vec::new(),
            unfiltered: Vec::new(),
            cuts: Vec::new(),
            members: Vec::new(),
            masks: Vec::new(),
            triggered_starts: Vec::new(),
            triggered: Vec::new(),
            triggers: Vec::new(),
            marks: Marks::default(),
            crowded: Vec::new(),
        };
        for (pattern, branch) in patterns
            .clone()
            .flat_map(|(id, p)| p.branches.iter().map(move |b| (id, b)))
        {
            let first_cut = index.cuts.len() as u32;
            for cut in &branch.cuts {
                let first_member = index.members.len() as u32;
                for &(literal, site) in &cut.literals {
                    let id = index.id(literal);
                    index.members.push((id, site));
                }
                let anchors = cut.literals.iter().all(|literal| literal.1 != ANYWHERE);
                let members = first_member..index.members.len() as u32;
                let (own, first_mask) = (
                    &mut index.members[first_member as usize..],
                    index.masks.len() as u32,
                );
                own.sort_unstable();
                index
                    .masks
                    .extend(own.chunk_by(|a, b| a.0 / 64 == b.0 / 64).map(|near| {
                        (
                            near[0].0 / 64,
                            near.iter()
                                .fold(0, |bits, member| bits | 1 << (member.0 % 64)),
                        )
                    }));
                let masks = first_mask..index.masks.len() as u32;
                index.cuts.push(IndexedCut {
                    members,
                    masks,
                    offset: cut.offset,
                    anchors,
                });
            }
            if branch.cuts.is_empty() {
                index.unfiltered.push(index.branches.len() as u32);
            }
            index.branches.push(IndexedBranch {
                pattern,
                cuts: first_cut..index.cuts.len() as u32,
            });
        }
        index.link_rarest_cuts(&HashSet::new());
        let all = patterns.flat_map(|(_, pattern)| {
            (0..pattern.branches.len()).map(move |place| (pattern, place))
        });
        let in_crowds = (0..).zip(all).filter(|(branch, _)| {
            index
                .triggers_of(*branch)
                .any(|literal| index.triggered_by(literal).len() >= CROWD)
        });
        index.marks = Marks::new(&Vec::from_iter(
            in_crowds.map(|(id, (pattern, place))| (id, pattern, place)),
        ));
        let marked = HashSet::from_iter(index.marks.branches());
        if !marked.is_empty() {
            index.crowded = Vec::from_iter(BTreeSet::from_iter(
                marked.iter().flat_map(|&id| index.triggers_of(id)),
            ));
            index.link_rarest_cuts(&marked);
        }
        index
    }

    fn id(&mut self, literal: Literal) -> u32 {
        let new = self.literal_count;
        let claim = |slot: &mut u32| {
            *slot = new.min(*slot);
            *slot
        };
        let id = match literal.feature() {
            Feature::Symbols => self.table.insert(literal, new),
            Feature::Token => claim(&mut self.token),
            Feature::Page(page) => claim(&mut self.pages[usize::from(page)]),
        };
        self.literal_count += u32::from(id == new);
        id
    }

    /// The literals of a branch's rarest cut.
    fn triggers_of(&self, branch: u32) -> impl Iterator<Item = u32> {
        let rarest = self.cuts(&self.branches[branch as usize]).first();
        rarest
            .into_iter()
            .flat_map(|cut| self.members(cut))
            .map(|member| member.0)
    }

    fn link_rarest_cuts(&mut self, marked: &HashSet<u32>) {
        let links = || {
            let branches =
                (0..self.branches.len() as u32).filter(|branch| !marked.contains(branch));
            branches.flat_map(|branch| {
                self.triggers_of(branch)
                    .map(move |literal| (literal as usize, branch))
            })
        };
        let mut starts = vec![0; self.literal_count as usize + 1];
        links().for_each(|(literal, _)| starts[literal] += 1);
        (1..starts.len()).for_each(|literal| starts[literal] += starts[literal - 1]);
        let mut triggered = vec![0; starts[starts.len() - 1] as usize];
        let mut triggers = vec![0; starts.len() / 64 + 1];
        let triggering = links()
            .map(|link| link.0)
            .chain(self.crowded.iter().map(|&literal| literal as usize));
        triggering.for_each(|literal| triggers[literal / 64] |= 1 << (literal % 64));
        for (literal, branch) in links() {
            starts[literal] -= 1;
            triggered[starts[literal] as usize] = branch;
        }
        (self.triggered_starts, self.triggered, self.triggers) = (starts, triggered, triggers);
    }

    pub(super) fn cuts(&self, branch: &IndexedBranch) -> &[IndexedCut] {
        &self.cuts[branch.cuts.start as usize..branch.cuts.end as usize]
    }

    pub(super) fn members(&self, cut: &IndexedCut) -> &[Member] {
        &self.members[cut.members.start as usize..cut.members.end as usize]
    }

    pub(super) fn masks(&self, cut: &IndexedCut) -> &[(u32, u64)] {
        &self.masks[cut.masks.start as usize..cut.masks.end as usize]
    }

    /// The sites at which a literal of `cut` starts.
    pub(super) fn sites(&self, cut: &IndexedCut, literal: u32) -> impl Iterator<Item = u32> {
        let members = self.members(cut);
        let own = members[members.partition_point(|member| member.0 < literal)..].iter();
        own.take_while(move |member| member.0 == literal)
            .map(|member| member.1)
    }

    pub(super) fn is_trigger(&self, literal: u32) -> bool {
        self.triggers[literal as usize / 64] >> (literal % 64) & 1 == 1
    }

    /// Whether a branch that is found by its mark has this literal in its rarest cut.
    pub(super) fn is_crowded(&self, literal: u32) -> bool {
        self.crowded.binary_search(&literal).is_ok()
    }

    pub(super) fn triggered_by(&self, literal: u32) -> &[u32] {
        let literal = literal as usize;
        &self.triggered
            [self.triggered_starts[literal] as usize..self.triggered_starts[literal + 1] as usize]
    }
}
