// Generates patterns. A piece is `{source, example}`, where `example()` gives a text that it is likely to match.
import * as vocabulary from "./vocabulary.mjs";

const ALPHABET = [...new Set([...vocabulary.COMMON, ...vocabulary.RARE])];

const join = (pieces) => ({
  source: pieces.map((piece) => piece.source).join(""),
  example: () => pieces.map((piece) => piece.example()).join(""),
});
const wrap = (opening, piece) => ({ ...piece, source: `${opening}${piece.source})` });
const fixed = (source, text) => ({ source, example: () => text });
const literal = (text) => fixed(text.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&"), text);

export function randomCharacter(random) {
  return random.pick(random.percent(70) ? vocabulary.COMMON : vocabulary.RARE);
}

/** Generates one pattern for the given flags. */
export class Grammar {
  #random;
  #flags;
  #unicode;
  #groups = [];

  constructor(random, flags) {
    this.#random = random;
    this.#flags = flags;
    this.#unicode = flags.includes("u");
  }

  pattern() {
    return this.#random.percent(35) ? this.#either(() => this.#phrase(1)) : this.#expression(this.#random.between(0, 3));
  }

  #either(make, least = 1) {
    const branches = this.#random.several(least, this.#random.percent(30) ? 3 : least, make);
    return { source: branches.map((branch) => branch.source).join("|"), example: () => this.#random.pick(branches).example() };
  }

  /** Words and gaps, as rules have them. These give the prefilter literals to work with. */
  #phrase(depth) {
    const random = this.#random;
    const word = () => literal(random.pick(vocabulary.WORDS));
    const inner = () => (depth > 0 ? this.#phrase(depth - 1) : word());
    const part = () =>
      random.weighted([
        [10, word],
        [4, () => wrap("(?:", this.#either(word, 2))],
        [2, () => this.#repeat(wrap("(?:", inner()))],
        [2, () => join([word(), this.#term(1)])],
        [1, () => join([this.#assertion(), word()])],
        [1, () => this.#lookaround(inner)],
        [1, () => this.#lookaround(() => join([this.#separator(), word()]))],
        [1, () => this.#capture(() => this.#either(inner))],
        [this.#groups.length, () => this.#backreference()],
      ])();
    return join([part(), ...random.several(0, depth + 1, () => join([this.#separator(), part()]))]);
  }

  #separator() {
    const random = this.#random;
    const source = random.pick(vocabulary.SEPARATORS);
    const whole = new RegExp(`^(?:${source})$`, this.#flags);
    const candidate = () =>
      random.weighted([
        [3, () => random.several(0, 3, () => random.pick(vocabulary.SPACES)).join("")],
        [2, () => random.several(0, 24, () => randomCharacter(random)).join("")],
        [1, () => ` ${random.pick(vocabulary.WORDS)}${random.pick([" ", " ".repeat(19)])}`],
      ])();
    return { source, example: () => random.several(4, 4, candidate).find((text) => whole.test(text)) ?? " " };
  }

  #expression(depth) {
    return this.#either(() => join(this.#random.several(this.#random.percent(5) ? 0 : 1, 3, () => this.#term(depth))));
  }

  #term(depth) {
    const random = this.#random;
    const inner = () => this.#expression(depth - 1);
    const nesting = depth > 0 ? 1 : 0;
    const sometimesRepeated = (make) => () => (random.percent(35) ? this.#repeat(make()) : make());
    return random.weighted([
      [8, sometimesRepeated(() => literal(randomCharacter(random)))],
      [7, sometimesRepeated(() => this.#oneCharacter(this.#set()))],
      [2, () => this.#assertion()],
      [this.#groups.length > 0 ? 4 : 0, sometimesRepeated(() => this.#backreference())],
      [4 * nesting, sometimesRepeated(() => this.#capture(inner))],
      [3 * nesting, sometimesRepeated(() => wrap("(?:", inner()))],
      [4 * nesting, () => this.#lookaround(inner)],
    ])();
  }

  #assertion() {
    return fixed(this.#random.pick(["^", "$", "\\b", "\\b", "\\B"]), "");
  }

  #set() {
    const random = this.#random;
    const shared = [
      [2, () => random.pick(vocabulary.ESCAPES)],
      [this.#unicode ? 2 : 0, () => random.pick(vocabulary.PROPERTIES)],
      [this.#unicode ? 1 : 0, () => `\\u{${randomCharacter(random).codePointAt(0).toString(16)}}`],
    ];
    const member = () =>
      random.weighted([
        ...shared,
        [5, () => literal(randomCharacter(random)).source],
        [4, () => random.pick(vocabulary.RANGES)],
        [3, () => `\\${random.pick("dDwWsS")}`],
        [this.#unicode ? 1 : 0, () => random.pick(vocabulary.ASTRAL_RANGES)],
      ])();
    return random.weighted([
      ...shared,
      [6, () => random.pick(vocabulary.SETS)],
      [6, () => `[${random.percent(30) ? "^" : ""}${random.several(1, 3, member).join("")}]`],
      [this.#unicode ? 0 : 3, () => random.pick(vocabulary.ODDITIES)],
    ])();
  }

  /** Asks Node which characters `source` takes. An oddity that takes none mostly stands for its own spelling. */
  #oneCharacter(source) {
    let taken = [];
    try {
      const regexp = new RegExp(source, this.#flags);
      taken = ALPHABET.filter((character) => regexp.test(character));
    } catch {
      // An invalid piece stays in: atrx has to refuse it too.
    }
    const spellings = [source, source.replace("\\", "")];
    return { source, example: () => this.#random.pick(taken.length > 0 ? taken : spellings) };
  }

  #repeat(piece) {
    const random = this.#random;
    const [quantifier, least, most] = random.pick(vocabulary.QUANTIFIERS);
    return {
      source: piece.source + quantifier + (random.percent(30) ? "?" : ""),
      example: () => random.several(least, most, piece.example).join(""),
    };
  }

  #capture(makeBody) {
    const number = this.#groups.length + 1;
    const group = { number, name: this.#random.percent(30) ? `g${number}` : null, text: "" };
    // Listed before its body is made, so that the body can refer to it.
    this.#groups.push(group);
    const body = wrap(group.name ? `(?<${group.name}>` : "(", makeBody());
    return { ...body, example: () => (group.text = body.example().slice(0, 60)) };
  }

  #backreference() {
    if (this.#random.percent(10)) return fixed(`\\${this.#groups.length + 1}`, "");
    const group = this.#random.pick(this.#groups);
    const source = group.name && this.#random.percent(70) ? `\\k<${group.name}>` : `\\${group.number}`;
    return { source, example: () => group.text };
  }

  #lookaround(makeBody) {
    const random = this.#random;
    const opening = random.pick(["(?=", "(?!", "(?<=", "(?<!"]);
    const body = wrap(opening, makeBody());
    const piece = { ...body, example: () => (random.percent(opening.endsWith("=") ? 80 : 30) ? body.example() : "") };
    const repeatable = !this.#unicode && !opening.includes("<");
    return random.percent(repeatable ? 20 : 1) ? this.#repeat(piece) : piece;
  }
}
