// Compares atrx-pattern with Node's RegExp on generated patterns and texts.
import { build } from "../../programs.mjs";
import { Random } from "../random.mjs";
import { printDifferences, quote } from "../report.mjs";
import { judge } from "./judge.mjs";
import { shrink } from "./shrink.mjs";
import { generateTrials } from "./trials.mjs";

const BATCH = 1000;

/** Prints the comparison, and returns whether the two agree. */
export function comparePatterns({ count, seed, show }) {
  // A debug build, so that overflow checks and debug assertions take part.
  const probe = build("--package", "atrx-pattern", "--example", "probe");
  const random = new Random(seed);
  const tally = { invalid: 0, tooSlow: 0, texts: 0, matching: 0, outOfBudget: 0 };
  const differences = [];
  for (let done = 0; done < count; done += BATCH) {
    for (const verdict of judge(probe, generateTrials(random, Math.min(BATCH, count - done)))) {
      const { error, tooSlow, spans = [] } = verdict.node;
      tally.invalid += error ? 1 : 0;
      tally.tooSlow += tooSlow ? 1 : 0;
      tally.texts += spans.length;
      tally.matching += spans.filter((found) => found.length > 0).length;
      const { plain = [], tuned = [] } = verdict.ours;
      tally.outOfBudget += spans.filter((_, index) => plain[index] === null || tuned[index] === null).length;
      if (verdict.difference) differences.push({ kind: verdict.difference.kind, verdict });
    }
  }
  printDifferences(differences, show, ({ verdict }) => describe(shrink(probe, verdict)));
  console.log(
    `patterns: ${differences.length} differences from Node ${process.version} in ${count} patterns ` +
      `(${tally.invalid} invalid, ${tally.tooSlow} too slow in Node to compare) ` +
      `on ${tally.texts} texts (${tally.matching} matching, ${tally.outOfBudget} out of budget), seed ${seed}`,
  );
  return differences.length === 0;
}

/** Starts with a line that the probe reads as it stands. */
function describe({ trial, difference }) {
  const neighbours = trial.neighbours.length > 0 ? trial.neighbours : undefined;
  return `${quote({ ...trial, neighbours })}  ${difference.detail}`;
}
