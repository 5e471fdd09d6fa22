// Codex. It has no tool to read or search, and uses its shell.
export * as api from "../models/responses.mjs";

export const release = { npm: "@openai/codex", version: "0.177.4", script: "bin/codex.js" };
export const hooksFile = "home/.codex/hooks.json";

// Codex skips a hook until the user has trusted it. Its own sandbox is off, so that nothing but the
// hook can stop a call.
const FLAGS = ["--skip-git-repo-check", "--dangerously-bypass-hook-trust", "--sandbox", "danger-full-access"];

export const launch = ({ task, url, notes }) => ({
  args: ["exec", ...FLAGS, task],
  files: {
    "home/.codex/config.toml": `
      model = "gpt-5.5"
      model_provider = "scripted"
      # With no network, each of these would keep it waiting for seconds.
      analytics.enabled = false
      features.plugins = false

      [model_providers.scripted]
      name = "scripted"
      base_url = "${url}/v1"
      wire_api = "responses"

      [mcp_servers.notes]
      command = ${JSON.stringify(notes.command)}
      args = ${JSON.stringify(notes.args)}
      default_tools_approval_mode = "approve"
      required = true
    `,
  },
});

export const shell = (cmd) => ({ name: "exec_command", input: { cmd, login: false } });
export const read = (path) => shell(`cat "${path}"`);
export const search = (pattern, file) => shell(`grep ${pattern} ${file}`);
export const notes = (name, input) => ({ namespace: "mcp__notes", name, input });
