//! Correlation rules, on the findings of other rules.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Bound;
use std::sync::Arc;
use std::time::Duration;

use atrx_engine::{Correlation, Rule};
use atrx_traffic::PayloadForm;
use serde::{Deserialize, Serialize};

use super::current::{CurrentMessage, Envelope};
use super::note::{Content, GroupMember};
use super::time_order::{TimeKey, TimeOrdered};
use crate::alert::Alert;
use crate::evidence::Evidence;
use crate::finding::Finding;
use crate::fingerprint::{self, hash};
use crate::origin::Origin;

/// A finding that a source of one correlation picks.
#[derive(Serialize, Deserialize)]
pub(super) struct Link {
    /// The correlation.
    #[serde(with = "crate::spool::rule_by_id")]
    rule: Arc<Rule>,
    pub(super) alert: Alert,
    /// It is 0 where the correlation has no window of time.
    time: i128,
}

impl Link {
    pub(super) fn note(&self, group: u64) -> Content {
        let member = Box::new(GroupMember {
            group,
            rule: self.rule.id.clone(),
            time: self.time,
        });
        let source = self.alert.id().into_owned();
        Content::Linked { member, source }
    }

    /// Each finding of `message` for each correlation that picks it, with the key of its group.
    pub(super) fn all_of(message: &mut CurrentMessage<'_>) -> Vec<(u64, Self)> {
        let mut links = Vec::new();
        if !message.plan.needs.correlations {
            return links;
        }
        let alerts = std::mem::take(&mut message.results.findings);
        for rule in message.plan.config.engine.session_rules() {
            for alert in alerts.iter().filter(|alert| !alert.is_suppressed()) {
                links.extend(Self::new(rule, alert, message));
            }
        }
        message.results.findings = alerts;
        links
    }

    fn new(
        rule: &Arc<Rule>,
        alert: &Alert,
        message: &mut CurrentMessage<'_>,
    ) -> Option<(u64, Self)> {
        let correlation = rule.correlation()?;
        if rule.sources_picking(&alert.finding()?.rule) == 0 {
            return None;
        }
        let key = join_key(rule, correlation, &alert.origin)?;
        let time = match correlation.within {
            Some(_) => message.time_for_window()?,
            None => 0,
        };
        let rule = rule.clone();
        let alert = alert.clone();
        Some((key, Self { rule, alert, time }))
    }
}

/// The hash that findings must share to be correlated. There is none for a finding with no tool, if
/// the correlation joins on the tool.
fn join_key(rule: &Rule, correlation: &Correlation, origin: &Origin) -> Option<u64> {
    let session = correlation.joins_session.then_some(origin.session_key);
    let tool = if correlation.joins_tool {
        Some(origin.tool.as_ref()?)
    } else {
        None
    };
    Some(hash((&rule.id, session, tool)))
}

/// The findings of one group that may yet complete its correlation.
#[derive(Default)]
pub(super) struct Candidates {
    waiting: TimeOrdered<Candidate>,
    /// The keys of those that each source picks, so that a flood of one link slows no other.
    by_source: BTreeMap<usize, BTreeSet<TimeKey>>,
    /// The slot of the message that last completed the correlation.
    completed_at: Option<u64>,
}

struct Candidate {
    /// The slot of its message.
    slot: u64,
    confidence: f64,
    evidence: Evidence,
}

impl Candidates {
    pub(super) fn len(&self) -> usize {
        self.waiting.items.len()
    }

    pub(super) fn bytes(&self) -> usize {
        1024 * self.len()
    }

    /// Adds a finding, and reports the correlation if that completes it.
    pub(super) fn add(&mut self, message: &mut CurrentMessage<'_>, link: &Link) {
        let slot = message.envelope.slot;
        let (Some(correlation), Some(found)) = (link.rule.correlation(), link.alert.finding())
        else {
            return;
        };
        let candidate = Candidate {
            slot,
            confidence: found.confidence,
            evidence: found.as_evidence(&link.alert.origin),
        };
        let sources = link.rule.sources_picking(&found.rule);
        if let Some(members) = self.insert(message, correlation, sources, link.time, candidate) {
            let alert = correlation_alert(&link.rule, correlation, &link.alert, members, slot);
            message.results.findings.extend(alert);
        }
    }

    /// Takes back a finding of `source` that an earlier process made, for the correlation `rule`.
    pub(super) fn restore(
        &mut self,
        message: &mut CurrentMessage<'_>,
        rule: &Rule,
        source: &Rule,
        time: i128,
    ) {
        let Envelope { origin, slot, .. } = message.envelope;
        let candidate = Candidate {
            slot: *slot,
            confidence: 0.0,
            evidence: Evidence::new(&origin.file, origin.line, PayloadForm::Call, None, ""),
        };
        if let Some(correlation) = rule.correlation() {
            self.insert(
                message,
                correlation,
                rule.sources_picking(source),
                time,
                candidate,
            );
        }
    }

    /// Adds a finding that these `sources` pick. Returns the members if that completes the
    /// correlation.
    fn insert(
        &mut self,
        message: &mut CurrentMessage<'_>,
        correlation: &Correlation,
        sources: u32,
        time: i128,
        candidate: Candidate,
    ) -> Option<Vec<(TimeKey, Candidate)>> {
        let slot = candidate.slot;
        // A rule is reported once for a message.
        if self.completed_at == Some(slot) {
            return None;
        }
        let key = self.waiting.add(time, candidate, message);
        for source in (0..u32::BITS as usize).filter(|source| (sources >> source) & 1 == 1) {
            self.by_source.entry(source).or_default().insert(key);
        }
        if let Some(length) = correlation.within {
            // Findings that are just the window's length apart are still within it.
            let length = length + Duration::from_nanos(1);
            while let Some((key, _)) = self.waiting.pop_outside(length) {
                self.remove(key);
            }
        }
        let members = self.take_members(correlation)?;
        self.completed_at = Some(slot);
        Some(members)
    }

    fn remove(&mut self, key: TimeKey) -> Option<Candidate> {
        for keys in self.by_source.values_mut() {
            keys.remove(&key);
        }
        self.waiting.items.remove(&key)
    }

    /// Takes out a finding for each link, if every link can be filled.
    fn take_members(&mut self, correlation: &Correlation) -> Option<Vec<(TimeKey, Candidate)>> {
        let keys = if correlation.is_ordered {
            self.match_in_order(correlation)?
        } else {
            self.match_in_any_order(correlation)?
        };
        let mut members = Vec::new();
        for key in keys {
            let member = self.remove(key)?;
            if correlation.is_ordered {
                // A sequence uses up its messages, so their other findings can't start another.
                for other in self.neighbours(key, member.slot) {
                    self.remove(other);
                }
            }
            members.push((key, member));
        }
        Some(members)
    }

    /// The findings of the message in `slot`, which all wait next to `key`.
    fn neighbours(&self, key: TimeKey, slot: u64) -> Vec<TimeKey> {
        let items = &self.waiting.items;
        let is_of_message = |(_, other): &(&TimeKey, &Candidate)| other.slot == slot;
        let before = items.range(..key).rev().take_while(is_of_message);
        let after = items.range(key..).take_while(is_of_message);
        before.chain(after).map(|(key, _)| *key).collect()
    }

    /// The earliest finding for each link in turn, each from another message than the one before
    /// it.
    fn match_in_order(&self, correlation: &Correlation) -> Option<Vec<TimeKey>> {
        let mut keys: Vec<TimeKey> = Vec::new();
        let slot_of = |key: &TimeKey| self.waiting.items[key].slot;
        for source in &correlation.links {
            let previous = keys.last();
            let start = previous.map_or(Bound::Unbounded, Bound::Excluded);
            let mut later = self.by_source.get(source)?.range((start, Bound::Unbounded));
            let next = *later.find(|key| previous.map(slot_of) != Some(slot_of(key)))?;
            keys.push(next);
        }
        Some(keys)
    }

    /// A finding of its own for each link. A finding may fit several links, so this is a bipartite
    /// matching.
    fn match_in_any_order(&self, correlation: &Correlation) -> Option<Vec<TimeKey>> {
        let links = correlation.links.len();
        let mut choices: Vec<Vec<TimeKey>> = Vec::with_capacity(links);
        for source in &correlation.links {
            // The other links can't take all of so many, so no more are needed.
            choices.push(
                self.by_source
                    .get(source)?
                    .iter()
                    .take(links)
                    .copied()
                    .collect(),
            );
        }
        let mut assigned = vec![None; links];
        for link in 0..links {
            if !assign(link, &choices, &mut assigned, &mut Vec::new()) {
                return None;
            }
        }
        assigned.into_iter().collect()
    }
}

/// Gives `link` one of its choices. It may take that of another link, if that link can be given
/// another. Returns whether it succeeded.
fn assign(
    link: usize,
    choices: &[Vec<TimeKey>],
    assigned: &mut [Option<TimeKey>],
    tried: &mut Vec<TimeKey>,
) -> bool {
    for &choice in &choices[link] {
        if tried.contains(&choice) {
            continue;
        }
        tried.push(choice);
        let holder = assigned.iter().position(|taken| *taken == Some(choice));
        if holder.is_none_or(|holder| assign(holder, choices, assigned, tried)) {
            assigned[link] = Some(choice);
            return true;
        }
    }
    false
}

/// The alert of a correlation that `last` has completed. It has the place of `last`, whose message
/// is in `last_slot`.
fn correlation_alert(
    rule: &Arc<Rule>,
    correlation: &Correlation,
    last: &Alert,
    mut members: Vec<(TimeKey, Candidate)>,
    last_slot: u64,
) -> Option<Alert> {
    let last_finding = last.finding()?;
    let mut aliases: Vec<String> = Vec::new();
    let mut details = Vec::new();
    for (&source, (_, member)) in correlation.links.iter().zip(&members) {
        let alias = &rule.conditions[source].name;
        // A count has the same source in each link, and only the first is named.
        if aliases.last() != Some(alias) {
            let place = format!("{}:{}", member.evidence.file, member.evidence.line);
            details.push((format!("{alias}.event_id"), place));
            aliases.push(alias.clone());
        }
    }

    let mut confidence: f64 = 0.0;
    let mut earlier = Vec::new();
    members.sort_by_key(|(key, _)| *key);
    for (_, member) in members {
        confidence = confidence.max(member.confidence);
        if member.slot != last_slot {
            earlier.push(member.evidence);
        }
    }

    let finding = Finding {
        rule: rule.clone(),
        matched_conditions: aliases,
        confidence,
        details,
        evidence: Evidence::sequence(earlier, || last_finding.as_evidence(&last.origin)),
        ..last_finding.clone()
    };
    let fingerprint = fingerprint::of_texts(&[&rule.id, &last.fingerprint]);
    Some(Alert::of_finding(last.origin.clone(), fingerprint, finding))
}
