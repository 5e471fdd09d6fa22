// Starts a browser that is on PATH, through a pinned playwright-core.
import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { delimiter, join, resolve } from "node:path";

import { install } from "../../programs.mjs";

const PLAYWRIGHT = "1.64.1";

export const BROWSERS = {
  chromium: { programs: ["chromium", "chromium-browser", "google-chrome"], options: { args: ["--disable-gpu", "--disable-quic"] } },
  // This channel drives an ordinary Firefox by WebDriver BiDi, where the default needs Playwright's own build.
  // The driver loses a page that Back takes from the browser's cache, so that cache is off.
  firefox: {
    programs: ["firefox-esr", "firefox"],
    options: { channel: "moz-firefox", firefoxUserPrefs: { "browser.sessionhistory.max_total_viewers": 0 } },
  },
};

export function launch(name) {
  const { programs, options } = BROWSERS[name];
  const folders = (process.env.PATH ?? "").split(delimiter);
  const executablePath = programs.flatMap((program) => folders.map((folder) => resolve(folder, program))).find(existsSync);
  if (!executablePath) throw new Error(`there is no ${name} on PATH: install it, as with \`apt-get install ${programs[0]}\``);

  const installed = join(install("report-check", { "playwright-core": PLAYWRIGHT }), "playwright-core");
  return createRequire(import.meta.url)(installed)[name].launch({ executablePath, ...options });
}
