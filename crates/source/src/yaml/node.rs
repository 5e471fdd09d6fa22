//! The tree, and the way back from one of its strings to the file.

use std::ops::Range;

use crate::file::Spanned;

/// A value and its place.
#[derive(Clone, Debug)]
pub struct Node {
    /// The value.
    pub value: Value,
    /// Its bytes in the file.
    pub span: Range<usize>,
}

/// A YAML value.
#[derive(Clone, Debug)]
pub enum Value {
    /// `null`, `~` or nothing.
    Null,
    /// `true` or `false`.
    Bool(bool),
    /// A number, whole or not.
    Number(f64),
    /// Any other scalar.
    String(String),
    /// A sequence.
    List(Vec<Node>),
    /// A mapping, in the order of the file.
    Map(Vec<(Key, Node)>),
}

/// A mapping's key.
#[derive(Clone, Debug)]
pub struct Key {
    /// The key as text.
    pub name: String,
    /// Its bytes in the file.
    pub span: Range<usize>,
}

impl Node {
    /// The value under `key`, unless that is null or this is no mapping.
    pub fn get(&self, key: &str) -> Option<&Node> {
        let (_, node) = self.entry(key)?;
        match node.value {
            Value::Null => None,
            _ => Some(node),
        }
    }

    /// The value at the end of dotted keys, such as `tags.category`.
    pub fn at(&self, path: &str) -> Option<&Node> {
        path.split('.').try_fold(self, Node::get)
    }

    /// The key and its value, even a null one.
    pub fn entry(&self, key: &str) -> Option<&(Key, Node)> {
        self.as_map()?.iter().find(|(own, _)| own.name == key)
    }

    /// The string, if this is one.
    pub fn as_str(&self) -> Option<&str> {
        if let Value::String(text) = &self.value {
            Some(text)
        } else {
            None
        }
    }

    /// The boolean, if this is one.
    pub fn as_bool(&self) -> Option<bool> {
        if let Value::Bool(value) = self.value {
            Some(value)
        } else {
            None
        }
    }

    /// The number, if this is one.
    pub fn as_number(&self) -> Option<f64> {
        if let Value::Number(value) = self.value {
            Some(value)
        } else {
            None
        }
    }

    /// The items, if this is a list.
    pub fn as_list(&self) -> Option<&[Node]> {
        if let Value::List(items) = &self.value {
            Some(items)
        } else {
            None
        }
    }

    /// The entries, if this is a mapping.
    pub fn as_map(&self) -> Option<&[(Key, Node)]> {
        if let Value::Map(entries) = &self.value {
            Some(entries)
        } else {
            None
        }
    }

    /// The type, for messages: "a string".
    pub fn kind(&self) -> &'static str {
        match self.value {
            Value::Null => "empty",
            Value::Bool(_) => "a boolean",
            Value::Number(_) => "a number",
            Value::String(_) => "a string",
            Value::List(_) => "a list",
            Value::Map(_) => "a mapping",
        }
    }

    /// The same value as JSON. Whole numbers have no fraction, as in ECMAScript.
    pub fn to_json(&self) -> serde_json::Value {
        match &self.value {
            Value::Null => serde_json::Value::Null,
            Value::Bool(value) => (*value).into(),
            Value::Number(value) if value.fract() == 0.0 && value.abs() < 9e18 => {
                (*value as i64).into()
            }
            Value::Number(value) => (*value).into(),
            Value::String(text) => text.as_str().into(),
            Value::List(items) => items.iter().map(Node::to_json).collect(),
            Value::Map(entries) => entries
                .iter()
                .map(|(key, node)| (key.name.clone(), node.to_json()))
                .collect(),
        }
    }

    /// A string itself, and any other value as JSON.
    pub fn to_text(&self) -> Spanned<String> {
        let value = self
            .as_str()
            .map_or_else(|| self.to_json().to_string(), str::to_owned);
        Spanned {
            value,
            span: self.span.clone(),
        }
    }
}

impl Spanned<String> {
    /// Where some bytes of this YAML string are written in `file`, through quotes, escapes and
    /// folded lines.
    pub fn locate(&self, file: &str, part: Range<usize>) -> Range<usize> {
        let Some(written) = file.get(self.span.clone()) else {
            return self.span.clone();
        };
        let (quote, mut rest) = open_scalar(written, &self.value);
        let offset_of = |rest: &str| self.span.end - rest.len();
        let end = part.end.max(part.start + 1);
        let mut start = None;
        // Each character of the value is paired with the text that stands for it.
        for (offset, character) in self.value.char_indices() {
            if offset >= end {
                break;
            }
            while quote == Some('"') && (rest.starts_with("\\\n") || rest.starts_with("\\\r")) {
                rest = rest[1..].trim_start();
            }
            if !character.is_whitespace() {
                rest = rest.trim_start();
            }
            if start.is_none() && offset + character.len_utf8() > part.start {
                start = Some(offset_of(rest));
            }
            rest = &rest[rest.ceil_char_boundary(written_width(rest, quote))..];
        }
        start.unwrap_or(offset_of(rest))..offset_of(rest)
    }
}

/// The quote that opens a scalar, if it has one, and its text after that quote or after a block's
/// header.
fn open_scalar<'t>(written: &'t str, value: &str) -> (Option<char>, &'t str) {
    match written.chars().next() {
        Some(indicator @ ('|' | '>')) if written.len() > 1 && !value.starts_with(indicator) => {
            (None, written.split_once('\n').map_or("", |(_, body)| body))
        }
        Some(quote @ ('\'' | '"')) if written.trim_end() != value.trim_end() => {
            (Some(quote), &written[1..])
        }
        _ => (None, written),
    }
}

/// The length of the escape that `text` starts with, or 1 if it starts with none.
fn written_width(text: &str, quote: Option<char>) -> usize {
    match (quote, text.as_bytes()) {
        (Some('"'), [b'\\', b'x', ..]) => 4,
        (Some('"'), [b'\\', b'u', ..]) => 6,
        (Some('"'), [b'\\', b'U', ..]) => 10,
        (Some('"'), [b'\\', ..]) | (Some('\''), [b'\'', b'\'', ..]) => 2,
        _ => 1,
    }
}
