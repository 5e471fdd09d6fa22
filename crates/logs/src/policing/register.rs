//! The serial half: counts each call of an input once, however often it is recorded.

use std::collections::HashMap;

use super::check::{Checked, Identity};
use super::{Breach, CallCounts};
use crate::message::Recording;

/// Calls are remembered in two generations of this many, so that the latest are never forgotten.
const GENERATION: usize = 1 << 15;

/// More kinds of record than any agent keeps of one call.
const KINDS: usize = 16;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Verdict {
    Allowed,
    Undecided,
    Blocked,
}

/// The calls under one key.
struct Known {
    calls: u64,
    /// How many records of each kind there were. A kind with more than `calls` shows one more call.
    records: Vec<(Recording, u64)>,
    span: Option<u64>,
    is_shell: bool,
    /// Of the latest call.
    verdict: Verdict,
}

#[derive(Default)]
pub(crate) struct Register {
    recent: HashMap<u64, Known>,
    older: HashMap<u64, Known>,
}

impl Register {
    /// Counts a record of a call, and returns the breaches that are news.
    pub(crate) fn settle(&mut self, checked: Checked, counts: &mut CallCounts) -> Vec<Breach> {
        let Checked { identity, breaches, is_cut } = checked;
        let verdict = match (breaches.is_empty(), is_cut) {
            (false, _) => Verdict::Blocked,
            (true, true) => Verdict::Undecided,
            (true, false) => Verdict::Allowed,
        };
        if let Some(identity) = identity {
            let known = self.recall(identity.key);
            if known.is_another_call(&identity) {
                known.is_shell = identity.is_shell;
            } else if known.gives_way_to(&identity, verdict) {
                counts.calls_checked -= 1;
                *class(counts, known.verdict) -= 1;
            } else {
                return Vec::new();
            }
            known.verdict = verdict;
        }
        counts.calls_checked += 1;
        *class(counts, verdict) += 1;
        counts.violations += breaches.len() as u64;
        breaches
    }

    fn recall(&mut self, key: u64) -> &mut Known {
        if self.recent.len() == GENERATION {
            self.older = std::mem::take(&mut self.recent);
        }
        self.recent.entry(key).or_insert_with(|| {
            let (records, verdict) = (Vec::new(), Verdict::Allowed);
            self.older.remove(&key).unwrap_or(Known {
                calls: 0,
                records,
                span: None,
                is_shell: false,
                verdict,
            })
        })
    }
}

impl Known {
    /// Notes a record.
    fn is_another_call(&mut self, record: &Identity) -> bool {
        let is_same_span =
            record.span.is_some() && std::mem::replace(&mut self.span, record.span) == record.span;
        let mut calls = 1;
        if record.recording != Recording::Echo && !is_same_span {
            match self.records.iter().position(|(kind, _)| *kind == record.recording) {
                Some(kind) => {
                    self.records[kind].1 += 1;
                    calls = self.records[kind].1;
                }
                None if self.records.len() < KINDS => self.records.push((record.recording, 1)),
                None => {}
            }
        }
        let is_another = calls > self.calls;
        self.calls = self.calls.max(calls);
        is_another
    }

    /// Whether a later record of the same call says more than the earlier ones did.
    fn gives_way_to(&self, record: &Identity, verdict: Verdict) -> bool {
        match self.verdict {
            _ if record.is_piece && verdict == Verdict::Blocked => true,
            Verdict::Allowed if record.is_piece => verdict == Verdict::Undecided,
            // The `bash -lc` round a command is the agent's own, and no guard would have seen it.
            Verdict::Allowed => verdict == Verdict::Blocked && (self.is_shell || !record.is_shell),
            Verdict::Undecided => !record.is_piece,
            Verdict::Blocked => false,
        }
    }
}

fn class(counts: &mut CallCounts, verdict: Verdict) -> &mut u64 {
    match verdict {
        Verdict::Allowed => &mut counts.calls_allowed,
        Verdict::Undecided => &mut counts.calls_undecided,
        Verdict::Blocked => &mut counts.calls_blocked,
    }
}
