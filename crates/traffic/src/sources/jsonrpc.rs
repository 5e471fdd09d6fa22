//! JSON-RPC, as MCP clients and servers exchange it.
//!
//! A message is classified by its own shape, so half a conversation scans like a whole one. Where a
//! key is repeated, even in another letter case, every value is read: the two
//! ends may not agree on which one counts.

use super::search::{Search, Taken};
use super::transcript::calls;
use crate::json::{Strings, Value, is_same_but_for_case};
use crate::message::{Context, Message, Part, Role};

pub(super) fn read<'a>(
    object: Value<'a>,
    context: &Context<'a>,
    search: &mut Search<'_>,
) -> Option<Taken> {
    let keys = Keys::of(object);
    if !keys.is_message(object.is_cut() || search.is_halved()) {
        return None;
    }
    if !search.admits(object, || count_parts(object)) {
        return Some(Taken::All);
    }
    let case = KeyCase::of(search);
    let mut context = Context {
        call_id: keys.id.and_then(Value::as_label),
        ..context.clone()
    };
    let mut parts = Vec::new();
    // All the text that is neither a call nor a definition makes one part, at the first value that
    // has any.
    let mut strings = Strings::default();
    let mut text_at = None;
    if keys.calls_tool {
        for params in case.all(object, "params") {
            read_call(params, case, &mut parts);
            context.tool = params.get("name").and_then(Value::as_label);
        }
    }
    if keys.answers {
        for result in case.all(object, "result") {
            read_result(result, &mut parts, &mut strings);
            text_at.get_or_insert(result);
        }
        for error in case.all(object, "error") {
            strings.add(error);
            if text_at.is_none_or(Value::is_null) {
                text_at = Some(error);
            }
        }
    }
    if keys.has_params && (keys.other_method || parts.is_empty() || !keys.calls_tool) {
        for params in case.all(object, "params") {
            if keys.offers_tools {
                read_result(params, &mut parts, &mut strings);
            } else {
                strings.add(params);
            }
            text_at.get_or_insert(params);
        }
    }
    if let Some(at) = text_at {
        parts.push(Part::response(at, strings.join()));
    }
    let role = if keys.has_method() {
        Role::Request
    } else if keys.answers {
        Role::Response
    } else {
        Role::Other
    };
    search.emit(
        object,
        Message {
            value: object,
            role,
            context,
            parts,
        },
    );
    Some(Taken::All)
}

/// Whether `read` would take this value.
pub(super) fn is_message(value: Value<'_>) -> bool {
    Keys::of(value).is_message(value.is_cut())
}

/// Whether `value` is a message that says so itself, with a `jsonrpc` key.
pub(super) fn is_declared_message(value: Value<'_>) -> bool {
    value.get("jsonrpc").is_some() && is_message(value)
}

/// Makes a part of each tool that a result or a sampling request lists, and collects the rest of
/// its text.
pub(super) fn read_result<'a>(
    result: Value<'a>,
    parts: &mut Vec<Part<'a>>,
    strings: &mut Strings<'a>,
) {
    let lists = tool_lists(result);
    parts.extend(lists.iter().flat_map(|list| list.items()).map(Part::tool));
    strings.add_without(result, &lists);
}

/// How many tools [`read_result`] finds.
pub(super) fn count_tools(result: Value<'_>) -> usize {
    let lists = tool_lists(result);
    lists.into_iter().flat_map(Value::items).count()
}

/// A payload's own lists of tools, and those of the sampling requests in it, in the text's order.
fn tool_lists(payload: Value<'_>) -> Vec<Value<'_>> {
    let requests = payload.all("inputRequests").flat_map(Value::members);
    let owners = requests.flat_map(|(_, request)| request.all("params"));
    let lists = owners.chain([payload]).flat_map(|owner| owner.all("tools"));
    let mut lists: Vec<_> = lists.filter(|list| list.is_array()).collect();
    lists.sort_by_key(|list| list.offset());
    lists
}

/// An upper bound on the number of parts that `read` makes.
fn count_parts(message: Value<'_>) -> usize {
    let tools = message.all_cases("result").map(count_tools);
    let readings = message
        .all_cases("params")
        .map(|params| 1 + params.members().count() + count_tools(params));
    tools.chain(readings).sum()
}

pub(super) fn read_call<'a>(params: Value<'a>, case: KeyCase, parts: &mut Vec<Part<'a>>) {
    if !params.is_object() {
        parts.push(Part::call(params, "".into(), Some(params)));
        return;
    }
    let mut names: Vec<_> = case.all(params, "name").filter_map(Value::as_str).collect();
    let name = names.pop().unwrap_or_default();
    let mut readings = calls(params, name, case.all(params, "arguments"), Part::call).into_iter();
    if let Some(first) = readings.next() {
        parts.push(first.with_rest(rest_of_call(params)));
    }
    parts.extend(readings);
    for earlier in names {
        parts.push(Part::call(params, earlier, None));
    }
}

/// What a call's `params` hold besides the tool and its arguments.
pub(crate) fn rest_of_call(params: Value<'_>) -> impl Iterator<Item = Value<'_>> {
    let is_read = |key: &str| {
        ["name", "arguments"]
            .iter()
            .any(|own| is_same_but_for_case(key, own))
    };
    params
        .members()
        .filter(move |(key, _)| !is_read(key))
        .map(|(_, value)| value)
}

/// The letter case in which a key is read. The reference engine is given only the exact one.
#[derive(Clone, Copy)]
pub(super) enum KeyCase {
    Exact,
    Any,
}

impl KeyCase {
    pub(super) fn of(search: &Search<'_>) -> Self {
        if search.sink.is_compat() {
            Self::Exact
        } else {
            Self::Any
        }
    }

    fn all<'a>(self, object: Value<'a>, key: &'static str) -> impl Iterator<Item = Value<'a>> {
        let is_read = move |name: &str| match self {
            Self::Exact => name == key,
            Self::Any => is_same_but_for_case(name, key),
        };
        object
            .members()
            .filter(move |(name, _)| is_read(name))
            .map(|(_, value)| value)
    }
}

/// Which of the protocol's keys an object has.
#[derive(Default)]
struct Keys<'a> {
    id: Option<Value<'a>>,
    has_version: bool,
    calls_tool: bool,
    other_method: bool,
    /// Its `params` may list tools: it is a sampling request, or a task's notice of one.
    offers_tools: bool,
    has_params: bool,
    answers: bool,
    /// Its `result` has a key that marks it as MCP's.
    has_mcp_result: bool,
    /// It has a key that JSON-RPC doesn't, as a wrapper would.
    has_foreign_key: bool,
}

impl<'a> Keys<'a> {
    fn of(object: Value<'a>) -> Self {
        let mut keys = Self::default();
        for (key, value) in object.members() {
            // Only beside `jsonrpc` is a key in another case sure to be the protocol's.
            let own = ["method", "params", "result", "error"]
                .into_iter()
                .find(|own| is_same_but_for_case(&key, own));
            keys.has_foreign_key |= own.is_some_and(|own| own != key);
            match own.unwrap_or(&key) {
                "jsonrpc" => keys.has_version = true,
                "id" => keys.id = Some(value),
                "method" if value.as_str().is_some_and(|method| method == "tools/call") => {
                    keys.calls_tool = true
                }
                "method" => {
                    keys.other_method |= value.is_string();
                    keys.offers_tools |= value.as_str().is_some_and(|method| {
                        method == "sampling/createMessage"
                            || method.starts_with("notifications/tasks")
                    });
                }
                "params" => keys.has_params = true,
                "result" => {
                    keys.answers = true;
                    keys.has_mcp_result |= value.members().any(|(key, member)| {
                        matches!(&*key, "content" | "contents" | "tools" | "messages")
                            && member.is_array()
                    });
                }
                "error" => keys.answers = true,
                // A key with nothing after it may be the stump of any other.
                _ => keys.has_foreign_key |= !value.raw().is_empty() || value.is_string(),
            }
        }
        keys
    }

    fn has_method(&self) -> bool {
        self.calls_tool || self.other_method
    }

    /// Recorders drop `jsonrpc`, and it may come after the place where a message was cut. The
    /// `properties` of a JSON Schema may have the same keys, and must not pass for a message.
    fn is_message(&self, is_cut: bool) -> bool {
        if self.has_version {
            self.has_method()
                || self.answers
                || self.has_params
                || (is_cut && !self.has_foreign_key)
        } else if self.has_foreign_key {
            // This is a gateway's record, which may hold more than one message.
            false
        } else {
            (self.has_method() && self.has_params)
                || self.has_mcp_result
                || (self.answers && self.id.is_some_and(|id| !id.is_object()))
                || (is_cut && (self.answers || self.has_params))
        }
    }
}
