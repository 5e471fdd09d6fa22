//! Adds a case to a rule's text, and leaves the rest of it as it is written.
//!
//! The tree doesn't say what style a collection has, where its comments end, or whether an alias
//! repeats it. So each likely edit is tried in turn, and the first that parses to the old rule with
//! the case is taken.

use std::ops::Range;

use atrx_engine::{CaseKind, Failure, Rule, TRAFFIC_CASES};
use atrx_source::escape;
use atrx_source::yaml::{self, Key, Node};
use serde_json::{Value, json};

const INDENT: usize = 2;

/// The text that takes the place of some bytes, which are none unless they spell a null.
type Edit = (Range<usize>, String);

/// `message`, or its JSON in a string if YAML would read it as something else, as it does a `<<`
/// key or a very long number.
pub(super) fn as_yaml_reads_it(message: Value) -> Value {
    match yaml::parse(&flow(&message)) {
        Ok(node) if node.to_json() == message => message,
        _ => message.to_string().into(),
    }
}

/// The rule's text with `case` at the end of its list under `traffic_cases`.
pub(super) fn append_case(rule: &Rule, kind: CaseKind, case: &Value) -> Result<String, Failure> {
    let old = rule.source.text();
    let root = rule.document();
    let mut expected = root.to_json();
    match &mut expected[TRAFFIC_CASES][kind.key()] {
        Value::Array(cases) => cases.push(case.clone()),
        absent => *absent = json!([case]),
    }

    // This finds the deepest collection that is there, and what that lacks.
    let mut addition = json!({TRAFFIC_CASES: {kind.key(): [case]}});
    let mut place = Place {
        key: None,
        node: root,
    };
    for name in [TRAFFIC_CASES, kind.key()] {
        let Some((key, node)) = place.node.entry(name) else {
            break;
        };
        addition = addition[name].take();
        place = Place {
            key: Some(key),
            node,
        };
    }

    let mut edits = place.block_edits(old, &addition);
    edits.extend(place.flow_edits(old, &addition));
    for (span, text) in edits {
        let new = [&old[..span.start], &text, &old[span.end..]].concat();
        if yaml::parse(&new).is_ok_and(|node| node.to_json() == expected) {
            return Ok(new);
        }
    }
    let (line, _) = rule.source.position(place.start());
    let message = format!(
        "{}:{line}: a case can't be added here without changing something else",
        rule.source.name()
    );
    let advice = format!(
        "give `{TRAFFIC_CASES}` a list of `{}` that shares no anchor, \
         and end the file with a newline",
        kind.key()
    );
    Err(Failure::new(message).with_advice(advice))
}

/// A collection, or a null that stands for one. Only the root has no key.
struct Place<'n> {
    key: Option<&'n Key>,
    node: &'n Node,
}

impl Place<'_> {
    fn start(&self) -> usize {
        self.key.map_or(self.node.span.start, |key| key.span.start)
    }

    /// The bytes of its `null` or `~`, with the spaces before them, if it is a null. They are none
    /// if it is written as nothing.
    fn null_span(&self, text: &str) -> Option<Range<usize>> {
        if !matches!(self.node.value, yaml::Value::Null) {
            return None;
        }
        let key_end = self.key?.span.end;
        let start = key_end + text[key_end..].find(':')? + 1;
        let value = text[start..].trim_start_matches([' ', '\t']);
        for word in ["null", "Null", "NULL", "~"] {
            if let Some(rest) = value.strip_prefix(word) {
                return Some(start..text.len() - rest.len());
            }
        }
        Some(start..start)
    }

    fn flow_edits(&self, text: &str, addition: &Value) -> Vec<Edit> {
        let written = flow(addition);
        if let Some(span) = self.null_span(text) {
            return vec![(span, format!(" {written}"))];
        }
        let inner = &written[1..written.len() - 1];
        let bracket = text.floor_char_boundary(self.node.span.end.saturating_sub(1));
        let after_last = text[..bracket].trim_end().len();
        // In a collection of several lines, it gets a line of its own.
        let spacing = &text[after_last..bracket];
        let gap = if spacing.contains('\n') {
            format!("{spacing}{:INDENT$}", "")
        } else {
            " ".into()
        };
        vec![
            (after_last..after_last, format!(",{gap}{inner}")),
            (after_last..after_last, inner.into()),
            // The last line before the bracket may end in a comment.
            (bracket..bracket, format!(", {inner}")),
            (bracket..bracket, inner.into()),
        ]
    }

    fn block_edits(&self, text: &str, addition: &Value) -> Vec<Edit> {
        let newline = newline_of(text);
        let block = Block::of(text, self, newline);
        let mut lines = Vec::new();
        write_block(addition, block.indent, &mut lines);
        if self.key.is_none() {
            lines.insert(0, String::new());
        }
        let lines = lines.join(newline);

        let null = self.null_span(text).filter(|span| !span.is_empty());
        let mut edits = Vec::new();
        for at in block.ends {
            let added = if at == 0 || text[..at].ends_with(['\n', '\r']) {
                format!("{lines}{newline}")
            } else {
                format!("{newline}{lines}")
            };
            edits.push(match &null {
                Some(null) if null.end <= at => {
                    (null.start..at, format!("{}{added}", &text[null.end..at]))
                }
                _ => (at..at, added),
            });
        }
        edits
    }
}

/// The lines of a block collection.
struct Block {
    /// The indentation of its items or keys.
    indent: usize,
    /// The offsets at which more lines might go, the best first.
    ends: Vec<usize>,
}

impl Block {
    fn of(text: &str, place: &Place<'_>, newline: &str) -> Self {
        let terminator = if newline == "\r" { '\r' } else { '\n' };
        let start = text[..place.start()]
            .rfind(terminator)
            .map_or(0, |at| at + 1);
        let mut lines = text[start..].split_inclusive(terminator);
        let first = lines.next().unwrap_or_default();
        let outer = indent_of(first);
        let mut indent = if place.key.is_none() {
            Some(outer)
        } else {
            None
        };
        let mut end = start + first.len();
        let mut content_end = end;
        for line in lines {
            let content = line.trim();
            if !content.is_empty() && !content.starts_with('#') {
                let is_inside = match place.key {
                    None => !line.starts_with("---") && !line.starts_with("..."),
                    // A list's items may be as far in as its key.
                    Some(_) => indent_of(line) + usize::from(is_item(content)) > outer,
                };
                if !is_inside {
                    break;
                }
                indent.get_or_insert(indent_of(line));
                content_end = end + line.len();
            }
            end += line.len();
        }
        // Trailing comments and blank lines may be part of a block scalar. A mapping that ends in
        // one with no final newline can take a key only at its start.
        let mut ends = vec![content_end, end];
        if place.node.as_map().is_some() {
            ends.push(if place.key.is_none() {
                start
            } else {
                start + first.len()
            });
        }
        Self {
            indent: indent.unwrap_or(outer + INDENT),
            ends,
        }
    }
}

fn indent_of(line: &str) -> usize {
    line.len() - line.trim_start_matches(' ').len()
}

fn is_item(content: &str) -> bool {
    content == "-" || content.starts_with("- ")
}

fn newline_of(text: &str) -> &'static str {
    let mut endings = ["\r\n", "\n", "\r"].into_iter();
    endings.find(|ending| text.contains(ending)).unwrap_or("\n")
}

/// Writes `value` in block style, down to a case's messages, which take a line each.
fn write_block(value: &Value, indent: usize, lines: &mut Vec<String>) {
    let margin = " ".repeat(indent);
    for case in value.as_array().into_iter().flatten() {
        let first = lines.len();
        write_block(case, indent + INDENT, lines);
        lines[first].replace_range(indent..=indent, "-");
    }
    for (key, member) in value.as_object().into_iter().flatten() {
        match (key.as_str(), member) {
            ("expected", Value::String(label)) => lines.push(format!("{margin}{key}: {label}")),
            (_, Value::String(_)) => lines.push(format!("{margin}{key}: {}", flow(member))),
            ("messages", Value::Array(messages)) => {
                lines.push(format!("{margin}{key}:"));
                for message in messages {
                    lines.push(format!("{margin}  - {}", flow(message)));
                }
            }
            _ => {
                lines.push(format!("{margin}{key}:"));
                write_block(member, indent + INDENT, lines);
            }
        }
    }
}

/// JSON is YAML, keeps any text as data, and can escape each character that would hide or steer.
fn flow(value: &Value) -> String {
    escape::json(&value.to_string()).into_owned()
}
