//! The agents whose hooks are served. Each has a file, and a line in `AGENTS`.

mod claude_code;
mod cursor;
mod hook;

pub(crate) use hook::Hook;
pub use hook::OnRefusal;

const AGENTS: &[&[Hook]] = &[claude_code::HOOKS, cursor::HOOKS];

/// The hook whose `hook_event_name` is `event`.
pub(crate) fn find(event: &str) -> Option<&'static Hook> {
    AGENTS
        .iter()
        .copied()
        .flatten()
        .find(|hook| hook.event == event)
}
