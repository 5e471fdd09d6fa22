//! What evaluating gives back.

use std::ops::Range;

use crate::Rule;

/// The result of running a pack on an event.
#[derive(Debug, Default)]
#[non_exhaustive]
pub struct Evaluation<'e> {
    /// One for each rule that fired: worst first, then by id.
    pub findings: Vec<Finding<'e>>,
    /// Rules whose match ran out of budget. The event is not known to be clean of these.
    pub undecided: Vec<&'e Rule>,
}

/// A rule that fired.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Finding<'e> {
    /// The rule.
    pub rule: &'e Rule,
    /// The index of the first event on which it fired.
    pub event: usize,
    /// The conditions that matched. An array-format `any` rule stops at its first.
    pub matches: Vec<Match>,
    /// From 0 to 1, by `tags.confidence` and the share of conditions that matched.
    pub confidence: f64,
    /// The rule would have fired, but for Markdown code. Only with [`crate::Options::keep_suppressed`].
    pub suppressed: bool,
    /// The base64 of a skill document in which it fired. Spans then point into the decoded text.
    pub decoded: Option<Decoded>,
    /// Values for the placeholders of a trace rule's message, such as `trace.matched_span.id`.
    pub details: Vec<(String, String)>,
}

/// A condition that matched.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Match {
    /// The condition's [`name`](crate::Condition::name).
    pub condition: String,
    /// The field that it read.
    pub field: Option<String>,
    /// The bytes that it matched in that [field](crate::Event::field), before any normalising.
    pub span: Option<Range<usize>>,
}

/// Text that a skill document holds as base64.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Decoded {
    /// The bytes of the base64 in the document.
    pub span: Range<usize>,
    /// What it decodes to.
    pub text: String,
}

/// Why one rule did or didn't fire on an event.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Explanation {
    /// The outcome.
    pub verdict: Verdict,
    /// One for each of the rule's conditions.
    pub conditions: Vec<ConditionReport>,
    /// As [`Finding::decoded`].
    pub decoded: Option<Decoded>,
}

/// What became of one rule on one event.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// It fired.
    Fired,
    /// Its conditions don't hold.
    NotFired,
    /// Rules of its `agent_source.type` don't run on this kind of event.
    SourceFiltered,
    /// Its conditions hold, but without `scan_target: skill` a skill document needs more of them.
    NotForSkills,
    /// See [`Rule::unevaluable`].
    Unevaluable,
    /// A match ran out of budget, and could have changed the outcome.
    OutOfBudget,
}

/// What became of one condition. Spans are bytes of the raw field.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ConditionReport {
    /// It matched; there, if it reads text.
    Matched(Option<Range<usize>>),
    /// It matched only inside Markdown code.
    Suppressed(Range<usize>),
    /// It did not match.
    NoMatch,
    /// The event lacks the field, metric or trace that it reads.
    EmptyField,
    /// The match was given up.
    OutOfBudget,
}
