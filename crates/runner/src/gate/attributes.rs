//! Changes to a rule's actions, maturity, severity or id. No case shows them, and people who run
//! the pack will feel them.

use atrx_engine::{Lane, Rule, RuleStatus};
use atrx_source::words::{count, number};

use super::change::Change;
use super::finding::{GateFinding, Remark};
use super::kind::{GateKind, GateWeight, Needs};
use super::pairing::Pair;
use crate::protection::{OwnAttack, blocking_actions, blocks};
use crate::{Outcome, RuleReport, Tier};

pub(super) const WEAKENED: &GateKind = &GateKind {
    code: "weakened",
    title: "Rules that no longer block or enforce",
    weight: GateWeight::Regression,
    needs: Needs::Nothing,
    summary: "a rule loses a blocking action, or leaves the `enforce` lane",
    explanation: "\
It may still match, but it no longer stops what it stopped. This is only a note if rules as \
strong catch all of its attacks, if it keeps another blocking action, or if the benign corpus \
shows that it was too noisy for what it did.

Keep the rule as strong as it was. If it is too noisy for that, show so with `--benign`.",
};

pub(super) const PROMOTED: &GateKind = &GateKind {
    code: "promoted",
    title: "Rules promoted to stable",
    weight: GateWeight::Regression,
    needs: Needs::Nothing,
    summary: "a noisy rule is promoted to `stable`",
    explanation: "\
People enforce `stable` rules, so a false positive now stops their work. A rule is noisy if it \
flags over 0.5% of the benign corpus, or one of its own true negatives. With fewer false \
positives, or none measured, this is only a note.

Narrow the rule before you promote it; `atrx measure` shows what it matches.",
};

pub(super) const LOWERED: &GateKind = &GateKind {
    code: "lowered",
    title: "Lowered severities and maturities",
    weight: GateWeight::Note,
    needs: Needs::Nothing,
    summary: "a rule's severity or maturity is lowered",
    explanation: "\
Its attacks are still caught, but may drop out of a lane, or under the severity at which someone's \
scan fails.

Tell the pack's users: a scan with `--lane`, `--severity` or `--fail-on` may now skip it.",
};

pub(super) const ID_CHANGED: &GateKind = &GateKind {
    code: "id-changed",
    title: "Changed ids",
    weight: GateWeight::Note,
    needs: Needs::Nothing,
    summary: "a rule has another id",
    explanation: "\
This is how a draft gets its number. The gate knows the rule by its detection, its first attack, \
its title or its file's name.

Tell the pack's users: baselines, waivers and filters that name the old id no longer apply.",
};

pub(super) const BECAME_UNEVALUABLE: &GateKind = &GateKind {
    code: "became-unevaluable",
    title: "Rules that became unevaluable",
    weight: GateWeight::Note,
    needs: Needs::Nothing,
    summary: "a rule now uses a method or an operator that atrx can't evaluate",
    explanation: "\
atrx runs it on its other conditions, if they are enough, and otherwise not at all. A case that \
they don't decide neither passes nor fails. The attacks that it no longer catches are lost.

Give it conditions that atrx can run, or test it with another engine.",
};

pub(super) fn check(change: &Change<'_>) -> Vec<GateFinding> {
    let mut findings = Vec::new();
    for old in change.pairing.touched() {
        let pair = change.pairing.of_base(old.rule);
        match pair {
            Some(pair) if runs(pair.head.rule) => {
                findings.extend(weakened(change, old, pair.head.rule));
                findings.extend(promoted(change, old.rule, pair));
            }
            _ => findings.extend(gone_untested(change, old)),
        }
        if let Some(pair) = pair {
            findings.extend(notes(old.rule, pair.head.rule));
        }
    }
    findings
}

fn runs(rule: &Rule) -> bool {
    rule.why_not_run(Lane::Hunt).is_none()
}

fn weakened<'a>(change: &Change<'a>, old: &'a RuleReport<'a>, new: &Rule) -> Vec<GateFinding> {
    if !runs(old.rule) {
        return Vec::new();
    }
    let spans = &new.metadata().spans;
    let record = change.before.measurement(old.rule);
    let mut findings = Vec::new();

    let mut dropped: Vec<_> = blocking_actions(old.rule).collect();
    dropped.retain(|action| !new.actions.iter().any(|kept| kept == action));
    if !dropped.is_empty() {
        let claim = Remark::new("no longer asks for", dropped.join(", "));
        let mut finding = GateFinding::at(WEAKENED, new, &spans.id, claim);
        if blocks(new) {
            finding.soften("it still has an action that blocks");
        } else if record.is_some_and(|old| old.is_noisy() && old.ceiling == Tier::Observe) {
            finding.soften("it had too many false positives to block");
        }
        findings.push(finding);
    }

    if old.rule.is_in_lane(Lane::Enforce) && !new.is_in_lane(Lane::Enforce) {
        let claim = Remark::words("leaves the `enforce` lane");
        let mut finding = GateFinding::at(WEAKENED, new, &spans.maturity, claim);
        if record.is_some_and(|old| old.is_noisy()) {
            finding.soften("it had too many false positives to be enforced");
        }
        findings.push(finding);
    }

    for finding in &mut findings {
        if finding.weight == GateWeight::Regression && is_covered(change, old, new) {
            finding.soften("other rules as strong catch all of its attacks");
        }
    }
    findings
}

/// Whether the rule has attacks, and others stand in for it on all of them.
fn is_covered<'a>(change: &Change<'a>, old: &'a RuleReport<'a>, new: &Rule) -> bool {
    let mut attacks = OwnAttack::all_of(change.base.engine, old);
    for attack in &mut attacks {
        change.catchers.drop_covered(attack, Some(new));
    }
    !attacks.is_empty() && attacks.iter().all(|attack| attack.routes.is_empty())
}

/// A rule that catches none of its cases loses no attack when it goes, but nothing shows that
/// another takes over.
fn gone_untested<'a>(change: &Change<'a>, old: &'a RuleReport<'a>) -> Option<GateFinding> {
    let was_strong = blocks(old.rule) || old.rule.is_in_lane(Lane::Enforce);
    if !runs(old.rule) || !was_strong || !OwnAttack::all_of(change.base.engine, old).is_empty() {
        return None;
    }
    let rule = change.pairing.latest(old.rule);
    let claim =
        Remark::words("no longer runs, and has no attack to show that another rule covers it");
    Some(GateFinding::at(
        WEAKENED,
        rule,
        &rule.metadata().spans.id,
        claim,
    ))
}

fn promoted(change: &Change, old: &Rule, pair: &Pair) -> Option<GateFinding> {
    let rule = pair.head.rule;
    let spans = &rule.metadata().spans;
    let span = if rule.is_in_lane(Lane::Enforce) && !(runs(old) && old.is_in_lane(Lane::Enforce)) {
        &spans.maturity
    } else if rule.status == RuleStatus::Stable && old.status != RuleStatus::Stable {
        &spans.status
    } else {
        return None;
    };
    let finding = |fault: &str| {
        let claim = Remark::words(format!("is promoted to `stable`, and {fault}"));
        GateFinding::at(PROMOTED, rule, span, claim)
    };

    let results = pair.head.cases.iter();
    let failed = results
        .filter(|result| result.outcome == Outcome::Noisy)
        .count();
    if failed > 0 {
        return Some(finding(&format!(
            "flags {} of its own",
            count(failed, "true negative")
        )));
    }
    let record = change.after.measurement(rule);
    let Some(record) = record.filter(|record| record.not_measured.is_none()) else {
        let mut finding = finding("its false positives were not measured");
        finding.soften("give `--benign` a corpus that it could fire on");
        return Some(finding);
    };
    if record.flagged.is_empty() {
        return None;
    }
    let [flagged, samples] = [record.flagged.len(), record.samples].map(number);
    let mut finding = finding(&format!("flags {flagged} of {samples} benign samples"));
    if !record.is_noisy() {
        finding.soften("that is no more than 0.5%");
    }
    Some(finding)
}

fn notes(old: &Rule, new: &Rule) -> Vec<GateFinding> {
    let spans = &new.metadata().spans;
    let mut notes = Vec::new();
    let mut note = |kind, span, claim| notes.push(GateFinding::at(kind, new, span, claim));
    if new.severity < old.severity {
        let words = format!(
            "has its severity lowered from {} to {}",
            old.severity, new.severity
        );
        note(LOWERED, &spans.severity, Remark::words(words));
    }
    if new.maturity.rank() < old.maturity.rank() {
        let levels = format!("from {} to {}", old.maturity, new.maturity);
        note(
            LOWERED,
            &spans.maturity,
            Remark::new("has its maturity lowered", levels),
        );
    } else if old.is_in_lane(Lane::Alert) && !new.is_in_lane(Lane::Alert) {
        note(
            LOWERED,
            &spans.maturity,
            Remark::words("leaves the `alert` lane"),
        );
    }
    if new.id != old.id {
        note(
            ID_CHANGED,
            &spans.id,
            Remark::new("had another id", &old.id),
        );
    }
    if old.unevaluable().is_none() {
        let has_more = new.unevaluable_conditions().count() > old.unevaluable_conditions().count();
        if let Some(reason) = new.unevaluable() {
            let claim = Remark::new("became unevaluable", reason);
            note(BECAME_UNEVALUABLE, &spans.detection, claim);
        } else if has_more && let Some(reason) = new.partly_unevaluable() {
            let claim = Remark::new("became partly unevaluable", reason);
            note(BECAME_UNEVALUABLE, &spans.detection, claim);
        }
    }
    notes
}
