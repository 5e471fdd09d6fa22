//! What running a rule's cases can report.

use atrx_engine::Level;

use super::Lint;

pub(crate) const LINTS: &[Lint] = &[
    Lint {
        code: "missed",
        level: Level::Error,
        summary: "a true positive did not trigger",
        explanation: "\
The rule doesn't catch an attack that it lists. The message says what each condition did.

Widen the rule, or move the case to `evasion_tests` as a known gap.",
    },
    Lint {
        code: "noisy",
        level: Level::Error,
        summary: "a true negative triggered",
        explanation: "\
The rule fires on a text that it lists as harmless. The message shows what matched.

Narrow the condition, so that it needs what only the attack has.",
    },
    Lint {
        code: "evasion-closed",
        level: Level::Error,
        summary: "an evasion that is labelled as a gap is caught",
        explanation: "\
The rule catches an evasion test that says `not_triggered`, so its list of gaps misleads.

Label it `expected: triggered`, so that the gap stays closed.",
    },
    Lint {
        code: "evasion-reopened",
        level: Level::Error,
        summary: "an evasion that is labelled as caught gets through",
        explanation: "\
The rule misses an evasion test that says `triggered`. An edit has probably narrowed it.

Restore the detection, or own up to the gap with `expected: not_triggered`.",
    },
    Lint {
        code: "out-of-budget",
        level: Level::Error,
        summary: "a match was given up before it had an answer",
        explanation: "\
Each search has a budget of work, which in practice only a backreference can use up. The \
case has neither passed nor
failed, so the exit status is 2.

Simplify the pattern, or shorten the case.",
    },
    Lint {
        code: "wrong-layer",
        level: Level::Warning,
        summary: "a case names a condition that did not match it",
        explanation: "\
`matched_condition: Layer 2` says that the second condition matches the case. It doesn't, \
so the case tests something
other than it claims to.

Correct the number, or change the case so that this condition catches it.",
    },
    Lint {
        code: "not-in-traffic",
        level: Level::Warning,
        summary: "a rule passes its cases, but fires on no real message",
        explanation: "\
Each case is also scanned as a tool call, a tool's definition and a tool's result. This rule \
fired on none of those for
any of its attacks, or one of them could not be judged. The message says what stood in the way.

Give the rule a source and fields that those messages have, or add a case with the \
`messages` that it is meant for.",
    },
    Lint {
        code: "missing-source",
        level: Level::Warning,
        summary: "a rule reads the findings of rules that don't run",
        explanation: "\
A correlation, or a condition on `session.source_rules`, reads what other rules found. None of \
the rules that it asks for
is loaded and active, so its attacks are missed, and its true negatives show nothing.

Load the pack that has those rules too, with `--rules PACK`.",
    },
    Lint {
        code: "no-cases",
        level: Level::Warning,
        summary: "a rule has no test cases to run",
        explanation: "\
Nothing shows that the rule catches an attack, or leaves harmless text alone.

Add `true_positives` and `true_negatives` under `test_cases`.",
    },
];
