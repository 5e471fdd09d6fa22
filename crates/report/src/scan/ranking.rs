//! A scan's alerts by session and by message, worst first, in memory that doesn't grow with them.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap};

use atrx_engine::Severity;
use atrx_logs::Alert;

use super::tally::Tally;

/// The most messages that are kept, unless more examples are asked for.
const MESSAGES: usize = 3000;
/// The most pairs of a session and a rule that are counted.
const PAIRS: usize = 50_000;

/// The worst is the least: evidence comes before severity.
type Rank = Reverse<(bool, Severity)>;

fn rank(alert: &Alert) -> Rank {
    Reverse((!alert.evidence().is_empty(), alert.severity()))
}

/// The alerts of one message, worst first. There is always one.
pub(super) struct Item {
    pub(super) alerts: Vec<Alert>,
    /// How often the rarest of its rules had fired in the session.
    repeat: usize,
    order: usize,
}

impl Item {
    pub(super) fn worst(&self) -> &Alert {
        &self.alerts[0]
    }
}

pub(super) struct Session {
    /// Worst first. There is always one.
    pub(super) items: Vec<Item>,
    /// All its alerts, kept or not.
    pub(super) alerts: usize,
}

impl Session {
    pub(super) fn worst(&self) -> &Alert {
        self.items[0].worst()
    }

    pub(super) fn has_evidence(&self) -> bool {
        !self.worst().evidence().is_empty()
    }

    pub(super) fn kept(&self) -> impl Iterator<Item = &Alert> {
        self.items.iter().flat_map(|item| &item.alerts)
    }

    /// Keeps `most` items. A rule's second goes before another's first, so that a noisy rule hides no other.
    pub(super) fn cut(&mut self, most: usize) {
        self.items
            .sort_by_key(|item| (item.repeat, rank(item.worst()), item.order));
        self.items.truncate(most);
        self.items
            .sort_by_key(|item| (rank(item.worst()), item.order));
    }
}

pub(super) struct Ranking {
    /// Those of which a message was kept, worst first.
    pub(super) sessions: Vec<Session>,
    /// How many have an alert.
    pub(super) total: usize,
    /// The counts may be too low.
    pub(super) is_capped: bool,
}

pub(super) struct Sessions {
    /// How many messages are kept for one rule in one session.
    examples: usize,
    /// The alerts of the latest message.
    pending: Vec<Alert>,
    /// Ordered as [`Session::cut`] does it, so that one session crowds out no other.
    kept: BTreeMap<(usize, Rank, usize), Item>,
    counts: Tally<(u64, Box<str>), PAIRS>,
    messages: usize,
}

impl Sessions {
    pub(super) fn new(examples: usize) -> Self {
        let (pending, kept, counts) = Default::default();
        Self {
            examples: examples.max(1),
            pending,
            kept,
            counts,
            messages: 0,
        }
    }

    pub(super) fn add(&mut self, alert: Alert) {
        if self
            .pending
            .last()
            .is_some_and(|last| !is_same_message(last, &alert))
        {
            self.end_message();
        }
        self.pending.push(alert);
    }

    fn end_message(&mut self) {
        let mut alerts = std::mem::take(&mut self.pending);
        let repeats = alerts.iter().map(|alert| {
            self.counts
                .add((alert.origin.session_key, alert.id().into()))
        });
        let Some(repeat) = repeats.min().filter(|repeat| *repeat < self.examples) else {
            return;
        };
        alerts.sort_by_key(rank);
        self.messages += 1;
        let item = Item {
            alerts,
            repeat,
            order: self.messages,
        };
        self.kept
            .insert((repeat, rank(item.worst()), item.order), item);
        if self.kept.len() > MESSAGES.max(self.examples) {
            self.kept.pop_last();
        }
    }

    pub(super) fn rank(&mut self) -> Ranking {
        self.end_message();
        let (mut counts, mut spread) =
            (HashMap::<u64, usize>::new(), HashMap::<&str, usize>::new());
        for ((key, rule), count) in self.counts.counts() {
            *counts.entry(*key).or_default() += count;
            *spread.entry(rule).or_default() += 1;
        }
        let mut items = HashMap::<u64, Vec<Item>>::new();
        for item in std::mem::take(&mut self.kept).into_values() {
            items
                .entry(item.worst().origin.session_key)
                .or_default()
                .push(item);
        }
        let mut sessions = Vec::from_iter(items.into_iter().map(|(key, items)| {
            let kept = items.iter().map(|item| item.alerts.len()).sum();
            let mut session = Session {
                items,
                alerts: counts.entry(key).or_default().to_owned().max(kept),
            };
            session.cut(usize::MAX);
            session
        }));
        // Between equals, a rule that fires in few sessions says more than one that fires in many.
        sessions.sort_by_cached_key(|session| {
            let worst = session
                .kept()
                .map(|alert| (rank(alert), spread.get(&*alert.id()).copied()));
            (worst.min(), session.items[0].order)
        });
        Ranking {
            sessions,
            total: counts.len(),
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
