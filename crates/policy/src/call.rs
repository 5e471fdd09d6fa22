//! A tool call, and the tree of values that is its arguments.

use std::fmt;

/// How many levels of a value `Debug` shows. It has `..` for what is below them.
const DEBUG_LEVELS: usize = 32;

/// One call of a tool.
#[derive(Debug, Clone, PartialEq)]
pub struct Call {
    /// The tool's name.
    pub tool: String,
    /// What the tool is given, usually a map.
    pub arguments: Value,
    /// The agent's working folder, if it said which that is.
    pub folder: Option<String>,
}

impl Call {
    /// A call of `tool`.
    pub fn new(tool: impl Into<String>, arguments: impl Into<Value>) -> Self {
        Self {
            tool: tool.into(),
            arguments: arguments.into(),
            folder: None,
        }
    }
}

/// An argument.
///
/// It may be of any depth, so nothing that is done to it recurses without a bound. That is why
/// `Clone`, `PartialEq`, `Debug` and `Drop` are not derived.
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

/// One node of a tree that is being read as a [`Value`].
pub enum TreeNode<N> {
    /// A node with no children.
    Leaf(Value),
    /// A list, whose items are still to be read.
    List(Vec<N>),
    /// A map, whose values are still to be read.
    Map(Vec<(String, N)>),
}

impl Value {
    /// Converts a tree of any type and depth, without recursion. `open` reads one node.
    pub fn from_tree<N>(root: N, open: impl Fn(N) -> TreeNode<N>) -> Self {
        let mut value = Self::Null;
        // A container is first filled with nulls. Each is a slot for a child that is read later.
        let mut pending = vec![(root, &mut value)];
        while let Some((node, slot)) = pending.pop() {
            let mut children = Vec::new();
            *slot = match open(node) {
                TreeNode::Leaf(leaf) => leaf,
                TreeNode::List(items) => {
                    children = items;
                    Self::List(children.iter().map(|_| Self::Null).collect())
                }
                TreeNode::Map(entries) => {
                    let mut slots = Vec::with_capacity(entries.len());
                    for (key, child) in entries {
                        slots.push((key, Self::Null));
                        children.push(child);
                    }
                    Self::Map(slots)
                }
            };
            match slot {
                Self::List(slots) => pending.extend(children.into_iter().zip(slots)),
                Self::Map(entries) => {
                    let slots = entries.iter_mut().map(|(_, slot)| slot);
                    pending.extend(children.into_iter().zip(slots));
                }
                _ => {}
            }
        }
        value
    }

    fn move_children(&mut self, to: &mut Vec<Value>) {
        match self {
            Self::List(items) => to.append(items),
            Self::Map(entries) => to.extend(entries.drain(..).map(|(_, value)| value)),
            _ => {}
        }
    }
}

impl Clone for Value {
    fn clone(&self) -> Self {
        Self::from_tree(self, |value| match value {
            Self::Null => TreeNode::Leaf(Self::Null),
            Self::Text(text) => TreeNode::Leaf(Self::Text(text.clone())),
            Self::Scalar(text) => TreeNode::Leaf(Self::Scalar(text.clone())),
            Self::List(items) => TreeNode::List(items.iter().collect()),
            Self::Map(entries) => TreeNode::Map(
                entries
                    .iter()
                    .map(|(key, value)| (key.clone(), value))
                    .collect(),
            ),
        })
    }
}

impl PartialEq for Value {
    fn eq(&self, other: &Self) -> bool {
        let mut pending = vec![(self, other)];
        while let Some(pair) = pending.pop() {
            match pair {
                (Self::Null, Self::Null) => {}
                (Self::Text(a), Self::Text(b)) | (Self::Scalar(a), Self::Scalar(b)) if a == b => {}
                (Self::List(a), Self::List(b)) if a.len() == b.len() => {
                    pending.extend(a.iter().zip(b))
                }
                (Self::Map(a), Self::Map(b)) if a.len() == b.len() => {
                    for ((a_key, a_value), (b_key, b_value)) in a.iter().zip(b) {
                        if a_key != b_key {
                            return false;
                        }
                        pending.push((a_value, b_value));
                    }
                }
                _ => return false,
            }
        }
        true
    }
}

impl fmt::Debug for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Truncated {
            value: self,
            levels: DEBUG_LEVELS,
        }
        .fmt(f)
    }
}

/// A value of which `Debug` shows only so many levels.
struct Truncated<'a> {
    value: &'a Value,
    levels: usize,
}

impl fmt::Debug for Truncated<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(levels) = self.levels.checked_sub(1) else {
            return f.write_str("..");
        };
        let inner = |value| Truncated { value, levels };
        match self.value {
            Value::Null => f.write_str("Null"),
            Value::Text(text) => f.debug_tuple("Text").field(text).finish(),
            Value::Scalar(text) => f.debug_tuple("Scalar").field(text).finish(),
            Value::List(items) => {
                let items: Vec<_> = items.iter().map(inner).collect();
                f.debug_tuple("List").field(&items).finish()
            }
            Value::Map(entries) => {
                let entries: Vec<_> = entries
                    .iter()
                    .map(|(key, value)| (key, inner(value)))
                    .collect();
                f.debug_tuple("Map").field(&entries).finish()
            }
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
        Self::from_tree(json, |json| match json {
            Json::Null => TreeNode::Leaf(Self::Null),
            Json::String(text) => TreeNode::Leaf(Self::Text(text.clone())),
            Json::Bool(_) | Json::Number(_) => TreeNode::Leaf(Self::Scalar(json.to_string())),
            Json::Array(items) => TreeNode::List(items.iter().collect()),
            Json::Object(map) => TreeNode::Map(
                map.iter()
                    .map(|(key, value)| (key.clone(), value))
                    .collect(),
            ),
        })
    }
}
