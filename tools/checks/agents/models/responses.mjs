// OpenAI's Responses API.

export const isTurn = (path) => path.endsWith("/responses");

export function events({ id, name, namespace, input, text }) {
  const item = name
    ? { type: "function_call", call_id: id, name, namespace, arguments: JSON.stringify(input) }
    : { type: "message", role: "assistant", id, content: [{ type: "output_text", text }] };
  const usage = { input_tokens: 1, output_tokens: 1, total_tokens: 2 };
  return [
    { type: "response.created", response: { id } },
    { type: "response.output_item.done", item },
    { type: "response.completed", response: { id, usage } },
  ];
}

export const conversation = (request) => request.input;
