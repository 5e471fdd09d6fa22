//! Correlation rules, on the findings of other rules.

use std::sync::Arc;
use std::time::Duration;

use atrx_engine::{Correlation, Engine, Rule};

use super::bounded::{Bounded, Evictable};
use super::time_order::{TimeKey, TimeOrdered, time_of};
use crate::alert::Alert;
use crate::evidence::Evidence;
use crate::finding::Finding;
use crate::fingerprint::{self, hash};
use crate::origin::Origin;
use crate::summary::SessionCounts;

/// The most findings that wait for one correlation.
const MAX_WAITING: usize = 2 * Correlation::MAX_LINKS;

#[derive(Default)]
pub(super) struct Correlations {
    /// The findings that may yet complete a correlation, by its rule and its join keys.
    waiting: Bounded<Candidates>,
    /// How many messages with findings there have been.
    messages: u64,
}

/// A finding that may fill a link of a correlation.
struct Candidate {
    /// The number of its message, among those with findings.
    message: u64,
    /// A bit for each source that picks its rule.
    sources: u32,
    confidence: f64,
    evidence: Evidence,
}

type Candidates = TimeOrdered<Candidate>;

impl Candidate {
    fn fits(&self, source: usize) -> bool {
        (self.sources >> source) & 1 == 1
    }
}

impl Evictable for Candidates {
    const MAX_KEYS: usize = 16_384;
    const MAX_BYTES: usize = 16 << 20;

    fn bytes(&self) -> usize {
        1536 + 640 * self.messages()
    }

    fn messages(&self) -> usize {
        self.items.len()
    }
}

impl Correlations {
    /// Takes the findings of one message, and returns those of the correlations that they complete.
    pub(super) fn add(
        &mut self,
        engine: &Engine,
        alerts: &[Alert],
        counts: &mut SessionCounts,
    ) -> Vec<Alert> {
        self.messages += 1;
        let mut completed = Vec::new();
        for rule in engine.session_rules() {
            let Some(correlation) = rule.correlation() else {
                continue;
            };
            for alert in alerts.iter().filter(|alert| !alert.is_suppressed()) {
                // A rule is reported once for a message.
                if let Some(alert) = self.add_to_rule(rule, correlation, alert, counts) {
                    completed.push(alert);
                    break;
                }
            }
        }
        completed
    }

    /// Adds one finding to one correlation, and returns its alert if that completes it.
    fn add_to_rule(
        &mut self,
        rule: &Arc<Rule>,
        correlation: &Correlation,
        alert: &Alert,
        counts: &mut SessionCounts,
    ) -> Option<Alert> {
        let found = alert.finding()?;
        let origin = &alert.origin;
        let sources = rule.sources_picking(&found.rule);
        if sources == 0 {
            return None;
        }
        let key = join_key(rule, correlation, origin)?;
        let time = match correlation.within {
            Some(_) => time_of(origin.time.as_deref(), counts)?,
            None => 0,
        };
        let candidate = Candidate {
            message: self.messages,
            sources,
            confidence: found.confidence,
            evidence: found.as_evidence(origin),
        };

        let mut waiting = self.waiting.take(key).unwrap_or_default();
        waiting.add(time, candidate, counts);
        if let Some(length) = correlation.within {
            // Findings that are just the window's length apart are still within it.
            let length = length + Duration::from_nanos(1);
            while waiting.pop_outside(length).is_some() {}
        }
        let members = take_members(correlation, &mut waiting);
        if waiting.messages() > MAX_WAITING {
            evict_oldest(&mut waiting, sources, counts);
        }
        if !waiting.items.is_empty() {
            self.waiting.put(key, waiting, &mut counts.evicted);
        }
        correlation_alert(rule, correlation, alert, &members?, self.messages)
    }
}

/// The hash that findings must share to be correlated. There is none for a finding with no tool, if
/// the correlation joins on the tool.
fn join_key(rule: &Rule, correlation: &Correlation, origin: &Origin) -> Option<u64> {
    let session = if correlation.joins_session {
        origin.session.as_ref()
    } else {
        None
    };
    let tool = if correlation.joins_tool {
        Some(origin.tool.as_ref()?)
    } else {
        None
    };
    Some(hash((&rule.id, session, tool)))
}

/// Drops the oldest finding of the same `sources`, so that a flood of one link can't push out
/// another.
fn evict_oldest(waiting: &mut Candidates, sources: u32, counts: &mut SessionCounts) {
    let mut candidates = waiting.items.iter();
    if let Some((&oldest, _)) = candidates.find(|(_, candidate)| candidate.sources == sources) {
        waiting.items.remove(&oldest);
        counts.evicted += 1;
    }
}

/// Takes out a finding for each link, if every link can be filled.
fn take_members(correlation: &Correlation, waiting: &mut Candidates) -> Option<Vec<Candidate>> {
    let keys = if correlation.is_ordered {
        match_in_order(correlation, waiting)?
    } else {
        match_in_any_order(correlation, waiting)?
    };
    let mut members = Vec::new();
    for key in &keys {
        members.extend(waiting.items.remove(key));
    }
    if correlation.is_ordered {
        // A sequence uses up its messages, so their other findings can't start another.
        let is_used = |message| members.iter().any(|member| member.message == message);
        waiting.items.retain(|_, other| !is_used(other.message));
    }
    Some(members)
}

/// The earliest finding for each link in turn, each from another message than the one before it.
fn match_in_order(correlation: &Correlation, waiting: &Candidates) -> Option<Vec<TimeKey>> {
    let mut keys = Vec::new();
    let mut rest = waiting.items.iter();
    let mut previous_message = None;
    for &source in &correlation.links {
        let (key, member) = rest.find(|(_, candidate)| {
            candidate.fits(source) && previous_message != Some(candidate.message)
        })?;
        previous_message = Some(member.message);
        keys.push(*key);
    }
    Some(keys)
}

/// A finding of its own for each link. A finding may fit several links, so this is a bipartite
/// matching.
fn match_in_any_order(correlation: &Correlation, waiting: &Candidates) -> Option<Vec<TimeKey>> {
    let links = correlation.links.len();
    let mut choices: Vec<Vec<TimeKey>> = Vec::with_capacity(links);
    for &source in &correlation.links {
        let candidates = waiting.items.iter();
        let fitting = candidates.filter(|(_, candidate)| candidate.fits(source));
        // The other links can't take all of so many, so no more are needed.
        choices.push(fitting.take(links).map(|(key, _)| *key).collect());
    }
    let mut assigned = vec![None; links];
    for link in 0..links {
        if !assign(link, &choices, &mut assigned, &mut Vec::new()) {
            return None;
        }
    }
    assigned.into_iter().collect()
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
/// has the number `last_message`.
fn correlation_alert(
    rule: &Arc<Rule>,
    correlation: &Correlation,
    last: &Alert,
    members: &[Candidate],
    last_message: u64,
) -> Option<Alert> {
    let last_finding = last.finding()?;
    let mut aliases: Vec<String> = Vec::new();
    let mut details = Vec::new();
    for (&source, member) in correlation.links.iter().zip(members) {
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
    for member in members {
        confidence = confidence.max(member.confidence);
        if member.message != last_message {
            earlier.push(member.evidence.clone());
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
