// A server on the official SDK. It gives the results in a JSON file, by cursor or else by method.
// usage: node tools/checks/proxy-server.mjs NODE_MODULES RESULTS
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";

const require = createRequire(join(process.argv[2], "here"));
const { Server } = require("@modelcontextprotocol/server");
const { serveStdio } = require("@modelcontextprotocol/server/stdio");

const { instructions, ...results } = JSON.parse(readFileSync(process.argv[3], "utf8"));
serveStdio(() => {
  const capabilities = { tools: {}, prompts: {}, resources: {} };
  const server = new Server({ name: "scripted", version: "1" }, { capabilities, instructions });
  for (const method of Object.keys(results).filter((key) => key.includes("/"))) {
    server.setRequestHandler(method, (request) => results[request.params?.cursor ?? method]);
  }
  return server;
});
