// The pinned reference engine, used as a library.
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { ROOT, install } from "../../programs.mjs";

const NAME = "agent-threat-rules";
export const VERSION = "4.0.0";
const PACKAGE = join(ROOT, "target", "reference", "node_modules", NAME);
export const COMMAND = join(PACKAGE, "dist", "cli.js");
export const OFFICIAL_PACK = join(PACKAGE, "rules");

/** Installs the reference unless the pinned version is there, and imports it. */
export async function importReference() {
  install("reference", { [NAME]: VERSION });
  return import(pathToFileURL(join(PACKAGE, "dist", "index.js")));
}

/** The rules in a file or folder. Read one by one, because the reference's own walk skips a broken file. */
export function loadRules(reference, path) {
  const files = statSync(path).isDirectory()
    ? readdirSync(path, { recursive: true }).filter((name) => /\.ya?ml$/.test(name)).sort().map((name) => join(path, name))
    : [path];
  return files.map((file) => {
    try {
      const rule = reference.loadRuleFile(file);
      if (!rule.tags || !rule.agent_source) throw new Error("it needs `tags` and `agent_source`");
      return rule;
    } catch (error) {
      throw new Error(`the reference can't run ${file}: ${error.message}`);
    }
  });
}

/** A reference engine that holds exactly the given rules. */
export class Judge {
  #engine;

  constructor(reference, rules) {
    // Its `loadRules` would add the official pack, and with no lane it reads one from the environment.
    this.#engine = new reference.ATREngine({ lane: "hunt" });
    for (const rule of rules) this.#engine.addRule(rule);
  }

  /** The ids of the rules that fire on any of `events` or on any of the skill `documents`. */
  firing({ events, documents }) {
    const matches = events.flatMap((event) => this.#engine.evaluate(event));
    for (const document of documents) {
      matches.push(...this.#engine.scanSkill(document));
      // After five base64 runs its search keeps its place for the next document; an empty one resets it.
      this.#engine.scanSkill("");
    }
    return new Set(matches.map((match) => match.rule.id));
  }
}
