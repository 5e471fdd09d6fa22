//! Rules that can all be deleted at once, with the gate still passing.
//!
//! Each way in which an attack is caught, as a test or on one delivery, gives a set of rules of which one must stay.
//! Rules are given up one at a time, the least established first, while every set keeps a member. So two rules that
//! cover only each other are never both given up, and no rule that stays could join the others. The result need not be
//! the largest such set.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap};

use atrx_engine::{Engine, Level, Rule};
use atrx_logs::Scanner;
use rayon::prelude::*;

use crate::run::ENOUGH;
use crate::{CaseKind, Delivery, RuleReport, TestReport, delivery};

/// For each rule of the report, in order: if it is one of the set, rules that stay and between them catch all that it did.
///
/// The `report` must be of every case in the engine's pack.
pub fn redundant<'e>(engine: &Engine, report: &TestReport<'e>) -> Vec<Option<Vec<&'e Rule>>> {
    let rules = &report.rules;
    let sets = Vec::from_iter(catcher_sets(engine, report));
    let mut sets_of = vec![Vec::new(); rules.len()];
    for (set, members) in sets.iter().enumerate() {
        members.iter().for_each(|&rule| sets_of[rule].push(set));
    }
    let mut candidates = Vec::from_iter((0..rules.len()).filter(|&at| is_known(&rules[at])));
    candidates.sort_by_key(|&at| {
        (
            rules[at].rule.maturity.rank(),
            rules[at].rule.severity,
            sets_of[at].len(),
            Reverse(at),
        )
    });

    let (mut left, mut is_spare) = (
        Vec::from_iter(sets.iter().map(Vec::len)),
        vec![false; rules.len()],
    );
    for at in candidates {
        is_spare[at] = sets_of[at].iter().all(|&set| left[set] > 1);
        sets_of[at]
            .iter()
            .for_each(|&set| left[set] -= usize::from(is_spare[at]));
    }
    let covering = |at: usize| {
        let mut covering = BTreeSet::new();
        for staying in sets_of[at]
            .iter()
            .map(|&set| sets[set].iter().copied().filter(|&rule| !is_spare[rule]))
        {
            if !staying.clone().any(|rule| covering.contains(&rule)) {
                covering.extend(staying.max_by_key(|&rule| sets_of[rule].len()));
            }
        }
        covering
            .into_iter()
            .map(|index| rules[index].rule)
            .collect()
    };
    (0..rules.len())
        .map(|at| is_spare[at].then(|| covering(at)))
        .collect()
}

/// Whether its cases show what it is for. The gate would also let a draft go, or a rule with no cases.
fn is_known(tested: &RuleReport) -> bool {
    tested.rule.is_active()
        && tested.first_catch().is_some()
        && tested
            .cases
            .iter()
            .all(|result| result.triggered().is_some())
        && tested
            .diagnostics
            .iter()
            .all(|diagnostic| diagnostic.level != Level::Error)
}

/// The distinct sets, as places in the report. One that is cut short only asks for more than the gate does.
fn catcher_sets(engine: &Engine, report: &TestReport) -> BTreeSet<Vec<usize>> {
    let places = HashMap::<_, _>::from_iter(
        report
            .rules
            .iter()
            .enumerate()
            .map(|(at, it)| (it.rule.id.as_str(), at)),
    );
    let set = |rules: &mut dyn Iterator<Item = &Rule>| {
        Vec::from_iter(BTreeSet::from_iter(rules.map(|rule| places[&*rule.id])))
    };
    let engine = engine.with_max_findings(ENOUGH);
    let attacks = Vec::from_iter(
        report
            .cases()
            .filter(|result| result.case.kind != CaseKind::TrueNegative),
    );
    let sets = attacks.into_par_iter().flat_map_iter(|attack| {
        let scan = match attack.case.log {
            None => delivery::scan(Scanner::new(&engine), &attack.case),
            Some(_) => atrx_logs::Report::default(),
        };
        let delivered = Delivery::ALL.map(|way| set(&mut delivery::fired_on(&scan, way)));
        delivered.into_iter().chain([set(&mut attack.catchers())])
    });
    sets.filter(|set| !set.is_empty()).collect()
}
