//! The rules of the head that catch an attack of the base.

use std::mem;

use atrx_engine::{Engine, Rule};

use crate::CaseResult;
use crate::matches::same_in;
use crate::protection::{Catches, OwnAttack, is_as_strong};
use crate::run::MAX_CATCHERS;

pub(super) struct HeadCatchers<'a> {
    whole: &'a Engine,
    /// In a pack of near-equal rules it takes quadratic time to find them all, so this is asked
    /// first.
    limited: Engine,
}

impl<'a> HeadCatchers<'a> {
    pub(super) fn new(whole: &'a Engine) -> Self {
        Self {
            whole,
            limited: whole.with_max_findings(MAX_CATCHERS),
        }
    }

    /// Some of the rules that catch the attack, with at least one on each route that has any.
    pub(super) fn some(&self, attack: &CaseResult) -> Catches<'a> {
        Catches::of(&self.limited, attack.rule, &attack.case, self.whole.pack())
    }

    /// Takes from the attack each route on which a rule stands in for its own, which has become
    /// `successor`.
    pub(super) fn drop_covered(
        &self,
        attack: &mut OwnAttack,
        successor: Option<&Rule>,
    ) -> Cover<'a> {
        let CaseResult {
            rule: old, case, ..
        } = attack.result;
        let is_other = |rule: &&Rule| successor.is_none_or(|successor| successor.id != rule.id);
        let mut weaker = Vec::new();
        let mut is_less_severe = false;
        for engine in [&self.limited, self.whole] {
            if attack.routes.is_empty() {
                break;
            }
            let catches = Catches::of(engine, old, case, self.whole.pack());
            weaker.clear();
            for route in mem::take(&mut attack.routes) {
                let others: Vec<_> = catches.on(route).filter(is_other).collect();
                let stand_ins = others.iter().filter(|rule| is_as_strong(rule, old));
                if let Some(severity) = stand_ins.map(|rule| rule.severity).max() {
                    is_less_severe |= severity < old.severity;
                } else {
                    attack.routes.push(route);
                    weaker.extend(others);
                }
            }
        }
        Cover {
            weaker: same_in(self.whole.pack(), weaker),
            is_less_severe,
        }
    }
}

/// What else there is to say of the other rules that catch an attack.
pub(super) struct Cover<'a> {
    /// Those that catch it on a route where no rule stands in.
    pub(super) weaker: Vec<&'a Rule>,
    /// On some route, every rule that stands in is less severe than its own.
    pub(super) is_less_severe: bool,
}
