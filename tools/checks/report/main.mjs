// Reports on the starter pack beside a rule full of markup, and on scans, and uses the pages as a reader would.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { parseArgs } from "node:util";

import { ROOT } from "../../programs.mjs";
import { BROWSERS, launch } from "./browsers.mjs";
import { compareCounts } from "./counts.mjs";
import { findAndReturn, writePack } from "./finding.mjs";
import { TEAM, writeFlood, writeMarkup, writeMonth } from "./logs.mjs";
import { reviewFlood, reviewMarkup, reviewMonth, reviewTeam } from "./scan.mjs";
import { serve } from "./serve.mjs";
import { watch } from "./watch.mjs";

const FIXTURES = ["walrus", "seal", "markup"].map((name) => join(ROOT, `crates/cli/tests/cli/fixtures/${name}.yaml`));
const USAGE = `usage: tools/check-report [--atrx FILE] [--browser chromium|firefox]... [--screenshots DIR]
                          [--rules PACK] [--log FILE]... [--seed N]

--rules is the pack to report on. Each --log is scanned with it and the built-in pack, for the comparison of counts.`;
const SCREENS = {
  wide: { viewport: { width: 1280, height: 900 }, colorScheme: "light" },
  narrow: { viewport: { width: 360, height: 740 }, colorScheme: "dark" },
};

export async function main(args) {
  const text = { type: "string" };
  const texts = { ...text, multiple: true };
  const options = { atrx: text, rules: text, log: texts, seed: text, browser: texts, screenshots: text };
  const { values } = parseArgs({ args, options: { ...options, help: { type: "boolean", short: "h" } } });
  const browsers = values.browser ?? ["chromium"];
  if (values.help) return console.log(USAGE);
  if (!browsers.every((name) => name in BROWSERS)) throw new Error(USAGE);

  const folder = mkdtempSync(join(tmpdir(), "atrx-report-"));
  try {
    const scans = writePages(folder, values);
    const roots = { disk: `${pathToFileURL(folder)}/`, served: await serve(folder) };
    let seed = Number(values.seed ?? 1);
    for (const name of browsers) {
      const browser = await launch(name);
      try {
        // A wide screen reads from disk and a narrow one from a server. The counts are compared on both.
        for (const [screen, root] of [["wide", roots.disk], ["narrow", roots.served]]) {
          const screenshot = values.screenshots && ((view) => join(values.screenshots, `${view}-${screen}-${name}.png`));
          await usePages(browser, SCREENS[screen], root, folder, scans, screenshot);
          const { page, inspect } = await watch(browser, SCREENS.wide, root);
          await page.goto(`${root}counted.html`);
          await compareCounts(page, scans.counted(""), seed++, scans.counted);
          await inspect();
          await page.context().close();
        }
        if (name === "chromium") await readWithoutPolicy(browser, roots.disk, folder, scans);
      } finally {
        await browser.close();
      }
      console.log(`In ${name}, search, filters and links work, a scan's counts are those of its JSON Lines, and the pages hold only text.`);
    }
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

/** Returns, for each scan, a function that gives its findings with some lines as the settings. */
function writePages(folder, { atrx, rules, log }) {
  const cargo = ["cargo", "run", "--quiet", "--manifest-path", join(ROOT, "Cargo.toml"), "--package", "atrx", "--"];
  const [program, ...before] = atrx ? [resolve(atrx)] : cargo;
  const run = (...args) => execFileSync(program, [...before, ...args], { cwd: folder, encoding: "utf8", stdio: "pipe", maxBuffer: 2 ** 30 });
  const pack = resolve(rules ?? join(ROOT, "rules"));
  run("report", pack, ...FIXTURES, "--output", ".");
  mkdirSync(join(folder, "animals"));
  writePack(join(folder, "animals"));
  run("report", join(folder, "animals"), "--output", "long");

  const month = ["month-a.jsonl", "month[b].jsonl"];
  writeMonth(month.map((name) => join(folder, name)), join(ROOT, TEAM));
  writeMarkup(join(folder, "markup.jsonl"));
  writeFlood(join(folder, "flood.jsonl"));
  const counted = log ? [...log.map((file) => resolve(file)), ...(rules ? ["--rules", pack] : [])] : month;
  const inputs = { team: [join(ROOT, TEAM)], month, counted, markup: ["markup.jsonl"], flood: ["flood.jsonl"] };
  const scans = {};
  for (const [name, args] of Object.entries(inputs)) {
    const scan = (...more) => run("scan", ...args, "--rules", "builtin", ...more);
    scan("--no-config", "--format", "html", "--output", `${name}.html`);
    scans[name] = (settings) => {
      writeFileSync(join(folder, "settings.toml"), settings);
      return scan("--config", "settings.toml", "--format", "jsonl").trim().split("\n").slice(0, -1).map(JSON.parse);
    };
  }
  return scans;
}

async function usePages(browser, screen, root, folder, scans, screenshot) {
  const { page, inspect, picture } = await watch(browser, screen, root);
  const look = async (view) => {
    await inspect();
    if (screenshot) await picture(screenshot(view));
  };
  const inNewPage = async (address, use) => {
    const other = await watch(browser, screen, root);
    await other.page.goto(address);
    await use(other.page);
    await other.inspect();
    await other.page.context().close();
    await page.bringToFront();
  };
  // A server gives the index for its folder's own address.
  const index = root.startsWith("file:") ? "index.html" : "";
  await page.goto(root + index);
  await browse(page, readdirSync(join(folder, "pages")).length, look);
  await page.goto(`${root}long/${index}`);
  await findAndReturn(page, folder, inNewPage, look);
  await page.goto(`${root}team.html`);
  await reviewTeam(page, look);
  await page.goto(`${root}month.html`);
  await reviewMonth(page, inNewPage, look);
  await page.goto(`${root}markup.html`);
  await reviewMarkup(page, scans.markup, look);
  await page.goto(`${root}flood.html`);
  await reviewFlood(page, look);
  await page.context().close();
}

/** With the security policy off, the escaping has to hold alone. */
async function readWithoutPolicy(browser, root, folder, scans) {
  const { page, inspect } = await watch(browser, { ...SCREENS.narrow, bypassCSP: true }, root);
  for (const name of ["index.html", ...readdirSync(join(folder, "pages")).map((name) => `pages/${name}`)]) {
    await page.goto(root + name);
    await inspect();
  }
  await page.goto(`${root}markup.html`);
  await reviewMarkup(page, scans.markup, inspect);
}

async function browse(page, total, look) {
  const rows = page.locator("tbody tr:not([hidden])");
  const find = async (words) => {
    await page.getByRole("searchbox").fill(words);
    return rows.count();
  };
  const follow = async (link) => {
    const address = await link.evaluate((element) => element.href);
    await link.click();
    await page.waitForURL(address);
  };
  await look("index");
  assert.equal(await rows.count(), total);
  assert.equal(await find("no-rule-says-this"), 0);
  assert.equal(await find("WALRUS cve-0000-0000"), 1);

  await follow(rows.getByRole("link"));
  assert.equal(await page.locator("h1").innerText(), "Purple walrus");
  assert.equal(await page.locator("#attacks mark").first().innerText(), "purple walrus");
  await look("rule");
  await follow(page.locator("#attacks .others a", { hasText: "<injected" }).first());
  assert.match(await page.locator("h1").innerText(), /<\/script><injected onclick=alert\(1\)>/);
  await look("markup");

  await page.goBack();
  await page.goBack();
  assert.equal(await rows.count(), 1, "Back returns to the search");
  await page.getByRole("button", { name: "Clear", exact: true }).click();
  assert.equal(await rows.count(), total);

  const bar = page.locator('button[data-chart="Categories"]', { hasText: "<injected" });
  if (!(await bar.isVisible())) await page.locator("#to-filters").click();
  await bar.click();
  assert.equal(await rows.count(), 1);
  assert.equal(await find("<img injected"), 1);
  assert.match(await page.getByRole("status").innerText(), /^1 of \d+ rules · Categories: .*<injected/);
  await look("filtered");
}
