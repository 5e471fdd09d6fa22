//! MCP's requests for a resource or a prompt. Like a call, each has arguments that a model may
//! have chosen.

use crate::json::{Value, stringify};
use crate::message::{Message, Role};

const READ_RESOURCE: &str = "resources/read";
const GET_PROMPT: &str = "prompts/get";

/// One way to read such a request. A repeated key makes several.
pub struct Fetch<'a> {
    /// Its method.
    pub method: &'static str,
    /// Its `params`.
    pub at: Value<'a>,
    /// The JSON of a prompt's arguments, or of an object with a resource's `uri`.
    pub arguments: String,
}

impl<'a> Message<'a> {
    /// The readings of its request for a resource or a prompt, if it is one.
    pub fn fetches(&self) -> Vec<Fetch<'a>> {
        let mut fetches = Vec::new();
        if self.role != Role::Request {
            return fetches;
        }
        for method in [READ_RESOURCE, GET_PROMPT] {
            let mut written = self.value.all_cases("method").filter_map(Value::as_str);
            if !written.any(|name| name.trim().eq_ignore_ascii_case(method)) {
                continue;
            }
            for at in self.value.all_cases("params") {
                for arguments in arguments(method, at) {
                    fetches.push(Fetch {
                        method,
                        at,
                        arguments,
                    });
                }
            }
        }
        fetches
    }
}

fn arguments(method: &str, params: Value<'_>) -> Vec<String> {
    let json = |value| stringify(value, None);
    let mut readings: Vec<_> = if !params.is_object() {
        // JSON-RPC also allows arguments by position.
        vec![json(params)]
    } else if method == READ_RESOURCE {
        let uris = params.all_cases("uri");
        uris.map(|uri| format!(r#"{{"uri":{}}}"#, json(uri)))
            .collect()
    } else {
        let given = params
            .all_cases("arguments")
            .filter(|value| !value.is_null());
        given.map(json).collect()
    };
    if readings.is_empty() {
        readings.push("{}".into());
    }
    readings
}
