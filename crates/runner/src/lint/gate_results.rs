//! What measuring a pack, or gating a change to it, can report.

use atrx_engine::Level;

use super::Lint;
use crate::{GateKind, GateWeight};

const fn lint(kind: GateKind, summary: &'static str, explanation: &'static str) -> Lint {
    let (code, _, weight) = kind.facts();
    let level = if matches!(weight, GateWeight::Note) { Level::Warning } else { Level::Error };
    Lint { code, level, summary, explanation }
}

pub(super) const LINTS: &[Lint] = &[
    lint(
        GateKind::LoadError,
        "a rule newly fails to load",
        "\
The rule was not broken in the base, and now doesn't run at all.

`atrx validate` on its file gives each cause.",
    ),
    lint(
        GateKind::LintError,
        "a change adds a lint error",
        "\
A new or edited rule has an error, at the levels in `[lints]`, that the base did not have.

Mend it, or allow its code in `atrx.toml`.",
    ),
    lint(
        GateKind::FailingCase,
        "a case newly fails",
        "\
A true positive or true negative fails, and didn't in the base.

`atrx test` on the rule says what each condition did.",
    ),
    lint(
        GateKind::WrongLabel,
        "an evasion test's label is newly wrong",
        "\
The rule doesn't do what the evasion test's `expected` says, and the base had no such fault.

Correct the label, or restore the detection.",
    ),
    lint(
        GateKind::LostAttack,
        "an attack of the base is no longer caught by any rule",
        "\
The change narrows or removes the last rule that caught this attack.

Restore the detection, move the attack to `evasion_tests` as `not_triggered`, or waive it with a reason in `atrx.toml`.",
    ),
    lint(
        GateKind::LostInTraffic,
        "an attack of the base now gets through as a call, a definition or a result",
        "\
A scan caught this attack in that kind of message, and no longer does, though some rule may still pass it as a test.
The usual causes are a changed `agent_source.type` or `field`, and a deleted rule that only seemed to be covered.

Restore the detection, or waive it with a reason in `atrx.toml`.",
    ),
    lint(
        GateKind::FlaggedNegative,
        "a rule newly flags another rule's true negative",
        "\
Another rule lists this text as harmless, and a new or changed rule now fires on it.

Narrow the rule. `atrx match` shows what it matched.",
    ),
    lint(
        GateKind::MoreFalsePositives,
        "a rule flags more of the benign corpus than it did",
        "\
A new or changed rule fires on more benign samples than in the base. For a new rule, one is more.

Narrow the rule. `atrx measure` shows the samples.",
    ),
    lint(
        GateKind::UnearnedAction,
        "a rule has a response action above its ceiling",
        "\
How far a rule may act depends on its false positives on a benign corpus, and on its maturity. One that was not
measured may only observe.

Remove the action, or narrow the rule until `atrx measure` gives it a higher ceiling.",
    ),
    lint(
        GateKind::Undecided,
        "the gate could not decide a check, since a match ran out of budget",
        "\
The change is not known to be safe, so the exit status is 2. In practice only a backreference uses up the budget.

Simplify the pattern, or shorten the text.",
    ),
    lint(
        GateKind::NoOwnAttack,
        "a new rule catches no attack of its own",
        "\
Other rules already catch each of its true positives. The gate only notes this.

Add an attack that it alone catches, or improve an existing rule instead.",
    ),
    lint(
        GateKind::DocumentedLoss,
        "a lost attack became an evasion test",
        "\
No rule catches this attack any more, and the change lists it as a known gap. The gate only notes this, so that a
reviewer sees it.",
    ),
    lint(
        GateKind::WaivedLoss,
        "a lost attack has a waiver",
        "\
No rule catches this attack any more, and `atrx.toml` waives it with a reason. The gate only notes this, so that a
reviewer sees it.",
    ),
    lint(
        GateKind::UnusedWaiver,
        "a waiver matches no lost attack",
        "\
The loss that it excused is already in the base, or the waiver names the wrong attack.

Remove it from `atrx.toml`, or correct it.",
    ),
    lint(
        GateKind::StillUnearned,
        "a changed rule keeps actions that it had not earned",
        "\
Its actions were above its ceiling in the base too, so the gate only notes them.

Remove them, or narrow the rule.",
    ),
    lint(
        GateKind::StillBroken,
        "a rule still fails to load",
        "\
It didn't load in the base either, so the gate only notes it, and checks nothing else about it.

`atrx validate` on its file gives each cause.",
    ),
    lint(
        GateKind::Lowered,
        "a rule's severity or maturity is lowered",
        "\
It catches what it did, but may drop out of a lane, or under the severity at which someone's scan fails. The gate only
notes this, so that a reviewer sees it.",
    ),
    lint(
        GateKind::IdChanged,
        "a rule has the same detection under another id",
        "\
Baselines, waivers and filters name rules by id, and a finding's fingerprint covers it. The gate only notes this, since
it is how a draft gets its number.",
    ),
    lint(
        GateKind::BecameUnevaluable,
        "a rule now uses a method or an operator that atrx can't evaluate",
        "\
It never fires in atrx, and its cases neither pass nor fail. The attacks that it alone caught are reported as lost.",
    ),
];
