//! A hook's message, once the guard has put it in the one form that it records: Claude Code's.

use atrx_engine::EventKind;

use crate::json::Document;
use crate::limits::{Limit, Limits};
use crate::message::{Body, Context, Message, Part, RecordKind, Role};
use crate::sink::{Locator, MessageSink};
use crate::sources::{name_tool, outputs, text_of};

/// Gives `sink` the call, the result or the user's turn in `json`, as a scan of the record would.
/// The `context` has its time and its session.
pub fn read_hook_message(
    json: &str,
    context: &Context<'_>,
    limits: Limits,
    sink: &mut dyn MessageSink,
) -> Result<(), Limit> {
    let document = Document::parse(json, 0, limits);
    if let Some((limit, _)) = document.refused {
        return Err(limit);
    }
    let root = document.root();
    let locator = &mut Locator::new(json, 1);
    let event = root.label(&["hook_event_name"]).unwrap_or_default();
    let mut message = Message {
        value: root,
        role: Role::Other,
        context: Context {
            call_id: root.label(&["tool_use_id"]),
            folder: root.label(&["cwd"]),
            record_kind: Some(RecordKind::of(&event)),
            ..context.clone()
        },
        parts: Vec::new(),
    };
    let tool = name_tool(root.get("tool_name"), &mut message.context);

    if let Some(arguments) = root.get("tool_input") {
        message.role = Role::Request;
        message.parts.push(Part::call(root, tool, Some(arguments)));
        sink.message(&message, locator);
    } else if let Some(result) = root.get("tool_response") {
        message.role = Role::Response;
        message.parts = outputs([result]);
        if message.parts.is_empty() {
            sink.empty_result(&message, locator);
        } else {
            sink.message(&message, locator);
        }
    } else if let Some((at, text)) = text_of(root.get("prompt")) {
        let body = Body::Text(EventKind::LlmInput, text);
        message.parts.push(Part { at, body });
        sink.user_turn(&message, locator);
    }
    Ok(())
}
