//! A map that forgets, so that a long log can't grow it without end.

use std::collections::HashMap;
use std::hash::Hash;

/// The keys that were used last are always remembered, up to this many, and never over twice as many.
pub(super) const REMEMBERED: usize = 1 << 15;

#[derive(Default)]
pub(super) struct Recent<K, V> {
    newer: HashMap<K, V>,
    older: HashMap<K, V>,
}

impl<K: Hash + Eq, V: Default> Recent<K, V> {
    /// The value of `key`, which is the default if it is new or forgotten.
    pub(super) fn recall(&mut self, key: K) -> &mut V {
        if self.newer.len() == REMEMBERED {
            self.older = std::mem::take(&mut self.newer);
        }
        self.newer.entry(key).or_insert_with_key(|key| self.older.remove(key).unwrap_or_default())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_keys_that_have_not_been_used_for_long_are_forgotten() {
        let mut recent = Recent::<usize, bool>::default();
        (0..3 * REMEMBERED + 5).for_each(|key| *recent.recall(key) = true);
        assert!(recent.newer.len() + recent.older.len() <= 2 * REMEMBERED);
        assert_eq!([2 * REMEMBERED + 5, 0].map(|key| *recent.recall(key)), [true, false]);
    }
}
