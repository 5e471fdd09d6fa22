//! Matched text, with a little of what is around it.

use std::ops::Range;

use anstyle::Style;
use atrx_engine::{Decoded, Event, Finding};
use serde::Serialize;

use crate::output::Palette;
use crate::safe;
use crate::words::abridged;

/// Characters kept on each side of a match.
const AROUND: usize = 30;
/// Characters kept of a match.
const MATCHED: usize = 200;

#[derive(Clone, Serialize)]
pub(crate) struct Marked {
    /// Bytes of the field as it was presented, or of the decoded text.
    pub(crate) start: usize,
    end: usize,
    in_base64: bool,
    before: String,
    pub(crate) matched: String,
    after: String,
}

impl Marked {
    /// The `span` of an event's field, or of the base64 that was `decoded` from it.
    pub(crate) fn new(
        event: &Event<'_>,
        field: Option<&str>,
        decoded: Option<&Decoded>,
        span: &Range<usize>,
    ) -> Option<Self> {
        let text = event.matched_in(field, decoded)?;
        let before = text.get(..span.start)?;
        Some(Self {
            start: span.start,
            end: span.end,
            in_base64: decoded.is_some(),
            before: match before.char_indices().nth_back(AROUND - 1) {
                Some((at, _)) if at > 0 => format!("…{}", &before[at..]),
                _ => before.to_owned(),
            },
            matched: abridged(text.get(span.clone())?, MATCHED).into(),
            after: abridged(text.get(span.end..)?, AROUND).into(),
        })
    }

    /// The first text that a finding matched in its `event`.
    pub(crate) fn first(finding: &Finding<'_>, event: &Event<'_>) -> Option<Self> {
        let decoded = finding.decoded.as_ref();
        finding
            .matches
            .iter()
            .find_map(|one| Self::new(event, one.field.as_deref(), decoded, one.span.as_ref()?))
    }

    pub(crate) fn render(&self, Palette { bad, .. }: Palette) -> String {
        line([&self.before, &self.matched, &self.after], if self.in_base64 { &["base64"] } else { &[] }, bad)
    }
}

/// A match between the texts before and after it, as one printable line with the match in « and ».
/// The text's own are escaped, so it can't fake a mark.
pub(crate) fn line(texts: [&str; 3], layers: &[&str], style: Style) -> String {
    let [before, matched, after] =
        texts.map(|text| safe::printable(text).replace('«', r"\u{ab}").replace('»', r"\u{bb}"));
    let origin =
        if layers.is_empty() { String::new() } else { format!("(decoded from {}) ", layers.join(", then ")) };
    format!("{origin}{before}{style}«{matched}»{style:#}{after}")
}
