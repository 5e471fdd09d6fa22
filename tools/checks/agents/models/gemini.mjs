// Google's Gemini API.

export const isTurn = (path, request) => path.includes(":streamGenerateContent") && request.tools?.length > 0;

export function events({ name, input, text }) {
  const part = name ? { functionCall: { name, args: input } } : { text };
  return [{ candidates: [{ content: { role: "model", parts: [part] }, finishReason: "STOP" }] }];
}

export const conversation = (request) => request.contents;
