//! New and changed rules on the benign corpus: their false positives, and actions that they haven't
//! earned.

use atrx_source::words::number;

use super::change::Change;
use super::finding::{GateFinding, MAX_EXAMPLES, Remark, quote};
use super::kind::{GateKind, GateWeight, Needs, UNDECIDED};
use crate::{Corpus, Measurement};

pub(super) const MORE_FALSE_POSITIVES: &GateKind = &GateKind {
    code: "more-false-positives",
    title: "More false positives",
    weight: GateWeight::Regression,
    needs: Needs::Corpus,
    summary: "a rule flags more of the benign corpus than it did",
    explanation: "\
A new or changed rule fires on more benign samples than in the base. For a new rule, one is \
more.

Narrow the rule; `atrx measure` shows what it matches.",
};

pub(super) const NEW_FALSE_POSITIVES: &GateKind = &GateKind {
    code: "new-false-positives",
    title: "Other false positives",
    weight: GateWeight::Regression,
    needs: Needs::Corpus,
    summary: "a rule flags benign samples that it did not, and no more in all",
    explanation: "\
A changed rule swaps old false positives for new ones, which no baseline or ignore of its users \
knows. This is only a note if it flags fewer samples in all.

Narrow the rule; `atrx measure` shows what it matches.",
};

pub(super) const UNEARNED_ACTION: &GateKind = &GateKind {
    code: "unearned-action",
    title: "Newly unearned actions",
    weight: GateWeight::Regression,
    needs: Needs::Corpus,
    summary: "a rule has a response action that its false positives don't allow",
    explanation: "\
How far a rule may act depends on its false positives on a benign corpus, and on its maturity. \
One that was not measured may only observe.

Remove the action, or narrow the rule until `atrx measure` gives it a higher tier.",
};

pub(super) const STILL_UNEARNED: &GateKind = &GateKind {
    code: "still-unearned",
    title: "Actions that were already unearned",
    weight: GateWeight::Note,
    needs: Needs::Corpus,
    summary: "a changed rule keeps actions that it had not earned",
    explanation: "\
Its actions were above its tier in the base too.

Remove them, or narrow the rule.",
};

pub(super) fn check(change: &Change<'_>) -> Vec<GateFinding> {
    let Some(corpus) = change.options.corpus else {
        return Vec::new();
    };
    let problems = change.after.corpus_problems.iter();
    let mut findings: Vec<_> = problems.map(GateFinding::of_problem).collect();
    for pair in change.pairing.changed() {
        // A rule that is being retired can't fire, so its actions do no harm.
        if pair.base.is_some() && !pair.head.rule.is_active() {
            continue;
        }
        let Some(now) = change.after.measurement(pair.head.rule) else {
            continue;
        };
        let old = pair
            .active_base()
            .and_then(|old| change.before.measurement(old.rule));
        findings.extend(newly_flagged(change, corpus, now, old));
        findings.extend(newly_undecided(corpus, now, old));
        findings.extend(unearned_actions(now, old));
    }
    findings
}

fn newly_flagged(
    change: &Change,
    corpus: &Corpus,
    now: &Measurement,
    old: Option<&Measurement>,
) -> Option<GateFinding> {
    let before = old.map(|old| old.flagged.as_slice()).unwrap_or_default();
    let mut new: Vec<_> = now.flagged.iter().zip(&now.hits).collect();
    new.retain(|(sample, _)| before.binary_search(sample).is_err());
    if new.is_empty() {
        return None;
    }

    let [flagged, was, samples] = [now.flagged.len(), before.len(), now.samples].map(number);
    let mut words = format!("flags {flagged} of {samples} benign samples");
    let kind = if now.flagged.len() > before.len() {
        words += &format!(", up from {was}");
        MORE_FALSE_POSITIVES
    } else {
        words += &format!(", with {} that it did not flag before", number(new.len()));
        NEW_FALSE_POSITIVES
    };
    let span = &now.rule.metadata().spans.detection;
    let mut finding = GateFinding::at(kind, now.rule, span, Remark::words(words));
    for (&sample, hit) in new.into_iter().take(MAX_EXAMPLES) {
        let text = match &hit.excerpt {
            Some(excerpt) => excerpt.text(),
            None => corpus.samples()[sample].text.clone(),
        };
        let text = quote(change.head.engine, &text);
        finding
            .details
            .push(Remark::quoted(format!("{}:{}: {text}", hit.file, hit.line)));
    }
    finding.details.extend(now.noise().map(Remark::quoted));
    if now.flagged.len() < before.len() {
        finding.soften(format!(
            "it flagged {was} in the base, so it is quieter in all"
        ));
    }
    Some(finding)
}

fn newly_undecided(
    corpus: &Corpus,
    now: &Measurement,
    old: Option<&Measurement>,
) -> Option<GateFinding> {
    let before = old.map(|old| old.undecided.as_slice()).unwrap_or_default();
    let mut places = Vec::new();
    for index in &now.undecided {
        if before.binary_search(index).is_err() {
            let sample = &corpus.samples()[*index];
            places.push(Remark::quoted(format!("{}:{}", sample.file, sample.line)));
        }
    }
    if places.is_empty() {
        return None;
    }
    let words = format!(
        "newly runs out of budget on {} of the benign samples",
        number(places.len())
    );
    let span = &now.rule.metadata().spans.detection;
    places.truncate(MAX_EXAMPLES);
    Some(GateFinding::at(UNDECIDED, now.rule, span, Remark::words(words)).with_details(places))
}

fn unearned_actions(now: &Measurement, old: Option<&Measurement>) -> Option<GateFinding> {
    let mut now = now.clone();
    let is_new = |action: &&str| old.is_none_or(|old| !old.unearned.contains(action));
    let kind = if now.unearned.iter().any(is_new) {
        now.unearned.retain(is_new);
        UNEARNED_ACTION
    } else {
        STILL_UNEARNED
    };
    let error = now.unearned_diagnostic()?;
    let mut finding = GateFinding::of_diagnostic(kind, Some(&now.rule.id), error);
    let words = format!(
        "may use actions up to the tier `{}`, and so has not earned",
        now.ceiling
    );
    finding.claim = Remark::new(words, now.unearned.join(", "));
    Some(finding)
}
