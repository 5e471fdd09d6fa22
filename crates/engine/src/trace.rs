//! A recorded run of an agent, as spans.

use std::borrow::Cow;

use serde_json::{Map, Value};

/// Spans in the order in which they began.
#[derive(Clone, Debug)]
pub struct Trace {
    pub(crate) spans: Vec<TraceSpan>,
}

/// One step of a trace. Elsewhere in the crate, a bare "span" is a range of bytes.
#[derive(Clone, Debug)]
pub(crate) struct TraceSpan {
    pub(crate) id: Option<String>,
    pub(crate) kind: Option<String>,
    attributes: Map<String, Value>,
}

impl Trace {
    /// Reads `{"spans": [{"id": …, "kind": "TOOL", "attributes": {…}}]}`. `span.kind` may stand for
    /// `kind`. The error says what is malformed.
    pub fn from_json(trace: &Value) -> Result<Self, String> {
        let Some(items) = trace.get("spans").and_then(Value::as_array) else {
            return Err("a trace needs a `spans` list".into());
        };
        let mut spans = Vec::with_capacity(items.len());
        for (index, item) in items.iter().enumerate() {
            spans.push(TraceSpan::from_json(index, item)?);
        }
        Ok(Self { spans })
    }
}

impl TraceSpan {
    pub(crate) fn from_attributes(attributes: Map<String, Value>) -> Self {
        Self {
            id: None,
            kind: None,
            attributes,
        }
    }

    fn from_json(index: usize, span: &Value) -> Result<Self, String> {
        let Some(span) = span.as_object() else {
            return Err(format!("span {index} is not a mapping"));
        };
        let attributes = match span.get("attributes") {
            None | Some(Value::Null) => Map::new(),
            Some(Value::Object(attributes)) => attributes.clone(),
            Some(_) => {
                return Err(format!(
                    "the `attributes` of span {index} are not a mapping"
                ));
            }
        };
        let text = |key| match span.get(key) {
            None | Some(Value::Null) => None,
            Some(value) => Some(as_text(value).into_owned()),
        };
        Ok(Self {
            id: text("id"),
            kind: text("span.kind").or_else(|| text("kind")),
            attributes,
        })
    }

    /// A dotted path may be one key, or lead through nested values. The longest key wins.
    pub(crate) fn attribute(&self, path: &str) -> Option<&Value> {
        let mut step = step_into_map(&self.attributes, path)?;
        while let Some(rest) = step.rest {
            step = match step.value {
                Value::Object(map) => step_into_map(map, rest)?,
                Value::Array(items) => step_into_array(items, rest)?,
                _ => return None,
            };
        }
        Some(step.value)
    }
}

/// The value that the start of a dotted path leads to, and what is left of the path.
struct PathStep<'v, 'p> {
    value: &'v Value,
    rest: Option<&'p str>,
}

fn step_into_map<'v, 'p>(map: &'v Map<String, Value>, path: &'p str) -> Option<PathStep<'v, 'p>> {
    if let Some(value) = map.get(path) {
        return Some(PathStep { value, rest: None });
    }
    for (dot, _) in path.rmatch_indices('.') {
        if let Some(value) = map.get(&path[..dot]) {
            let rest = Some(&path[dot + 1..]);
            return Some(PathStep { value, rest });
        }
    }
    None
}

fn step_into_array<'v, 'p>(items: &'v [Value], path: &'p str) -> Option<PathStep<'v, 'p>> {
    let (index, rest) = match path.split_once('.') {
        Some((index, rest)) => (index, Some(rest)),
        None => (path, None),
    };
    let value = items.get(index.parse::<usize>().ok()?)?;
    Some(PathStep { value, rest })
}

/// A string as it is, and any other value as JSON.
pub(crate) fn as_text(value: &Value) -> Cow<'_, str> {
    match value {
        Value::String(text) => Cow::Borrowed(text),
        other => Cow::Owned(other.to_string()),
    }
}
