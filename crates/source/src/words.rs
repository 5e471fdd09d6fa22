//! Numbers, lists, excerpts and suggestions, as people read them.

use std::borrow::Cow;

use crate::Level;

/// `7970` as `7,970`.
pub fn number(value: usize) -> String {
    match value {
        0..1000 => value.to_string(),
        _ => format!("{},{:03}", number(value / 1000), value % 1000),
    }
}

/// `1 rule` or `2 rules`, for a noun whose plural adds an s.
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

/// [`head`], with an ellipsis if there is more.
pub fn abridged(text: &str, characters: usize) -> Cow<'_, str> {
    match head(text, characters) {
        start if start.len() < text.len() => format!("{start}…").into(),
        whole => whole.into(),
    }
}

/// `text` with each run of white space as one space.
pub fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Case and `-` for `_` cost nothing.
fn distance(one: &str, other: &str) -> usize {
    let [one, other] = [one, other].map(|text| text.to_lowercase().replace('-', "_"));
    strsim::osa_distance(&one, &other)
}

/// The word of `known` that is most like `word`, however little.
pub fn nearest<'k>(word: &str, known: impl IntoIterator<Item = &'k str>) -> Option<&'k str> {
    known
        .into_iter()
        .min_by_key(|candidate| distance(word, candidate))
}

/// Suggests the word of `known` that is a slip or two from `word`.
pub fn did_you_mean<'k>(word: &str, known: impl IntoIterator<Item = &'k str>) -> Option<String> {
    let close = known.into_iter().filter_map(|candidate| {
        // Short words are all near each other: `cpe` is no slip for `cve`.
        let most = match word.len().max(candidate.len()) {
            0..=3 => 0,
            4..=7 => 1,
            _ => 2,
        };
        (word.len().abs_diff(candidate.len()) <= most)
            .then(|| (distance(word, candidate), candidate))
            .filter(|(distance, _)| *distance <= most)
    });
    close
        .min()
        .map(|(_, meant)| format!("did you mean `{meant}`?"))
}

/// `error` or `warning`.
pub fn level(level: Level) -> &'static str {
    if level == Level::Error {
        "error"
    } else {
        "warning"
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
