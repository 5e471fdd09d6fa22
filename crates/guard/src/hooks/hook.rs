//! What an agent's file says of each of its hooks.

use atrx_traffic::HookKeys;
use serde_json::Value;

use crate::decision::Decision;

/// One event of one agent.
#[derive(Debug)]
pub(crate) struct Hook {
    /// The `hook_event_name` that the agent sends.
    pub(crate) event: &'static str,
    /// Where its input has the call or the result.
    pub(crate) keys: HookKeys,
    /// What the agent is told, if anything.
    pub(crate) reply: fn(&Hook, &Decision, OnRefusal) -> Option<Value>,
}

impl Hook {
    /// Whether the tool has already run.
    pub(crate) fn is_after_call(&self) -> bool {
        matches!(self.keys, HookKeys::Result { .. })
    }
}

/// What a hook does with a call that is not allowed.
#[derive(Debug, Clone, Copy, Default)]
pub enum OnRefusal {
    /// It stops the call.
    #[default]
    Deny,
    /// It puts the call to the user, where the agent can ask.
    Ask,
}
