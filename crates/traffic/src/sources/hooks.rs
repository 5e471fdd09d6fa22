//! What Claude Code hands to a hook: `{"hook_event_name", "tool_name", "tool_input", "tool_response"}`.

use atrx_engine::EventKind;

use super::Search;
use super::transcript::{Transcript, calls, label, name_tool, outputs, pick};
use crate::json::Value;
use crate::message::{Context, Part, RecordKind, Role};

const ARGUMENTS: &[&str] = &["tool_input", "command"];
const RESULT: &[&str] = &["tool_response", "tool_result", "tool_output", "result_json", "output", "error"];

pub(super) fn read<'a>(object: Value<'a>, context: &Context<'a>, search: &mut Search<'_>) -> bool {
    let has = |keys| pick(object, keys).next().is_some();
    let event = label(object, &["hook_event_name"]);
    // A logger's wrapper may repeat the event's name beside the payload, which the search goes on to find.
    let wraps = || {
        object.members().any(|(_, inner)| pick(inner, &["tool_input", "hook_event_name"]).count() > 0)
            || object.all("tool_calls").any(Value::is_array)
    };
    let has_traffic = has(&["tool_input", "tool_response"]);
    let is_hook = match event {
        Some(_) => has_traffic || !wraps(),
        None => has_traffic && object.get("tool_name").is_some_and(Value::is_string),
    };
    if !is_hook {
        return false;
    }
    let record_kind = Some(RecordKind::of(event.as_deref().unwrap_or_default()));
    let mut context = Context { call_id: label(object, &["tool_use_id"]), record_kind, ..context.clone() };
    let name = name_tool(object.get("tool_name"), &mut context);
    let conversation = search.wants_conversation();
    Transcript::scan(object, search, |out| {
        if has(ARGUMENTS) {
            out.add(Role::Request, &context, calls(object, name, pick(object, ARGUMENTS), Part::call));
        }
        out.add(Role::Response, &context, outputs(pick(object, RESULT)));
        if conversation {
            out.say(EventKind::LlmInput, &context, pick(object, &["prompt", "custom_instructions"]));
            out.say(EventKind::LlmOutput, &context, object.all("last_assistant_message"));
        }
    });
    true
}
