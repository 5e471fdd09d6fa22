//! Tool calls as they happen, for a guard. Unlike a log, a call must be whole and have one meaning.

mod frames;
mod shape;

use std::io::{self, BufRead};

use atrx_engine::{Engine, Evaluation};
use atrx_policy::{Call, Value as Argument};

use self::frames::{Frame, Frames};
use crate::json::{Document, Step, Value};
use crate::limits::Limits;
use crate::message::{Context, Part};
use crate::sources::name_tool;

/// What one call on a stream turned out to be.
#[non_exhaustive]
pub struct Request<'e> {
    /// The line on which it starts, from 1.
    pub line: u64,
    /// Its `id` as JSON, exactly as written, if that is a string or a number.
    pub id: Option<String>,
    /// Whether it has a `hook_event_name`, and so wants a hook's answer.
    pub is_hook: bool,
    /// The call, or why it can't be checked. The cause quotes nothing from the input.
    pub call: Result<Call, String>,
    /// What the rules made of it, if there is an engine and a call.
    pub evaluation: Option<Evaluation<'e>>,
}

/// Reads `{"name", "arguments"}` objects, `tools/call` requests and `PreToolUse` hook payloads,
/// and yields each as soon as it is whole. A bad call doesn't end the stream.
pub struct Requests<'e, R> {
    frames: Frames<R>,
    engine: Option<&'e Engine>,
    limits: Limits,
}

impl<'e, R: BufRead> Requests<'e, R> {
    /// Reads UTF-8 or UTF-16 from `input`. An `engine` sees the same events as in a scan.
    pub fn new(input: R, limits: Limits, engine: Option<&'e Engine>) -> Self {
        Self { frames: Frames::new(input, limits.bytes()), engine, limits }
    }

    fn read(&self, Frame { line, text, fault }: Frame) -> Request<'e> {
        let call = Err("is not a JSON object".to_owned());
        let mut request = Request { line, id: None, is_hook: false, call, evaluation: None };
        if !text.starts_with('{') {
            return request;
        }
        let document = Document::parse(&text, 0, self.limits);
        let root = document.root();
        request.id = shape::id(root, &text);
        request.is_hook = root.get("hook_event_name").is_some();
        let fault = fault
            .or_else(|| document.refused.map(|(limit, _)| limit.to_string()))
            .or_else(|| shape::syntax_error(&text, line));
        request.call = fault.map_or_else(|| shape::call(root), Err).map(|(name, arguments)| {
            request.evaluation = self.engine.map(|engine| {
                // As in a scan, rules see an MCP tool's own name, without what the agent puts before it.
                let own_name = match request.is_hook {
                    true => name_tool(root.get("tool_name"), &mut Context::default()),
                    false => name.clone(),
                };
                let (part, mut events) = (Part::call(root, own_name, arguments), Vec::new());
                part.events(|event| events.push(event));
                engine.evaluate_all(&events)
            });
            Call { tool: name.into_owned(), arguments: arguments.map_or(Argument::Null, policy_value) }
        });
        request
    }
}

impl<'e, R: BufRead> Iterator for Requests<'e, R> {
    type Item = io::Result<Request<'e>>;

    fn next(&mut self) -> Option<Self::Item> {
        Some(self.frames.next().transpose()?.map(|frame| self.read(frame)))
    }
}

/// `value` as policies read it, repeated keys included. Nothing recurses.
pub(crate) fn policy_value(value: Value<'_>) -> Argument {
    let mut parents = Vec::new();
    let (mut current, mut rest) = (shallow(value), value.steps());
    loop {
        if let Some((step, child)) = rest.next() {
            parents.push((current, rest, step));
            (current, rest) = (shallow(child), child.steps());
            continue;
        }
        let Some((mut parent, siblings, step)) = parents.pop() else { return current };
        match (&mut parent, step) {
            (Argument::Map(members), Step::Key(key)) => members.push((key.into_owned(), current)),
            (Argument::List(items), _) => items.push(current),
            _ => unreachable!("only an object has keys, and only an array has items"),
        }
        (current, rest) = (parent, siblings);
    }
}

/// `value` without its children.
fn shallow(value: Value<'_>) -> Argument {
    match value.as_str() {
        Some(text) => Argument::Text(text.into_owned()),
        None if value.is_object() => Argument::Map(Vec::new()),
        None if value.is_array() => Argument::List(Vec::new()),
        None if value.is_null() => Argument::Null,
        None => Argument::Scalar(value.raw().to_owned()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_call_past_a_limit_is_refused_once_for_any_chunking() {
        let limits = Limits { record_bytes: 60, nesting: 3 };
        let large = format!(r#"{{"id":7,"name":"a","arguments":{{"a":"{}"}}}}"#, "é{".repeat(90));
        let text = [&large, r#"{"name":"a","arguments":{"a":[[1]]}}"#, r#"{"name":"é"}"#].join("\n");
        for chunk in [1, 2, 7, 4096] {
            let input = io::BufReader::with_capacity(chunk, text.as_bytes());
            let seen: Vec<String> = Requests::new(input, limits, None)
                .map(|request| request.unwrap().call.map_or_else(|cause| cause, |call| call.tool))
                .collect();
            assert_eq!(seen, ["is larger than 60 bytes", "is nested more than 3 deep", "é"]);
        }
    }
}
