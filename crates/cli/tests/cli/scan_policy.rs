//! `atrx scan --policy`.

use serde_json::{Value, json};

use crate::support::{Project, WALRUS, pack_with};

const POLICY: &str = "policies: [{type: shell_allow_list, allow: [ls], arguments: [command, cmd]}]";

fn request(command: &str) -> Value {
    let params = json!({"name": "run", "arguments": {"command": command}});
    json!({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params})
}

fn lines(records: &[Value]) -> String {
    records.iter().map(|record| format!("{record}\n")).collect()
}

fn project(log: &str) -> Project {
    pack_with(WALRUS)
        .with("policy.yaml", POLICY)
        .with("a.log", log)
}

/// How many calls were blocked, allowed and undecided.
#[track_caller]
fn classes(project: Project) -> [u64; 3] {
    let summary = project
        .run("scan a.log --policy policy.yaml --json")
        .exits(0)
        .json()["summary"]
        .take();
    let classes = ["calls_blocked", "calls_allowed", "calls_undecided"]
        .map(|key| summary[key].as_u64().unwrap());
    assert_eq!(summary["calls_checked"], classes.iter().sum::<u64>());
    classes
}

fn span(attributes: &[(&str, &str)]) -> Value {
    let tool = [
        ("gen_ai.operation.name", "execute_tool"),
        ("gen_ai.tool.name", "run"),
    ];
    let attributes = tool
        .iter()
        .chain(attributes)
        .map(|(key, text)| json!({"key": key, "value": {"stringValue": text}}));
    let span = json!({"traceId": "01", "spanId": "02", "name": "run", "attributes": Vec::from_iter(attributes)});
    json!({"resourceSpans": [{"scopeSpans": [{"spans": [span]}]}]})
}

#[test]
fn every_format_reports_what_would_have_been_blocked() {
    let project = project(&lines(&[request("ls"), request("whoami")]));
    let scan = |format: &str| {
        project
            .run(&format!(
                "scan a.log --policy policy.yaml --format {format}"
            ))
            .exits(0)
    };
    scan("text")
        .says("would block shell_allow_list not_allowlisted (1 violation)")
        .says("Checked 2 tool calls against the policy: 1 call would have been blocked.");
    let rows = scan("jsonl").rows("policy");
    let facts = ["category", "line", "path", "argument", "tool"].map(|key| &rows[0][key]);
    assert_eq!(
        json!(facts),
        json!(["not_allowlisted", 2, "$.params.arguments", "command", "run"])
    );
    assert_eq!(scan("json").json()["violations"], json!(rows));
    let sarif = scan("sarif").json();
    assert_eq!(
        sarif["runs"][0]["results"][0]["ruleId"],
        "policy/shell_allow_list/not_allowlisted"
    );
    assert!(
        !project
            .run("scan a.log --json")
            .stdout
            .contains("calls_checked")
    );
}

#[test]
fn a_call_counts_once_in_every_source() {
    let input = json!({"command": "whoami"});
    let text = input.to_string();
    let hook = |event| json!({"hook_event_name": event, "tool_name": "Bash", "tool_input": input});
    let codex = |payload| json!({"type": "response_item", "payload": payload});
    let block = json!({"type": "tool_use", "id": "t", "name": "mcp__box__run", "input": input});
    let logs = [
        vec![request("whoami")],
        vec![hook("PreToolUse"), hook("PostToolUse")],
        vec![json!({"type": "assistant", "message": {"content": [block]}})],
        vec![
            codex(
                json!({"type": "function_call", "call_id": "c", "name": "shell", "arguments": text}),
            ),
            codex(json!({"type": "exec_command_end", "call_id": "c", "command": ["whoami"]})),
        ],
        vec![
            json!({"type": "tool_call", "content": "run", "fields": {"tool_name": "run", "tool_args": text}}),
        ],
        vec![json!({"type": "tool_call", "content": text})],
        vec![span(&[
            ("gen_ai.tool.call.arguments", &text),
            ("input.value", &text),
        ])],
        vec![span(&[
            ("mcp.request.argument.folder", "a"),
            ("mcp.request.argument.command", "whoami"),
        ])],
    ];
    for log in logs.map(|log| lines(&log)) {
        assert_eq!(classes(project(&log)), [1, 0, 0], "{log}");
        assert_eq!(classes(project(&log.repeat(2))), [2, 0, 0], "{log}");
        assert_eq!(
            classes(project(&log.replace("whoami", "ls"))),
            [0, 1, 0],
            "{log}"
        );
        assert_eq!(
            project(&log)
                .run("scan a.log --policy policy.yaml --format jsonl")
                .rows("policy")
                .len(),
            1
        );
    }
}

#[test]
fn the_shell_that_codex_starts_is_not_held_against_the_call() {
    let log = lines(&[
        json!({"type": "function_call", "call_id": "c", "name": "exec_command", "arguments": r#"{"cmd":"ls"}"#}),
        json!({"type": "exec_command_end", "call_id": "c", "command": ["bash", "-lc", "ls"]}),
    ]);
    assert_eq!(classes(project(&log)), [0, 1, 0]);
}

#[test]
fn a_policy_may_name_a_tool_as_a_hook_does() {
    let log = lines(&[json!({"tool_name": "mcp__box__run", "tool_input": {"command": "whoami"}})]);
    let policy = POLICY.replace("allow: ", "tools: [mcp__box__run], allow: ");
    assert_eq!(
        classes(project(&log).with("policy.yaml", policy)),
        [1, 0, 0]
    );
}

#[test]
fn a_cut_call_is_never_allowed() {
    let start = r#"{"jsonrpc":"2.0","method":"tools/call","#;
    let cut = r#"{"command":"ls -l"#;
    for log in [
        start.to_owned(),
        format!(r#"{start}"params":{{"name":"run","arguments":{cut}"#),
        json!({"type": "function_call", "name": "shell", "arguments": cut}).to_string(),
        span(&[("gen_ai.tool.call.arguments", cut)]).to_string(),
    ] {
        assert_eq!(classes(project(&log)), [0, 0, 1], "{log}");
        project(&log)
            .run("scan a.log --policy policy.yaml")
            .says("1 call cut short, so not known to be allowed");
    }
}

#[test]
fn violations_are_high_and_can_be_accepted() {
    let project =
        project(&lines(&[request("whoami")])).with("atrx.toml", "[scan]\npolicy = 'policy.yaml'");
    project.run("scan a.log --fail-on critical").exits(0);
    project.run("scan a.log --fail-on high").exits(1);
    project
        .run("scan a.log --write-baseline known.json")
        .exits(0);
    let again = "scan a.log --fail-on high --baseline known.json";
    project
        .run(again)
        .exits(0)
        .says("1 violation in the baseline")
        .says("1 call would have been blocked");
    project
        .with("a.log", lines(&[request("whoami"), request("id")]))
        .run(again)
        .exits(1)
        .says("a.log:2");
}

#[test]
fn redaction_covers_reasons_and_paths() {
    let call = json!({"name": "run", "arguments": {"quince": {"command": "quince"}}});
    let project = project(&lines(&[
        json!({"quince": {"method": "tools/call", "params": call}}),
    ]));
    for format in ["text", "json", "jsonl", "sarif"] {
        let line = format!("scan a.log --policy policy.yaml --format {format}");
        project.run(&line).says("quince");
        let ran = project
            .run(&format!("{line} --redact"))
            .says("not_allowlisted");
        assert!(!(ran.stdout + &ran.stderr).contains("quince"), "{format}");
    }
}

#[test]
fn a_bad_policy_stops_the_scan_and_a_good_one_is_never_overwritten() {
    let project =
        project(&lines(&[request("ls")])).with("bad.yaml", "policies: [{type: unheard_of}]");
    project
        .run("scan a.log --policy bad.yaml")
        .exits(2)
        .says("bad.yaml:1");
    project
        .run("scan a.log --policy policy.yaml --output policy.yaml")
        .exits(2);
}

#[test]
fn the_built_in_policy_is_the_file_that_is_printed() {
    let log = lines(&[request("cat .env"), request("git push -f"), request("ls")]);
    let printed = project(&log).run("policy").stdout;
    let project = project(&log)
        .with("builtin", POLICY)
        .with("copy.yaml", printed)
        .with("atrx.toml", "[scan]\npolicy = 'builtin'");
    let categories = |flags: &str| {
        let ran = project.run(&format!("scan a.log --json{flags}"));
        let report = ran.json();
        let all = report["violations"].as_array().unwrap().iter();
        all.map(|row| row["category"].clone()).collect::<Vec<_>>()
    };
    for flags in ["", " --policy builtin", " --policy copy.yaml"] {
        assert_eq!(categories(flags), ["protected_path", "denied_command"]);
    }
    assert_eq!(categories(" --policy ./builtin")[0], "not_allowlisted");
}
