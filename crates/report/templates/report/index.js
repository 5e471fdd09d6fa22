// The list of rules. Its rows and bars are on the page already, and a view hides some and counts the rest.

const rows = [...document.querySelectorAll("[data-keywords]")].map((element) => ({
  element,
  link: element.querySelector("a"),
  page: element.querySelector("a").getAttribute("href"),
  text: plain(`${element.textContent} ${element.dataset.keywords}`),
}));

/** A tile or a bar. It has a row's index once for each thing of that row that it counts. */
const filters = [...document.querySelectorAll("button[data-rows]")].map((element) => {
  const indices = (element.dataset.rows.match(/\d+/g) ?? []).map(Number);
  return { element, chart: element.dataset.chart, label: element.dataset.label, indices, rows: new Set(indices) };
});

function drawRules(view) {
  const chosen = filters.filter((filter) => view.getAll(filter.chart).includes(filter.label));
  const terms = searchTerms(view);
  const found = rows.map((row) => terms.every((term) => row.text.includes(term)));
  const fits = (index, among) => found[index] && among.every((filter) => filter.rows.has(index));
  rows.forEach((row, index) => {
    row.element.hidden = !fits(index, chosen);
    row.link.dataset.key = row.page;
    // The link carries the view, so that the rule's page can lead back to it from any tab.
    const back = new URLSearchParams(view);
    back.set("at", index);
    row.link.setAttribute("href", `${row.page}?${back}`);
  });
  for (const filter of filters) filter.element.setAttribute("aria-pressed", chosen.includes(filter));
  // A bar counts what choosing it would show, so its own chart's choice is left out.
  for (const chart of document.querySelectorAll(".chart")) {
    const bars = filters.filter((filter) => chart.contains(filter.element));
    const others = chosen.filter((filter) => !bars.includes(filter));
    const counts = bars.map((bar) => bar.indices.filter((index) => fits(index, others)).length);
    const longest = counts.reduce((a, b) => Math.max(a, b), 1);
    bars.forEach(({ element }, index) => {
      element.querySelector("rect").setAttribute("width", `${Math.ceil((counts[index] * 100) / longest)}%`);
      element.querySelector(".count").textContent = number(counts[index]);
    });
  }

  const shown = rows.filter((row) => !row.element.hidden).length;
  const names = chosen.map((filter) => `${filter.chart}: ${filter.label}`);
  const isKnown = ([key, value]) => key === "q" || key === "at" || chosen.some(({ chart, label }) => chart === key && label === value);
  return {
    status: [`${number(shown)} of ${counted(rows.length, "rule")}`, ...names].join(" · "),
    unknown: [...view].filter((entry) => !isKnown(entry)),
  };
}

for (const { element, chart, label } of filters) {
  element.dataset.key = `${chart} ${label}`;
  element.addEventListener("click", () => {
    const view = currentView();
    if (view.get(chart) === label) view.delete(chart);
    else view.set(chart, label);
    visit(view);
  });
}
byId("everything").addEventListener("click", () => visit(new URLSearchParams()));
for (const { link } of rows) link.addEventListener("click", () => keepPlace(link));

// "All rules" names the row that the reader left from.
document.addEventListener("fresh-view", () => {
  const view = currentView();
  const link = rows[view.get("at")]?.link;
  if (!link) return;
  view.delete("at");
  amend(view);
  draw();
  link.focus({ preventScroll: true });
  link.scrollIntoView({ block: "center" });
});

start(drawRules);
