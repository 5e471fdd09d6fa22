//! The wrapper that atrx's proxy and hooks write around each message, and the mark of a gap.

use std::sync::Arc;

use super::search::{Search, Taken};
use crate::handling::{Handled, Handling, RECORD_VERSION};
use crate::json::Value;
use crate::message::{Context, Message, Role};
use crate::problem::Cause;

/// Reads all of the wrapper but its message, and says in `context` what was done with that.
pub(super) fn read<'a>(
    line: Value<'a>,
    context: &mut Context<'a>,
    search: &mut Search<'_>,
) -> Option<Taken> {
    // Anything deeper may be a server's words, which could then pass for atrx's and go unscanned.
    if search.locator.anchor.is_some() || !search.locator.key().is_empty() {
        return None;
    }
    let version = line.get("format_version")?.as_f64()?;
    if line.get("time").is_none() || line.has(&["jsonrpc", "method", "result", "error"]) {
        return None;
    }
    if let Some(gap) = line.get("gap") {
        let lost = gap.get("messages").and_then(Value::as_f64).unwrap_or(1.0);
        let cause = gap.label(&["cause"]).unwrap_or("no cause is known".into());
        search.recognise();
        search.problem(line.offset(), Cause::Unrecorded(lost as u64, cause.into()));
        return Some(Taken::All);
    }
    let is_to_client = match &*line.label(&["direction"])? {
        "client_to_server" => false,
        "server_to_client" => true,
        _ => return None,
    };
    let message = line.get("message")?;
    if version > RECORD_VERSION.into() {
        search.problem(line.offset(), Cause::LaterRecord);
        return None;
    }

    let action = line.label(&["action"]);
    if let Some(handling) = action.as_deref().and_then(Handling::named) {
        let texts = |key| {
            let items = line.get(key).into_iter().flat_map(Value::items);
            items.filter_map(Value::as_str).map(String::from).collect()
        };
        context.handled = Some(Arc::new(Handled {
            handling,
            is_to_client,
            reasons: texts("reasons"),
            tools: texts("tools"),
        }));
        if handling == Handling::Answered {
            read_own_answer(message, is_to_client, context, search);
            return Some(Taken::All);
        }
    }
    search.strays.handled.clone_from(&context.handled);
    let own = line.members().filter(|(key, _)| key != "message");
    Some(Taken::Members(own.map(|(_, own)| own.offset()).collect()))
}

/// The proxy's own answer ends a call, but its words are nobody's traffic.
fn read_own_answer<'a>(
    answer: Value<'a>,
    is_to_client: bool,
    context: &Context<'a>,
    search: &mut Search<'_>,
) {
    search.recognise();
    search.counts.messages += 1;
    if is_to_client && let Some(id) = answer.label(&["id"]) {
        let message = Message {
            value: answer,
            role: Role::Response,
            context: Context {
                call_id: Some(id),
                ..context.clone()
            },
            parts: Vec::new(),
        };
        search.sink.empty_result(&message, &mut search.locator);
    }
}
