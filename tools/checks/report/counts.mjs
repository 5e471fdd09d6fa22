// Uses a scan's page at random, and after each step compares every count on it with the scan's JSON Lines.
import assert from "node:assert/strict";

import { seeded } from "./logs.mjs";

const STEPS = 40;

const utc = ({ time }) => (time ? new Date(time).toISOString().replace("T", " ") : "");
const FACETS = {
  evidence: (row) => (row.evidence.length > 0 ? "With evidence" : "Match only"),
  severity: (row) => row.severity,
  rule: (row) => row.rule_id,
  tool: (row) => row.tool ?? "",
  day: (row) => utc(row).slice(0, 10),
  user: (row) => row.user ?? "",
  server: (row) => row.server ?? "",
  file: (row) => row.file,
  session: (row) => row.session ?? row.file,
};
const NO_FILTERS = { chosen: [], hidden: [], from: "", to: "", fingerprint: "" };

/** The rows that pass `filters`, but for the choices in the facet `apartFrom`. */
function passing(rows, { chosen, hidden, from, to, fingerprint }, apartFrom) {
  const has = (row) => ([facet, value]) => FACETS[facet](row) === value;
  const isChosen = (row) => chosen.every(([facet]) => facet === apartFrom || chosen.filter(([other]) => other === facet).some(has(row)));
  const isInPeriod = (row) => !(from || to) || (row.time && utc(row) >= from && (!to || utc(row) <= to || utc(row).startsWith(to)));
  return rows.filter((row) => isChosen(row) && !hidden.some(has(row)) && isInPeriod(row) && row.fingerprint.startsWith(fingerprint));
}

/** Runs in the page. */
function readPage() {
  const all = (selector, within = document) => [...within.querySelectorAll(selector)];
  const count = (text) => parseInt(text.replaceAll(",", ""));
  const bar = (button) => ({
    facet: button.closest("[data-chart]").dataset.chart,
    value: button.dataset.label,
    count: count(button.querySelector(".count").textContent),
    canHide: button.nextElementSibling?.localName === "button",
  });
  const session = (card) => ({
    name: card.querySelector("h2 button").textContent,
    count: count(card.querySelector("h2 .quiet").textContent),
    lines: all("summary", card).map((summary) => Number(summary.dataset.key.split("-")[1])),
  });
  return {
    totals: all("#totals strong").map((total) => count(total.textContent)),
    status: count(document.getElementById("shown").textContent),
    bars: all(".bar > :first-child").map(bar),
    periods: all("#periods button").map(({ dataset, title }) => ({ period: dataset.key.replace("period ", ""), count: count(title) })),
    sessions: all(".session").map(session),
  };
}

function compare(seen, rows, filters) {
  const shown = passing(rows, filters);
  const distinct = (facet) => new Set(shown.map(FACETS[facet])).size;
  const evidenced = shown.filter(({ evidence }) => evidence.length > 0);
  assert.deepEqual(seen.totals, [shown.length, distinct("session"), evidenced.length, distinct("rule")]);
  assert.equal(seen.status, shown.length);
  for (const { facet, value, count } of seen.bars) {
    assert.equal(count, passing(rows, filters, facet).filter((row) => FACETS[facet](row) === value).length, `${facet} ${value}`);
  }
  for (const { period, count } of seen.periods) assert.equal(count, shown.filter((row) => utc(row).startsWith(period)).length, period);
  assert.equal(seen.periods.reduce((sum, { count }) => sum + count, 0), shown.filter(({ time }) => time).length, "the chart of time");
  assert.equal(seen.sessions.length, Math.min(distinct("session"), 30));
  for (const { name, count, lines } of seen.sessions) {
    const own = shown.filter((row) => FACETS.session(row) === name);
    assert.equal(count, own.length, name);
    assert(lines.length > 0 && lines.every((line) => own.some((row) => row.line === line)), `each finding of ${name} fits`);
  }
}

/** Each action does something that the page offers, and returns the filters that should then hold. */
function actions(page, pick, rows) {
  const click = (key) => page.locator(`[data-key=${JSON.stringify(key)}]`).click();
  const without = (entries, facet, value) => entries.filter((entry) => entry[0] !== facet || entry[1] !== value);
  const toggle = async (filters, facet, value) => {
    await click(`${facet} ${value}`);
    const others = without(filters.chosen, facet, value);
    return { ...filters, chosen: others.length < filters.chosen.length ? others : [...others, [facet, value]] };
  };
  const chooseBar = (filters, { bars }) => {
    const bar = pick(bars);
    return bar && toggle(filters, bar.facet, bar.value);
  };
  const chooseSession = (filters, { sessions }) => sessions.length > 0 && toggle(filters, "session", pick(sessions).name);
  const hideBar = async (filters, { bars }) => {
    const { facet, value } = pick(bars.filter(({ canHide }) => canHide)) ?? {};
    if (!facet) return null;
    await click(`hide ${facet} ${value}`);
    return { ...filters, chosen: without(filters.chosen, facet, value), hidden: [...filters.hidden, [facet, value]] };
  };
  const choosePeriod = async (filters, { periods }) => {
    if (periods.length < 2) return null;
    const { period } = pick(periods);
    await click(`period ${period}`);
    return { ...filters, from: period, to: period };
  };
  // Typing is one step for Back however long it goes on, so these two wait for another kind of action.
  const setDate = async (filters) => {
    const [end, day] = [pick(["from", "to"]), FACETS.day(pick(rows))];
    if (!day || filters.from || filters.to || filters.fingerprint) return null;
    await page.locator(`#${end}`).fill(day);
    return { ...filters, [end]: day };
  };
  const search = async (filters) => {
    if (filters.from || filters.to || filters.fingerprint) return null;
    const { fingerprint } = pick(rows);
    await page.locator("#search").fill(fingerprint.toUpperCase());
    return { ...filters, fingerprint };
  };
  return [chooseBar, chooseBar, chooseBar, hideBar, hideBar, chooseSession, choosePeriod, setDate, search];
}

/** `rescan` gives the findings that are left with these lines as the settings. */
export async function compareCounts(page, rows, seed, rescan) {
  const pick = seeded(seed);
  const choices = actions(page, pick, rows);
  const history = [NO_FILTERS];
  const check = async () => {
    const seen = await page.evaluate(readPage);
    try {
      compare(seen, rows, history.at(-1));
    } catch (error) {
      throw new Error(`seed ${seed}, ${JSON.stringify(history.at(-1))}: ${error.message}`);
    }
    return seen;
  };

  let seen = await check();
  for (let step = 0; step < STEPS; step++) {
    if (history.length > 1 && (seen.status < 4 || pick(5) === 0)) {
      await goBack(page);
      history.pop();
    } else {
      const filters = await pick(choices)(history.at(-1), seen);
      if (filters) history.push(filters);
    }
    if (step % 13 === 12) await page.reload();
    seen = await check();
  }

  // The lines that the page offers hide what it hides.
  if (history.length > 1) await page.locator("#clear").click();
  for (const hide of await page.locator(".chart").all()) {
    const button = hide.locator(".bar > button + button").nth(1);
    if ((await button.count()) > 0) await button.click();
  }
  const left = rescan(await page.locator("#ignores code").textContent());
  assert(left.length < rows.length);
  compare(await page.evaluate(readPage), left, NO_FILTERS);
}

/** Back within one page, which loads nothing that a driver could wait for. */
export function goBack(page) {
  return page.evaluate(() => new Promise((done) => {
    addEventListener("popstate", () => setTimeout(done), { once: true });
    history.back();
  }));
}
