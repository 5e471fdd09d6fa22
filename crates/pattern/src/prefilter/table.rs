//! Finds every occurrence of tens of thousands of short literals.
//!
//! There is one sieve for each length. A position goes on to the next sieve only if some literal goes on
//! from the symbols so far. The loops have no branch that depends on the text, and the sieves take a
//! millisecond or two to build, where an automaton for as many literals takes a large part of a second.
//! Literals are told apart by their hash alone: a collision costs the matcher a try, never a match.

use super::literal::{LENGTHS, Literal};

/// Zeros that must follow the symbols, so that 16 can be read at any position.
pub(super) const PADDING: usize = 16;

const ENDS: u8 = 1;
const GOES_ON: u8 = 2;

#[derive(Debug)]
struct Sieve {
    flags: Vec<u8>,
    shift: u32,
}

#[derive(Clone, Copy, Debug, Default)]
struct Slot {
    /// Zero in an empty slot.
    tag: u32,
    id: u32,
}

#[derive(Debug)]
pub(super) struct Table {
    sieves: [Sieve; LENGTHS.len()],
    slots: Vec<Slot>,
}

/// Lists of positions, kept between texts.
#[derive(Debug, Default)]
pub(super) struct Buffers {
    alive: Vec<u16>,
    ended: Vec<u16>,
}

#[inline(always)]
fn hash(symbols: &[u8], at: usize, length: usize) -> u64 {
    let word = |at: usize, length: usize| {
        let bytes = symbols[at..at + 8].try_into().unwrap_or_default();
        u64::from_le_bytes(bytes) & u64::MAX >> (64 - 8 * length)
    };
    let head = word(at, length.min(8)).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    if length <= 8 {
        head
    } else {
        (head.rotate_left(29) ^ word(at + 8, length - 8)).wrapping_mul(0xD6E8_FEB8_6659_FD93)
    }
}

fn tag(hash: u64) -> u32 {
    (hash >> 12) as u32 | 1
}

impl Table {
    /// An empty table with room for `capacity` literals.
    pub(super) fn new(capacity: usize) -> Self {
        let room = capacity.max(64).next_power_of_two();
        let sieves = LENGTHS.map(|length| {
            let size = (room * 2).min(1 << (5 * length + 5).min(24));
            Sieve { flags: vec![0; size], shift: 64 - size.ilog2() }
        });
        Self { sieves, slots: vec![Slot::default(); if capacity * 4 > room * 3 { room * 2 } else { room }] }
    }

    /// The slot that holds `hash`, or the empty one where it belongs.
    #[inline]
    fn slot(&self, hash: u64) -> usize {
        let mut index = (hash >> (64 - self.slots.len().ilog2())) as usize;
        while self.slots[index].tag != 0 && self.slots[index].tag != tag(hash) {
            index = (index + 1) & (self.slots.len() - 1);
        }
        index
    }

    /// Returns the literal's id, which is `new_id` unless it has one.
    pub(super) fn insert(&mut self, literal: Literal, new_id: u32) -> u32 {
        let (symbols, whole) = (literal.symbols(), literal.len());
        for (sieve, length) in self.sieves.iter_mut().zip(LENGTHS).take_while(|level| level.1 <= whole) {
            let index = (hash(&symbols, 0, length) >> sieve.shift) as usize;
            sieve.flags[index] |= if length == whole { ENDS } else { GOES_ON };
        }
        let hash = hash(&symbols, 0, whole);
        let index = self.slot(hash);
        if self.slots[index].tag == 0 {
            self.slots[index] = Slot { tag: tag(hash), id: new_id };
        }
        self.slots[index].id
    }

    /// Calls `found` with the id and position of each occurrence in fewer than 65,536 padded symbols.
    pub(super) fn find(&self, symbols: &[u8], buffers: &mut Buffers, mut found: impl FnMut(u32, u16)) {
        let mut count = symbols.len() - PADDING;
        buffers.alive.clear();
        buffers.alive.extend(0..count as u16);
        buffers.ended.resize(buffers.ended.len().max(count), 0);
        for (sieve, length) in self.sieves.iter().zip(LENGTHS) {
            let (alive, ended) = (&mut buffers.alive[..count], &mut buffers.ended[..count]);
            let (mut kept, mut ends) = (0, 0);
            for index in 0..count {
                let at = alive[index];
                let flags = sieve.flags[(hash(symbols, at.into(), length) >> sieve.shift) as usize];
                (alive[kept], ended[ends]) = (at, at);
                kept += usize::from(flags >> 1);
                ends += usize::from(flags & ENDS);
            }
            count = kept;
            for &at in &ended[..ends] {
                let slot = self.slots[self.slot(hash(symbols, at.into(), length))];
                if slot.tag != 0 {
                    found(slot.id, at);
                }
            }
        }
    }
}
