//! Counts of values, in memory that doesn't grow with a scan.

use std::cmp::Reverse;
use std::collections::BTreeMap;

/// A count for each of the first `CAPACITY` distinct values. Later values go uncounted.
pub(super) struct Tally<K, const CAPACITY: usize> {
    counts: BTreeMap<K, usize>,
}

impl<K, const CAPACITY: usize> Default for Tally<K, CAPACITY> {
    fn default() -> Self {
        Self {
            counts: BTreeMap::new(),
        }
    }
}

impl<K: Ord, const CAPACITY: usize> Tally<K, CAPACITY> {
    /// Counts `value`, and returns how often it was counted before.
    pub(super) fn add(&mut self, value: K) -> usize {
        if self.is_full() && !self.counts.contains_key(&value) {
            return 0;
        }
        let count = self.counts.entry(value).or_default();
        *count += 1;
        *count - 1
    }

    /// Whether some values may have gone uncounted.
    pub(super) fn is_full(&self) -> bool {
        self.counts.len() == CAPACITY
    }

    pub(super) fn counts(&self) -> &BTreeMap<K, usize> {
        &self.counts
    }

    pub(super) fn commonest_first(&self) -> Vec<(&K, usize)> {
        let mut counts: Vec<_> = self
            .counts
            .iter()
            .map(|(key, count)| (key, *count))
            .collect();
        counts.sort_by_key(|(_, count)| Reverse(*count));
        counts
    }
}
