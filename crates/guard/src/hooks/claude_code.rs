//! Claude Code's hooks.

use atrx_traffic::json::Value;
use serde_json::{Map, Value as Json, json};

use super::agent::{Agent, Event, Reply, Stage, Verdict};

pub(super) static AGENT: Agent = Agent {
    name: "claude-code",
    // A hook starts wherever the agent's shell has gone, and the policy needs the project.
    settings: |command| settings(&format!("cd \"$CLAUDE_PROJECT_DIR\" && {command}"), EVENTS),
    instructions: "Merge this into ~/.claude/settings.json, or into a project's .claude/settings.json.\n\
        With Claude Code 2.1.295 or later, a hook that is missing or too slow blocks the call.",
    is_sender: |_| true,
    events: EVENTS,
    unread: &["originalFile", "original_file", "updated_file"],
    can_withhold: |event, _| !event.is_failure(),
    reply,
};

const EVENTS: &[Event] = &[
    Event::before_call("PreToolUse", true),
    Event::after_call("PostToolUse", "tool_response"),
    Event::after_failure("PostToolUseFailure", "error"),
    Event::new("UserPromptSubmit", Stage::Prompt),
];

/// Under these keys, the schemas of its tools' results allow only certain words.
#[rustfmt::skip]
const ENUM_KEYS: &[&str] = &[
    "type", "status", "mode", "kind", "action", "method", "mediaType", "notText", "cellType",
    "cell_type", "old_cell_type", "level", "severity", "verdict", "outcome", "unanswered",
    "taskType", "disabledReason", "role", "scope", "rel", "rail", "folder_audience",
];
/// No tool's own result is nested deeper, nor has a longer key or enum.
const MAX_DEPTH: usize = 8;
const MAX_NAME_BYTES: usize = 32;

/// Codex's settings have this form too.
pub(super) fn settings(command: &str, events: &[Event]) -> Json {
    let mut hooks = Map::new();
    for event in events {
        let mut hook = json!({"type": "command", "command": command, "timeout": 10});
        let group = if let Stage::Prompt = event.stage {
            json!({"hooks": [hook]})
        } else {
            hook["onFailure"] = "block".into();
            json!({"matcher": "*", "hooks": [hook]})
        };
        hooks.insert(event.name.into(), json!([group]));
    }
    json!({"hooks": hooks})
}

pub(super) fn reply(reply: &Reply<'_>) -> Option<Json> {
    let mut output = json!({"hookEventName": reply.event});
    let mut decide = |decision: &str, reason: &str| {
        output["permissionDecision"] = decision.into();
        output["permissionDecisionReason"] = reason.into();
    };
    match &reply.verdict {
        // To answer "allow" would skip the user's own permission prompt.
        Verdict::Pass => return None,
        Verdict::Deny(reason) => decide("deny", reason),
        Verdict::Ask(reason) => decide("ask", reason),
        Verdict::Warn(warning) => output["additionalContext"] = json!(warning),
        Verdict::Withhold(notice) => {
            output["updatedToolOutput"] = in_shape_of(reply.result?, notice, MAX_DEPTH);
        }
    }
    Some(json!({"hookSpecificOutput": output}))
}

/// `notice` in the shape of a result. If a replacement doesn't fit its tool's schema, Claude Code
/// passes the original on.
fn in_shape_of(result: Value<'_>, notice: &str, depth: usize) -> Json {
    let Some(depth) = depth.checked_sub(1) else {
        return Json::Null;
    };
    if let Some(text) = result.as_str() {
        return json!(if text.is_empty() { "" } else { notice });
    }
    if result.is_array() {
        let first = result.items().next();
        if first.is_some_and(is_content_block) {
            return json!([{"type": "text", "text": notice}]);
        }
        return Vec::from_iter(first.map(|item| in_shape_of(item, notice, depth))).into();
    }
    if !result.is_object() {
        return serde_json::from_str(result.raw()).unwrap_or_default();
    }
    // The notice would not pass for an image or a PDF, so any file that was read becomes a text.
    if result.label(&["type"]).is_some_and(|kind| kind != "text")
        && result.all("file").any(Value::is_object)
    {
        let file = json!({"filePath": "", "content": notice, "numLines": 1, "startLine": 1, "totalLines": 1});
        return json!({"type": "text", "file": file});
    }
    let mut members = Map::new();
    for (key, value) in result.members().filter(|(key, _)| is_name(key)) {
        let replacement = match value.as_str() {
            Some(word) if ENUM_KEYS.contains(&&*key) && is_name(&word) => json!(word),
            _ if key == "isImage" => json!(false),
            _ => in_shape_of(value, notice, depth),
        };
        members.insert(key.into(), replacement);
    }
    members.into()
}

fn is_content_block(item: Value<'_>) -> bool {
    let kinds = [
        "text",
        "image",
        "audio",
        "document",
        "resource",
        "resource_link",
    ];
    item.label(&["type"])
        .is_some_and(|kind| kinds.contains(&&*kind))
}

/// Whether a word is too plain and short to carry an instruction.
fn is_name(word: &str) -> bool {
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"_-/".contains(&byte);
    word.len() <= MAX_NAME_BYTES && word.bytes().all(is_plain)
}
