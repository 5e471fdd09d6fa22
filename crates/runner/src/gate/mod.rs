//! What a change to a pack makes worse. Faults that the base already has never count.
//!
//! To add a kind of finding, write a file with its [`GateKind`] and its `check`, and give it a
//! `mod` line and a line in [`KINDS`].

mod attacks;
mod benign;
mod cases;
mod change;
mod downgrades;
mod finding;
mod git;
mod lints;
mod loading;
mod losses;
mod packs;
mod pair_off;
mod pairing;

use self::change::Change;
pub use self::change::{Revision, Waiver};
pub use self::finding::{GateFinding, GateKind, GateWeight};
pub use self::packs::{keep_older_duplicates, pack_in_git, pack_on_disk};
use self::pairing::Pairing;
use crate::benign::Corpus;
use crate::lint::LintLevels;
use crate::run::run_without_deliveries;

type GateCheck = fn(&Change<'_>) -> Vec<GateFinding>;

/// Every kind of finding, in the order of a report. A check that finds several kinds is listed
/// once, beside the first of them.
const KINDS: &[(&GateKind, Option<GateCheck>)] = &[
    (loading::LOAD_ERROR, Some(loading::check)),
    (lints::LINT_ERROR, Some(lints::check)),
    (cases::FAILING_CASE, Some(cases::check)),
    (cases::WRONG_LABEL, None),
    (losses::LOST_ATTACK, Some(losses::check)),
    (cases::FLAGGED_NEGATIVE, None),
    (benign::MORE_FALSE_POSITIVES, Some(benign::check)),
    (benign::UNEARNED_ACTION, None),
    (losses::LOST_IN_TRAFFIC, None),
    (finding::UNDECIDED, None),
    (cases::NO_OWN_ATTACK, None),
    (losses::DOCUMENTED_LOSS, None),
    (losses::WAIVED_LOSS, None),
    (losses::UNUSED_WAIVER, None),
    (benign::STILL_UNEARNED, None),
    (loading::STILL_BROKEN, None),
    (downgrades::LOWERED, Some(downgrades::check)),
    (downgrades::ID_CHANGED, None),
    (downgrades::BECAME_UNEVALUABLE, None),
];

/// Every kind of finding, regressions first.
pub fn gate_kinds() -> impl Iterator<Item = &'static GateKind> {
    KINDS.iter().map(|(kind, _)| *kind)
}

/// The results of [`gate`].
pub struct GateReport {
    /// In the order of [`gate_kinds`], then by rule.
    pub findings: Vec<GateFinding>,
    /// How many rules are new.
    pub added: usize,
    /// How many rules differ, in themselves or in their cases.
    pub changed: usize,
    /// How many rules are gone, or no longer load.
    pub removed: usize,
}

/// Compares `head` with `base`. With no `corpus`, false positives and actions are not checked.
pub fn gate(
    base: Revision,
    head: Revision,
    levels: &LintLevels,
    waivers: &[Waiver],
    corpus: Option<&Corpus>,
) -> GateReport {
    let (before, after) = rayon::join(
        || run_without_deliveries(base.engine),
        || run_without_deliveries(head.engine),
    );
    let pairing = Pairing::new(&before, base.engine.pack(), &after, head.engine.pack());

    let mut added = 0;
    let mut changed = 0;
    for pair in &pairing.pairs {
        if pair.base.is_none() {
            added += 1;
        } else if pair.is_edited() {
            changed += 1;
        }
    }
    let removed = before.rules.len() + added - after.rules.len();

    let change = Change {
        base,
        head,
        pairing,
        levels,
        waivers,
        corpus,
    };
    let mut findings = Vec::new();
    for (_, check) in KINDS {
        if let Some(check) = check {
            findings.extend(check(&change));
        }
    }
    findings.sort_by_cached_key(|finding| {
        let position = gate_kinds().position(|kind| kind == finding.kind);
        (position, finding.rule.clone())
    });
    GateReport {
        findings,
        added,
        changed,
        removed,
    }
}
