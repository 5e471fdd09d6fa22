//! Matched text, with a little of what is around it.

use std::ops::Range;

use atrx_engine::{Decoded, Engine, Event, Finding};
use atrx_logs::Excerpt;
use atrx_secrets::{Masker, Quote};
use serde::Serialize;

/// Characters kept on each side of a match.
const AROUND: usize = 30;
/// Characters kept of a match.
const MATCHED: usize = 200;

/// A masker that knows the credentials in `event`, unless the engine's options show them.
pub(crate) fn masker_for(engine: &Engine, event: &Event<'_>) -> Masker {
    Masker::new(engine.options().show_secrets).knowing(event.texts())
}

/// A match, as `match` and `measure` report it. Its texts are masked, and still hostile.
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
        masker: &Masker,
    ) -> Option<Self> {
        let text = event.matched_in(field, decoded)?;
        let ellipsis = |side: &str| if side.chars().nth(AROUND).is_some() { "…" } else { "" };
        let (opening, closing) = (ellipsis(text.get(..span.start)?), ellipsis(text.get(span.end..)?));
        let [before, matched, _] = masker.show_parts(&Quote::around(text, span.clone(), MATCHED, AROUND));
        // What follows is shown even where the match is cut.
        let last = text.floor_char_boundary(span.end.saturating_sub(1).max(span.start));
        let [.., after] = masker.show_parts(&Quote::around(text, last..span.end, 1, AROUND));
        Some(Self {
            start: span.start,
            end: span.end,
            in_base64: decoded.is_some(),
            layers: Vec::from_iter(decoded.map(|_| "base64")),
            before: [opening, &before].concat(),
            matched,
            after: after + closing,
        })
    }

    /// The first text that a finding matched in its `event`.
    pub(crate) fn first(finding: &Finding<'_>, event: &Event<'_>, masker: &Masker) -> Option<Self> {
        let decoded = finding.decoded.as_ref();
        finding
            .matches
            .iter()
            .find_map(|one| Self::new(event, one.field.as_deref(), decoded, one.span.as_ref()?, masker))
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
