//! A match, marked in a line of text or in a row.

use anstyle::Style;
use atrx_logs::Excerpt;
use serde::Serialize;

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

/// An excerpt in the JSON of `match` and `measure`.
#[derive(Serialize)]
pub(crate) struct SpanRow<'a> {
    start: usize,
    end: usize,
    in_base64: bool,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    layers: &'a [&'static str],
    before: &'a str,
    matched: &'a str,
    after: &'a str,
}

impl<'a> SpanRow<'a> {
    pub(crate) fn new(excerpt: &'a Excerpt) -> Self {
        let Excerpt {
            before,
            matched,
            after,
            layers,
            span,
            ..
        } = excerpt;
        Self {
            start: span.start,
            end: span.end,
            in_base64: layers.contains(&"base64"),
            layers,
            before,
            matched,
            after,
        }
    }
}
