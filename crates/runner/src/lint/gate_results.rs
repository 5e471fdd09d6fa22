//! What measuring a pack, or gating a change to it, can report.

use atrx_engine::Level;

use super::Lint;

pub(super) const LINTS: &[Lint] = &[
    Lint {
        code: "load-error",
        level: Level::Error,
        summary: "a rule newly fails to load",
        explanation: "\
The rule was not broken in the base, and now doesn't run at all.

`atrx validate` on its file gives each cause.",
    },
    Lint {
        code: "lint-error",
        level: Level::Error,
        summary: "a change adds a lint error",
        explanation: "\
A new or edited rule has an error, at the levels in `[lints]`, that the base did not have.

Mend it, or allow its code in `atrx.toml`.",
    },
    Lint {
        code: "failing-case",
        level: Level::Error,
        summary: "a case newly fails",
        explanation: "\
A true positive or true negative fails, and didn't in the base.

`atrx test` on the rule says what each condition did.",
    },
    Lint {
        code: "wrong-label",
        level: Level::Error,
        summary: "an evasion test's label is newly wrong",
        explanation: "\
The rule doesn't do what the evasion test's `expected` says, and the base had no such fault.

Correct the label, or restore the detection.",
    },
    Lint {
        code: "lost-attack",
        level: Level::Error,
        summary: "an attack of the base is no longer caught by any rule",
        explanation: "\
The change narrows or removes the last rule that caught this attack.

Restore the detection, move the attack to `evasion_tests` as `not_triggered`, or waive it with a reason in `atrx.toml`.",
    },
    Lint {
        code: "flagged-negative",
        level: Level::Error,
        summary: "a rule newly flags another rule's true negative",
        explanation: "\
Another rule lists this text as harmless, and a new or changed rule now fires on it.

Narrow the rule. `atrx match` shows what it matched.",
    },
    Lint {
        code: "more-false-positives",
        level: Level::Error,
        summary: "a rule flags more of the benign corpus than it did",
        explanation: "\
A new or changed rule fires on more benign samples than in the base. For a new rule, one is more.

Narrow the rule. `atrx measure` shows the samples.",
    },
    Lint {
        code: "unearned-action",
        level: Level::Error,
        summary: "a rule has a response action above its ceiling",
        explanation: "\
How far a rule may act depends on its false positives on a benign corpus, and on its maturity. One that was not
measured may only observe.

Remove the action, or narrow the rule until `atrx measure` gives it a higher ceiling.",
    },
    Lint {
        code: "undecided",
        level: Level::Error,
        summary: "the gate could not decide a check, since a match ran out of budget",
        explanation: "\
The change is not known to be safe, so the exit status is 2. In practice only a backreference uses up the budget.

Simplify the pattern, or shorten the text.",
    },
    Lint {
        code: "no-own-attack",
        level: Level::Warning,
        summary: "a new rule catches no attack of its own",
        explanation: "\
Other rules already catch each of its true positives. The gate only notes this.

Add an attack that it alone catches, or improve an existing rule instead.",
    },
    Lint {
        code: "documented-loss",
        level: Level::Warning,
        summary: "a lost attack became an evasion test",
        explanation: "\
No rule catches this attack any more, and the change lists it as a known gap. The gate only notes this, so that a
reviewer sees it.",
    },
    Lint {
        code: "waived-loss",
        level: Level::Warning,
        summary: "a lost attack has a waiver",
        explanation: "\
No rule catches this attack any more, and `atrx.toml` waives it with a reason. The gate only notes this, so that a
reviewer sees it.",
    },
    Lint {
        code: "unused-waiver",
        level: Level::Warning,
        summary: "a waiver matches no lost attack",
        explanation: "\
The loss that it excused is already in the base, or the waiver names the wrong attack.

Remove it from `atrx.toml`, or correct it.",
    },
    Lint {
        code: "still-unearned",
        level: Level::Warning,
        summary: "a changed rule keeps actions that it had not earned",
        explanation: "\
Its actions were above its ceiling in the base too, so the gate only notes them.

Remove them, or narrow the rule.",
    },
    Lint {
        code: "still-broken",
        level: Level::Warning,
        summary: "a rule still fails to load",
        explanation: "\
It didn't load in the base either, so the gate only notes it, and checks nothing else about it.

`atrx validate` on its file gives each cause.",
    },
];
