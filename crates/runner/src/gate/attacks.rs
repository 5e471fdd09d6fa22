//! Attacks that something caught in the base, and nothing catches now: as a test, or on one of their deliveries.

use std::collections::HashSet;

use atrx_engine::{Case, Engine, Rule};
use atrx_logs::Scanner;
use rayon::prelude::*;

use super::change::narrowed;
use super::identity::digest;
use super::pairing::Pairing;
use crate::delivery::{self, Matched, same_in};
use crate::run::ENOUGH;
use crate::trial::Trial;
use crate::{CaseKind, CaseResult, Delivery, Waiver};

pub(super) struct Loss<'a> {
    /// In the base.
    pub(super) attack: &'a CaseResult<'a>,
    pub(super) digest: String,
    /// Where it now gets through. Empty if it is lost as a test.
    pub(super) deliveries: Vec<Delivery>,
    /// The rules of the base that caught it there: up to [`ENOUGH`], and all that a waiver names.
    pub(super) catchers: Vec<&'a Rule>,
}

/// In the order of the base's cases, with those that are lost only in traffic last.
pub(super) fn lost<'a>(
    pairing: &Pairing<'a>,
    base: &'a Engine,
    head: &Engine,
    waivers: &[Waiver],
) -> Vec<Loss<'a>> {
    let rules = base.pack().rules().iter();
    let touched = Vec::from_iter(
        rules
            .filter(|rule| !pairing.is_untouched(rule))
            .map(|rule| rule.id.as_str()),
    );
    if touched.is_empty() {
        return Vec::new();
    }
    let sides = Sides {
        pairing,
        base,
        touched: narrowed(base, touched).with_max_findings(ENOUGH),
        waived: narrowed(
            base,
            waivers.iter().filter_map(|waiver| waiver.rule.as_deref()),
        ),
        // One of the two may be the attack's own rule, which counts only on the case's event.
        head: head.with_max_findings(2),
    };
    let attacks = Vec::from_iter(
        pairing
            .base
            .cases()
            .filter(|old| old.case.kind != CaseKind::TrueNegative),
    );
    let mut losses: Vec<_> = attacks
        .par_iter()
        .filter_map(|attack| sides.as_test(attack))
        .collect();
    let told = HashSet::<_>::from_iter(losses.iter().map(|loss| loss.digest.clone()));
    let texts = attacks
        .par_iter()
        .filter(|it| it.case.log.is_none() && !told.contains(&digest(&it.case)));
    losses.par_extend(texts.filter_map(|attack| sides.in_traffic(attack)));
    losses
}

struct Sides<'p, 'a> {
    pairing: &'p Pairing<'a>,
    base: &'a Engine,
    /// The rules of the base that are changed or gone. What any other caught, it still catches.
    touched: Engine,
    /// The rules of the base that waivers name.
    waived: Engine,
    head: Engine,
}

impl<'a> Sides<'_, 'a> {
    fn as_test(&self, attack: &'a CaseResult<'a>) -> Option<Loss<'a>> {
        let (case, mut catchers) = (&attack.case, Vec::from_iter(attack.catchers()));
        if catchers.is_empty() || catchers.iter().any(|rule| self.pairing.is_untouched(rule)) {
            return None;
        }
        let own = self.pairing.of_base(attack.rule).map(|pair| pair.head.rule);
        if own.is_some_and(|own| {
            own.is_active() && Trial::new(&self.head, own, case).triggered() == Some(true)
        }) {
            return None;
        }
        let mut now = Matched::of(&self.head, (attack.rule, case), self.head.pack()).fired;
        if case.log.is_none() {
            // A sample has no trace and no tool name, so another rule that takes over may need the case's own event.
            now.extend(
                self.head
                    .evaluate(&case.event())
                    .findings
                    .iter()
                    .map(|finding| finding.rule),
            );
        }
        if now
            .iter()
            .any(|rule| own.is_none_or(|own| own.id != rule.id))
        {
            return None;
        }
        if attack.may_have_more_matches() {
            catchers.extend(Matched::of(&self.waived, (attack.rule, case), self.base.pack()).fired);
        }
        Some(Loss {
            attack,
            digest: digest(case),
            deliveries: Vec::new(),
            catchers,
        })
    }

    fn in_traffic(&self, attack: &'a CaseResult<'a>) -> Option<Loss<'a>> {
        let scan = |engine, case: &Case| delivery::scan(Scanner::new(engine), case);
        let before = scan(&self.touched, &attack.case);
        let mut deliveries =
            Some(delivery::with_findings(&before)).filter(|caught| !caught.is_empty())?;
        let now = delivery::with_findings(&scan(&self.head, &attack.case));
        deliveries.retain(|delivery| !now.contains(delivery));
        if deliveries.is_empty() {
            return None;
        }
        let scans = [before, scan(&self.waived, &attack.case)];
        let fired = scans.iter().flat_map(|scan| {
            deliveries
                .iter()
                .flat_map(|it| delivery::fired_on(scan, *it))
        });
        let catchers = same_in(self.base.pack(), fired);
        Some(Loss {
            attack,
            digest: digest(&attack.case),
            deliveries,
            catchers,
        })
    }
}
