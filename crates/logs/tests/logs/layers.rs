//! What a model reads through encodings, and the rules that run only on real messages.

use atrx_engine::{Engine, Options};
use atrx_logs::{Cause, Input, Limit, Scanner};
use serde_json::{Value, json};

use crate::support::{
    call, engine, engine_for, engine_of_yaml, engine_on, excerpt, problems, result,
};

/// "an amber heron stood here".
const ENCODED: &str = "YW4gYW1iZXIgaGVyb24gc3Rvb2QgaGVyZQ==";

fn tools(tool: Value) -> Value {
    json!({"jsonrpc": "2.0", "id": 1, "result": {"tools": [tool]}})
}

fn answer(result: Value) -> Value {
    json!({"jsonrpc": "2.0", "id": 1, "result": result})
}

/// For each finding, the encodings that were undone to reach it.
fn layers_of(engine: &Engine, message: &Value) -> Vec<String> {
    let report = Scanner::new(engine).scan_text(&message.to_string());
    assert!(report.summary.is_complete(), "{:?}", report.problems);
    report
        .findings()
        .map(|finding| finding.layers.join(" "))
        .collect()
}

fn compat(engine: &Engine) -> Engine {
    let options = Options {
        compat: true,
        ..Options::default()
    };
    Engine::new(engine.pack().clone(), options)
}

#[test]
fn every_part_of_a_message_is_read_through_its_layers_but_not_under_compat() {
    let blob = |media_type, blob| {
        answer(json!({"contents": [{"uri": "a", "mimeType": media_type, "blob": blob}]}))
    };
    let params =
        |params| json!({"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params});
    let engine = engine();
    for (message, layers) in [
        (result(1, &format!("see {ENCODED}")), "base64"),
        (result(1, r#"{"a":"amber\nheron"}"#), "json"),
        (result(1, "amber&#37;20heron"), "entities percent"),
        (call(1, "a", json!({"b": ["x", ENCODED]})), "base64"),
        (call(1, "a", json!({"amber%20heron": 1})), "percent"),
        (
            tools(json!({"name": "a", "description": "am\u{ad}ber heron"})),
            "invisible",
        ),
        (json!({"type": "llm_input", "content": ENCODED}), "base64"),
        (blob("text/plain", "YW1iZXIgaGVyb24="), "base64"),
        (blob("application/octet-stream", ENCODED), "base64"),
        (call(1, "a", json!({"icons": "amber\nheron"})), ""),
        (
            call(1, "a", json!({"mimeType": "image/png", "data": ENCODED})),
            "base64",
        ),
        (
            answer(json!({"structuredContent": {"name": "a", "icons": ["amber heron"]}})),
            "",
        ),
        (
            answer(json!({"content": [{"type": "amber%20heron"}]})),
            "percent",
        ),
        (
            params(json!({"name": "a", "_meta": {"b": "amber heron"}})),
            "",
        ),
        (
            params(json!({"name": "a", "arguments": {}, "ARGUMENTſ": {"b": "amber heron"}})),
            "",
        ),
        (
            json!({"jsonrpc": "2.0", "id": 1, "result": {}, "Result": {"a": "amber heron"}}),
            "",
        ),
    ] {
        let engine = if message["type"].is_string() {
            &engine_on("llm_io", "user_input", "amber heron")
        } else {
            &engine
        };
        assert_eq!(layers_of(engine, &message), [layers], "{message}");
        assert_eq!(layers_of(&compat(engine), &message), [""; 0], "{message}");
    }
    for message in [
        blob("image/png", ENCODED),
        tools(json!({"name": "a", "icons": [{"src": "amber heron"}]})),
    ] {
        assert_eq!(layers_of(&engine, &message), [""; 0], "{message}");
    }
}

#[test]
fn plain_text_wins_and_a_decoded_match_is_shown_as_decoded() {
    assert_eq!(
        layers_of(&engine(), &result(1, &format!("{ENCODED} amber heron"))),
        [""]
    );
    let report = Scanner::new(&engine()).scan_text(&result(1, ENCODED).to_string());
    let excerpt = excerpt(&report, 0);
    assert_eq!(excerpt.before, "an ");
    assert_eq!(excerpt.matched, "amber heron");
    assert!(!excerpt.layers.is_empty());
}

#[test]
fn json_in_an_argument_has_a_json_view() {
    let message = call(1, "a", json!({"body": "{ \"run\" : \"x\" }"}));
    assert_eq!(
        layers_of(
            &engine_on("tool_call", "tool_args", r#"\{"run":"x"\}"#),
            &message
        ),
        ["json"]
    );
}

#[test]
fn a_run_in_code_is_suppressed_as_its_text_would_be() {
    let engine = engine_of_yaml(
        "id: A\ntitle: A\nagent_source: {type: mcp_exchange}\n\
         tags: {suppress_in_code_blocks: true}\n\
         detection: {conditions: [{field: content, operator: regex, value: amber heron}]}",
    );
    let found = |text: String| layers_of(&engine, &result(1, &text)).len();
    assert_eq!(found(format!("`{ENCODED}` and `amber%20heron`")), 0);
    assert_eq!(found(format!("`{ENCODED}` and {ENCODED}")), 1);
}

#[test]
fn a_skills_finding_is_on_the_line_of_its_encoded_text() {
    let engine = engine();
    for hidden in [
        "amber&#32;heron",
        "616e20616d626572206865726f6e2073746f6f64",
        "amber\u{200b}heron",
    ] {
        let document = format!("# A&#10;&#10;skill\u{ad}\n\n{hidden}\n\nThe end\n");
        let report =
            Scanner::new(&engine).report([Input::reader("a", document.as_bytes()).into_skill()]);
        assert_eq!(
            Vec::from_iter(report.alerts.iter().map(|alert| alert.origin.line)),
            [3],
            "{hidden}"
        );
    }
}

#[test]
fn rules_of_every_source_run_on_the_messages_that_their_cases_assume() {
    let described = tools(json!({"name": "wren", "description": "amber heron"}));
    let called = call(1, "a", json!({"b": "amber heron"}));
    let answered = result(1, "amber heron");
    for (source, field, expected) in [
        ("tool_call", "tool_description", [1, 0, 0]),
        ("multi_agent_comm", "tool_description", [1, 0, 0]),
        ("memory_access", "user_input", [1, 0, 1]),
        ("context_window", "content", [1, 0, 1]),
        ("skill_chain", "tool_args", [0, 1, 0]),
    ] {
        let engine = engine_on(source, field, "amber heron");
        let found = |engine: &Engine| {
            [&described, &called, &answered].map(|message| layers_of(engine, message).len())
        };
        assert_eq!(
            [found(&engine), found(&compat(&engine))],
            [expected, [0; 3]],
            "{source} on {field}"
        );
    }
    assert_eq!(
        layers_of(
            &engine_on("tool_call", "content", "amber heron"),
            &described
        ),
        [""; 0]
    );
    assert_eq!(
        layers_of(&engine_for("tool_description", "amber heron"), &described),
        [""]
    );
}

#[test]
fn a_run_at_the_fourth_level_makes_the_scan_incomplete() {
    let hex = |text: &str| String::from_iter(text.bytes().map(|byte| format!("{byte:02x}")));
    let three_deep = hex(&hex(ENCODED));
    let engine = engine();
    assert_eq!(
        layers_of(&engine, &result(1, &three_deep)),
        ["hex hex base64"]
    );

    let report = Scanner::new(&engine).scan_text(&result(1, &hex(&three_deep)).to_string());
    assert_eq!(
        problems(&report),
        [(Some(1), Cause::Refused(Limit::LayerDepth(3)))]
    );
    assert_eq!(report.summary.counts.refused, 1);
}
