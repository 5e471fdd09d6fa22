//! Telling that two things are the same, wherever they stand in a file.

use std::collections::{BTreeSet, HashMap};
use std::hash::Hash;

use atrx_logs::{Input, Limits};
use sha2::{Digest, Sha256};

use crate::{Case, Sample};

/// A digest of the texts in a case's payload. Its place, label and notes don't change it.
pub(crate) fn digest(case: &Case) -> String {
    if let Some(log) = &case.log {
        return match Input::reader("", &*log.bytes).contents(Limits::default().record_bytes) {
            Ok(contents) => digest_of(
                contents
                    .text
                    .lines()
                    .map(str::trim)
                    .filter(|line| !line.is_empty()),
            ),
            Err(_) => digest_of([&*log.bytes]),
        };
    }
    let event = case.event();
    let fields = Sample::FIELDS
        .into_iter()
        .chain(["tool_name"])
        .filter_map(|name| event.field(name));
    digest_of(BTreeSet::from_iter(
        fields.chain([case.text()]).filter(|text| !text.is_empty()),
    ))
}

fn digest_of(texts: impl IntoIterator<Item = impl AsRef<[u8]>>) -> String {
    let mut hasher = Sha256::new();
    for text in texts {
        hasher.update((text.as_ref().len() as u64).to_le_bytes());
        hasher.update(text);
    }
    hex::encode(&hasher.finalize()[..8])
}

/// Takes out of both lists the items that share a key, one for one, and returns them as (old, new).
/// An item with no key stays.
pub(super) fn pair_off<T, K: Hash + Eq>(
    old: &mut Vec<T>,
    new: &mut Vec<T>,
    key: impl Fn(&T) -> Option<K>,
) -> Vec<(T, T)> {
    let mut waiting: HashMap<K, Vec<usize>> = HashMap::new();
    for (index, key) in old
        .iter()
        .enumerate()
        .rev()
        .filter_map(|(index, item)| Some((index, key(item)?)))
    {
        waiting.entry(key).or_default().push(index);
    }
    let mut slots: Vec<_> = old.drain(..).map(Some).collect();
    let mut pairs = Vec::new();
    for item in std::mem::take(new) {
        match key(&item).and_then(|key| slots[waiting.get_mut(&key)?.pop()?].take()) {
            Some(partner) => pairs.push((partner, item)),
            None => new.push(item),
        }
    }
    old.extend(slots.into_iter().flatten());
    pairs
}

/// `text` with no regard to indentation or line endings.
pub(super) fn words(text: &str) -> Vec<String> {
    text.split_whitespace().map(str::to_owned).collect()
}
