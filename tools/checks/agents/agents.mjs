// The agents, by the names that `atrx setup` takes. Each one's file gives:
// - `release`: its npm package, the pinned version, and the script there that starts it;
// - `api`: the model API that it speaks;
// - `hooksFile`: where the settings from `atrx setup` go;
// - `launch`: the arguments, environment and files of a headless run that approves every call;
// - `shell`, `read`, `search` and `notes`: the model's call to each of its tools.
import { join } from "node:path";

import { install } from "../../programs.mjs";
import * as claudeCode from "./agents/claude-code.mjs";
import * as codex from "./agents/codex.mjs";
import * as copilot from "./agents/copilot.mjs";
import * as gemini from "./agents/gemini.mjs";

export const AGENTS = { "claude-code": claudeCode, codex, copilot, gemini };

/** The script that starts an agent, which is installed on first use. */
export function programOf(name) {
  const { npm, version, script } = AGENTS[name].release;
  // An agent's native binary comes as an optional dependency.
  return join(install(join("agents", name), { [npm]: version }, { optional: true }), npm, script);
}
