//! Lints on what is inside a rule's patterns.

mod case_sensitive_ignored;
mod dangling_backreference;
mod dead_branch;
mod flag_ignored;
mod neighbours;
mod not_portable;
mod regex;
mod slow_pattern;
#[cfg(test)]
mod tests;
mod trailing_newline;
mod trial;
mod witness;

use std::ops::Range;

use atrx_engine::yaml::Node;
use atrx_engine::{Diagnostic, Method, Rule};

use self::regex::Regex;
use super::Lint;

pub(super) const LINTS: &[Lint] = &[
    case_sensitive_ignored::LINT,
    dangling_backreference::LINT,
    dead_branch::LINT,
    flag_ignored::LINT,
    not_portable::LINT,
    slow_pattern::LINT,
    trailing_newline::LINT,
];

type Check = fn(&Regex) -> Vec<Flaw>;

const REGEX_CHECKS: [(&str, Check); 5] = [
    (dangling_backreference::LINT.code, dangling_backreference::check),
    (dead_branch::LINT.code, dead_branch::check),
    (flag_ignored::LINT.code, flag_ignored::check),
    (not_portable::LINT.code, not_portable::check),
    (slow_pattern::LINT.code, slow_pattern::check),
];

/// For one lint in one pattern. Finding each place in the file takes a pass over the pattern.
const MAX_FLAWS: usize = 20;

/// What a lint found in some bytes of a pattern.
struct Flaw {
    span: Range<usize>,
    message: String,
    help: String,
}

impl Flaw {
    fn new(span: Range<usize>, message: impl Into<String>, help: impl Into<String>) -> Self {
        Self { span, message: message.into(), help: help.into() }
    }

    /// The span counts from `offset` in the string of `node`.
    fn locate(self, code: &'static str, rule: &Rule, node: &Node, offset: usize) -> Diagnostic {
        let span =
            node.to_text().locate(rule.source.text(), offset + self.span.start..offset + self.span.end);
        Diagnostic::warning(code, &rule.source, span, self.message).with_help(self.help)
    }
}

pub(super) fn check(rule: &Rule) -> Vec<Diagnostic> {
    let mut found = Vec::new();
    let conditions = rule.document().get("detection").and_then(|detection| detection.get("conditions"));
    // The conditions of these methods are stand-ins that never run.
    let Some(conditions) = conditions.filter(|_| !matches!(rule.method, Method::Trace | Method::Signature))
    else {
        return found;
    };
    for condition in conditions.as_list().unwrap_or_default() {
        let (Some(operator), Some(value)) = (text(condition, "operator"), condition.get("value")) else {
            continue;
        };
        found.extend(case_sensitive_ignored::check(rule, condition, operator));
        check_value(rule, value, operator, true, &mut found);
    }
    for (_, condition) in conditions.as_map().unwrap_or_default() {
        let operator = text(condition, "match_type").unwrap_or("regex");
        let ignore_case = condition.get("case_sensitive").and_then(Node::as_bool) != Some(true);
        for value in condition.get("patterns").and_then(Node::as_list).unwrap_or_default() {
            check_value(rule, value, operator, ignore_case, &mut found);
        }
    }
    found
}

fn text<'a>(node: &'a Node, key: &str) -> Option<&'a str> {
    node.get(key)?.as_str()
}

fn check_value(rule: &Rule, node: &Node, operator: &str, ignore_case: bool, found: &mut Vec<Diagnostic>) {
    let Some(value) = node.as_str() else { return };
    let newline = trailing_newline::check(value);
    found.extend(newline.map(|flaw| flaw.locate(trailing_newline::LINT.code, rule, node, 0)));
    let Some(regex) = (operator == "regex").then(|| Regex::new(value, ignore_case)).flatten() else { return };
    for (code, check) in REGEX_CHECKS {
        let flaws = check(&regex).into_iter().take(MAX_FLAWS);
        found.extend(flaws.map(|flaw| flaw.locate(code, rule, node, regex.flag_group.len())));
    }
}
