//! `NOT a AND b`, which means `NOT (a AND b)`.

use std::ops::Range;

use atrx_engine::{Diagnostic, Level, Rule, Spanned};

use super::Lint;
use super::check::LintedRule;

pub(super) const LINT: Lint = Lint {
    code: "wide-not",
    level: Level::Warning,
    summary: "a leading NOT covers more than it seems to",
    explanation: "\
As in the reference engine, a `NOT` that opens an expression, or one side of \
an `OR`, covers all of it.
`NOT quoted AND attack` means `NOT (quoted AND attack)`, which holds on nearly every harmless text.

Write `(NOT quoted) AND attack` or `attack AND NOT quoted`. If you do mean the \
whole, put it in parentheses.",
};

/// A `NOT` that opens a group, or one side of an `OR`.
struct LeadingNot {
    span: Range<usize>,
    /// A `NOT` that opens a group reaches over an `OR` too.
    covers_or: bool,
}

/// The expression that joins the conditions. Only a rule with named conditions has one.
fn expression(rule: &Rule) -> Option<&Spanned<String>> {
    let has_named = rule
        .conditions
        .iter()
        .any(|condition| condition.number.is_none());
    if !has_named {
        return None;
    }
    rule.metadata().logic.as_ref()
}

/// The words of `text` in upper case, and its parentheses, each with its span.
fn tokens(text: &str) -> Vec<(String, Range<usize>)> {
    let mut tokens = Vec::new();
    let mut rest = text.trim_start();
    while !rest.is_empty() {
        let length = match rest.find(|c: char| c.is_whitespace() || c == '(' || c == ')') {
            // A parenthesis is a token by itself.
            Some(0) => 1,
            Some(end) => end,
            None => rest.len(),
        };
        let start = text.len() - rest.len();
        tokens.push((rest[..length].to_ascii_uppercase(), start..start + length));
        rest = rest[length..].trim_start();
    }
    tokens
}

pub(super) fn has_negation(rule: &Rule) -> bool {
    let Some(logic) = expression(rule) else {
        return false;
    };
    tokens(&logic.value).iter().any(|(token, _)| token == "NOT")
}

pub(super) fn check(linted: &LintedRule) -> Vec<Diagnostic> {
    let rule = linted.rule;
    let Some(logic) = expression(rule) else {
        return Vec::new();
    };
    let mut found = Vec::new();
    // The expression and each open parenthesis have an item, for a `NOT` that no operator has
    // followed yet.
    let mut groups: Vec<Option<LeadingNot>> = vec![None];
    let mut previous = String::from("(");
    for (token, span) in tokens(&logic.value) {
        let Some(leading_not) = groups.last_mut() else {
            break;
        };
        match token.as_str() {
            "NOT" if matches!(previous.as_str(), "(" | "OR") => {
                let covers_or = previous == "(";
                *leading_not = Some(LeadingNot { span, covers_or });
            }
            "AND" | "OR" => {
                if let Some(not) = leading_not.take()
                    && (token == "AND" || not.covers_or)
                {
                    let span = logic.locate(rule.source.text(), not.span);
                    found.push(diagnostic(rule, span, &token));
                }
            }
            "(" => groups.push(None),
            ")" => {
                groups.pop();
            }
            _ => {}
        }
        previous = token;
    }
    found
}

fn diagnostic(rule: &Rule, span: Range<usize>, operator: &str) -> Diagnostic {
    let message = format!("this `NOT` also covers the `{operator}` that follows its first operand");
    let help = format!(
        "write `(NOT a) {operator} b` to negate one operand, or `NOT (a {operator} b)` for both"
    );
    LINT.at(&rule.source, span, message).with_help(help)
}
