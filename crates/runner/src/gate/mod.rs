//! What a change to a pack makes worse. Faults that the base already has never count.

mod attacks;
mod benign;
mod cases;
mod finding;
mod git;
mod identity;
mod lints;
mod loading;
mod pairing;
mod sides;

use atrx_engine::{Diagnostic, Engine};

pub use self::attacks::Waiver;
pub use self::finding::{GateFinding, GateKind, GateWeight};
use self::pairing::Pairing;
pub use self::sides::{pack_in_git, pack_on_disk};
use crate::{CaseKind, Corpus, LintLevels};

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
    /// In the order of [`GateKind::ALL`], then by rule.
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
    let run = |engine| crate::run(engine, |_| true, &CaseKind::ALL);
    let (before, after) = rayon::join(|| run(base.engine), || run(head.engine));
    let pairing = Pairing::new(&before, &after);

    let mut findings = loading::check(base, head);
    let unloadable: Vec<_> = findings.iter().filter_map(|found| found.rule.as_deref()).collect();
    let lost = attacks::check(&pairing, head.engine, waivers, &unloadable);
    findings.extend(lost);
    findings.extend(lints::check(&pairing, levels));
    findings.extend(cases::check(&pairing, base.engine));
    if let Some(corpus) = corpus {
        findings.extend(benign::check(&pairing, base.engine, head.engine, corpus));
    }
    findings.sort_by(|a, b| (a.kind, &a.rule).cmp(&(b.kind, &b.rule)));

    let added = pairing.pairs.iter().filter(|pair| pair.base.is_none()).count();
    let changed = pairing.pairs.iter().filter(|pair| pair.base.is_some() && pair.is_edited()).count();
    GateReport { findings, added, changed, removed: before.rules.len() + added - after.rules.len() }
}
