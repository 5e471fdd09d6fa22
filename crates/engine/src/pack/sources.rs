//! The rules whose findings other rules read, through a correlation or `session.source_rules`.

use atrx_pattern::Text;
use atrx_source::{Diagnostic, first_line, words};

use super::Pack;
use crate::rule::Rule;
use crate::rule::condition::{Condition, ConditionKind};

impl Pack {
    /// The other rules whose findings `rule` reads, in order of id. An active rule gets none from a
    /// draft.
    pub fn sources_of(&self, rule: &Rule) -> Vec<&Rule> {
        if !rule.reads_findings() {
            return Vec::new();
        }
        let mut sources: Vec<&Rule> = Vec::new();
        for other in &self.rules {
            if other.id != rule.id && (other.is_active() || !rule.is_active()) {
                sources.push(other);
            }
        }
        let is_picked = |other: &Rule| rule.sources_picking(other) != 0;
        let reads_all = reads_all_findings(rule)
            || sources
                .iter()
                .any(|other| is_picked(other) && reads_all_findings(other));
        sources.retain(|other| is_picked(other) || (reads_all && runs_on_passages(other)));
        sources
    }

    /// The rules that a correlation names, without those whose findings they read in turn.
    pub fn picked_by(&self, correlation: &Rule) -> Vec<&Rule> {
        let mut sources = self.sources_of(correlation);
        sources.retain(|source| correlation.sources_picking(source) != 0);
        sources
    }

    /// A warning for each condition of `rule` that reads findings which no rule here can give.
    pub fn missing_sources(&self, rule: &Rule) -> Vec<Diagnostic> {
        let mut warnings = Vec::new();
        for condition in rule.used_conditions() {
            if !condition.reads_findings() || !self.sources_for(rule, condition).is_empty() {
                continue;
            }
            let message = format!(
                "{} needs the findings of {}, and no such rule runs here",
                rule.id,
                describe_sources(condition)
            );
            let builtin = Self::builtin();
            let in_builtin = builtin.sources_for(rule, condition);
            let mut help = "load the pack that has them too, with `--rules PACK`; \
                            a draft or a deprecated rule gives no findings"
                .to_owned();
            if !in_builtin.is_empty() {
                let ids = words::list(in_builtin.iter().map(|source| &source.id), 3);
                help += &format!("\n`--rules builtin` has {ids}");
            }
            let span = first_line(&rule.source, &condition.field_span);
            let warning = Diagnostic::warning("missing-source", &rule.source, span, message);
            warnings.push(warning.with_help(help));
        }
        warnings
    }

    /// The rules whose findings can make one `condition` of `rule` match.
    fn sources_for(&self, rule: &Rule, condition: &Condition) -> Vec<&Rule> {
        let mut sources = self.sources_of(rule);
        sources.retain(|source| source.unevaluable().is_none());
        if let ConditionKind::Source(selector) = &condition.kind {
            sources.retain(|source| source.is_picked_by(selector));
            return sources;
        }
        let patterns = &rule.patterns[condition.pattern_range().unwrap_or_default()];
        // A search that runs out of budget may have matched.
        let may_match = |listing: String| {
            let text = Text::new(listing);
            let mut searches = patterns.iter().map(|each| each.pattern.search(&text));
            searches.any(|found| !matches!(found, Ok(None)))
        };
        let mut enough_alone = sources.clone();
        enough_alone.retain(|source| may_match(source.as_source()));
        if enough_alone.is_empty() {
            // A pattern may ask for the findings of several rules at once.
            let lines: Vec<_> = sources.iter().map(|source| source.as_source()).collect();
            if may_match(lines.join("\n")) {
                return sources;
            }
        }
        enough_alone
    }
}

/// The rules that a condition asks for, in words.
fn describe_sources(condition: &Condition) -> String {
    if let ConditionKind::Source(selector) = &condition.kind {
        return selector.to_string();
    }
    let patterns = condition
        .values
        .iter()
        .map(|pattern| format!("`{}`", words::abridged(&pattern.value, 200)));
    format!(
        "a rule whose id and category match {}",
        words::list(patterns, 3)
    )
}

/// `session.source_rules` lists the findings of every rule that runs on passages.
fn reads_all_findings(rule: &Rule) -> bool {
    rule.reads_findings() && rule.correlation().is_none()
}

fn runs_on_passages(rule: &Rule) -> bool {
    !rule.needs_session() && !rule.detection.is_trace()
}
