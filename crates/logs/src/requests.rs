//! Live calls with no decision, for callers who make their own. [`Guard`](crate::Guard) makes one.

use std::io::{self, BufRead};

use atrx_engine::{Engine, Evaluation};
use atrx_policy::{Call, Value};
use atrx_traffic::{Hook, LiveCall, LiveCalls};

use crate::Limits;
use crate::examine::reads_layers;
use crate::policing::policy_value;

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
    calls: LiveCalls<R>,
    engine: Option<&'e Engine>,
    limits: Limits,
}

impl<'e, R: BufRead> Requests<'e, R> {
    /// Reads UTF-8 or UTF-16 from `input`. An `engine` sees the same events as in a scan.
    pub fn new(input: R, limits: Limits, engine: Option<&'e Engine>) -> Self {
        Self { calls: LiveCalls::new(input, limits), engine, limits }
    }
}

impl<'e, R: BufRead> Iterator for Requests<'e, R> {
    type Item = io::Result<Request<'e>>;

    fn next(&mut self) -> Option<Self::Item> {
        self.calls.next_with(|LiveCall { line, id, is_hook, hook, message, .. }| {
            let mut evaluation = None;
            let call = message.and_then(|(name, message)| {
                if hook.is_some_and(|hook| hook != Hook::PreToolUse) {
                    return Err("is from a hook other than `PreToolUse`".into());
                }
                let layers =
                    self.engine.filter(|engine| reads_layers(engine)).map(|_| message.layers(self.limits));
                let layers = layers.unwrap_or_default();
                layers.refused().map_or(Ok(()), |limit| Err(limit.to_string()))?;
                evaluation = self.engine.map(|engine| engine.evaluate_all(&message.events(&layers).0));
                Ok(Call::new(name, message.call_readings()[0].value.map_or(Value::Null, policy_value)))
            });
            Request { line, id, is_hook, call, evaluation }
        })
    }
}
