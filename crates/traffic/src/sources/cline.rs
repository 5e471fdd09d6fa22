//! Cline and its forks, where they keep traffic in the text of a chat. The model writes a call as
//! XML, and the result comes in the user's turn, under a heading such as
//! `[read_file for 'a.txt'] Result:`.

use std::borrow::Cow;

use atrx_engine::EventKind;

use super::transcript::Transcript;
use crate::json::{Document, Strings, StringsView, Value, stringify};
use crate::message::{Context, Part, Role};

/// It names the server's tool in its own arguments.
const MCP_TOOL: &str = "use_mcp_tool";

/// A text is searched again for each of its calls, so the last of this many takes all the rest.
const MAX_CALLS: usize = 16;

/// The tools that act. The others only speak to the user.
#[rustfmt::skip]
const TOOLS: &[&str] = &[
    "execute_command", "read_file", "write_to_file", "replace_in_file", "apply_diff",
    "insert_content", "search_and_replace", "search_files", "list_files",
    "list_code_definition_names", "browser_action", "web_fetch", "web_search", MCP_TOOL,
    "access_mcp_resource", "new_task", "new_rule",
];

pub(super) fn read<'a>(
    turn: Value<'a>,
    speaker: EventKind,
    context: &Context<'a>,
    out: &mut Transcript<'a>,
) {
    let blocks = turn.all("content").flat_map(Value::items_or_self);
    let texts = blocks
        .map(|block| block.get("text").unwrap_or(block))
        .filter(|text| text.is_string());
    if speaker == EventKind::LlmInput {
        read_results(texts, context, out);
    } else {
        for text in texts {
            read_calls(text, context, out);
        }
    }
}

/// A result may go on in the texts after its heading. None of those is taken for speech, since a
/// file can start with any words.
fn read_results<'a>(
    texts: impl Iterator<Item = Value<'a>>,
    outer: &Context<'a>,
    out: &mut Transcript<'a>,
) {
    let mut results: Vec<(Option<&str>, Vec<Value<'a>>)> = Vec::new();
    for text in texts {
        match (tool_in_heading(text.raw()), results.last_mut()) {
            (Some(tool), _) => results.push((Some(tool), vec![text])),
            (None, Some(_)) if text.raw().starts_with("<environment_details>") => {
                results.push((None, vec![text]));
            }
            (None, Some((_, values))) => values.push(text),
            (None, None) => {}
        }
    }
    for (tool, values) in results {
        if tool.is_none() {
            out.add_loaded(outer, values);
            continue;
        }
        let context = Context {
            tool: tool.filter(|&tool| tool != MCP_TOOL).map(Into::into),
            ..outer.clone()
        };
        out.add_outputs(&context, values);
    }
}

fn tool_in_heading(text: &str) -> Option<&str> {
    let heading = text.strip_prefix('[')?;
    let tool = heading.split([' ', ']']).next()?;
    (is_name(tool) && heading.contains("] Result:")).then_some(tool)
}

/// An MCP server's tool may have any of these characters.
fn is_name(word: &str) -> bool {
    let is_allowed = |byte: u8| byte.is_ascii_alphanumeric() || b"_-.".contains(&byte);
    (1..=128).contains(&word.len()) && word.bytes().all(is_allowed)
}

fn read_calls<'a>(at: Value<'a>, outer: &Context<'a>, out: &mut Transcript<'a>) {
    let text = at.as_str().unwrap_or_default();
    let mut rest = &*text;
    let mut calls = 0;
    while let Some((tool, inside)) = next_tag(rest) {
        rest = inside;
        if !TOOLS.contains(&tool) || !inside.trim_start().starts_with('<') {
            continue;
        }
        calls += 1;
        let halves = inside.split_once(&format!("</{tool}>"));
        let body;
        (body, rest) = halves.filter(|_| calls < MAX_CALLS).unwrap_or((inside, ""));
        let parameters = parameters(body);
        let value_of = |key| {
            let found = parameters.iter().rfind(|(name, _)| *name == key);
            found.filter(|_| tool == MCP_TOOL).map(|&(_, value)| value)
        };
        let label = |key| value_of(key).filter(|label| is_name(label));
        let name: Cow<'a, str> = label("tool_name").unwrap_or(tool).to_owned().into();
        let mut context = Context {
            tool: Some(name.clone()),
            ..outer.clone()
        };
        if let Some(server) = label("server_name") {
            context.server = Some(server.to_owned().into());
        }
        let arguments = value_of("arguments").filter(|_| calls < MAX_CALLS);
        let (json, strings) = match arguments.and_then(Document::whole) {
            Some(arguments) => (
                stringify(arguments.root(), None),
                Strings::of_free_form(arguments.root()).into_owned(),
            ),
            None => views(&parameters),
        };
        let call = Part::decoded_call(at, name, json, strings);
        out.add(Role::Request, &context, vec![call]);
    }
}

/// The name of the next opening tag, and the text after that tag.
fn next_tag(text: &str) -> Option<(&str, &str)> {
    text.match_indices('<').find_map(|(at, _)| {
        let after = &text[at + 1..];
        let (name, rest) = after.split_at(after.find(['<', '>'])?);
        Some((name, rest.strip_prefix('>')?)).filter(|_| is_name(name))
    })
}

fn parameters(mut body: &str) -> Vec<(&str, &str)> {
    let mut parameters = Vec::new();
    while let Some((name, inside)) = next_tag(body) {
        let end = format!("</{name}>");
        // The text of a file may quote its own closing tag.
        let halves = match name {
            "content" | "diff" => inside.rsplit_once(&end),
            _ => inside.split_once(&end),
        };
        let value;
        (value, body) = halves.unwrap_or((inside, ""));
        parameters.push((name, value.trim()));
    }
    parameters
}

/// The parameters as a JSON object, and their strings.
fn views(parameters: &[(&str, &str)]) -> (String, StringsView<'static>) {
    let members: Vec<_> = parameters
        .iter()
        .map(|&(name, value)| format!("\"{name}\":{}", serde_json::Value::from(value)))
        .collect();
    let strings = parameters.iter().map(|&(_, value)| value.to_owned().into());
    (
        format!("{{{}}}", members.join(",")),
        StringsView::join(strings.collect()),
    )
}
