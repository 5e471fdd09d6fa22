//! Reads a rule from its file, and reports every error in it.
//!
//! A method of the reader that returns `None` has noted an error, unless the key is optional and
//! absent. Callers read all of a mapping's keys before they give up with `?`, so that one error
//! doesn't hide the next.

mod conditions;
mod correlation;
pub(crate) mod patterns;
mod reader;
mod signature;
mod trace;
mod window;

use std::sync::{Arc, OnceLock};

use atrx_source::yaml::{self, Node};
use atrx_source::{Diagnostic, SourceFile};

use self::reader::RuleReader;
use crate::case::{self, CaseKind};
use crate::names::Severity;
use crate::rule::condition::Condition;
use crate::rule::metadata::head_of;
use crate::rule::{Rule, Suppression};

/// Named-format rules of these categories are suppressed in code without asking for it.
const SUPPRESSED_CATEGORIES: [&str; 3] = [
    "privilege-escalation",
    "context-exfiltration",
    "skill-compromise",
];
/// These subcategories are exempt, since their attacks are found in code.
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
    let document = match yaml::parse(source.text()) {
        Ok(document) => document,
        Err(yaml::Error {
            message,
            span,
            help,
        }) => {
            let message = format!("invalid YAML: {message}");
            let error = Diagnostic::error("invalid-yaml", &source, span, message);
            return Err(vec![error.with_help(help)]);
        }
    };
    let mut reader = RuleReader::new(source);
    match reader.rule(&document) {
        Some(rule) if reader.errors.is_empty() => Ok(rule),
        _ => {
            reader.errors.sort_by_key(|error| error.span.start);
            Err(reader.errors)
        }
    }
}

/// What the engine uses of a rule's `tags`.
struct Tags<'n> {
    category: &'n str,
    subcategory: &'n str,
    scan_target: &'n str,
    suppress_in_code_blocks: bool,
    base_confidence: f64,
}

impl Tags<'_> {
    fn suppression(&self, has_named_conditions: bool, conditions: &[Condition]) -> Suppression {
        // The reference can't run a rule on atrx's own fields, so its default need not be followed
        // there. Backticks in a call would hide an attack.
        let by_category = SUPPRESSED_CATEGORIES.contains(&self.category)
            && !UNSUPPRESSED_SUBCATEGORIES.contains(&self.subcategory)
            && !conditions
                .iter()
                .any(|each| each.fact().is_some() || each.is_of_call());
        let by_target = self.scan_target != "skill";
        Suppression {
            in_events: self.suppress_in_code_blocks || (has_named_conditions && by_category),
            in_skills: self.suppress_in_code_blocks || (has_named_conditions && by_target),
        }
    }
}

impl RuleReader {
    fn rule(&mut self, root: &Node) -> Option<Rule> {
        self.mapping(root, "a rule")?;
        self.check_case_lists(root);
        let head = head_of(root);
        let is_correlation = !std::ptr::eq(head, root);
        let id = self.required_text(head, "id");
        let title = self.required_text(head, "title");
        let tags = self.tags(root);
        let response = self.section(root, "response");
        let severity = self.severity(head, response, is_correlation);
        let actions = self.actions(response);
        let message_template = self.text(response, "message_template");
        let status = self.text(head, "status").unwrap_or("experimental");
        // The correlation format has no `maturity`, and uses the same words for its `status`.
        let default_maturity = if is_correlation {
            status
        } else {
            "experimental"
        };
        let maturity = self.text(head, "maturity").unwrap_or(default_maturity);
        let agent_source = self.section(root, "agent_source");
        let source_type = self.text(agent_source, "type").unwrap_or("llm_io");
        let needs_confirming = self.text(root, "confirm") == Some("embedding");
        let (detection, conditions) = if is_correlation {
            self.correlation(root)?
        } else {
            let node = self.required(root, "detection")?;
            self.detection(node)?
        };
        let suppression = tags.suppression(conditions.are_named, &conditions.list);
        let mut rule = Rule {
            id: id?.into(),
            title: title?.into(),
            severity,
            status: status.into(),
            maturity: maturity.trim().into(),
            category: tags.category.into(),
            agent_source: source_type.into(),
            scan_target: tags.scan_target.into(),
            detection,
            actions,
            message_template: message_template.map(Into::into),
            conditions: conditions.list,
            source: self.source.clone(),
            logic: conditions.logic,
            has_named_conditions: conditions.are_named,
            patterns: std::mem::take(&mut self.patterns),
            suppression,
            needs_confirming,
            base_confidence: tags.base_confidence,
            unevaluable: self.unevaluable.take(),
            document: OnceLock::new(),
            folder: None,
            metadata: OnceLock::new(),
            digest: OnceLock::new(),
        };
        // A rule runs without its unevaluable conditions only if the others can make it fire.
        if rule.unevaluable.is_none() && !rule.could_fire(|_| true) {
            let first = rule.unevaluable_conditions().next();
            rule.unevaluable = first.map(|(_, reason)| reason.to_owned());
        }
        Some(rule)
    }

    fn tags<'n>(&mut self, root: &'n Node) -> Tags<'n> {
        let tags = self.section(root, "tags");
        Tags {
            category: self.text(tags, "category").unwrap_or("unknown"),
            subcategory: self.text(tags, "subcategory").unwrap_or_default(),
            scan_target: self.text(tags, "scan_target").unwrap_or_default(),
            suppress_in_code_blocks: self.flag(tags, "suppress_in_code_blocks"),
            base_confidence: match tags.get("confidence").and_then(Node::as_str) {
                Some("high") => 0.9,
                Some("medium") => 0.7,
                _ => 0.5,
            },
        }
    }

    /// A correlation's `severity_uplift` wins over its `severity`.
    fn severity(&mut self, head: &Node, response: &Node, is_correlation: bool) -> Severity {
        let names = Severity::ALL.map(Severity::as_str);
        let uplift = if is_correlation {
            self.word(response, "severity_uplift", &names)
        } else {
            None
        };
        let own = self.word(head, "severity", &names);
        let severity = uplift.or(own).and_then(|name| name.parse().ok());
        severity.unwrap_or(Severity::Medium)
    }

    fn actions(&mut self, response: &Node) -> Vec<String> {
        let mut actions = Vec::new();
        for item in self.list(response, "actions") {
            if let Some(action) = self.string(item, "an action") {
                actions.push(action.to_owned());
            }
        }
        actions
    }

    /// A scan doesn't read the cases, but those in the wrong form would go unrun.
    fn check_case_lists(&mut self, root: &Node) {
        self.list(root, "evasion_tests");
        for name in case::SECTIONS {
            let section = self.section(root, name);
            for kind in CaseKind::ALL {
                self.list(section, kind.key());
            }
        }
    }
}
