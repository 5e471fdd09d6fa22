//! Regressions that the settings accept, each with a reason.

use std::collections::HashMap;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use atrx_engine::{Diagnostic, SourceFile};

use super::finding::{GateFinding, Remark};
use super::kind::{GateKind, GateWeight, Needs};

pub(super) const WAIVED_LOSS: &GateKind = &GateKind {
    code: "waived-loss",
    title: "Lost attacks with a waiver",
    weight: GateWeight::Note,
    needs: Needs::Nothing,
    summary: "a lost attack has a waiver",
    explanation: "\
A rule no longer catches its own attack, and `atrx.toml` accepts that with a reason.

Remove the waiver once the change is merged.",
};

pub(super) const WAIVED: &GateKind = &GateKind {
    code: "waived",
    title: "Regressions with a waiver",
    weight: GateWeight::Note,
    needs: Needs::Nothing,
    summary: "a regression other than a lost attack has a waiver",
    explanation: "\
The change makes something worse, and `atrx.toml` accepts that with a reason.

Remove the waiver once the change is merged.",
};

pub(super) const UNUSED_WAIVER: &GateKind = &GateKind {
    code: "unused-waiver",
    title: "Unused waivers",
    weight: GateWeight::Note,
    needs: Needs::Nothing,
    summary: "a waiver matches no regression",
    explanation: "\
What it excused is already in the base, or it names the wrong thing.

Correct the waiver, or remove it so that it can't hide a later regression.",
};

/// Permission for the regressions that fit all that it names. It must name an attack, a rule or a
/// file.
#[derive(Clone, Debug)]
pub struct Waiver {
    /// With none, it is for lost attacks.
    pub kind: Option<&'static GateKind>,
    /// An attack's digest: see [`GateFinding::attack`].
    pub attack: Option<String>,
    /// The id of the rule that the regression is about.
    pub rule: Option<String>,
    /// The end of the path of the file that the regression is in.
    pub file: Option<String>,
    /// Why the regression is accepted.
    pub reason: String,
    /// The file that it is written in.
    pub source: Arc<SourceFile>,
    /// Its bytes there.
    pub span: Range<usize>,
}

impl Waiver {
    fn fits_kind_and_file(&self, finding: &GateFinding) -> bool {
        let fits_kind = match self.kind {
            Some(kind) => kind == finding.kind,
            None => finding.attack.is_some(),
        };
        let path = Path::new(finding.source.name());
        fits_kind && self.file.as_ref().is_none_or(|file| path.ends_with(file))
    }

    fn unused(&self) -> GateFinding {
        let names = [&self.attack, &self.rule, &self.file];
        let names: Vec<_> = names.into_iter().filter_map(Option::as_deref).collect();
        let message = format!(
            "the waiver for {} matches no regression",
            names.join(" of ")
        );
        let span = self.span.clone();
        let warning = Diagnostic::warning(UNUSED_WAIVER.code, &self.source, span, message);
        GateFinding::of_diagnostic(UNUSED_WAIVER, self.rule.as_deref(), warning)
    }
}

/// Turns each regression that has a waiver into a note, and adds a note for each unused waiver.
pub(super) fn apply(waivers: &[Waiver], findings: &mut Vec<GateFinding>) {
    let mut by_subject: HashMap<_, Vec<usize>> = HashMap::new();
    for (index, waiver) in waivers.iter().enumerate() {
        let subject = (waiver.attack.clone(), waiver.rule.clone());
        by_subject.entry(subject).or_default().push(index);
    }

    let mut is_used = vec![false; waivers.len()];
    for finding in findings.iter_mut() {
        if finding.weight != GateWeight::Regression {
            continue;
        }
        let mut last = None;
        for attack in [finding.attack.clone(), None] {
            for rule in [finding.rule.clone(), None] {
                for &index in by_subject
                    .get(&(attack.clone(), rule))
                    .into_iter()
                    .flatten()
                {
                    if waivers[index].fits_kind_and_file(finding) {
                        is_used[index] = true;
                        last = last.max(Some(index));
                    }
                }
            }
        }
        if let Some(index) = last {
            finding.refile(if finding.attack.is_some() {
                WAIVED_LOSS
            } else {
                WAIVED
            });
            finding
                .details
                .insert(0, Remark::new("waived", &waivers[index].reason));
        }
    }
    for (waiver, is_used) in waivers.iter().zip(is_used) {
        if !is_used {
            findings.push(waiver.unused());
        }
    }
}
