//! Counts of values, in memory that doesn't grow with a scan.

use std::cmp::Reverse;
use std::collections::BTreeMap;

/// It counts the first `MOST` values that differ.
pub(super) struct Tally<K, const MOST: usize>(BTreeMap<K, usize>);

impl<K, const MOST: usize> Default for Tally<K, MOST> {
    fn default() -> Self {
        Self(BTreeMap::new())
    }
}

impl<K: Ord, const MOST: usize> Tally<K, MOST> {
    /// Returns how often `value` was counted before.
    pub(super) fn add(&mut self, value: K) -> usize {
        if self.is_full() && !self.0.contains_key(&value) {
            return 0;
        }
        let count = self.0.entry(value).or_default();
        std::mem::replace(count, *count + 1)
    }

    /// Whether some values may have gone uncounted.
    pub(super) fn is_full(&self) -> bool {
        self.0.len() == MOST
    }

    pub(super) fn counts(&self) -> &BTreeMap<K, usize> {
        &self.0
    }

    pub(super) fn commonest_first(&self) -> Vec<(&K, usize)> {
        let mut counts = Vec::from_iter(self.0.iter().map(|(value, count)| (value, *count)));
        counts.sort_by_key(|(_, count)| Reverse(*count));
        counts
    }
}
