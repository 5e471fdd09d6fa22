//! The policies, through the public API.

mod builtin;
mod commands;
mod file;
mod places;
mod scripts;
mod text;
mod tool_names;
mod urls;
mod walk;

use atrx_policy::{Call, PolicySet, Violation};
use serde_json::{Value, json};

/// A set of one policy. `policy` is its type and then any settings, as YAML on one line.
fn set(policy: &str) -> PolicySet {
    PolicySet::from_yaml("policy.yaml", &format!("policies: [{{type: {policy}}}]")).unwrap()
}

fn check(policy: &str, arguments: Value) -> Vec<Violation> {
    set(policy).check(&Call::new("run", &arguments))
}

/// Asserts the category of each value's first violation. An empty category stands for a pass.
#[track_caller]
fn expect(policy: &str, category: &str, values: &[impl Clone + Into<Value>]) {
    let mut wrong = Vec::new();
    for value in values {
        let value: Value = value.clone().into();
        let violations = check(policy, json!({"x": value}));
        let found = violations
            .first()
            .map_or("", |violation| violation.category.as_str());
        if found != category {
            wrong.push((value, found));
        }
    }
    assert_eq!(wrong, [], "expected {category:?}");
}
