// Anthropic's Messages API.

export const isTurn = (path, request) => /\/messages(\?|$)/.test(path) && request.tools?.length > 0;

export function events({ id, name, input, text }) {
  const usage = { input_tokens: 1, output_tokens: 1 };
  const [block, delta] = name
    ? [{ type: "tool_use", id, name, input: {} }, { type: "input_json_delta", partial_json: JSON.stringify(input) }]
    : [{ type: "text", text: "" }, { type: "text_delta", text }];
  const message = { id: `msg_${id}`, type: "message", role: "assistant", model: "scripted", content: [], usage };
  return [
    { type: "message_start", message },
    { type: "content_block_start", index: 0, content_block: block },
    { type: "content_block_delta", index: 0, delta },
    { type: "content_block_stop", index: 0 },
    { type: "message_delta", delta: { stop_reason: name ? "tool_use" : "end_turn" }, usage },
    { type: "message_stop" },
  ];
}

export const conversation = (request) => request.messages;
