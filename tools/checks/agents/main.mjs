// Installs the chosen agents, and then runs their cases where there is no network.
import { copyFileSync, existsSync, mkdirSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";

import { atrxAt, inEmptyFolder } from "../../programs.mjs";
import { AGENTS, programOf } from "./agents.mjs";
import { isolated, requireNamespaces } from "./isolation.mjs";

const NAMES = Object.keys(AGENTS);
const USAGE = `usage: tools/check-agents [--atrx FILE] [${NAMES.join("|")}]...`;
const CASES = fileURLToPath(new URL("cases.mjs", import.meta.url));

export function main(args) {
  const options = { atrx: { type: "string" }, help: { type: "boolean", short: "h" } };
  const { values, positionals } = parseArgs({ args, options, allowPositionals: true });
  if (values.help) return console.log(USAGE);
  const names = positionals.length > 0 ? positionals : NAMES;
  const unknown = names.find((name) => !NAMES.includes(name));
  if (unknown !== undefined) throw new Error(`no agent is called '${unknown}'; choose from: ${NAMES.join(", ")}`);

  requireNamespaces();
  const built = atrxAt(values.atrx);
  if (!existsSync(built)) throw new Error(`${built} does not exist`);
  process.exitCode = inEmptyFolder((folder) => {
    // Agents give a hook's command to a shell, so the binary's path is one that needs quoting.
    const bin = join(folder, "Jo's tools");
    mkdirSync(bin);
    copyFileSync(built, join(bin, "atrx"));
    for (const name of names) programOf(name);
    const command = [process.execPath, "--test-reporter=spec", CASES, join(bin, "atrx"), realpathSync(folder)];
    return isolated([...command, ...names]).status ?? 1;
  });
}
