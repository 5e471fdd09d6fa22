//! All that a rule matched in a message, so that an ignore of one match can't hide another.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

use atrx_engine::{
    Channels, Condition, ConditionResult, Engine, Event, Explanation, Rule, Verdict,
};
use serde::{Deserialize, Serialize};

/// The characters that end one shell command and start another.
const COMMAND_SEPARATORS: [&str; 7] = [";", "&", "||", "\n", r"\n", "$(", "`"];

/// All that a rule matched in one message, in lower case. It is not masked, so it is never shown.
#[derive(Serialize, Deserialize)]
pub(crate) struct EveryMatch {
    #[serde(with = "crate::spool::rule_by_id")]
    rule: Arc<Rule>,
    /// For each view or layer on which the rule fires, the conditions that matched there.
    views: Vec<Vec<ConditionMatches>>,
}

#[derive(Serialize, Deserialize)]
struct ConditionMatches {
    condition: String,
    /// It is `None` if the condition matches no text, or if not all its matches could be found.
    texts: Option<BTreeSet<String>>,
}

impl ConditionMatches {
    fn are_all_ignored(&self, is_ignored: impl Fn(&str) -> bool) -> bool {
        match &self.texts {
            Some(texts) => texts.iter().all(|text| is_ignored(text)),
            None => false,
        }
    }
}

impl std::fmt::Debug for EveryMatch {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("EveryMatch").finish_non_exhaustive()
    }
}

impl EveryMatch {
    pub(crate) fn new(engine: &Engine, rule: &Arc<Rule>, events: &[Event<'_>]) -> Self {
        let mut views = Vec::new();
        for event in events {
            if !engine.applies(rule, Channels::of_event(event)) {
                continue;
            }
            let explanation = engine.explain_case(rule, event);
            if matches!(explanation.verdict, Verdict::Fired | Verdict::OutOfBudget) {
                views.push(matches_in(engine, rule, event, &explanation));
            }
        }
        Self {
            rule: rule.clone(),
            views,
        }
    }

    /// Whether the rule could fire on no view, once the conditions whose matches are all ignored
    /// are left out. So a rule that needs all of its conditions is covered by one of them.
    pub(crate) fn are_covered(&self, is_ignored: impl Fn(&str) -> bool) -> bool {
        for view in &self.views {
            let still_matches = |condition: &Condition| {
                view.iter().any(|matches| {
                    matches.condition == condition.name && !matches.are_all_ignored(&is_ignored)
                })
            };
            if self.rule.could_fire(still_matches) {
                return false;
            }
        }
        !self.views.is_empty()
    }

    pub(crate) fn texts(&self) -> impl Iterator<Item = &str> {
        self.views
            .iter()
            .flatten()
            .flat_map(|matched| matched.texts.iter().flatten())
            .map(String::as_str)
    }
}

/// Every match of each condition that `explanation` shows may have matched `event`.
fn matches_in(
    engine: &Engine,
    rule: &Rule,
    event: &Event<'_>,
    explanation: &Explanation,
) -> Vec<ConditionMatches> {
    let mut found = Vec::new();
    for (condition, result) in rule.conditions.iter().zip(&explanation.conditions) {
        if matches!(
            result,
            ConditionResult::Matched(_) | ConditionResult::OutOfBudget
        ) {
            let text = event.matched_in(condition.field.as_deref(), explanation.decoded.as_ref());
            let spans = text.and_then(|text| engine.every_match(rule, condition, text));
            found.push((condition, text.unwrap_or_default(), spans));
        }
    }

    let mut matches = Vec::new();
    for (condition, text, spans) in &found {
        let mut ends = BTreeSet::new();
        for (_, other_text, other_spans) in &found {
            if other_text == text
                && let Some(other_spans) = other_spans
            {
                ends.extend(other_spans.iter().map(|span| span.end));
            }
        }
        let own_text = |span| own_part(text, span, &ends).to_lowercase();
        matches.push(ConditionMatches {
            condition: condition.name.clone(),
            texts: spans
                .as_ref()
                .map(|spans| spans.iter().map(own_text).collect()),
        });
    }
    matches
}

/// A match may run over another one on its way to a later command, and then only what follows that
/// other match is its own. `ends` are the ends of all the matches in `text`.
fn own_part<'t>(text: &'t str, span: &Range<usize>, ends: &BTreeSet<usize>) -> &'t str {
    let whole = &text[span.clone()];
    let separators = COMMAND_SEPARATORS
        .iter()
        .filter_map(|separator| whole.rfind(separator));
    let Some(last_separator) = separators.max() else {
        return whole;
    };
    match ends
        .range(span.start..=span.start + last_separator)
        .next_back()
    {
        Some(&other_end) => &text[other_end..span.end],
        None => whole,
    }
}
