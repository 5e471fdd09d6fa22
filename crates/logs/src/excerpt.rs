//! What a report shows of a match.

use std::ops::Range;

use atrx_engine::Event;
use atrx_policy::secrets;
use atrx_source::words::head;
use serde::Serialize;

use crate::masker::Masker;

/// A match and a little of the text on each side. It is raw and hostile: escape it before showing it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Excerpt {
    /// The field that matched.
    pub field: String,
    /// Up to 40 characters before the match.
    pub before: String,
    /// The match, or its first 120 characters and an ellipsis.
    pub matched: String,
    /// Up to 40 characters after the match, if that is shown whole.
    pub after: String,
    /// The text was decoded, as its finding's `layers` say.
    pub decoded: bool,
    /// The bytes of the match in the text that matched.
    #[doc(hidden)]
    #[serde(skip)]
    pub span: Range<usize>,
    /// The three texts without their secrets, which only the whole text gives away.
    #[serde(skip)]
    masked: Option<Box<[String; 3]>>,
}

impl Excerpt {
    const AROUND: usize = 40;
    const MATCHED: usize = 120;

    /// The excerpt of the first of a finding's matches to have a span, and where it starts in the
    /// text that was given to the engine.
    pub(crate) fn of(
        found: &atrx_engine::Finding<'_>,
        event: &Event<'_>,
        masks: bool,
    ) -> Option<(Self, usize)> {
        let (field, span) =
            found.matches.iter().find_map(|each| Some((each.field.as_deref(), each.span.clone()?)))?;
        let (field, decoded) = (field.unwrap_or("content"), found.decoded.as_ref());
        let text = event.matched_in(Some(field), decoded)?;
        let (before, rest) = text.split_at(text.floor_char_boundary(span.start));
        let (matched, after) = rest.split_at(rest.ceil_char_boundary(span.len()));
        let from = before.char_indices().nth_back(Self::AROUND - 1).map_or(0, |(at, _)| at);
        let shown = head(matched, Self::MATCHED);
        let (cut, after) =
            if shown.len() < matched.len() { ("…", "") } else { ("", head(after, Self::AROUND)) };
        let end = before.len() + shown.len();
        let masked = masks.then(|| {
            let [before, matched, after] =
                secrets::masked_parts(text, [from, before.len(), end, end + after.len()]);
            Box::new([before, matched + cut, after])
        });
        let (field, before, matched, after) =
            (field.into(), before[from..].into(), [shown, cut].concat(), after.into());
        let start = decoded.map_or(span.start, |run| run.span.start);
        Some((Self { field, before, matched, after, decoded: decoded.is_some(), span, masked }, start))
    }

    pub(crate) fn mask(&mut self, masker: &Masker) {
        if let Some(masked) = self.masked.take() {
            [self.before, self.matched, self.after] = masker.without_known(*masked);
        }
    }

    /// Its three texts as one, masked if the scan masks.
    pub(crate) fn whole(&self) -> String {
        self.masked
            .as_ref()
            .map_or_else(|| [&*self.before, &self.matched, &self.after].concat(), |it| it.concat())
    }
}
