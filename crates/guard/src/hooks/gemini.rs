//! Gemini CLI's hooks.

use serde_json::{Map, Value as Json, json};

use super::agent::{Agent, Event, Reply, Stage, Verdict};
use super::claude_code;

pub(super) static AGENT: Agent = Agent {
    name: "gemini",
    settings,
    instructions: "Merge this into ~/.gemini/settings.json, or into a project's .gemini/settings.json.\n\
        A hook that is missing blocks the call, but Gemini CLI lets it run after a time-out.",
    is_sender: |input| {
        // Its other events have the names of Claude Code's, and a time.
        let is_other = input.has(&["timestamp"])
            && input.has(&["transcript_path"])
            && !claude_code::AGENT.has_event_of(input);
        is_other || AGENT.has_event_of(input)
    },
    events: EVENTS,
    unread: &["returnDisplay"],
    can_withhold: |_, _| true,
    reply,
};

const EVENTS: &[Event] = &[
    // On "ask" a headless run waits for ever, and the input doesn't say whether a run is one.
    Event::before_call("BeforeTool", false),
    Event::after_call("AfterTool", "tool_response"),
    Event::new("BeforeAgent", Stage::Prompt),
];

fn settings(command: &str) -> Json {
    let mut hooks = Map::new();
    for event in EVENTS {
        // The time-out is in milliseconds.
        let hook = json!({"type": "command", "command": command, "timeout": 30_000});
        hooks.insert(
            event.name.into(),
            json!([{"matcher": "*", "hooks": [hook]}]),
        );
    }
    json!({"hooks": hooks})
}

fn reply(reply: &Reply<'_>) -> Option<Json> {
    match &reply.verdict {
        // With no output, Gemini CLI would show standard error.
        Verdict::Pass => Some(json!({})),
        Verdict::Warn(_) => claude_code::reply(reply),
        Verdict::Deny(reason) | Verdict::Ask(reason) | Verdict::Withhold(reason) => {
            Some(json!({"decision": "deny", "reason": reason}))
        }
    }
}
