//! The literals that one window holds, and where.

use super::bits::each_bit;
use super::index::{Index, IndexedCut};

/// Where a literal, or any literal of a cut, is in the window.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Presence {
    /// One bit for each 64th of the window.
    pub(super) blocks: u64,
    pub(super) count: u32,
    /// The latest of a literal's occurrences, from 1.
    latest: u32,
}

/// The literals that a window holds.
#[derive(Debug, Default)]
pub(super) struct Found {
    /// A bit for each literal. Most are absent, and this says so from the nearest cache.
    bits: Vec<u64>,
    /// For each literal that has its bit, its index in `present`.
    slots: Vec<u32>,
    present: Vec<Presence>,
    pub(super) literals: Vec<u32>,
    /// A position, and the occurrence of the same literal before it.
    occurrences: Vec<(u16, u32)>,
    block_shift: u32,
}

impl Found {
    pub(super) fn reset(&mut self, index: &Index, symbols: usize) {
        self.literals
            .drain(..)
            .for_each(|literal| self.bits[literal as usize / 64] = 0);
        self.bits.resize(index.literal_count as usize / 64 + 1, 0);
        self.slots.resize(index.literal_count as usize, 0);
        self.present.clear();
        self.occurrences.clear();
        self.block_shift = symbols.div_ceil(64).next_power_of_two().ilog2();
    }

    #[inline]
    pub(super) fn add(&mut self, literal: u32, at: u16) {
        let (word, bit) = (&mut self.bits[literal as usize / 64], 1 << (literal % 64));
        let slot = &mut self.slots[literal as usize];
        if *word & bit == 0 {
            (*word, *slot) = (*word | bit, self.present.len() as u32);
            self.present.push(Presence::default());
            self.literals.push(literal);
        }
        let presence = &mut self.present[*slot as usize];
        self.occurrences.push((at, presence.latest));
        presence.blocks |= 1 << (at >> self.block_shift);
        presence.count += 1;
        presence.latest = self.occurrences.len() as u32;
    }

    fn has(&self, literal: u32) -> bool {
        self.bits[literal as usize / 64] >> (literal % 64) & 1 == 1
    }

    fn of_literal(&self, literal: u32) -> Option<&Presence> {
        self.has(literal)
            .then(|| &self.present[self.slots[literal as usize] as usize])
    }

    pub(super) fn latest(&self, literal: u32) -> Option<u16> {
        Some(self.occurrences[self.of_literal(literal)?.latest as usize - 1].0)
    }

    pub(super) fn has_any(&self, index: &Index, cut: &IndexedCut) -> bool {
        index.masks(cut).iter().fold(0, |any, &(word, mask)| {
            any | self.bits[word as usize] & mask
        }) != 0
    }

    /// Calls `visit` with each literal of `cut` that is present.
    #[inline]
    pub(super) fn each_of(
        &self,
        index: &Index,
        cut: &IndexedCut,
        mut visit: impl FnMut(u32, &Presence),
    ) {
        for &(word, mask) in index.masks(cut) {
            each_bit(self.bits[word as usize] & mask, |bit| {
                let literal = word * 64 + bit as u32;
                visit(
                    literal,
                    &self.present[self.slots[literal as usize] as usize],
                );
            });
        }
    }

    pub(super) fn of_cut(&self, index: &Index, cut: &IndexedCut) -> Presence {
        let mut all = Presence::default();
        self.each_of(index, cut, |_, one| {
            (all.blocks, all.count) = (all.blocks | one.blocks, all.count + one.count)
        });
        all
    }

    /// Calls `visit` with each of a literal's occurrences that is in one of `blocks`, from last to first.
    #[inline]
    pub(super) fn each_within(&self, presence: &Presence, blocks: u64, mut visit: impl FnMut(u16)) {
        let mut next = presence.latest;
        while next != 0 {
            let at;
            (at, next) = self.occurrences[next as usize - 1];
            if blocks >> (at >> self.block_shift) & 1 == 1 {
                visit(at);
            }
        }
    }

    /// The blocks from so many symbols `before` one of `blocks` to so many `after` it.
    pub(super) fn around(&self, blocks: u64, before: u64, after: u64) -> u64 {
        let spread = |mut blocks: u64, symbols: u64, shift: fn(u64, u32) -> u64| {
            let mut left =
                ((symbols + (1 << self.block_shift) - 1) >> self.block_shift).min(63) as u32;
            for stride in [1, 2, 4, 8, 16, 32] {
                blocks |= shift(blocks, stride.min(left));
                left = left.saturating_sub(stride);
            }
            blocks
        };
        spread(blocks, before, u64::wrapping_shr) | spread(blocks, after, u64::wrapping_shl)
    }
}
