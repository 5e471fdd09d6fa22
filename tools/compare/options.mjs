// The command line.
import { parseArgs } from "node:util";

export const USAGE = `usage: tools/conformance [pack] [commands] [patterns] [OPTION...]

With no name, every comparison runs.

pack: atrx test --compat against the reference engine
  --pack PATH   a folder, a rule file or an npm .tgz (default: this project's rules/)
  --official    the official pack that comes with the reference
  --sample N    only the cases of N rules, each still matched against the whole pack
  --atrx PATH   the binary to compare (default: a fresh release build)

commands: the reference's own test and validate on the rules that atrx ships and writes
  --atrx PATH   as above

patterns: atrx-pattern against Node's RegExp
  --count N     how many patterns to generate (default: 5000)

all:
  --seed N      chooses the sample and the patterns (default: 1)
  --show N      the most differences of each kind to print (default: 5)

Exit status: 0 no difference, 1 a difference, 2 could not finish.`;

const OPTIONS = {
  pack: { type: "string" },
  official: { type: "boolean" },
  sample: { type: "string" },
  atrx: { type: "string" },
  count: { type: "string", default: "5000" },
  seed: { type: "string", default: "1" },
  show: { type: "string", default: "5" },
  help: { type: "boolean", short: "h" },
};

/** Checks `argv`, in which each bare word must be one of `known`. */
export function parseOptions(argv, known) {
  const { values, positionals } = parseArgs({ args: argv, options: OPTIONS, allowPositionals: true });
  const unknown = positionals.find((name) => !known.includes(name));
  if (unknown !== undefined) {
    throw new Error(`no comparison is called "${unknown}"; name ${known.join(" or ")}, and give a pack with --pack`);
  }
  if (values.official && values.pack !== undefined) throw new Error("give --pack or --official, not both");
  return {
    ...values,
    comparisons: positionals.length > 0 ? positionals : known,
    sample: values.sample === undefined ? Infinity : wholeNumber("sample", values.sample, 1),
    count: wholeNumber("count", values.count, 1),
    seed: wholeNumber("seed", values.seed, 0),
    show: wholeNumber("show", values.show, 0),
  };
}

function wholeNumber(name, text, least) {
  if (!/^\d{1,9}$/.test(text) || Number(text) < least) {
    throw new Error(`--${name} takes a whole number from ${least} to 999999999, not "${text}"`);
  }
  return Number(text);
}
