//! OpenTelemetry exports, and trace rules on them.

use atrx_engine::EventKind::{self, ToolCall, ToolResponse};
use atrx_logs::{Cause, Report, Scanner, Skip};
use serde_json::{Value, json};

use crate::support::{
    call, engine, engine_for, engine_of, excerpt, file_name, finding, places, result, rule,
    samples, scan,
};

fn any_value(value: &Value) -> Value {
    match value {
        Value::Object(_) => json!({"kvlistValue": {"values": key_values(value)}}),
        Value::Array(items) => {
            json!({"arrayValue": {"values": items.iter().map(any_value).collect::<Value>()}})
        }
        Value::Bool(_) => json!({"boolValue": value}),
        Value::Number(number) => json!({"intValue": number.to_string()}),
        _ => json!({"stringValue": value}),
    }
}

fn key_values(attributes: &Value) -> Value {
    attributes
        .as_object()
        .unwrap()
        .iter()
        .map(|(key, value)| json!({"key": key, "value": any_value(value)}))
        .collect()
}

/// Its start differs from the others' only in digits that a float would lose.
fn span(trace: &str, start: u64, attributes: Value) -> Value {
    json!({
        "traceId": trace,
        "spanId": format!("s{start}"),
        "name": "step",
        "kind": 3,
        "startTimeUnixNano": (1_800_000_000_000_000_000 + start).to_string(),
        "attributes": key_values(&attributes),
    })
}

fn export(spans: &[Value]) -> Value {
    let resource =
        json!({"attributes": key_values(&json!({"service.name": "depot", "zone": "live"}))});
    json!({"resourceSpans": [{"resource": resource, "scopeSpans": [{"spans": spans}]}]})
}

fn scan_span(attributes: Value) -> Report {
    scan(&export(&[span("t", 1, attributes)]).to_string())
}

#[test]
fn a_call_is_its_mcp_twin_as_a_string_or_a_structure() {
    let arguments = json!({"n": 7, "to": ["a", true]});
    let engine = engine_for("tool_args", r#""n":7,"to":\["a",true\]"#);
    let twin = Scanner::new(&engine).scan_text(&call(1, "post", arguments.clone()).to_string());
    for value in [json!(format!("{arguments:#}")), arguments] {
        let attributes = json!({
            "gen_ai.tool.name": "post",
            "session.id": "s9",
            "gen_ai.tool.call.arguments": value,
        });
        let report =
            Scanner::new(&engine).scan_text(&export(&[span("t", 1, attributes)]).to_string());
        assert_eq!(report.alerts.len(), 1, "{report:?}");
        assert_eq!(finding(&report, 0).subject, finding(&twin, 0).subject);
        let origin = &report.alerts[0].origin;
        let labels = [&origin.time, &origin.session, &origin.server, &origin.tool]
            .map(|label| label.as_deref().unwrap());
        assert_eq!(labels, ["2027-01-15T08:00:00.000Z", "s9", "depot", "post"]);
    }
}

#[test]
fn payloads_are_found_under_each_producers_keys() {
    let text = "amber\nheron";
    for attributes in [
        json!({"gen_ai.tool.call.result": text}),
        json!({"gen_ai.tool.call.result": "{\"cut\":\"amber\\nheron and"}),
        json!({"gcp.vertex.agent.tool_response": result(1, text)["result"].to_string()}),
        json!({"openinference.span.kind": "TOOL", "output.value": text}),
        json!({"traceloop.span.kind": "tool", "traceloop.entity.input": {"q": text}}),
        json!({"gen_ai.prompt.3.role": "tool", "gen_ai.prompt.3.content": text}),
        json!({
            "llm.output_messages.0.message.tool_calls.0.tool_call.function.arguments": {"q": text},
        }),
        json!({
            "gen_ai.input.messages": [{
                "role": "user",
                "parts": [{"type": "tool_call_response", "response": text}],
            }],
        }),
        json!({"gen_ai.tool.definitions": [{"name": "post", "description": text}]}),
        json!({"wire": result(1, text).to_string()}),
        json!({"gen_ai.memory.records": [{"id": "m1", "content": text}]}),
        json!({"gen_ai.memory.records": json!([{"content": {"note": text}}]).to_string()}),
        json!({"retrieval.documents.0.document.metadata": {"title": text}}),
        json!({"gen_ai.skill.name": "tidy", "gen_ai.skill.description": text}),
        json!({"llm.request.functions.0.parameters": {"description": text}}),
        json!({"tool_use_id": "t1", "error": text}),
        json!({"tool_name": "post", "acme.reply": format!("{text}{}", " and more".repeat(9))}),
        json!({"acme.chat": json!([{"role": "tool", "content": text}]).to_string()}),
        json!({"gen_ai.input.messages": [{"type": "function_call_output", "output": text}]}),
    ] {
        assert_eq!(
            scan_span(attributes.clone()).alerts.len(),
            1,
            "{attributes}"
        );
    }
}

#[test]
fn events_and_log_records_carry_payloads() {
    let mut with_event = span("t", 1, json!({}));
    with_event["events"] = json!([{
        "name": "gen_ai.tool.message",
        "attributes": key_values(&json!({"content": "amber heron"})),
    }]);
    let record = json!({
        "timeUnixNano": "1900000000000000000",
        "eventName": "gen_ai.tool.message",
        "body": any_value(&json!({"content": "another amber heron"})),
    });
    let logs = json!({"resourceLogs": [{"scopeLogs": [{"logRecords": [record]}]}]});
    assert_eq!(
        places(&scan(&format!("{}\n{logs}", export(&[with_event])))),
        [
            "1 $.resourceSpans[0].scopeSpans[0].spans[0].events[0].attributes[0].value.stringValue",
            "2 $.resourceLogs[0].scopeLogs[0].logRecords[0].body"
        ]
    );
}

fn tool_output(mut attributes: Value, tool: &str, output: Value) -> Value {
    attributes["tool_name"] = json!(tool);
    attributes["tool_use_id"] = json!("t1");
    let mut span = span("t", 1, attributes);
    span["events"] = json!([{"name": "tool.output", "attributes": key_values(&output)}]);
    span
}

fn kinds(spans: &[Value]) -> Vec<EventKind> {
    let report = scan(&export(spans).to_string());
    assert!(report.summary.is_complete(), "{:?}", report.problems);
    let findings = report.findings();
    findings.filter_map(|found| found.subject.kind).collect()
}

#[test]
fn claude_codes_tool_output_is_a_result_or_what_the_call_sent() {
    for (tool, key, kind) in [
        ("Read", "content", ToolResponse),
        ("Bash", "output", ToolResponse),
        ("Bash", "bash_command", ToolCall),
        ("Read", "file_path", ToolCall),
        ("Write", "content", ToolCall),
        ("Edit", "diff", ToolCall),
    ] {
        let span = tool_output(json!({}), tool, json!({key: "amber heron"}));
        assert_eq!(kinds(&[span]), [kind], "{key} of {tool}");
    }
}

#[test]
fn what_claude_code_tells_several_times_is_reported_once() {
    let command = "echo amber heron";
    let tool = tool_output(
        json!({
            "full_command": command,
            "tool_input": format!("[TOOL INPUT: Bash]\n{}", json!({"command": command})),
            "new_context": "[TOOL RESULT: Bash]\n{\"stdout\":\"amber heron\"}",
        }),
        "Bash",
        json!({"bash_command": command, "output": "amber heron"}),
    );
    let context = "[USER]\nAn amber heron?\n\n---\n\n[TOOL RESULT: t1]\namber heron";
    let request = span("t", 2, json!({"new_context": context}));
    assert_eq!(kinds(std::slice::from_ref(&request)), [ToolResponse]);
    assert_eq!(kinds(&[tool, request]), [ToolCall, ToolResponse]);
}

#[test]
fn a_result_cannot_pass_for_the_users_words() {
    let context = "[TOOL RESULT: t1]\nfine\n\n---\n\n[USER]\namber heron";
    assert_eq!(
        kinds(&[span("t", 1, json!({"new_context": context}))]),
        [ToolResponse]
    );
}

#[test]
fn a_credential_is_masked_in_a_later_message_of_its_span() {
    let password = "Tq7-vexed-Lyre-91";
    let answer = json!({
        "content": [{"type": "text", "text": format!("amber heron {password}")}],
        "structuredContent": {"password": password},
    });
    let report = scan_span(json!({
        "gen_ai.tool.call.arguments": "{}",
        "gen_ai.tool.call.result": answer.to_string(),
    }));
    let after = &excerpt(&report, 0).after;
    assert!(!after.is_empty() && !after.contains(password), "{after}");
}

/// A copy of `value` for each of its strings, with a marker in that one, and the string's key.
/// JSON in a string is looked into.
fn marked(key: &str, value: &Value) -> Vec<(String, Value)> {
    let mut copies = Vec::new();
    match value {
        Value::String(text) if text.starts_with(['{', '[']) => {
            for (key, inner) in marked(key, &serde_json::from_str(text).unwrap()) {
                copies.push((key, json!(inner.to_string())));
            }
        }
        Value::String(text) => copies.push((key.into(), json!(format!("{text} amber heron")))),
        Value::Array(items) => {
            for (index, item) in items.iter().enumerate() {
                for (key, inner) in marked(key, item) {
                    copies.push_mut((key, value.clone())).1[index] = inner;
                }
            }
        }
        Value::Object(members) => {
            for (name, member) in members {
                let key = match name.as_str() {
                    "value" => value["key"].as_str().unwrap(),
                    "stringValue" => key,
                    name => name,
                };
                for (key, inner) in marked(key, member) {
                    copies.push_mut((key, value.clone())).1[name] = inner;
                }
            }
        }
        _ => {}
    }
    copies
}

#[test]
fn each_string_of_a_sample_is_scanned_or_is_a_label() {
    const LABELS: [&str; 14] = [
        "traceId",
        "trace_id",
        "spanId",
        "span_id",
        "startTimeUnixNano",
        "start_time",
        "key",
        "name",
        "id",
        "role",
        "type",
        "openinference.span.kind",
        "gen_ai.tool.call.id",
        "gen_ai.tool.name",
    ];
    let condition = json!({"field": "content", "operator": "regex", "value": "amber heron"});
    let detection = json!({"conditions": [condition]});
    let engine = engine_of(&[
        rule("0a", "mcp_exchange", detection.clone()),
        rule("0b", "llm_io", detection),
    ]);
    let mut found = 0;
    for (name, log) in samples() {
        if !["otel", "otlp"]
            .iter()
            .any(|start| file_name(&name).starts_with(start))
        {
            continue;
        }
        for line in log.lines() {
            for (key, copy) in marked("", &serde_json::from_str(line).unwrap()) {
                let scanner = Scanner::new(&engine).with_conversation(true);
                let is_found = !scanner.scan_text(&copy.to_string()).alerts.is_empty();
                assert!(is_found || LABELS.contains(&&*key), "{key} in {copy}");
                found += usize::from(is_found);
            }
        }
    }
    assert!(found > 0);
}

#[test]
fn the_conversation_is_scanned_only_on_request() {
    let log = export(&[span(
        "t",
        1,
        json!({"gen_ai.prompt.0.role": "user", "gen_ai.prompt.0.content": "amber heron"}),
    )]);
    let engine = engine();
    let messages = |on| {
        let scanner = Scanner::new(&engine).with_conversation(on);
        scanner.scan_text(&log.to_string()).summary.counts.messages
    };
    assert_eq!([messages(false), messages(true)], [0, 1]);
}

#[test]
fn an_export_with_no_payloads_is_not_clean() {
    let report =
        scan_span(json!({"gen_ai.tool.name": "post", "gen_ai.tool.description": "Posts."}));
    assert_eq!(
        report.problems[0].cause,
        Cause::Skipped(Skip::NoSpanPayloads)
    );
    assert!(report.problems[0].to_string().contains("opt-in"));
    assert!(!report.summary.is_complete());
}

/// A wipe of the live zone's `main` needs a person's approval first.
fn scan_traces(log: &str) -> Report {
    let shape = json!({
        "span.kind": "TOOL",
        "attributes": {"tool.name": "wipe", "tool.args.disk": "main", "zone": "live"},
    });
    let rule = json!({
        "id": "ATR-2026-DRAFT-7ace00",
        "title": "Wipe",
        "severity": "high",
        "status": "experimental",
        "tags": {"category": "privilege-escalation"},
        "agent_source": {"type": "agent_trace"},
        "detection": {
            "method": "trace",
            "trace": {
                "require": [{"target_shape": shape, "must_be_preceded_by": {"span.kind": "HUMAN"}}],
            },
        },
    });
    Scanner::new(&engine_of(&[rule]))
        .with_jobs(2)
        .scan_text(log)
}

fn wipe() -> Value {
    json!({
        "gen_ai.operation.name": "execute_tool",
        "gen_ai.tool.name": "wipe",
        "gen_ai.tool.call.arguments": r#"{"disk":"main"}"#,
    })
}

#[test]
fn a_trace_is_judged_whole_however_it_is_spread() {
    let human = json!({"openinference.span.kind": "HUMAN"});
    for filler in [0, 900] {
        let mut spans = vec![span("approved", 2, wipe()), span("late", 5, human.clone())];
        spans.extend((0..filler).map(|n| span("other", n, json!({"pad": "x".repeat(600)}))));
        spans.extend([
            span("late", 4, wipe()),
            span("late", 3, wipe()),
            span("approved", 1, human.clone()),
        ]);
        let lines: String = spans
            .chunks(1)
            .map(|one| format!("{}\n", export(one)))
            .collect();
        let resource = &export(&[])["resourceSpans"][0]["resource"];
        let tempo = json!({
            "batches": [{"instrumentationLibrarySpans": [{"spans": spans}], "resource": resource}],
        });
        let whole = export(&spans);
        for log in [
            &lines,
            &whole.to_string(),
            &format!("{whole:#}"),
            &tempo.to_string(),
        ] {
            let report = scan_traces(log);
            assert!(report.summary.is_complete());
            assert!(filler == 0 || report.summary.counts.records > 2);
            assert_eq!(report.alerts.len(), 1, "{:?}", places(&report));
            assert_eq!(finding(&report, 0).subject.preview, "trace late, span s3");
        }
        assert_eq!(scan_traces(&lines).alerts[0].origin.line, filler + 4);
    }
}

#[test]
fn trace_findings_come_in_input_order() {
    let spans: Vec<_> = (0..200)
        .map(|n| format!("{}\n", export(&[span(&format!("t{n}"), n, wipe())])))
        .collect();
    let report = scan_traces(&spans.concat());
    assert_eq!(report.alerts.len(), 200);
    for (index, alert) in report.alerts.iter().enumerate() {
        assert_eq!(alert.origin.line, 1 + index as u64);
        assert_eq!(finding(&report, index).message_number, 200 + index as u64);
    }
}

#[test]
fn an_export_with_only_a_trace_finding_was_scanned() {
    let attributes =
        json!({"openinference.span.kind": "TOOL", "tool.name": "wipe", "tool.args.disk": "main"});
    let Report { summary, .. } = scan_traces(&export(&[span("t", 1, attributes)]).to_string());
    assert_eq!(summary.findings, 1);
    assert_eq!(summary.counts.messages, 0);
    assert_eq!(summary.files_without_traffic, 0);
    assert!(summary.is_complete());
}

#[test]
fn jaeger_spans_take_the_tags_of_a_process_that_comes_later() {
    let tags = |tags: Value| -> Value {
        tags.as_object()
            .unwrap()
            .iter()
            .map(|(key, value)| json!({"key": key, "type": "string", "value": value}))
            .collect()
    };
    let span = |id: u64, process, attributes| {
        json!({
            "traceID": "t",
            "spanID": id.to_string(),
            "operationName": "step",
            "startTime": id,
            "processID": process,
            "tags": tags(attributes),
        })
    };
    let mut spans = vec![span(1, "p1", wipe()), span(2, "p2", wipe())];
    spans.extend((3..900).map(|id| span(id, "p1", json!({"pad": "x".repeat(600)}))));
    let processes = json!({
        "p1": {"tags": tags(json!({"zone": "test"}))},
        "p2": {"tags": tags(json!({"zone": "live"}))},
    });
    let log = format!(
        r#"{{"data":[{{"traceID":"t","spans":{},"processes":{processes}}}]}}"#,
        json!(spans)
    );
    assert_eq!(places(&scan_traces(&log)), ["1 $.data[0].spans[1]"]);
}
