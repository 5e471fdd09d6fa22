//! Correlation rules, on the findings of other rules.

use std::sync::Arc;

use atrx_engine::{Chain, Engine, Rule};

use super::bounded::{Bounded, State, hash};
use super::timeline::{Instant, Timeline, time_of};
use crate::{Evidence, Finding, SessionCounts, fingerprint};

/// The most findings that wait for one chain.
const WAITING: usize = 2 * Chain::MOST_LINKS;

#[derive(Default)]
pub(super) struct Chains {
    waiting: Bounded<Timeline<Member>>,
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

impl State for Timeline<Member> {
    const MOST: usize = 16_384;
    const MOST_BYTES: usize = 16 << 20;

    fn bytes(&self) -> usize {
        1536 + 640 * self.messages()
    }

    fn messages(&self) -> usize {
        self.items.len()
    }
}

impl Chains {
    /// Takes the findings of one message, and returns those of the chains that they complete.
    pub(super) fn follow(
        &mut self,
        engine: &Engine,
        findings: &[Finding],
        counts: &mut SessionCounts,
    ) -> Vec<Finding> {
        self.messages += 1;
        let mut completed = Vec::new();
        for (rule, chain) in engine.session_rules().filter_map(|rule| Some((rule, rule.chain()?))) {
            let found = findings.iter().filter(|finding| !finding.suppressed);
            let mut done = found.filter_map(|finding| self.add(rule, chain, finding, counts));
            completed.extend(done.next());
        }
        completed
    }

    fn add(
        &mut self,
        rule: &Arc<Rule>,
        chain: &Chain,
        found: &Finding,
        counts: &mut SessionCounts,
    ) -> Option<Finding> {
        let sources = Some(rule.sources_picking(&found.rule)).filter(|sources| *sources != 0)?;
        let tool = if chain.joins_tool { Some(found.tool.as_ref()?) } else { None };
        let key = hash((&rule.id, found.session.as_ref().filter(|_| chain.joins_session), tool));
        let time = if chain.within.is_some() { time_of(found.time.as_deref(), counts)? } else { 0 };
        let evidence = found.as_evidence();
        let mut waiting = self.waiting.take(key).unwrap_or_default();
        let member = Member { message: self.messages, sources, confidence: found.confidence, evidence };
        waiting.add(time, member, counts);
        // Findings that are just the window's length apart are still within it.
        let length = chain.within.map(|length| length + std::time::Duration::from_nanos(1));
        while length.and_then(|length| waiting.pop_outside(length)).is_some() {}

        let links = if chain.is_ordered { in_order(chain, &waiting) } else { in_any_order(chain, &waiting) };
        let members =
            links.map(|links| Vec::from_iter(links.iter().filter_map(|link| waiting.items.remove(link))));
        if chain.is_ordered {
            let used = Vec::from_iter(members.iter().flatten().map(|member| member.message));
            waiting.items.retain(|_, member| !used.contains(&member.message));
        }
        if waiting.messages() > WAITING {
            // The oldest of this kind goes, so that a flood of one link can't push out another.
            let oldest = waiting.items.iter().find(|(_, member)| member.sources == sources).map(|it| *it.0);
            counts.evicted += u64::from(oldest.and_then(|oldest| waiting.items.remove(&oldest)).is_some());
        }
        if !waiting.items.is_empty() {
            self.waiting.put(key, waiting, &mut counts.evicted);
        }
        members.map(|members| finding(rule, chain, found, members, self.messages))
    }
}

fn fits(member: &Member, source: usize) -> bool {
    member.sources >> source & 1 == 1
}

/// The earliest finding for each link in turn, each from a message of its own.
fn in_order(chain: &Chain, waiting: &Timeline<Member>) -> Option<Vec<Instant>> {
    let (mut rest, mut before) = (waiting.items.iter(), None);
    let next = |&source| {
        let (instant, member) = rest.find(|(_, it)| fits(it, source) && before != Some(it.message))?;
        before = Some(member.message);
        Some(*instant)
    };
    chain.links.iter().map(next).collect()
}

/// A finding of its own for each link. One may fit several, so a link may have to give up its finding for another.
fn in_any_order(chain: &Chain, waiting: &Timeline<Member>) -> Option<Vec<Instant>> {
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
    let count = chain.links.len();
    let fitting =
        |&source| waiting.items.iter().filter(|it| fits(it.1, source)).take(count).map(|it| *it.0).collect();
    let (choices, mut placed) = (Vec::from_iter(chain.links.iter().map(fitting)), vec![None; count]);
    (0..count).all(|link| place(link, &choices, &mut placed, &mut Vec::new())).then_some(())?;
    placed.into_iter().collect()
}

/// At the message of `last`, which is the `message`th.
fn finding(rule: &Arc<Rule>, chain: &Chain, last: &Finding, members: Vec<Member>, message: u64) -> Finding {
    let mut links =
        Vec::from_iter(chain.links.iter().map(|&source| &rule.conditions[source].name).zip(&members));
    links.dedup_by_key(|(alias, _)| *alias);
    let place = |member: &Member| format!("{}:{}", member.evidence.file, member.evidence.line);
    let earlier =
        members.iter().filter(|member| member.message != message).map(|member| member.evidence.clone());
    Finding {
        rule: rule.clone(),
        matched_conditions: links.iter().map(|(alias, _)| (*alias).clone()).collect(),
        confidence: members.iter().map(|member| member.confidence).fold(0.0, f64::max),
        details: links.iter().map(|(alias, member)| (format!("{alias}.event_id"), place(member))).collect(),
        fingerprint: fingerprint::of_texts([&rule.id, &last.fingerprint]),
        evidence: Evidence::story(earlier.collect(), || last.as_evidence()),
        ..last.clone()
    }
}
