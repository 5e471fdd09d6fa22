//! The rules of the head that catch an attack of the base.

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
    /// `successor`. Returns the weaker rules that catch it on the routes that are left.
    pub(super) fn drop_covered(
        &self,
        attack: &mut OwnAttack,
        successor: Option<&Rule>,
    ) -> Vec<&'a Rule> {
        let CaseResult {
            rule: old, case, ..
        } = attack.result;
        let is_other = |rule: &&Rule| successor.is_none_or(|successor| successor.id != rule.id);
        let mut weaker = Vec::new();
        for engine in [&self.limited, self.whole] {
            if attack.routes.is_empty() {
                break;
            }
            let catches = Catches::of(engine, old, case, self.whole.pack());
            let others = |route| catches.on(route).filter(is_other);
            attack
                .routes
                .retain(|&route| !others(route).any(|rule| is_as_strong(rule, old)));
            weaker = attack
                .routes
                .iter()
                .flat_map(|&route| others(route))
                .collect();
        }
        same_in(self.whole.pack(), weaker)
    }
}
