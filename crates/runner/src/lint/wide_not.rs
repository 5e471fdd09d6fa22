//! `NOT a AND b`, which means `NOT (a AND b)`.

use std::ops::Range;

use atrx_engine::{Diagnostic, Level, Rule, Spanned};

use super::Lint;
use super::subject::LintedRule;

pub(super) const LINT: Lint = Lint {
    code: "wide-not",
    level: Level::Warning,
    summary: "a leading NOT covers more than it seems to",
    explanation: "\
As in the reference engine, a `NOT` that opens an expression, or one side of an `OR`, covers all of it.
`NOT quoted AND attack` means `NOT (quoted AND attack)`, which holds on nearly every harmless text.

Write `(NOT quoted) AND attack` or `attack AND NOT quoted`. If you do mean the whole, put it in parentheses.",
};

/// The expression, in the kinds of rule that have one.
fn expression(rule: &Rule) -> Option<&Spanned<String>> {
    rule.metadata().logic.as_ref().filter(|_| {
        rule.conditions
            .iter()
            .any(|condition| condition.number.is_none())
    })
}

fn tokens(text: &str) -> impl Iterator<Item = (String, Range<usize>)> {
    let mut at = 0;
    std::iter::from_fn(move || {
        let rest = text[at..].trim_start();
        let length = rest
            .find(|c: char| c.is_whitespace() || "()".contains(c))
            .map_or(rest.len(), |end| end.max(1));
        at = text.len() - rest.len() + length;
        (length > 0).then(|| (rest[..length].to_ascii_uppercase(), at - length..at))
    })
}

pub(super) fn has_negation(rule: &Rule) -> bool {
    expression(rule).is_some_and(|logic| tokens(&logic.value).any(|(token, _)| token == "NOT"))
}

pub(super) fn check(&LintedRule { rule, .. }: &LintedRule<'_>) -> Vec<Diagnostic> {
    let Some(logic) = expression(rule) else {
        return Vec::new();
    };
    let mut found = Vec::new();
    // For each open parenthesis, its leading `NOT`, and whether that reaches over an `OR` too.
    let mut open: Vec<Option<(Range<usize>, bool)>> = vec![None];
    let mut previous = String::from("(");
    for (token, span) in tokens(&logic.value) {
        let Some(leading) = open.last_mut() else {
            break;
        };
        match token.as_str() {
            "NOT" if matches!(previous.as_str(), "(" | "OR") => {
                *leading = Some((span, previous == "("))
            }
            "AND" | "OR" => {
                if let Some((not, _)) = leading
                    .take()
                    .filter(|(_, over_or)| *over_or || token == "AND")
                {
                    let message = format!(
                        "this `NOT` also covers the `{token}` that follows its first operand"
                    );
                    let help = format!(
                        "write `(NOT a) {token} b` to negate one operand, or `NOT (a {token} b)` for both"
                    );
                    found.push(
                        LINT.at(&rule.source, logic.locate(rule.source.text(), not), message)
                            .with_help(help),
                    );
                }
            }
            "(" => open.push(None),
            ")" => drop(open.pop()),
            _ => {}
        }
        previous = token;
    }
    found
}
