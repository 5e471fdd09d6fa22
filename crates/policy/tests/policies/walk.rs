//! Which arguments a policy sees, and values of any size.

use atrx_policy::{Call, Category, Policy, PolicySet, Value, Violation};
use serde_json::json;

use crate::{check, expect, set};

fn paths(policy: &str, arguments: serde_json::Value) -> Vec<String> {
    check(policy, arguments)
        .into_iter()
        .map(|found| found.argument)
        .collect()
}

#[test]
fn narrowing_picks_tools_and_arguments_at_any_depth() {
    let arguments =
        json!({"note": "a", "steps": [{"run": "ls"}, {"run": "b"}], "run": {"inner": "c"}});
    let policy = "shell_allow_list, allow: [ls], arguments: [run]";
    assert_eq!(
        paths(&format!("{policy}, tools: [run]"), arguments.clone()),
        ["steps[1].run", "run.inner"]
    );
    assert!(paths(&format!("{policy}, tools: [other]"), arguments).is_empty());
    assert_eq!(paths(policy, json!("b")), [""]);
}

#[test]
fn a_list_of_strings_is_one_command() {
    let policy = "shell_allow_list, allow: [head, sh]";
    expect(
        policy,
        "",
        &[
            json!(["head", "-n", 5, "a; b"]),
            json!(5000),
            json!([["head", "a"], ["head"]]),
        ],
    );
    expect(policy, "interpreter", &[json!(["sh", "-c", "head", 0])]);
    expect(
        policy,
        "not_allowlisted",
        &[json!([1, "head"]), json!(["head", "rm a", {}])],
    );
}

#[test]
fn depth_and_breadth_give_a_short_answer() {
    let mut arguments = Value::List(vec![Value::Text("password".into()); 1_000]);
    for _ in 0..200_000 {
        arguments = Value::Map(vec![("a".into(), arguments), ("a".into(), Value::Null)]);
    }
    let found = set("sensitive_data").check(&Call::new("run", arguments));
    assert_eq!(found.len(), 20);
    assert_eq!(found[0].argument, format!("…{}[0]", ["a"; 15].join(".")));
}

#[test]
fn a_policy_of_the_users_own_is_unspecified() {
    struct Never;
    impl Policy for Never {
        fn check(&self, _: &Call) -> Vec<Violation> {
            vec![Violation::new("never", "no")]
        }
    }
    let mut policies = PolicySet::new();
    policies.push(Never);
    let found = policies.check(&Call::new("run", Value::Null));
    assert_eq!(found, [Violation::new("never", "no")]);
    assert_eq!(found[0].category, Category::Unspecified);
}

#[test]
fn a_tools_own_name_covers_it_on_any_server() {
    let blocks = |listed: &str, tool| {
        let policies = set(&format!("shell_allow_list, allow: [ls], tools: [{listed}]"));
        !policies.check(&Call::new(tool, &json!("pwd"))).is_empty()
    };
    assert!(blocks("run", "mcp__box__run"));
    assert!(blocks("mcp__box__run", "mcp__box__run"));
    assert!(!blocks("run", "mcp__box__rerun"));
    assert!(!blocks("run", "box__run"));
    assert!(!blocks("mcp__box__run", "mcp__other__run"));
    assert!(!blocks("mcp__box__run", "run"));
}

#[test]
fn a_value_of_any_depth_is_cloned_compared_and_shown() {
    let wrap = |inner, _| Value::Map(vec![("a".into(), Value::List(vec![inner, Value::Null]))]);
    let deep = |text: &str| (0..50_000).fold(Value::Text(text.into()), wrap);
    let value = deep("x");
    assert_eq!(value.clone(), deep("x"));
    assert_ne!(value, deep("y"));
    assert!(format!("{value:?}").len() < 1_000);

    let shallow = Value::from(&json!({"a": [1, "b", null]}));
    assert_eq!(
        format!("{:?}", shallow.clone()),
        r#"Map([("a", List([Scalar("1"), Text("b"), Null]))])"#
    );
    for other in [
        json!({"b": [1, "b", null]}),
        json!({"a": ["1", "b", null]}),
        json!({"a": [1, "b"]}),
        json!({}),
    ] {
        assert_ne!(shallow, Value::from(&other));
    }
}
