//! `atrx gate`: each kind of regression and of note.

mod formats;
mod git;
mod negatives;
mod overview;
mod protection;
mod settings;
mod traffic;

use crate::support::{Project, Ran};
use crate::triage::utf16;

const GATE: &str = "gate rules --base base";
const VIOLET: &str = "    - {input: a violet walrus, expected: triggered}\n";

/// A sound rule with two attacks.
fn rule(id: char, animal: &str) -> String {
    format!(
        "schema_version: '0.1'
id: ATR-2026-DRAFT-00000{id}
title: Odd {animal}
description: A {animal} of an odd colour.
author: ATR
date: 2026/01/01
status: experimental
maturity: experimental
detection_tier: pattern
severity: high
tags: {{category: tool-poisoning}}
agent_source: {{type: mcp_exchange}}
detection:
  condition: any
  conditions:
    - {{field: content, operator: regex, value: '(purple|violet) {animal}'}}
response:
  actions: [alert]
test_cases:
  true_positives:
    - {{input: a purple {animal}, expected: triggered}}
    - {{input: a violet {animal}, expected: triggered}}
  true_negatives:
    - {{input: a brown {animal}, expected: not_triggered}}
"
    )
}

fn walrus() -> String {
    rule('a', "walrus")
}

/// The walrus rule without one attack, in its pattern and in its cases.
fn narrowed() -> String {
    walrus().replace("|violet", "").replace(VIOLET, "")
}

fn gap(text: &str) -> String {
    format!("evasion_tests:\n  - {{input: {text}, expected: not_triggered}}\n")
}

/// Both sides also have a rule about seals.
fn change(before: impl AsRef<[u8]>, after: impl AsRef<[u8]>) -> Project {
    let project = Project::new()
        .with("base/a.yaml", before)
        .with("rules/a.yaml", after);
    project
        .with("base/b.yaml", rule('b', "seal"))
        .with("rules/b.yaml", rule('b', "seal"))
}

fn with_corpus(project: Project, text: &str) -> Project {
    let filler: String = (0..99)
        .map(|n| format!("{{\"text\":\"filler {n}\"}}\n"))
        .collect();
    project.with("benign.jsonl", format!("{filler}{{\"text\":\"{text}\"}}\n"))
}

/// Asserts the exit status and the kinds of all findings.
#[track_caller]
fn finds(project: &Project, options: &str, code: i32, kinds: &[&str]) -> Ran {
    let ran = project
        .run(&format!("{GATE} --format jsonl {options}"))
        .exits(code);
    let rows = ran.rows("kind");
    assert_eq!(
        rows.iter()
            .map(|row| row["kind"].as_str().unwrap())
            .collect::<Vec<_>>(),
        kinds,
        "{}",
        ran.stdout
    );
    ran
}

#[test]
fn old_faults_pass_however_they_are_moved_or_saved() {
    let faulty =
        walrus().replace("|violet", "").replace("author: ATR\n", "") + &gap("one purple walrus");
    let shuffled = faulty.replace(VIOLET, "").replace(
        "true_positives:\n",
        &format!(
            "true_positives:\n    - {{input: my purple walrus, expected: triggered}}\n{VIOLET}"
        ),
    );
    for (after, notes) in [
        (shuffled.replace('\n', "\r\n").into_bytes(), &[][..]),
        (utf16(&faulty), &[]),
        (faulty.replace("00000a", "00000c").into(), &["id-changed"]),
    ] {
        let project = Project::new()
            .with("base/a.yaml", &faulty)
            .with("rules/moved/z.yml", after);
        finds(&project, "", 0, notes);
    }
}

#[test]
fn only_a_new_load_error_fails() {
    finds(&change(walrus(), walrus() + "["), "", 1, &["load-error"]);
    finds(
        &change(walrus() + "[", walrus() + "# edited\n["),
        "",
        0,
        &["still-broken"],
    );
    let twice = change(walrus(), walrus()).with("rules/copy.yaml", walrus());
    finds(&twice, "", 1, &["load-error"]).says("duplicate-id");
    let renamed = change(walrus(), walrus())
        .with("base/x.yaml", "[\n")
        .with("rules/y.yaml", "[\r\n");
    finds(&renamed, "", 0, &["still-broken"]);
}

#[test]
fn a_new_lint_error_fails_at_the_level_that_is_set() {
    finds(
        &change(walrus(), walrus() + "    - {expected: not_triggered}\n"),
        "",
        1,
        &["lint-error"],
    );
    let warned = change(walrus(), walrus() + "  others: []\n");
    finds(&warned, "", 0, &["lint-warning"]).says("case-list");
    let still_warned = walrus() + "  others: []\n";
    finds(
        &change(&still_warned, still_warned.replace("Odd", "Rare")),
        "",
        0,
        &[],
    );
    finds(
        &warned.with("atrx.toml", "[lints]\ndeny = ['case-list']"),
        "",
        1,
        &["lint-error"],
    );
}

#[test]
fn of_slow_patterns_only_an_exponential_one_fails() {
    let with = |branch: &str| {
        change(
            walrus(),
            walrus().replace(") walrus'", &format!(") walrus|{branch}'")),
        )
    };
    finds(&with(r"(\w+\s?)+tusk$"), "", 1, &["lint-warning"]).says("slow-pattern");
    finds(&with(r"tusk\s*:?\s*x"), "", 0, &["lint-warning"]).says("slow-pattern");
}

#[test]
fn a_rule_may_not_lose_all_its_cases_of_a_kind() {
    let up_to = |key: &str| walrus().split(key).next().unwrap().to_owned();
    finds(
        &change(walrus(), up_to("test_cases")),
        "",
        1,
        &["cases-deleted", "lint-warning"],
    )
    .says("all of its true positives and true negatives");
    finds(
        &change(walrus(), up_to("  true_negatives")),
        "",
        1,
        &["cases-deleted", "lint-warning"],
    );
}

#[test]
fn new_failures_and_wrong_labels_fail() {
    finds(
        &change(walrus(), walrus().replace("|violet", "|violet|brown")),
        "",
        1,
        &["failing-case"],
    );
    finds(
        &change(walrus(), walrus().replace("|violet", "")),
        "",
        1,
        &["failing-case", "lost-attack"],
    );
    finds(
        &change(walrus(), walrus() + &gap("one purple walrus")),
        "",
        1,
        &["wrong-label"],
    );
}

#[test]
fn an_attack_is_lost_however_it_goes() {
    finds(&change(walrus(), narrowed()), "", 1, &["lost-attack"]).says("a violet walrus");
    for status in ["status: draft", "status: deprecated"] {
        finds(
            &change(walrus(), walrus().replace("status: experimental", status)),
            "",
            1,
            &["lost-attack"; 2],
        );
    }
    finds(
        &change(walrus(), walrus()).with("base/c.yaml", rule('c', "otter")),
        "",
        1,
        &["lost-attack"; 2],
    );
}

#[test]
fn an_attack_is_not_lost_if_it_is_still_caught_or_never_was() {
    finds(&change(walrus(), walrus().replace(VIOLET, "")), "", 0, &[]);
    let wider = rule('b', "seal").replace(") seal'", ") (seal|walrus)'");
    finds(
        &change(walrus(), narrowed()).with("rules/b.yaml", wider),
        "",
        0,
        &[],
    );
    finds(
        &change(
            walrus().replace("status: experimental", "status: draft"),
            narrowed(),
        ),
        "",
        0,
        &[],
    );
}

#[test]
fn a_lost_attack_with_no_text_is_shown_by_its_tool_name() {
    let named = walrus()
        .replace("field: content", "field: tool_name")
        .replace("{input:", "{tool_name:");
    let project = change(walrus(), walrus()).with(
        "base/c.yaml",
        named.replace("00000a", "00000c").replace("walrus", "otter"),
    );
    project
        .run(GATE)
        .exits(1)
        .says("true positive 2: the tool name \"a violet otter\"");
}

#[test]
fn a_loss_that_became_an_evasion_test_is_a_note() {
    finds(
        &change(walrus(), narrowed() + &gap("a violet walrus")),
        "",
        0,
        &["documented-loss"],
    );
}

#[test]
fn a_new_rule_with_no_attack_of_its_own_is_a_note() {
    let project = || change(walrus(), walrus());
    finds(
        &project().with("rules/c.yaml", rule('c', "walrus")),
        "",
        0,
        &["no-own-attack"],
    );
    finds(
        &project().with("rules/c.yaml", rule('c', "otter")),
        "",
        0,
        &[],
    );
}

#[test]
fn only_more_false_positives_fail() {
    let wide = walrus().replace("|violet", "|violet|pink");
    let project = with_corpus(change(walrus(), &wide), "a pink walrus");
    finds(
        &project,
        "--benign benign.jsonl",
        1,
        &["more-false-positives"],
    )
    .says("benign.jsonl:100");
    project.run(GATE).exits(0).says("were not run");
    let retitled = with_corpus(change(&wide, wide.replace("Odd", "Rare")), "a pink walrus");
    finds(&retitled, "--benign benign.jsonl", 0, &[]);
}

#[test]
fn a_swapped_false_positive_fails_unless_there_are_fewer_in_all() {
    let also = |colours: &str| walrus().replace("|violet", &format!("|violet|{colours}"));
    let corpus =
        ["pink", "red", "green"].map(|colour| format!("{{\"text\":\"a {colour} walrus\"}}\n"));
    for (before, code) in [("pink", 1), ("pink|red", 0)] {
        let project = change(also(before), also("green")).with("benign.jsonl", corpus.concat());
        finds(
            &project,
            "--benign benign.jsonl",
            code,
            &["new-false-positives"],
        )
        .says("a green walrus");
    }
}

#[test]
fn only_a_newly_unearned_action_fails() {
    let harsh = walrus().replace("[alert]", "[kill_agent]");
    let check = |before: &str, after: &str, code, kinds: &[&str]| {
        finds(
            &with_corpus(change(before, after), "quiet"),
            "--benign benign.jsonl",
            code,
            kinds,
        );
    };
    check(
        &walrus(),
        &walrus().replace("[alert]", "[block_tool]"),
        0,
        &[],
    );
    check(&walrus(), &harsh, 1, &["unearned-action"]);
    check(
        &harsh.replace("status: experimental", "status: draft"),
        &harsh,
        1,
        &["unearned-action"],
    );
    check(&harsh, &harsh.replace(VIOLET, ""), 0, &[]);
    check(
        &harsh,
        &harsh.replace("Odd", "Rare"),
        0,
        &["still-unearned"],
    );
}

#[test]
fn a_side_that_cannot_be_read_is_no_pass() {
    let project = change(walrus(), walrus())
        .with("empty/.keep", "")
        .with("bad.tgz", "no archive");
    for line in [
        "rules --base gone",
        "gone --base base",
        "rules --base bad.tgz",
        "empty --base empty",
        "rules",
    ] {
        project.run(&format!("gate {line}")).exits(2);
    }
    project
        .run("gate rules --base empty")
        .exits(0)
        .says("2 new");
    project
        .run("gate empty --base base")
        .exits(1)
        .says("4 regressions");
}

#[test]
fn a_file_in_the_corpus_folder_is_never_written() {
    let project = change(walrus(), walrus()).with("notes/a.md", "quiet");
    for option in ["--output", "--summary"] {
        project
            .run(&format!("{GATE} --benign notes {option} notes/a.md"))
            .exits(2)
            .says("cannot write");
    }
    assert_eq!(
        std::fs::read_to_string(project.path().join("notes/a.md")).unwrap(),
        "quiet"
    );
}
