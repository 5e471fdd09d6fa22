//! State by key, of which the least recently used goes when there is too much.

use std::num::NonZeroUsize;

use lru::LruCache;

/// Small values by key. It holds a fixed number, so that a long log can't grow it without end.
pub(super) struct Recent<V>(LruCache<u64, V>);

impl<V> Default for Recent<V> {
    fn default() -> Self {
        const KEYS: NonZeroUsize = NonZeroUsize::new(1 << 16).unwrap();
        Self(LruCache::sparse(KEYS))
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
pub(super) trait State {
    /// The most values in one [`Bounded`].
    const MOST: usize;
    /// The most that they take between them.
    const MOST_BYTES: usize;

    /// About what it takes in memory.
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

impl<S: State> Bounded<S> {
    pub(super) fn take(&mut self, key: u64) -> Option<S> {
        self.states
            .pop(&key)
            .inspect(|state| self.bytes -= state.bytes())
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
