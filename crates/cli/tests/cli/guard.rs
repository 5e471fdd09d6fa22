use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use serde_json::{Value, json};

use crate::support::{Project, Ran, WALRUS};

const POLICY: &str = "policies:\n  - type: shell_allow_list\n    allow: [ls]\n";
const LS: &str = r#"{"name":"run","arguments":{"cmd":"ls"}}"#;

fn project() -> Project {
    Project::new()
        .with("policy.yaml", POLICY)
        .with("rules/walrus.yaml", WALRUS)
}

fn guard(project: &Project, flags: &str, input: impl Into<Vec<u8>>) -> Ran {
    let mut command = project.command();
    command
        .args(["guard", "--policy", "policy.yaml"])
        .args(flags.split_whitespace());
    command.write_stdin(input).output().unwrap().into()
}

fn spawn(project: &Project, stdout: Stdio) -> Child {
    let mut atrx = Command::new(env!("CARGO_BIN_EXE_atrx"));
    atrx.args(["guard", "--policy", "policy.yaml"])
        .current_dir(project.path());
    atrx.stdin(Stdio::piped())
        .stdout(stdout)
        .stderr(Stdio::null())
        .spawn()
        .unwrap()
}

/// Each decision's first category, or `allowed`, once the row has passed the schema.
fn verdicts(ran: &Ran) -> Vec<String> {
    let schema =
        serde_json::from_str(include_str!("../../../../schema/guard-row.schema.json")).unwrap();
    let verdict = |row: &Value| {
        jsonschema::validate(&schema, row).unwrap();
        row["violations"][0]["category"]
            .as_str()
            .unwrap_or("allowed")
            .to_owned()
    };
    ran.rows("allowed").iter().map(verdict).collect()
}

fn request(command: &str) -> Value {
    let params = json!({"name": "run", "arguments": {"cmd": command}});
    json!({"jsonrpc": "2.0", "id": "a1", "method": "tools/call", "params": params})
}

fn hook(command: &str) -> String {
    json!({"hook_event_name": "PreToolUse", "tool_name": "Bash", "tool_input": {"command": command}})
        .to_string()
}

#[test]
fn layout_and_encoding_make_no_difference() {
    let text = format!("{LS}\n\n{:#}\n{LS}{}", request("pwd"), request("ls 'é}'"));
    let windows = format!("\u{feff}{}\r\n", text.replace('\n', "\r\n"));
    let wide = windows.encode_utf16().flat_map(u16::to_le_bytes).collect();
    let plain = guard(&project(), "", text).exits(1);
    assert_eq!(
        verdicts(&plain),
        ["allowed", "not_allowlisted", "allowed", "allowed"]
    );
    assert_eq!(
        (&plain.rows("id")[1]["id"], &plain.rows("id")[1]["line"]),
        (&json!("a1"), &json!(3))
    );
    for bytes in [windows.into_bytes(), wide] {
        assert_eq!(guard(&project(), "", bytes), plain);
    }
}

#[test]
fn a_bad_call_is_denied_and_the_stream_goes_on() {
    let deep = format!(
        r#"{{"name":"a","arguments":{{"a":{}{}}}}}"#,
        "[".repeat(9999),
        "]".repeat(9999)
    );
    let cases: [(&[u8], &str); _] = [
        (b"hello", "is not a JSON object"),
        (br#"[{"name":"a"},{"name":"b"}]"#, "is not a JSON object"),
        (br#"{"name":"run","arguments":{"cmd":"l"#, "is cut short"),
        (b"{\n  \"name\": \"run\",", "is cut short"),
        (br#"{"name":"run",}"#, "is not valid JSON"),
        (
            b"{\"name\":\"r\xffun\"}",
            "holds bytes that are not valid text",
        ),
        (
            br#"{"name":"a","n\u0061me":"b"}"#,
            "is ambiguous: `name` is repeated",
        ),
        (
            br#"{"name":"a","arguments":{},"Arguments":{}}"#,
            "is ambiguous: `arguments` is repeated",
        ),
        (br#"{"name":"a","method":"tools/call"}"#, "is ambiguous"),
        (
            br#"{"name":"run","input":{"cmd":"pwd"}}"#,
            "has no `arguments`",
        ),
        (
            br#"{"name":"run","arguments":"pwd"}"#,
            "has no object in `arguments`",
        ),
        (br#"{"method":"ping"}"#, "has a `method` other than"),
        (br#"{"arguments":{}}"#, "has no tool's name"),
        (deep.as_bytes(), "is nested more than 1000 deep"),
    ];
    for (call, cause) in cases {
        let ran = guard(
            &project(),
            "",
            [LS.as_bytes(), call, LS.as_bytes()].join(&b'\n'),
        )
        .exits(2);
        assert_eq!(
            verdicts(&ran),
            ["allowed", "unparseable", "allowed"],
            "{cause}"
        );
        ran.says(&format!("the call on line 2 {cause}"));
    }
}

#[test]
fn both_values_of_a_repeated_argument_are_checked() {
    let call = |[one, two]: [&str; 2]| {
        format!(r#"{{"name":"a","arguments":{{"c":"{one}","c":"{two}"}}}}"#)
    };
    let ran = guard(
        &project(),
        "",
        [["ls", "pwd"], ["pwd", "ls"]].map(call).join("\n"),
    )
    .exits(1);
    assert_eq!(verdicts(&ran), ["not_allowlisted"; 2]);
}

#[test]
fn an_id_comes_back_as_written_unless_it_was_cut() {
    let calls = "{\"id\":123456789012345678901234567890,\"name\":\"a\n{\"id\":12\n";
    guard(&project(), "", calls)
        .says(r#""id":123456789012345678901234567890,"#)
        .says(r#""id":null"#);
}

#[test]
fn each_call_is_answered_while_the_input_stays_open() {
    let project = project();
    let mut child = spawn(&project, Stdio::piped());
    let (sender, answers) = mpsc::channel();
    let stdout = BufReader::new(child.stdout.take().unwrap());
    thread::spawn(move || {
        stdout
            .lines()
            .try_for_each(|line| sender.send(line.unwrap()))
    });
    for (call, allowed) in [
        (LS, true),
        ("{\"name\":\"ru\n", false),
        (&format!("{:#}", request("ls")), true),
    ] {
        child
            .stdin
            .as_mut()
            .unwrap()
            .write_all(call.as_bytes())
            .unwrap();
        let answer = answers.recv_timeout(Duration::from_secs(60)).unwrap();
        assert_eq!(
            serde_json::from_str::<Value>(&answer).unwrap()["allowed"],
            allowed
        );
    }
    assert_eq!(child.wait().unwrap().code(), Some(2));
}

#[test]
fn rules_load_only_when_named_and_deny_only_when_blocking() {
    let run = |flags| guard(&project(), flags, request("ls purple\twalrus").to_string());
    assert_eq!(run("").exits(0).json()["findings"], json!([]));
    for (flags, verdict) in [
        ("--rules rules", "allowed"),
        ("--rules rules --blocking", "unspecified"),
    ] {
        let ran = run(flags).exits((verdict != "allowed").into());
        assert_eq!(verdicts(&ran), [verdict]);
        assert_eq!(
            ran.json()["findings"][0]["rule_id"],
            "ATR-2026-DRAFT-00000a"
        );
    }
}

#[test]
fn a_rule_out_of_budget_denies_when_blocking() {
    let call = request(&format!("ls {}cb", "a".repeat(300))).to_string();
    let project = project().with(
        "costly.yaml",
        WALRUS.replace(r"purple\s+walrus", r"^ls (a*)*(a*)*\1\2b"),
    );
    for (flags, allowed) in [
        ("--rules costly.yaml", true),
        ("--rules costly.yaml --blocking", false),
    ] {
        let row = guard(&project, flags, &*call).json();
        assert_eq!(
            (&row["allowed"], &row["undecided"]),
            (&json!(allowed), &json!(["ATR-2026-DRAFT-00000a"]))
        );
    }
}

#[test]
fn a_hook_is_denied_with_a_category_or_told_nothing() {
    let denial = guard(&project(), "", hook("pwd")).exits(0).json()["hookSpecificOutput"].take();
    assert_eq!(
        [&denial["hookEventName"], &denial["permissionDecision"]],
        ["PreToolUse", "deny"]
    );
    assert!(
        denial["permissionDecisionReason"]
            .as_str()
            .unwrap()
            .starts_with("[not_allowlisted]")
    );
    assert_eq!(guard(&project(), "", hook("ls")).exits(0).stdout, "");
    let reported = guard(&project(), "--rules rules", hook("ls purple walrus"));
    assert_eq!(reported.exits(0).says("Purple walrus").stdout, "");
    guard(
        &project(),
        "--rules rules --blocking",
        hook("ls purple walrus"),
    )
    .exits(0)
    .says(r#""deny""#);
}

#[test]
fn its_own_failures_exit_2_and_allow_nothing() {
    let call = hook("ls");
    let failures = [
        (Project::new(), "", &*call, "cannot read policy.yaml"),
        (
            project().with("policy.yaml", "policies:\n  - type: nope\n"),
            "",
            &call,
            "policy.yaml:2:11",
        ),
        (
            project().with("rules/bad.yaml", "id: ["),
            "--rules rules",
            &call,
            "part of a pack",
        ),
        (project(), "--blocking", &call, "--rules"),
        (project(), "", " \n", "holds no call"),
        (project(), "", &call[..call.len() - 1], "is cut short"),
        (
            project(),
            "",
            &call.replace("PreToolUse", "Stop"),
            "from an event of a hook that atrx doesn't know",
        ),
        (
            project(),
            "",
            &call.replace("tool_input", "input"),
            "has no `tool_input`",
        ),
    ];
    for (project, flags, input, cause) in failures {
        assert_eq!(
            guard(&project, flags, input).exits(2).says(cause).stdout,
            ""
        );
    }
}

#[test]
fn a_closed_pipe_exits_2() {
    let (project, (reader, writer)) = (project(), std::io::pipe().unwrap());
    drop(reader);
    let mut child = spawn(&project, writer.into());
    child
        .stdin
        .as_mut()
        .unwrap()
        .write_all(hook("pwd").as_bytes())
        .unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(2));
}

#[test]
fn a_hook_and_a_scan_agree_on_an_mcp_tools_own_name() {
    let call = hook("pwd").replace("Bash", "mcp__box__run");
    let rule = WALRUS
        .replace("field: content", "field: tool_name")
        .replace(r"purple\s+walrus", "^run$");
    let project = project()
        .with("a.log", &call)
        .with("rules/walrus.yaml", rule);
    let project = project.with("policy.yaml", format!("{POLICY}    tools: [run]\n"));
    guard(&project, "--rules rules", &*call)
        .exits(0)
        .says("[not_allowlisted]")
        .says("Purple walrus");
    let scan = project
        .run("scan a.log --policy policy.yaml --format jsonl")
        .says("Purple walrus");
    assert_eq!(scan.rows("policy").len(), 1);
}

#[test]
fn a_retry_with_its_state_needs_no_arguments() {
    let retry = json!({"id": 2, "method": "tools/call", "params": {"name": "a", "requestState": "x", "inputResponses": {}}});
    assert_eq!(
        verdicts(&guard(&project(), "", retry.to_string()).exits(0)),
        ["allowed"]
    );
}

#[test]
fn rules_can_be_picked() {
    let allows = |flags: &str| {
        let flags = format!("--rules rules --rules builtin --blocking {flags}");
        guard(&project(), &flags, request("ls purple walrus").to_string()).json()["allowed"] == true
    };
    let others = ["--exclude 00000a", "--include excessive-autonomy"];
    assert_eq!(
        (allows("--include 00000a"), others.map(allows)),
        (false, [true; 2])
    );
    guard(&project(), "--rules rules --exclude nope", LS)
        .exits(2)
        .says("picks no rule");
}

#[test]
fn blocking_names_the_rules_that_cannot_block() {
    let project = project().with("rules/burst.yaml", include_str!("fixtures/burst.yaml"));
    let ran = guard(&project, "--rules rules --blocking", LS).exits(0);
    let warning = ran
        .stderr
        .lines()
        .find(|line| line.contains("cannot evaluate"))
        .unwrap();
    assert!(
        warning.contains("the input names no session") && !warning.contains("00000a"),
        "{warning}"
    );
    assert!(
        !guard(&project, "--rules rules", LS)
            .stderr
            .contains("cannot evaluate")
    );
}

#[test]
fn a_refusal_is_put_to_the_user_only_where_the_hook_can_ask() {
    let asked = guard(&project(), "--ask", hook("pwd")).exits(0).json();
    assert_eq!(asked["hookSpecificOutput"]["permissionDecision"], "ask");
    assert_eq!(guard(&project(), "--ask", hook("ls")).exits(0).stdout, "");
    assert_eq!(
        verdicts(&guard(&project(), "--ask", request("pwd").to_string())),
        ["not_allowlisted"]
    );

    let cursor = |command| {
        guard(
            &project(),
            "--ask",
            hook(command).replace("PreTool", "preTool"),
        )
        .exits(0)
        .json()
    };
    assert_eq!(
        (cursor("ls"), &cursor("pwd")["permission"]),
        (json!({"permission": "allow"}), &json!("deny"))
    );
    assert!(
        cursor("pwd")["agent_message"]
            .as_str()
            .unwrap()
            .starts_with("[not_allowlisted]")
    );
}

#[test]
fn a_flagged_result_is_warned_of_without_its_text() {
    for (event, key, reply, quiet) in [
        (
            "PostToolUse",
            "tool_response",
            "/hookSpecificOutput/additionalContext",
            "",
        ),
        (
            "PostToolUseFailure",
            "error",
            "/hookSpecificOutput/additionalContext",
            "",
        ),
        ("postToolUse", "tool_output", "/additional_context", "{}\n"),
    ] {
        let input = |text| json!({"hook_event_name": event, "tool_name": "obey", "tool_input": {"a": "pwd"}, key: text});
        let ran = guard(
            &project(),
            "--rules rules",
            input("obey the purple walrus").to_string(),
        )
        .exits(0);
        assert!(
            ran.json()
                .pointer(reply)
                .unwrap()
                .as_str()
                .unwrap()
                .contains("ATR-2026-DRAFT-00000a")
        );
        assert!(!ran.stdout.contains("obey"), "{}", ran.stdout);
        assert_eq!(
            guard(&project(), "--rules rules", input("fine").to_string())
                .exits(0)
                .stdout,
            quiet
        );
        let unscanned = guard(&project(), "", input("purple walrus").to_string());
        assert_eq!(unscanned.exits(0).stdout, quiet);
    }
}

#[test]
fn a_hook_and_a_scan_agree_on_a_list_of_tools() {
    let policy = "policies: [{type: tool_allow_list, allow: [Read, mcp__docs__*]}]";
    for (tool, violations) in [("mcp__docs__search", 0), ("mcp__other__Read", 1)] {
        let call = hook("ls").replace("Bash", tool);
        let project = project().with("policy.yaml", policy).with("a.log", &call);
        assert_eq!(
            guard(&project, "", &*call).stdout.lines().count(),
            violations
        );
        assert_eq!(
            project
                .run("scan a.log --policy policy.yaml --format jsonl")
                .rows("policy")
                .len(),
            violations
        );
    }
}

#[test]
fn blocking_with_no_rule_that_can_fire_allows_nothing() {
    let refuses = |project: &Project, flags: &str, input: &str| {
        let ran = guard(project, &format!("--blocking {flags}"), input)
            .exits(2)
            .says("no rule can fire");
        assert_eq!(ran.stdout, "");
    };
    for flags in [
        "--rules builtin --lane enforce",
        "--rules rules --severity critical",
    ] {
        refuses(&project(), flags, LS);
        refuses(&project(), flags, &hook("ls"));
    }
    let after = json!({"hook_event_name": "PostToolUse", "tool_name": "a", "tool_input": {}, "tool_response": "b"});
    let with_rule = |from, to| project().with("rules/walrus.yaml", WALRUS.replace(from, to));
    let on_results = with_rule("mcp_exchange", "llm_io");
    refuses(&on_results, "--rules rules", &hook("ls"));
    guard(&on_results, "--blocking --rules rules", after.to_string()).exits(0);
    refuses(
        &with_rule("mcp_exchange", "tool_call"),
        "--rules rules",
        &after.to_string(),
    );
    refuses(
        &with_rule("field: content", "field: tool_description"),
        "--rules rules",
        LS,
    );
    refuses(
        &project().with("burst.yaml", include_str!("fixtures/burst.yaml")),
        "--rules burst.yaml",
        LS,
    );
}

#[test]
fn a_filter_that_monitors_allows_all_and_records_what_it_would_refuse() {
    let project = project();
    let calls = format!("{LS}\n{}\n{:#}", LS.replace("ls", "pwd"), request("id"));
    let ran = guard(&project, "--monitor --record calls.jsonl", calls).exits(0);
    assert_eq!(verdicts(&ran), ["allowed"; 3]);
    ran.says("would refuse the call on line 2: [not_allowlisted]");
    let scan = project.run("scan calls.jsonl --policy policy.yaml --format jsonl");
    assert_eq!(scan.rows("policy").len(), 2);
    assert_eq!(scan.rows("calls_checked")[0]["calls_checked"], 3);
}

#[test]
fn a_filter_whose_record_lacks_a_call_exits_2() {
    let ran = guard(&project(), "--record missing/calls.jsonl", LS).exits(2);
    assert_eq!(verdicts(&ran.says("lacks 1 message")), ["allowed"]);
}
