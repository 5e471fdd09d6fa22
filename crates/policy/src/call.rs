//! A tool call and its arguments.

/// One call of a tool.
#[derive(Debug, Clone, PartialEq)]
pub struct Call {
    /// The tool's name.
    pub tool: String,
    /// What the tool is given, usually a map.
    pub arguments: Value,
}

impl Call {
    /// A call of `tool`.
    pub fn new(tool: impl Into<String>, arguments: impl Into<Value>) -> Self {
        Self { tool: tool.into(), arguments: arguments.into() }
    }
}

/// An argument. It is converted, checked and dropped at any depth; the derived traits recurse.
#[derive(Debug, Clone, PartialEq)]
pub enum Value {
    /// A string.
    Text(String),
    /// A list.
    List(Vec<Value>),
    /// A map. Repeated keys are kept, since the tool may read either.
    Map(Vec<(String, Value)>),
    /// A number or boolean, as written.
    Scalar(String),
    /// No value.
    Null,
}

impl Value {
    fn move_children(&mut self, to: &mut Vec<Value>) {
        match self {
            Self::List(items) => to.append(items),
            Self::Map(entries) => to.extend(entries.drain(..).map(|entry| entry.1)),
            _ => {}
        }
    }
}

impl Drop for Value {
    fn drop(&mut self) {
        let mut pending = Vec::new();
        self.move_children(&mut pending);
        while let Some(mut value) = pending.pop() {
            value.move_children(&mut pending);
        }
    }
}

impl From<&serde_json::Value> for Value {
    fn from(json: &serde_json::Value) -> Self {
        use serde_json::Value as Json;
        let mut root = Self::Null;
        let mut pending = vec![(json, &mut root)];
        while let Some((json, slot)) = pending.pop() {
            *slot = match json {
                Json::Null => Self::Null,
                Json::String(text) => Self::Text(text.clone()),
                Json::Bool(_) | Json::Number(_) => Self::Scalar(json.to_string()),
                Json::Array(items) => Self::List(vec![Self::Null; items.len()]),
                Json::Object(map) => Self::Map(map.keys().map(|key| (key.clone(), Self::Null)).collect()),
            };
            match (json, slot) {
                (Json::Array(from), Self::List(to)) => pending.extend(from.iter().zip(to)),
                (Json::Object(from), Self::Map(to)) => {
                    pending.extend(from.values().zip(to.iter_mut().map(|entry| &mut entry.1)));
                }
                _ => {}
            }
        }
        root
    }
}
