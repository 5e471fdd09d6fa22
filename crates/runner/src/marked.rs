//! Matched text, with a little of what is around it.

use std::ops::Range;

use atrx_engine::{Decoded, Event, Finding};
use atrx_logs::Excerpt;
use atrx_source::words::abridged;
use serde::Serialize;

/// Characters kept on each side of a match.
const AROUND: usize = 30;
/// Characters kept of a match.
const MATCHED: usize = 200;

/// A match, as `match` and `measure` report it. Its texts are raw and hostile.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[allow(missing_docs)]
pub struct Marked {
    /// Bytes of the field as it was presented, or of the decoded text.
    pub start: usize,
    end: usize,
    in_base64: bool,
    /// The encodings that were undone, outermost first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub layers: Vec<&'static str>,
    pub before: String,
    pub matched: String,
    pub after: String,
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
            layers: Vec::from_iter(decoded.map(|_| "base64")),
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

    /// What a scan shows of a match.
    pub(crate) fn of_scan(
        Excerpt { before, matched, after, span, .. }: Excerpt,
        layers: Vec<&'static str>,
    ) -> Self {
        let in_base64 = layers.contains(&"base64");
        Self { start: span.start, end: span.end, in_base64, layers, before, matched, after }
    }
}
