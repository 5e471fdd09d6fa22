//! The kinds of log, one to a file, told apart by shape.
//!
//! The [`Search`] offers every object in a record to each source in turn, outermost first, and looks
//! inside an object only if none takes it.

mod catalogue;
mod claude_code;
mod codex;
mod codex_call;
mod desktop;
mod events;
mod gateway;
mod har;
mod hooks;
mod jsonrpc;
mod locator;
pub mod otel;
mod prose;
mod search;
mod sse;
mod transcript;
mod wrapper;

use crate::json::Value;
use crate::message::Context;
pub(crate) use jsonrpc::rest_of_call;
pub use locator::Locator;
pub(crate) use search::Search;
pub use search::Sink;
pub(crate) use transcript::name_tool;

/// Returns whether it recognised the object, having given its messages, if any, to [`Search::emit`].
type Source = for<'a> fn(Value<'a>, &Context<'a>, &mut Search<'_>) -> bool;

/// How much has been read of an object that no source took. The search goes on through the rest.
enum Taken {
    All,
    /// The offsets of the values that have been read, in order.
    Members(Vec<usize>),
}

impl Taken {
    const NOTHING: Self = Self::Members(Vec::new());
}

/// In order of precedence.
const SOURCES: &[Source] =
    &[jsonrpc::read, events::read, otel::read, claude_code::read, hooks::read, codex::read, catalogue::read];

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
            | "tool_use_result"
            | "attachment"
            | "invocation"
            | "content_items"
            | "command"
    )
}
