//! Remembers open calls, so that a finding in a result can name its tool. It never changes a verdict.

use std::collections::HashMap;

use crate::message::{Message, Role};

/// The most calls that wait for an answer. A log of requests alone would otherwise grow without end.
const OPEN_CALLS: usize = 1 << 15;

/// A message's part in a call, under a key made of its session, server and call id.
pub(crate) enum Turn {
    Request { key: String, tool: Option<String> },
    Response { key: String },
}

impl Turn {
    pub(crate) fn of(message: &Message<'_>) -> Option<Self> {
        let context = &message.context;
        let [session, server] =
            [&context.session, &context.server].map(|label| label.as_deref().unwrap_or(""));
        let key = [context.call_id.as_deref()?, "\0", session, "\0", server].concat();
        match message.role {
            Role::Request => Some(Self::Request { key, tool: context.tool.as_deref().map(str::to_owned) }),
            Role::Response => Some(Self::Response { key }),
            Role::Other => None,
        }
    }
}

/// The open calls of one input.
#[derive(Default)]
pub(crate) struct Calls {
    /// Each side numbers its own requests, and ids restart, so the latest request with a key is answered first.
    open: HashMap<String, Vec<Option<String>>>,
    count: usize,
}

impl Calls {
    /// Notes a turn. For a response, returns the tool that its request called.
    pub(crate) fn take(&mut self, turn: Turn) -> Option<String> {
        match turn {
            Turn::Request { key, tool } => {
                if self.count == OPEN_CALLS {
                    *self = Self::default();
                }
                self.count += 1;
                self.open.entry(key).or_default().push(tool);
                None
            }
            Turn::Response { key } => {
                let mut waiting = self.open.remove(&key)?;
                self.count -= 1;
                let tool = waiting.pop()?;
                if !waiting.is_empty() {
                    self.open.insert(key, waiting);
                }
                tool
            }
        }
    }
}
