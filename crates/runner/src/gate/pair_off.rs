//! Pairing what the base has with what the head has, wherever each stands in its file.

use std::collections::HashMap;
use std::hash::Hash;
use std::mem;

/// Takes out of both lists the items that share a key, one for one, and returns them as (old, new).
/// An item with no key stays.
pub(super) fn pair_off<T, K: Hash + Eq>(
    old: &mut Vec<T>,
    new: &mut Vec<T>,
    key: impl Fn(&T) -> Option<K>,
) -> Vec<(T, T)> {
    // The indices are stored in reverse, so that `pop` gives the earliest.
    let mut indices_by_key: HashMap<K, Vec<usize>> = HashMap::new();
    for (index, item) in old.iter().enumerate().rev() {
        if let Some(key) = key(item) {
            indices_by_key.entry(key).or_default().push(index);
        }
    }
    let mut unpaired: Vec<_> = old.drain(..).map(Some).collect();
    let mut pairs = Vec::new();
    for item in mem::take(new) {
        if let Some(key) = key(&item)
            && let Some(indices) = indices_by_key.get_mut(&key)
            && let Some(index) = indices.pop()
            && let Some(partner) = unpaired[index].take()
        {
            pairs.push((partner, item));
        } else {
            new.push(item);
        }
    }
    old.extend(unpaired.into_iter().flatten());
    pairs
}

/// A key for `text` that indentation and line endings don't change.
pub(super) fn words_key(text: &str) -> Vec<String> {
    text.split_whitespace().map(str::to_owned).collect()
}
