//! Remembers the events on which nothing fired. Traffic repeats itself: tools are listed for each session, files
//! are read again, and each request to a model holds all the history.

use std::hash::{BuildHasher, Hash, Hasher, RandomState};
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use crate::Event;

const SLOTS: usize = 1 << 15;

/// The hashes have a random key, so no text can be made to pass for another. By chance, one in 2^64 does.
#[derive(Debug)]
pub(super) struct CleanEvents {
    key: RandomState,
    slots: Box<[AtomicU64]>,
}

/// Where an event is remembered, and as what.
pub(super) struct Slot<'q>(&'q AtomicU64, u64);

impl CleanEvents {
    pub(super) fn new() -> Self {
        Self {
            key: RandomState::new(),
            slots: (0..SLOTS).map(|_| AtomicU64::new(0)).collect(),
        }
    }

    pub(super) fn slot(&self, event: &Event<'_>) -> Option<Slot<'_>> {
        let mut hasher = self.key.build_hasher();
        event.hash_texts(&mut hasher)?;
        let hash = hasher.finish();
        // A second hash picks the slot, so that all bits of the first tell events apart.
        SLOTS.hash(&mut hasher);
        Some(Slot(&self.slots[hasher.finish() as usize % SLOTS], hash))
    }
}

impl Slot<'_> {
    pub(super) fn is_known(&self) -> bool {
        self.0.load(Relaxed) == self.1
    }

    pub(super) fn remember(&self) {
        self.0.store(self.1, Relaxed);
    }
}
