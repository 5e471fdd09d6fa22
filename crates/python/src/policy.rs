//! The built-in policies.

use atrx_policy::{
    Call, Credentials, DangerousShellPatterns, Error, SensitiveData, ShellAllowList, UrlAllowList, Value,
};
use pyo3::prelude::*;

use crate::value_error;

/// A value's key, its kind, its text and how many children it has. Each is followed by its children.
type Node = (String, char, String, usize);
type Names = Option<Vec<String>>;

#[pyclass(frozen, module = "atrx._native")]
pub(crate) struct Policy(Box<dyn atrx_policy::Policy>);

#[pymethods]
impl Policy {
    #[new]
    fn new(kind: &str, entries: Names, schemes: Names, tools: Names, arguments: Names) -> PyResult<Self> {
        macro_rules! narrowed {
            ($policy:expr) => {{
                let policy = set($policy, tools, |policy, names| policy.with_tools(names))?;
                Box::new(set(policy, arguments, |policy, names| policy.with_arguments(names))?)
            }};
        }
        Ok(Self(match kind {
            "shell_allow_list" => {
                narrowed!(ShellAllowList::new(entries.unwrap_or_default()).map_err(value_error)?)
            }
            "url_allow_list" => {
                let policy = UrlAllowList::new(entries.unwrap_or_default()).map_err(value_error)?;
                narrowed!(set(policy, schemes, UrlAllowList::with_schemes)?)
            }
            "sensitive_data" => narrowed!(set(SensitiveData::new(), entries, SensitiveData::with_keywords)?),
            "dangerous_shell_patterns" => narrowed!(DangerousShellPatterns::new()),
            "credentials" => narrowed!(Credentials::new()),
            _ => return Err(value_error(format!("{kind} is not a type of policy"))),
        }))
    }

    /// Each violation's reason, category, policy and argument.
    fn check(&self, py: Python<'_>, tool: String, nodes: Vec<Node>) -> Vec<[String; 4]> {
        py.detach(|| {
            let found = self.0.check(&Call::new(tool, assemble(nodes))).into_iter();
            found.map(|it| [it.reason, it.category.to_string(), it.policy, it.argument]).collect()
        })
    }
}

fn set<P>(policy: P, names: Names, with: impl Fn(P, Vec<String>) -> Result<P, Error>) -> PyResult<P> {
    match names {
        Some(names) => with(policy, names).map_err(value_error),
        None => Ok(policy),
    }
}

/// Works from the last node to the first, so that no depth needs recursion.
fn assemble(nodes: Vec<Node>) -> Value {
    let mut done: Vec<(String, Value)> = Vec::new();
    for (key, kind, text, count) in nodes.into_iter().rev() {
        let children = done.split_off(done.len().saturating_sub(count)).into_iter().rev();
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
