// The list: each session with the findings that fit, and a finding opened to show what happened around it.

const FIRST_SESSIONS = 30;
/** How many findings of a session are shown at first, unless the whole list is short. */
const FIRST_FINDINGS = 3;
const SHORT_LIST = 40;
/** A timeline of no more rows than this is shown whole. A longer one starts with the rows near the finding. */
const SHORT_TIMELINE = 12;
const CONTEXT_ROWS = 2;
/** How many characters a closed finding shows before its match, which a phone must still have room for. */
const GLIMPSE_BEFORE = 16;

function bySession(some) {
  const groups = new Map();
  for (const finding of some) {
    if (!groups.has(finding.session)) groups.set(finding.session, []);
    groups.get(finding.session).push(finding);
  }
  return groups;
}

const allBySession = bySession(findings);
const lineOf = ({ file, line }, own) => (file === own.file ? `line ${line}` : `${file}:${line}`);
const toolOf = ({ server, tool }) => joined([server, tool], " / ");
const quote = ([before, matched, after]) => make("code", null, before, make("mark", null, matched), after);

/** A session stands where its first finding does, so the order of findings orders the sessions too. */
function drawSessions(view, shown) {
  const opened = new Set(view.getAll("open"));
  const isOpen = ({ id }) => opened.has(id);
  const first = shown.length <= SHORT_LIST ? SHORT_LIST : FIRST_FINDINGS;
  const drawSession = ([session, some]) => {
    const name = sessionName(session);
    const total = allBySession.get(session).length;
    const count = some.length < total ? `${number(some.length)} of ${counted(total, "finding")}` : counted(total, "finding");
    const users = [...new Set(some.map(({ user }) => user))].filter(Boolean);
    const who = users.length > 0 && `user ${users.slice(0, 3).join(", ")}${users.length > 3 ? "…" : ""}`;
    const only = button("button.link", `session ${name}`, { title: "Show only this session" }, () => toggle("session", name), name);
    const drawItem = (finding) => drawFinding(finding, isOpen(finding));
    return make(
      "section.card.session",
      null,
      make("h2", null, only, " ", facts(count, who)),
      cutList({ key: `session ${name}`, items: some, first, noun: "finding", isPinned: isOpen, drawItem }),
    );
  };
  return cutList({
    key: "sessions",
    items: [...bySession(shown)],
    first: FIRST_SESSIONS,
    noun: "session",
    isPinned: ([, some]) => opened.size > 0 && some.some(isOpen),
    drawItem: drawSession,
  });
}

function drawFinding(finding, isOpen) {
  const { rule, evidence, quoted } = finding;
  const steps = evidence.map((step) => joined([step.form, step.tool], " of ")).join(" → ");
  const summary = make(
    "summary",
    { "data-key": `finding ${finding.id}` },
    make("span.title", null, badge(rule.severity), " ", evidence.length > 0 && [badge("bad", "evidence"), " "], rule.title || rule.id),
    facts(toolOf(finding), `${finding.form}, line ${finding.line}`, finding.time && `${finding.time}Z`, finding.handling),
    (quoted || steps) && make("span.glimpse", null, quoted ? quote([[...quoted[0]].slice(-GLIMPSE_BEFORE).join(""), ...quoted.slice(1)]) : steps),
  );
  const details = make("details.finding", null, summary, isOpen && drawDetails(finding));
  details.open = isOpen;
  // A click is seen at once, whereas `toggle` may come after the reader has moved on.
  summary.addEventListener("click", () => {
    if (details.children.length === 1) details.append(drawDetails(finding));
    amend(viewWith("open", finding.id, !details.open));
    keepPlace(summary);
  });
  return details;
}

function drawDetails(finding) {
  const { rule, evidence, quoted } = finding;
  const drawStep = (step) =>
    make(
      "li",
      null,
      make("span.quiet", null, `${lineOf(step, finding)}, ${joined([step.form, step.tool], " of ")}`),
      step.text && make("pre", null, make("code", null, step.text)),
    );
  const fields = { Rule: rule.id, Place: joined([`${finding.file}:${finding.line}`, finding.path], " "), Fingerprint: finding.fingerprint };
  const hideable = [["fingerprint", finding.fingerprint, "this finding and its repeats"], ["rule", rule.id, "this rule"], ["tool", finding.tool, "this tool"]];
  return make(
    "div.opened",
    null,
    quoted && make("pre", null, quote(quoted)),
    evidence.length > 0 && make("ol.story", null, evidence.map(drawStep)),
    finding.remarks.map((remark) => make("p.quiet", null, remark)),
    make("dl", null, Object.entries(fields).map(([name, value]) => [make("dt", null, name), make("dd", null, make("code", null, value))])),
    make("p.actions", null, hideable.map(([key, value, words]) => value && button("button.link", `hide ${words} ${finding.id}`, null, () => hide(key, value), `Hide ${words}`))),
    drawTimeline(finding),
  );
}

function drawTimeline(finding) {
  const { timeline, id } = finding.session;
  const command = joined(["atrx timeline LOG", id !== null && "--session ID"], " ");
  if (!timeline) return make("p.quiet", null, `The page had no room for this session's calls. To see them, run ${command}.`);
  if (timeline.length === timeline.rows.length && timeline.rows.every(({ outcome }) => outcome === null)) return null;

  const key = `timeline ${finding.id}`;
  const linked = [finding.row, ...finding.evidence.map(({ row }) => row)].filter((row) => row !== null);
  const isNear = (row) => linked.some((index) => Math.abs(timeline.rows[index].position - row.position) <= CONTEXT_ROWS);
  const isWhole = unfolded[key] || timeline.rows.length <= SHORT_TIMELINE;
  const byRow = new Map(timeline.rows.map((_, index) => [index, []]));
  for (const other of allBySession.get(finding.session)) byRow.get(other.row)?.push(other);

  const gap = (count) => count > 0 && make("li.quiet", null, `${counted(count, "row")} left out`);
  let next = 0;
  const items = timeline.rows.map((row, index) => {
    if (!isWhole && !isNear(row)) return null;
    const before = gap(row.position - next);
    next = row.position + 1;
    return [before, drawRow(row, index, finding, byRow.get(index), linked.includes(index))];
  });
  const unfold = () => {
    unfolded = { ...unfolded, [key]: !isWhole };
    draw();
    keepPlace();
  };
  const label = isWhole ? "Show only the rows near this finding" : `Show all ${counted(timeline.rows.length, "row")} that the page holds`;
  return [
    make("h3", null, "Timeline ", timeline.rows.length > SHORT_TIMELINE && button("button.link", key, null, unfold, label)),
    finding.row === null && make("p.quiet", null, `The page had no room for this finding's own row. To see it, run ${command}.`),
    make("ol.timeline", null, items, gap(timeline.length - next)),
  ];
}

/** One row in the timeline of `finding`, with the findings that are `onRow`. */
function drawRow(row, index, finding, onRow, isLinked) {
  const outcome = badge({ null: "plain", ok: "good" }[row.outcome] ?? "warn", row.outcome ?? "no call");
  const causes = finding.evidence.slice(0, -1).filter((step) => step.row === index);
  const drawCause = (step) => [
    badge("bad", `led to ${lineOf(finding, row)}`),
    make("span.quiet", null, ` its ${step.form}, ${lineOf(step, row)} `),
    step.form !== "call" && step.text && make("mark", null, step.text),
  ];
  const drawOther = ({ rule, form }) => [badge(rule.severity), ` ${rule.title} `, make("span.quiet", null, `in the ${form}`)];
  const distinct = [...new Map(onRow.map((other) => [`${other.rule.id} ${other.form}`, other])).values()];
  return make(
    isLinked ? "li.joined" : "li",
    null,
    make("p", null, make("strong", null, toolOf(row)), " ", outcome, " ", facts(lineOf(row, finding), row.time)),
    row.arguments && make("p", null, make("code", null, row.arguments)),
    row.handling.map((line) => make("p.quiet", null, line)),
    [...causes.map(drawCause), ...distinct.map(drawOther)].map((parts) => make("p", null, parts)),
  );
}
