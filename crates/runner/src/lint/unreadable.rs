//! The errors that keep a rule or a case from being read. The engine and the runner give them, and
//! none can be allowed.

use atrx_engine::Level;

use super::Lint;

pub(super) const WRONG_TYPE: Lint = Lint {
    code: "wrong-type",
    level: Level::Error,
    summary: "a known key has a value of the wrong type",
    explanation: "\
YAML takes a type from how a value is written: `0.1` is a number, `'true'` is a string, and \
`- see: here` is a mapping.

Put text in quotes, leave numbers and booleans bare, and write a list even for one item.",
};

pub(crate) const LINTS: &[Lint] = &[
    WRONG_TYPE,
    Lint {
        code: "unreadable-file",
        level: Level::Error,
        summary: "a file can't be read as text",
        explanation: "\
The path doesn't exist, can't be opened, is a damaged archive, is over 4 MiB, or is neither UTF-8 \
nor UTF-16 with a byte-order mark.
Nothing in it was checked, so the exit status is 2.

Correct the path, or save the file as UTF-8.",
    },
    Lint {
        code: "empty-pack",
        level: Level::Error,
        summary: "a folder or archive holds no rules",
        explanation: "\
Rules are `.yaml` or `.yml` files. In a folder, `node_modules` and names that start with a \
dot are skipped; in an
archive only `package/rules/` is read. Checking nothing is not a pass, so the exit status is 2.

Name the folder that holds the rules.",
    },
    Lint {
        code: "invalid-yaml",
        level: Level::Error,
        summary: "a file is not valid YAML",
        explanation: "\
A rule is one YAML 1.2 mapping, with no key repeated. The usual causes are uneven \
indentation, a `: ` or ` #` in text
with no quotes, and a backslash in double quotes.

Put patterns in single quotes, where only `'` needs care: write it twice.",
    },
    Lint {
        code: "missing-key",
        level: Level::Error,
        summary: "a key that a rule needs to load is missing or empty",
        explanation: "\
A rule needs `id`, `title` and `detection`. A condition in a list needs `field`, \
`operator` and `value`, and a named
one `field` and `patterns`. A rule never runs with a part missing.

Add the key, or correct its spelling and indentation.",
    },
    Lint {
        code: "unknown-value",
        level: Level::Error,
        summary: "an operator, severity or other keyword is unknown",
        explanation: "\
Where a word decides how a rule is evaluated, atrx doesn't guess what another was meant to be.

Use one of the words that the message lists, in lower case.",
    },
    Lint {
        code: "invalid-expression",
        level: Level::Error,
        summary: "the expression that joins named conditions can't be read",
        explanation: "\
With named conditions, `detection.condition` is `any`, `all`, or their names joined \
by `AND`, `OR`, `NOT` and
parentheses, such as `request AND NOT quoted`.

Check that each name is a key of `conditions`, and that each parenthesis is closed.",
    },
    Lint {
        code: "invalid-pattern",
        level: Level::Error,
        summary: "a pattern is not a valid ECMAScript regular expression",
        explanation: "\
Patterns are ECMAScript, which has no possessive repeats, atomic groups or `(?P<name>…)`. \
With `\\u{…}` or `\\p{…}` in
it, a pattern is read more strictly, and a needless escape such as `\\_` is an error too. \
The rule doesn't run at all.

Fix the pattern at the marked place. To match `(`, `[`, `*`, `+` or `?` itself, \
put a backslash before it.",
    },
    Lint {
        code: "duplicate-id",
        level: Level::Error,
        summary: "two rules have the same id",
        explanation: "\
Findings, baselines and settings name a rule by its id, so only the first of the two is loaded.

Give the other a new id, or delete it if it is a stray copy.",
    },
    Lint {
        code: "case-shape",
        level: Level::Error,
        summary: "a test case is not a mapping",
        explanation: "\
A bare string in a list of cases can't be run.

Write `- input: 'the text'`, with `expected` under it.",
    },
    Lint {
        code: "case-payload",
        level: Level::Error,
        summary: "a test case has no text to test",
        explanation: "\
An empty case matches no rule, so as a true negative it would pass and prove nothing.

Put the text under `input`, `user_input`, `content`, `tool_name`, `tool_args`, \
`tool_call`, `tool_response`,
`tool_description` or `agent_output`.",
    },
    Lint {
        code: "case-expected",
        level: Level::Error,
        summary: "a test case's label is missing, unknown or contradicts its list",
        explanation: "\
`expected` is `triggered` for a true positive, `not_triggered` for a true negative, and \
whichever really happens for an
evasion test.

Correct the label. An attack that the rule misses belongs in `evasion_tests`.",
    },
    Lint {
        code: "case-trace",
        level: Level::Error,
        summary: "a trace rule's case holds no trace",
        explanation: "\
The `input` of a trace rule's case is a mapping, or JSON text, with a list of `spans`.

Give each span an `id`, a `kind` and its `attributes`.",
    },
    Lint {
        code: "case-log",
        level: Level::Error,
        summary: "a case's `messages` or `log` can't be scanned whole",
        explanation: "\
`messages` is a list of messages, each as JSON or as a line of a log in quotes. `log` is the \
path from the rule's file
to a log of up to 16 MiB inside its pack. A true negative would pass on what was never read, \
so such a case is not run.

Paste each message whole, or correct the path.",
    },
];
