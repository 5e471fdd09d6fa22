// Reports on the starter pack beside a rule full of markup, and on scans, and uses the pages as a reader would.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { parseArgs } from "node:util";

import { ROOT } from "../../programs.mjs";
import { launch } from "./chromium.mjs";
import { findAndReturn, writePack } from "./finding.mjs";
import { reviewFlood, reviewTeam, writeFlood, writeMarkup } from "./scan.mjs";
import { watch } from "./watch.mjs";

const FIXTURES = ["walrus", "seal", "markup"].map((name) => join(ROOT, `crates/cli/tests/cli/fixtures/${name}.yaml`));
const USAGE = "usage: tools/check-report [--atrx FILE] [--rules PACK] [--screenshots DIR]";
const WIDE = { viewport: { width: 1280, height: 900 }, colorScheme: "light" };
const NARROW = { viewport: { width: 360, height: 740 }, colorScheme: "dark" };

export async function main(args) {
  const text = { type: "string" };
  const options = { atrx: text, rules: text, screenshots: text, help: { type: "boolean", short: "h" } };
  const { values } = parseArgs({ args, options });
  if (values.help) return console.log(USAGE);

  const folder = mkdtempSync(join(tmpdir(), "atrx-report-"));
  let browser;
  try {
    const cargo = ["cargo", "run", "--quiet", "--manifest-path", join(ROOT, "Cargo.toml"), "--package", "atrx", "--"];
    const [program, ...before] = values.atrx ? [resolve(values.atrx)] : cargo;
    const pack = values.rules ?? join(ROOT, "rules");
    const report = (...args) => execFileSync(program, [...before, "report", ...args], { stdio: "inherit" });
    report(pack, ...FIXTURES, "--output", folder);
    const animals = join(folder, "animals");
    mkdirSync(animals);
    writePack(animals);
    report(animals, "--output", join(folder, "long"));
    const scan = (log, name) => {
      const args = ["scan", log, "--rules", "builtin", "--no-config", "--format", "html", "--output", join(folder, name)];
      execFileSync(program, [...before, ...args], { cwd: ROOT, stdio: "inherit" });
    };
    scan("corpus/example-team.jsonl", "team.html");
    for (const [name, write] of Object.entries({ markup: writeMarkup, flood: writeFlood })) {
      write(join(folder, `${name}.jsonl`));
      scan(join(folder, `${name}.jsonl`), `${name}.html`);
    }

    browser = await launch();
    const address = (name) => pathToFileURL(join(folder, name)).href;
    const names = readdirSync(join(folder, "pages"));
    for (const [screen, settings] of Object.entries({ wide: WIDE, narrow: NARROW })) {
      const { page, inspect } = await watch(browser, settings);
      const look = async (name) => {
        await inspect();
        if (values.screenshots) await page.screenshot({ path: join(values.screenshots, `${name}-${screen}.png`), caret: "initial" });
      };
      await page.goto(address("index.html"));
      await browse(page, names.length, look);
      await page.goto(address("long/index.html"));
      await findAndReturn(page, folder, look);
      await page.goto(address("team.html"));
      await reviewTeam(page, look);
      await page.goto(address("flood.html"));
      await reviewFlood(page, join(folder, "flood.html"), look);
    }
    // With the policy off, the escaping has to hold alone.
    const { page, inspect } = await watch(browser, { ...NARROW, bypassCSP: true });
    for (const name of ["index.html", "markup.html", ...names.map((name) => join("pages", name))]) {
      await page.goto(address(name));
      await inspect();
    }
    console.log(`Search, filters and links work, and a scan's page, the index and ${names.length} rule pages hold only text.`);
  } finally {
    await browser?.close();
    rmSync(folder, { recursive: true, force: true });
  }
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
  if (!(await bar.isVisible())) await page.locator("#charts > summary").click();
  await bar.click();
  assert.equal(await rows.count(), 1);
  assert.equal(await find("<img injected"), 1);
  assert.match(await page.getByRole("status").innerText(), /^1 of \d+ rules · Categories: .*<injected/);
  await look("filtered");
}
