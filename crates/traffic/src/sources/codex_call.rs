//! One Codex item that records a call, its result, or both.
//!
//! Codex adds kinds of item often, so members are sorted by key and not by kind, and a member that
//! is not known to be a label is read.

use std::borrow::Cow;

use super::transcript::{Transcript, calls, name_tool, outputs, response};
use crate::json::{Strings, Value, stringify};
use crate::message::{Context, Part, Role};
use crate::outcome::marks_failure;

/// Keys that hold all of a call's arguments.
const ARGUMENTS: &[&str] = &["arguments", "input", "action"];
/// Keys that each hold one argument of a built-in tool.
const ARGUMENT: &[&str] = &[
    "command",
    "changes",
    "query",
    "prompt",
    "revised_prompt",
    "path",
];
const RESULT: &[&str] = &[
    "output",
    "result",
    "results",
    "error",
    "aggregated_output",
    "stdout",
    "stderr",
    "content",
    "content_items",
];

pub(super) fn read<'a>(
    item: Value<'a>,
    kind: &str,
    mut context: Context<'a>,
    out: &mut Transcript<'a>,
) {
    let holders = || std::iter::once(item).chain(item.pick(&["invocation", "function"]));
    context.call_id = item.label(&["call_id", "id"]);
    let namespace = item.label(&["namespace"]).and_then(|name| {
        Some(
            name.strip_prefix("mcp__")?
                .trim_end_matches('_')
                .to_owned()
                .into(),
        )
    });
    context.server = holders()
        .find_map(|holder| holder.label(&["server"]))
        .or(namespace)
        .or(context.server);
    let mut name = name_tool(
        holders().find_map(|holder| holder.pick(&["name", "tool"]).last()),
        &mut context,
    );
    if name.is_empty()
        && let Some(built_in) = built_in_tool(kind)
    {
        name = built_in.into();
        context.tool = Some(name.clone());
    }

    let mut arguments = holders()
        .flat_map(|holder| holder.pick(ARGUMENTS))
        .peekable();
    let mut parts: Vec<_> = loose_arguments(item, &name).into_iter().collect();
    if arguments.peek().is_some()
        || (parts.is_empty() && !name.is_empty() && kind.ends_with("call"))
    {
        parts.splice(..0, calls(item, name, arguments, Part::encoded_call));
    }
    out.add(Role::Request, &context, parts);

    // A generated image is base64.
    let is_image =
        |value: &Value<'_>| kind.starts_with("imagegeneration") && !value.raw().contains(' ');
    let mut parts = outputs(item.pick(RESULT).filter(|value| !is_image(value)));
    let rest = item
        .members()
        .filter(|(key, value)| !is_accounted_for(key, *value))
        .map(|(_, value)| value);
    parts.extend(response(rest));
    let has_ended = ["output", "end"]
        .iter()
        .any(|ending| kind.ends_with(ending))
        || item.pick(RESULT).any(|value| !value.is_null())
            && item
                .label(&["status"])
                .is_some_and(|it| it != "in_progress");
    context.has_failed = marks_failure(item) || item.pick(RESULT).any(marks_failure);
    out.answer(&context, has_ended, parts);
    read_tools(item.all("tools"), &context, out);
}

/// Reads lists of tool definitions, in which a namespace may hold more.
pub(super) fn read_tools<'a>(
    lists: impl Iterator<Item = Value<'a>>,
    context: &Context<'a>,
    out: &mut Transcript<'a>,
) {
    for entry in lists.flat_map(|list| list.items().chain(list.is_object().then_some(list))) {
        // The namespace comes last, so that a finding names the tool if it can.
        let tools = entry.all("tools").flat_map(Value::items).chain([entry]);
        out.add(Role::Other, context, tools.map(Part::tool).collect());
    }
}

fn built_in_tool(kind: &str) -> Option<&'static str> {
    const TOOLS: &[(&str, &str)] = &[
        ("localshell", "shell"),
        ("execcommand", "shell"),
        ("commandexecution", "shell"),
        ("patchapply", "apply_patch"),
        ("filechange", "apply_patch"),
        ("websearch", "web_search"),
        ("toolsearch", "tool_search"),
        ("viewimage", "view_image"),
        ("imagegeneration", "image_generation"),
    ];
    TOOLS
        .iter()
        .find(|(start, _)| kind.starts_with(start))
        .map(|&(_, tool)| tool)
}

fn is_accounted_for(key: &str, value: Value<'_>) -> bool {
    [ARGUMENTS, ARGUMENT, RESULT].iter().any(|keys| keys.contains(&key))
        || key.ends_with("_id")
        || matches!(key, "invocation" | "function" | "tools" | "parsed_cmd" | "cwd" | "name" | "tool")
        || key.ends_with("metadata")
        || key.ends_with("metadata_passthrough")
        // One short word is a label, such as a status or a model.
        || value.as_label().is_some_and(|word| !word.contains(char::is_whitespace))
}

/// The call of a built-in tool, as if its arguments were in an object of their own.
fn loose_arguments<'a>(item: Value<'a>, name: &Cow<'a, str>) -> Option<Part<'a>> {
    let (mut members, mut strings) = (Vec::new(), Strings::default());
    for (key, value) in item.members().filter(|(key, _)| ARGUMENT.contains(&&**key)) {
        members.push(format!("\"{key}\":{}", stringify(value, None)));
        strings.add_free_form(value);
    }
    let at = item.pick(ARGUMENT).next()?;
    Some(Part::decoded_call(
        at,
        name.clone(),
        format!("{{{}}}", members.join(",")),
        strings.join(),
    ))
}
