//! Cursor's hooks. Cursor takes silence for a failure, so every event gets a reply.

use serde_json::{Map, Value as Json, json};

use super::agent::{Agent, CallKeys, Event, Reply, Stage, Verdict, event_name};

pub(super) static AGENT: Agent = Agent {
    name: "cursor",
    settings,
    instructions: "Merge this into ~/.cursor/hooks.json, or into a project's .cursor/hooks.json.\n\
        A hook that is missing or too slow blocks the call.",
    is_sender: |input| {
        let is_in_camel_case = |name: &str| name.starts_with(|c: char| c.is_ascii_lowercase());
        input.has(&["cursor_version"])
            || event_name(input).is_some_and(|name| is_in_camel_case(&name))
    },
    events: EVENTS,
    unread: &[],
    can_withhold: |event, tool| event.name == "postToolUse" && tool.starts_with("MCP:"),
    reply,
};

const SHELL: CallKeys = CallKeys::OfTool {
    tool: "Shell",
    argument: "command",
};
const READ: CallKeys = CallKeys::OfTool {
    tool: "Read",
    argument: "file_path",
};

/// So many of the first events are set up. The others tell of the same calls again.
const EVENTS_SET_UP: usize = 5;

#[rustfmt::skip]
const EVENTS: &[Event] = &[
    // Here Cursor lets the call run on "ask".
    Event::before_call("preToolUse", false),
    Event::after_call("postToolUse", "tool_output"),
    Event::after_failure("postToolUseFailure", "error_message"),
    Event::new("beforeReadFile", Stage::BeforeResult { call: READ, result: "content" }),
    Event::new("beforeSubmitPrompt", Stage::Prompt),
    Event::new("beforeShellExecution", Stage::BeforeCall { call: SHELL, can_ask: true }),
    Event::new("afterShellExecution", Stage::AfterCall { call: SHELL, result: "output" }),
    Event::before_call("beforeMCPExecution", true),
    Event::after_call("afterMCPExecution", "result_json"),
    Event::new("beforeTabFileRead", Stage::BeforeResult { call: READ, result: "content" }),
];

fn settings(command: &str) -> Json {
    let mut hooks = Map::new();
    for event in &EVENTS[..EVENTS_SET_UP] {
        let fails_closed = !matches!(event.stage, Stage::Prompt);
        let hook = json!({"command": command, "timeout": 10, "failClosed": fails_closed});
        hooks.insert(event.name.into(), json!([hook]));
    }
    json!({"version": 1, "hooks": hooks})
}

fn reply(reply: &Reply<'_>) -> Option<Json> {
    let decide = |permission: &str, reason: &str| json!({"permission": permission, "user_message": reason, "agent_message": reason});
    let event = reply.event;
    let is_asked = event.starts_with("before") || ["preToolUse", "subagentStart"].contains(&event);
    Some(match &reply.verdict {
        Verdict::Deny(reason) => decide("deny", reason),
        Verdict::Ask(reason) => decide("ask", reason),
        Verdict::Withhold(notice) => {
            let result = json!({"content": [{"type": "text", "text": notice}], "isError": true});
            json!({"updated_mcp_tool_output": result})
        }
        Verdict::Warn(warning) if event.starts_with("post") => {
            json!({"additional_context": warning})
        }
        _ if event == "beforeSubmitPrompt" => json!({"continue": true}),
        _ if is_asked => json!({"permission": "allow"}),
        _ => json!({}),
    })
}
