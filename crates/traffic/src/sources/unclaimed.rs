//! Tells whether something looks like tool traffic. If it does and no source knows it, it must not
//! pass for clean.

use crate::json::Value;

/// A kind, or a key, with one of these in it says that it holds traffic.
const KINDS: [&str; 9] = [
    "toolcall",
    "tooluse",
    "toolresult",
    "toolrequest",
    "toolresponse",
    "tooloutput",
    "toolinvocation",
    "functioncall",
    "functionresponse",
];
const PAYLOADS: [&str; 9] = [
    "arguments",
    "args",
    "input",
    "parameters",
    "params",
    "output",
    "result",
    "response",
    "content",
];

/// Whether an object speaks of a tool, and holds more than labels.
pub(super) fn is_like_traffic(object: Value<'_>) -> bool {
    if !object.members().any(|(_, value)| is_data(value)) {
        return false;
    }
    let mut is_of_kind = false;
    let mut names_tool = false;
    let mut has_payload = false;
    let mut has_arguments = false;
    for (written, value) in object.members() {
        let key = squashed(&written);
        if matches!(&*key, "type" | "role" | "kind" | "event") {
            let kind = squashed(&value.as_label().unwrap_or_default());
            // A kind such as `function_calling` is a setting, which says how calls are made.
            is_of_kind |= kind == "tool"
                || (KINDS.iter().any(|word| kind.contains(word)) && !kind.ends_with("calling"));
        }
        names_tool |= matches!(
            &*key,
            "tool" | "toolname" | "toolcallid" | "tooluseid" | "callid"
        );
        if !is_data(value) {
            continue;
        }
        has_arguments |= key == "arguments" && !value.is_array();
        if KINDS.contains(&key.trim_end_matches('s')) {
            return true;
        }
        has_payload |= PAYLOADS.contains(&key.trim_start_matches("tool"));
    }
    is_of_kind || (names_tool && has_payload) || (has_arguments && object.has(&["name"]))
}

/// Whether text that could not be read as JSON has the words of a JSON-RPC message.
pub(super) fn is_like_message(text: &str) -> bool {
    let after = |key| {
        text.match_indices(key)
            .map(|(at, key)| text[at + key.len()..].trim_start_matches(['\\', '"', '\'']))
    };
    let has_key = |key| after(key).any(|rest| rest.starts_with([':', '=']));
    (has_key("jsonrpc") && ["result", "params"].into_iter().any(has_key))
        // Python's `pprint` has each key on a line of its own.
        || text.contains("'jsonrpc': '2.0'")
}

/// Drops case and punctuation, so that `tool_call`, `toolCall` and `tool.call` are one word.
fn squashed(word: &str) -> String {
    word.chars()
        .take(64)
        .filter(char::is_ascii_alphanumeric)
        .map(|c| c.to_ascii_lowercase())
        .collect()
}

/// Whether `value` is a structure with something in it, or a string that is more than a word.
pub(super) fn is_data(value: Value<'_>) -> bool {
    value.steps().next().is_some() || (value.is_string() && value.raw().contains([' ', '\\']))
}
