//! The policies, through the public API.

mod commands;
mod file;
mod places;
mod text;
mod urls;
mod walk;

use atrx_policy::{Call, PolicySet, Violation};
use serde_json::{Value, json};

fn set(policy: &str) -> PolicySet {
    PolicySet::from_yaml("policy.yaml", &format!("policies: [{{type: {policy}}}]")).unwrap()
}

fn check(policy: &str, arguments: Value) -> Vec<Violation> {
    set(policy).check(&Call::new("run", &arguments))
}

/// Asserts each value's category, with "" for a pass.
#[track_caller]
fn expect(policy: &str, category: &str, values: &[impl Clone + Into<Value>]) {
    let wrong = values
        .iter()
        .cloned()
        .map(Into::into)
        .filter_map(|value: Value| {
            let found = check(policy, json!({"x": value}))
                .first()
                .map_or("", |found| found.category.as_str());
            (found != category).then_some((value, found))
        });
    assert_eq!(wrong.collect::<Vec<_>>(), [], "expected {category:?}");
}
