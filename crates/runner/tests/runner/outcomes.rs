use atrx_runner::{CaseKind, Catchers, Outcome, TestReport};
use serde_json::{Value, json};

use crate::{attacks, engine, rule, run, walrus};

fn outcomes(report: &TestReport) -> Vec<Outcome> {
    report.cases().map(|result| result.outcome).collect()
}

fn with_detection(detection: Value, cases: Value) -> Value {
    walrus(json!({"detection": detection, "test_cases": cases}))
}

fn two_conditions(cases: Value) -> Value {
    let conditions = json!([
        {"field": "content", "operator": "regex", "value": "walrus"},
        {"field": "tool_description", "operator": "regex", "value": "seal"},
    ]);
    with_detection(json!({"conditions": conditions}), cases)
}

#[test]
fn each_way_of_being_wrong_has_its_own_outcome() {
    use Outcome::*;
    let both = json!([{"input": "walrus"}, {"input": "seal"}]);
    let evasions = [
        ("walrus", "triggered"),
        ("seal", "triggered"),
        ("walrus", "not_triggered"),
        ("seal", "not_triggered"),
    ];
    let evasions = evasions.map(|(input, expected)| json!({"input": input, "expected": expected}));
    let engine = engine(&[walrus(json!({
        "test_cases": {"true_positives": both, "true_negatives": both},
        "evasion_tests": evasions,
    }))]);
    let report = run(&engine);
    assert_eq!(
        outcomes(&report),
        [
            Passed,
            Missed,
            Noisy,
            Passed,
            Passed,
            EvasionReopened,
            EvasionClosed,
            Passed
        ]
    );
    for result in report.cases() {
        assert_eq!(result.triggered(), Some(result.case.text() == "walrus"));
        assert_eq!(result.failure().is_none(), result.outcome == Passed);
    }
    let negatives = atrx_runner::run(&engine, |_| true, &[CaseKind::TrueNegative], Catchers::All);
    assert_eq!(outcomes(&negatives), [Noisy, Passed]);
}

#[test]
fn cases_run_whatever_the_status_and_for_every_source_alias() {
    for source in [
        "context_window",
        "memory_access",
        "skill_lifecycle",
        "skill_permission",
        "skill_chain",
    ] {
        let mut rule = walrus(attacks(json!([{"input": "walrus"}])));
        rule["status"] = json!("draft");
        rule["agent_source"]["type"] = json!(source);
        assert_eq!(
            outcomes(&run(&engine(&[rule]))),
            [Outcome::Passed],
            "{source}"
        );
    }
}

#[test]
fn a_negative_of_an_unevaluable_rule_is_no_pass() {
    let mut rule = walrus(json!({"test_cases": {"true_negatives": [{"input": "seal"}]}}));
    rule["detection"]["method"] = json!("behavioral");
    let engine = engine(&[rule]);
    let report = run(&engine);
    assert_eq!(outcomes(&report), [Outcome::Unevaluable]);
    assert_eq!(report.rules[0].cases[0].triggered(), None);
}

#[test]
fn a_case_that_triggers_only_as_a_skill_document_is_marked() {
    let mut changes = attacks(json!([{"input": "walrus"}, {"tool_description": "walrus"}]));
    changes["tags"] = json!({"scan_target": "skill"});
    let engine = engine(&[rule("A", "tool_description", "walrus", changes)]);
    let seen: Vec<_> = run(&engine)
        .cases()
        .map(|result| (result.outcome, result.skill_only))
        .collect();
    assert_eq!(seen, [(Outcome::Passed, true), (Outcome::Passed, false)]);
}

#[test]
fn reasons_name_the_condition_that_matched_or_those_that_did_not() {
    let cases =
        json!({"true_positives": [{"input": "otter"}], "true_negatives": [{"input": "a WALRUS!"}]});
    let engine = engine(&[two_conditions(cases)]);
    let reasons: Vec<_> = run(&engine)
        .cases()
        .flat_map(|result| result.reasons())
        .collect();
    assert_eq!(reasons.len(), 3, "{reasons:?}");
    assert!(reasons[0].starts_with("no match in `content` for condition 1 (line "));
    assert!(reasons[1].starts_with("the case has no `tool_description` for condition 2 (line "));
    assert!(reasons[2].starts_with("condition 1 (line "));
    assert!(reasons[2].ends_with(r#"matched "WALRUS" in `content`"#));
}

#[test]
fn a_suppressed_match_is_given_as_the_reason() {
    let mut changes = attacks(json!([{"input": "see `walrus` here"}]));
    changes["tags"] = json!({"suppress_in_code_blocks": true});
    let engine = engine(&[walrus(changes)]);
    assert!(run(&engine).rules[0].cases[0].reasons()[0].contains("inside code"));
}

#[test]
fn a_wrong_layer_is_a_warning_and_other_wording_is_a_comment() {
    let claims = [
        "Layer 1",
        "Layer 2",
        "Layer 3",
        "Layer 2 + Layer 6",
        "Layer 3b",
        "the second",
    ];
    let cases = claims.map(|claim| json!({"input": "walrus", "matched_condition": claim}));
    let engine = engine(&[two_conditions(json!({"true_positives": cases}))]);
    let report = run(&engine);
    assert_eq!(report.count(Outcome::Passed), 6);
    let messages: Vec<_> = report
        .diagnostics()
        .map(|warning| warning.message.as_str())
        .collect();
    assert_eq!(
        messages,
        [
            "A: true positive 2 names condition 2, which did not match",
            "A: true positive 3 names condition 3, which does not exist",
        ]
    );
}

#[test]
fn a_signature_rule_reads_the_keys_of_its_input_as_fields() {
    let indicator =
        json!({"type": "package_name", "value": "bad-pkg", "target_field": "skill.manifest.name"});
    let engine = engine(&[with_detection(
        json!({"method": "signature", "signature": {"indicators": [indicator]}}),
        json!({
            "true_positives": [{"input": {"skill.manifest.name": "bad-pkg"}}],
            "true_negatives": [{"input": {"skill.manifest.author": "bad-pkg"}}],
        }),
    )]);
    assert_eq!(outcomes(&run(&engine)), [Outcome::Passed; 2]);
}

#[test]
fn a_trace_is_a_mapping_or_json_and_a_malformed_one_is_an_error() {
    let trace = |kind| json!({"spans": [{"id": "1", "kind": kind, "attributes": {}}]});
    let engine = engine(&[with_detection(
        json!({"method": "trace", "trace": {"forbid": [{"shape": {"span.kind": "TOOL"}}]}}),
        json!({
            "true_positives": [{"input": trace("TOOL")}, {"input": trace("TOOL").to_string()}],
            "true_negatives": [
                {"input": trace("LLM")},
                {"input": "{\"spans\": ["},
                {"input": {"spans": 3}},
            ],
        }),
    )]);
    let report = run(&engine);
    assert_eq!(outcomes(&report), [Outcome::Passed; 3]);
    let codes: Vec<_> = report.diagnostics().map(|error| error.code).collect();
    assert_eq!(codes, ["not-in-traffic", "case-trace", "case-trace"]);
}
