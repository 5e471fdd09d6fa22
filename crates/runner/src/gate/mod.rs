//! What a change to a pack makes worse. Faults that the base already has never count.

mod attacks;
mod benign;
mod cases;
mod change;
mod finding;
mod git;
mod identity;
mod lints;
mod loading;
mod losses;
mod pairing;
mod sides;
mod standing;

use self::change::Change;
pub use self::change::{Revision, Waiver};
pub use self::finding::{GateFinding, GateKind, GateWeight};
pub(crate) use self::identity::digest;
use self::pairing::Pairing;
pub use self::sides::{keep_older_duplicates, pack_in_git, pack_on_disk};
use crate::benign::Corpus;
use crate::lint::LintLevels;
use crate::run::Runner;

type Check = fn(&Change<'_>) -> Vec<GateFinding>;

/// Every kind of finding, in the order of a report. A new kind gets a file, and a line here with
/// its check. A check that finds several kinds stands beside the first.
const KINDS: &[(&GateKind, Option<Check>)] = &[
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
    (standing::LOWERED, Some(standing::check)),
    (standing::ID_CHANGED, None),
    (standing::BECAME_UNEVALUABLE, None),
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
    let run = Runner::without_deliveries;
    let (before, after) = rayon::join(|| run(base.engine), || run(head.engine));
    let pairing = Pairing::new((&before, base.engine.pack()), (&after, head.engine.pack()));

    let added = pairing
        .pairs
        .iter()
        .filter(|pair| pair.base.is_none())
        .count();
    let changed = pairing
        .pairs
        .iter()
        .filter(|pair| pair.base.is_some() && pair.is_edited())
        .count();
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
    for check in KINDS.iter().filter_map(|(_, check)| *check) {
        findings.extend(check(&change));
    }
    findings.sort_by_cached_key(|finding| {
        (
            gate_kinds().position(|kind| kind == finding.kind),
            finding.rule.clone(),
        )
    });
    GateReport {
        findings,
        added,
        changed,
        removed,
    }
}
