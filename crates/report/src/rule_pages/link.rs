//! Where a page may point: to a rule's page, or to a reference on the web.

use atrx_engine::Rule;
use sha2::{Digest, Sha256};

use crate::html::text::HtmlText;

const MAX_STEM: usize = 40;

/// The file name of a rule's page. It depends on the id alone, so links outlive changes to the
/// pack.
///
/// An id in the usual form is used as it is. Any other is cut down to safe characters and gains a
/// digest, which keeps it apart from the rest even on a disk that ignores case.
pub(super) fn page_name(id: &str) -> String {
    let is_usual = |c: char| c.is_ascii_uppercase() || c.is_ascii_digit() || c == '-';
    if id.starts_with("ATR-") && id.len() <= MAX_STEM && id.chars().all(is_usual) {
        return format!("{id}.html");
    }
    let words: Vec<_> = id
        .split(|c: char| !c.is_ascii_alphanumeric())
        .filter(|word| !word.is_empty())
        .collect();
    let stem: String = words.join("-").chars().take(MAX_STEM).collect();
    let digest = hex::encode(&Sha256::digest(id)[..12]);
    format!("{stem}_{digest}.html")
}

pub(super) struct RuleLink<'a> {
    pub(super) rule: &'a Rule,
    pub(super) page: String,
}

impl<'a> RuleLink<'a> {
    pub(super) fn new(rule: &'a Rule) -> Self {
        Self {
            rule,
            page: page_name(&rule.id),
        }
    }

    pub(super) fn all(rules: &[&'a Rule]) -> Vec<Self> {
        rules.iter().map(|rule| Self::new(rule)).collect()
    }
}

/// A reference, which is a link if it starts with a web address.
pub(super) struct Reference {
    pub(super) address: Option<String>,
    /// What follows the address, or else the whole reference.
    pub(super) rest: HtmlText,
}

impl Reference {
    pub(super) fn new(written: &str) -> Self {
        let written = written.trim_ascii();
        let (first, rest) = written.split_at(written.find(' ').unwrap_or(written.len()));
        if is_web_address(first) {
            Self {
                address: Some(first.into()),
                rest: HtmlText::new(rest),
            }
        } else {
            Self {
                address: None,
                rest: HtmlText::new(written),
            }
        }
    }
}

/// An address must be plain ASCII with no user name, so that the host that a reader sees is the one
/// that the browser visits.
fn is_web_address(text: &str) -> bool {
    let Some((scheme, rest)) = text.split_once("://") else {
        return false;
    };
    let host = rest.split(['/', '?', '#']).next().unwrap_or_default();
    matches!(scheme.to_ascii_lowercase().as_str(), "http" | "https")
        && !host.is_empty()
        && !host.contains('@')
        && text
            .chars()
            .all(|c| c.is_ascii_graphic() && !"\"<>\\`".contains(c))
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn page_names_are_plain_and_distinct_whatever_the_case() {
        let long = "ATR-".repeat(200);
        let ids = [
            "ATR-1", "atr-1", "Atr-1", "ATR_1", "ATR/1", "../ATR-1", "..", "", "CON", "é", "è",
            &long,
        ];
        let names = ids.map(page_name);
        assert_eq!(names[0], "ATR-1.html");
        assert_eq!(
            names
                .iter()
                .map(|name| name.to_lowercase())
                .collect::<HashSet<_>>()
                .len(),
            ids.len()
        );
        for name in names {
            let stem = name.strip_suffix(".html").unwrap();
            assert!(
                stem.len() < 80
                    && stem
                        .chars()
                        .all(|c| c.is_ascii_alphanumeric() || "-_".contains(c))
            );
        }
    }

    #[test]
    fn only_plain_web_addresses_are_links() {
        let address = |text| Reference::new(text).address;
        assert_eq!(
            address("https://a.example/x?y=1 (a note)").as_deref(),
            Some("https://a.example/x?y=1")
        );
        assert_eq!(
            address("HTTP://a.example/@b").as_deref(),
            Some("HTTP://a.example/@b")
        );
        for text in [
            "javascript://a.example/%0aalert(1)",
            "data:text/html,https://a.example",
            "//a.example",
            "file:///a",
            "https:///a",
            "https://a.example@b.example",
            "https://a.example/\u{202e}",
            "https://a.example/\"onclick=",
        ] {
            assert_eq!(address(text), None, "{text}");
        }
    }
}
