//! Antigravity's transcripts. Each line is a step: a turn, with the model's calls, or a result,
//! whose `type` is the kind of its tool. Nothing has an id, so order alone pairs them.

use std::borrow::Cow;

use atrx_engine::EventKind::{LlmInput, LlmOutput};

use super::search::{Search, Taken};
use super::transcript::{Transcript, name_tool};
use crate::json::{Document, Strings, Value, stringify};
use crate::message::{Context, Part, RecordKind, Role};

pub(super) fn read<'a>(
    step: Value<'a>,
    outer: &Context<'a>,
    search: &mut Search<'_>,
) -> Option<Taken> {
    step.get("step_index")?;
    let source = step.label(&["source"])?;
    let kind = step.label(&["type"])?;
    let context = Context {
        time: step.label(&["created_at"]).or(outer.time.clone()),
        record_kind: Some(RecordKind::of("step")),
        ..outer.clone()
    };
    Transcript::emit(step, search, |out| {
        let content = step.all("content");
        match (&*source, &*kind) {
            (_, "PLANNER_RESPONSE" | "CHECKPOINT") => {
                out.add_speech(LlmOutput, &context, step.pick(&["content", "thinking"]));
            }
            (_, "USER_INPUT" | "CONVERSATION_HISTORY" | "EPHEMERAL_MESSAGE") => {
                out.add_speech(LlmInput, &context, content);
            }
            ("MODEL", _) => out.add_outputs(&context, step.pick(&["content", "error"]).collect()),
            // Such a step answers no call. It may be a sub-agent's report, or a file that the user
            // opened.
            _ => out.add_loaded(&context, content),
        }
        for call in step.all("tool_calls").flat_map(Value::items) {
            let mut context = context.clone();
            let name = name_tool(call.get("name"), &mut context);
            out.claim(call.get("args"));
            out.add(Role::Request, &context, vec![decoded_call(call, name)]);
        }
    });
    Some(Taken::All)
}

/// In the short transcript, each argument is JSON in a string.
fn decoded_call<'a>(call: Value<'a>, name: Cow<'a, str>) -> Part<'a> {
    let Some(arguments) = call.get("args").filter(|args| args.is_object()) else {
        return Part::encoded_call(call, name, call.get("args"));
    };
    let mut members = Vec::new();
    for (key, value) in arguments.members() {
        let encoded = value.as_str().filter(|text| is_json(text));
        let json = encoded.unwrap_or_else(|| stringify(value, None).into());
        members.push(format!("{}:{json}", serde_json::Value::from(key)));
    }
    let text = format!("{{{}}}", members.join(","));
    let Some(decoded) = Document::whole(&text) else {
        return Part::call(call, name, Some(arguments));
    };
    let strings = Strings::of_free_form(decoded.root()).into_owned();
    Part::decoded_call(arguments, name, stringify(decoded.root(), None), strings)
}

fn is_json(text: &str) -> bool {
    text.starts_with(['"', '[', '{']) && serde_json::from_str::<serde::de::IgnoredAny>(text).is_ok()
}
