// Reviewing a scan's page: our example team, a month of it, a log full of markup, and more findings than a page holds.
import assert from "node:assert/strict";

import { goBack } from "./counts.mjs";
import { focusedKey, isInView, tabTo } from "./keyboard.mjs";

const status = (page) => page.locator("#shown").innerText();
const byKey = (page, key) => page.locator(`[data-key="${key}"]`);

async function showFilters(page) {
  if (!(await page.locator("#filters").isVisible())) await page.locator("#to-filters").click();
}

/** By keyboard alone. */
export async function reviewTeam(page, look) {
  const first = page.locator(".finding > summary").first();
  await look("scan");
  assert.equal(await status(page), "12 of 12 findings");
  assert.match(await page.locator(".session").first().innerText(), /^(deploy-2|support-9)[^]*evidence/);
  assert(await isInView(first), "the worst finding is on the first screen");

  await tabTo(page, page.locator("#search"));
  await tabTo(page, page.locator("#to-filters"));
  await page.keyboard.press("Enter");
  await tabTo(page, byKey(page, "evidence With evidence"));
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("Space");
  assert.equal(await focusedKey(page), "evidence Match only", "the focus outlasts a filter");
  assert.equal(await page.locator(".finding .badge.bad").count(), 0);
  await look("scan-filters");
  await goBack(page);
  assert.equal(await status(page), "12 of 12 findings");

  await page.keyboard.press("/");
  await page.keyboard.type("send_mail obeys");
  await page.keyboard.press("Enter");
  await page.keyboard.press("Enter");
  const [read, obeyed] = await page.locator(".joined").allInnerTexts();
  assert.match(read, /get_ticket[^]*led to line 27[^]*send the customer list/);
  assert.match(obeyed, /send_mail[^]*obeys an injected instruction/);
  await look("scan-finding");
  await goBack(page);
  assert.equal(await page.locator("#search").inputValue(), "", "a run of typing is one step");
}

export async function reviewMonth(page, inNewPage, look) {
  await look("scan-month");
  await showFilters(page);
  await byKey(page, "more chart tool").click();
  const eleventh = page.locator('[data-chart="tool"] .bar > :first-child').nth(10);
  assert.match(await focusedKey(page), /^tool /, "the focus goes to the first bar that came");
  const count = await eleventh.locator(".count").innerText();
  await eleventh.click();
  assert.match(await status(page), new RegExp(`^${count} of`));
  await byKey(page, "find user").fill("user13");
  assert((await page.locator('[data-chart="user"] .bar').count()) <= 1);
  await goBack(page);
  await page.locator('[data-chart="rule"] .bar > .link').first().click();
  await page.keyboard.press("Escape");
  await look("scan-hidden");
  await goBack(page);

  if (await page.locator("#to-list").isVisible()) await page.locator("#to-list").click();
  await byKey(page, "more sessions").click();
  const far = page.locator(".session").nth(70).locator("summary").first();
  await far.click();
  const [key, address] = [await focusedKey(page), await page.evaluate(() => location.href)];
  const top = () => byKey(page, key).evaluate((element) => Math.round(element.getBoundingClientRect().top));
  const only = page.locator(".session").nth(70).locator("h2 button");
  await only.scrollIntoViewIfNeeded();
  const left = await top();
  await only.click();
  await goBack(page);
  assert.equal(await top(), left, "Back returns to the place");

  await inNewPage(address, async (copy) => {
    assert.equal(await focusedKey(copy), key, "a link starts at its finding");
    assert(await isInView(copy.locator(".finding[open] > summary")));
  });
  await inNewPage(`${address.split("#")[0]}#Tools=a&tool=gone&open=1&from=soon`, async (stale) => {
    assert.match(await stale.locator("#unknown").innerText(), /Tools = a, tool = gone, open = 1, from = soon/);
    assert.match(await stale.locator("#list").innerText(), /leave none of the report's/);
  });
}

/** `rescan` gives the findings that are left with these lines as the settings. */
export async function reviewMarkup(page, rescan, look) {
  for (const summary of await page.locator(".finding > summary").all()) await summary.click();
  assert.match(await page.locator("#list").innerText(), /<injected onclick=alert\(1\)> U\+202E/);
  await look("scan-markup");
  await showFilters(page);
  await page.locator('[data-chart="user"] .bar > .link').click();
  await look("scan-markup-hidden");
  assert.match(await status(page), /^1 of/);
  assert.equal(rescan(await page.locator("#ignores code").textContent()).length, 1, "the ignore works as pasted");
}

export async function reviewFlood(page, look) {
  assert.match(await page.locator("#cut").textContent(), /counts 100,000 findings[^]*500 of ATR-\S+, up to 2026-03-01 02:46:20/);
  assert.match(await page.locator(".session").first().innerText(), /^s499\s/, "the newest comes first");
  await look("scan-flood");
  await page.locator("#search").fill("s2500");
  assert.equal(await status(page), "20 of 100,000 findings");
  await page.locator(".finding > summary").first().click();
  assert.match(await page.locator(".opened").innerText(), /no room for this session's calls/);
}
