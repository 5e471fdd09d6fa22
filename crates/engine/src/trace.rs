//! A recorded run of an agent, as spans.

use std::borrow::Cow;

use serde_json::{Map, Value};

/// Spans in the order in which they began.
#[derive(Clone, Debug)]
pub struct Trace {
    pub(crate) spans: Vec<Span>,
}

#[derive(Clone, Debug)]
pub(crate) struct Span {
    pub(crate) id: Option<String>,
    pub(crate) kind: Option<String>,
    attributes: Map<String, Value>,
}

impl Trace {
    /// Reads `{"spans": [{"id": …, "kind": "TOOL", "attributes": {…}}]}`. `span.kind` may stand for `kind`.
    /// The error says what is malformed.
    pub fn from_json(trace: &Value) -> Result<Self, String> {
        let spans = trace
            .get("spans")
            .and_then(Value::as_array)
            .ok_or("a trace needs a `spans` list")?;
        let read = |(index, span): (usize, &Value)| {
            let text = |key| {
                span.get(key)
                    .filter(|value| !value.is_null())
                    .map(|value| as_text(value).into_owned())
            };
            let attributes = match span.as_object().map(|span| span.get("attributes")) {
                None => return Err(format!("span {index} is not a mapping")),
                Some(None | Some(Value::Null)) => Map::new(),
                Some(Some(Value::Object(attributes))) => attributes.clone(),
                Some(_) => {
                    return Err(format!(
                        "the `attributes` of span {index} are not a mapping"
                    ));
                }
            };
            Ok(Span {
                id: text("id"),
                kind: text("span.kind").or_else(|| text("kind")),
                attributes,
            })
        };
        Ok(Self {
            spans: spans
                .iter()
                .enumerate()
                .map(read)
                .collect::<Result<_, _>>()?,
        })
    }
}

impl Span {
    pub(crate) fn of(attributes: Map<String, Value>) -> Self {
        Self {
            id: None,
            kind: None,
            attributes,
        }
    }

    /// A dotted path may be one key, or lead through nested values. The longest key wins.
    pub(crate) fn attribute(&self, path: &str) -> Option<&Value> {
        let (mut value, mut rest) = step(&self.attributes, path)?;
        while let Some(path) = rest {
            (value, rest) = match value {
                Value::Object(map) => step(map, path)?,
                Value::Array(items) => {
                    let (index, rest) = path
                        .split_once('.')
                        .map_or((path, None), |parts| (parts.0, Some(parts.1)));
                    (items.get(index.parse::<usize>().ok()?)?, rest)
                }
                _ => return None,
            };
        }
        Some(value)
    }
}

fn step<'a, 'p>(
    map: &'a Map<String, Value>,
    path: &'p str,
) -> Option<(&'a Value, Option<&'p str>)> {
    let shorter = path
        .rmatch_indices('.')
        .map(|(at, _)| (&path[..at], Some(&path[at + 1..])));
    std::iter::once((path, None))
        .chain(shorter)
        .find_map(|(key, rest)| Some((map.get(key)?, rest)))
}

pub(crate) fn as_text(value: &Value) -> Cow<'_, str> {
    value
        .as_str()
        .map_or_else(|| value.to_string().into(), Cow::Borrowed)
}
