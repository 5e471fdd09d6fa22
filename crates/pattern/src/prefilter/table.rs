//! Finds every occurrence of tens of thousands of short literals.
//!
//! A *sieve* is an array of flags that is indexed by a hash of the next few symbols, much as a
//! Bloom filter is. There is one for each length, and a position goes on to the next only if some
//! literal goes on from the symbols so far. Positions are sifted 64 at a time, as the bits of a
//! word, so that the processor can overlap their look-ups. The sieves take milliseconds to build,
//! where an automaton for as many literals takes a large part of a second. Literals are told apart
//! by their hash alone: a collision costs the matcher a try, never a match.
//!
//! The look-ups are scalar. A large pack has a real literal at every fifth position of prose, so
//! the shift-and of Hyperscan's FDR lets twice as many through, and AVX2's gathers are no faster.

use serde::{Deserialize, Serialize};

use super::bits::{BLOCK, each_bit, gather};
use super::literal::{LENGTHS, Literal};

/// Zeros that must follow the symbols, so that a whole block can be read at any position.
pub(super) const PADDING: usize = BLOCK + 16;

type Block = [u8; PADDING];

/// Scratch space for the hash and position of each hit, which is a place that passed the sieves.
/// The first list is for short literals, and the second for long ones.
pub(super) type Hits = [Vec<(u64, u16)>; 2];

/// The most symbols that a short literal has.
const SHORT: usize = 5;

// The flags of the three dense sieves differ, so that one byte can hold the answers of all.
const ENDS_AT_1: u8 = 2;
const ENDS_AT_2: u8 = 1;
const ENDS_AT_3: u8 = 4;
const ENDS_AT_4: u8 = 8;
const LONGER_THAN_4: u8 = 16;

// The longer sieves have these two flags, shifted by two bits for each further length.
const ENDS: u8 = 1;
const GOES_ON: u8 = 2;

/// The sieves up to this length are asked at every position, since most would get that far anyway.
const DENSE: usize = 4;

/// The sieves for up to [`DENSE`] symbols have a byte of flags for each hash.
type DenseSieve = Box<[u8; 1 << 16]>;

fn dense_sieve() -> DenseSieve {
    vec![0; 1 << 16].try_into().expect("the lengths are equal")
}

/// Stores a dense sieve up to its last flag, since a small table uses only the start.
mod without_last_zeros {
    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serializer};

    use super::{DenseSieve, dense_sieve};

    pub(super) fn serialize<S: Serializer>(sieve: &DenseSieve, to: S) -> Result<S::Ok, S::Error> {
        let last = sieve.iter().rposition(|&flags| flags != 0);
        to.serialize_bytes(&sieve[..last.map_or(0, |last| last + 1)])
    }

    pub(super) fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<DenseSieve, D::Error> {
        let saved = <&[u8]>::deserialize(from)?;
        let mut sieve = dense_sieve();
        let start = sieve.get_mut(..saved.len());
        start
            .ok_or_else(|| D::Error::custom("a sieve is too long"))?
            .copy_from_slice(saved);
        Ok(sieve)
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct LiteralTable {
    /// This is indexed by the two symbols themselves. A literal of one symbol sets its flag here
    /// too, under every second symbol.
    #[serde(with = "without_last_zeros")]
    pairs: DenseSieve,
    #[serde(with = "without_last_zeros")]
    triples: DenseSieve,
    #[serde(with = "without_last_zeros")]
    quads: DenseSieve,
    /// A small table uses only the start of those two sieves, which then stays in the cache.
    dense_shift: u32,
    /// The longer sieves share their bytes, two bits for each length, which keeps them in the
    /// cache.
    long: Vec<u8>,
    long_shift: u32,
    /// Short literals are few and make most of the occurrences, so they have a table that stays in
    /// the cache.
    short_ids: IdMap,
    long_ids: IdMap,
}

/// Reads up to eight symbols as one number.
#[inline(always)]
fn word(block: &Block, at: usize, length: usize) -> u64 {
    let bytes = block[at..].first_chunk().copied().unwrap_or_default();
    u64::from_le_bytes(bytes) & u64::MAX >> (64 - 8 * length)
}

/// The hash is multiplicative, so its high bits are the well-mixed ones.
#[inline(always)]
fn hash(block: &Block, at: usize, length: usize) -> u64 {
    let tail = if length > 8 {
        word(block, at + 8, length - 8).wrapping_mul(0xD6E8_FEB8_6659_FD93)
    } else {
        0
    };
    (word(block, at, length.min(8)) ^ tail).wrapping_mul(0x9E37_79B9_7F4A_7C15)
}

impl LiteralTable {
    /// Returns an empty table with room for `literals`.
    pub(super) fn new(literals: impl Iterator<Item = Literal>) -> Self {
        let (capacity, short_ones) = literals.fold((0_usize, 0), |(all, short), literal| {
            (all + 1, short + usize::from(literal.len() <= SHORT))
        });
        let room = capacity.max(64).next_power_of_two();
        Self {
            pairs: dense_sieve(),
            triples: dense_sieve(),
            quads: dense_sieve(),
            dense_shift: 32 - (room.ilog2() + 4).min(16),
            long: vec![0; room],
            long_shift: 64 - room.ilog2(),
            short_ids: IdMap::new(short_ones, capacity),
            long_ids: IdMap::new(capacity - short_ones, capacity),
        }
    }

    #[inline(always)]
    fn dense_hash(&self, block: &Block, at: usize, length: usize) -> usize {
        let word = word(block, at, length) as u32;
        if length == 2 {
            return word as usize;
        }
        let shift = self.dense_shift + (DENSE - length) as u32;
        usize::from((word.wrapping_mul(0x9E37_79B1) >> shift) as u16)
    }

    /// Returns the literal's id, which is `new_id` unless it has one.
    pub(super) fn insert(&mut self, literal: Literal, new_id: u32) -> u32 {
        let whole = literal.len();
        let mut block = [0; PADDING];
        block[..16].copy_from_slice(&literal.symbols());
        let index = self.dense_hash(&block, 0, whole.clamp(2, DENSE));
        match whole {
            1 => {
                for second in 0..256 {
                    self.pairs[second << 8 | index] |= ENDS_AT_1;
                }
            }
            2 => self.pairs[index] |= ENDS_AT_2,
            3 => self.triples[index] |= ENDS_AT_3,
            4 => self.quads[index] |= ENDS_AT_4,
            _ => self.quads[index] |= LONGER_THAN_4,
        }
        for (level, &length) in LENGTHS[DENSE..].iter().enumerate() {
            if length <= whole {
                let flag = if length == whole { ENDS } else { GOES_ON };
                let index = (hash(&block, 0, length) >> self.long_shift) as usize;
                self.long[index] |= flag << (2 * level);
            }
        }
        let ids = if whole <= SHORT {
            &mut self.short_ids
        } else {
            &mut self.long_ids
        };
        ids.insert(hash(&block, 0, whole), new_id)
    }

    /// Calls `found` with the id and position of each occurrence of a literal. There must be fewer
    /// than 65,536 `symbols`, and they must end in [`PADDING`] zeros.
    pub(super) fn find(&self, symbols: &[u8], hits: &mut Hits, mut found: impl FnMut(u32, u16)) {
        let count = symbols.len() - PADDING;
        for stretch in (0..count).step_by(16 * BLOCK) {
            for start in (stretch..count.min(stretch + 16 * BLOCK)).step_by(BLOCK) {
                if let Some(block) = symbols[start..].first_chunk() {
                    let positions = u64::MAX >> BLOCK.saturating_sub(count - start);
                    self.sift(block, start, positions, hits);
                }
            }
            self.long_ids
                .prefetch(hits[1].iter().map(|&(hash, _)| hash));
            for (ids, hits) in [&self.short_ids, &self.long_ids]
                .into_iter()
                .zip(&mut *hits)
            {
                for (hash, at) in hits.drain(..) {
                    if let Some(id) = ids.get(hash) {
                        found(id, at);
                    }
                }
            }
        }
    }

    /// Adds the hits among these `positions` of a block.
    #[inline(never)]
    fn sift(&self, block: &Block, start: usize, positions: u64, hits: &mut Hits) {
        let flags: [u8; BLOCK] = std::array::from_fn(|at| {
            self.pairs[self.dense_hash(block, at, 2)]
                | self.triples[self.dense_hash(block, at, 3)]
                | self.quads[self.dense_hash(block, at, 4)]
        });
        let ending = |hits: &mut Hits, bits: u64, length: usize| {
            let hits = &mut hits[usize::from(length > SHORT)];
            each_bit(bits & positions, |at| {
                hits.push((hash(block, at, length), (start + at) as u16))
            });
        };
        ending(hits, gather(&flags, ENDS_AT_1), 1);
        ending(hits, gather(&flags, ENDS_AT_2), 2);
        ending(hits, gather(&flags, ENDS_AT_3), 3);
        ending(hits, gather(&flags, ENDS_AT_4), 4);
        let mut alive = gather(&flags, LONGER_THAN_4);
        alive = self.sift_long::<0>(block, alive, |bits, length| ending(hits, bits, length));
        alive = self.sift_long::<1>(block, alive, |bits, length| ending(hits, bits, length));
        alive = self.sift_long::<2>(block, alive, |bits, length| ending(hits, bits, length));
        self.sift_long::<3>(block, alive, |bits, length| ending(hits, bits, length));
    }

    /// Gives `ending` the positions at which a literal may end, and returns those at which one may
    /// go on.
    #[inline(always)]
    fn sift_long<const LEVEL: usize>(
        &self,
        block: &Block,
        alive: u64,
        ending: impl FnOnce(u64, usize),
    ) -> u64 {
        if alive == 0 {
            return 0;
        }
        let length = LENGTHS[DENSE + LEVEL];
        let mut flags = [0; BLOCK];
        each_bit(alive, |at| {
            flags[at] = self.long[(hash(block, at, length) >> self.long_shift) as usize]
        });
        ending(gather(&flags, ENDS << (2 * LEVEL)), length);
        gather(&flags, GOES_ON << (2 * LEVEL))
    }
}

/// A hash table from a literal's hash to its id, with linear probing and four bytes for each slot.
#[derive(Debug, Serialize, Deserialize)]
struct IdMap {
    /// A slot is zero if it is empty. Otherwise it has an id in the bits of `id_mask`, and in the
    /// rest a *tag*, which is a part of the hash.
    slots: Vec<u32>,
    id_mask: u32,
    /// Shifting a hash right by this gives the first slot to try.
    shift: u32,
}

impl IdMap {
    /// Returns an empty map with room for `count` ids, each below `limit`.
    fn new(count: usize, limit: usize) -> Self {
        let slots = vec![0; (count + count / 2 + 2).next_power_of_two()];
        Self {
            shift: 64 - slots.len().ilog2(),
            slots,
            id_mask: (limit.next_power_of_two() - 1) as u32,
        }
    }

    /// Returns the slot that holds `hash`, or the empty one where it belongs, and its tag.
    #[inline]
    fn slot(&self, hash: u64) -> (usize, u32) {
        let mask = self.slots.len() - 1;
        // The highest bit keeps a tag from being zero.
        let tag = ((hash >> 12) as u32 | 1 << 31) & !self.id_mask;
        let mut index = (hash >> self.shift) as usize;
        while self.slots[index] & !self.id_mask != tag && self.slots[index] != 0 {
            index = (index + 1) & mask;
        }
        (index, tag)
    }

    /// Returns the id of `hash`, which is `new_id` unless it has one.
    fn insert(&mut self, hash: u64, new_id: u32) -> u32 {
        let (index, tag) = self.slot(hash);
        if self.slots[index] == 0 {
            self.slots[index] = tag | new_id;
        }
        self.slots[index] & self.id_mask
    }

    #[inline]
    fn get(&self, hash: u64) -> Option<u32> {
        let (index, _) = self.slot(hash);
        match self.slots[index] {
            0 => None,
            slot => Some(slot & self.id_mask),
        }
    }

    /// Brings the slots into the cache. With no branch between the reads, their misses overlap.
    fn prefetch(&self, hashes: impl Iterator<Item = u64>) {
        let mut all = 0;
        for hash in hashes {
            all ^= self.slots[(hash >> self.shift) as usize];
        }
        std::hint::black_box(all);
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn the_sieves_find_what_comparing_at_each_position_does() {
        let mut random = fastrand::Rng::with_seed(1);
        for count in [1, 30, 3000] {
            let mut symbols =
                |length| Vec::from_iter((0..length).map(|_| b"ab \xff"[random.usize(..4)]));
            let text = symbols(2500);
            let taken = (0..count).map(|nth| &text[nth * 7 % 2400..][..LENGTHS[(nth + 7) % 8]]);
            let written = Vec::from_iter(BTreeSet::from_iter(taken));
            let literals = written.iter().map(|one| Literal::new(one.iter().copied()));
            let mut table = LiteralTable::new(literals.clone());
            let ids: Vec<_> = literals
                .zip(0..)
                .map(|(one, id)| table.insert(one, id))
                .collect();

            for end in [0, 1, BLOCK, BLOCK + 1, 16 * BLOCK + 3, text.len()] {
                let mut expected = BTreeSet::new();
                for (literal, &id) in written.iter().zip(&ids) {
                    let places = (0..end).filter(|&at| text[at..end].starts_with(literal));
                    expected.extend(places.map(|at| (id, at as u16)));
                }
                let mut found = BTreeSet::new();
                let padded = [&text[..end], &[0; PADDING]].concat();
                table.find(&padded, &mut Hits::default(), |id, at| {
                    assert!(found.insert((id, at)))
                });
                assert_eq!(found, expected, "{count} literals in {end} symbols");
            }
        }
    }
}
