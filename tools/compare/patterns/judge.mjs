// Puts trials to the probe and to Node, and names the way in which they differ.
import { parseJsonLines, run } from "../../programs.mjs";
import { quote } from "../report.mjs";
import { askNode } from "./oracle.mjs";

const PROBE_PATIENCE_MS = 120_000;
const BACKREFERENCE = /\\[1-9k]/;

/** For each trial: `{trial, ours, node, difference}`, the last of which is `{kind, detail}` or undefined. */
export function judge(probe, trials) {
  const input = trials.map((trial) => `${JSON.stringify(trial)}\n`).join("");
  const answers = parseJsonLines(run(probe, [], { input, timeout: PROBE_PATIENCE_MS }));
  if (answers.length !== trials.length) throw new Error(`the probe answered ${answers.length} of ${trials.length} lines`);
  return trials.map((trial, index) => {
    const node = askNode(trial);
    const ours = answers[index];
    return { trial, ours, node, difference: differ(trial, ours, node) };
  });
}

function differ(trial, ours, node) {
  if ("panic" in ours) return { kind: "panic", detail: quote(ours.panic) };
  if ("error" in ours) return node.error ? undefined : { kind: "valid pattern refused", detail: quote(ours.error) };
  if (node.error) return { kind: "invalid pattern accepted", detail: quote(node.error) };
  if (node.tooSlow) return undefined;
  for (const path of ["plain", "tuned"]) {
    for (const [index, expected] of node.spans.entries()) {
      const found = ours[path][index];
      // Backreferences can take exponential time in any engine, so giving up on one is a fair answer.
      if (found === null && BACKREFERENCE.test(trial.pattern)) continue;
      const aspect = differingAspect(found, expected);
      if (aspect) return { kind: `${aspect} (${path} path)`, detail: `atrx ${quote(found)}, Node ${quote(expected)}` };
    }
  }
  return undefined;
}

function differingAspect(found, expected) {
  if (found === null) return "out of budget";
  const aspects = {
    "whether it matches": (spans) => spans.length > 0,
    "first match": (spans) => spans[0],
    "match starts": (spans) => spans.map(([start]) => start),
    "later match ends": (spans) => spans,
  };
  return Object.keys(aspects).find((name) => String(aspects[name](found)) !== String(aspects[name](expected)));
}
