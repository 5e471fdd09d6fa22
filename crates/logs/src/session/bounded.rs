//! The states of a stream's sessions or groups, in bounded memory.

use fastbloom::BloomFilter;
use lru::LruCache;

/// The most that the states take, besides the one in use.
const MAX_BYTES: usize = 64 << 20;
/// A mistake of the filter makes a scan incomplete for nothing. With so many bits, one is unlikely
/// before half a million states have been dropped.
const FILTER_BITS: usize = 1 << 25;
const FILTER_HASHES: u32 = 12;

pub(super) trait Evictable {
    /// An estimate of the bytes that it takes in memory.
    fn bytes(&self) -> usize;

    /// How many messages it remembers, on which a later finding could rest.
    fn messages(&self) -> usize;

    /// Whether it holds a finding or a secret, and so should be kept longest.
    fn is_notable(&self) -> bool;
}

pub(super) struct Bounded<S> {
    ordinary: Queue<S>,
    notable: Queue<S>,
    /// The keys whose states were dropped. It is made when the first one is.
    dropped: Option<BloomFilter>,
}

/// States with their sizes, in the order of their last use.
struct Queue<S> {
    states: LruCache<u64, (S, usize)>,
    bytes: usize,
}

impl<S> Default for Bounded<S> {
    fn default() -> Self {
        let queue = || Queue {
            states: LruCache::unbounded(),
            bytes: 0,
        };
        Self {
            ordinary: queue(),
            notable: queue(),
            dropped: None,
        }
    }
}

impl<S: Evictable> Bounded<S> {
    pub(super) fn take(&mut self, key: u64) -> Option<S> {
        self.ordinary.take(key).or_else(|| self.notable.take(key))
    }

    pub(super) fn get(&self, key: u64) -> Option<&S> {
        let ordinary = self.ordinary.states.peek(&key);
        let (state, _) = ordinary.or_else(|| self.notable.states.peek(&key))?;
        Some(state)
    }

    pub(super) fn has_dropped(&self, key: u64) -> bool {
        self.dropped
            .as_ref()
            .is_some_and(|keys| keys.contains(&key))
    }

    /// Puts back what was taken, and counts the messages that had to make room for it.
    pub(super) fn put(&mut self, key: u64, state: S, evicted: &mut u64) {
        while self.ordinary.bytes + self.notable.bytes > MAX_BYTES {
            // A flood of attacks must still leave some room for other sessions.
            let queue = if self.ordinary.bytes > MAX_BYTES / 4 {
                &mut self.ordinary
            } else {
                &mut self.notable
            };
            let Some((key, (oldest, bytes))) = queue.states.pop_lru() else {
                break;
            };
            queue.bytes -= bytes;
            if oldest.messages() > 0 {
                *evicted += oldest.messages() as u64;
                let filter = || {
                    BloomFilter::with_num_bits(FILTER_BITS)
                        .seed(&0)
                        .hashes(FILTER_HASHES)
                };
                self.dropped.get_or_insert_with(filter).insert(&key);
            }
        }
        let queue = if state.is_notable() {
            &mut self.notable
        } else {
            &mut self.ordinary
        };
        let bytes = state.bytes();
        queue.bytes += bytes;
        queue.states.put(key, (state, bytes));
    }
}

impl<S> Queue<S> {
    fn take(&mut self, key: u64) -> Option<S> {
        let (state, bytes) = self.states.pop(&key)?;
        self.bytes -= bytes;
        Some(state)
    }
}
