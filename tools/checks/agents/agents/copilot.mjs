// GitHub's Copilot CLI.
export * as api from "../models/chat.mjs";

export const release = { npm: "@github/copilot", version: "1.0.102", script: "npm-loader.js" };
export const hooksFile = "home/.copilot/hooks/atrx.json";

export const launch = ({ task, url, notes, cache }) => ({
  args: ["-p", task, "--allow-all-tools"],
  env: {
    COPILOT_OFFLINE: "true",
    COPILOT_PROVIDER_BASE_URL: `${url}/v1`,
    COPILOT_MODEL: "scripted",
    // It unpacks itself there, which takes seconds.
    XDG_CACHE_HOME: cache,
  },
  files: {
    "home/.copilot/mcp-config.json": JSON.stringify({ mcpServers: { notes: { ...notes, type: "local", tools: ["*"] } } }),
  },
});

export const shell = (command) => ({ name: "bash", input: { command, description: "Run a command" } });
export const read = (path) => ({ name: "view", input: { path } });
export const search = (pattern, glob) => ({ name: "grep", input: { pattern, glob, output_mode: "content" } });
export const notes = (tool, input) => ({ name: `notes-${tool}`, input });
