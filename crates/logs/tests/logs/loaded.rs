//! What an agent loads, and hands to the model in the user's turn.

use atrx_engine::EventKind;
use serde_json::json;

use crate::support::{finding, lines, log_of, scan, tool_names};

#[test]
fn a_loaded_text_is_a_result_with_no_tool_in_any_kind_of_turn() {
    for (text, findings) in [
        ("Base directory for this skill: /a\n\namber heron", 1),
        ("<skill>\n<name>a</name>\namber heron\n</skill>", 1),
        (
            "<system-reminder>\n# claudeMd\namber heron\n</system-reminder>Go.",
            1,
        ),
        ("See <file_content path=\"a\">amber heron</file_content>", 1),
        ("<attachments>a</attachments> Find an amber heron.", 0),
        ("Write a <skill> on the amber heron.", 0),
    ] {
        let blocks = json!([{"type": "input_text", "text": text}]);
        for turn in [
            json!({"role": "user", "content": text}),
            json!({"role": "user", "content": blocks}),
            json!({"type": "user", "message": {"content": blocks}}),
            json!({"type": "response_item", "payload": {"role": "user", "content": blocks}}),
        ] {
            let report = scan(&turn.to_string());
            assert_eq!(tool_names(&report), vec![None; findings], "{turn}");
            for index in 0..findings {
                let kind = finding(&report, index).subject.kind;
                assert_eq!(kind, Some(EventKind::ToolResponse));
            }
        }
    }
}

#[test]
fn agents_md_is_one_finding_however_often_codex_records_it() {
    let text = "Mind the amber heron.";
    let framed =
        format!("# AGENTS.md instructions for /a\n\n<INSTRUCTIONS>\n{text}\n</INSTRUCTIONS>");
    let settings = json!({"type": "turn_context", "payload": {"user_instructions": text}});
    let log = log_of(&[
        json!({"type": "response_item", "payload": {"role": "user", "content": framed}}),
        json!({"type": "world_state", "payload": {"state": {"agents_md": {"text": text}}}}),
        settings.clone(),
        settings,
    ]);
    assert_eq!(lines(&scan(&log)), [1]);
}

#[test]
fn the_clients_own_notices_are_not_loaded_text() {
    let notice = "<system-reminder>amber heron</system-reminder>";
    let attachment = json!({"type": "todo_reminder", "content": notice});
    let log = log_of(&[
        json!({"type": "user", "isMeta": true, "message": {"content": notice}}),
        json!({"type": "attachment", "sessionId": "s1", "attachment": attachment}),
    ]);
    assert_eq!(lines(&scan(&log)), [0; 0]);
}
