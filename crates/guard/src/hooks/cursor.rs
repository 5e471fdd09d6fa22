//! Cursor's hooks. Cursor takes silence for a failure, so every event gets a reply.

use atrx_traffic::HookKeys;
use serde_json::{Value, json};

use super::hook::{Hook, OnRefusal};
use crate::decision::Decision;

pub(super) const HOOKS: &[Hook] = &[
    Hook {
        event: "preToolUse",
        keys: HookKeys::Call {
            tool: "tool_name",
            arguments: "tool_input",
        },
        reply: before_call,
    },
    Hook {
        event: "postToolUse",
        keys: HookKeys::Result {
            tool: "tool_name",
            result: "tool_output",
        },
        reply: after_call,
    },
];

/// Cursor lets a call run on "ask", so a refusal is always a denial.
fn before_call(_: &Hook, decision: &Decision, _: OnRefusal) -> Option<Value> {
    if decision.is_allowed() {
        return Some(json!({"permission": "allow"}));
    }
    let reason = decision.reasons().join("\n");
    Some(json!({"permission": "deny", "user_message": reason, "agent_message": reason}))
}

fn after_call(_: &Hook, decision: &Decision, _: OnRefusal) -> Option<Value> {
    Some(match decision.warning() {
        Some(warning) => json!({"additional_context": warning}),
        None => json!({}),
    })
}
