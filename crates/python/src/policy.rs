//! The built-in policies.

use atrx_policy::{Call, PolicySettings, Value, covers_tool};
use pyo3::prelude::*;
use pyo3::types::PyDict;
use pythonize::Depythonizer;

use crate::error::value_error;

/// One value of a call's arguments, as `_walk.flatten` lists them: each before its children.
struct Node {
    key: String,
    /// This is `t` for text, `s` for another scalar, `l` for a list, `m` for a map, and else null.
    kind: char,
    text: String,
    child_count: usize,
}

impl FromPyObject<'_, '_> for Node {
    type Error = PyErr;

    fn extract(tuple: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        let (key, kind, text, child_count) = tuple.extract()?;
        Ok(Self {
            key,
            kind,
            text,
            child_count,
        })
    }
}

#[pyclass(frozen, module = "atrx._native")]
pub(crate) struct Policy(Box<dyn atrx_policy::Policy>);

#[pymethods]
impl Policy {
    #[new]
    fn new(kind: &str, settings: &Bound<'_, PyDict>) -> PyResult<Self> {
        let mut values = Depythonizer::from_object(settings.as_any());
        let Some(settings) = PolicySettings::deserialize_as(kind, &mut values)? else {
            // A pickle from a later version may name a type that this one lacks.
            let message = format!("type: {kind} is not a type of policy; update atrx");
            return Err(value_error(message));
        };
        settings.build().map(Self).map_err(value_error)
    }

    /// Whether a policy that is narrowed to `tools` checks a call of `tool`.
    #[staticmethod]
    fn covers(tools: Vec<String>, tool: &str) -> bool {
        tools.iter().any(|listed| covers_tool(listed, tool))
    }

    /// Each violation's reason, category, policy and argument.
    fn check(&self, py: Python<'_>, tool: String, nodes: Vec<Node>) -> Vec<[String; 4]> {
        py.detach(|| {
            let call = Call::new(tool, assemble(nodes));
            let mut rows = Vec::new();
            for violation in self.0.check(&call) {
                let category = violation.category.to_string();
                rows.push([
                    violation.reason,
                    category,
                    violation.policy,
                    violation.argument,
                ]);
            }
            rows
        })
    }
}

/// Works from the last node to the first, so that no depth needs recursion.
fn assemble(nodes: Vec<Node>) -> Value {
    let mut assembled: Vec<(String, Value)> = Vec::new();
    for node in nodes.into_iter().rev() {
        let first_child = assembled.len().saturating_sub(node.child_count);
        let children = assembled.split_off(first_child).into_iter().rev();
        let value = match node.kind {
            't' => Value::Text(node.text),
            's' => Value::Scalar(node.text),
            'l' => Value::List(children.map(|(_, child)| child).collect()),
            'm' => Value::Map(children.collect()),
            _ => Value::Null,
        };
        assembled.push((node.key, value));
    }
    assembled.pop().map_or(Value::Null, |(_, root)| root)
}
