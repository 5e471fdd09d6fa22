// The list of findings, and which of them a view shows.
//
// | in the address | shows the findings |
// |---|---|
// | `tool=Read`, and so for each facet | with that value, or with any of several |
// | `hide-tool=Read` | without it |
// | `from=2026-03`, `to=2026-03-05 14` | of that period, with both ends whole |
// | `q=…` | that hold each term |
// | `open=…`, `order=newest` | as they are, with one opened or the newest first |

const SEVERITIES = ["critical", "high", "medium", "low", "informational"];
const EVIDENCE = ["With evidence", "Match only"];

const data = JSON.parse(byId("data").textContent);

/** Every finding, the worst first. */
const findings = readFindings(data.columns);

function readFindings(columns) {
  const repeats = new Map();
  return columns[0][1].indices.map((_, index) => {
    const finding = {};
    for (const [name, { values, indices }] of columns) finding[name] = values[indices[index]];
    // A link opens the same finding in a later report of the same logs.
    const name = `${finding.fingerprint.slice(0, 10)}-${finding.line}`;
    repeats.set(name, (repeats.get(name) ?? 0) + 1);
    finding.id = repeats.get(name) === 1 ? name : `${name}-${repeats.get(name)}`;
    return finding;
  });
}

const sessionName = (session) => session.id ?? session.file;
const rules = new Map(findings.map(({ rule }) => [rule.id, rule]));

/**
 * What findings can be chosen by. `of` gives a finding's value, which is "" if it has none. A facet with a `title`
 * has a chart. One that `canHide` is a key of an ignore too.
 */
const FACETS = [
  { key: "evidence", title: "Evidence", of: ({ evidence }) => EVIDENCE[evidence.length > 0 ? 0 : 1], order: EVIDENCE },
  { key: "severity", title: "Severity", of: ({ rule }) => rule.severity, order: SEVERITIES },
  { key: "rule", title: "Rules", of: ({ rule }) => rule.id, canHide: true },
  { key: "tool", title: "Tools", of: ({ tool }) => tool ?? "", canHide: true },
  { key: "day", title: "Days", of: ({ time }) => time?.slice(0, 10) ?? "" },
  { key: "user", title: "Users", of: ({ user }) => user ?? "", canHide: true },
  { key: "server", title: "Servers", of: ({ server }) => server ?? "", canHide: true },
  { key: "handling", title: "Handling", of: ({ handling }) => handling ?? "" },
  { key: "file", title: "Files", of: ({ file }) => file, canHide: true },
  { key: "session", of: ({ session }) => sessionName(session) },
  { key: "fingerprint", of: ({ fingerprint }) => fingerprint, canHide: true },
].map((facet) => {
  const values = findings.map(facet.of);
  return { ...facet, values, distinct: new Set(values) };
});

/** The facet that a key of the address chooses by, or hides by. */
const facetOf = (key) => FACETS.find((facet) => key === facet.key || (facet.canHide && key === `hide-${facet.key}`));
const isTime = (text) => /^\d{4}(-\d\d(-\d\d( \d\d(:\d\d)?)?)?)?$/.test(text);

/** Whether an entry of the address names something that the report has. */
function isKnown([key, value]) {
  if (key === "from" || key === "to") return isTime(value);
  if (key === "open") return findings.some(({ id }) => id === value);
  if (key === "order") return value === "newest";
  return key === "q" || Boolean(facetOf(key)?.distinct.has(value));
}

function searchText(finding) {
  const { rule, session, evidence, quoted } = finding;
  const call = session.timeline?.rows[finding.row];
  const names = [rule.id, rule.title, rule.severity, session.id, finding.tool, finding.server, finding.user, finding.file];
  const texts = [quoted?.join(""), call?.arguments, ...evidence.flatMap(({ tool, text }) => [tool, text]), ...finding.remarks];
  return plain(` ${joined([...names, finding.time, finding.handling, finding.fingerprint, ...texts], " ")} `);
}

/** The findings that a view shows, and for each facet the count of each of its values. */
function select(view) {
  const terms = searchTerms(view);
  const [from, to] = ["from", "to"].map((key) => (isTime(view.get(key)) ? view.get(key) : ""));
  const isInPeriod = ({ time }) => !(from || to) || (time !== null && time >= from && time.slice(0, to.length) <= to);
  const isFound = (finding) => terms.every((term) => (finding.text ??= searchText(finding)).includes(term));
  const valuesOf = (prefix) => FACETS.map((facet) => [facet, new Set(view.getAll(prefix + facet.key))]).filter(([, set]) => set.size > 0);
  const chosen = valuesOf("");
  const hidden = valuesOf("hide-").filter(([facet]) => facet.canHide);

  const counts = new Map(FACETS.filter((facet) => facet.title).map((facet) => [facet, new Map()]));
  const count = (facet, index) => {
    const tally = counts.get(facet);
    tally?.set(facet.values[index], (tally.get(facet.values[index]) ?? 0) + 1);
  };
  const shown = findings.filter((finding, index) => {
    if (hidden.some(([facet, set]) => set.has(facet.values[index])) || !isInPeriod(finding) || !isFound(finding)) return false;
    const missed = chosen.filter(([facet, set]) => !set.has(facet.values[index]));
    // A bar counts what choosing it would add, so its own facet's choice is left out.
    if (missed.length === 1) count(missed[0][0], index);
    if (missed.length === 0) counts.forEach((_, facet) => count(facet, index));
    return missed.length === 0;
  });
  return { shown, counts };
}

/** The current view, with an entry added or taken away. */
function viewWith(key, value, isWanted) {
  const others = [...currentView()].filter((entry) => entry[0] !== key || entry[1] !== value);
  return new URLSearchParams(isWanted ? [...others, [key, value]] : others);
}

function toggle(key, value) {
  visit(viewWith(key, value, !currentView().getAll(key).includes(value)));
}

function hide(key, value) {
  const view = viewWith(key, value, false);
  view.append(`hide-${key}`, value);
  visit(view);
}

/** The lines for atrx.toml that hide in later scans what a view hides. */
function ignoreLines(view) {
  const escaped = (text) => text.replace(/["\\\n\t]/g, (mark) => JSON.stringify(mark).slice(1, -1));
  const quoted = (text) => `"${escaped(text).replace(INVISIBLE, (character) => `\\U${codeOf(character, 8)}`)}"`;
  const entries = FACETS.filter((facet) => facet.canHide).flatMap(({ key, distinct }) =>
    view.getAll(`hide-${key}`).filter((value) => value && distinct.has(value)).map((value) => {
      const written = key === "file" ? value.replace(/[*?[{}\\]/g, "[$&]") : value;
      const comment = key === "user" && data.redacted ? "  # Give the real name for this pseudonym." : "";
      return `[[scan.ignore]]\n${key} = ${quoted(written)}${comment}\nreason = "Say why these are harmless."\n`;
    }),
  );
  return entries.join("\n");
}
