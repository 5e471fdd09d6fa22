// The whole page, drawn from the findings that the address selects.

const TOTALS = {
  Findings: (some) => some.length,
  Sessions: (some) => new Set(some.map(({ session }) => session)).size,
  "With evidence": (some) => some.filter(({ evidence }) => evidence.length > 0).length,
  Rules: (some) => new Set(some.map(({ rule }) => rule)).size,
};
const wholeTotals = Object.values(TOTALS).map((count) => count(findings));

function drawTotals(shown) {
  const tiles = Object.entries(TOTALS).map(([name, count], index) => {
    const [value, whole] = [count(shown), wholeTotals[index]];
    const rest = shown.length < findings.length && make("span.quiet.whole", null, `of ${number(whole)}`);
    return make("div.card", { "data-label": name }, make("span.quiet", null, name), make("strong", null, number(value)), rest);
  });
  fill(byId("totals"), tiles);
}

/** Each filter in force is a button that takes it away. */
function drawChosen(view) {
  const chip = (key, text, remove) => [button("button.chip", `remove ${key}`, { title: "Remove this filter" }, remove, text), " "];
  const chips = [...view].flatMap(([key, value]) => {
    const facet = facetOf(key);
    if (!facet) return [];
    const words = `${key === facet.key ? "" : "not "}${facet.key}: ${value || "none"}`;
    return chip(`${key} ${value}`, words, () => toggle(key, value));
  });
  const [from, to] = ["from", "to"].map((key) => isTime(view.get(key)) && periodName(view.get(key)));
  const period = from === to ? from : joined([from && `from ${from}`, to && `to ${to}`], " ");
  fill(byId("chosen"), chips, period && chip("period", period, () => setPeriod({ from: "", to: "" })));
}

function drawIgnores(view) {
  const lines = ignoreLines(view);
  if (!lines) return null;
  const code = make("code", null, lines);
  // Where a page may not use the clipboard, the selection is ready for the reader to copy.
  const copy = () => {
    getSelection().selectAllChildren(code);
    navigator.clipboard?.writeText(lines).catch(() => {});
  };
  const words = "To hide the same in later scans, add this to atrx.toml. More keys make an entry narrower. ";
  return make("section.card", { id: "ignores" }, make("p.quiet", null, words, button("button.link", "copy", null, copy, "Copy")), make("pre", null, code));
}

function drawPage(view) {
  const { shown, counts } = select(view);
  const isByTime = view.get("order") === "newest";
  if (isByTime) shown.sort(({ time: a }, { time: b }) => Number((a ?? "") < (b ?? "")) - Number((a ?? "") > (b ?? "")));
  drawTotals(shown);
  drawChosen(view);
  drawTime(view, shown);
  for (const chart of charts) drawChart(chart, view, counts.get(chart.facet));
  const reorder = button("button.link", "order", null, () => toggle("order", "newest"), `Show the ${isByTime ? "worst" : "newest"} first`);
  fill(
    byId("list"),
    drawIgnores(view),
    shown.length === 0 && make("p.card", null, `The filters leave none of the report's ${counted(findings.length, "finding")}.`),
    shown.length > 1 && !byId("time").hidden && make("p.quiet.order", null, `The ${isByTime ? "newest" : "worst"} come first. `, reorder),
    drawSessions(view, shown),
  );
  return {
    status: `${number(shown.length)} of ${counted(findings.length, "finding")}`,
    unknown: [...view].filter((entry) => !isKnown(entry)),
  };
}

// A link to an open finding starts there.
document.addEventListener("fresh-view", () => {
  const summary = withKey(`finding ${currentView().getAll("open").at(-1)}`);
  summary?.focus({ preventScroll: true });
  summary?.scrollIntoView();
});

byId("waiting").remove();
main.hidden = false;
start(drawPage);
