"use strict";
const [search, shown, clear, everything, finder, charts, list] = "search shown clear everything finder charts list"
  .split(" ")
  .map((id) => document.getElementById(id));

// Case, spacing, and the marks that only part words don't count in a search.
const plain = (text) => text.toLowerCase().replace(/[\s,;_"“”]+/g, " ");
const rows = [...document.querySelectorAll("[data-keywords]")].map((element) => ({
  element,
  text: plain(`${element.textContent} ${element.dataset.keywords}`),
}));
// A tile or a bar. It has a row's place once for each thing of that row that it counts.
const filters = [...document.querySelectorAll("button[data-rows]")].map((element) => {
  const places = (element.dataset.rows.match(/\d+/g) ?? []).map(Number);
  return { element, chart: element.dataset.chart, label: element.dataset.label, places, rows: new Set(places) };
});
let chosen = [];

// Each quoted phrase, and each other word without the punctuation round it.
function terms() {
  const parts = search.value.split(/["“”]/).map(plain);
  const words = (part) => part.split(" ").map((word) => word.replace(/^['‘(]+|['’).:!?]+$/g, "") || word);
  return parts.flatMap((part, place) => (place % 2 ? [part.trim()] : words(part))).filter(Boolean);
}

function show() {
  const sought = terms();
  const found = rows.map((row) => sought.every((term) => row.text.includes(term)));
  const fits = (place, among) => found[place] && among.every((filter) => filter.rows.has(place));
  rows.forEach((row, place) => (row.element.hidden = !fits(place, chosen)));
  for (const filter of filters) filter.element.setAttribute("aria-pressed", chosen.includes(filter));
  // A bar counts what choosing it would show, so its own chart's choice is left out.
  for (const chart of charts.querySelectorAll(".chart")) {
    const bars = filters.filter((filter) => chart.contains(filter.element));
    const others = chosen.filter((filter) => !bars.includes(filter));
    const counts = bars.map((bar) => bar.places.filter((place) => fits(place, others)).length);
    const longest = counts.reduce((a, b) => Math.max(a, b), 1);
    bars.forEach(({ element }, place) => {
      element.querySelector("rect").setAttribute("width", `${Math.ceil((counts[place] * 100) / longest)}%`);
      element.lastElementChild.textContent = counts[place].toLocaleString("en");
    });
  }
  const count = rows.filter((row) => !row.element.hidden).length;
  const names = chosen.map((filter) => `${filter.chart}: ${filter.label}`);
  shown.textContent = [`${count} of ${rows.length} ${finder.dataset.label}${rows.length === 1 ? "" : "s"}`, ...names].join(" · ");
  clear.hidden = search.value.length + chosen.length === 0;
}

// The address holds the search, so that Back and a shared link both return to it.
function remember() {
  const state = new URLSearchParams(chosen.map((filter) => [filter.chart, filter.label]));
  if (search.value) state.set("q", search.value);
  history.replaceState(null, "", `#${state}`);
}

function recall() {
  const state = new URLSearchParams(location.hash.slice(1));
  search.value = state.get("q") ?? "";
  chosen = filters.filter((filter) => state.get(filter.chart) === filter.label);
  show();
}

function choose(next) {
  chosen = next;
  show();
  remember();
  const { top } = list.getBoundingClientRect();
  if (top < 0 || top > innerHeight / 2) list.scrollIntoView();
}

function reset() {
  search.value = "";
  choose([]);
}

// Where the reader was on leaving. Rule pages have no script, so their "All rules" asks for it as `#back`.
function resume() {
  const left = JSON.parse(sessionStorage.getItem(location.pathname));
  addEventListener("pagehide", () => {
    const place = { hash: location.hash, isOpen: charts.open, chartsTop: charts.scrollTop, top: scrollY };
    sessionStorage.setItem(location.pathname, JSON.stringify(place));
  });
  history.scrollRestoration = "manual";
  const isReturn = performance.getEntriesByType("navigation")[0]?.type !== "navigate" && left?.hash === location.hash;
  if (!left || !(isReturn || location.hash === "#back")) return;
  history.replaceState(null, "", left.hash || "#");
  recall();
  charts.open = left.isOpen;
  charts.scrollTop = left.chartsTop;
  scrollTo(0, left.top);
}

for (const filter of filters) {
  filter.element.addEventListener("click", () => {
    const others = chosen.filter((other) => other.chart !== filter.chart);
    choose(chosen.includes(filter) ? others : [...others, filter]);
  });
}
search.addEventListener("input", () => choose(chosen));
everything.addEventListener("click", reset);
clear.addEventListener("click", () => {
  reset();
  search.focus();
});
// The browser takes a link that is under the sticky box to be in view.
list.lastElementChild.addEventListener("focusin", ({ target }) => {
  const covered = finder.getBoundingClientRect().bottom - (target.closest("tr") ?? target).getBoundingClientRect().top;
  if (covered > 0 && target.matches(":focus-visible")) scrollBy(0, -covered);
});
addEventListener("hashchange", recall);
// On a narrow screen, open charts would push the list out of sight.
charts.open = !matchMedia("(max-width: 56rem)").matches;
finder.hidden = false;
recall();
try {
  resume();
} catch {
  // With storage turned off, only the address is remembered.
}
