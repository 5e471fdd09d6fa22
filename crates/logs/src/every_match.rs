//! All that a rule matched in a message, so that an ignore of one match can't hide another.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

use atrx_engine::{Channels, ConditionResult, Engine, Event, Explanation, Rule, Verdict};

/// All that a rule matched in one message, in lower case. It is not masked, so it is never shown.
pub(crate) struct EveryMatch {
    rule: Arc<Rule>,
    /// For each view or layer on which the rule fires, the conditions that matched there.
    views: Vec<Vec<Matched>>,
}

struct Matched {
    condition: String,
    /// Nothing if it matches no text, or if not all could be found.
    texts: Option<BTreeSet<String>>,
}

impl std::fmt::Debug for EveryMatch {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("EveryMatch").finish_non_exhaustive()
    }
}

impl EveryMatch {
    pub(crate) fn new(engine: &Engine, rule: &Arc<Rule>, events: &[Event<'_>]) -> Self {
        let read = events
            .iter()
            .filter(|event| engine.applies(rule, Channels::of_event(event)));
        let views = read.filter_map(|event| {
            let explanation = engine.explain_case(rule, event);
            let may_fire = matches!(explanation.verdict, Verdict::Fired | Verdict::OutOfBudget);
            may_fire.then(|| matched_in(engine, rule, event, &explanation))
        });
        Self {
            rule: rule.clone(),
            views: views.collect(),
        }
    }

    /// Whether the rule could fire on no view without the conditions whose every match `is_fitted`. So a rule that
    /// needs all of its conditions is covered by one of them.
    pub(crate) fn are_covered(&self, is_fitted: impl Fn(&str) -> bool) -> bool {
        let is_left = |matched: &Matched| {
            matched
                .texts
                .as_ref()
                .is_none_or(|texts| !texts.iter().all(|text| is_fitted(text)))
        };
        let could_fire = |view: &Vec<Matched>| {
            self.rule.could_fire(|condition| {
                view.iter()
                    .any(|it| it.condition == condition.name && is_left(it))
            })
        };
        !self.views.is_empty() && !self.views.iter().any(could_fire)
    }

    pub(crate) fn texts(&self) -> impl Iterator<Item = &str> {
        self.views
            .iter()
            .flatten()
            .flat_map(|matched| matched.texts.iter().flatten())
            .map(String::as_str)
    }
}

fn matched_in(
    engine: &Engine,
    rule: &Rule,
    event: &Event<'_>,
    explanation: &Explanation,
) -> Vec<Matched> {
    let mut found = Vec::new();
    for (condition, report) in rule.conditions.iter().zip(&explanation.conditions) {
        if matches!(
            report,
            ConditionResult::Matched(_) | ConditionResult::OutOfBudget
        ) {
            let text = event.matched_in(condition.field.as_deref(), explanation.decoded.as_ref());
            let spans = text.and_then(|text| engine.every_match(rule, condition, text));
            found.push((condition, text.unwrap_or_default(), spans));
        }
    }
    let matched = found.iter().map(|(condition, text, spans)| {
        let in_same_text = found.iter().filter(|(_, other, _)| other == text);
        let ends = in_same_text
            .flat_map(|(.., spans)| spans.iter().flatten())
            .map(|span| span.end)
            .collect();
        let own_text = |span| own_part(text, span, &ends).to_lowercase();
        let texts = spans
            .as_ref()
            .map(|spans| spans.iter().map(own_text).collect());
        Matched {
            condition: condition.name.clone(),
            texts,
        }
    });
    matched.collect()
}

/// A match may run over another condition's on its way to a later command. Only what follows that is its own.
fn own_part<'t>(text: &'t str, span: &Range<usize>, ends: &BTreeSet<usize>) -> &'t str {
    const SEPARATORS: [&str; 7] = [";", "&", "||", "\n", r"\n", "$(", "`"];
    let whole = &text[span.clone()];
    let Some(separator) = SEPARATORS.iter().filter_map(|it| whole.rfind(it)).max() else {
        return whole;
    };
    let passed = ends.range(span.start..=span.start + separator).next_back();
    passed.map_or(whole, |end| &text[*end..span.end])
}
