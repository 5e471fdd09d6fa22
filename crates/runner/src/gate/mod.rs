//! What a change to a pack makes worse, and what it makes better. Faults that the base already has
//! never count.
//!
//! To add a kind of finding, write a file with its [`GateKind`] and its `check`, and give it a
//! `mod` line and a line in [`KINDS`].

mod attributes;
mod benign;
mod cases;
mod catchers;
mod change;
mod cover;
mod edits;
mod finding;
mod found_sessions;
mod gains;
mod git;
mod kind;
mod lints;
mod loading;
mod losses;
mod negatives;
mod packs;
mod pair_off;
mod pairing;
mod sessions;
mod unloaded;
mod waivers;

use atrx_engine::{Engine, Rule};

use self::catchers::HeadCatchers;
use self::change::{Change, Touched};
pub use self::change::{GateOptions, Revision};
pub use self::edits::{Edit, EditKind};
pub use self::finding::{GateFinding, Remark};
pub use self::found_sessions::Session;
pub use self::gains::{Figure, Gain};
pub use self::kind::{GateKind, GateWeight, Needs};
pub use self::packs::{keep_older_duplicates, pack_in_git, pack_on_disk};
use self::pairing::Pairing;
use self::unloaded::Unloaded;
pub use self::waivers::Waiver;
use crate::run::run_without_deliveries;

type GateCheck = fn(&Change<'_>) -> Vec<GateFinding>;

/// Every kind of finding, in the order of a report. A check that finds several kinds is listed
/// once, beside the first of them.
const KINDS: &[(&GateKind, Option<GateCheck>)] = &[
    (loading::LOAD_ERROR, Some(loading::check)),
    (lints::LINT_ERROR, Some(lints::check)),
    (cases::FAILING_CASE, Some(cases::check)),
    (cases::WRONG_LABEL, None),
    (cases::CASES_DELETED, None),
    (losses::LOST_ATTACK, Some(losses::check)),
    (losses::LOST_IN_TRAFFIC, None),
    (sessions::MISSED_SESSION, Some(sessions::check)),
    (attributes::WEAKENED, Some(attributes::check)),
    (negatives::FLAGGED_NEGATIVE, Some(negatives::check)),
    (negatives::DELETED_NEGATIVE, None),
    (negatives::NEGATIVE_IN_TRAFFIC, None),
    (benign::MORE_FALSE_POSITIVES, Some(benign::check)),
    (benign::UNEARNED_ACTION, None),
    (benign::NEW_FALSE_POSITIVES, None),
    (attributes::PROMOTED, None),
    (kind::UNDECIDED, None),
    (losses::DOCUMENTED_LOSS, None),
    (waivers::WAIVED_LOSS, None),
    (waivers::WAIVED, None),
    (waivers::UNUSED_WAIVER, None),
    (cover::LOST_COVER, Some(cover::check)),
    (cases::NO_OWN_ATTACK, None),
    (lints::LINT_WARNING, None),
    (benign::STILL_UNEARNED, None),
    (loading::STILL_BROKEN, None),
    (attributes::LOWERED, None),
    (attributes::ID_CHANGED, None),
    (attributes::BECAME_UNEVALUABLE, None),
];

/// Every kind of finding, regressions first.
pub fn gate_kinds() -> impl Iterator<Item = &'static GateKind> {
    KINDS.iter().map(|(kind, _)| *kind)
}

/// The results of [`gate`].
pub struct GateReport {
    /// The rules that the change touches.
    pub edits: Vec<Edit>,
    /// What it makes better.
    pub gains: Vec<Gain>,
    /// They are in order of weight, then as in [`gate_kinds`], and then by rule.
    pub findings: Vec<GateFinding>,
    /// How many sessions of the logs of attacks have a finding, if there are such logs.
    pub sessions_found: Option<Figure>,
    /// The sessions that only the head finds.
    pub newly_found: Vec<Session>,
    /// Those that only the base finds.
    pub newly_missed: Vec<Session>,
}

/// Compares `head` with `base`.
pub fn gate(base: Revision, head: Revision, options: GateOptions) -> GateReport {
    let (base_results, head_results) = rayon::join(
        || run_without_deliveries(base.engine),
        || run_without_deliveries(head.engine),
    );
    let [base_pack, head_pack] = [base.engine.pack(), head.engine.pack()];
    let unloaded = Unloaded::new(base_pack, base.load_errors, head.load_errors);
    let pairing = Pairing::new(
        &base_results,
        base_pack,
        &head_results,
        head_pack,
        &unloaded,
    );
    let before = narrowed(base.engine, pairing.touched().iter().map(|old| old.rule));
    let after = narrowed(head.engine, pairing.changed().map(|pair| pair.head.rule));
    let change = Change {
        base,
        head,
        options,
        unloaded,
        pairing,
        catchers: HeadCatchers::new(head.engine),
        before: Touched::new(&before, base.engine, options),
        after: Touched::new(&after, head.engine, options),
    };
    GateReport {
        edits: edits::list(&change.pairing),
        gains: gains::list(&change),
        findings: findings(&change),
        sessions_found: (!options.attack_logs.is_empty()).then(|| gains::sessions_found(&change)),
        newly_found: change.after.sessions.list_not_in(&change.before.sessions),
        newly_missed: change.before.sessions.list_not_in(&change.after.sessions),
    }
}

/// An engine like this one that reports only `rules`.
fn narrowed<'r>(engine: &Engine, rules: impl Iterator<Item = &'r Rule>) -> Engine {
    let ids = rules.map(|rule| rule.id.as_str());
    Engine::new(engine.pack().narrow(ids), engine.options())
}

fn findings(change: &Change) -> Vec<GateFinding> {
    let mut findings = Vec::new();
    for (_, check) in KINDS {
        if let Some(check) = check {
            findings.extend(check(change));
        }
    }
    // A raised note can be waived, and the notes that waivers leave can be raised.
    raise(change.options.denied, &mut findings);
    waivers::apply(change.options.waivers, &mut findings);
    raise(change.options.denied, &mut findings);
    findings.sort_by_cached_key(|finding| {
        let position = gate_kinds().position(|kind| kind == finding.kind);
        (finding.weight, position, finding.rule.clone())
    });
    findings
}

fn raise(denied: &[&GateKind], findings: &mut [GateFinding]) {
    for finding in findings {
        if finding.weight == GateWeight::Note && denied.contains(&finding.kind) {
            finding.weight = GateWeight::Regression;
        }
    }
}
