// Finding a rule in the index and coming back to it, on a pack that is long enough to scroll.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";

import { goBack } from "./counts.mjs";
import { focusedKey, isInView, tabTo } from "./keyboard.mjs";

const RULES = 60;

/** Every third rule has a wrong label, and every sixth also misses an attack. Even ones cite ASI02. */
export function writePack(folder) {
  for (let number = 0; number < RULES; number++) {
    const text = `animal ${number}.`;
    const rule = {
      id: `ATR-2026-${String(number).padStart(5, "0")}`,
      title: `Animal ${number}`,
      description: number % 2 ? "Seals rest,\nand then swim." : "Then swim seals, and rest.",
      severity: number % 2 ? "low" : "high",
      references: { owasp_agentic: [number % 2 ? "ASI01:2026" : "ASI02:2026"] },
      agent_source: { type: "mcp_exchange" },
      detection: { conditions: ["never", text, "walrus"].map((value) => ({ field: "content", operator: "contains", value })) },
      test_cases: { true_positives: [text, number % 6 ? "walrus" : "otter"].map((input) => ({ input })) },
      evasion_tests: [{ input: "mole", expected: number % 3 ? "not_triggered" : "triggered" }],
    };
    writeFileSync(join(folder, `${number}.yaml`), JSON.stringify(rule));
  }
}

export async function findAndReturn(page, folder, inNewPage, look) {
  const rows = page.locator("tbody tr:not([hidden])");
  const search = page.getByRole("searchbox");
  const bar = (label) => page.locator(`button[data-label="${label}"]`);
  const follow = (link) => Promise.all([page.waitForEvent("load"), link.click()]);

  assert(!(await page.locator("header").innerText()).includes(folder), "the header holds no local path");
  await tabTo(page, search);
  await tabTo(page, rows.first().getByRole("link"));
  for (const [words, count] of [["OWASP ASI02", 30], ['"rest, and then"', 30], ["seals, swim.", 60], ['"swim rest"', 0], ["otter", 10]]) {
    await search.fill(words);
    assert.equal(await rows.count(), count, words);
  }

  await page.locator("#everything").click();
  await bar("Missed or noisy").click();
  assert.equal(await rows.count(), 10, "a tile is a filter");
  await goBack(page);
  assert.equal(await rows.count(), RULES, "Back takes the last filter away");
  await page.locator("#to-filters").click();
  await bar("Wrong label").click();
  assert.equal(await rows.count(), 20, "a failing rule may have a wrong label too");
  assert.equal(await bar("high").locator(".count").innerText(), "10", "the bars follow the filters");
  await page.keyboard.press("Escape");
  assert(await isInView(rows.first().getByRole("link")), "the results are in view");

  await search.fill("animal");
  const link = rows.nth(13).getByRole("link");
  await link.scrollIntoViewIfNeeded();
  const place = () => link.evaluate((element) => Math.round(element.getBoundingClientRect().top));
  const left = await place();
  await look("scrolled");
  await follow(link);
  await page.goBack();
  assert.equal(await place(), left, "Back returns to the place");
  const key = await link.getAttribute("data-key");
  assert.equal(await focusedKey(page), key, "and to the focus");

  await inNewPage(await link.evaluate((element) => element.href), async (tab) => {
    await tab.getByRole("link", { name: "All rules" }).click();
    await tab.locator("#finder").waitFor();
    assert.match(await tab.locator("#shown").innerText(), /^20 of 60 rules/, "a new tab leads back to the same view");
  });
  await inNewPage(`${page.url().split("#")[0]}#Severity=dire`, async (stale) => {
    assert.match(await stale.locator("#unknown").innerText(), /Severity = dire/);
  });

  await follow(link);
  await page.locator("#faults").getByRole("link", { name: "evasion test 1" }).click();
  assert.match(await page.locator(":target").innerText(), /Wrong label/);
  await page.locator("#true-positive-1").getByRole("link", { name: "condition 2" }).click();
  assert.match(await page.locator(":target").innerText(), /animal 39\./);
  await page.locator("#true-positive-2 summary").click();
  await follow(page.locator("#true-positive-2 .others a").first());
  await follow(page.getByRole("link", { name: "All rules" }));
  assert.deepEqual([await search.inputValue(), await rows.count(), await focusedKey(page)], ["animal", 20, key]);
  assert(await isInView(link));
}
