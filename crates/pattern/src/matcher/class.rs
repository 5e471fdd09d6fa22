//! Character classes, in the form in which the matcher tests them.
//!
//! A [`Text`](crate::text::Text) has one byte for each unit, and many units above ASCII share a
//! byte. So a class is tested on that byte first, and the real character is decoded only when the
//! byte leaves the answer open.

use crate::syntax::CharSet;
use crate::text::stand_in;

/// A set of the bytes that a text is made of. The first two words are ASCII, and the last two are
/// the stand-ins for wider units.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct ByteSet(pub(super) [u64; 4]);

impl ByteSet {
    pub(super) const ALL: Self = Self([u64::MAX; 4]);

    /// Returns the bytes that may stand for a member of `set`.
    pub(super) fn of(set: &CharSet) -> Self {
        let mut bytes = Self([set.ascii() as u64, (set.ascii() >> 64) as u64, 0, 0]);
        for &(first, last) in set.wide() {
            if last - first > 32 || last > 0xFFFF {
                bytes.0[2..].fill(u64::MAX);
                break;
            }
            for unit in first..last + 1 {
                bytes.add(stand_in(unit as u16));
            }
        }
        bytes
    }

    pub(super) fn contains(&self, byte: u8) -> bool {
        self.0[usize::from(byte >> 6)] >> (byte & 63) & 1 == 1
    }

    pub(super) fn add(&mut self, byte: u8) {
        self.0[usize::from(byte >> 6)] |= 1 << (byte & 63);
    }

    pub(super) fn add_set(&mut self, other: &Self) {
        for (word, other) in self.0.iter_mut().zip(other.0) {
            *word |= other;
        }
    }
}

#[derive(Debug)]
pub(super) struct Class {
    /// The bytes that may stand for a member. This is exact for ASCII.
    pub(super) possible: ByteSet,
    /// The bytes that stand only for members. For the other possible ones, `set` decides.
    pub(super) certain: ByteSet,
    pub(super) set: CharSet,
    pub(super) is_everything: bool,
    /// Whether one member can take two units.
    pub(super) has_pairs: bool,
}

impl Class {
    pub(super) fn new(set: &CharSet, unicode: bool) -> Self {
        let possible = ByteSet::of(set);
        let has_all_wide = set.wide() == CharSet::ANY.wide();
        let stand_ins = if has_all_wide { u64::MAX } else { 0 };
        Self {
            possible,
            certain: ByteSet([possible.0[0], possible.0[1], stand_ins, stand_ins]),
            set: set.clone(),
            is_everything: *set == CharSet::ANY,
            has_pairs: unicode && set.wide().last().is_some_and(|&(_, last)| last > 0xFFFF),
        }
    }
}
