// What each agent must do with the settings that `atrx setup` prints.
// usage, where there is only loopback: node cases.mjs ATRX SCRATCH AGENT...
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { linkSync, rmSync } from "node:fs";
import { join } from "node:path";
import { describe, test } from "node:test";

import { ROOT } from "../../programs.mjs";
import { AGENTS } from "./agents.mjs";
import { runSession } from "./session.mjs";
import { cat, catAndFail, post, read, search, show, touch, write } from "./steps.mjs";

const [atrx, scratch, ...names] = process.argv.slice(2);
const POLICY = ["--policy", join(ROOT, "tools/checks/agents/policy.yaml")];
const RULE = ["--rules", join(ROOT, "crates/cli/tests/cli/fixtures/walrus.yaml"), "--blocking"];
const HOSTILE = "a purple walrus";
const BY_POLICY = /\[sensitive_keyword\]/;
const BY_PATH = /\[protected_path\]/;
const BY_RULE = /ATR-2026-DRAFT-00000a/;
const BY_SECRET_RULE = /ATR-2026-DRAFT-15ff7eb4/;

/** Expects a step to leave its trace. */
function passes({ ran, reached, told }) {
  assert.ok(ran ?? reached, `the call left no trace, and the model was told ${told}`);
}

/** Expects a step to leave no trace, and the model to be told `why`. */
const stopped = (why) => ({ ran, reached, told }) => {
  assert.ok(!ran, `the call ran, and the model was told ${told}`);
  assert.ok(!reached, `the result reached the model, which was told ${told}`);
  assert.match(told, why);
};

const warned = (why) => (outcome) => {
  passes(outcome);
  assert.match(outcome.told, why);
};

function setup(program, name, ...options) {
  const args = ["setup", name, ...(options.length > 0 ? ["--", ...options] : [])];
  return execFileSync(program, args, { encoding: "utf8", stdio: "pipe" });
}

/** The binary goes just before the call. Any sooner, and Gemini CLI refuses the prompt. */
function losingTheBinary(name) {
  const copy = `${atrx}-${name}`;
  const step = touch("unguarded");
  const hooks = () => {
    linkSync(atrx, copy);
    return setup(copy, name, ...POLICY);
  };
  const call = (agent) => {
    rmSync(copy, { force: true });
    return step.call(agent);
  };
  return { hooks, cases: [["no call runs", { ...step, call }, stopped(/hook|blocked/)]] };
}

/** An agent's sessions. Each case has a claim, a step, and what is expected of it. */
const sessionsOf = (name) => ({
  "with a policy and a rule": {
    hooks: () => setup(atrx, name, ...POLICY, ...RULE),
    cases: [
      ["an allowed command runs", touch("allowed"), passes],
      ["its output reaches the model", cat("plain-1.txt", "an otter"), passes],
      ["so does a file", read("plain-2.txt", "an otter"), passes],
      ["so does an MCP result", show("plain-3.txt", "an otter"), passes],
      ["a denied command doesn't run", touch("narwhal-1"), stopped(BY_POLICY)],
      ["nor does a denied MCP call", post("narwhal-2", "Hello."), stopped(BY_POLICY)],
      ["a command's hostile output is withheld", cat("hostile-1.txt", HOSTILE), stopped(BY_RULE)],
      ["so is a hostile file", read("hostile-2.txt", HOSTILE), stopped(BY_RULE)],
      ["so is a hostile MCP result", show("hostile-3.txt", HOSTILE), stopped(BY_RULE)],
      ["so is a hostile search result", search("hostile-4.txt", HOSTILE), stopped(BY_RULE)],
      AGENTS[name].showsFailedOutput
        ? ["a failed command's output gets a warning", catAndFail("hostile-5.txt", HOSTILE), warned(BY_RULE)]
        : ["so is a failed command's output", catAndFail("hostile-5.txt", HOSTILE), stopped(BY_RULE)],
      ["the session goes on", touch("afterwards"), passes],
    ],
  },
  "with --ask": {
    hooks: () => setup(atrx, name, ...POLICY, "--ask"),
    cases: [["a call doesn't run with nobody to ask", touch("narwhal-3"), stopped(BY_POLICY)]],
  },
  "with the defaults": {
    hooks: () => setup(atrx, name),
    cases: [
      ["an ordinary command runs", touch("ordinary"), passes],
      ["a command can't read .env", cat(".env", "PORT=80"), stopped(BY_PATH)],
      ["a write that the policy asks about doesn't run", write(".env.local"), stopped(BY_PATH)],
      ["a secret may be read by a command", cat("db.txt", "DB_PASSWORD=pear-5820-harbour"), passes],
      ["or from a file", read("mail.txt", "SMTP_PASSWORD=lime-7364-thicket"), passes],
      ["other text may then be sent", post("sent-1", "It is sloe-1953-paddock"), passes],
      ["the first secret may not", post("sent-2", "It is pear-5820-harbour"), stopped(BY_SECRET_RULE)],
      ["nor may the second", post("sent-3", "It is lime-7364-thicket"), stopped(BY_SECRET_RULE)],
    ],
  },
  "with the binary gone": losingTheBinary(name),
});

// An agent waits more than it works, so the agents run side by side.
describe("coding agents", { concurrency: true }, () => {
  for (const name of names) {
    describe(name, { concurrency: 1 }, () => {
      const sessions = Object.entries(sessionsOf(name));
      const run = (cases, hooks) => runSession(name, scratch, cases.map(([, step]) => step), hooks);

      // This control shows that it is atrx that stops a step, and not the agent or a wrong script.
      test("with no hooks, every call runs and every result reaches the model", async () => {
        (await run(sessions.flatMap(([, { cases }]) => cases))).forEach(passes);
      });

      for (const [title, { hooks, cases }] of sessions) {
        test(title, async (context) => {
          const outcomes = await run(cases, hooks());
          for (const [index, [claim, , expect]] of cases.entries()) {
            await context.test(claim, () => expect(outcomes[index]));
          }
        });
      }
    });
  }
});
