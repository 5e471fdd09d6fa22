//! Correlation rules, on the findings of other rules.

use std::sync::Arc;

use atrx_engine::{Correlation, Engine, Rule};

use super::bounded::{Bounded, State};
use super::time_order::{Instant, TimeOrdered, time_of};
use crate::alert::Alert;
use crate::evidence::Evidence;
use crate::finding::Finding;
use crate::fingerprint::{self, hash};
use crate::summary::SessionCounts;

/// The most findings that wait for one correlation.
const WAITING: usize = 2 * Correlation::MOST_LINKS;

#[derive(Default)]
pub(super) struct Correlations {
    waiting: Bounded<TimeOrdered<Member>>,
    /// How many messages with findings there have been.
    messages: u64,
}

struct Member {
    message: u64,
    /// A bit for each source that picks its rule.
    sources: u32,
    confidence: f64,
    evidence: Evidence,
}

impl State for TimeOrdered<Member> {
    const MOST: usize = 16_384;
    const MOST_BYTES: usize = 16 << 20;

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
        let key = hash((&rule.id, session, tool));
        let time = if correlation.within.is_some() {
            time_of(origin.time.as_deref(), counts)?
        } else {
            0
        };
        let evidence = found.as_evidence(origin);
        let mut waiting = self.waiting.take(key).unwrap_or_default();
        let member = Member {
            message: self.messages,
            sources,
            confidence: found.confidence,
            evidence,
        };
        waiting.add(time, member, counts);
        // Findings that are just the window's length apart are still within it.
        let length = correlation
            .within
            .map(|length| length + std::time::Duration::from_nanos(1));
        while length
            .and_then(|length| waiting.pop_outside(length))
            .is_some()
        {}

        let links = if correlation.is_ordered {
            in_order(correlation, &waiting)
        } else {
            in_any_order(correlation, &waiting)
        };
        let members = links.map(|links| {
            Vec::from_iter(links.iter().filter_map(|link| waiting.items.remove(link)))
        });
        if correlation.is_ordered {
            let used = Vec::from_iter(members.iter().flatten().map(|member| member.message));
            waiting
                .items
                .retain(|_, member| !used.contains(&member.message));
        }
        if waiting.messages() > WAITING {
            // The oldest of this kind goes, so that a flood of one link can't push out another.
            let oldest = waiting
                .items
                .iter()
                .find(|(_, member)| member.sources == sources)
                .map(|it| *it.0);
            counts.evicted += u64::from(
                oldest
                    .and_then(|oldest| waiting.items.remove(&oldest))
                    .is_some(),
            );
        }
        if !waiting.items.is_empty() {
            self.waiting.put(key, waiting, &mut counts.evicted);
        }
        completed(rule, correlation, alert, &members?, self.messages)
    }
}

fn fits(member: &Member, source: usize) -> bool {
    member.sources >> source & 1 == 1
}

/// The earliest finding for each link in turn, each from a message of its own.
fn in_order(correlation: &Correlation, waiting: &TimeOrdered<Member>) -> Option<Vec<Instant>> {
    let (mut rest, mut before) = (waiting.items.iter(), None);
    let next = |&source| {
        let (instant, member) =
            rest.find(|(_, it)| fits(it, source) && before != Some(it.message))?;
        before = Some(member.message);
        Some(*instant)
    };
    correlation.links.iter().map(next).collect()
}

/// A finding of its own for each link. One may fit several, so a link may have to give up its finding for another.
fn in_any_order(correlation: &Correlation, waiting: &TimeOrdered<Member>) -> Option<Vec<Instant>> {
    fn place(
        link: usize,
        choices: &[Vec<Instant>],
        placed: &mut [Option<Instant>],
        tried: &mut Vec<Instant>,
    ) -> bool {
        for &choice in &choices[link] {
            if !tried.contains(&choice) {
                tried.push(choice);
                let holder = placed.iter().position(|taken| *taken == Some(choice));
                if holder.is_none_or(|holder| place(holder, choices, placed, tried)) {
                    placed[link] = Some(choice);
                    return true;
                }
            }
        }
        false
    }
    let count = correlation.links.len();
    let fitting = |&source| {
        waiting
            .items
            .iter()
            .filter(|it| fits(it.1, source))
            .take(count)
            .map(|it| *it.0)
            .collect()
    };
    let (choices, mut placed) = (
        Vec::from_iter(correlation.links.iter().map(fitting)),
        vec![None; count],
    );
    (0..count)
        .all(|link| place(link, &choices, &mut placed, &mut Vec::new()))
        .then_some(())?;
    placed.into_iter().collect()
}

/// The alert of a correlation that `last` has completed. It is at the same message, which has this number.
fn completed(
    rule: &Arc<Rule>,
    correlation: &Correlation,
    last: &Alert,
    members: &[Member],
    message: u64,
) -> Option<Alert> {
    let last_finding = last.finding()?;
    let aliases = correlation
        .links
        .iter()
        .map(|&source| &rule.conditions[source].name);
    let mut links: Vec<_> = aliases.zip(members).collect();
    links.dedup_by_key(|(alias, _)| *alias);
    let place = |member: &Member| format!("{}:{}", member.evidence.file, member.evidence.line);
    let earlier = members
        .iter()
        .filter(|member| member.message != message)
        .map(|member| member.evidence.clone());
    let finding = Finding {
        rule: rule.clone(),
        matched_conditions: links.iter().map(|(alias, _)| (*alias).clone()).collect(),
        confidence: members
            .iter()
            .map(|member| member.confidence)
            .fold(0.0, f64::max),
        details: links
            .iter()
            .map(|(alias, member)| (format!("{alias}.event_id"), place(member)))
            .collect(),
        evidence: Evidence::sequence(earlier.collect(), || last_finding.as_evidence(&last.origin)),
        ..last_finding.clone()
    };
    let fingerprint = fingerprint::of_texts(&[&rule.id, &last.fingerprint]);
    Some(Alert::of_finding(last.origin.clone(), fingerprint, finding))
}
