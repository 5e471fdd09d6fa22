//! Rules that can all be deleted at once, with the gate still passing.
//!
//! Each route on which a rule catches one of its own attacks gives a set of which one rule must
//! stay: the rule itself, and those that could [stand in for it](crate::protection) there. Rules
//! are given up one at a time, the least established first, while every set keeps a member. So two
//! rules that cover only each other are never both given up, and no rule that stays could join the
//! others. The result need not be the largest such set.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap};

use atrx_engine::{Engine, Level, Rule};
use atrx_logs::Scanner;
use rayon::prelude::*;

use crate::protection::{Catches, OwnAttack, is_as_strong};
use crate::run::MAX_CATCHERS;
use crate::{CaseResult, RuleReport, TestReport, delivery};

/// Gives an item for each rule of the report, in order. For a redundant rule it holds rules that
/// stay, and that between them catch all that it did.
///
/// The `report` must be of every case in the engine's pack.
pub fn redundant<'e>(engine: &Engine, report: &TestReport<'e>) -> Vec<Option<Vec<&'e Rule>>> {
    let rules = &report.rules;
    let sets = CatcherSets::new(engine, report);
    let is_redundant = sets.choose_redundant(rules);
    let mut replacements = vec![None; rules.len()];
    for index in 0..rules.len() {
        if is_redundant[index] {
            let covering = sets.covering(index, &is_redundant).into_iter();
            replacements[index] = Some(covering.map(|other| rules[other].rule).collect());
        }
    }
    replacements
}

/// The sets of rules of which one must stay. A rule is named by its index in the report.
struct CatcherSets {
    /// The rules of each distinct set.
    members: Vec<Vec<usize>>,
    /// For each rule, the indices of the sets that it is in.
    sets_of: Vec<Vec<usize>>,
}

impl CatcherSets {
    fn new(engine: &Engine, report: &TestReport) -> Self {
        let mut index_of = HashMap::new();
        for (index, tested) in report.rules.iter().enumerate() {
            index_of.insert(tested.rule.id.as_str(), index);
        }
        // A set that is cut short only asks for more than the gate does, so the limit is safe.
        let engine = engine.with_max_findings(MAX_CATCHERS);
        let distinct: BTreeSet<_> = report
            .rules
            .par_iter()
            .flat_map_iter(|tested| sets_for_rule(&engine, tested, &index_of))
            .collect();

        let members: Vec<_> = distinct.into_iter().collect();
        let mut sets_of = vec![Vec::new(); report.rules.len()];
        for (set, rules) in members.iter().enumerate() {
            for &rule in rules {
                sets_of[rule].push(set);
            }
        }
        Self { members, sets_of }
    }

    /// For each rule, whether it is given up.
    fn choose_redundant(&self, rules: &[RuleReport]) -> Vec<bool> {
        let mut candidates: Vec<_> = (0..rules.len()).collect();
        candidates.retain(|&index| could_be_redundant(&rules[index]));
        candidates.sort_by_key(|&index| {
            let rule = rules[index].rule;
            let set_count = self.sets_of[index].len();
            (
                rule.maturity.rank(),
                rule.severity,
                set_count,
                Reverse(index),
            )
        });

        let mut members_left: Vec<_> = self.members.iter().map(Vec::len).collect();
        let mut is_redundant = vec![false; rules.len()];
        for index in candidates {
            let sets = &self.sets_of[index];
            if sets.iter().all(|&set| members_left[set] > 1) {
                is_redundant[index] = true;
                for &set in sets {
                    members_left[set] -= 1;
                }
            }
        }
        is_redundant
    }

    /// Rules that stay, with at least one in each set of `rule`. Those in most sets are preferred.
    fn covering(&self, rule: usize, is_redundant: &[bool]) -> BTreeSet<usize> {
        let mut covering = BTreeSet::new();
        for &set in &self.sets_of[rule] {
            let members = &self.members[set];
            if members.iter().any(|member| covering.contains(member)) {
                continue;
            }
            let staying = members
                .iter()
                .copied()
                .filter(|&member| !is_redundant[member]);
            covering.extend(staying.max_by_key(|&member| self.sets_of[member].len()));
        }
        covering
    }
}

/// Whether the rule's cases show what it is for. The gate would also let a draft go, or a rule with
/// no cases, but those are not redundant.
pub fn could_be_redundant(tested: &RuleReport) -> bool {
    let is_decided = tested
        .cases
        .iter()
        .all(|result| result.triggered().is_some());
    let has_error = tested
        .diagnostics
        .iter()
        .any(|found| found.level == Level::Error);
    tested.rule.is_active() && tested.first_catch().is_some() && is_decided && !has_error
}

/// A set for each route on which the rule catches one of its attacks.
fn sets_for_rule(
    engine: &Engine,
    tested: &RuleReport,
    index_of: &HashMap<&str, usize>,
) -> Vec<Vec<usize>> {
    let owner = tested.rule;
    let mut sets = Vec::new();
    for attack in OwnAttack::all_of(engine, tested) {
        let catches = Catches::of(engine, owner, &attack.result.case, engine.pack());
        for route in attack.routes {
            let stand_ins = catches.on(route).filter(|rule| is_as_strong(rule, owner));
            sets.push(indices(stand_ins.chain([owner]), index_of));
        }
        for source in sources_that_fire(engine, attack.result) {
            sets.push(indices([source], index_of));
        }
    }
    sets
}

/// The rules whose findings the attack's own rule may read. Nothing stands in for those.
fn sources_that_fire<'e>(engine: &'e Engine, attack: &CaseResult) -> Vec<&'e Rule> {
    let mut sources = engine.pack().sources_of(attack.rule);
    if !sources.is_empty() {
        let scan = delivery::scan(Scanner::new(engine), &attack.case);
        sources.retain(|source| scan.findings().any(|finding| finding.rule.id == source.id));
    }
    sources
}

/// The index of each of `rules`, once and in rising order.
fn indices<'r>(
    rules: impl IntoIterator<Item = &'r Rule>,
    index_of: &HashMap<&str, usize>,
) -> Vec<usize> {
    let indices: BTreeSet<_> = rules.into_iter().map(|rule| index_of[&*rule.id]).collect();
    indices.into_iter().collect()
}
