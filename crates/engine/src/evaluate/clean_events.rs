//! Remembers the events on which nothing fired. Traffic repeats itself: tools are listed for each
//! session, files are read again, and each request to a model holds all the history.

use std::hash::{BuildHasher, Hash, Hasher, RandomState};
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use crate::event::Event;

const SLOTS: usize = 1 << 15;

/// The hashes have a random key, so no text can be made to pass for another. By chance, one in 2^64
/// does.
#[derive(Debug)]
pub(super) struct CleanEvents {
    key: RandomState,
    slots: Box<[AtomicU64]>,
}

/// The place in the table where an event is remembered.
pub(super) struct Slot<'a> {
    stored: &'a AtomicU64,
    hash: u64,
}

impl CleanEvents {
    pub(super) fn new() -> Self {
        Self {
            key: RandomState::new(),
            slots: (0..SLOTS).map(|_| AtomicU64::new(0)).collect(),
        }
    }

    /// Returns `None` for an event that can't be remembered.
    pub(super) fn slot(&self, event: &Event<'_>) -> Option<Slot<'_>> {
        if !event.is_cacheable() {
            return None;
        }
        let mut hasher = self.key.build_hasher();
        event.hash_texts(&mut hasher);
        let hash = hasher.finish();
        // A second hash picks the slot, so that all bits of the first tell events apart.
        SLOTS.hash(&mut hasher);
        let stored = &self.slots[hasher.finish() as usize % SLOTS];
        Some(Slot { stored, hash })
    }
}

impl Slot<'_> {
    pub(super) fn is_clean(&self) -> bool {
        self.stored.load(Relaxed) == self.hash
    }

    pub(super) fn mark_clean(&self) {
        self.stored.store(self.hash, Relaxed);
    }
}
