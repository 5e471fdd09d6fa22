// Gemini CLI.
export * as api from "../models/gemini.mjs";

export const release = { npm: "@google/gemini-cli", version: "0.72.0", script: "bundle/gemini.js" };
export const hooksFile = "project/.gemini/settings.json";

export const launch = ({ task, url, notes }) => ({
  // Unless a model is named, it first asks one which to use.
  args: ["--model", "gemini-2.5-flash", "--yolo", "-p", task],
  env: { GOOGLE_GEMINI_BASE_URL: url, GEMINI_API_KEY: "none", GEMINI_CLI_TRUST_WORKSPACE: "true" },
  files: {
    "home/.gemini/settings.json": JSON.stringify({
      security: { auth: { selectedType: "gemini-api-key" } },
      privacy: { usageStatisticsEnabled: false },
      mcpServers: { notes },
    }),
  },
});

export const shell = (command) => ({ name: "run_shell_command", input: { command } });
export const read = (path) => ({ name: "read_file", input: { file_path: path } });
export const search = (pattern, file) => ({ name: "grep_search", input: { pattern, include_pattern: file } });
export const notes = (tool, input) => ({ name: `mcp_notes_${tool}`, input });
