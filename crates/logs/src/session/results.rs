//! What comes of judging a message in its session. Nothing in it is masked yet.

use std::cmp::Reverse;
use std::io;
use std::sync::Arc;

use atrx_engine::{Channels, Pack};
use atrx_traffic::{Cause, Problem};
use serde::{Deserialize, Serialize};

use crate::alert::Alert;
use crate::call::{ListedAnswer, ListedCall};
use crate::explain::ExplainedMessage;
use crate::origin::Origin;
use crate::spool::Spool;
use crate::summary::{CallCounts, SessionCounts, Summary};

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct MessageResults {
    pub(crate) file: Arc<str>,
    pub(crate) session: Option<String>,
    /// Whether it lacked a time or was late, and how many messages made room for it.
    pub(crate) counts: SessionCounts,
    pub(crate) explanations: Vec<ExplainedMessage>,
    pub(crate) gaps: Vec<Gap>,
    /// The call that the message makes, if it is new and the scan lists calls.
    pub(crate) call: Option<ListedCall>,
    pub(crate) findings: Vec<Alert>,
    pub(crate) violations: Vec<Alert>,
    pub(crate) answer: Option<ListedAnswer>,
}

impl MessageResults {
    pub(super) fn in_file(file: &Arc<str>) -> Self {
        Self {
            file: file.clone(),
            ..Self::default()
        }
    }

    fn is_empty(&self) -> bool {
        self.counts == SessionCounts::default()
            && self.explanations.is_empty()
            && self.gaps.is_empty()
            && self.call.is_none()
            && self.findings.is_empty()
            && self.violations.is_empty()
            && self.answer.is_none()
    }

    /// Joins what a message's session and its groups made of it. The groups may come in any order.
    pub(super) fn join(parts: impl IntoIterator<Item = Self>) -> Self {
        let mut all = Self::default();
        for part in parts {
            all.file = part.file;
            all.session = part.session;
            all.counts += part.counts;
            all.explanations.extend(part.explanations);
            all.gaps.extend(part.gaps);
            all.call = all.call.or(part.call);
            all.findings.extend(part.findings);
            all.violations.extend(part.violations);
            all.answer = all.answer.or(part.answer);
        }
        // Several groups may each have counted the message.
        all.counts.untimed = all.counts.untimed.min(1);
        all.counts.out_of_order = all.counts.out_of_order.min(1);
        all.gaps.sort();
        all.gaps.dedup();
        all.findings.sort_by_cached_key(|alert| {
            let id = alert.id().into_owned();
            (
                Reverse(alert.severity()),
                id,
                alert.origin.line,
                alert.fingerprint.clone(),
            )
        });
        // A rule is reported once for a message.
        all.findings.dedup_by(|a, b| a.id() == b.id());
        all
    }
}

/// Results that are made in any order, and wait to be handed over in that of their numbers.
pub(crate) struct WaitingResults<'e>(Spool<'e, (), MessageResults>);

impl<'e> WaitingResults<'e> {
    pub(super) fn new(pack: &'e Pack) -> Self {
        Self(Spool::new(pack))
    }

    /// Sets aside some results of the `number`, which is less than `count`.
    pub(super) fn push(&self, number: u64, count: u64, results: &MessageResults) -> io::Result<()> {
        if results.is_empty() {
            return Ok(());
        }
        // The keys keep the order of the numbers, and are spread over all the partitions.
        self.0.push(number * (u64::MAX / count), &(), results)
    }

    /// All the results of each number that has any.
    pub(crate) fn in_order(&self) -> impl Iterator<Item = io::Result<MessageResults>> {
        self.0
            .in_order()
            .map(|parts| parts.map(MessageResults::join))
    }
}

/// A place at which the rules may have missed something. It is a [`Problem`] that can be spooled.
#[derive(PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Gap {
    pub(super) file: Arc<str>,
    pub(super) line: u64,
    pub(super) reason: GapReason,
}

/// Each but `Forgotten` is the [`Cause`] of its name.
#[derive(PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) enum GapReason {
    Undecided(String),
    /// Earlier messages were dropped to stay within the [`Capacity`](super::capacity::Capacity).
    Forgotten,
    OutOfOrder,
    NotKept(String),
    TooManySpans(usize),
}

impl Gap {
    pub(super) fn at(origin: &Origin, reason: GapReason) -> Self {
        Self {
            file: origin.file.clone(),
            line: origin.line,
            reason,
        }
    }

    /// `forgotten` is the cause that fits the kind of scan.
    pub(crate) fn into_problem(self, forgotten: &Cause) -> Problem {
        let cause = match self.reason {
            GapReason::Undecided(rule_id) => Cause::Undecided(rule_id),
            GapReason::Forgotten => forgotten.clone(),
            GapReason::OutOfOrder => Cause::OutOfOrder,
            GapReason::NotKept(error) => Cause::NotKept(error),
            GapReason::TooManySpans(limit) => Cause::TooManySpans(limit),
        };
        Problem::new(&self.file, Some(self.line), cause)
    }
}

/// What the judging of sessions adds to a scan's summary.
#[derive(Default)]
pub(crate) struct Totals {
    pub(super) reach: Channels,
    /// A rule with a window has met a message with a time.
    pub(super) has_times: bool,
    pub(super) calls: CallCounts,
}

impl Totals {
    pub(crate) fn add_to(self, summary: &mut Summary) {
        summary.reach |= self.reach;
        summary.has_times |= self.has_times;
        if let Some(calls) = &mut summary.calls {
            *calls += self.calls;
        }
    }
}
