//! A hash table from a literal's hash to its id, at four bytes a slot.

#[derive(Debug)]
pub(super) struct Ids {
    /// An id in the bits of `id_mask` and a part of the hash in the rest, or zero.
    slots: Vec<u32>,
    id_mask: u32,
    /// Leaves the bits of a hash that pick its slot.
    shift: u32,
}

impl Ids {
    /// Room for `count` ids, each below `limit`.
    pub(super) fn new(count: usize, limit: usize) -> Self {
        let slots = vec![0; (count + count / 2 + 2).next_power_of_two()];
        Self {
            shift: 64 - slots.len().ilog2(),
            slots,
            id_mask: (limit.next_power_of_two() - 1) as u32,
        }
    }

    /// The slot that holds `hash`, or the empty one where it belongs, and the part of it that a slot keeps.
    #[inline]
    fn slot(&self, hash: u64) -> (usize, u32) {
        let (mask, tag) = (
            self.slots.len() - 1,
            ((hash >> 12) as u32 | 1 << 31) & !self.id_mask,
        );
        let mut index = (hash >> self.shift) as usize;
        while self.slots[index] & !self.id_mask != tag && self.slots[index] != 0 {
            index = (index + 1) & mask;
        }
        (index, tag)
    }

    /// Returns the id of `hash`, which is `new_id` unless it has one.
    pub(super) fn insert(&mut self, hash: u64, new_id: u32) -> u32 {
        let (index, tag) = self.slot(hash);
        if self.slots[index] == 0 {
            self.slots[index] = tag | new_id;
        }
        self.slots[index] & self.id_mask
    }

    #[inline]
    pub(super) fn get(&self, hash: u64) -> Option<u32> {
        let slot = self.slots[self.slot(hash).0];
        (slot != 0).then_some(slot & self.id_mask)
    }

    /// Brings the slots into the cache. With no branch between the reads, their misses overlap.
    pub(super) fn prefetch(&self, hashes: impl Iterator<Item = u64>) {
        std::hint::black_box(hashes.fold(0, |all, hash| {
            all ^ self.slots[(hash >> self.shift) as usize]
        }));
    }
}
