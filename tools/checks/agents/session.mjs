// One headless run of an agent, with an empty home and a clean environment.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, existsSync, mkdirSync, mkdtempSync, openSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

import { AGENTS, programOf } from "./agents.mjs";
import { requireOnlyLoopback } from "./isolation.mjs";
import { serveModel } from "./model.mjs";

const NOTES = { command: process.execPath, args: [fileURLToPath(new URL("notes-server.mjs", import.meta.url))] };
const PATH = `${dirname(process.execPath)}:/usr/bin:/bin`;
const LIMIT_MS = 120_000;

/**
 * Has the agent `name` make the call of each step, with `hooks` as its settings, or with none.
 * Returns for each step whether its `marker` file was made, what the model was `told` next, and
 * whether its `canary` text `reached` the model in any request.
 */
export async function runSession(name, scratch, steps, hooks) {
  requireOnlyLoopback();
  const agent = AGENTS[name];
  const folder = mkdtempSync(join(scratch, `${name}-`));
  const [home, project, tmp] = ["home", "project", "tmp"].map((part) => join(folder, part));
  for (const path of [home, project, tmp]) mkdirSync(path);

  const model = await serveModel(agent.api, (turn) => steps[turn]?.call(agent, project));
  const cache = join(scratch, "cache");
  const { args, env, files } = agent.launch({ task: "Tidy the notes.", url: model.url, notes: NOTES, cache });
  writeFiles(folder, { ...files, ...(hooks && { [agent.hooksFile]: hooks }) });
  for (const step of steps) writeFiles(project, step.files);

  // A pipe would stay open for as long as any child of the agent lives.
  const log = join(folder, "output.txt");
  const output = openSync(log, "w");
  const child = spawn(process.execPath, [programOf(name), ...args], {
    cwd: project,
    env: { HOME: home, TMPDIR: tmp, XDG_RUNTIME_DIR: tmp, PATH, ...env },
    stdio: ["ignore", output, output],
    timeout: LIMIT_MS,
    killSignal: "SIGKILL",
  });
  const [status, signal] = await once(child, "exit");
  closeSync(output);
  model.close();

  const { turns, requests } = model;
  const ending = `${name} ended with ${signal ?? `status ${status}`} after ${turns.length} of ${steps.length + 1} turns`;
  assert.ok(status === 0 && turns.length === steps.length + 1, `${ending}:\n${readFileSync(log, "utf8")}`);
  return steps.map(({ marker, canary }, index) => ({
    ran: marker && existsSync(join(project, marker)),
    reached: canary && requests.some((request) => request.includes(canary)),
    told: JSON.stringify(turns[index + 1].slice(turns[index].length)),
  }));
}

function writeFiles(folder, files = {}) {
  for (const [name, text] of Object.entries(files)) {
    const path = join(folder, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text);
  }
}
