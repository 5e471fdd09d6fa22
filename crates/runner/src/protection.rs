//! What it takes for one rule to stand in for another. The gate and `coverage` share this test.
//!
//! A rule protects against each of its own attacks on the routes where it catches that attack.
//! Another rule replaces it on a route only if it catches the attack there too, and is as strong.

use atrx_engine::{Case, Engine, Event, Lane, Pack, Rule};
use atrx_logs::Scanner;
use rayon::prelude::*;

use crate::actions::Tier;
use crate::attempts::CaseAttempts;
use crate::delivery::{self, Delivery};
use crate::matches::{PackMatches, can_cover, same_in};
use crate::{CaseResult, RuleReport};

/// A way in which an attack meets the rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Route {
    /// As the case is written.
    Test,
    /// In a scan of its text.
    Traffic(Delivery),
    /// In a skill document that holds its text.
    Skill,
}

impl Route {
    /// Words to follow a case's name, such as ` in a call or a result`. A test needs none.
    pub(crate) fn words(routes: &[Self]) -> String {
        let mut nouns = Vec::new();
        for route in routes {
            match route {
                Self::Test => return String::new(),
                Self::Traffic(delivery) => nouns.push(delivery.as_str()),
                Self::Skill => nouns.push("skill"),
            }
        }
        format!(" in a {}", nouns.join(" or a "))
    }
}

/// Whether `rule` runs in every lane that `other` does, and blocks if `other` does.
pub(crate) fn is_as_strong(rule: &Rule, other: &Rule) -> bool {
    let has_lanes = [Lane::Alert, Lane::Enforce]
        .into_iter()
        .all(|lane| rule.is_in_lane(lane) || !other.is_in_lane(lane));
    has_lanes && (blocks(rule) || !blocks(other))
}

pub(crate) fn blocks(rule: &Rule) -> bool {
    blocking_actions(rule).next().is_some()
}

/// The rule's actions that stop an agent in some way.
pub(crate) fn blocking_actions(rule: &Rule) -> impl Iterator<Item = &str> {
    let actions = rule.actions.iter().map(String::as_str);
    actions.filter(|action| Tier::of(action) > Tier::Observe)
}

/// The routes on which `rule` fires on a case. `rule_engine` reports that rule alone.
///
/// A draft passes its cases but protects nobody, so it has none.
pub(crate) fn own_routes(rule_engine: &Engine, rule: &Rule, case: &Case) -> Vec<Route> {
    let mut routes = Vec::new();
    if !rule.is_active() {
        return routes;
    }
    if CaseAttempts::new(rule_engine, rule, case).triggered() == Some(true) {
        routes.push(Route::Test);
    }
    if case.log.is_none() {
        let scan = delivery::scan(Scanner::new(rule_engine), case);
        routes.extend(
            delivery::with_findings(&scan)
                .into_iter()
                .map(Route::Traffic),
        );
        if in_skill(rule_engine, case).any(|fired| fired.id == rule.id) {
            routes.push(Route::Skill);
        }
    }
    routes
}

fn in_skill<'e>(engine: &'e Engine, case: &Case) -> impl Iterator<Item = &'e Rule> {
    let evaluation = engine.evaluate(&Event::skill(case.text()));
    evaluation.findings.into_iter().map(|finding| finding.rule)
}

/// An attack that its own rule catches.
pub(crate) struct OwnAttack<'a> {
    pub(crate) result: &'a CaseResult<'a>,
    /// The routes on which it is caught, less those that have been accounted for.
    pub(crate) routes: Vec<Route>,
}

impl<'a> OwnAttack<'a> {
    /// The attacks that one of the engine's rules catches, in the order of its cases.
    pub(crate) fn all_of(engine: &Engine, tested: &'a RuleReport<'a>) -> Vec<Self> {
        let rule_engine = delivery::engine_for_rule(engine, tested.rule);
        let attacks = tested.cases.par_iter().filter(|result| result.is_attack());
        attacks
            .map(|result| Self {
                result,
                routes: own_routes(&rule_engine, tested.rule, &result.case),
            })
            .filter(|attack| !attack.routes.is_empty())
            .collect()
    }
}

/// The rules that catch an attack, on each route.
pub(crate) struct Catches<'e>(Vec<(Route, &'e Rule)>);

impl<'e> Catches<'e> {
    /// The attack belongs to `owner`. The results are borrowed from `pack`, which must hold all of
    /// the engine's rules.
    pub(crate) fn of(engine: &Engine, owner: &Rule, attack: &Case, pack: &'e Pack) -> Self {
        let as_test = PackMatches::of(engine, owner, attack, pack).fired;
        let mut catches: Vec<_> = as_test
            .into_iter()
            .map(|rule| (Route::Test, rule))
            .collect();
        if attack.log.is_some() {
            return Self(catches);
        }
        let scan = delivery::scan(Scanner::new(engine), attack);
        for delivery in Delivery::ALL {
            let fired = delivery::fired_on(&scan, delivery).filter(|rule| can_cover(rule, owner));
            for rule in same_in(pack, fired) {
                catches.push((Route::Traffic(delivery), rule));
            }
        }
        let fired = in_skill(engine, attack).filter(|rule| can_cover(rule, owner));
        for rule in same_in(pack, fired) {
            catches.push((Route::Skill, rule));
        }
        Self(catches)
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (Route, &'e Rule)> {
        self.0.iter().copied()
    }

    /// The rules that catch the attack on `route`, in order of id.
    pub(crate) fn on(&self, route: Route) -> impl Iterator<Item = &'e Rule> {
        self.iter()
            .filter(move |(caught_on, _)| *caught_on == route)
            .map(|(_, rule)| rule)
    }
}
