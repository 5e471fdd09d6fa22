//! Numbers, lists and names, as people read them.

use atrx_engine::Level;

/// `7970` as `7,970`.
pub(crate) fn number(value: usize) -> String {
    match value {
        0..1000 => value.to_string(),
        _ => format!("{},{:03}", number(value / 1000), value % 1000),
    }
}

/// `1 rule` or `2 rules`, for a noun whose plural adds an s.
pub(crate) fn count(value: usize, noun: &str) -> String {
    format!("{} {noun}{}", number(value), if value == 1 { "" } else { "s" })
}

/// [`count`], for a total of a scan.
pub(crate) fn total(value: u64, noun: &str) -> String {
    count(usize::try_from(value).unwrap_or(usize::MAX), noun)
}

/// The first `limit` items with commas between, and how many more there are.
pub(crate) fn list(items: impl IntoIterator<Item = impl AsRef<str>>, limit: usize) -> String {
    let mut items = items.into_iter();
    let shown: Vec<String> = items.by_ref().take(limit).map(|item| item.as_ref().to_owned()).collect();
    match items.count() {
        0 => shown.join(", "),
        more => format!("{} and {} more", shown.join(", "), number(more)),
    }
}

/// Two lower-case digits for each byte.
pub(crate) fn hexadecimal(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

pub(crate) fn level(level: Level) -> &'static str {
    if level == Level::Error { "error" } else { "warning" }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_are_grouped_and_agree_with_their_nouns() {
        assert_eq!([1, 999, 1_002_030].map(|n| count(n, "rule")), ["1 rule", "999 rules", "1,002,030 rules"]);
    }

    #[test]
    fn a_long_list_says_what_it_leaves_out() {
        assert_eq!(list(["a", "b"], 2), "a, b");
        assert_eq!(list(["a", "b", "c"], 2), "a, b and 1 more");
    }
}
