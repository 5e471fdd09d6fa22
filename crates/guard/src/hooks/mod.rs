//! Agents' hooks. Each starts a process for one event, and obeys its reply.
//!
//! | module | job |
//! |---|---|
//! | one for each agent | says what its hooks send, what they obey, and how they are set up |
//! | `agent` | has the terms in which they say it |
//! | `input` | puts any agent's input into one form |
//! | `session` | finds and locks the files in which a session is remembered |
//! | `answer` | decides an input, and words the verdict |

mod agent;
mod answer;
mod claude_code;
mod codex;
mod copilot;
mod cursor;
mod gemini;
mod input;
mod session;

use atrx_traffic::json::Value;

pub use self::agent::Agent;
pub(crate) use self::answer::answer;

/// Others copy Claude Code's form, so an input is taken for that only if it has none of their marks.
pub static AGENTS: [&Agent; 5] = [
    &cursor::AGENT,
    &gemini::AGENT,
    &codex::AGENT,
    &copilot::AGENT,
    &claude_code::AGENT,
];

/// The agent that sent `input`, if that is a hook's input and not a filter's call.
pub(crate) fn sender_of(input: Value<'_>) -> Option<&'static Agent> {
    if !input.has(&["hook_event_name"]) && !copilot::is_unnamed_event(input) {
        return None;
    }
    AGENTS.into_iter().find(|agent| (agent.is_sender)(input))
}
