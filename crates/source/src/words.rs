//! Numbers, lists, excerpts and suggestions, as people read them.

use std::borrow::Cow;

use crate::diagnostic::Level;

/// Writes `7970` as `7,970`.
pub fn number(value: usize) -> String {
    match value {
        0..1000 => value.to_string(),
        _ => format!("{},{:03}", number(value / 1000), value % 1000),
    }
}

/// Writes `1 rule` or `2 rules`, for a noun whose plural adds an s.
pub fn count(value: impl TryInto<usize>, noun: &str) -> String {
    let value = value.try_into().unwrap_or(usize::MAX);
    format!(
        "{} {noun}{}",
        number(value),
        if value == 1 { "" } else { "s" }
    )
}

/// The first `limit` items with commas between, and how many more there are.
pub fn list(items: impl IntoIterator<Item = impl AsRef<str>>, limit: usize) -> String {
    let mut items = items.into_iter();
    let shown: Vec<String> = items
        .by_ref()
        .take(limit)
        .map(|item| item.as_ref().to_owned())
        .collect();
    match items.count() {
        0 => shown.join(", "),
        more => format!("{} and {} more", shown.join(", "), number(more)),
    }
}

/// The first `characters` of `text`.
pub fn head(text: &str, characters: usize) -> &str {
    &text[..text
        .char_indices()
        .nth(characters)
        .map_or(text.len(), |(at, _)| at)]
}

/// The first `characters` of `text`, with an ellipsis if there are more.
pub fn abridged(text: &str, characters: usize) -> Cow<'_, str> {
    let start = head(text, characters);
    if start.len() < text.len() {
        format!("{start}…").into()
    } else {
        text.into()
    }
}

/// `text` with each run of white space as one space.
pub fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// The edit distance, in which letter case and `-` for `_` cost nothing.
fn distance(one: &str, other: &str) -> usize {
    let normalise = |text: &str| text.to_lowercase().replace('-', "_");
    strsim::osa_distance(&normalise(one), &normalise(other))
}

/// The word of `known` that is most like `word`, however little.
pub fn nearest<'k>(word: &str, known: impl IntoIterator<Item = &'k str>) -> Option<&'k str> {
    known
        .into_iter()
        .min_by_key(|candidate| distance(word, candidate))
}

/// Suggests the word of `known` that is a typing mistake or two from `word`.
pub fn did_you_mean<'k>(word: &str, known: impl IntoIterator<Item = &'k str>) -> Option<String> {
    let mut close = Vec::new();
    for candidate in known {
        // Short words are all near each other: `cpe` is no mistake for `cve`.
        let max_distance = match word.len().max(candidate.len()) {
            0..=3 => 0,
            4..=7 => 1,
            _ => 2,
        };
        if word.len().abs_diff(candidate.len()) > max_distance {
            continue;
        }
        let distance = distance(word, candidate);
        if distance <= max_distance {
            close.push((distance, candidate));
        }
    }
    let (_, meant) = close.into_iter().min()?;
    Some(format!("did you mean `{meant}`?"))
}

/// `error` or `warning`.
pub fn level(level: Level) -> &'static str {
    match level {
        Level::Error => "error",
        Level::Warning => "warning",
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_are_grouped_and_agree_with_their_nouns() {
        assert_eq!(
            [1, 999, 1_002_030].map(|n| count(n, "rule")),
            ["1 rule", "999 rules", "1,002,030 rules"]
        );
    }

    #[test]
    fn a_long_list_says_what_it_leaves_out() {
        assert_eq!(list(["a", "b"], 2), "a, b");
        assert_eq!(list(["a", "b", "c"], 2), "a, b and 1 more");
    }
}
