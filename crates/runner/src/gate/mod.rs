//! What a change to a pack makes worse. Faults that the base already has never count.

mod attacks;
mod benign;
mod cases;
mod finding;
mod git;
mod identity;
mod lints;
mod loading;
mod losses;
mod pairing;
mod sides;
mod standing;

use atrx_engine::{Diagnostic, Engine};

pub use self::finding::{GateFinding, GateKind, GateWeight};
pub(crate) use self::identity::digest;
pub use self::losses::Waiver;
use self::pairing::Pairing;
pub use self::sides::{pack_in_git, pack_on_disk};
use crate::run::Runner;
use crate::{Corpus, LintLevels};

/// A pack before or after a change.
#[derive(Clone, Copy)]
pub struct Revision<'a> {
    engine: &'a Engine,
    load_errors: &'a [Diagnostic],
}

impl<'a> Revision<'a> {
    /// The rules that loaded, and the errors of those that didn't.
    pub fn new(engine: &'a Engine, load_errors: &'a [Diagnostic]) -> Self {
        Self { engine, load_errors }
    }
}

/// The results of [`gate`].
#[non_exhaustive]
pub struct GateReport {
    /// In the order of [`GateKind::every`], then by rule.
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

    let mut findings = loading::check(base, head);
    let unloadable = findings.iter().filter_map(|found| found.rule.as_deref()).collect();
    let lost = attacks::lost(&pairing, base.engine, head.engine, waivers);
    findings.extend(losses::judge(head.engine, &pairing, &lost, waivers, &unloadable));
    findings.extend(standing::check(&pairing));
    findings.extend(lints::check(&pairing, levels));
    findings.extend(cases::check(&pairing, base.engine));
    if let Some(corpus) = corpus {
        findings.extend(benign::check(&pairing, base.engine, head.engine, corpus));
    }
    findings.sort_by(|a, b| (a.kind.rank(), &a.rule).cmp(&(b.kind.rank(), &b.rule)));

    let added = pairing.pairs.iter().filter(|pair| pair.base.is_none()).count();
    let changed = pairing.pairs.iter().filter(|pair| pair.base.is_some() && pair.is_edited()).count();
    GateReport { findings, added, changed, removed: before.rules.len() + added - after.rules.len() }
}

/// An engine like this one, of its rules of these ids and their sources.
fn only<'i>(engine: &'i Engine, ids: impl IntoIterator<Item = &'i str>) -> Engine {
    Engine::new(engine.pack().with_sources(ids), engine.options())
}
