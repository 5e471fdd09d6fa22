//! `atrx measure`.

use serde_json::{Value, json};

use crate::in_traffic::{CALL, RESULT};
use crate::support::{Project, WALRUS, pack_with};

const HIT: &str = r#"{"text": "a purple walrus"}"#;
const QUIET: &str = r#"{"text": "an otter"}"#;

/// The walrus rule's row.
#[track_caller]
fn measured(project: &Project, corpus: &str, code: i32) -> Value {
    let line = format!("measure rules/walrus.yaml --benign {corpus} --format jsonl");
    project
        .run(&line)
        .exits(code)
        .rows("false_positives")
        .remove(0)
}

fn corpus(hits: usize, samples: usize) -> String {
    format!("{QUIET}\n").repeat(samples - hits) + &format!("{HIT}\n").repeat(hits)
}

#[test]
fn a_sample_counts_once_and_is_shown_with_its_line() {
    let project = pack_with(WALRUS).with("c.jsonl", corpus(1, 10));
    let row = measured(&project, "c.jsonl --benign ./c.jsonl", 0);
    assert_eq!(
        [
            &row["false_positives"],
            &row["samples"],
            &row["examples"][0]["line"]
        ],
        [1, 10, 10]
    );
    assert_eq!([&row["rate"], &row["time_share"]], [0.1, 1.0]);
    assert!((row["upper_bound"].as_f64().unwrap() - 0.394_163).abs() < 1e-6);
    let text = |jobs| project.run(&format!("measure --benign c.jsonl --no-time -j {jobs}"));
    assert_eq!(
        text(1)
            .says("c.jsonl:10")
            .says("a «purple walrus»")
            .says("39.42%"),
        text(4)
    );
}

#[test]
fn actions_above_the_ceiling_fail_the_run() {
    let rule = format!(
        "{WALRUS}maturity: stable\nresponse:\n  actions: [alert, block_tool, kill_agent]\n"
    );
    for (hits, ceiling, unearned) in [
        (0, "terminate", json!([])),
        (1, "degrade", json!(["kill_agent"])),
        (4, "interrupt", json!(["kill_agent"])),
        (5, "observe", json!(["block_tool", "kill_agent"])),
    ] {
        let project = pack_with(&rule).with("c.jsonl", corpus(hits, 200));
        let row = measured(&project, "c.jsonl", i32::from(hits > 0));
        assert_eq!(
            (&row["ceiling"], &row["unearned_actions"]),
            (&json!(ceiling), &unearned)
        );
    }
}

#[test]
fn no_hits_is_not_measured_where_the_rule_had_no_chance() {
    let reads_name = WALRUS.replace("field: tool_description", "field: tool_name");
    for (rule, hits, is_measured, ceiling) in [
        (WALRUS, 0, true, "degrade"),
        (
            &WALRUS.replace("experimental", "draft"),
            1,
            false,
            "observe",
        ),
        (
            &WALRUS.replace("detection:", "detection:\n  method: semantic"),
            1,
            false,
            "observe",
        ),
        (&reads_name, 0, false, "observe"),
        (&reads_name, 1, true, "degrade"),
    ] {
        let row = measured(
            &pack_with(rule).with("c.jsonl", corpus(hits, 200)),
            "c.jsonl",
            0,
        );
        assert_eq!(
            (&row["measured"], &row["ceiling"]),
            (&json!(is_measured), &json!(ceiling)),
            "{rule}"
        );
        assert_eq!(row["upper_bound"].is_null(), !is_measured);
    }
}

#[test]
fn a_corpus_reads_the_same_however_it_was_saved() {
    let plain = format!("{QUIET}\n\n{HIT}");
    let wide = format!("\u{feff}{plain}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let log = r#"{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"a","arguments":{"b":"c"}}}

{"jsonrpc":"2.0","id":1,"result":{"content":[{"type":"text","text":"purple\nwalrus"}]}}"#;
    for bytes in [
        wide,
        format!("\u{feff}{QUIET}\r\n\r\n\u{feff}{HIT}\r\n").into_bytes(),
        format!("[\n{QUIET},\n{HIT}]").into_bytes(),
        format!("{{\n\"text\": \"an otter\"}}\n{HIT}").into_bytes(),
        log.into(),
    ] {
        let row = measured(&pack_with(WALRUS).with("corpus", bytes), "corpus", 0);
        assert_eq!(
            [
                &row["false_positives"],
                &row["samples"],
                &row["examples"][0]["line"]
            ],
            [1, 2, 3]
        );
    }
}

#[test]
fn each_text_file_of_a_folder_is_a_document() {
    let project = pack_with(WALRUS)
        .with("docs/a/README.md", "# Title\r\n\r\nA purple walrus\r\n")
        .with("docs/package.json", r#"{"name": "otter"}"#)
        .with("docs/logo.png", b"\x89PNG\0\0\0");
    let row = measured(&project, "docs", 0);
    assert_eq!([&row["samples"], &row["examples"][0]["line"]], [2, 3]);
    project
        .run("measure --benign docs")
        .says("logo.png: it is not text");
    project
        .run("measure --benign docs -o docs/package.json")
        .exits(2)
        .says("this run reads it");
}

#[test]
fn a_bad_line_is_named_and_not_counted() {
    for bad in [
        &b"{\"text\": \"cut"[..],
        b"{\"body\": \"a\"}",
        b"{\"text\": 1}",
        b"[\"a\"]",
        b"{\"text\": \"\xff\"}",
    ] {
        let project = pack_with(WALRUS).with(
            "c.jsonl",
            [QUIET.as_bytes(), bad, HIT.as_bytes()].join(&b'\n'),
        );
        project
            .run("measure --benign c.jsonl")
            .exits(2)
            .says("error: c.jsonl:2: ")
            .says("1 of 2 benign");
    }
}

#[test]
fn an_empty_corpus_is_an_error() {
    let project = pack_with(WALRUS)
        .with("a.jsonl", "\n")
        .with("b.jsonl", r#"{"text": ""}"#)
        .with("c.log", "up");
    for name in ["a.jsonl", "b.jsonl", "c.log", "absent"] {
        let ran = project
            .run(&format!("measure --benign {name}"))
            .exits(2)
            .says("no benign sample");
        assert_eq!(ran.stdout, "");
    }
}

#[test]
fn a_log_gives_each_rule_its_findings_in_a_scan() {
    let on_calls = |field, value| {
        let rule = WALRUS
            .replace("mcp_exchange", "tool_call")
            .replace(r"purple\s+walrus", value);
        rule.replace("field: content", &format!("field: {field}"))
    };
    let encoded = RESULT.replace("a grey seal", "YSBsYXJnZSBwdXJwbGUgd2FscnVz");
    let bare = r#"{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"note"}}"#;
    let log = format!("[{CALL},{CALL}]\n{encoded}\n{bare}\n{RESULT}\n");
    for (rule, hits, samples) in [
        (WALRUS.into(), 3, 5),
        (WALRUS.replace("mcp_exchange", "llm_io"), 1, 2),
        (on_calls("tool_name", "^note$"), 3, 3),
        (on_calls("tool_name", "^drop$"), 0, 3),
        (on_calls("tool_args", r#""text":"#), 2, 3),
        (on_calls("tool_description", "tusks"), 0, 0),
        (WALRUS.replace("mcp_exchange", "multi_agent_comm"), 0, 0),
    ] {
        let project = pack_with(&rule).with("t.jsonl", &log);
        let row = measured(&project, "t.jsonl", 0);
        let found = project.run("scan t.jsonl --rules rules/walrus.yaml --format jsonl");
        assert_eq!(
            [
                &row["false_positives"],
                &row["samples"],
                &found.rows("rule_id").len().into()
            ],
            [hits, samples, hits],
            "{rule}"
        );
        assert_eq!(row["measured"], samples > 0, "{rule}");
    }
}

#[test]
fn the_noisy_condition_is_named() {
    let tools =
        r#"{"jsonrpc":"2.0","id":1,"result":{"tools":[{"name":"a","description":"has tusks"}]}}"#;
    let project = pack_with(WALRUS).with("t.jsonl", [tools, CALL, tools].join("\n"));
    assert_eq!(
        measured(&project, "t.jsonl", 0)["noisy_conditions"],
        json!([{"condition": "1", "line": 16, "false_positives": 2}, {"condition": "0", "line": 13, "false_positives": 1}])
    );
    let noise = "condition 2 (line 16) matches 2, condition 1 (line 13) matches 1";
    project
        .run("measure --benign t.jsonl")
        .says(noise)
        .says("t.jsonl:1  as a definition");
    project
        .run("gate rules --base rules/seal.yaml --benign t.jsonl")
        .exits(1)
        .says("flags 3 of 3")
        .says(noise);
}

#[test]
fn a_rate_is_of_the_samples_that_the_rule_could_fire_on() {
    let log = format!("{CALL}\n{RESULT}\n{RESULT}\n{RESULT}\n");
    let on_calls = WALRUS.replace("mcp_exchange", "tool_call");
    let on_arguments = WALRUS.replace("field: content", "field: tool_args");
    let on_name = on_calls
        .replace("conditions:", "condition: all\n  conditions:")
        .replace("tool_description", "tool_name")
        .replace("tusks", "note");
    let on_facts = on_name.replace("tool_name", "session.secret");
    // The corpus has one call, three results and ten texts.
    for (rule, samples) in [
        (WALRUS, 14),
        (&on_calls, 11),
        (&on_arguments, 11),
        (&on_name, 1),
        (&on_facts, 1),
    ] {
        let project = pack_with(rule)
            .with("log.jsonl", &log)
            .with("c.jsonl", corpus(0, 10));
        let row = measured(&project, "log.jsonl --benign c.jsonl", 0);
        assert_eq!(row["samples"], samples, "{rule}");
    }
}
