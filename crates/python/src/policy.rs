//! The built-in policies.

use std::collections::HashMap;

use atrx_policy::{Call, Value, build_policy};
use pyo3::prelude::*;

use crate::value_error;

/// A value's key, its kind, its text and how many children it has. Each is followed by its children.
type Node = (String, char, String, usize);

#[pyclass(frozen, module = "atrx._native")]
pub(crate) struct Policy(Box<dyn atrx_policy::Policy>);

#[pymethods]
impl Policy {
    #[new]
    fn new(kind: &str, settings: HashMap<String, Option<Vec<String>>>) -> PyResult<Self> {
        let settings = settings
            .iter()
            .filter_map(|(key, entries)| Some((&**key, entries.clone()?)))
            .collect();
        build_policy(kind, &settings).map(Self).map_err(value_error)
    }

    /// Each violation's reason, category, policy and argument.
    fn check(&self, py: Python<'_>, tool: String, nodes: Vec<Node>) -> Vec<[String; 4]> {
        py.detach(|| {
            let found = self.0.check(&Call::new(tool, assemble(nodes))).into_iter();
            found
                .map(|it| [it.reason, it.category.to_string(), it.policy, it.argument])
                .collect()
        })
    }
}

/// Works from the last node to the first, so that no depth needs recursion.
fn assemble(nodes: Vec<Node>) -> Value {
    let mut done: Vec<(String, Value)> = Vec::new();
    for (key, kind, text, count) in nodes.into_iter().rev() {
        let children = done
            .split_off(done.len().saturating_sub(count))
            .into_iter()
            .rev();
        let value = match kind {
            't' => Value::Text(text),
            's' => Value::Scalar(text),
            'l' => Value::List(children.map(|child| child.1).collect()),
            'm' => Value::Map(children.collect()),
            _ => Value::Null,
        };
        done.push((key, value));
    }
    done.pop().map_or(Value::Null, |root| root.1)
}
