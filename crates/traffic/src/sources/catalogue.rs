//! Tool definitions outside a message: `{"tools": [...]}`, an array of tools, or one tool.
//!
//! Each tool is a message of its own, so a catalogue reads the same whole or in pieces.

use super::Search;
use super::transcript::response;
use crate::json::Value;
use crate::message::{Context, Message, Part, Role};

pub(super) fn read<'a>(object: Value<'a>, context: &Context<'a>, search: &mut Search<'_>) -> bool {
    let is_tool = is_tool(object, &search.locator.path);
    let (value, part) = if is_tool {
        (object, Part::tool(object))
    } else if let Some(instructions) = instructions(object) {
        (instructions.at, instructions)
    } else {
        return false;
    };
    search.emit(
        object,
        Message {
            value,
            role: Role::Other,
            context: context.clone(),
            parts: vec![part],
        },
    );
    // Past a server's instructions, the search goes on to its tools.
    is_tool
}

fn instructions(catalogue: Value<'_>) -> Option<Part<'_>> {
    let first_tool = catalogue.get("tools")?.items().next()?;
    is_tool(first_tool, ".tools[0]").then(|| response(catalogue.all("instructions")))?
}

/// A name and a description are not enough, since every package manifest has both: it takes a
/// schema, or a place in a list of tools.
fn is_tool(object: Value<'_>, path: &str) -> bool {
    let is_text = |key| object.all(key).any(Value::is_string);
    let (is_named, is_described) = (is_text("name"), is_text("description"));
    if !is_named && !is_described {
        return false;
    }
    let is_schema = |schema: Value<'_>| {
        schema
            .label(&["type"])
            .is_some_and(|kind| kind.eq_ignore_ascii_case("object"))
            || schema.get("properties").is_some_and(Value::is_object)
    };
    let list = path
        .strip_suffix(']')
        .and_then(|path| path.rsplit_once('['))
        .map(|(list, _)| list);
    let has_only_tool_keys = || object.members().all(|(key, _)| is_tool_key(&key));
    object
        .pick(&[
            "inputSchema",
            "input_schema",
            "parametersJsonSchema",
            "parameters_json_schema",
        ])
        .any(|schema| is_named || is_schema(schema))
        || (is_named
            && object.pick(&["parameters", "schema"]).any(is_schema)
            && has_only_tool_keys())
        || (is_named
            && is_described
            && match list {
                Some(list) if list.ends_with("tools") || list.ends_with("Tools") => true,
                Some("") => {
                    has_only_tool_keys()
                        && object.label(&["name"]).is_some_and(|it| !it.contains(' '))
                }
                _ => has_only_tool_keys() && object.has(&["arguments", "annotations"]),
            })
}

fn is_tool_key(key: &str) -> bool {
    matches!(
        key,
        "name"
            | "title"
            | "description"
            | "type"
            | "arguments"
            | "parameters"
            | "schema"
            | "strict"
            | "annotations"
            | "outputSchema"
            | "output_schema"
            | "execution"
            | "icons"
            | "server"
            | "_meta"
    )
}
