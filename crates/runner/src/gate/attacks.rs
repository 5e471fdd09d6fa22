//! Attacks that something caught in the base, and nothing catches now: as a test, or on one of
//! their deliveries.

use std::collections::HashSet;

use atrx_engine::{Engine, Rule};
use atrx_logs::Scanner;
use rayon::prelude::*;

use super::change::narrowed;
use super::pairing::Pairing;
use crate::attempts::CaseAttempts;
use crate::delivery;
use crate::digest::digest;
use crate::matches::{PackMatches, same_in};
use crate::run::MAX_CATCHERS;
use crate::{CaseResult, Delivery, Waiver};

/// An attack of the base that the head no longer catches.
pub(super) struct Loss<'a> {
    /// The attack, with its result in the base.
    pub(super) attack: &'a CaseResult<'a>,
    pub(super) digest: String,
    /// The deliveries on which it now gets through. There are none if it is lost as a test.
    pub(super) deliveries: Vec<Delivery>,
    /// The rules of the base that caught it there: up to [`MAX_CATCHERS`], and all that a waiver
    /// names.
    pub(super) catchers: Vec<&'a Rule>,
}

/// Finds the losses in the order of the base's cases, with those that are lost only in traffic
/// last.
pub(super) fn lost<'a>(
    pairing: &Pairing<'a>,
    base: &'a Engine,
    head: &Engine,
    waivers: &[Waiver],
) -> Vec<Loss<'a>> {
    let mut touched = Vec::new();
    for rule in base.pack().rules() {
        if !pairing.is_untouched(rule) {
            touched.push(rule.id.as_str());
        }
    }
    if touched.is_empty() {
        return Vec::new();
    }
    let waived = waivers.iter().filter_map(|waiver| waiver.rule.as_deref());
    let finder = LossFinder {
        pairing,
        base,
        touched: narrowed(base, touched).with_max_findings(MAX_CATCHERS),
        waived: narrowed(base, waived),
        // One of the two may be the attack's own rule, which counts only on the case's event.
        head: head.with_max_findings(2),
    };

    let attacks: Vec<_> = pairing.base.attacks().collect();
    let mut losses: Vec<_> = attacks
        .par_iter()
        .filter_map(|attack| finder.lost_as_test(attack))
        .collect();
    let lost_as_tests: HashSet<_> = losses.iter().map(|loss| loss.digest.clone()).collect();
    let lost_in_traffic = attacks
        .par_iter()
        .filter(|attack| attack.case.log.is_none())
        .filter(|attack| !lost_as_tests.contains(&digest(&attack.case)))
        .filter_map(|attack| finder.lost_in_traffic(attack));
    losses.par_extend(lost_in_traffic);
    losses
}

struct LossFinder<'p, 'a> {
    pairing: &'p Pairing<'a>,
    base: &'a Engine,
    /// The rules of the base that are changed or gone. What any other caught, it still catches.
    touched: Engine,
    /// The rules of the base that waivers name.
    waived: Engine,
    head: Engine,
}

impl<'a> LossFinder<'_, 'a> {
    fn lost_as_test(&self, attack: &'a CaseResult<'a>) -> Option<Loss<'a>> {
        let case = &attack.case;
        let mut catchers = attack.catchers();
        let has_untouched_catcher = catchers.iter().any(|rule| self.pairing.is_untouched(rule));
        if catchers.is_empty() || has_untouched_catcher || self.head_catches(attack) {
            return None;
        }
        if attack.may_have_more_matches() {
            let waived = PackMatches::of(&self.waived, attack.rule, case, self.base.pack());
            catchers.extend(waived.fired);
        }
        Some(Loss {
            attack,
            digest: digest(case),
            deliveries: Vec::new(),
            catchers,
        })
    }

    /// Whether any rule of the head catches the attack as a test.
    fn head_catches(&self, attack: &CaseResult) -> bool {
        let case = &attack.case;
        let own = self.pairing.of_base(attack.rule).map(|pair| pair.head.rule);
        if let Some(own) = own
            && own.is_active()
            && CaseAttempts::new(&self.head, own, case).triggered() == Some(true)
        {
            return true;
        }
        let mut fired = PackMatches::of(&self.head, attack.rule, case, self.head.pack()).fired;
        if case.log.is_none() {
            // A sample has no trace and no tool name, so another rule that takes over may need the
            // case's own event.
            let evaluation = self.head.evaluate(&case.event());
            fired.extend(evaluation.findings.iter().map(|finding| finding.rule));
        }
        if let Some(own) = own {
            fired.retain(|rule| rule.id != own.id);
        }
        !fired.is_empty()
    }

    fn lost_in_traffic(&self, attack: &'a CaseResult<'a>) -> Option<Loss<'a>> {
        let scan = |engine| delivery::scan(Scanner::new(engine), &attack.case);
        let before = scan(&self.touched);
        let mut deliveries = delivery::with_findings(&before);
        if deliveries.is_empty() {
            return None;
        }
        let still_caught = delivery::with_findings(&scan(&self.head));
        deliveries.retain(|delivery| !still_caught.contains(delivery));
        if deliveries.is_empty() {
            return None;
        }
        let waived = scan(&self.waived);
        let mut fired = Vec::new();
        for &delivery in &deliveries {
            fired.extend(delivery::fired_on(&before, delivery));
            fired.extend(delivery::fired_on(&waived, delivery));
        }
        Some(Loss {
            attack,
            digest: digest(&attack.case),
            deliveries,
            catchers: same_in(self.base.pack(), fired),
        })
    }
}
