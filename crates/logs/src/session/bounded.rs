//! Maps that evict their least recently used values, so that memory stays bounded.

use std::num::NonZeroUsize;

use lru::LruCache;

/// Small values by key. It holds a fixed number, so that a long log can't grow it without end.
pub(super) struct Recent<V>(LruCache<u64, V>);

impl<V> Default for Recent<V> {
    fn default() -> Self {
        const MAX_KEYS: NonZeroUsize = NonZeroUsize::new(1 << 16).unwrap();
        Self(LruCache::sparse(MAX_KEYS))
    }
}

impl<V: Default> Recent<V> {
    /// The value of `key`, which is the default if the key is new or forgotten.
    pub(super) fn entry(&mut self, key: u64) -> &mut V {
        self.0.get_or_insert_mut(key, V::default)
    }

    pub(super) fn contains(&self, key: u64) -> bool {
        self.0.contains(&key)
    }

    pub(super) fn remove(&mut self, key: u64) {
        self.0.pop(&key);
    }
}

/// A value of a [`Bounded`], whose loss a scan must count.
pub(super) trait Evictable {
    /// The most values in one [`Bounded`].
    const MAX_KEYS: usize;
    /// The most bytes that those values take between them.
    const MAX_BYTES: usize;

    /// An estimate of the bytes that it takes in memory.
    fn bytes(&self) -> usize;

    /// How many messages it remembers.
    fn messages(&self) -> usize;
}

/// Large values by key, within limits on their number and their bytes.
pub(super) struct Bounded<S> {
    states: LruCache<u64, S>,
    bytes: usize,
}

impl<S> Default for Bounded<S> {
    fn default() -> Self {
        Self {
            states: LruCache::unbounded(),
            bytes: 0,
        }
    }
}

impl<S: Evictable> Bounded<S> {
    pub(super) fn take(&mut self, key: u64) -> Option<S> {
        let state = self.states.pop(&key)?;
        self.bytes -= state.bytes();
        Some(state)
    }

    /// Puts back what was taken, and counts the messages that had to make room for it.
    pub(super) fn put(&mut self, key: u64, state: S, evicted: &mut u64) {
        self.bytes += state.bytes();
        self.states.put(key, state);
        while (self.states.len() > S::MAX_KEYS || self.bytes > S::MAX_BYTES)
            && let Some((_, oldest)) = self.states.pop_lru()
        {
            self.bytes -= oldest.bytes();
            *evicted += oldest.messages() as u64;
        }
    }
}
