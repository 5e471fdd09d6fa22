//! JSON-RPC, as MCP clients and servers exchange it.
//!
//! A message is classified by its own shape, so half a conversation scans like a whole one. Where a
//! key is repeated, even in another letter case, every value is read: the two
//! ends may not agree on which one counts.

use super::Search;
use super::transcript::calls;
use crate::json::{Strings, Value, is_same_but_for_case};
use crate::message::{Context, Message, Part, Role};

pub(super) fn read<'a>(object: Value<'a>, context: &Context<'a>, search: &mut Search<'_>) -> bool {
    let (shape, cases) = (Shape::of(object), Cases::of(search));
    if !shape.is_message(object.is_cut() || search.is_halved()) {
        return false;
    }
    if !search.admits(object, || count_parts(object)) {
        return true;
    }
    let mut context = Context {
        call_id: shape.id.and_then(Value::as_label),
        ..context.clone()
    };
    let (mut parts, mut strings, mut first_text) = (Vec::new(), Strings::default(), None);
    if shape.calls_tool {
        for params in cases.all(object, "params") {
            read_call(params, cases, &mut parts);
            context.tool = params.get("name").and_then(Value::as_label);
        }
    }
    if shape.answers {
        for result in cases.all(object, "result") {
            read_result(result, &mut parts, &mut strings);
            first_text.get_or_insert(result);
        }
        for error in cases.all(object, "error") {
            strings.add(error, |_, _| false);
            first_text = first_text
                .filter(|result| !result.is_null())
                .or(Some(error));
        }
    }
    if shape.has_params && (shape.other_method || parts.is_empty() || !shape.calls_tool) {
        for params in cases.all(object, "params") {
            strings.add(params, |_, _| false);
            first_text.get_or_insert(params);
        }
    }
    parts.extend(first_text.map(|at| Part::response(at, strings.join())));
    let role = match (shape.calls_tool || shape.other_method, shape.answers) {
        (true, _) => Role::Request,
        (false, true) => Role::Response,
        (false, false) => Role::Other,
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
    true
}

/// Whether `read` would take this value.
pub(super) fn is_message(value: Value<'_>) -> bool {
    Shape::of(value).is_message(value.is_cut())
}

/// Whether it is a message that says so itself.
pub(super) fn is_whole(value: Value<'_>) -> bool {
    value.get("jsonrpc").is_some() && is_message(value)
}

/// Makes a part of each tool that a result lists, and collects the rest of its text.
pub(super) fn read_result<'a>(
    result: Value<'a>,
    parts: &mut Vec<Part<'a>>,
    strings: &mut Strings<'a>,
) {
    parts.extend(result.all("tools").flat_map(Value::items).map(Part::tool));
    strings.add(result, |key, value| key == "tools" && value.is_array());
}

/// At least as many as the parts that `read` makes.
fn count_parts(message: Value<'_>) -> usize {
    let tools = message
        .all_cases("result")
        .flat_map(|result| result.all("tools"))
        .flat_map(Value::items);
    let readings = message
        .all_cases("params")
        .map(|params| 1 + params.members().count());
    tools.count() + readings.sum::<usize>()
}

pub(super) fn read_call<'a>(params: Value<'a>, cases: Cases, parts: &mut Vec<Part<'a>>) {
    if !params.is_object() {
        return parts.push(Part::call(params, "".into(), Some(params)));
    }
    let mut names: Vec<_> = cases
        .all(params, "name")
        .filter_map(Value::as_str)
        .collect();
    let name = names.pop().unwrap_or_default();
    let mut readings = calls(params, name, cases.all(params, "arguments"), Part::call).into_iter();
    parts.extend(
        readings
            .next()
            .map(|first| first.with_rest(rest_of_call(params)))
            .into_iter()
            .chain(readings),
    );
    parts.extend(
        names
            .into_iter()
            .map(|earlier| Part::call(params, earlier, None)),
    );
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

/// Whether a key is read in any letter case.
#[derive(Clone, Copy)]
pub(super) struct Cases(bool);

impl Cases {
    pub(super) fn of(search: &Search<'_>) -> Self {
        Self(!search.sink.is_compat())
    }

    fn all<'a>(self, object: Value<'a>, key: &'static str) -> impl Iterator<Item = Value<'a>> {
        let is_read = move |name: &str| {
            if self.0 {
                is_same_but_for_case(name, key)
            } else {
                name == key
            }
        };
        object
            .members()
            .filter(move |(name, _)| is_read(name))
            .map(|(_, value)| value)
    }
}

/// Which of the protocol's keys an object has.
#[derive(Default)]
struct Shape<'a> {
    id: Option<Value<'a>>,
    has_version: bool,
    calls_tool: bool,
    other_method: bool,
    has_params: bool,
    answers: bool,
    /// Its `result` has a key that marks it as MCP's.
    has_mcp_result: bool,
    /// It has a key that JSON-RPC doesn't, as a wrapper would.
    has_foreign_key: bool,
}

impl<'a> Shape<'a> {
    fn of(object: Value<'a>) -> Self {
        let mut shape = Self::default();
        for (key, value) in object.members() {
            // Only beside `jsonrpc` is a key in another case sure to be the protocol's.
            let own = ["method", "params", "result", "error"]
                .into_iter()
                .find(|own| is_same_but_for_case(&key, own));
            shape.has_foreign_key |= own.is_some_and(|own| own != key);
            match own.unwrap_or(&key) {
                "jsonrpc" => shape.has_version = true,
                "id" => shape.id = Some(value),
                "method" if value.as_str().is_some_and(|method| method == "tools/call") => {
                    shape.calls_tool = true
                }
                "method" => shape.other_method |= value.is_string(),
                "params" => shape.has_params = true,
                "result" => {
                    shape.answers = true;
                    shape.has_mcp_result |= value.members().any(|(key, member)| {
                        matches!(&*key, "content" | "contents" | "tools" | "messages")
                            && member.is_array()
                    });
                }
                "error" => shape.answers = true,
                // A key with nothing after it may be the stump of any other.
                _ => shape.has_foreign_key |= !value.raw().is_empty() || value.is_string(),
            }
        }
        shape
    }

    /// Recorders drop `jsonrpc`, and it may come after the place where a message was cut. The
    /// `properties` of a JSON Schema may have the same keys, and must not pass for a message.
    fn is_message(&self, is_cut: bool) -> bool {
        let has_method = self.calls_tool || self.other_method;
        if self.has_version {
            has_method || self.answers || self.has_params || (is_cut && !self.has_foreign_key)
        } else if self.has_foreign_key {
            // A gateway's record, which may hold more than one message.
            false
        } else {
            (has_method && self.has_params)
                || self.has_mcp_result
                || (self.answers && self.id.is_some_and(|id| !id.is_object()))
                || (is_cut && (self.answers || self.has_params))
        }
    }
}
