//! The literals that one window holds, and where.
//!
//! The scan asks three things, each in more detail and less often than the one before: whether a
//! literal is there at all, roughly where it is, and exactly where. A bit for each literal answers
//! the first. For the second the window is divided into up to 64 *zones*, so that a literal's
//! places fit in one word and nearness is a few shifts. For the third, each literal has a linked
//! list of its occurrences.

use super::bits::each_bit;
use super::index::{Index, IndexedCut, Mask};

/// Where a literal, or any literal of a cut, is in the window.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Presence {
    /// A bit for each zone that has an occurrence.
    pub(super) zones: u64,
    pub(super) count: u32,
    /// The head of a literal's list: an index into [`Occurrences::nodes`] plus one, or 0 for none.
    latest: u32,
}

#[derive(Clone, Copy, Debug)]
struct Node {
    /// The index in the window of the occurrence's first symbol.
    at: u16,
    /// The occurrence of the same literal before it, numbered as in [`Presence::latest`].
    previous: u32,
}

#[derive(Debug, Default)]
pub(super) struct Occurrences {
    /// A bit for each literal. Most are absent, and this says so from the nearest cache.
    bits: Vec<u64>,
    /// For each literal that has its bit, its index in `present`.
    slots: Vec<u32>,
    present: Vec<Presence>,
    /// The literals that have their bit.
    pub(super) literals: Vec<u32>,
    nodes: Vec<Node>,
    /// Shifting a symbol's index right by this gives its zone.
    zone_shift: u32,
}

impl Occurrences {
    /// Forgets the last window, and prepares for one of this many `symbols`.
    pub(super) fn reset(&mut self, index: &Index, symbols: usize) {
        for literal in self.literals.drain(..) {
            self.bits[literal as usize / 64] = 0;
        }
        self.bits.resize(index.literal_count as usize / 64 + 1, 0);
        self.slots.resize(index.literal_count as usize, 0);
        self.present.clear();
        self.nodes.clear();
        self.zone_shift = symbols.div_ceil(64).next_power_of_two().ilog2();
    }

    #[inline]
    pub(super) fn add(&mut self, literal: u32, at: u16) {
        let word = &mut self.bits[literal as usize / 64];
        let bit = 1 << (literal % 64);
        let slot = &mut self.slots[literal as usize];
        if *word & bit == 0 {
            *word |= bit;
            *slot = self.present.len() as u32;
            self.present.push(Presence::default());
            self.literals.push(literal);
        }
        let presence = &mut self.present[*slot as usize];
        self.nodes.push(Node {
            at,
            previous: presence.latest,
        });
        presence.zones |= 1 << (at >> self.zone_shift);
        presence.count += 1;
        presence.latest = self.nodes.len() as u32;
    }

    fn has(&self, literal: u32) -> bool {
        self.bits[literal as usize / 64] >> (literal % 64) & 1 == 1
    }

    /// The literal must be present, since the slots of the others are stale.
    fn of_literal(&self, literal: u32) -> &Presence {
        &self.present[self.slots[literal as usize] as usize]
    }

    /// Returns where the occurrence of `literal` that was added last is.
    pub(super) fn latest(&self, literal: u32) -> Option<u16> {
        if !self.has(literal) {
            return None;
        }
        Some(self.nodes[self.of_literal(literal).latest as usize - 1].at)
    }

    pub(super) fn has_any(&self, index: &Index, cut: &IndexedCut) -> bool {
        // A cut has few masks, so reading them all is cheaper than a branch on each.
        let mut present = 0;
        for mask in index.masks(cut) {
            present |= self.bits[mask.word as usize] & mask.bits;
        }
        present != 0
    }

    /// Calls `visit` with each literal of `cut` that is present.
    #[inline]
    pub(super) fn each_of(
        &self,
        index: &Index,
        cut: &IndexedCut,
        mut visit: impl FnMut(u32, &Presence),
    ) {
        for &Mask { word, bits } in index.masks(cut) {
            each_bit(self.bits[word as usize] & bits, |bit| {
                let literal = word * 64 + bit as u32;
                visit(literal, self.of_literal(literal));
            });
        }
    }

    pub(super) fn of_cut(&self, index: &Index, cut: &IndexedCut) -> Presence {
        let mut all = Presence::default();
        self.each_of(index, cut, |_, one| {
            all.zones |= one.zones;
            all.count += one.count;
        });
        all
    }

    /// Calls `visit` with each of a literal's occurrences that is in one of `zones`, from last to
    /// first.
    #[inline]
    pub(super) fn each_within(&self, presence: &Presence, zones: u64, mut visit: impl FnMut(u16)) {
        let mut next = presence.latest;
        while next != 0 {
            let Node { at, previous } = self.nodes[next as usize - 1];
            next = previous;
            if zones >> (at >> self.zone_shift) & 1 == 1 {
                visit(at);
            }
        }
    }

    /// Widens `zones` by this many symbols `before` each of them, and this many `after`.
    pub(super) fn around(&self, zones: u64, before: u64, after: u64) -> u64 {
        let spread = |mut zones: u64, symbols: u64, shift: fn(u64, u32) -> u64| {
            let whole_zones = (symbols + (1 << self.zone_shift) - 1) >> self.zone_shift;
            let mut left = whole_zones.min(63) as u32;
            for stride in [1, 2, 4, 8, 16, 32] {
                zones |= shift(zones, stride.min(left));
                left = left.saturating_sub(stride);
            }
            zones
        };
        spread(zones, before, u64::wrapping_shr) | spread(zones, after, u64::wrapping_shl)
    }
}
