//! How much is remembered of one session or group. `docs/reference/limits.md` states each limit.

use std::num::NonZeroUsize;

use foldhash::fast::RandomState;
use lru::LruCache;

#[derive(Clone, Copy)]
pub(crate) struct Capacity {
    /// The most bytes that one session's texts, or one group, may take.
    pub(super) bytes: u64,
    /// How much of those texts is held in memory, and not in a temporary file.
    pub(super) text_memory_bytes: usize,
    /// The most keys in one [`Recent`].
    pub(super) keys: NonZeroUsize,
}

impl Capacity {
    /// These are far above real use, since a scan of files is to forget nothing.
    pub(super) const FILES: Self = Self {
        bytes: 4 << 30,
        text_memory_bytes: 4 << 20,
        keys: NonZeroUsize::new(1 << 23).unwrap(),
    };

    /// A stream may never end, and its texts need no disk.
    pub(super) const STREAM: Self = Self {
        bytes: 64 << 20,
        text_memory_bytes: usize::MAX,
        keys: NonZeroUsize::new(1 << 16).unwrap(),
    };

    pub(super) fn is_passed_by(self, bytes: usize) -> bool {
        bytes as u64 > self.bytes
    }
}

/// Small values by key. Past its capacity, it drops the one that was used least recently.
pub(super) struct Recent<V>(LruCache<u64, V, RandomState>);

impl<V> Recent<V> {
    pub(super) fn new(capacity: Capacity) -> Self {
        let mut cache = LruCache::unbounded_with_hasher(RandomState::default());
        cache.resize(capacity.keys);
        Self(cache)
    }

    /// The value of `key`, which is the default if the key is new or forgotten.
    pub(super) fn entry(&mut self, key: u64) -> &mut V
    where
        V: Default,
    {
        self.0.get_or_insert_mut(key, V::default)
    }

    pub(super) fn get(&self, key: u64) -> Option<&V> {
        self.0.peek(&key)
    }

    pub(super) fn insert(&mut self, key: u64, value: V) {
        self.0.put(key, value);
    }

    pub(super) fn remove(&mut self, key: u64) {
        self.0.pop(&key);
    }

    pub(super) fn len(&self) -> usize {
        self.0.len()
    }

    pub(super) fn is_full(&self) -> bool {
        self.0.len() == self.0.cap().get()
    }

    /// An estimate, with room for the names that a value may own.
    pub(super) fn bytes(&self) -> usize {
        self.0.len() * (128 + size_of::<V>())
    }
}
