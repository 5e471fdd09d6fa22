//! Remembers recent answers of yes or no, such as whether nothing fired on an event. Traffic repeats
//! itself: tools are listed for each session, files are read again, and calls have the same names.

use std::hash::{BuildHasher, DefaultHasher, Hash, Hasher, RandomState};
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

const SLOTS: usize = 1 << 15;

/// The hashes have a random key, so no question can be made to pass for another. By chance, one in
/// 2^63 does.
#[derive(Debug)]
pub(super) struct Memo {
    key: RandomState,
    /// Each has a question's hash, with the answer in place of its lowest bit.
    slots: Box<[AtomicU64]>,
}

/// The place in the table where one question is remembered.
pub(super) struct Slot<'a> {
    stored: &'a AtomicU64,
    hash: u64,
}

impl Memo {
    pub(super) fn new() -> Self {
        Self {
            key: RandomState::new(),
            slots: (0..SLOTS).map(|_| AtomicU64::new(0)).collect(),
        }
    }

    /// `ask` must hash all that the answer depends on.
    pub(super) fn slot(&self, ask: impl FnOnce(&mut DefaultHasher)) -> Slot<'_> {
        let mut hasher = self.key.build_hasher();
        ask(&mut hasher);
        let hash = hasher.finish() & !1;
        // A second hash picks the slot, so that all bits of the first tell questions apart.
        SLOTS.hash(&mut hasher);
        let stored = &self.slots[hasher.finish() as usize % SLOTS];
        Slot { stored, hash }
    }
}

impl Slot<'_> {
    pub(super) fn get(&self) -> Option<bool> {
        let stored = self.stored.load(Relaxed);
        (stored & !1 == self.hash).then_some(stored & 1 == 1)
    }

    pub(super) fn set(&self, answer: bool) {
        self.stored.store(self.hash | u64::from(answer), Relaxed);
    }
}
