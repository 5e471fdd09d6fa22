// Claude Code.
export * as api from "../models/messages.mjs";

export const release = { npm: "@anthropic-ai/claude-code", version: "2.1.358", script: "cli-wrapper.cjs" };
export const hooksFile = "project/.claude/settings.json";

/** No reply to `PostToolUseFailure` replaces the output of a command that failed. */
export const showsFailedOutput = true;

const TOOLS = "Bash,Read,Grep,mcp__notes";

export const launch = ({ task, url, notes }) => ({
  args: ["-p", task, "--allowedTools", TOOLS, "--mcp-config", JSON.stringify({ mcpServers: { notes } })],
  env: { ANTHROPIC_BASE_URL: url, ANTHROPIC_API_KEY: "none", CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1" },
});

export const shell = (command) => ({ name: "Bash", input: { command } });
export const read = (path) => ({ name: "Read", input: { file_path: path } });
export const search = (pattern, glob) => ({ name: "Grep", input: { pattern, glob, output_mode: "content" } });
export const notes = (tool, input) => ({ name: `mcp__notes__${tool}`, input });
