// Generates trials: a pattern, its flags, and texts that match it or nearly do.
import { Grammar, randomCharacter } from "./grammar.mjs";
import { CASE_FAMILIES, DAMAGE, SPACES, WORDS } from "./vocabulary.mjs";

const TEXTS_PER_PATTERN = 8;
const NEIGHBOURS = 2;
// Examples of nested repeats multiply, and Node's time can be exponential in their length.
const LONGEST_EXAMPLE = 120;

/** `count` trials. Each names as `neighbours` the patterns before it, which share its pattern set. */
export function generateTrials(random, count) {
  const trials = [];
  while (trials.length < count) {
    const flags = random.pick(["", "i", "u", "iu"]);
    const { source, example } = new Grammar(random, flags).pattern();
    trials.push({
      pattern: random.percent(15) ? edit(random, source, () => random.pick(DAMAGE)) : source,
      flags,
      texts: Array.from({ length: TEXTS_PER_PATTERN }, () => textAround(random, example, flags)),
      neighbours: trials.slice(-NEIGHBOURS).map(({ pattern, flags }) => ({ pattern, flags })),
    });
  }
  return trials;
}

function textAround(random, example, flags) {
  const noise = () => (random.percent(15) ? random.pick(WORDS) + random.pick(SPACES) : randomCharacter(random));
  const filler = () => (random.percent(40) ? "" : random.several(1, random.percent(10) ? 60 : 4, noise).join(""));
  const attempt = () => {
    let text = example().slice(0, LONGEST_EXAMPLE);
    if (random.percent(flags.includes("i") ? 50 : 10)) text = recase(random, text);
    return random.percent(20) ? edit(random, text, noise) : text;
  };
  const text = filler() + random.several(1, random.percent(25) ? 3 : 1, () => attempt() + filler()).join("");
  // Cutting may have split a surrogate pair, and a Rust string can't hold half of one.
  return text.toWellFormed();
}

function recase(random, text) {
  const relatives = (letter) =>
    CASE_FAMILIES.find((family) => family.includes(letter)) ?? [letter.toUpperCase(), letter.toLowerCase()];
  return [...text].map((letter) => (random.percent(35) ? random.pick(relatives(letter)) : letter)).join("");
}

/** Deletes, replaces or inserts at one or two places. */
function edit(random, text, makeInsertion) {
  const characters = [...text];
  for (let edits = random.between(1, 2); edits > 0; edits--) {
    const insertion = random.percent(65) ? makeInsertion() : "";
    characters.splice(random.between(0, characters.length), insertion ? random.below(2) : 1, insertion);
  }
  return characters.join("");
}
