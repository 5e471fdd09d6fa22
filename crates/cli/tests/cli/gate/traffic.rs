//! Attacks that are lost in traffic, cases that are messages, and notes on a rule's standing.

use std::fs;

use super::{change, finds, gap, narrowed, rule, walrus};
use crate::in_traffic::{CALL, RESULT};
use crate::support::Project;

fn off_calls() -> String {
    walrus().replace("mcp_exchange", "llm_io")
}

/// The walrus rule, with one more attack.
pub(super) fn with_case(case: &str) -> String {
    walrus().replace(
        "true_positives:\n",
        &format!("true_positives:\n    - {{{case}, expected: triggered}}\n"),
    )
}

#[test]
fn an_attack_that_gets_through_on_one_delivery_is_lost() {
    let ran = finds(
        &change(walrus(), off_calls()),
        "",
        1,
        &["lost-in-traffic"; 2],
    );
    ran.says("no longer catches its true positive 1 in a call, and no other rule does");
    let heir = rule('c', "walrus").replace("mcp_exchange", "tool_call");
    finds(
        &change(walrus(), off_calls()).with("rules/c.yaml", heir),
        "",
        0,
        &["no-own-attack"],
    );

    let project = change(walrus(), "").with("base/c.yaml", off_calls().replace("00000a", "00000c"));
    let project = project.with("rules/a.yaml", off_calls().replace("00000a", "00000c"));
    finds(
        &project,
        "",
        1,
        &["lost-in-traffic", "lost-in-traffic", "lost-cover"],
    )
    .says("is removed, and no rule catches");
}

#[test]
fn a_loss_in_traffic_can_be_waived_or_documented_and_repeats_no_other() {
    let waiver =
        "[[gate.waivers]]\nrule = 'ATR-2026-DRAFT-00000a'\nreason = 'Calls are guarded elsewhere.'";
    finds(
        &change(walrus(), off_calls()).with("atrx.toml", waiver),
        "",
        0,
        &["waived-loss"; 2],
    );
    let after = narrowed().replace("mcp_exchange", "llm_io");
    finds(
        &change(walrus(), &after),
        "",
        1,
        &["lost-attack", "lost-in-traffic"],
    );

    // Only a scan decodes this one, so as a test it was a gap all along.
    let encoded = gap("YSBsYXJnZSB2aW9sZXQgd2FscnVz");
    let before = narrowed().replace("(purple)", "(purple|violet)") + &encoded;
    finds(
        &change(&before, narrowed() + &encoded),
        "",
        1,
        &["lost-in-traffic"],
    );
    let again = encoded.clone() + encoded.strip_prefix("evasion_tests:\n").unwrap();
    finds(
        &change(&before, narrowed() + &again),
        "",
        0,
        &["documented-loss"],
    );
}

#[test]
fn messages_are_attacks_and_negatives_like_any_other() {
    let attack = with_case(&format!(
        "messages: [{}]",
        CALL.replace("a purple", "one violet")
    ));
    finds(&change(&attack, narrowed()), "", 1, &["lost-attack"; 2]);
    let harmless = format!(
        "{}    - {{messages: [{RESULT}], expected: not_triggered}}\n",
        walrus()
    );
    let project = change(&harmless, &harmless).with(
        "rules/c.yaml",
        rule('c', "mole").replace(" mole'", " mole|grey seal'"),
    );
    finds(&project, "", 1, &["flagged-negative"]);
}

#[test]
fn a_change_to_a_log_alone_is_seen() {
    let logged = with_case("log: a.jsonl");
    let project = change(&logged, &logged)
        .with("base/a.jsonl", CALL)
        .with("rules/a.jsonl", format!("\u{feff}{CALL}\r\n"));
    finds(&project, "", 0, &[]).says(r#""changed":0"#);
    let project = project.with("rules/a.jsonl", RESULT);
    finds(&project, "", 1, &["failing-case"]);
    fs::remove_file(project.path().join("rules/a.jsonl")).unwrap();
    finds(&project, "", 1, &["lint-error"]);
}

#[test]
fn a_fall_in_standing_is_noted_and_a_rise_is_not() {
    let tested = walrus().replace("maturity: experimental", "maturity: test");
    let low = walrus().replace("severity: high", "severity: low");
    finds(&change(&tested, &low), "", 0, &["lowered"; 2])
        .says("from high to low")
        .says("from test to experimental");
    finds(&change(&low, &tested), "", 0, &[]);
    let unevaluable = walrus().replace("operator: regex", "operator: ml_classifier");
    finds(
        &change(walrus(), unevaluable),
        "",
        1,
        &[
            "lost-attack",
            "lost-attack",
            "lint-warning",
            "became-unevaluable",
        ],
    );
}

#[test]
fn a_duplicate_id_is_blamed_on_the_newer_file() {
    for (newer, copy) in [
        ("0.yaml", rule('a', "otter")),
        ("z.yaml", rule('a', "otter")),
        ("0/a.yaml", walrus()),
        ("0.yaml", walrus()),
    ] {
        let project = Project::new()
            .with("base/m/a.yaml", walrus())
            .with("rules/m/a.yaml", walrus());
        let ran = finds(
            &project.with(&format!("rules/{newer}"), copy),
            "",
            1,
            &["load-error"],
        );
        assert_eq!(ran.rows("kind")[0]["file"], format!("rules/{newer}"));
    }
}
