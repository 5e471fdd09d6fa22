//! A match, marked in a line of text.

use anstyle::Style;
use atrx_logs::Excerpt;

use crate::safe;

/// A match between the texts before and after it, as one printable line with the match in « and ».
pub(crate) fn line(excerpt: &Excerpt, style: Style) -> String {
    let mut line = String::new();
    if !excerpt.layers.is_empty() {
        line = format!("(decoded from {}) ", excerpt.layers.join(", then "));
    }
    line + &escaped(&excerpt.before) + &mark(&excerpt.matched, style) + &escaped(&excerpt.after)
}

/// A match alone, in « and ».
pub(crate) fn mark(matched: &str, style: Style) -> String {
    format!("{style}«{}»{style:#}", escaped(matched))
}

/// The text's own marks are escaped, so that it can't fake one.
fn escaped(text: &str) -> String {
    safe::printable(text)
        .replace('«', r"\u{ab}")
        .replace('»', r"\u{bb}")
}
