//! The findings that a page holds, and their order. A policy's violation counts as one.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use atrx_engine::Severity;
use atrx_logs::{Alert, AlertKind, Evidence, Origin, PayloadForm, time};
use jiff::Timestamp;

use crate::scan::describe;

/// As much of an alert as the page shows.
pub(super) struct PageFinding {
    pub(super) rule: Arc<PageRule>,
    pub(super) origin: Origin,
    pub(super) instant: Option<Timestamp>,
    pub(super) fingerprint: String,
    pub(super) form: PayloadForm,
    /// The text before the match, the match, and the text after it; or the value that a policy
    /// refuses.
    pub(super) quoted: Option<[String; 3]>,
    pub(super) evidence: Vec<Evidence>,
    pub(super) remarks: Vec<String>,
}

#[derive(PartialEq, Eq, Hash)]
pub(super) struct PageRule {
    pub(super) id: String,
    pub(super) title: String,
    pub(super) severity: Severity,
}

/// The findings of one rule that the page has no room for.
pub(super) struct LeftOut {
    pub(super) id: String,
    pub(super) count: usize,
    pub(super) newest: Option<Timestamp>,
}

/// Whether a finding has evidence, its time, and its position in the scan. The least is the first
/// to be left out.
type Priority = (bool, Option<Timestamp>, usize);

struct RuleFindings {
    rule: Arc<PageRule>,
    kept: BTreeMap<Priority, PageFinding>,
    left_out: usize,
    newest_left_out: Option<Timestamp>,
}

/// Collects a scan's findings, up to a limit. Past it the rule with the most loses its oldest, so
/// that a noisy rule hides no other.
pub(super) struct Findings {
    by_rule: BTreeMap<String, RuleFindings>,
    added: usize,
    limit: usize,
}

impl Findings {
    pub(super) fn new(limit: usize) -> Self {
        Self {
            by_rule: BTreeMap::new(),
            added: 0,
            limit,
        }
    }

    pub(super) fn add(&mut self, alert: &Alert) {
        let entry = self.by_rule.entry(alert.id().into());
        let of_rule = entry.or_insert_with(|| RuleFindings::new(alert));
        let finding = PageFinding::new(alert, of_rule.rule.clone());
        let priority = (!finding.evidence.is_empty(), finding.instant, self.added);
        of_rule.kept.insert(priority, finding);
        self.added += 1;

        if self.added > self.limit
            && let Some(noisiest) = self.by_rule.values_mut().max_by_key(|rule| rule.kept.len())
            && let Some((_, oldest)) = noisiest.kept.pop_first()
        {
            noisiest.left_out += 1;
            noisiest.newest_left_out = noisiest.newest_left_out.max(oldest.instant);
        }
    }

    /// Evidence leads, then severity, then the rule that fires in fewer sessions, then the newest.
    pub(super) fn worst_first(&self) -> Vec<&PageFinding> {
        let mut ranked = Vec::new();
        for RuleFindings { rule, kept, .. } in self.by_rule.values() {
            let keys = kept.values().map(|finding| finding.origin.session_key);
            let sessions = keys.collect::<HashSet<_>>().len();
            for (&(has_evidence, instant, position), finding) in kept {
                let rank = (has_evidence, rule.severity, Reverse(sessions));
                ranked.push((Reverse((rank, instant, position)), finding));
            }
        }
        ranked.sort_unstable_by_key(|(rank, _)| *rank);
        ranked.into_iter().map(|(_, finding)| finding).collect()
    }

    pub(super) fn left_out(&self) -> Vec<LeftOut> {
        let cut = self.by_rule.iter().filter(|(_, rule)| rule.left_out > 0);
        cut.map(|(id, rule)| LeftOut {
            id: id.clone(),
            count: rule.left_out,
            newest: rule.newest_left_out,
        })
        .collect()
    }
}

impl RuleFindings {
    fn new(first: &Alert) -> Self {
        let rule = PageRule {
            id: first.id().into(),
            title: describe::title(first),
            severity: first.severity(),
        };
        Self {
            rule: Arc::new(rule),
            kept: BTreeMap::new(),
            left_out: 0,
            newest_left_out: None,
        }
    }
}

impl PageFinding {
    fn new(alert: &Alert, rule: Arc<PageRule>) -> Self {
        let mut remarks = Vec::new();
        let (form, quoted) = match &alert.kind {
            AlertKind::Finding(finding) => {
                if !finding.layers.is_empty() {
                    remarks.push(format!("Decoded from {}.", finding.layers.join(", then ")));
                }
                if let Some(provenance) = describe::provenance(alert) {
                    remarks.push(format!("Provenance: {provenance}"));
                }
                if let Some(text) = describe::rule_message(alert) {
                    remarks.push(format!("{} {text}", describe::RULE_MESSAGE_LABEL));
                }
                // Evidence is shown in place of the match.
                let excerpt = finding.excerpt.as_ref();
                let excerpt = excerpt.filter(|_| finding.evidence.is_empty());
                let quoted = excerpt.map(|excerpt| {
                    [&excerpt.before, &excerpt.matched, &excerpt.after].map(String::clone)
                });
                (finding.subject.form, quoted)
            }
            AlertKind::Blocked(blocked) => {
                remarks.push(blocked.violation.reason.clone());
                let value = blocked.value.clone();
                let quoted = value.map(|value| [String::new(), value, String::new()]);
                (PayloadForm::Call, quoted)
            }
        };
        Self {
            rule,
            origin: alert.origin.clone(),
            instant: alert.origin.time.as_deref().and_then(time::parse),
            fingerprint: alert.fingerprint.clone(),
            form,
            quoted,
            evidence: alert.evidence().to_vec(),
            remarks,
        }
    }
}

#[cfg(test)]
mod tests {
    use atrx_engine::{Engine, Options, Pack};
    use atrx_logs::Scanner;

    use super::*;

    #[test]
    fn past_the_limit_the_noisiest_rule_loses_its_oldest() {
        let engine = Engine::new(Pack::builtin(), Options::default());
        let log = concat!(
            env!("CARGO_MANIFEST_DIR"),
            "/../../corpus/example-team.jsonl"
        );
        let mut findings = Findings::new(9);
        for alert in &Scanner::new(&engine).scan_path(log).alerts {
            findings.add(alert);
        }
        let [left_out] = &findings.left_out()[..] else {
            panic!("only one rule has lost any");
        };
        let kept = findings.worst_first();
        let noisy = kept.iter().filter(|one| one.rule.id == left_out.id);
        let sessions = Vec::from_iter(noisy.map(|one| one.origin.session.as_deref().unwrap()));
        assert_eq!((kept.len(), left_out.count), (9, 3));
        assert_eq!(sessions, ["build-105", "build-104"]);
        assert_eq!(left_out.newest, time::parse("2026-03-03T12:00:00Z"));
    }
}
