//! Codex's hooks, which follow Claude Code's.

use serde_json::json;

use super::agent::{Agent, Event, Stage, Verdict};
use super::claude_code;

pub(super) static AGENT: Agent = Agent {
    name: "codex",
    settings: |command| claude_code::settings(command, EVENTS),
    instructions: "Merge this into ~/.codex/hooks.json. Then start Codex and trust the hooks: it skips any that you haven't.\n\
        A hook that is missing or too slow blocks the call.",
    is_sender: |input| input.has(&["turn_id"]),
    events: EVENTS,
    unread: &[],
    can_withhold: |_, _| true,
    reply: |reply| match &reply.verdict {
        Verdict::Withhold(notice) => Some(json!({"decision": "block", "reason": notice})),
        _ => claude_code::reply(reply),
    },
};

const EVENTS: &[Event] = &[
    // Codex takes "ask" for a hook's failure, on which the call runs by default.
    Event::before_call("PreToolUse", false),
    Event::after_call("PostToolUse", "tool_response"),
    Event::new("UserPromptSubmit", Stage::Prompt),
];
