//! One run of `atrx match`.

use atrx_engine::Engine;
use atrx_logs::EventFields;
use atrx_runner::RuleExplanation;

/// What a pack made of one text or one line of a log.
pub struct MatchRun<'a> {
    /// It has the rules that were tried.
    pub engine: &'a Engine,
    /// The rules to report on, worst first.
    pub rules: &'a [RuleExplanation],
    /// What the rules saw, after the name of each presentation, if that was asked for.
    pub events: &'a [(String, EventFields)],
    /// Whether one rule was asked about, in which case the text gives its reasons too.
    pub is_for_one_rule: bool,
    /// Whether everything could be read and decided.
    pub is_complete: bool,
}
