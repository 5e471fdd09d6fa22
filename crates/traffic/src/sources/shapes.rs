//! The sources that are only a matter of keys. To add one, add its rows, and a sample to
//! `logs/tests/samples`.

use super::shape::{Shape, When};

const ANY: Shape = Shape::BLANK;

/// What a client hands to a hook.
const HOOK: Shape = Shape {
    id: &["tool_use_id"],
    name: &["tool_name"],
    arguments: &["tool_input", "command"],
    result: &[
        "tool_response",
        "tool_result",
        "tool_output",
        "result_json",
        "output",
        "error",
        "error_message",
    ],
    user_text: &["prompt", "custom_instructions"],
    model_text: &["last_assistant_message", "text"],
    event: Some("hook_event_name"),
    ..ANY
};

/// A call in a turn's list of them.
const LISTED_CALL: Shape = Shape {
    id: &["id", "toolCallId"],
    name: &["name"],
    arguments: &["args", "arguments", "input", "parameters"],
    result: &["result", "resultDisplay", "output"],
    captions: &["displayName", "description"],
    ..ANY
};

/// The first row that fits an object reads it.
#[rustfmt::skip]
pub(super) const SHAPES: &[Shape] = &[
    // Hooks of Claude Code, Cursor and Copilot CLI
    Shape { when: When::has(&["hook_event_name"]), ..HOOK },
    Shape { when: When::has(&["tool_name", "tool_input"]), ..HOOK },
    Shape { when: When::has(&["tool_name", "tool_response"]), ..HOOK },
    Shape { when: When::has(&["toolName", "toolArgs"]), name: &["toolName"], arguments: &["toolArgs"], result: &["toolResult", "error"], has_own_ids: true, ..ANY },

    // Claude Code, which notes a call as it starts
    Shape { when: When::is(&["call-started"], &["toolUseId"]), id: &["toolUseId"], name: &["name"], arguments: &["input"], event: Some("type"), ..ANY },

    // OpenAI chat, and the many that copy it
    Shape { when: When::has(&["function.arguments"]), id: &["id"], name: &["function.name"], arguments: &["function.arguments"], ..ANY },
    Shape { when: When::has(&["custom.input"]), id: &["id"], name: &["custom.name"], arguments: &["custom.input"], ..ANY },
    Shape {
        when: When::is(&["tool", "function"], &["content"]),
        id: &["tool_call_id", "toolCallId"], name: &["name", "tool_name"], result: &["content"], ..ANY
    },

    // OpenAI Responses. The items that Codex writes too are read with its rollouts.
    Shape {
        when: When::is(&["mcp_call", "mcp_approval_request"], &[]),
        id: &["id"], name: &["name"], server: &["server_label"], arguments: &["arguments"], result: &["output", "error"], ..ANY
    },
    Shape {
        when: When::is(&["file_search_call", "code_interpreter_call", "shell_call", "apply_patch_call", "computer_call"], &[]),
        id: &["call_id", "id"], name: &["type"],
        arguments: &["queries", "code", "action", "actions", "operation"], result: &["results", "outputs"], ..ANY
    },
    Shape {
        when: When::is(&["shell_call_output", "apply_patch_call_output", "computer_call_output"], &[]),
        id: &["call_id"], result: &["output"], ..ANY
    },

    // Bedrock Converse
    Shape { when: When::under(&["toolUse"], &["input"]), id: &["toolUseId"], name: &["name"], arguments: &["input"], ..ANY },
    Shape { when: When::under(&["toolResult"], &["toolUseId"]), id: &["toolUseId"], result: &["content"], ..ANY },

    // The Gemini API and Qwen Code, and OpenAI's older calls
    Shape { when: When::under(&["functionCall", "function_call"], &["name"]), id: &["id"], name: &["name"], arguments: &["args", "arguments"], ..ANY },
    Shape { when: When::under(&["functionResponse", "function_response"], &[]), id: &["id"], name: &["name"], result: &["response", "parts"], ..ANY },
    Shape { when: When::under(&["executableCode", "executable_code"], &["code"]), arguments: &["code"], ..ANY },
    Shape { when: When::under(&["codeExecutionResult", "code_execution_result"], &[]), result: &["output"], ..ANY },

    // Gemini CLI, whose list of calls is also LangChain's and Copilot CLI's
    Shape { when: When::has(&["sessionId", "projectHash"]), session: &["sessionId"], ..ANY },
    Shape { when: When::is(&["init"], &["session_id", "model"]), session: &["session_id"], ..ANY },
    // With its result it is the tool's own record, which the model's next turn repeats.
    Shape { when: When::under(&["toolCalls"], &["id", "name", "result"]), has_own_ids: true, ..LISTED_CALL },
    Shape { when: When::under(&["toolCalls", "tool_calls", "toolRequests"], &["name"]), ..LISTED_CALL },
    Shape {
        when: When::is(&["tool_use", "tool_result"], &["tool_id"]),
        id: &["tool_id"], name: &["tool_name"], arguments: &["parameters"], result: &["output", "error"], event: Some("type"), ..ANY
    },

    // Copilot CLI
    Shape { when: When::is(&["session.start"], &["data.sessionId"]), session: &["data.sessionId"], ..ANY },
    Shape {
        when: When::is(&["tool.execution_start", "tool.execution_complete", "tool.user_requested"], &["data"]),
        id: &["data.toolCallId"], name: &["data.toolName"], server: &["data.mcpServerName"],
        arguments: &["data.arguments"], result: &["data.result", "data.error"], ..ANY
    },

    // opencode
    Shape {
        when: When::is(&["tool"], &["state"]),
        id: &["callID"], name: &["tool"], arguments: &["state.input"], result: &["state.output", "state.error"], ..ANY
    },

    // Goose
    Shape {
        when: When::is(&["toolRequest", "frontendToolRequest"], &["toolCall"]),
        id: &["id"], name: &["toolCall.value.name"], arguments: &["toolCall.value.arguments"], result: &["toolCall.error"], ..ANY
    },
    Shape { when: When::is(&["toolResponse"], &["toolResult"]), id: &["id"], result: &["toolResult.value", "toolResult.error"], ..ANY },

    // pi and OpenClaw
    Shape { when: When::is(&["session"], &["id", "cwd"]), session: &["id"], ..ANY },
    Shape { when: When::is(&["toolCall"], &["name"]), id: &["id"], name: &["name"], arguments: &["arguments"], ..ANY },
    Shape { when: When::is(&["toolResult"], &["content"]), id: &["toolCallId"], name: &["toolName"], result: &["content", "details"], ..ANY },
    Shape { when: When::is(&["bashExecution"], &["command"]), name: &["role"], arguments: &["command"], result: &["output"], ..ANY },

    // The AI SDK
    Shape {
        when: When::is(&["tool-call", "tool-result"], &["toolName"]),
        id: &["toolCallId"], name: &["toolName"], arguments: &["input", "args"], result: &["output", "result"], ..ANY
    },

    // Kimi Code, and the older Kimi CLI
    Shape { when: When::is(&["tool.call"], &["name"]), id: &["toolCallId"], name: &["name"], arguments: &["args"], captions: &["description"], ..ANY },
    Shape { when: When::is(&["tool.result"], &["result"]), id: &["toolCallId"], result: &["result"], ..ANY },
    Shape { when: When::is(&["turn.prompt", "turn.steer"], &["input"]), user_text: &["input"], ..ANY },
    Shape { when: When::is(&["content.part"], &["part"]), model_text: &["part.text", "part.think"], ..ANY },
    Shape { when: When::has(&["tool_call_id", "return_value"]), id: &["tool_call_id"], result: &["return_value.output", "return_value.message"], ..ANY },
    Shape { when: When::is(&["ContentPart"], &["payload"]), model_text: &["payload.text", "payload.think"], ..ANY },

    // Grok CLI
    Shape { when: When::is(&["tool_result"], &["tool_call_id"]), id: &["tool_call_id"], result: &["content"], ..ANY },
    Shape { when: When::is(&["backend_tool_call"], &["kind.action"]), id: &["kind.id"], name: &["kind.tool_type"], arguments: &["kind.action"], ..ANY },

    // Droid
    Shape { when: When::is(&["tool_call"], &["toolName"]), id: &["toolCallId", "id"], name: &["toolName"], arguments: &["parameters"], ..ANY },
    Shape { when: When::is(&["tool_result"], &["id"]), id: &["toolCallId", "id"], result: &["value", "error"], ..ANY },

    // ATIF, the Agent Trajectory Interchange Format
    Shape { when: When::has(&["tool_call_id", "function_name"]), id: &["tool_call_id"], name: &["function_name"], arguments: &["arguments"], ..ANY },
    Shape { when: When::under(&["observation.results"], &["content"]), id: &["source_call_id"], result: &["content"], ..ANY },

    // Langfuse
    Shape {
        when: When::is(&["TOOL", "RETRIEVER"], &["name"]),
        id: &["id"], name: &["name"], time: &["startTime", "start_time"], arguments: &["input"], result: &["output", "statusMessage"],
        has_own_ids: true, ..ANY
    },
];
