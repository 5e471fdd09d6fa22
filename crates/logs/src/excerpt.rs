//! What a report shows of a match.

use std::ops::Range;

use atrx_engine::{Condition, Decoded, Event, Rule};
use atrx_secrets::{Masker, Quote};
use serde::{Deserialize, Serialize};

/// A match and a little of the text on each side. Its texts are empty until it is
/// [masked](Self::mask), and hostile after that.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Excerpt {
    /// The field that matched.
    pub field: String,
    /// The text before the match.
    pub before: String,
    /// The match, or its start and an ellipsis. For an empty match, it is what the pattern's
    /// lookarounds read.
    pub matched: String,
    /// The text after the match.
    pub after: String,
    /// The encodings that were undone to reach the text, outermost first.
    pub layers: Vec<String>,
    /// The bytes of the match in that text.
    pub span: Range<usize>,
    pub(crate) quote: Quote,
    margins: Option<Box<Margins>>,
    is_empty_match: bool,
}

/// How much an excerpt shows.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ExcerptStyle {
    /// Up to 120 characters of the match, and 40 on each side. Nothing follows a match that is cut.
    Alert,
    /// Up to 200 characters of the match, and 30 on each side with an ellipsis if there are more.
    Sample,
    /// Up to 80 characters of the match alone.
    Case,
}

/// What [`ExcerptStyle::Sample`] shows besides its quote.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
struct Margins {
    has_more_before: bool,
    has_more_after: bool,
    /// The end of the match and what follows, which is shown even where the match is cut.
    ending: Quote,
}

impl Excerpt {
    /// The excerpt of the match of `condition` at `span`, in its field of `event` or in the base64
    /// that was `decoded` from that.
    pub fn new(
        rule: &Rule,
        condition: &Condition,
        event: &Event<'_>,
        decoded: Option<&Decoded>,
        span: Range<usize>,
        style: ExcerptStyle,
    ) -> Option<Self> {
        let field = condition.field.as_deref().unwrap_or("content");
        let text = event.matched_in(Some(field), decoded)?;
        let is_empty_match = span.is_empty();
        let span = rule.span_to_show(condition, text, span);
        let (match_length, margin) = match style {
            ExcerptStyle::Alert => (120, 40),
            ExcerptStyle::Sample => (200, 30),
            ExcerptStyle::Case => (80, 0),
        };
        let mut margins = None;
        if style == ExcerptStyle::Sample {
            let last = text.floor_char_boundary(span.end.saturating_sub(1).max(span.start));
            margins = Some(Box::new(Margins {
                has_more_before: text.get(..span.start)?.chars().nth(margin).is_some(),
                has_more_after: text.get(span.end..)?.chars().nth(margin).is_some(),
                ending: Quote::around(text, last..span.end, 1, margin),
            }));
        }
        Some(Self {
            field: field.into(),
            before: String::new(),
            matched: String::new(),
            after: String::new(),
            layers: if decoded.is_some() {
                vec!["base64".into()]
            } else {
                Vec::new()
            },
            quote: Quote::around(text, span.clone(), match_length, margin),
            span,
            margins,
            is_empty_match,
        })
    }

    /// The excerpt of the first of a finding's matches that has a place in `event`.
    pub fn of_finding(
        found: &atrx_engine::Finding<'_>,
        event: &Event<'_>,
        style: ExcerptStyle,
    ) -> Option<Self> {
        let decoded = found.decoded.as_ref();
        found.matches.iter().find_map(|matched| {
            let span = matched.span.clone()?;
            let condition = found.rule.condition(&matched.condition)?;
            Self::new(found.rule, condition, event, decoded, span, style)
        })
    }

    /// Fills in its texts, with a kind in place of each credential.
    pub fn mask(&mut self, masker: &Masker) {
        [self.before, self.matched, self.after] = masker.show_parts(&self.quote);
        let Some(margins) = &self.margins else { return };
        let [_, _, after] = masker.show_parts(&margins.ending);
        self.after = after;
        if margins.has_more_before {
            self.before.insert(0, '…');
        }
        if margins.has_more_after {
            self.after.push('…');
        }
    }

    /// Its three texts, joined.
    pub fn text(&self) -> String {
        [&*self.before, &self.matched, &self.after].concat()
    }

    /// What tells this match from another, whether or not it is masked.
    pub(crate) fn identity(&self) -> String {
        // Stored fingerprints cover the match itself, whatever is shown in its place.
        if self.is_empty_match {
            return String::new();
        }
        self.quote.identity()
    }
}
