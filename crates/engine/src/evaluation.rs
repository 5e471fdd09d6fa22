//! What evaluating gives back.

use std::ops::Range;

use crate::rule::Rule;
use crate::rule::condition::Condition;
use crate::text::base64::Decoded;
use crate::text::prepared::PreparedText;

/// The result of running a pack on an event.
#[derive(Debug, Default)]
pub struct Evaluation<'e> {
    /// A finding for each rule that fired, worst first and then by id.
    pub findings: Vec<Finding<'e>>,
    /// Rules whose match ran out of budget. The event is not known to be clean of these.
    pub undecided: Vec<&'e Rule>,
}

/// A rule that fired.
#[derive(Clone, Debug)]
pub struct Finding<'e> {
    /// The rule.
    pub rule: &'e Rule,
    /// The index of the first event on which it fired.
    pub event: usize,
    /// The conditions that matched. An array-format `any` rule stops at its first.
    pub matches: Vec<Match>,
    /// A number from 0 to 1, worked out from `tags.confidence` and the share of conditions that
    /// matched.
    pub confidence: f64,
    /// Whether only Markdown code kept the rule from firing. Such a finding is reported only with
    /// [`crate::Options::keep_suppressed`].
    pub suppressed: bool,
    /// The base64 of a skill document in which it fired. Spans then point into the decoded text.
    pub decoded: Option<Decoded>,
    /// Values for the placeholders of a trace rule's message, such as `trace.matched_span.id`.
    pub details: Vec<(String, String)>,
}

/// A condition that matched.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Match {
    /// The condition's [`name`](crate::Condition::name).
    pub condition: String,
    /// The field that it read.
    pub field: Option<String>,
    /// The bytes that it matched in that [field](crate::Event::field), before any normalising.
    pub span: Option<Range<usize>>,
}

impl Rule {
    /// The bytes to show for the match of `condition` at `span` of `text`. A match of lookarounds
    /// alone is empty, so what they read is shown in its place.
    pub fn span_to_show(
        &self,
        condition: &Condition,
        text: &str,
        span: Range<usize>,
    ) -> Range<usize> {
        if span.is_empty()
            && let Some(indices) = condition.pattern_range()
        {
            let prepared = PreparedText::new(text, false);
            for pattern in &self.patterns[indices] {
                if let Some(read) = prepared.text_read_at(&pattern.pattern, span.start) {
                    return read;
                }
            }
        }
        span
    }
}
