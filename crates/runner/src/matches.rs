//! The rules of a pack that match a case.

use std::collections::BTreeSet;

use atrx_engine::{Case, Engine, Pack, Rule};
use atrx_logs::{Cause, Scanner};

use crate::delivery;
use crate::sample::Sample;

/// The rules that fire on a case, and those that run out of budget. Both lists are in order of id.
#[derive(Clone)]
pub(crate) struct PackMatches<'e> {
    pub(crate) fired: Vec<&'e Rule>,
    pub(crate) undecided: Vec<&'e Rule>,
}

impl<'e> PackMatches<'e> {
    /// Matches the case's messages if it has them, and otherwise the five presentations of its
    /// text.
    ///
    /// The case belongs to `owner`. The results are borrowed from `pack`, which must hold all of
    /// the engine's rules.
    pub(crate) fn of(engine: &Engine, owner: &Rule, case: &Case, pack: &'e Pack) -> Self {
        let mut matches = if case.log.is_some() {
            Self::of_messages(engine, owner, case, pack)
        } else {
            Self::of_text(engine, case.text(), pack)
        };
        matches.undecided.retain(|rule| !has(&matches.fired, rule));
        matches
    }

    fn of_messages(engine: &Engine, owner: &Rule, case: &Case, pack: &'e Pack) -> Self {
        let report = delivery::scan(Scanner::new(engine), case);
        let mut fired = Vec::new();
        for finding in report.findings() {
            // If the owner needs a session, its attack is the whole sequence of messages. A rule
            // that fires on just one of them has not caught that.
            let covers_case = finding.rule.needs_session() || !owner.needs_session();
            if covers_case && !finding.suppressed {
                fired.push(&*finding.rule);
            }
        }
        let mut undecided = Vec::new();
        for problem in &report.problems {
            if let Cause::Undecided(id) = &problem.cause
                && let Some(rule) = pack.get(id)
            {
                undecided.push(&**rule);
            }
        }
        Self {
            fired: same_in(pack, fired),
            undecided: same_in(pack, undecided),
        }
    }

    fn of_text(engine: &Engine, text: &str, pack: &'e Pack) -> Self {
        let evaluation = Sample::new(text).evaluate(engine);
        let fired = evaluation.findings.iter().map(|finding| finding.rule);
        Self {
            fired: same_in(pack, fired),
            undecided: same_in(pack, evaluation.undecided),
        }
    }
}

/// Whether `rules`, which are in order of id, hold one with the id of `rule`.
pub(crate) fn has(rules: &[&Rule], rule: &Rule) -> bool {
    rules
        .binary_search_by_key(&&rule.id, |other| &other.id)
        .is_ok()
}

/// The rules of `pack` that have the same ids as `rules`: each once, in order of id.
pub(crate) fn same_in<'p, 'r>(
    pack: &'p Pack,
    rules: impl IntoIterator<Item = &'r Rule>,
) -> Vec<&'p Rule> {
    let ids: BTreeSet<_> = rules.into_iter().map(|rule| &rule.id).collect();
    ids.into_iter()
        .filter_map(|id| pack.get(id))
        .map(|rule| &**rule)
        .collect()
}
