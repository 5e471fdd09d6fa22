//! Claude Code's hooks.

use atrx_traffic::HookKeys;
use serde_json::{Value, json};

use super::hook::{Hook, OnRefusal};
use crate::decision::Decision;

pub(super) const HOOKS: &[Hook] = &[
    Hook {
        event: "PreToolUse",
        keys: HookKeys::Call {
            tool: "tool_name",
            arguments: "tool_input",
        },
        reply: before_call,
    },
    Hook {
        event: "PostToolUse",
        keys: HookKeys::Result {
            tool: "tool_name",
            result: "tool_response",
        },
        reply: after_call,
    },
    Hook {
        event: "PostToolUseFailure",
        keys: HookKeys::Result {
            tool: "tool_name",
            result: "error",
        },
        reply: after_call,
    },
];

fn before_call(hook: &Hook, decision: &Decision, on_refusal: OnRefusal) -> Option<Value> {
    // To answer "allow" would skip the user's own permission prompt.
    if decision.is_allowed() {
        return None;
    }
    let permission = match on_refusal {
        OnRefusal::Deny => "deny",
        OnRefusal::Ask => "ask",
    };
    Some(json!({"hookSpecificOutput": {
        "hookEventName": hook.event,
        "permissionDecision": permission,
        "permissionDecisionReason": decision.reasons().join("\n"),
    }}))
}

fn after_call(hook: &Hook, decision: &Decision, _: OnRefusal) -> Option<Value> {
    Some(json!({"hookSpecificOutput": {
        "hookEventName": hook.event,
        "additionalContext": decision.warning()?,
    }}))
}
