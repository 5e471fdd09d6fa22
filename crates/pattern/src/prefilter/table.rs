//! Finds every occurrence of tens of thousands of short literals.
//!
//! There is one sieve for each length, and a position goes on to the next only if some literal goes on from
//! the symbols so far. Positions are sifted 64 at a time, as the bits of a word, so that the processor can
//! overlap their look-ups. The sieves take milliseconds to build, where an automaton for as many literals
//! takes a large part of a second. Literals are told apart by their hash alone: a collision costs the
//! matcher a try, never a match.

use super::bits::{BLOCK, each_bit, gather};
use super::ids::Ids;
use super::literal::{LENGTHS, Literal};

/// Zeros that must follow the symbols, so that a whole block can be read at any position.
pub(super) const PADDING: usize = BLOCK + 16;

type Block = [u8; PADDING];

/// The hash and position of what may be a short literal, and of what may be a long one.
pub(super) type Hashes = [Vec<(u64, u16)>; 2];

const SHORT: usize = 5;
const ENDS: u8 = 1;
const GOES_ON: u8 = 2;
/// The sieves up to this length are asked at every position, since most would get that far anyway.
const DENSE: usize = 4;

/// The sieves for up to [`DENSE`] symbols have a byte of flags for each hash.
type ShortSieve = Box<[u8; 1 << 16]>;

#[derive(Debug)]
pub(super) struct Table {
    /// Indexed by two symbols. Literals of one symbol set [`GOES_ON`] here, under every second symbol.
    pairs: ShortSieve,
    triples: ShortSieve,
    quads: ShortSieve,
    /// The longer ones share their bytes, two bits for each length, which keeps them in the cache.
    long: Vec<u8>,
    long_shift: u32,
    /// Short literals are few and make most of the occurrences, so they have a table that stays in the cache.
    short_ids: Ids,
    long_ids: Ids,
}

#[inline(always)]
fn word(block: &Block, at: usize, length: usize) -> u64 {
    let bytes = block[at..].first_chunk().copied().unwrap_or_default();
    u64::from_le_bytes(bytes) & u64::MAX >> (64 - 8 * length)
}

#[inline(always)]
fn short_hash(block: &Block, at: usize, length: usize) -> usize {
    let word = word(block, at, length) as u32;
    (if length == 2 {
        word
    } else {
        word.wrapping_mul(0x9E37_79B1) >> (20 - length)
    }) as usize
}

/// Its high bits are the good ones.
#[inline(always)]
fn hash(block: &Block, at: usize, length: usize) -> u64 {
    let tail = if length > 8 {
        word(block, at + 8, length - 8).wrapping_mul(0xD6E8_FEB8_6659_FD93)
    } else {
        0
    };
    (word(block, at, length.min(8)) ^ tail).wrapping_mul(0x9E37_79B9_7F4A_7C15)
}

impl Table {
    /// An empty table with room for `literals`.
    pub(super) fn new(literals: impl Iterator<Item = Literal>) -> Self {
        let count =
            |(all, short), literal: Literal| (all + 1, short + usize::from(literal.len() <= SHORT));
        let (capacity, short_ones): (usize, usize) = literals.fold((0, 0), count);
        let room = capacity.max(64).next_power_of_two();
        let short = || vec![0; 1 << 16].try_into().expect("the lengths are equal");
        Self {
            pairs: short(),
            triples: short(),
            quads: short(),
            long: vec![0; room],
            long_shift: 64 - room.ilog2(),
            short_ids: Ids::new(short_ones, capacity),
            long_ids: Ids::new(capacity - short_ones, capacity),
        }
    }

    /// Returns the literal's id, which is `new_id` unless it has one.
    pub(super) fn insert(&mut self, literal: Literal, new_id: u32) -> u32 {
        let (mut block, whole) = ([0; PADDING], literal.len());
        block[..16].copy_from_slice(&literal.symbols());
        let flag = |length| if length == whole { ENDS } else { GOES_ON };
        match whole {
            1 => (0..256)
                .for_each(|second| self.pairs[second << 8 | usize::from(block[0])] |= GOES_ON),
            2 => self.pairs[short_hash(&block, 0, 2)] |= ENDS,
            3 => self.triples[short_hash(&block, 0, 3)] |= 4 * ENDS,
            _ => self.quads[short_hash(&block, 0, 4)] |= 8 * flag(4),
        }
        for (level, &length) in LENGTHS[DENSE..]
            .iter()
            .enumerate()
            .filter(|level| *level.1 <= whole)
        {
            self.long[(hash(&block, 0, length) >> self.long_shift) as usize] |=
                flag(length) << (2 * level);
        }
        let ids = if whole <= SHORT {
            &mut self.short_ids
        } else {
            &mut self.long_ids
        };
        ids.insert(hash(&block, 0, whole), new_id)
    }

    /// Calls `found` with the id and position of each occurrence in fewer than 65,536 padded symbols.
    /// `hashes` is scratch space.
    pub(super) fn find(
        &self,
        symbols: &[u8],
        hashes: &mut Hashes,
        mut found: impl FnMut(u32, u16),
    ) {
        let count = symbols.len() - PADDING;
        for stretch in (0..count).step_by(16 * BLOCK) {
            for start in (stretch..count.min(stretch + 16 * BLOCK)).step_by(BLOCK) {
                if let Some(block) = symbols[start..].first_chunk() {
                    self.sift(
                        block,
                        start,
                        u64::MAX >> BLOCK.saturating_sub(count - start),
                        hashes,
                    );
                }
            }
            self.long_ids
                .prefetch(hashes[1].iter().map(|entry| entry.0));
            for (ids, hashes) in [&self.short_ids, &self.long_ids]
                .into_iter()
                .zip(&mut *hashes)
            {
                for (hash, at) in hashes.drain(..) {
                    if let Some(id) = ids.get(hash) {
                        found(id, at);
                    }
                }
            }
        }
    }

    /// Adds the hash and position of what may be a literal, at each of the block's `positions`.
    #[inline(never)]
    fn sift(&self, block: &Block, start: usize, positions: u64, hashes: &mut Hashes) {
        let flags: [u8; BLOCK] = std::array::from_fn(|at| {
            let short =
                self.pairs[short_hash(block, at, 2)] | self.triples[short_hash(block, at, 3)];
            short | self.quads[short_hash(block, at, 4)]
        });
        let ending = |hashes: &mut Hashes, bits: u64, length: usize| {
            let hashes = &mut hashes[usize::from(length > SHORT)];
            each_bit(bits & positions, |at| {
                hashes.push((hash(block, at, length), (start + at) as u16))
            });
        };
        ending(hashes, gather(&flags, GOES_ON), 1);
        ending(hashes, gather(&flags, ENDS), 2);
        ending(hashes, gather(&flags, 4 * ENDS), 3);
        ending(hashes, gather(&flags, 8 * ENDS), 4);
        let mut alive = gather(&flags, 8 * GOES_ON);
        alive = self.sift_long::<0>(block, alive, |bits, length| ending(hashes, bits, length));
        alive = self.sift_long::<1>(block, alive, |bits, length| ending(hashes, bits, length));
        alive = self.sift_long::<2>(block, alive, |bits, length| ending(hashes, bits, length));
        self.sift_long::<3>(block, alive, |bits, length| ending(hashes, bits, length));
    }

    /// Gives `ending` the positions at which a literal may end, and returns those at which one may go on.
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
        let (mut flags, length) = ([0; BLOCK], LENGTHS[DENSE + LEVEL]);
        each_bit(alive, |at| {
            flags[at] = self.long[(hash(block, at, length) >> self.long_shift) as usize]
        });
        ending(gather(&flags, ENDS << (2 * LEVEL)), length);
        gather(&flags, GOES_ON << (2 * LEVEL))
    }
}
