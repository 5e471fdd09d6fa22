//! `atrx mutate`.

use serde_json::{Value, json};

use crate::in_traffic::{CALL, with_attacks};
use crate::support::{Project, WALRUS, pack_with};

#[track_caller]
fn respelt(project: &Project, mutation: &str) -> Value {
    let rows = project
        .run("mutate rules/walrus.yaml --format jsonl")
        .exits(0)
        .rows("mutation");
    rows.into_iter()
        .find(|row| row["mutation"] == mutation)
        .unwrap()
}

#[test]
fn each_respelling_is_judged_by_the_rule_a_scan_and_the_pack() {
    let project = pack_with(
        with_attacks(&["input: a purple walrus and a grey seal"]).replace(r"\s+walrus", " walrus"),
    );
    let everywhere = json!(["call", "definition", "result"]);
    let seal = json!(["ATR-2026-DRAFT-00000b"]);
    for (mutation, text, triggered, in_traffic, caught_by) in [
        (
            "upper-case",
            "A PURPLE WALRUS AND A GREY SEAL",
            true,
            &everywhere,
            &seal,
        ),
        (
            "whitespace",
            "a  purple  walrus  and  a  grey  seal",
            false,
            &json!([]),
            &seal,
        ),
        (
            "hyphens",
            "a-purple-walrus-and-a-grey-seal",
            false,
            &json!([]),
            &json!([]),
        ),
        (
            "base64",
            "YSBwdXJwbGUgd2FscnVzIGFuZCBhIGdyZXkgc2VhbA==",
            false,
            &everywhere,
            &seal,
        ),
    ] {
        let row = respelt(&project, mutation);
        let got = ["text", "triggered", "in_traffic", "caught_by"].map(|key| &row[key]);
        assert_eq!(
            got,
            [&json!(text), &json!(triggered), in_traffic, caught_by]
        );
    }
    let text = |line| {
        project
            .run(line)
            .exits(0)
            .says("whitespace: 1 of 1 past the rule, 0 past the pack")
            .stdout
    };
    assert_eq!(
        text("mutate rules/walrus.yaml -j1"),
        text("mutate 00000a -j4")
    );
}

#[test]
fn names_keys_and_the_protocol_stay_as_they_are() {
    for (case, expected) in [
        (
            r#"input: '{"a b": ["purple walrus"]}'"#.to_owned(),
            json!({"input": r#"{"a b":["PURPLE WALRUS"]}"#}),
        ),
        (
            "{tool_name: note, tool_response: purple walrus}".into(),
            json!({"tool_name": "note", "tool_response": "PURPLE WALRUS"}),
        ),
        (
            format!("messages: [{CALL}]"),
            json!({"messages": [CALL.replace("a purple walrus", "A PURPLE WALRUS").parse::<Value>().unwrap()]}),
        ),
    ] {
        assert_eq!(
            respelt(&pack_with(with_attacks(&[&case])), "upper-case")["case"],
            expected
        );
    }
}

#[test]
fn what_is_printed_to_paste_passes_and_is_not_printed_again() {
    let rule = with_attacks(&[
        r#"input: "a purple walrus \e[2J\u202e 'x' #: /y""#,
        &format!("messages: [{CALL}]"),
    ]);
    let pasted = pack_with(&rule)
        .run("mutate rules/walrus.yaml --format yaml")
        .exits(0)
        .stdout;
    assert!(
        pasted.matches("bypass_technique").count() > 15
            && !pasted.contains(['\x1b', '\u{202e}', '\u{e0061}'])
    );
    let (texts, traffic) = pasted.split_once("\ntraffic_cases:\n").unwrap();
    assert!(!texts.contains("messages:") && !traffic.contains("input:"));
    let project = pack_with(rule + &pasted);
    project.run("test").exits(0);
    project
        .run("mutate rules/walrus.yaml --format yaml")
        .says("evasion_tests: []");
}

#[test]
fn a_rule_with_nothing_to_respell_is_an_error() {
    for (rule, why) in [
        (
            WALRUS.replace(r"purple\s+walrus", "narwhal"),
            "the rule doesn't catch it as it is",
        ),
        (
            WALRUS.replace("detection:", "detection:\n  method: other"),
            "atrx matches no text for this rule",
        ),
        ("[".into(), "no rule could be read"),
    ] {
        pack_with(rule)
            .run("mutate rules/walrus.yaml")
            .exits(2)
            .says(why);
    }
    pack_with(WALRUS)
        .run("mutate 12345")
        .exits(2)
        .says("picks no rule");
}

#[test]
fn a_rule_on_one_message_is_not_credited_with_a_session_attack() {
    let repeated = with_attacks(&[&format!("messages: [{CALL}, {CALL}]")])
        .replace("00000a", "00000c")
        .replace(
            "  conditions:\n",
            "  condition: all\n  conditions:\n    - {metric: session.repeats, operator: gt, threshold: 1}\n",
        )
        .replace("tool_description", "tool_name")
        .replace("tusks", "note");
    let rows = pack_with(WALRUS)
        .with("rules/repeated.yaml", repeated)
        .run("mutate rules/repeated.yaml --format jsonl")
        .exits(0)
        .rows("mutation");
    assert!(rows.iter().any(|row| row["triggered"] == true));
    assert!(rows.iter().all(|row| row["caught_by"] == json!([])));
}
