//! The kinds of log, told apart by shape. Most are rows of `shapes`, and the others have a file
//! each.
//!
//! The [`Search`] offers every object in a record to each source in turn, outermost first, and
//! looks inside an object only if none takes it.

mod catalogue;
mod claude_code;
mod codex;
mod codex_call;
mod config;
mod deltas;
mod desktop;
mod events;
mod gateway;
mod glued;
mod har;
mod jsonrpc;
mod line;
mod literals;
mod locator;
pub mod otel;
mod prose;
mod search;
mod shape;
mod shapes;
mod sink;
mod speech;
mod sse;
mod transcript;
mod unclaimed;
mod wrapper;

use crate::json::Value;
use crate::message::Context;
pub(crate) use jsonrpc::rest_of_call;
pub use locator::Locator;
pub(crate) use search::Search;
pub use sink::Sink;
pub(crate) use transcript::{name_tool, outputs};

/// If it knows the object, gives its messages to [`Search::emit`] and says how much of it has been
/// read.
type Source = for<'a> fn(Value<'a>, &Context<'a>, &mut Search<'_>) -> Option<Taken>;

/// How much of an object has been read. The search goes on through the rest.
enum Taken {
    All,
    /// The offsets of the values that have been read, in order.
    Members(Vec<usize>),
}

impl Taken {
    const NOTHING: Self = Self::Members(Vec::new());
}

/// In order of precedence.
const SOURCES: &[Source] = &[
    |object, context, search| jsonrpc::read(object, context, search).then_some(Taken::All),
    |object, context, search| events::read(object, context, search).then_some(Taken::All),
    |object, context, search| otel::read(object, context, search).then_some(Taken::All),
    |object, context, search| claude_code::read(object, context, search).then_some(Taken::All),
    |object, context, search| codex::read(object, context, search).then_some(Taken::All),
    deltas::read,
    shape::read,
    config::read,
    |object, context, search| catalogue::read(object, context, search).then_some(Taken::All),
];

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
            | "args"
            | "outputs"
            | "details"
            | "state"
            | "toolCall"
            | "toolResult"
            | "functionResponse"
            | "function_response"
    )
}
