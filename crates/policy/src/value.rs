//! The arguments of a tool call.

use std::fmt;

/// An argument. It may be of any depth, so nothing that is done to it recurses without a bound.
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
        let mut pending = vec![(root, &mut value)];
        while let Some((node, slot)) = pending.pop() {
            let children: Vec<N>;
            (*slot, children) = match open(node) {
                TreeNode::Leaf(leaf) => (leaf, Vec::new()),
                TreeNode::List(items) => (
                    Self::List(items.iter().map(|_| Self::Null).collect()),
                    items,
                ),
                TreeNode::Map(entries) => {
                    let (keys, values) = entries
                        .into_iter()
                        .map(|(key, value)| ((key, Self::Null), value))
                        .unzip();
                    (Self::Map(keys), values)
                }
            };
            match slot {
                Self::List(slots) => pending.extend(children.into_iter().zip(slots)),
                Self::Map(slots) => pending.extend(
                    children
                        .into_iter()
                        .zip(slots.iter_mut().map(|it| &mut it.1)),
                ),
                _ => {}
            }
        }
        value
    }

    fn move_children(&mut self, to: &mut Vec<Value>) {
        match self {
            Self::List(items) => to.append(items),
            Self::Map(entries) => to.extend(entries.drain(..).map(|entry| entry.1)),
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
                (Self::Map(a), Self::Map(b))
                    if a.iter()
                        .map(|entry| &entry.0)
                        .eq(b.iter().map(|entry| &entry.0)) =>
                {
                    pending.extend(a.iter().zip(b).map(|(a, b)| (&a.1, &b.1)));
                }
                _ => return false,
            }
        }
        true
    }
}

/// Shows the first 32 levels, and `..` for what is below them.
impl fmt::Debug for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Shown {
            value: self,
            levels: 32,
        }
        .fmt(f)
    }
}

struct Shown<'a> {
    value: &'a Value,
    levels: usize,
}

impl fmt::Debug for Shown<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(levels) = self.levels.checked_sub(1) else {
            return f.write_str("..");
        };
        let inner = |value| Shown { value, levels };
        match self.value {
            Value::Null => f.write_str("Null"),
            Value::Text(text) => f.debug_tuple("Text").field(text).finish(),
            Value::Scalar(text) => f.debug_tuple("Scalar").field(text).finish(),
            Value::List(items) => f
                .debug_tuple("List")
                .field(&Vec::from_iter(items.iter().map(inner)))
                .finish(),
            Value::Map(entries) => {
                let entries =
                    Vec::from_iter(entries.iter().map(|(key, value)| (key, inner(value))));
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
