//! The kinds of log, one to a file, told apart by shape.
//!
//! The [`Search`] offers every object in a record to each source in turn, outermost first, and looks
//! inside an object only if none takes it.

mod events;
mod jsonrpc;
mod search;
mod wrapper;

pub(crate) use search::{Place, Search, Sink};

use crate::json::Value;
use crate::message::Context;

/// Returns whether it recognised the object, having given its messages, if any, to [`Search::emit`].
type Source = for<'a> fn(Value<'a>, &Context<'a>, &mut Search<'_>) -> bool;

/// In order of precedence.
const SOURCES: &[Source] = &[jsonrpc::read, events::read];

/// Whether the value of this key may be part of one message. The splitter divides no array under
/// such a key, and repeats none of its text.
pub(crate) fn is_payload_key(key: &str) -> bool {
    matches!(
        key,
        "params"
            | "result"
            | "error"
            | "arguments"
            | "content"
            | "structuredContent"
            | "fields"
            | "metadata"
            | "trace"
            | "attributes"
            | "tags"
            | "text"
            | "description"
            | "inputSchema"
            | "input_schema"
            | "outputSchema"
            | "parameters"
            | "input"
            | "output"
            | "tool_input"
            | "tool_response"
            | "toolUseResult"
    )
}
