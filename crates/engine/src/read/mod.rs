//! From a file to a rule, with every error on the way.

mod conditions;
mod correlation;
mod methods;
mod patterns;
mod reader;
mod window;

use std::sync::{Arc, OnceLock};

use self::reader::Reader;
use crate::rule::Suppression;
use crate::rule::metadata::head_of;
use crate::yaml::{self, Node};
use crate::{Diagnostic, Rule, Severity, SourceFile};
pub use patterns::{pattern_body, refused_by_reference};

/// Named-format rules of these categories are suppressed in code without asking for it…
const SUPPRESSED_CATEGORIES: [&str; 3] = [
    "privilege-escalation",
    "context-exfiltration",
    "skill-compromise",
];
/// …unless code is the very place where their attacks are.
const UNSUPPRESSED_SUBCATEGORIES: [&str; 5] = [
    "dangerous-script",
    "skill-instruction-injection",
    "skill-overreach",
    "skill-squatting",
    "weaponized-skill",
];

/// A rule with any error is not returned, so that none runs with a condition missing.
pub(crate) fn rule(source: SourceFile) -> Result<Rule, Vec<Diagnostic>> {
    let source = Arc::new(source);
    let document =
        yaml::parse(source.text()).map_err(|(cause, span)| {
            let error = Diagnostic::error(
                "invalid-yaml",
                &source,
                span,
                format!("invalid YAML: {cause}"),
            );
            vec![error.with_help(
                "check the indentation and quoting; a pattern is safest in single quotes",
            )]
        })?;
    let mut reader = Reader::new(source);
    match reader.rule(&document) {
        Some(rule) if reader.errors.is_empty() => Ok(rule),
        _ => {
            reader.errors.sort_by_key(|error| error.span.start);
            Err(reader.errors)
        }
    }
}

impl Reader {
    fn rule(&mut self, root: &Node) -> Option<Rule> {
        self.mapping(root, "a rule")?;
        self.check_case_lists(root);
        let head = head_of(root);
        let is_correlation = !std::ptr::eq(head, root);
        let (id, title) = (
            self.required_text(head, "id"),
            self.required_text(head, "title"),
        );
        let (tags, response) = (self.section(root, "tags"), self.section(root, "response"));
        let severities = Severity::ALL.map(Severity::as_str);
        let uplift = is_correlation
            .then(|| self.word(response, "severity_uplift", &severities))
            .flatten();
        let severity = uplift.or(self.word(head, "severity", &severities));
        let agent_source = self.section(root, "agent_source");
        let category = self.text(tags, "category").unwrap_or("unknown");
        let subcategory = self.text(tags, "subcategory").unwrap_or_default();
        let scan_target = self.text(tags, "scan_target").unwrap_or_default();
        let tagged = self.flag(tags, "suppress_in_code_blocks");
        let base_confidence = match tags.get("confidence").and_then(Node::as_str) {
            Some("high") => 0.9,
            Some("medium") => 0.7,
            _ => 0.5,
        };
        let actions = self.list(response, "actions").iter();
        let actions = actions
            .filter_map(|action| self.string(action, "an action").map(Into::into))
            .collect();
        let message_template = self.text(response, "message_template").map(Into::into);
        let status = self.text(head, "status").unwrap_or("experimental");
        // The correlation format has no maturity, and its statuses are those words.
        let maturity = self.text(head, "maturity").unwrap_or(if is_correlation {
            status
        } else {
            "experimental"
        });
        let agent_source = self.text(agent_source, "type").unwrap_or("llm_io").into();
        let needs_confirming = self.text(root, "confirm") == Some("embedding");
        let (detection, conditions) = if is_correlation {
            self.correlation(root)?
        } else {
            let node = self.required(root, "detection")?;
            self.detection(node)?
        };
        let by_category = SUPPRESSED_CATEGORIES.contains(&category)
            && !UNSUPPRESSED_SUBCATEGORIES.contains(&subcategory);
        Some(Rule {
            id: id?.into(),
            title: title?.into(),
            severity: severity
                .and_then(|word| word.parse().ok())
                .unwrap_or(Severity::Medium),
            status: status.into(),
            maturity: maturity.trim().into(),
            category: category.into(),
            agent_source,
            scan_target: scan_target.into(),
            detection,
            actions,
            message_template,
            conditions: conditions.list,
            source: self.source.clone(),
            logic: conditions.logic,
            is_named: conditions.are_named,
            patterns: std::mem::take(&mut self.patterns),
            suppression: Suppression {
                in_events: tagged || conditions.are_named && by_category,
                in_skills: tagged || conditions.are_named && scan_target != "skill",
            },
            needs_confirming,
            base_confidence,
            unevaluable: self.unevaluable.take(),
            document: OnceLock::new(),
            folder: None,
            metadata: OnceLock::new(),
        })
    }

    /// A scan doesn't read the cases, but those in the wrong form would go unrun.
    fn check_case_lists(&mut self, root: &Node) {
        self.list(root, "evasion_tests");
        let cases = self.section(root, "test_cases");
        for key in ["true_positives", "true_negatives", "evasion_tests"] {
            self.list(cases, key);
        }
    }
}
