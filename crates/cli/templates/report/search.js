"use strict";
const [search, shown, clear, finder, charts] = ["search", "shown", "clear", "finder", "charts"].map((id) =>
  document.getElementById(id),
);
const rows = [...document.querySelectorAll("tbody tr")].map((element) => ({
  element,
  text: `${element.textContent} ${element.dataset.keywords}`.toLowerCase(),
}));
const bars = [...charts.querySelectorAll("button")].map((element) => ({
  element,
  chart: element.dataset.chart,
  label: element.dataset.label,
  rows: new Set(element.dataset.rows.split(" ").map(Number)),
}));
let chosen = [];

function show() {
  const words = search.value.toLowerCase().split(/\s+/).filter(Boolean);
  rows.forEach((row, place) => {
    const fits = words.every((word) => row.text.includes(word)) && chosen.every((bar) => bar.rows.has(place));
    row.element.hidden = !fits;
  });
  for (const bar of bars) bar.element.setAttribute("aria-pressed", chosen.includes(bar));
  const count = rows.filter((row) => !row.element.hidden).length;
  const filters = chosen.map((bar) => `${bar.chart}: ${bar.label}`);
  shown.textContent = [`${count} of ${rows.length} ${rows.length === 1 ? "rule" : "rules"}`, ...filters].join(" · ");
  clear.hidden = words.length + chosen.length === 0;
}

// The address holds the search, so that Back and a shared link both return to it.
function remember() {
  const state = new URLSearchParams(chosen.map((bar) => [bar.chart, bar.label]));
  if (search.value) state.set("q", search.value);
  history.replaceState(null, "", `#${state}`);
}

function recall() {
  const state = new URLSearchParams(location.hash.slice(1));
  search.value = state.get("q") ?? "";
  chosen = bars.filter((bar) => state.get(bar.chart) === bar.label);
  show();
}

function choose(next) {
  chosen = next;
  show();
  remember();
}

for (const bar of bars) {
  bar.element.addEventListener("click", () => {
    const others = chosen.filter((other) => other.chart !== bar.chart);
    choose(chosen.includes(bar) ? others : [...others, bar]);
  });
}
search.addEventListener("input", () => choose(chosen));
clear.addEventListener("click", () => {
  search.value = "";
  choose([]);
  search.focus();
});
addEventListener("hashchange", recall);
// On a narrow screen, open charts would push the list out of sight.
charts.open = !matchMedia("(max-width: 56rem)").matches;
finder.hidden = false;
recall();
