//! The hooks of agents that a guard serves.

use strum::{EnumString, IntoStaticStr};

/// When a hook runs, and for which client. Its string is the client's `hook_event_name`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, EnumString, IntoStaticStr)]
pub enum Hook {
    /// A tool is about to run.
    PreToolUse,
    /// A tool has run.
    PostToolUse,
    /// A tool has failed.
    PostToolUseFailure,
    /// A tool is about to run in Cursor.
    #[strum(serialize = "preToolUse")]
    CursorPreToolUse,
    /// A tool has run in Cursor.
    #[strum(serialize = "postToolUse")]
    CursorPostToolUse,
}

impl Hook {
    /// The key of the tool's result, if the tool has run.
    pub fn result_key(self) -> Option<&'static str> {
        match self {
            Self::PreToolUse | Self::CursorPreToolUse => None,
            Self::PostToolUse => Some("tool_response"),
            Self::PostToolUseFailure => Some("error"),
            Self::CursorPostToolUse => Some("tool_output"),
        }
    }
}
