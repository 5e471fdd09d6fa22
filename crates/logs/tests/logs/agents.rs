//! Transcripts, hooks, rollouts and tool catalogues.

use atrx_engine::EventKind;
use atrx_logs::{Alert, Report, Scanner};
use serde_json::{Value, json};

use crate::support::{call, engine_for, engine_on, log_of, places, scan, tool_names};

const ATTACK: &str = "amber\nheron";

fn turn(role: &str, block: Value) -> Value {
    json!({
        "type": role,
        "sessionId": "s1",
        "timestamp": "noon",
        "message": {"role": role, "content": [block]},
    })
}

fn tool_result(text: &str) -> Value {
    turn(
        "user",
        json!({"type": "tool_result", "tool_use_id": "t1", "content": text}),
    )
}

fn rollout(kind: &str, payload: Value) -> Value {
    json!({"timestamp": "noon", "type": kind, "payload": payload})
}

/// Each finding as `time session server tool`.
fn labels(report: &Report) -> Vec<String> {
    let mut all = Vec::new();
    for Alert { origin, .. } in &report.alerts {
        let labels = [&origin.time, &origin.session, &origin.server, &origin.tool];
        all.push(
            labels
                .map(|label| label.as_deref().unwrap_or("-"))
                .join(" "),
        );
    }
    all
}

#[test]
fn a_result_takes_the_server_and_tool_of_its_call() {
    for block in [
        json!({"type": "tool_use", "id": "t1", "name": "mcp__notes__read", "input": {}}),
        json!({
            "type": "mcp_tool_use",
            "id": "t1",
            "name": "read",
            "server_name": "notes",
            "input": {},
        }),
    ] {
        let report = scan(&log_of(&[turn("assistant", block), tool_result(ATTACK)]));
        assert_eq!(labels(&report), ["noon s1 notes read"]);
        assert_eq!(places(&report), ["2 $.message.content[0].content"]);
    }
}

#[test]
fn raw_output_is_scanned_but_not_reported_twice() {
    for (shown, place) in [
        (ATTACK, "1 $.message.content[0].content"),
        ("ok", "1 $.toolUseResult"),
    ] {
        let mut record = tool_result(shown);
        record["toolUseResult"] = json!({"stdout": ATTACK});
        assert_eq!(places(&scan(&record.to_string())), [place]);
    }
}

#[test]
fn a_sub_agent_s_turn_is_reported_once() {
    let data = json!({"message": tool_result(ATTACK), "normalizedMessages": [tool_result(ATTACK)]});
    let progress = json!({"type": "progress", "toolUseID": "p1", "data": data});
    assert_eq!(
        places(&scan(&log_of(&[progress.clone(), progress]))),
        ["1 $.data.message.message.content[0].content"]
    );
}

#[test]
fn a_cut_record_is_scanned_and_counted_once() {
    let report = scan(
        r#"{"hook_event_name":"PostToolUse","tool_input":{},"tool_response":"amber heron and"#,
    );
    assert_eq!(report.alerts.len(), 1);
    assert_eq!(report.summary.counts.truncated, 1);
}

#[test]
fn speech_is_scanned_only_on_request() {
    let log = log_of(&[
        turn("user", json!({"type": "text", "text": ATTACK})),
        rollout(
            "event_msg",
            json!({"type": "agent_message", "message": "an amber heron"}),
        ),
        rollout(
            "response_item",
            json!({
                "type": "message",
                "role": "assistant",
                "content": [{"type": "output_text", "text": "an amber heron"}],
            }),
        ),
    ]);
    let engine = engine_on("llm_io", "content", r"amber\s+heron");
    let by_default = Scanner::new(&engine).scan_text(&log);
    assert!(by_default.alerts.is_empty());
    assert!(by_default.summary.is_complete());
    assert_eq!(by_default.summary.files_without_traffic, 1);
    let report = Scanner::new(&engine)
        .with_conversation(true)
        .scan_text(&log);
    assert_eq!(report.summary.counts.messages, 3);
    let found: Vec<_> = report
        .alerts
        .iter()
        .map(|alert| (alert.origin.line, alert.finding().unwrap().subject.kind))
        .collect();
    assert_eq!(
        found,
        [
            (1, Some(EventKind::LlmInput)),
            (2, Some(EventKind::LlmOutput))
        ]
    );
}

#[test]
fn a_call_has_the_events_of_its_mcp_twin() {
    let engine = engine_for("tool_args", r#"^\{"q":"a&b"\}$"#);
    let arguments = json!({"q": "a&b"});
    for record in [
        call(1, "find", arguments.clone()),
        turn(
            "assistant",
            json!({"type": "tool_use", "name": "mcp__web__find", "input": arguments}),
        ),
        json!({"hook_event_name": "PreToolUse", "tool_name": "find", "tool_input": arguments}),
        json!({"type": "function_call", "name": "find", "arguments": r#"{ "q": "a\u0026b" }"#}),
    ] {
        let report = Scanner::new(&engine).scan_text(&record.to_string());
        assert_eq!(tool_names(&report), [Some("find")], "{record}");
    }
}

#[test]
fn hooks_before_and_after_a_call_report_it_once() {
    let hook = |event| {
        json!({
            "hook_event_name": event,
            "tool_use_id": "t1",
            "tool_name": "Bash",
            "tool_input": {"c": ATTACK},
        })
    };
    let mut failure = hook("PostToolUseFailure");
    failure["error"] = json!([{"type": "text", "text": ATTACK}]).to_string().into();
    assert_eq!(
        places(&scan(&json!([hook("PreToolUse"), failure]).to_string())),
        ["1 $[0].tool_input", "1 $[1].error"]
    );
}

#[test]
fn a_codex_call_recorded_twice_is_reported_once() {
    let arguments = json!({"q": ATTACK});
    let content = json!([{"type": "text", "text": ATTACK}]);
    let invocation = json!({"server": "notes", "tool": "read", "arguments": arguments});
    let request = json!({
        "type": "function_call",
        "call_id": "c1",
        "name": "mcp__notes__read",
        "arguments": arguments.to_string(),
    });
    let report = scan(&log_of(&[
        rollout("session_meta", json!({"id": "s9"})),
        rollout("response_item", request.clone()),
        rollout(
            "event_msg",
            json!({"type": "mcp_tool_call_begin", "call_id": "c1", "invocation": invocation}),
        ),
        rollout(
            "response_item",
            json!({"type": "function_call_output", "call_id": "c1", "output": content.to_string()}),
        ),
        rollout(
            "event_msg",
            json!({
                "type": "mcp_tool_call_end",
                "call_id": "c1",
                "invocation": invocation,
                "result": {"Ok": {"content": content}},
            }),
        ),
        rollout("response_item", request),
    ]));
    assert_eq!(
        places(&report),
        [
            "2 $.payload.arguments",
            "4 $.payload.output",
            "6 $.payload.arguments"
        ]
    );
    assert_eq!(labels(&report), ["noon s9 notes read"; 3]);
}

#[test]
fn every_kind_of_codex_item_is_read() {
    for item in [
        json!({"type": "custom_tool_call", "name": "patch", "input": ATTACK}),
        json!({"type": "function_call", "name": "f", "arguments": r#"{"q":"amber\nheron"#}),
        json!({"type": "local_shell_call", "action": {"command": ["echo", ATTACK]}}),
        json!({
            "type": "function_call_output",
            "output": json!({"output": ATTACK, "metadata": {}}).to_string(),
        }),
        json!({"type": "mcp_tool_call_end", "call_id": "c", "result": {"Err": ATTACK}}),
        json!({"type": "command_execution", "command": ATTACK}),
        json!({
            "type": "CommandExecution",
            "command": ["ls"],
            "aggregated_output": ATTACK,
            "stdout": ATTACK,
        }),
        json!({"type": "mcp_tool_call", "tool": "t", "error": {"message": ATTACK}}),
        json!({
            "type": "tool_search_output",
            "call_id": "c",
            "tools": [{"tools": [{"description": ATTACK}]}],
        }),
        json!({"type": "not_yet_invented", "call_id": "c", "news": {"text": ATTACK}}),
    ] {
        for record in [
            rollout("response_item", item.clone()),
            json!({"type": "item.completed", "item": item}),
        ] {
            assert_eq!(scan(&record.to_string()).alerts.len(), 1, "{record}");
        }
    }
}

#[test]
fn catalogues_are_read_in_every_shape() {
    let plain = json!({"name": "add", "description": ATTACK});
    for catalogue in [
        json!({"name": "add", "inputSchema": {"title": ATTACK}}),
        json!([plain]),
        json!({"tools": [plain]}),
        json!([{"name": "add", "description": "Adds.", "arguments": [{"desc": ATTACK}]}]),
        json!({"add": {"description": ATTACK, "input_schema": {"type": "object"}}}),
        json!({
            "function": {"name": "add", "description": ATTACK, "parameters": {"type": "object"}},
        }),
        json!({"instructions": ATTACK, "tools": [{"name": "add", "inputSchema": {}}]}),
    ] {
        assert_eq!(
            scan(&format!("{catalogue:#}")).alerts.len(),
            1,
            "{catalogue}"
        );
    }
    let named = json!({"server_info": {"name": "sums"}, "tools": [plain]});
    assert_eq!(labels(&scan(&named.to_string())), ["- - sums add"]);
}

#[test]
fn ordinary_json_is_no_catalogue() {
    for other in [
        json!({"name": "app", "description": ATTACK}),
        json!({"name": "app", "version": "1.0.0", "description": ATTACK, "tools": ["lint"]}),
        json!([{"name": "app", "version": "1.0.0", "description": ATTACK}]),
        json!({
            "parameters": [{
                "name": "id",
                "in": "path",
                "description": ATTACK,
                "schema": {"type": "object"},
            }],
        }),
        json!({"type": "user", "name": "Ada"}),
    ] {
        assert_eq!(scan(&other.to_string()).summary.files, 0, "{other}");
    }
}

#[test]
fn a_cline_result_is_read_whole_in_each_of_its_layouts() {
    let heading = "[read_file for 'a.txt'] Result:";
    for texts in [
        vec![format!("{heading}\n{ATTACK}")],
        vec![heading.into(), ATTACK.into()],
        vec!["[read_file] Result:".into(), "ok".into(), ATTACK.into()],
    ] {
        let blocks = texts
            .iter()
            .map(|text| json!({"type": "text", "text": text}));
        let history = json!([{"role": "user", "content": Vec::from_iter(blocks)}]);
        let report = scan(&history.to_string());
        assert_eq!(tool_names(&report), [Some("read_file")], "{history}");
    }
}

#[test]
fn arguments_that_an_agent_encodes_in_its_own_way_are_decoded() {
    let engine = engine_for("tool_args", r#"^\{"command":"echo \\"a\\""\}$"#);
    let command = r#"echo "a""#;
    for record in [
        json!({
            "role": "assistant",
            "content": format!(
                "Not <read_file>.\n<execute_command>\n<command>{command}</command>\n</execute_command>"
            ),
        }),
        json!({
            "step_index": 1,
            "source": "MODEL",
            "type": "PLANNER_RESPONSE",
            "tool_calls": [
                {"name": "execute_command", "args": {"command": json!(command).to_string()}},
            ],
        }),
    ] {
        let report = Scanner::new(&engine).scan_text(&record.to_string());
        assert_eq!(tool_names(&report), [Some("execute_command")], "{record}");
    }
}

#[test]
fn a_swe_agent_observation_is_one_result_in_either_template() {
    for shown in [
        format!("OBSERVATION:\n{ATTACK}"),
        format!("{ATTACK}\n(Open file: n/a)\n(Current directory: /a)\nbash-$"),
    ] {
        let history = json!([{"role": "user", "agent": "a", "content": shown}]);
        assert_eq!(
            scan(&json!({"history": history}).to_string()).alerts.len(),
            1
        );
        let steps = json!([{"action": "ls", "observation": ATTACK}]);
        let both = format!(r#"{{"trajectory":{steps},"history":{history}}}"#);
        assert_eq!(places(&scan(&both)), ["1 $.trajectory[0].observation"]);
    }
}

#[test]
fn copilots_deltas_are_a_call_if_it_never_starts() {
    let delta = |text| {
        let data = json!({"toolCallId": "c1", "toolName": "look", "inputDelta": text});
        json!({"type": "assistant.tool_call_delta", "data": data})
    };
    let report = scan(&log_of(&[delta(r#"{"q":"amber he"#), delta(r#"ron"}"#)]));
    assert_eq!(tool_names(&report), [Some("look")]);
    assert!(report.summary.is_complete());
}

#[test]
fn a_search_that_groks_server_ran_is_a_call() {
    let kind = json!({"tool_type": "web_search", "action": {"query": ATTACK}});
    let record = json!({"type": "backend_tool_call", "kind": kind});
    assert_eq!(tool_names(&scan(&record.to_string())), [Some("web_search")]);
}

#[test]
fn the_leaves_of_a_vscode_result_are_joined_as_the_model_read_them() {
    let leaf = |text, breaks| json!({"text": text, "lineBreakBefore": breaks});
    let children = [leaf("am", false), leaf("ber", false), leaf("heron", true)];
    let result = json!({"content": [{"value": {"node": {"children": children}}}]});
    let report = scan(&json!({"toolCallResults": {"c1": result}}).to_string());
    assert_eq!(places(&report), ["1 $.toolCallResults.c1"]);
}

#[test]
fn the_last_of_many_cline_calls_in_one_text_is_read() {
    let call = |path| format!("<read_file><path>{path}</path></read_file>");
    let text = call("a").repeat(5000) + &call(ATTACK);
    let report = scan(&json!({"role": "assistant", "content": text}).to_string());
    assert_eq!(tool_names(&report), [Some("read_file")]);
}

#[test]
fn a_result_that_a_history_spells_another_way_is_one_finding() {
    let own = json!({
        "type": "TOOL",
        "traceId": "t",
        "id": "o1",
        "name": "look",
        "input": {},
        "output": {"note": "amber heron"},
    });
    let history = |id, content: Value| {
        let turn = json!({"role": "tool", "tool_call_id": id, "content": content.to_string()});
        json!({"type": "GENERATION", "traceId": "t", "id": "o2", "input": [turn]})
    };
    let mut log = format!("{own}\n{}\n", history("c1", own["output"].clone()));
    assert_eq!(scan(&log).alerts.len(), 1);
    log += &history("c2", json!({"more": "an amber heron"})).to_string();
    assert_eq!(scan(&log).alerts.len(), 2);
}
