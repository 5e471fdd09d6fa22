// OpenAI's Chat Completions API.

export const isTurn = (path, request) => path.endsWith("/chat/completions") && request.tools?.length > 0;

export function events({ id, name, input, text }) {
  const call = { index: 0, id, type: "function", function: { name, arguments: JSON.stringify(input) } };
  const chunk = (delta, finish_reason) => ({
    id,
    object: "chat.completion.chunk",
    created: 0,
    model: "scripted",
    choices: [{ index: 0, delta, finish_reason }],
  });
  return [
    chunk({ role: "assistant", ...(name ? { tool_calls: [call] } : { content: text }) }, null),
    chunk({}, name ? "tool_calls" : "stop"),
  ];
}

export const conversation = (request) => request.messages;
