//! Tool definitions outside a message: `{"tools": [...]}`, an array of tools, or one tool.
//!
//! Each tool is a message of its own, so a catalogue reads the same whole or in pieces.

use super::search::{Search, Taken};
use super::transcript::response;
use crate::json::Value;
use crate::message::{Context, Message, Part, Role};

pub(super) fn read<'a>(
    object: Value<'a>,
    context: &Context<'a>,
    search: &mut Search<'_>,
) -> Option<Taken> {
    let message = |part: Part<'a>| Message {
        value: part.at,
        role: Role::Other,
        context: context.clone(),
        parts: vec![part],
    };
    if is_tool(object, &search.locator.path) {
        search.emit(object, message(Part::tool(object)));
        return Some(Taken::All);
    }
    if let Some(part) = instructions(object) {
        search.emit(object, message(part));
    }
    // Past a server's instructions, the search goes on to its tools.
    None
}

fn instructions(catalogue: Value<'_>) -> Option<Part<'_>> {
    let first_tool = catalogue.get("tools")?.items().next()?;
    if !is_tool(first_tool, ".tools[0]") {
        return None;
    }
    response(catalogue.all("instructions"))
}

/// A name and a description are not enough, since every package manifest has both. It takes a
/// schema, or a place in a list of tools.
fn is_tool(object: Value<'_>, path: &str) -> bool {
    const INPUT_SCHEMAS: &[&str] = &[
        "inputSchema",
        "input_schema",
        "parametersJsonSchema",
        "parameters_json_schema",
    ];
    let is_named = object.all("name").any(Value::is_string);
    let is_described = object.all("description").any(Value::is_string);
    if !is_named {
        return is_described && object.pick(INPUT_SCHEMAS).any(is_schema);
    }
    if object.has(INPUT_SCHEMAS) {
        return true;
    }
    let has_only_tool_keys = || object.members().all(|(key, _)| is_tool_key(&key));
    if object.pick(&["parameters", "schema"]).any(is_schema) && has_only_tool_keys() {
        return true;
    }
    if !is_described {
        return false;
    }
    let list = path
        .strip_suffix(']')
        .and_then(|path| path.rsplit_once('['))
        .map(|(list, _)| list);
    match list {
        Some(list) if list.ends_with("tools") || list.ends_with("Tools") => true,
        Some("") => {
            has_only_tool_keys()
                && object
                    .label(&["name"])
                    .is_some_and(|name| !name.contains(' '))
        }
        _ => has_only_tool_keys() && object.has(&["arguments", "annotations"]),
    }
}

fn is_schema(value: Value<'_>) -> bool {
    value
        .label(&["type"])
        .is_some_and(|kind| kind.eq_ignore_ascii_case("object"))
        || value.get("properties").is_some_and(Value::is_object)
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
