//! State by key, of which the least recently used goes when there is too much.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};

use lru::LruCache;

/// The same in every run, so that results are.
pub(crate) fn hash(value: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::default().hash_one(value)
}

pub(super) trait State {
    /// The limits of one [`Bounded`].
    const MOST: usize;
    const MOST_BYTES: usize;

    /// About what it takes in memory.
    fn bytes(&self) -> usize;

    /// How many messages it remembers.
    fn messages(&self) -> usize;
}

pub(super) struct Bounded<S> {
    states: LruCache<u64, S>,
    bytes: usize,
}

impl<S> Default for Bounded<S> {
    fn default() -> Self {
        Self { states: LruCache::unbounded(), bytes: 0 }
    }
}

impl<S: State> Bounded<S> {
    pub(super) fn take(&mut self, key: u64) -> Option<S> {
        self.states.pop(&key).inspect(|state| self.bytes -= state.bytes())
    }

    /// Puts back what was taken, and counts the messages that had to make room for it.
    pub(super) fn put(&mut self, key: u64, state: S, evicted: &mut u64) {
        self.bytes += state.bytes();
        self.states.put(key, state);
        while (self.states.len() > S::MOST || self.bytes > S::MOST_BYTES)
            && let Some((_, oldest)) = self.states.pop_lru()
        {
            self.bytes -= oldest.bytes();
            *evicted += oldest.messages() as u64;
        }
    }
}
