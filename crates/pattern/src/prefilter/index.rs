//! The cuts of many patterns, laid out for the scan.

use std::ops::Range;

use super::literal::{Feature, Literal};
use super::required::{ANYWHERE, Place};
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
    pub(super) place: Place,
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
    members: Vec<Member>,
    /// For each literal, a range of `woken`: the branches whose rarest cut has it.
    woken_starts: Vec<u32>,
    woken: Vec<u32>,
}

impl Index {
    pub(crate) fn new<'a>(patterns: impl Iterator<Item = &'a Pattern> + Clone) -> Self {
        let cuts = patterns.clone().flat_map(|pattern| &pattern.branches).flat_map(|branch| &branch.cuts);
        let capacity = cuts.map(|cut| cut.literals.len()).sum();
        let mut index = Self {
            table: Table::new(capacity),
            literal_count: 0,
            token: UNUSED,
            pages: vec![UNUSED; PAGES],
            branches: Vec::new(),
            unfiltered: Vec::new(),
            cuts: Vec::new(),
            members: Vec::with_capacity(capacity),
            woken_starts: Vec::new(),
            woken: Vec::new(),
        };
        for (pattern, branch) in
            (0..).zip(patterns).flat_map(|(id, p)| p.branches.iter().map(move |b| (id, b)))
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
                index.cuts.push(IndexedCut { members, place: cut.place, anchors });
            }
            if branch.cuts.is_empty() {
                index.unfiltered.push(index.branches.len() as u32);
            }
            index.branches.push(IndexedBranch { pattern, cuts: first_cut..index.cuts.len() as u32 });
        }
        index.link_rarest_cuts();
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

    fn link_rarest_cuts(&mut self) {
        let links = || {
            let rarest =
                (0..).zip(&self.branches).filter_map(|(id, branch)| Some((id, self.cuts(branch).first()?)));
            rarest.flat_map(|(branch, cut)| {
                self.members(cut).iter().map(move |member| (member.0 as usize, branch))
            })
        };
        let mut starts = vec![0; self.literal_count as usize + 1];
        links().for_each(|(literal, _)| starts[literal] += 1);
        (1..starts.len()).for_each(|literal| starts[literal] += starts[literal - 1]);
        let mut woken = vec![0; starts[starts.len() - 1] as usize];
        for (literal, branch) in links() {
            starts[literal] -= 1;
            woken[starts[literal] as usize] = branch;
        }
        (self.woken_starts, self.woken) = (starts, woken);
    }

    pub(super) fn cuts(&self, branch: &IndexedBranch) -> &[IndexedCut] {
        &self.cuts[branch.cuts.start as usize..branch.cuts.end as usize]
    }

    pub(super) fn members(&self, cut: &IndexedCut) -> &[Member] {
        &self.members[cut.members.start as usize..cut.members.end as usize]
    }

    pub(super) fn woken_by(&self, literal: u32) -> &[u32] {
        let literal = literal as usize;
        &self.woken[self.woken_starts[literal] as usize..self.woken_starts[literal + 1] as usize]
    }
}
