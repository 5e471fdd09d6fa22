// The charts. Each bar is a filter too.

/** How many bars a chart shows until the reader asks for more. */
const FIRST_BARS = 6;
/** The most periods in the chart of time, unless they are years. */
const MAX_PERIODS = 100;

/** A facet in which all findings agree tells them apart by nothing, though a rule can always be hidden. */
const charts = FACETS.filter(({ title, key, distinct }) => title && (distinct.size > 1 || key === "rule")).map((facet) => {
  const bars = make("div", { role: "toolbar", "aria-label": facet.title });
  const hint = `Find among ${counted(facet.distinct.size, facet.key)}`;
  const finder = make("input", { type: "search", placeholder: hint, "aria-label": hint, "data-key": `find ${facet.key}` });
  finder.hidden = facet.distinct.size <= 2 * FIRST_BARS;
  finder.addEventListener("input", draw);
  const heading = make("h2", null, facet.title, make("span.quiet", null, "findings"));
  byId("charts").append(make("section.card.chart", { "data-chart": facet.key }, heading, finder, bars));
  return { facet, finder, bars };
});

const labelOf = (key, value) => (key === "rule" && rules.get(value)?.title) || value || `No ${key === "day" ? "time" : key}`;

function drawChart({ facet, finder, bars }, view, counts) {
  const { key } = facet;
  const chosen = view.getAll(key).filter((value) => facet.distinct.has(value));
  const sought = plain(finder.value);
  const isSought = (value) => !sought || plain(`${value} ${labelOf(key, value)}`).includes(sought);
  const countOf = (value) => counts.get(value) ?? 0;
  const values = [...new Set([...counts.keys(), ...chosen])].filter(isSought);
  if (facet.order) values.sort((a, b) => facet.order.indexOf(a) - facet.order.indexOf(b));
  else if (key === "day") values.sort().reverse();
  else values.sort((a, b) => countOf(b) - countOf(a));
  const longest = values.reduce((most, value) => Math.max(most, countOf(value)), 1);

  const drawBar = (value) => {
    const rule = key === "rule" && rules.get(value);
    const tone = rule?.severity ?? (key === "severity" ? value : value === EVIDENCE[0] && key === "evidence" ? "bad" : "plain");
    const label = labelOf(key, value);
    const length = make("rect", { width: `${Math.ceil((countOf(value) * 100) / longest)}%`, height: "100%", rx: 2 });
    return make(
      "div.bar",
      null,
      button(`button.${tone}`, `${key} ${value}`, { "aria-pressed": chosen.includes(value), "data-label": value }, () => toggle(key, value), [
        make("span", null, label, rule && make("code.quiet", null, value)),
        make("span.count", null, number(countOf(value))),
        make("svg", { "aria-hidden": true }, length),
      ]),
      facet.canHide && (value ? button("button.link", `hide ${key} ${value}`, { "aria-label": `Hide ${label}` }, () => hide(key, value), "Hide") : make("span")),
    );
  };
  const isPinned = (value) => chosen.includes(value);
  const drawn = cutList({ key: `chart ${key}`, items: values, first: FIRST_BARS, noun: key, isPinned, drawItem: drawBar });
  fill(bars, drawn, values.length === 0 && make("p.quiet", null, "None."));
}

/** A period is named by the start that its times share, which has this `length`. */
const UNITS = [
  { name: "year", length: 4, field: "FullYear" },
  { name: "month", length: 7, field: "Month" },
  { name: "day", length: 10, field: "Date" },
  { name: "hour", length: 13, field: "Hours" },
  { name: "minute", length: 16, field: "Minutes" },
];

/** The periods of one unit from `first` to `last`, or nothing if there are too many. */
function periodsBetween(first, last, { length, field }) {
  const periods = [first.slice(0, length)];
  const date = new Date(`${periods[0]}${"0000-01-01 00:00".slice(length)}Z`.replace(" ", "T"));
  while (periods.at(-1) < last.slice(0, length)) {
    if (periods.length === MAX_PERIODS || !isTime(periods[0])) return null;
    date[`setUTC${field}`](date[`getUTC${field}`]() + 1);
    periods.push(date.toISOString().replace("T", " ").slice(0, length));
  }
  return periods;
}

/** Days where they fit, so that a day is one bar. Within one day come hours, and within one hour minutes. */
function choosePeriods(times) {
  const first = times.reduce((a, b) => (a < b ? a : b));
  const last = times.reduce((a, b) => (a > b ? a : b));
  const [year, month, day, hour, minute] = UNITS;
  const isWithin = ({ length }) => first.slice(0, length) === last.slice(0, length);
  for (const unit of [isWithin(hour) ? minute : isWithin(day) ? hour : day, month, year]) {
    const periods = periodsBetween(first, last, unit);
    if (periods) return { unit, periods };
  }
  return { unit: year, periods: [...new Set(times.map((time) => time.slice(0, year.length)))].sort() };
}

const periodName = (period) => (period.length === UNITS[3].length ? `${period}:00` : period);

function drawTime(view, shown) {
  for (const key of ["from", "to"]) {
    const day = (view.get(key) ?? "").slice(0, 10);
    if (byId(key).value !== day) byId(key).value = day.length === 10 && isTime(day) ? day : "";
  }
  const dated = shown.filter(({ time }) => time !== null);
  const undated = shown.length > dated.length && `${number(shown.length - dated.length)} with no time`;
  if (dated.length === 0) {
    fill(byId("time-note"), undated);
    return [byId("periods"), byId("axis")].forEach((element) => fill(element));
  }

  const { unit, periods } = choosePeriods(dated.map(({ time }) => time));
  const counts = new Map(periods.map((period) => [period, SEVERITIES.map(() => 0)]));
  for (const { time, rule } of dated) counts.get(time.slice(0, unit.length))[SEVERITIES.indexOf(rule.severity)]++;
  const totalOf = (period) => counts.get(period).reduce((a, b) => a + b);
  const highest = Math.max(...periods.map(totalOf));
  fill(byId("periods"), periods.map((period) => periodBar(period, counts.get(period), totalOf(period), highest)));
  fill(byId("time-note"), joined([`by ${unit.name}, UTC`, `${number(highest)} in the highest`, undated]));
  fill(byId("axis"), [...new Set([periods[0], periods.at(-1)])].map((period) => make("span", null, periodName(period))));
}

/** `counts` are by severity, and the worst is drawn at the foot. */
function periodBar(period, counts, total, highest) {
  if (total === 0) return make("span");
  // One finding beside thousands can still be seen.
  const height = Math.max((100 * total) / highest, 4);
  let top = 100;
  const parts = counts.map((count, index) => {
    const part = (height * count) / total;
    top -= part;
    return count > 0 && make(`rect.${SEVERITIES[index]}`, { y: `${top}%`, width: "100%", height: `${part}%` });
  });
  const caption = `${counted(total, "finding")}, ${periodName(period)}`;
  const choose = () => setPeriod({ from: period, to: period });
  return button("button", `period ${period}`, { title: caption, "aria-label": caption }, choose, make("svg", { "aria-hidden": true }, parts));
}

/** An end that is "" is left open. */
function setPeriod(ends, byTyping = false) {
  const view = currentView();
  for (const [key, value] of Object.entries(ends)) {
    if (value) view.set(key, value);
    else view.delete(key);
  }
  if (view.toString() !== currentView().toString()) visit(view, byTyping);
}

byId("time").hidden = findings.every(({ time }) => time === null);
for (const key of ["from", "to"]) byId(key).addEventListener("change", ({ target }) => setPeriod({ [key]: target.value }, true));
