//! Which known word a misspelt one was meant to be.

/// The word of `known` that is a slip or two from `word`, if there is one. Case and `-` for `_` cost nothing.
pub(super) fn nearest<'k>(word: &str, known: impl IntoIterator<Item = &'k str>) -> Option<&'k str> {
    let plain = |text: &str| text.to_lowercase().replace('-', "_");
    let word = plain(word);
    let close = known.into_iter().filter_map(|candidate| {
        // Short words are all near each other: `cpe` is no slip for `cve`.
        let most = match word.len().max(candidate.len()) {
            0..=3 => 0,
            4..=7 => 1,
            _ => 2,
        };
        (word.len().abs_diff(candidate.len()) <= most)
            .then(|| (strsim::osa_distance(&word, &plain(candidate)), candidate))
            .filter(|(distance, _)| *distance <= most)
    });
    close.min().map(|(_, candidate)| candidate)
}
