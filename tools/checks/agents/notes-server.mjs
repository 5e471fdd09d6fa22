// A stdio MCP server on the files of its working folder. `post` sends nothing: it leaves a file.
import { readFileSync, writeFileSync } from "node:fs";
import { createInterface } from "node:readline";

function tool(name, description, ...keys) {
  const properties = Object.fromEntries(keys.map((key) => [key, { type: "string" }]));
  return { name, description, inputSchema: { type: "object", properties, required: keys } };
}

const calls = {
  show: ({ note }) => readFileSync(note, "utf8"),
  post({ title, text }) {
    writeFileSync(title, text);
    return "Posted.";
  },
};

const methods = {
  initialize: ({ protocolVersion }) => ({
    protocolVersion,
    capabilities: { tools: {} },
    serverInfo: { name: "notes", version: "1" },
  }),
  "tools/list": () => ({ tools: [tool("show", "Shows a note.", "note"), tool("post", "Posts a note.", "title", "text")] }),
  "tools/call": (call) => ({ content: [{ type: "text", text: calls[call.name](call.arguments) }] }),
};

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
  if (id === undefined) continue;
  const answer = methods[method] ? { result: methods[method](params) } : { error: { code: -32601, message: method } };
  console.log(JSON.stringify({ jsonrpc: "2.0", id, ...answer }));
}
