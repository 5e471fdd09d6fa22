// Cuts a trial down to the least that still shows its difference.
import { judge } from "./judge.mjs";

const BATCH = 50;
// A pattern that backtracks heavily makes every attempt slow; a longer example is better than a wait.
const PATIENCE_MS = 5000;

/** The verdict on a smaller trial with the same kind of difference, or `verdict` itself if there is none. */
export function shrink(probe, verdict, deadline = Date.now() + PATIENCE_MS) {
  const candidates = smallerTrials(verdict.trial);
  for (let start = 0; start < candidates.length && Date.now() < deadline; start += BATCH) {
    const verdicts = judge(probe, candidates.slice(start, start + BATCH));
    const smaller = verdicts.find(({ difference }) => difference?.kind === verdict.difference.kind);
    if (smaller) return shrink(probe, smaller, deadline);
  }
  return verdict;
}

function smallerTrials(trial) {
  const { pattern, flags, texts, neighbours } = trial;
  if (texts.length > 1) return texts.map((text) => ({ ...trial, texts: [text] }));
  const changes = [
    ...(neighbours.length > 0 ? [{ neighbours: [] }] : []),
    ...[...flags].map((flag) => ({ flags: flags.replace(flag, "") })),
    ...[
      ...cuts(texts[0]).map(({ rest, length }) => ({ length, change: { texts: [rest] } })),
      ...cuts(pattern).map(({ rest, length }) => ({ length, change: { pattern: rest } })),
    ].sort((one, other) => other.length - one.length).map(({ change }) => change),
    ...ungrouped(pattern).map((rest) => ({ pattern: rest })),
  ];
  return changes.map((change) => ({ ...trial, ...change }));
}

/** `text` less one stretch of `length` characters: every short stretch, and a spread of long ones. */
function cuts(text) {
  const characters = [...text];
  const results = [];
  for (let length = 1; length <= characters.length; length += Math.ceil(length / 8)) {
    for (let start = 0; start + length <= characters.length; start += Math.ceil(length / 8)) {
      results.push({ length, rest: characters.toSpliced(start, length).join("") });
    }
  }
  return results;
}

/** `pattern` with the brackets of one innermost group taken away. */
function ungrouped(pattern) {
  return [...pattern.matchAll(/\((?:\?(?:<\w+>|<?[:=!]))?([^()]*)\)/g)].map(
    ({ 0: group, 1: body, index }) => pattern.slice(0, index) + body + pattern.slice(index + group.length),
  );
}
