//! Copilot CLI's hooks. Its own settings give inputs in camel case, which name no event. Claude
//! Code's, which it loads too, give inputs in that agent's form. The replies are the same for both.

use atrx_traffic::json::Value;
use serde_json::{Map, Value as Json, json};

use super::agent::{Agent, CallKeys, Event, Reply, Stage, Verdict};

pub(super) static AGENT: Agent = Agent {
    name: "copilot",
    settings,
    instructions: "Save this as ~/.copilot/hooks/atrx.json, or in a project's .github/hooks/.\n\
        A hook that is missing blocks the call, but Copilot CLI lets it run after a time-out.",
    is_sender: |input| {
        input.has(&["toolName"]) || (input.has(&["timestamp"]) && !input.has(&["tool_use_id"]))
    },
    events: EVENTS,
    unread: &[],
    can_withhold: |event, _| !event.is_failure(),
    reply,
};

const CAMEL_CASE: CallKeys = CallKeys::Named {
    tool: "toolName",
    arguments: "toolArgs",
};

/// Of the events that have marks, the first that fits is taken.
#[rustfmt::skip]
const EVENTS: &[Event] = &[
    Event { name: "postToolUse", marks: &["toolName", "toolResult"], stage: Stage::AfterCall { call: CAMEL_CASE, result: "toolResult" } },
    Event { name: "postToolUseFailure", marks: &["toolName", "error"], stage: Stage::AfterFailure { call: CAMEL_CASE, error: "error" } },
    Event { name: "preToolUse", marks: &["toolName"], stage: Stage::BeforeCall { call: CAMEL_CASE, can_ask: true } },
    Event { name: "userPromptSubmitted", marks: &["prompt"], stage: Stage::Prompt },
    Event::before_call("PreToolUse", true),
    Event::after_call("PostToolUse", "tool_result"),
    Event::after_failure("PostToolUseFailure", "error"),
    Event::new("UserPromptSubmit", Stage::Prompt),
];

/// Whether `input` is one in camel case. A filter's call that has a time and a folder is not.
pub(super) fn is_unnamed_event(input: Value<'_>) -> bool {
    let is_event = input.has(&["toolName"]) || (input.has(&["timestamp"]) && input.has(&["cwd"]));
    is_event && !input.has(&["name", "method"])
}

fn settings(command: &str) -> Json {
    let mut hooks = Map::new();
    for event in EVENTS.iter().filter(|event| !event.marks.is_empty()) {
        let hook = json!({"type": "command", "bash": command, "timeoutSec": 30});
        hooks.insert(event.name.into(), json!([hook]));
    }
    json!({"version": 1, "hooks": hooks})
}

fn reply(reply: &Reply<'_>) -> Option<Json> {
    let decide = |decision: &str, reason: &str| json!({"permissionDecision": decision, "permissionDecisionReason": reason});
    Some(match &reply.verdict {
        Verdict::Pass => return None,
        Verdict::Deny(reason) => decide("deny", reason),
        Verdict::Ask(reason) => decide("ask", reason),
        Verdict::Warn(warning) => json!({"additionalContext": warning}),
        Verdict::Withhold(notice) => {
            json!({"modifiedResult": {"resultType": "success", "textResultForLlm": notice}})
        }
    })
}
