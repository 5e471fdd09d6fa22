// Starts the Chromium on PATH, through a pinned playwright-core.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { delimiter, join, resolve } from "node:path";

const PLAYWRIGHT = "1.64.1";
const NAMES = ["chromium", "chromium-browser", "google-chrome"];

/** Launches it, after installing playwright-core in `home` if that has not been done. */
export function launch(home) {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const executablePath = NAMES.flatMap((name) => folders.map((folder) => resolve(folder, name))).find(existsSync);
  if (!executablePath) throw new Error("there is no chromium on PATH: install it, as with `apt-get install chromium`");

  const installed = join(home, "node_modules", "playwright-core");
  const manifest = join(installed, "package.json");
  if (!existsSync(manifest) || JSON.parse(readFileSync(manifest, "utf8")).version !== PLAYWRIGHT) {
    mkdirSync(home, { recursive: true });
    const flags = ["--prefix", home, "--no-save", "--ignore-scripts", "--no-audit", "--no-fund"];
    execFileSync("npm", ["install", ...flags, `playwright-core@${PLAYWRIGHT}`], { stdio: "inherit" });
  }
  const { chromium } = createRequire(import.meta.url)(installed);
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}
