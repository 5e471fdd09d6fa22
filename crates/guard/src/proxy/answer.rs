//! The proxy's own answer for a refused message, in the shape that its method calls for.

use serde_json::{Value, json};

pub(super) const CALL_TOOL: &str = "tools/call";
pub(super) const LIST_TOOLS: &str = "tools/list";

/// Each method that lists something, with the key of its items.
const LISTS: [(&str, &str); 4] = [
    (LIST_TOOLS, "tools"),
    ("prompts/list", "prompts"),
    ("resources/list", "resources"),
    ("resources/templates/list", "resourceTemplates"),
];

const INVALID_REQUEST: i32 = -32600;

/// Why a message goes no further.
pub(super) struct Refusal {
    text: String,
    /// The `nextCursor` of a refused page, by which the client still gets the later ones.
    cursor: Option<String>,
}

impl Refusal {
    pub(super) fn new(reasons: &[String], cursor: Option<String>) -> Self {
        Self {
            text: format!("atrx refused this message.\n{}", reasons.join("\n")),
            cursor,
        }
    }

    /// The answer to a client's request. A model sees a tool's error but not the protocol's, and a
    /// client that fails to list one thing may give the server up. Any other result would be taken
    /// for the server's own, so the rest get an error.
    pub(super) fn of_method(&self, id: &str, method: &str) -> String {
        if [CALL_TOOL, "tasks/result"].contains(&method) {
            let content = json!([{"type": "text", "text": self.text}]);
            let result = json!({"resultType": "complete", "content": content, "isError": true});
            return answer(id, "result", &result);
        }
        let Some(&(_, items)) = LISTS.iter().find(|(list, _)| *list == method) else {
            return self.error(id);
        };
        let mut result = json!({
            "resultType": "complete",
            items: [],
            "ttlMs": 0,
            "cacheScope": "private",
            "_meta": {"atrx/refusal": self.text},
        });
        if let Some(cursor) = &self.cursor {
            result["nextCursor"] = cursor.as_str().into();
        }
        answer(id, "result", &result)
    }

    pub(super) fn error(&self, id: &str) -> String {
        let error = json!({"code": INVALID_REQUEST, "message": self.text});
        answer(id, "error", &error)
    }
}

/// `id` is JSON already.
fn answer(id: &str, key: &str, body: &Value) -> String {
    format!(r#"{{"jsonrpc":"2.0","id":{id},"{key}":{body}}}"#)
}
