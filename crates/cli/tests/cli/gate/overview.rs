//! What the report opens with: the rules that changed, what got better, and recorded sessions.

use serde_json::json;

use super::{GATE, VIOLET, change, finds, narrowed, rule, walrus, with_corpus};
use crate::support::result;

#[test]
fn it_opens_with_the_rules_and_the_gains() {
    let wide = walrus().replace("|violet", "|violet|pink|brown");
    let project = with_corpus(change(wide, walrus()), "a pink walrus")
        .with("rules/c.yaml", rule('c', "otter"));
    let ran = project
        .run(&format!("{GATE} --benign benign.jsonl"))
        .exits(0);
    assert_eq!(
        ran.stdout,
        "Rules: 1 new, 1 changed, 0 removed. Measured on 100 benign samples.
  added    ATR-2026-DRAFT-00000c  Odd otter
  changed  ATR-2026-DRAFT-00000a  Odd walrus  (detection)

Better: false positives 1 to 0
  ATR-2026-DRAFT-00000a  1 to 0

Better: failing cases 1 to 0
  ATR-2026-DRAFT-00000a  1 to 0

Better: attacks caught 2 to 4
  ATR-2026-DRAFT-00000c  0 to 2

The gate passed: 0 regressions, 0 notes.
"
    );
}

#[test]
fn deleting_a_failing_case_is_no_gain() {
    let failing = narrowed().replace("  true_negatives", &format!("{VIOLET}  true_negatives"));
    let summary = &change(failing, narrowed())
        .run(&format!("{GATE} --format json"))
        .json()["summary"];
    assert_eq!(summary["gains"], json!([]));
    assert_eq!(
        summary["edits"][0]["differences"],
        json!(["1 case deleted"])
    );
}

#[test]
fn a_file_that_does_not_load_is_not_removed() {
    for broken in [walrus() + "[", "{\"title\": ".to_owned()] {
        let project = change(walrus(), broken);
        finds(&project, "", 1, &["load-error"]);
        project.run(GATE).says("0 removed, 1 no longer loading");
    }
}

#[test]
fn recorded_sessions_are_newly_found_or_newly_missed() {
    let session = |name, text| result((name, "2026-01-01T00:00:00Z"), 1, text);
    let log = [
        session("kept", "a purple walrus"),
        session("lost", "a pink walrus"),
        session("won", "a green walrus"),
    ];
    let also = |colour: &str| walrus().replace("|violet", &format!("|violet|{colour}"));
    let project = change(also("pink"), also("green")).with("attacks.jsonl", log.concat());
    let ran = finds(&project, "--attacks attacks.jsonl", 1, &["missed-session"]);
    let summary = &ran.rows("exit_status")[0];
    assert_eq!(
        [
            &summary["sessions_newly_found"],
            &summary["sessions_newly_missed"]
        ],
        [
            &json!([{"session": "won", "file": "attacks.jsonl", "line": 3}]),
            &json!([{"session": "lost", "file": "attacks.jsonl", "line": 2}])
        ]
    );
    project
        .run(&format!("{GATE} --attacks attacks.jsonl"))
        .says("It finds 2 recorded attacks, and the base 2.")
        .says("Newly found: 1 session\n  won (attacks.jsonl:3)");
    for logs in ["gone.jsonl", "-", "base/a.yaml"] {
        project.run(&format!("{GATE} --attacks {logs}")).exits(2);
    }
    project
        .run(&format!(
            "{GATE} --attacks attacks.jsonl --output attacks.jsonl"
        ))
        .exits(2);
}
