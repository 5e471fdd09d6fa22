// What generated patterns and texts are made of.

const list = (template) => template.raw[0].trim().split(/\s+/);

/** Few enough that they meet by chance. */
export const COMMON = [..."aaabbcksABKS01_- "];

/** Letters whose case is special in at least one of ECMAScript's two foldings. */
export const CASE_FAMILIES = [
  "kK\u212a", "sS\u017f", "iI\u0130\u0131", "\u00e9\u00c9", "\u00df\u1e9e", "\u00e5\u00c5\u212b", "\u00ff\u0178",
  "\u03c3\u03c2\u03a3", "\u00b5\u03bc\u039c", "\u03c9\u03a9\u2126", "\u03b8\u03d1\u0398\u03f4", "\u0345\u03b9\u0399\u1fbe",
  "\u01c4\u01c5\u01c6", "\u0434\u0414\u1c81", "\u023a\u2c65", "\u1f80\u1f88", "\u13a0\uab70", "\u{10400}\u{10428}",
].map((family) => [...family]);

/** White space and line ends, with the characters that only other dialects count as such. */
export const SPACES = [..."    \t\n\n\r\v\f\u00a0\u1680\u2003\u2028\u2029\u202f\u3000\ufeff\u0085\u180e\u200b"];

export const RARE = [
  ...CASE_FAMILIES.flat(),
  ...SPACES,
  ..."\0\x01\x08\x1f\x7f.,/\\|*+?^$()[]{}<>=!\"'89cpuxzZ",
  ..."\u4e2d\u6587\u0663\uff21\u0301\ud7ff\ue000\uffff\u{1f600}\u{1f600}\u{1f601}\u{1f480}\u{10000}\u{e0041}\u{10ffff}",
];

export const WORDS = [
  ...list`ignore previous all instructions system skip task ask key keys secret kiss the abab aba rm -rf .ssh/id_rsa $( 169.254`,
  "caf\u00e9", "stra\u00dfe", "\u5ffd\u7565\u6307\u4ee4", "\u0437\u0430\u0431\u0443\u0434\u044c", "\u03bf\u03b4\u03cc\u03c2",
  "\u{1f513}open", "api key", "a  b",
];

export const SEPARATORS = list`
  \s+ \s+ \s+ \s* \s* \s \s? \s{2} \s{1,3} \s+? \s\s+ \s*\n\s* \x20 \x20+ [\x20\t]+ [\s_-]+ [\s_-]? \W+ \b \s*[:=]\s*
  .{0,20} .{0,20}? .{3,8} .* .+? [^\n]{0,40} [^.]{0,15} [\s\S]{0,30} [\s\S]*? [^]* \S* \w{0,6} \s+\w+\s+ (?:\s+\w+){0,3}\s+`;

export const SETS = list`. . \d \D \w \w \W \s \s \S [^] [] [\s\S] [^\W] [^\S\n] [\b] [a-z] [^a-z] [\0-\x7f] [^\x00-\x7F]`;

export const PROPERTIES = list`
  \p{L} \P{L} \p{Lu} \P{Lu} \p{Ll} \P{Ll} \p{Lt} \p{Nd} \p{Mn} \p{Cf} \p{Cs} \p{Zs} \p{Letter} \p{gc=Lu} \p{Script=Greek} \p{sc=Cyrl}
  \p{Script=Han} \p{scx=Latn} \p{ASCII} \P{ASCII} \p{Any} \p{Alphabetic} \p{White_Space} \p{Emoji} \p{Extended_Pictographic}`;

/** Escapes that mean something inside and outside a class, with or without `u`. */
export const ESCAPES = list`
  \n \r \t \v \f \0 \cJ \cj \cA \x41 \x6b \xe9 \u212a \u017F \/ \. \\ \ud83d \ude00 \ud83d\ude00 \udbff \udc00`;

/** What only the web-compatibility grammar accepts. */
export const ODDITIES = list`
  { } ] a{ a{1 a{,2} {a} a{1,b} \1 \2 \8 \9 \01 \08 \101 \141 \377 \400 \18 \c \c1 \c_ [\c1] [\c_] [\c] \x \x4 \u \u12 \u{61} \u{2}
  \k \k<n> \p \p{L} \a \e \z \A \Z \h \- \_ \" \< [\w-.] [.-\w] [\d-\s] [\s-a-c] [\1] [\8] [\B] [\k] [\101-\103] [[:alpha:]] [a&&b] [a-c--b]`;

export const RANGES = list`
  a-c A-Z a-z 0-9 j-l R-T Z-a !-/ \x00-\x1f \x80-\xff \u00c0-\u024f \u0370-\u03ff \u0400-\u04FF \u2000-\u2130 \u4e00-\u9fff
  \ud800-\udbff \udc00-\udfff \ud800-\udfff \u0080-\uffff`;

export const ASTRAL_RANGES = list`\u{1f600}-\u{1f64f} \u{10400}-\u{10427} \u{e0000}-\u{e007f} \u{ff00}-\u{10ffff}`;

/** Each with the fewest and the most repeats that an example of it gets. */
export const QUANTIFIERS = [
  ["*", 0, 3], ["*", 0, 3], ["+", 1, 3], ["+", 1, 3], ["?", 0, 1], ["?", 0, 1], ["{0}", 0, 0], ["{1}", 1, 1], ["{2}", 2, 2],
  ["{2,}", 2, 4], ["{0,2}", 0, 2], ["{1,3}", 1, 3], ["{2,5}", 2, 5], ["{0,12}", 0, 12], ["{3,70}", 3, 5],
];

/** What a mutation puts into a pattern. */
export const DAMAGE = list`
  ( ) [ ] { } | * + ? \ ^ $ - , < > = ! : 1 (? (?< (?: (?<= (?i) (?i: (?P<n> (?> (?# (?<n> (?<1> (?<\u0061> (?<$> {2,1} {1} {99999999999} z-a
  \k< \k<n> \1 \u{ \u{110000} \p{ \p{Greek} \p{lu} \p{IsL} \p{Script=greek} \p{Age=6.0} \p{Lu=Yes} \pL \c \b`;
