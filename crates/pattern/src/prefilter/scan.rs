//! Turns the literals in a text into the places from which the matcher has to start.

use super::index::{Index, IndexedCut, UNUSED};
use super::required::{ANYWHERE, MAX_CUTS};
use super::symbol::{SPACE, SYMBOLS, TOKEN_LENGTH, is_token, page};
use super::table::PADDING;
use crate::text::Text;

/// A long text is read in windows of this many symbols, so that the scan's memory stays in the cache.
const WINDOW: usize = 1 << 15;
/// Cuts that are this near to the rarest one share a window with it, as windows overlap by twice as much.
const NEAR: u64 = 1_000;
const OVERLAP: usize = 2 * (NEAR as usize + TOKEN_LENGTH);
/// Anchors are handed over to be settled when there are this many, or one for each 32 units if that is more.
/// That bounds their memory, and also the number of batches, each of which may read to the end of the text.
const BATCH: usize = 1 << 16;

/// The site of an anchor that has been followed to the end of its pattern.
pub(crate) const END: u32 = ANYWHERE - 1;

/// A match of `pattern` may pass its `site` at the positions `first..=last`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Anchor {
    pub(crate) pattern: u32,
    pub(crate) first: u32,
    pub(crate) last: u32,
    /// [`ANYWHERE`] if the pattern has to be tried at every position.
    pub(crate) site: u32,
    pub(crate) branch: u32,
}

impl Anchor {
    pub(crate) fn anywhere(pattern: u32) -> Self {
        Self { pattern, first: 0, last: 0, site: ANYWHERE, branch: 0 }
    }
}

/// Where a literal, or any literal of a cut, is in the window.
#[derive(Clone, Copy, Debug, Default)]
struct Presence {
    /// One bit for each 64th of the window.
    blocks: u64,
    count: u32,
    /// The latest of a literal's occurrences, from 1.
    latest: u32,
}

/// The literals that a window holds.
#[derive(Debug, Default)]
struct Found {
    /// For each literal, its index in `present`; zero, which is nowhere, for most.
    slots: Vec<u32>,
    present: Vec<Presence>,
    literals: Vec<u32>,
    /// A position, and the occurrence of the same literal before it.
    occurrences: Vec<(u16, u32)>,
    block_shift: u32,
}

impl Found {
    fn reset(&mut self, index: &Index, symbols: usize) {
        self.literals.drain(..).for_each(|literal| self.slots[literal as usize] = 0);
        self.slots.resize(index.literal_count as usize, 0);
        self.present.clear();
        self.present.push(Presence::default());
        self.occurrences.clear();
        self.block_shift = symbols.div_ceil(64).next_power_of_two().ilog2();
    }

    #[inline]
    fn add(&mut self, literal: u32, at: u16) {
        let slot = &mut self.slots[literal as usize];
        if *slot == 0 {
            *slot = self.present.len() as u32;
            self.present.push(Presence::default());
            self.literals.push(literal);
        }
        let presence = &mut self.present[*slot as usize];
        self.occurrences.push((at, presence.latest));
        presence.blocks |= 1 << (at >> self.block_shift);
        presence.count += 1;
        presence.latest = self.occurrences.len() as u32;
    }

    fn of_literal(&self, literal: u32) -> &Presence {
        &self.present[self.slots[literal as usize] as usize]
    }

    fn latest(&self, literal: u32) -> Option<u16> {
        Some(self.occurrences[self.of_literal(literal).latest.checked_sub(1)? as usize].0)
    }

    fn of_cut(&self, index: &Index, cut: &IndexedCut) -> Presence {
        let each = index.members(cut).iter().map(|member| self.of_literal(member.0));
        each.fold(Presence::default(), |a, b| Presence {
            blocks: a.blocks | b.blocks,
            count: a.count + b.count,
            ..a
        })
    }

    /// The blocks that are within `distance` symbols of one of `blocks`.
    fn around(&self, mut blocks: u64, distance: u64) -> u64 {
        let (mut left, mut stride) = (distance.div_ceil(1 << self.block_shift).min(64), 1);
        while left > 0 {
            let step = stride.min(left);
            blocks |= blocks << step | blocks >> step;
            (left, stride) = (left - step, stride * 2);
        }
        blocks
    }
}

/// One thread's memory for scanning with one index.
#[derive(Debug, Default)]
pub(crate) struct Scanner {
    symbols: Vec<u8>,
    /// The position in the text of each symbol.
    positions: Vec<u32>,
    hashes: Vec<(u64, u16)>,
    found: Found,
    /// The window in which each branch was last looked at.
    looked_at: Vec<u64>,
    window: u64,
}

impl Scanner {
    /// The anchors in `text`, sorted by pattern and then by position. In a long text, `settle` is given
    /// one pattern's anchors at a time, and returns fewer that stand for the same matches.
    pub(crate) fn scan(
        &mut self,
        index: &Index,
        text: &Text<'_>,
        mut settle: impl FnMut(&[Anchor]) -> Vec<Anchor>,
    ) -> Vec<Anchor> {
        let mut settled = Vec::new();
        let mut anchors: Vec<_> = index.unfiltered.iter().map(|&branch| anywhere(index, branch)).collect();
        self.looked_at.resize(index.branches.len(), 0);
        self.symbols.clear();
        self.positions.clear();
        let mut read = self.read_window(text.bytes(), 0);
        let is_whole = read == text.len_utf16();
        let mut ever_found = vec![false; if is_whole { 0 } else { index.literal_count as usize }];
        loop {
            self.find_literals(index, text, read);
            self.anchor_woken_branches(index, is_whole, &mut anchors);
            if !is_whole {
                self.found.literals.iter().for_each(|&literal| ever_found[literal as usize] = true);
            }
            if read == text.len_utf16() {
                break;
            }
            if anchors.len() > BATCH.max(text.len_utf16() / 32) {
                sort(&mut anchors);
                settled.extend(anchors.chunk_by(|a, b| a.pattern == b.pattern).flat_map(&mut settle));
                anchors.clear();
            }
            self.symbols.drain(..WINDOW - OVERLAP);
            self.positions.drain(..WINDOW - OVERLAP);
            read = self.read_window(text.bytes(), read);
        }
        if !is_whole {
            let is_there = |cut| index.members(cut).iter().any(|member| ever_found[member.0 as usize]);
            let mut possible = vec![None; index.branches.len()];
            anchors.retain(|anchor| {
                let branch = anchor.branch as usize;
                *possible[branch]
                    .get_or_insert_with(|| index.cuts(&index.branches[branch]).iter().all(is_there))
            });
        }
        anchors.append(&mut settled);
        sort(&mut anchors);
        anchors
    }

    /// Fills the window from `bytes[read..]`, and returns how far that got.
    fn read_window(&mut self, bytes: &[u8], mut read: usize) -> usize {
        let mut count = self.symbols.len();
        let room = WINDOW.min(count + bytes.len() - read);
        let mut after_space = self.symbols.last() == Some(&SPACE);
        self.symbols.resize(room, 0);
        self.positions.resize(room, 0);
        let (symbols, positions) = (&mut self.symbols[..room], &mut self.positions[..room]);
        while count < room && read < bytes.len() {
            let symbol = SYMBOLS[usize::from(bytes[read])];
            (symbols[count], positions[count]) = (symbol, read as u32);
            count += usize::from(!(after_space & (symbol == SPACE)));
            after_space = symbol == SPACE;
            read += 1;
        }
        self.symbols.truncate(count);
        self.positions.truncate(count);
        read
    }

    fn find_literals(&mut self, index: &Index, text: &Text<'_>, read: usize) {
        let count = self.symbols.len();
        self.found.reset(index, count);
        self.symbols.resize(count + PADDING, 0);
        index.table.find(&self.symbols, &mut self.hashes, |literal, at| self.found.add(literal, at));
        self.symbols.truncate(count);
        if index.token != UNUSED {
            self.find_tokens(index.token);
        }
        self.find_pages(index, text, read);
    }

    fn find_pages(&mut self, index: &Index, text: &Text<'_>, end: usize) {
        let (first, mut at) = (self.positions.first().map_or(0, |&first| first as usize), 0);
        for (position, unit) in text.wide_units(first).take_while(|wide| wide.0 < end) {
            let literal = index.pages[usize::from(page(unit))];
            if literal != UNUSED {
                // A symbol takes at least one position, which bounds the search.
                let reach = self.positions.len().min(at + position + 1 - self.positions[at] as usize);
                let symbol =
                    at + self.positions[at + 1..reach].partition_point(|&start| start as usize <= position);
                // A long run of wide spaces is one symbol, and needs one occurrence.
                if self.found.latest(literal) != Some(symbol as u16) {
                    self.found.add(literal, symbol as u16);
                }
                at = symbol;
            }
        }
    }

    fn find_tokens(&mut self, literal: u32) {
        let mut at = 0;
        while let Some(stretch) = self.symbols.get(at..at + TOKEN_LENGTH) {
            if let Some(other) = stretch.iter().rposition(|&symbol| !is_token(symbol)) {
                at += other + 1;
                continue;
            }
            let length = self.symbols[at..].iter().take_while(|&&symbol| is_token(symbol)).count();
            (at..=at + length - TOKEN_LENGTH).for_each(|start| self.found.add(literal, start as u16));
            at += length;
        }
    }

    fn anchor_woken_branches(&mut self, index: &Index, is_whole: bool, anchors: &mut Vec<Anchor>) {
        self.window += 1;
        for &branch in self.found.literals.iter().flat_map(|&literal| index.woken_by(literal)) {
            let looked_at = &mut self.looked_at[branch as usize];
            if std::mem::replace(looked_at, self.window) != self.window {
                self.anchor(index, branch, is_whole, anchors);
            }
        }
    }

    fn anchor(&self, index: &Index, branch: u32, is_whole: bool, anchors: &mut Vec<Anchor>) {
        let cuts = index.cuts(&index.branches[branch as usize]);
        let mut usable = [None; MAX_CUTS];
        for (rank, cut) in cuts.iter().enumerate().rev() {
            if is_whole || rank == 0 || cut.place.distance(cuts[0].place) <= NEAR {
                let presence = self.found.of_cut(index, cut);
                if presence.count == 0 {
                    return;
                }
                usable[rank] = Some((cut, presence));
            }
        }
        let usable = usable.iter().flatten();
        let rarest = usable.clone().filter(|(cut, _)| cut.anchors).min_by_key(|(_, presence)| presence.count);
        let Some((rarest, _)) = rarest else {
            return anchors.push(anywhere(index, branch));
        };
        let near = usable
            .map(|(cut, presence)| self.found.around(presence.blocks, cut.place.distance(rarest.place)));
        let allowed = near.fold(u64::MAX, |a, b| a & b);
        if allowed == 0 {
            return;
        }
        let template = anywhere(index, branch);
        for &(literal, site) in index.members(rarest) {
            let presence = self.found.of_literal(literal);
            let mut next = if presence.blocks & allowed == 0 { 0 } else { presence.latest };
            while next != 0 {
                let at;
                (at, next) = self.found.occurrences[next as usize - 1];
                if allowed >> (at >> self.found.block_shift) & 1 == 0 {
                    continue;
                }
                let position = self.positions[usize::from(at)];
                match anchors.last_mut() {
                    Some(later)
                        if (later.branch, later.site, later.first) == (branch, site, position + 1) =>
                    {
                        later.first = position;
                    }
                    _ => anchors.push(Anchor { first: position, last: position, site, ..template }),
                }
            }
        }
    }
}

fn sort(anchors: &mut [Anchor]) {
    anchors.sort_unstable_by_key(|anchor| u64::from(anchor.pattern) << 32 | u64::from(anchor.first));
}

fn anywhere(index: &Index, branch: u32) -> Anchor {
    Anchor { branch, ..Anchor::anywhere(index.branches[branch as usize].pattern) }
}
