//! What a report shows of a match.

use std::ops::Range;

use atrx_engine::Event;
use atrx_secrets::{Masker, Quote};
use serde::Serialize;

/// A match and a little of the text on each side, with credentials masked. It is hostile: escape it.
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
    #[serde(skip)]
    pub(crate) quote: Quote,
}

impl Excerpt {
    const AROUND: usize = 40;
    const MATCHED: usize = 120;

    /// The excerpt of the first of a finding's matches to have a span, and where it starts in the
    /// text that was given to the engine.
    pub(crate) fn of(found: &atrx_engine::Finding<'_>, event: &Event<'_>) -> Option<(Self, usize)> {
        let (field, span) =
            found.matches.iter().find_map(|each| Some((each.field.as_deref(), each.span.clone()?)))?;
        let field = field.unwrap_or("content");
        let decoded = found.decoded.as_ref();
        let text = event.matched_in(Some(field), decoded)?;
        let start = decoded.map_or(span.start, |run| run.span.start);
        let excerpt = Self {
            field: field.into(),
            before: String::new(),
            matched: String::new(),
            after: String::new(),
            decoded: decoded.is_some(),
            quote: Quote::around(text, span.clone(), Self::MATCHED, Self::AROUND),
            span,
        };
        Some((excerpt, start))
    }

    pub(crate) fn mask(&mut self, masker: &Masker) {
        [self.before, self.matched, self.after] = masker.show_parts(&self.quote);
    }
}
