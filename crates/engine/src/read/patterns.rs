//! Turns what a condition says into an ECMAScript pattern.

use std::ops::Range;
use std::sync::Arc;

use atrx_pattern::{Flags, Pattern};
use atrx_source::yaml::Node;

use super::reader::RuleReader;
use crate::rule::condition::{InReference, RulePattern};

/// How a condition compares a field with its value.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum TextOperator {
    Regex,
    Contains,
    StartsWith,
    Exact,
}

impl TextOperator {
    pub(super) fn from_name(name: &str) -> Option<Self> {
        match name {
            "regex" => Some(Self::Regex),
            "contains" => Some(Self::Contains),
            "starts_with" => Some(Self::StartsWith),
            "equals" | "exact" => Some(Self::Exact),
            _ => None,
        }
    }
}

/// A rule's regex without its leading `(?i)` group, which has no effect, and the flags that it runs
/// with.
pub fn pattern_body(value: &str, ignore_case: bool) -> (&str, Flags) {
    let body = strip_inline_flags(value);
    let with_unicode = Flags {
        ignore_case,
        unicode: true,
    };
    // A character above U+FFFF sets the `u` flag only if the pattern stays valid. The official pack
    // has an emoji beside an escape that `u` forbids.
    let has_astral = body.bytes().any(|byte| byte >= 0xF0);
    let unicode = has_unicode_escape(body)
        || (has_astral && atrx_pattern::syntax::parse(body, with_unicode).is_ok());
    (
        body,
        Flags {
            ignore_case,
            unicode,
        },
    )
}

fn strip_inline_flags(value: &str) -> &str {
    if let Some(rest) = value.strip_prefix("(?")
        && let Some((flags, body)) = rest.split_once(')')
        && !flags.is_empty()
        && flags.chars().all(|c| "imsx".contains(c))
    {
        return body;
    }
    value
}

/// The regex that does what `contains`, `starts_with` or `equals` does with `value`.
fn literal_regex(operator: TextOperator, value: &str) -> String {
    let mut regex = String::new();
    if operator != TextOperator::Contains {
        regex.push('^');
    }
    for c in value.chars() {
        if c.is_ascii_punctuation() {
            regex.push('\\');
        }
        regex.push(c);
    }
    if operator == TextOperator::Exact {
        regex.push('$');
    }
    regex
}

fn has_unicode_escape(body: &str) -> bool {
    body.contains("\\u{") || body.contains("\\p{")
}

impl RuleReader {
    /// Compiles the string in `node`, and adds it to the rule's patterns.
    pub(super) fn add_pattern(
        &mut self,
        node: &Node,
        operator: TextOperator,
        ignore_case: bool,
    ) -> Option<()> {
        let value = self.string(node, "a pattern")?;
        let pattern = if operator == TextOperator::Regex {
            let (body, flags) = pattern_body(value, ignore_case);
            RulePattern {
                pattern: Arc::new(self.compile(node, body, flags)?),
                in_reference: in_reference(body, flags),
            }
        } else {
            let regex = literal_regex(operator, value);
            let flags = Flags {
                ignore_case,
                unicode: false,
            };
            RulePattern {
                pattern: Arc::new(self.compile(node, &regex, flags)?),
                in_reference: InReference::Same,
            }
        };
        self.patterns.push(pattern);
        Some(())
    }

    /// Compiles `body`. To place an error, it takes `body` to be the end of the string in `node`.
    pub(super) fn compile(&mut self, node: &Node, body: &str, flags: Flags) -> Option<Pattern> {
        let error = match Pattern::new(body, flags) {
            Ok(pattern) => return Some(pattern),
            Err(error) => error,
        };
        let skipped = node.as_str()?.len().saturating_sub(body.len());
        let span_in_value = skipped + error.span.start..skipped + error.span.end;
        let span = node.to_text().locate(self.source.text(), span_in_value);
        let message = format!("invalid pattern: {error}");
        let help = if flags.unicode {
            "patterns are ECMAScript, and `\\u{` or `\\p{` gives this one the stricter `u` flag"
        } else {
            "patterns are ECMAScript; put a backslash before a character to match it as it is"
        };
        self.fail("invalid-pattern", span, message, help)
    }
}

fn in_reference(body: &str, flags: Flags) -> InReference {
    if refused_by_reference(body).is_some() {
        return InReference::Refused;
    }
    if !flags.unicode || has_unicode_escape(body) {
        return InReference::Same;
    }
    let without_unicode = Flags {
        unicode: false,
        ..flags
    };
    match Pattern::new(body, without_unicode) {
        Ok(pattern) => InReference::InUnits(Arc::new(pattern)),
        Err(_) => InReference::Refused,
    }
}

/// The part of a pattern for which the reference engine finds it too slow to run. That engine goes
/// by the text alone, and looks for the likes of `(\w+)+`, `(a|a)+` and `.*.*.*`.
pub fn refused_by_reference(body: &str) -> Option<Range<usize>> {
    for (close, _) in body.match_indices(')') {
        let before = &body[..close];
        let is_repeated = body[close + 1..].starts_with(['*', '+']);
        if is_repeated && (ends_in_repeated_atom(before) || ends_in_equal_alternatives(before)) {
            let open = before.rfind('(').unwrap_or(0);
            return Some(open..close + 2);
        }
    }
    body.find(".*.*.*").map(|at| at..at + 2)
}

/// Whether `prefix` ends in an open group that holds one repeated character or class.
fn ends_in_repeated_atom(prefix: &str) -> bool {
    let Some(prefix) = prefix.strip_suffix(['*', '+']) else {
        return false;
    };
    let opens_group = |before: &str| before.ends_with('(') || before.ends_with("(?:");
    if let Some(class) = prefix.strip_suffix(']') {
        let inside = class.rfind(']').map_or(0, |at| at + 1);
        return class[inside..]
            .match_indices('[')
            .any(|(at, _)| opens_group(&class[..inside + at]));
    }
    let escape = prefix
        .strip_suffix(['d', 'D', 'w', 'W', 's', 'S'])
        .and_then(|rest| rest.strip_suffix('\\'));
    let single = prefix.strip_suffix(|c: char| c == '.' || c.is_ascii_alphanumeric());
    escape.or(single).is_some_and(opens_group)
}

/// Whether `prefix` ends in an open group of two equal alternatives.
fn ends_in_equal_alternatives(prefix: &str) -> bool {
    let Some((before_bar, second)) = prefix.rsplit_once('|') else {
        return false;
    };
    if second.is_empty() || second.contains(')') {
        return false;
    }
    before_bar
        .strip_suffix(second)
        .is_some_and(|before| before.ends_with('('))
}
