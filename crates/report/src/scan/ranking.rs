//! A scan's alerts by session and by message, worst first, in memory that doesn't grow with them.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap, HashSet};

use atrx_engine::Severity;
use atrx_logs::Alert;

use super::tally::Tally;

/// The most messages that are kept, unless more examples are asked for.
const MAX_MESSAGES: usize = 3000;
/// The most pairs of a session and a rule that are counted.
const MAX_PAIRS: usize = 50_000;

/// Whether an alert has evidence, and its severity, reversed so that the worst sorts first.
type Rank = Reverse<(bool, Severity)>;

/// A message's repeat, rank and order. When there are too many messages, the greatest is dropped.
type Priority = (usize, Rank, usize);

fn rank(alert: &Alert) -> Rank {
    Reverse((!alert.evidence().is_empty(), alert.severity()))
}

/// The alerts of one message, worst first. There is always at least one.
pub(super) struct MessageAlerts {
    pub(super) alerts: Vec<Alert>,
    /// How often the rarest of its rules had fired in the session.
    repeat: usize,
    /// Its position in the scan, which breaks ties.
    order: usize,
}

impl MessageAlerts {
    pub(super) fn worst(&self) -> &Alert {
        &self.alerts[0]
    }

    fn priority(&self) -> Priority {
        (self.repeat, rank(self.worst()), self.order)
    }
}

/// A session that has alerts, with the messages that were kept of it.
pub(super) struct RankedSession {
    /// The worst comes first. There is always at least one.
    pub(super) messages: Vec<MessageAlerts>,
    /// How many alerts it has, kept or not.
    pub(super) alerts: usize,
}

impl RankedSession {
    pub(super) fn worst(&self) -> &Alert {
        self.messages[0].worst()
    }

    pub(super) fn has_evidence(&self) -> bool {
        !self.worst().evidence().is_empty()
    }

    pub(super) fn kept(&self) -> impl Iterator<Item = &Alert> {
        self.messages.iter().flat_map(|message| &message.alerts)
    }

    /// Keeps at most `limit` messages, worst first. A rule's second message is dropped before
    /// another rule's first, so that a noisy rule hides no other.
    pub(super) fn truncate(&mut self, limit: usize) {
        self.messages.sort_by_key(MessageAlerts::priority);
        self.messages.truncate(limit);
        self.messages
            .sort_by_key(|message| (rank(message.worst()), message.order));
    }
}

pub(super) struct Ranking {
    /// The sessions of which a message was kept, worst first.
    pub(super) sessions: Vec<RankedSession>,
    /// How many sessions have an alert.
    pub(super) total: usize,
    /// How many have one with evidence.
    pub(super) with_evidence: usize,
    /// Whether there was too much to count, so that the counts may be too low.
    pub(super) is_capped: bool,
}

/// Collects a scan's alerts, and keeps the messages that are most worth showing.
pub(super) struct Ranker {
    /// How many messages are kept for one rule in one session.
    examples: usize,
    /// The alerts of the latest message.
    pending: Vec<Alert>,
    /// Every rule's first message in a session outranks any second one, so no session crowds out
    /// another.
    kept: BTreeMap<Priority, MessageAlerts>,
    /// How many alerts there are for each session key and rule, with evidence and without.
    counts: Tally<(u64, Box<str>, bool), MAX_PAIRS>,
    latest_order: usize,
}

impl Ranker {
    pub(super) fn new(examples: usize) -> Self {
        Self {
            examples: examples.max(1),
            pending: Vec::new(),
            kept: BTreeMap::new(),
            counts: Tally::default(),
            latest_order: 0,
        }
    }

    pub(super) fn add(&mut self, alert: Alert) {
        if let Some(last) = self.pending.last()
            && !is_same_message(last, &alert)
        {
            self.end_message();
        }
        self.pending.push(alert);
    }

    fn end_message(&mut self) {
        let mut alerts = std::mem::take(&mut self.pending);
        if alerts.is_empty() {
            return;
        }
        let mut repeat = usize::MAX;
        for alert in &alerts {
            let has_evidence = !alert.evidence().is_empty();
            let kind = (alert.origin.session_key, alert.id().into(), has_evidence);
            repeat = repeat.min(self.counts.add(kind));
        }
        if repeat >= self.examples {
            return;
        }
        alerts.sort_by_key(rank);
        self.latest_order += 1;
        let message = MessageAlerts {
            alerts,
            repeat,
            order: self.latest_order,
        };
        self.kept.insert(message.priority(), message);
        if self.kept.len() > MAX_MESSAGES.max(self.examples) {
            self.kept.pop_last();
        }
    }

    /// Ranks the sessions, once the scan has ended.
    pub(super) fn rank(&mut self) -> Ranking {
        self.end_message();
        let mut alerts_by_session = HashMap::<u64, usize>::new();
        let mut sessions_by_rule = HashMap::<&str, usize>::new();
        let mut with_evidence = HashSet::new();
        for ((key, rule, has_evidence), count) in self.counts.counts() {
            with_evidence.extend(has_evidence.then_some(*key));
            *alerts_by_session.entry(*key).or_default() += count;
            *sessions_by_rule.entry(rule).or_default() += 1;
        }

        let mut messages_by_session = HashMap::<u64, Vec<MessageAlerts>>::new();
        for message in std::mem::take(&mut self.kept).into_values() {
            let key = message.worst().origin.session_key;
            messages_by_session.entry(key).or_default().push(message);
        }
        let mut sessions = Vec::new();
        for (key, mut messages) in messages_by_session {
            messages.sort_by_key(|message| (rank(message.worst()), message.order));
            // A full tally misses some alerts, and even whole sessions, which are added here.
            let counted = *alerts_by_session.entry(key).or_default();
            let kept = messages.iter().map(|message| message.alerts.len()).sum();
            let session = RankedSession {
                messages,
                alerts: counted.max(kept),
            };
            with_evidence.extend(session.has_evidence().then_some(key));
            sessions.push(session);
        }

        // Between equals, a rule that fires in few sessions says more than one that fires in many.
        let spread = |alert: &Alert| sessions_by_rule.get(&*alert.id()).copied();
        sessions.sort_by_cached_key(|session| {
            let ranks = session.kept().map(|alert| (rank(alert), spread(alert)));
            (ranks.min(), session.messages[0].order)
        });
        Ranking {
            sessions,
            total: alerts_by_session.len(),
            with_evidence: with_evidence.len(),
            is_capped: self.counts.is_full(),
        }
    }
}

fn is_same_message(one: &Alert, next: &Alert) -> bool {
    if one.origin.session_key != next.origin.session_key {
        return false;
    }
    match (one.finding(), next.finding()) {
        (Some(one), Some(next)) => one.message_number == next.message_number,
        _ => {
            one.origin.call_number.is_some()
                && one.origin.call_number == next.origin.call_number
                && one.origin.line == next.origin.line
        }
    }
}
