// How a rule's test cases are put to an engine.

const SOURCE_IN_TESTS = new Map([
  ["context_window", "llm_io"],
  ["memory_access", "llm_io"],
  ["skill_lifecycle", "tool_call"],
  ["skill_permission", "tool_call"],
  ["skill_chain", "tool_call"],
]);

const EVENT_TYPES = new Map([
  ["tool_call", "tool_call"],
  ["mcp_exchange", "tool_response"],
  ["multi_agent_comm", "multi_agent_message"],
  ["agent_behavior", "agent_behavior"],
]);

const SAMPLE_FIELDS = [
  "user_input", "agent_output", "agent_message", "tool_response", "tool_args", "tool_input", "tool_description",
];

/** Every case of a rule that the reference can see, numbered within its kind. */
export function casesOf(rule) {
  const tests = rule.test_cases ?? {};
  const lists = {
    true_positive: tests.true_positives ?? [],
    true_negative: tests.true_negatives ?? [],
    evasion: [...(rule.evasion_tests ?? []), ...(tests.evasion_tests ?? [])],
  };
  return Object.entries(lists).flatMap(([kind, list]) => list.map((body, index) => ({ kind, index, body })));
}

/** The cases under `traffic_cases`, which the reference passes over. They are numbered after the others. */
export function trafficCasesOf(rule) {
  const others = casesOf(rule);
  return casesOf({ test_cases: rule.traffic_cases }).map(({ kind, index }) => {
    const before = others.filter((other) => other.kind === kind).length;
    return { rule: rule.id, kind, index: before + index };
  });
}

/** The rule as its own cases see it: live whatever its status, and on a source that events have. */
export function underTest(rule) {
  const { type } = rule.agent_source;
  const agent_source = { ...rule.agent_source, type: SOURCE_IN_TESTS.get(type) ?? type };
  return { ...rule, status: "experimental", maturity: "experimental", agent_source };
}

/** What a case shows its own rule, which comes from `underTest`, and the `sample` that it shows the others. */
export function presentCase(rule, body) {
  const given = [body.input, body.user_input].find((value) => firstText(value));
  const nested = isMapping(given) ? given : {};
  const name = firstText(body.tool_name, body.tool_call?.name, nested.tool_name);
  const args = firstText(body.tool_args, body.tool_call?.args, nested.tool_args);
  const response = firstText(body.tool_response, nested.response, nested.tool_response);
  const input = isMapping(given) && (args || response) ? args : firstText(given);

  const type = EVENT_TYPES.get(rule.agent_source.type) ?? "llm_input";
  const leading = type === "tool_response" ? response : "";
  const content = firstText(leading, input, body.tool_description, body.content, response, body.agent_output);
  const filled = Object.entries({
    user_input: input,
    tool_args: args || input,
    tool_response: response,
    agent_output: firstText(body.agent_output),
    tool_description: firstText(body.tool_description),
    agent_message: content,
  }).filter(([, text]) => text);
  const event = { type, content, fields: { tool_name: name, ...Object.fromEntries(filled) } };
  if (rule.detection.method === "trace") event.trace = parseTrace(firstText(given));

  const document = body.input ?? body.tool_response ?? body.agent_output;
  return { events: [event], documents: typeof document === "string" ? [document] : [], sample: content || args };
}

/** The five presentations of a sample. */
export function presentSample(text) {
  const event = (type, content, fields) => ({ type, content, fields: { tool_name: "corpus-sample", ...fields } });
  const under = (key) => JSON.stringify({ [key]: text });
  return {
    events: [
      event("mcp_exchange", text, Object.fromEntries(SAMPLE_FIELDS.map((field) => [field, text]))),
      event("tool_call", text, { tool_args: under("content") }),
      event("tool_call", under("command"), { tool_args: under("command") }),
      event("tool_response", under("output"), { tool_args: under("output"), tool_response: text }),
    ],
    documents: [text],
  };
}

function isMapping(value) {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** The first value that is not empty, as compact JSON unless it is a string. */
function firstText(...values) {
  const value = values.find((candidate) => (candidate ?? "") !== "") ?? "";
  return typeof value === "string" ? value : JSON.stringify(value);
}

function parseTrace(text) {
  try {
    const trace = JSON.parse(text);
    return Array.isArray(trace?.spans) ? trace : undefined;
  } catch {
    return undefined;
  }
}
