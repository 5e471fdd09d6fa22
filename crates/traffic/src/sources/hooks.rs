//! What Claude Code hands to a hook: `{"hook_event_name", "tool_name", "tool_input", "tool_response"}`.

use atrx_engine::EventKind;

use super::Search;
use super::transcript::{Transcript, calls, name_tool, outputs};
use crate::json::Value;
use crate::message::{Context, Part, RecordKind, Role};

const ARGUMENTS: &[&str] = &["tool_input", "command"];
const RESULT: &[&str] = &["tool_response", "tool_result", "tool_output", "result_json", "output", "error"];

pub(super) fn read<'a>(object: Value<'a>, context: &Context<'a>, search: &mut Search<'_>) -> bool {
    let event = object.label(&["hook_event_name"]);
    // A logger's wrapper may repeat the event's name beside the payload, which the search goes on to find.
    let wraps = || {
        object.members().any(|(_, inner)| inner.has(&["tool_input", "hook_event_name"]))
            || object.all("tool_calls").any(Value::is_array)
    };
    let has_traffic = object.has(&["tool_input", "tool_response"]);
    let is_hook = match event {
        Some(_) => has_traffic || !wraps(),
        None => has_traffic && object.get("tool_name").is_some_and(Value::is_string),
    };
    if !is_hook {
        return false;
    }
    let record_kind = Some(RecordKind::of(event.as_deref().unwrap_or_default()));
    let mut context = Context { call_id: object.label(&["tool_use_id"]), record_kind, ..context.clone() };
    let name = name_tool(object.get("tool_name"), &mut context);
    Transcript::scan(object, search, |out| {
        if object.has(ARGUMENTS) {
            out.add(Role::Request, &context, calls(object, name, object.pick(ARGUMENTS), Part::call));
        }
        out.add(Role::Response, &context, outputs(object.pick(RESULT)));
        out.say(EventKind::LlmInput, &context, object.pick(&["prompt", "custom_instructions"]));
        out.say(EventKind::LlmOutput, &context, object.all("last_assistant_message"));
    });
    true
}
