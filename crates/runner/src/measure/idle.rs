//! Why a corpus gives a rule no chance to fire, so that a lack of hits shows nothing.

use atrx_engine::{Engine, Rule};

use crate::sample::Sample;

/// Why `rule` fires on no text at all.
pub(super) fn why_idle(engine: &Engine, rule: &Rule) -> Option<String> {
    if let Some(reason) = engine.why_not_run(rule) {
        Some(reason.to_string())
    } else if rule.needs_session() {
        Some("it needs a session, and no log has what it reads".to_owned())
    } else if !rule.detection.matches_text() {
        Some("its method does not match text".to_owned())
    } else {
        None
    }
}

/// Why a corpus of this many `samples` can't fill the fields of `rule`. Without `has_texts`, all of
/// them are messages of logs.
pub(super) fn why_unfilled(rule: &Rule, samples: usize, has_texts: bool) -> Option<String> {
    if samples > 0 && !has_texts {
        return Some("no message that it runs on fills its fields".to_owned());
    }
    for condition in &rule.conditions {
        let Some(field) = condition.field.as_deref() else {
            return Some("one of its conditions reads no text".to_owned());
        };
        if field != "content" && !Sample::FIELDS.contains(&field) {
            return Some(format!("it reads `{field}`, which no sample fills"));
        }
    }
    if samples == 0 {
        return Some("the corpus is empty".to_owned());
    }
    None
}
