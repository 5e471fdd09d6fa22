//! When one rule may stand in for another, and what a rule may give up.

use std::fs;

use super::{VIOLET, change, finds, gap, narrowed, rule, walrus, with_corpus};
use crate::support::Project;

const BENIGN: &str = "--benign benign.jsonl";

fn stable(rule: &str) -> String {
    rule.replace("maturity: experimental", "maturity: stable")
}

fn blocking(rule: &str) -> String {
    rule.replace("[alert]", "[alert, block_tool]")
}

fn twin() -> String {
    rule('c', "walrus")
}

fn beside(project: Project, other: &str) -> Project {
    project
        .with("base/c.yaml", other)
        .with("rules/c.yaml", other)
}

#[test]
fn only_a_rule_as_strong_stands_in_and_coverage_agrees() {
    let strong = stable(&blocking(&walrus()));
    let unconfirmed = stable(&blocking(&twin())) + "confirm: embedding\n";
    for (other, stands_in) in [
        (twin(), false),
        (stable(&twin()), false),
        (blocking(&twin()), false),
        (unconfirmed, false),
        (stable(&blocking(&twin())), true),
    ] {
        // Of two equal rules, `coverage` gives up the less severe.
        let other = other.replace("severity: high", "severity: critical");
        let retired = strong.replace("status: experimental", "status: deprecated");
        let project = beside(change(&strong, retired), &other);
        let rows = project
            .run("coverage base --format jsonl")
            .rows("redundant");
        assert_eq!(rows[0]["redundant"], stands_in, "{other}");
        for _ in ["retired", "deleted"] {
            if stands_in {
                finds(&project, "", 0, &[]);
            } else {
                finds(&project, "", 1, &["lost-attack"; 2]).says("only weaker rules");
            }
            fs::remove_file(project.path().join("rules/a.yaml")).ok();
        }
    }
}

#[test]
fn cover_by_accident_is_one_note_at_the_rule_that_gave_it() {
    let holder = rule('b', "seal")
        + &gap("my violet walrus")
        + "  - {input: one violet walrus, expected: not_triggered}\n";
    let project = change(walrus().replace(VIOLET, ""), narrowed())
        .with("base/b.yaml", &holder)
        .with("rules/b.yaml", &holder);
    let ran = finds(&project, "", 0, &["lost-cover"])
        .says("no longer covers 2 attacks")
        .says("my violet walrus");
    assert_eq!(ran.rows("kind")[0]["file"], "rules/a.yaml");
}

#[test]
fn a_rule_may_stop_blocking_only_with_cause() {
    let before = blocking(&walrus());
    finds(&change(&before, walrus()), "", 1, &["weakened"]).says("block_tool");
    let quiet = with_corpus(change(&before, walrus()), "quiet");
    finds(&quiet, BENIGN, 1, &["weakened"]);
    let noisy =
        change(&before, walrus()).with("benign.jsonl", r#"{"text": "a purple walrus toy"}"#);
    finds(&noisy, BENIGN, 0, &["weakened"]).says("too many false positives");
    let covered = beside(change(&before, walrus()), &blocking(&twin()));
    finds(&covered, "", 0, &["weakened"]);
    let other_action = before.replace("block_tool", "block_input");
    finds(&change(&before, other_action), "", 0, &["weakened"]);
}

#[test]
fn a_rule_may_leave_the_enforce_lane_only_with_cause() {
    let before = stable(&walrus());
    finds(&change(&before, walrus()), "", 1, &["weakened", "lowered"]);
    let unconfirmed = before.clone() + "confirm: embedding\n";
    finds(
        &change(&before, unconfirmed),
        "",
        1,
        &["weakened", "lowered"],
    );
    let noisy = with_corpus(change(&before, walrus()), "a purple walrus toy");
    finds(&noisy, BENIGN, 0, &["weakened", "lowered"]);
}

#[test]
fn a_strong_rule_with_no_cases_does_not_go_in_silence() {
    let untested = blocking(rule('c', "otter").split("test_cases").next().unwrap());
    finds(
        &change(walrus(), walrus()).with("base/c.yaml", untested),
        "",
        1,
        &["weakened"],
    );
}

#[test]
fn a_noisy_rule_may_not_be_promoted() {
    let promoted = |rule: &str| {
        change(rule, stable(rule)).with("atrx.toml", "lints.allow = ['too-few-cases']")
    };
    finds(
        &with_corpus(promoted(&walrus()), "a purple walrus toy"),
        BENIGN,
        1,
        &["promoted"],
    )
    .says("flags 1 of 100 benign samples");
    finds(&with_corpus(promoted(&walrus()), "quiet"), BENIGN, 0, &[]);
    finds(&promoted(&walrus()), "", 0, &["promoted"]).says("not measured");
    let failing = walrus().replace("|violet", "|violet|brown");
    finds(&promoted(&failing), "", 1, &["promoted"]);
}

#[test]
fn a_rule_is_known_under_a_new_id_pattern_title_and_file() {
    let after = twin()
        .replace(") walrus'", ") walrus(es)?'")
        .replace("Odd", "Rare")
        .replace("severity: high", "severity: low");
    let project = Project::new()
        .with("base/a.yaml", walrus())
        .with("rules/z.yaml", after);
    finds(&project, "", 0, &["lowered", "id-changed"]).says(r#""removed":0"#);
}

#[test]
fn a_rule_for_skills_needs_a_stand_in_for_skills() {
    let on_skills =
        |rule: String| rule.replace("tool-poisoning}", "tool-poisoning, scan_target: both}");
    let deleted = |other: &str| {
        let project = Project::new().with("base/a.yaml", on_skills(walrus()));
        beside(project, other)
    };
    let kinds = ["lost-in-traffic", "lost-in-traffic", "lost-cover"];
    finds(&deleted(&twin()), "", 1, &kinds).says("its true positive 1 in a skill");
    finds(&deleted(&on_skills(twin())), "", 0, &[]);
}

#[test]
fn a_less_severe_stand_in_is_noted() {
    let low = twin().replace("severity: high", "severity: low");
    let project = beside(Project::new().with("base/a.yaml", walrus()), &low);
    finds(&project, "", 0, &["lowered"]).says("leaves 2 attacks to rules of a lower severity");
}
