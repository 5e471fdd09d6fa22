//! Turns what a condition says into an ECMAScript pattern.

use std::ops::Range;
use std::sync::Arc;

use atrx_pattern::{Flags, Pattern};

use super::reader::Reader;
use crate::rule::{InReference, RulePattern};
use crate::yaml::Node;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Match {
    Regex,
    Contains,
    StartsWith,
    Exact,
}

impl Match {
    pub(super) fn named(name: &str) -> Option<Self> {
        match name {
            "regex" => Some(Self::Regex),
            "contains" => Some(Self::Contains),
            "starts_with" => Some(Self::StartsWith),
            "equals" | "exact" => Some(Self::Exact),
            _ => None,
        }
    }
}

/// A rule's regex without its leading `(?i)` group, which has no effect, and the flags that it runs with.
pub fn pattern_body(value: &str, ignore_case: bool) -> (&str, Flags) {
    let group = value
        .strip_prefix("(?")
        .and_then(|rest| rest.split_once(')'));
    let group =
        group.filter(|(flags, _)| !flags.is_empty() && flags.chars().all(|c| "imsx".contains(c)));
    let body = group.map_or(value, |parts| parts.1);
    // An emoji must not make a pattern invalid: the official pack has one beside an escape that `u` forbids.
    let has_astral = body.bytes().any(|byte| byte >= 0xF0);
    let is_strict = || {
        atrx_pattern::syntax::parse(
            body,
            Flags {
                ignore_case,
                unicode: true,
            },
        )
        .is_ok()
    };
    (
        body,
        Flags {
            ignore_case,
            unicode: has_unicode_escape(body) || has_astral && is_strict(),
        },
    )
}

fn has_unicode_escape(body: &str) -> bool {
    body.contains("\\u{") || body.contains("\\p{")
}

impl Reader {
    pub(super) fn add_pattern(
        &mut self,
        node: &Node,
        kind: Match,
        ignore_case: bool,
    ) -> Option<()> {
        let value = self.string(node, "a pattern")?;
        let (pattern, in_reference) = if kind == Match::Regex {
            let (body, flags) = pattern_body(value, ignore_case);
            (self.compile(node, body, flags)?, in_reference(body, flags))
        } else {
            let mut source = String::from(if kind == Match::Contains { "" } else { "^" });
            for c in value.chars() {
                source.extend(
                    c.is_ascii_punctuation()
                        .then_some('\\')
                        .into_iter()
                        .chain([c]),
                );
            }
            source.extend((kind == Match::Exact).then_some('$'));
            (
                self.compile(
                    node,
                    &source,
                    Flags {
                        ignore_case,
                        unicode: false,
                    },
                )?,
                InReference::Same,
            )
        };
        self.patterns.push(RulePattern {
            pattern: Arc::new(pattern),
            in_reference,
        });
        Some(())
    }

    /// `body` is the end of the string in `node`.
    pub(super) fn compile(&mut self, node: &Node, body: &str, flags: Flags) -> Option<Pattern> {
        let error = match Pattern::new(body, flags) {
            Ok(pattern) => return Some(pattern),
            Err(error) => error,
        };
        let skipped = node.as_str()?.len().saturating_sub(body.len());
        let span = node.to_text().locate(
            self.source.text(),
            skipped + error.span.start..skipped + error.span.end,
        );
        let help = match flags.unicode {
            true => {
                "patterns are ECMAScript, and `\\u{` or `\\p{` gives this one the stricter `u` flag"
            }
            false => {
                "patterns are ECMAScript; put a backslash before a character to match it as it is"
            }
        };
        self.fail(
            "invalid-pattern",
            span,
            format!("invalid pattern: {error}"),
            help,
        )
    }
}

fn in_reference(body: &str, flags: Flags) -> InReference {
    if refused_by_reference(body).is_some() {
        InReference::Refused
    } else if flags.unicode && !has_unicode_escape(body) {
        let in_units = Pattern::new(
            body,
            Flags {
                unicode: false,
                ..flags
            },
        );
        in_units.map_or(InReference::Refused, |pattern| {
            InReference::InUnits(Arc::new(pattern))
        })
    } else {
        InReference::Same
    }
}

/// Where the reference finds a pattern too slow to run. It goes by the text alone: `(\w+)+`, `(a|a)+` and `.*.*.*`.
pub fn refused_by_reference(body: &str) -> Option<Range<usize>> {
    let mut closings = body
        .match_indices(')')
        .map(|(at, _)| at)
        .filter(|&at| body[at + 1..].starts_with(['*', '+']));
    let group = closings.find(|&at| repeats_one_atom(&body[..at]) || has_twins(&body[..at]));
    let group = group.map(|end| body[..end].rfind('(').unwrap_or(0)..end + 2);
    group.or_else(|| body.find(".*.*.*").map(|at| at..at + 2))
}

/// Whether `start` ends in an open group that holds one repeated character or class.
fn repeats_one_atom(start: &str) -> bool {
    let Some(start) = start.strip_suffix(['*', '+']) else {
        return false;
    };
    let opens_group = |before: &str| before.ends_with('(') || before.ends_with("(?:");
    if let Some(class) = start.strip_suffix(']') {
        let inside = class.rfind(']').map_or(0, |at| at + 1);
        return class[inside..]
            .match_indices('[')
            .any(|(at, _)| opens_group(&class[..inside + at]));
    }
    let escape = start
        .strip_suffix(['d', 'D', 'w', 'W', 's', 'S'])
        .and_then(|rest| rest.strip_suffix('\\'));
    let single = start.strip_suffix(|c: char| c == '.' || c.is_ascii_alphanumeric());
    escape.or(single).is_some_and(opens_group)
}

/// Whether `start` ends in an open group of two equal alternatives.
fn has_twins(start: &str) -> bool {
    let Some(bar) = start
        .rfind(['|', ')'])
        .filter(|&at| start[at..].starts_with('|'))
    else {
        return false;
    };
    let second = &start[bar + 1..];
    !second.is_empty()
        && start[..bar]
            .strip_suffix(second)
            .is_some_and(|before| before.ends_with('('))
}
