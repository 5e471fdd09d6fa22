// Builds, installs and runs other programs.
import { spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("..", import.meta.url));

/** Runs a program to its end and returns its standard output. Throws unless its status is in `accept`. */
export function run(program, args, { accept = [0], ...settings } = {}) {
  const done = spawnSync(program, args, {
    cwd: ROOT,
    encoding: "utf8",
    maxBuffer: Infinity,
    stdio: ["pipe", "pipe", "inherit"],
    ...settings,
  });
  if (done.error) throw new Error(`could not run ${program}: ${done.error.message}`);
  if (!accept.includes(done.status)) {
    throw new Error(`${[program, ...args].join(" ")} ended with ${done.signal ?? `status ${done.status}`}`);
  }
  return done.stdout;
}

export function parseJsonLines(text) {
  return text.split("\n").filter(Boolean).map((line) => JSON.parse(line));
}

/** Builds one executable with cargo and returns its path, wherever the target folder is. */
export function build(...selection) {
  const messages = run("cargo", ["build", "--quiet", "--message-format=json-render-diagnostics", ...selection]);
  return parseJsonLines(messages).findLast((message) => message.executable).executable;
}

/** The binary at `path`, or with none a fresh release build. */
export function atrxAt(path) {
  return path ? resolve(path) : build("--release", "--package", "atrx", "--bin", "atrx");
}

/** Does `work` in a temporary folder, and returns its result. */
export function inEmptyFolder(work) {
  const folder = mkdtempSync(join(tmpdir(), "atrx-"));
  try {
    return work(folder);
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/** Installs npm packages at their `pins` under target/`name`, unless they are there. Returns that `node_modules`. */
export function install(name, pins, { optional = false } = {}) {
  const prefix = join(ROOT, "target", name);
  const modules = join(prefix, "node_modules");
  const isThere = ([pinned, version]) => {
    const manifest = join(modules, pinned, "package.json");
    return existsSync(manifest) && JSON.parse(readFileSync(manifest, "utf8")).version === version;
  };
  if (!Object.entries(pins).every(isThere)) {
    const packages = Object.entries(pins).map((pin) => pin.join("@"));
    console.error(`installing ${packages.join(" and ")} under ${prefix}`);
    const restraint = ["--ignore-scripts", "--no-audit", "--no-fund", "--save-exact"];
    if (!optional) restraint.push("--omit=optional");
    run("npm", ["install", "--prefix", prefix, ...restraint, ...packages]);
  }
  return modules;
}
