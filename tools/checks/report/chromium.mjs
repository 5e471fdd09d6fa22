// Starts the Chromium on PATH, through a pinned playwright-core.
import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { delimiter, join, resolve } from "node:path";

import { install } from "../../programs.mjs";

const PLAYWRIGHT = "1.64.1";
const NAMES = ["chromium", "chromium-browser", "google-chrome"];

export function launch() {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const executablePath = NAMES.flatMap((name) => folders.map((folder) => resolve(folder, name))).find(existsSync);
  if (!executablePath) throw new Error("there is no chromium on PATH: install it, as with `apt-get install chromium`");

  const installed = join(install("report-check", { "playwright-core": PLAYWRIGHT }), "playwright-core");
  const { chromium } = createRequire(import.meta.url)(installed);
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}
