//! A tool's definition. Two are the same if they differ only in white space, escapes, the spelling
//! of numbers and the order of keys.

use std::borrow::Cow;
use std::collections::BTreeMap;

use atrx_source::words::abridged;
use atrx_traffic::json::{Document, Value};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

/// Below this depth a part is shown whole, which bounds the length of a path.
const MAX_PATH_KEYS: usize = 12;
const MAX_KEY_CHARS: usize = 200;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Definition {
    pub(super) sha256: String,
    /// It is kept as text, since it may be JSON that a strict reader would refuse.
    json: String,
}

/// A part of a definition that has changed. All of it is the server's text, and so hostile.
pub struct Difference {
    /// Its keys, such as `inputSchema.properties.to`.
    pub path: String,
    /// Its JSON as it was pinned, if it was there.
    pub old: Option<String>,
    /// Its JSON now, if it is still there.
    pub new: Option<String>,
}

impl Definition {
    /// `json` is an object that is within the limit on nesting.
    pub(super) fn new(json: &str) -> Self {
        let mut text = String::new();
        write_canonical(Document::decoded(json).root(), &mut text);
        Self {
            sha256: hex::encode(Sha256::digest(text)),
            json: json.into(),
        }
    }

    /// Whether it is what [`Self::new`] makes, as one from a damaged file may not be.
    pub(super) fn is_object(&self) -> bool {
        self.json.starts_with('{')
    }

    pub(super) fn differences_from(&self, old: Option<&Self>) -> Vec<Difference> {
        let old = Document::decoded(old.map_or("{}", |old| &old.json));
        let new = Document::decoded(&self.json);
        let mut found = Vec::new();
        compare(old.root(), new.root(), &mut Vec::new(), &mut found);
        found
    }
}

/// Compares two objects, member by member.
fn compare(old: Value<'_>, new: Value<'_>, path: &mut Vec<String>, found: &mut Vec<Difference>) {
    // A key that is repeated has several values.
    let mut members: BTreeMap<Cow<'_, str>, [Vec<Value<'_>>; 2]> = BTreeMap::new();
    for (side, object) in [old, new].into_iter().enumerate() {
        for (key, value) in object.members() {
            members.entry(key).or_default()[side].push(value);
        }
    }
    for (key, [old, new]) in members {
        path.push(abridged(&key, MAX_KEY_CHARS).into());
        if let ([old], [new]) = (&old[..], &new[..])
            && old.is_object()
            && new.is_object()
            && path.len() < MAX_PATH_KEYS
        {
            compare(*old, *new, path, found);
        } else {
            let [old, new] = [old, new].map(|values| canonical(&values));
            if old != new {
                let path = path.join(".");
                found.push(Difference { path, old, new });
            }
        }
        path.pop();
    }
}

fn canonical(values: &[Value<'_>]) -> Option<String> {
    let mut text = String::new();
    for (index, value) in values.iter().enumerate() {
        if index > 0 {
            text.push_str(", ");
        }
        write_canonical(*value, &mut text);
    }
    (!values.is_empty()).then_some(text)
}

/// Stored hashes are of this text, so it must stay as it is.
fn write_canonical(value: Value<'_>, out: &mut String) {
    let quoted = |text: &str| serde_json::Value::from(text).to_string();
    if value.is_object() {
        let mut members = Vec::from_iter(value.members());
        members.sort_by(|(a, _), (b, _)| a.cmp(b));
        out.push('{');
        for (index, (key, member)) in members.into_iter().enumerate() {
            if index > 0 {
                out.push(',');
            }
            out.push_str(&quoted(&key));
            out.push(':');
            write_canonical(member, out);
        }
        out.push('}');
    } else if value.is_array() {
        out.push('[');
        for (index, item) in value.items().enumerate() {
            if index > 0 {
                out.push(',');
            }
            write_canonical(item, out);
        }
        out.push(']');
    } else if let Some(text) = value.as_str() {
        out.push_str(&quoted(&text));
    } else {
        out.push_str(&canonical_scalar(value.raw()));
    }
}

/// A whole number is kept as it is, since a float would lose the digits of a large one.
fn canonical_scalar(json: &str) -> Cow<'_, str> {
    match json.parse::<f64>() {
        Ok(number) if json.contains(['.', 'e', 'E']) => number.to_string().into(),
        _ => json.into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_hash_is_that_of_sorted_compact_json() {
        let respelt =
            Definition::new(r#"{ "name": "\u0061", "b": {"y": [1.0, true], "x": null} }"#);
        let sorted = r#"{"b":{"x":null,"y":[1,true]},"name":"a"}"#;
        assert_eq!(respelt.sha256, hex::encode(Sha256::digest(sorted)));
    }
}
