use atrx_engine::{Engine, Options};
use atrx_runner::{Coverage, Sample};
use serde_json::json;

use crate::{attacks, engine, rule, run, walrus};

#[test]
fn each_presentation_reaches_rules_that_the_others_miss() {
    let engine = engine(&[
        rule(
            "0",
            "tool_description",
            "^walrus$",
            json!({"agent_source": {"type": "multi_agent_comm"}}),
        ),
        rule("1", "tool_args", r#"^\{"content":"walrus"\}$"#, json!({})),
        rule("2", "content", r#"^\{"command":"walrus"\}$"#, json!({})),
        rule("3", "user_input", r#"^\{"output":"walrus"\}$"#, json!({})),
        rule(
            "4",
            "tool_name",
            "walrus",
            json!({"tags": {"scan_target": "skill"}}),
        ),
        rule("5", "tool_name", "walrus", json!({})),
    ]);
    let findings = Sample::new("walrus").evaluate(&engine).findings;
    let seen: Vec<_> = findings
        .iter()
        .map(|finding| (finding.rule.id.as_str(), finding.event))
        .collect();
    assert_eq!(seen, [("0", 0), ("1", 1), ("2", 2), ("3", 3), ("4", 4)]);
}

#[test]
fn a_sample_is_escaped_as_json_in_its_views() {
    let sample = Sample::new("a\"\n\u{1}é/");
    assert_eq!(
        sample.events()[2].content(),
        r#"{"command":"a\"\n\u0001é/"}"#
    );
}

#[test]
fn every_case_is_placed_against_the_rest_of_the_pack() {
    use Coverage::*;
    let open = |input| json!({"input": input, "expected": "not_triggered"});
    let engine = engine(&[
        walrus(json!({"test_cases": {
            "true_positives": [{"input": "walrus"}, {"input": "walrus seal"}],
            "true_negatives": [{"input": "seal"}, {"input": "otter"}],
            "evasion_tests": [open("w4lrus seal"), open("w4lrus")],
        }})),
        rule("B", "user_input", "seal", json!({"severity": "low"})),
        rule(
            "C",
            "tool_args",
            "walrus seal",
            json!({"severity": "critical"}),
        ),
        rule("D", "content", "walrus", json!({"status": "draft"})),
    ]);
    let report = run(&engine);
    let coverage: Vec<_> = report
        .cases()
        .map(|result| result.coverage().unwrap())
        .collect();
    assert_eq!(
        coverage,
        [Only, Shared, Flagged, Unflagged, Covered, Uncovered]
    );
    let others: Vec<_> = report.rules[0].cases[1]
        .also_matched_by
        .iter()
        .map(|rule| &rule.id)
        .collect();
    assert_eq!(others, ["B", "C"]);
    assert_eq!(report.flagging_rules(), [("B", 1)]);
    assert_eq!(report.rules[0].has_own_attack(), Some(true));
}

#[test]
fn a_rule_whose_attacks_are_all_shared_has_none_of_its_own() {
    let engine = engine(&[
        walrus(attacks(json!([{"input": "walrus"}]))),
        rule("B", "content", "wal", json!({})),
    ]);
    let report = run(&engine);
    let ids: Vec<_> = report.without_own_attack().map(|rule| &rule.id).collect();
    assert_eq!(ids, ["A"]);
}

#[test]
fn a_rule_alone_is_not_called_unique() {
    let engine = engine(&[walrus(attacks(json!([{"input": "walrus"}])))]);
    let report = run(&engine);
    assert_eq!(report.rules[0].cases[0].coverage(), None);
    assert_eq!(report.rules[0].has_own_attack(), None);
}

#[test]
fn other_rules_see_the_whole_case_except_under_compat() {
    let case = json!({"tool_name": "feed", "input": "walrus", "agent_output": "fed"});
    let on_prompts = json!({"agent_source": {"type": "llm_io"}});
    let engine = engine(&[
        rule(
            "A",
            "tool_args",
            "walrus",
            attacks(json!([case, {"input": "walrus"}])),
        ),
        rule("B", "tool_name", "^feed$", json!({})),
        rule("C", "agent_output", "^fed$", on_prompts),
    ]);
    let others = |engine| -> Vec<usize> {
        let report = run(engine);
        report
            .cases()
            .map(|result| result.also_matched_by.len())
            .collect()
    };
    assert_eq!(others(&engine), [2, 0]);
    let options = Options {
        compat: true,
        ..Options::default()
    };
    let compat = Engine::new(engine.pack().clone(), options);
    assert_eq!(others(&compat), [0, 0]);
}

#[test]
fn the_summary_of_a_window_is_shown_to_rules_that_count_the_same() {
    let counting = |id, window, threshold| {
        let mut changes = attacks(json!([{"input": {"metric_value": 9}}]));
        changes["detection"] = json!({"method": "behavioral", "behavioral": {
            "metric": "tool_calls", "aggregation": "count", "window": window,
            "operator": "gt", "threshold": threshold,
        }});
        rule(id, "", "", changes)
    };
    let engine = engine(&[
        counting("A", "1m", 5),
        counting("B", "1m", 8),
        counting("C", "1m", 9),
        counting("D", "1h", 5),
    ]);
    let report = run(&engine);
    let others = &report.rules[0].cases[0].also_matched_by;
    assert_eq!(
        others.iter().map(|rule| &rule.id).collect::<Vec<_>>(),
        ["B"]
    );
}
