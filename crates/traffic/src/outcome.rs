//! Whether a message answers a call, and whether the log marks that call as failed.

use atrx_engine::EventKind;

use crate::json::Value;
use crate::message::{Body, Message, Role};

impl Message<'_> {
    /// Whether it answers a request.
    pub fn is_answer(&self) -> bool {
        let is_result = |body: &Body<'_>| matches!(body, Body::Event(it) if it.kind() == EventKind::ToolResponse);
        self.role == Role::Response || self.parts.iter().any(|part| is_result(&part.body))
    }

    /// Whether an answer is marked as a failure, in its payload or in any object round that.
    pub fn has_failed(&self) -> bool {
        let payload = self.parts.first().map_or(self.value, |part| part.at);
        self.context.has_failed || self.value.way_to(payload).any(marks_failure)
    }
}

pub(crate) fn marks_failure(object: Value<'_>) -> bool {
    object.members().any(|(key, value)| match &*key {
        "isError" | "is_error" => value.raw() == "true",
        "success" => value.raw() == "false",
        "error" | "Err" => !matches!(value.raw(), "" | "null" | "false" | "{}"),
        "exit_code" | "exitCode" => value.as_f64().is_some_and(|code| code != 0.0),
        // The number is OpenTelemetry's.
        "status" | "status_code" | "level" | "resultType" | "type" => {
            let word = value
                .label(&["code", "status_code"])
                .or(value.as_label())
                .unwrap_or_default();
            let words = [
                "error",
                "failed",
                "failure",
                "error-text",
                "error-json",
                "status_code_error",
                "2",
            ];
            words.iter().any(|known| word.eq_ignore_ascii_case(known))
                && (word != "2" || value.is_object())
        }
        "hook_event_name" => value.raw().ends_with("Failure"),
        _ => false,
    })
}
