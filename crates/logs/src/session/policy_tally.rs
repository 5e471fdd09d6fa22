//! Counts each call that policies checked once, however often it is recorded.

use super::capacity::{Capacity, Recent};
use crate::alert::Alert;
use crate::call_part::CallIdentity;
use crate::policy_check::PolicyCheck;
use crate::summary::CallCounts;

pub(super) struct PolicyTally {
    /// The calls that may be recorded again, by their numbers.
    counted: Recent<Option<CountedCall>>,
}

#[derive(Clone, Copy)]
struct CountedCall {
    decision: Decision,
    is_shell: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Decision {
    Allowed,
    Undecided,
    Blocked,
}

impl PolicyTally {
    pub(super) fn new(capacity: Capacity) -> Self {
        Self {
            counted: Recent::new(capacity),
        }
    }

    pub(super) fn bytes(&self) -> usize {
        self.counted.bytes()
    }

    /// Counts one record of a call, and returns its alerts unless an earlier record said as much.
    /// `record` is the call's number and the record's identity, where a call can be recorded twice.
    pub(super) fn add(
        &mut self,
        check: PolicyCheck,
        record: Option<(u64, &CallIdentity)>,
        counts: &mut CallCounts,
    ) -> Vec<Alert> {
        let decision = if !check.alerts.is_empty() {
            Decision::Blocked
        } else if check.is_cut {
            Decision::Undecided
        } else {
            Decision::Allowed
        };
        if let Some((call_number, identity)) = record {
            let counted = self.counted.entry(call_number);
            match counted {
                None => {
                    *counted = Some(CountedCall {
                        decision,
                        is_shell: identity.is_shell,
                    });
                }
                Some(earlier) if earlier.gives_way_to(identity, decision) => {
                    counts.calls_checked -= 1;
                    *earlier.decision.count_in(counts) -= 1;
                    earlier.decision = decision;
                }
                Some(_) => return Vec::new(),
            }
        }
        counts.calls_checked += 1;
        *decision.count_in(counts) += 1;
        check.alerts
    }
}

impl CountedCall {
    /// Whether a later record of the same call says more than the earlier ones did.
    fn gives_way_to(self, record: &CallIdentity, decision: Decision) -> bool {
        if record.is_piece && decision == Decision::Blocked {
            return true;
        }
        match self.decision {
            Decision::Allowed if record.is_piece => decision == Decision::Undecided,
            // The `bash -lc` around a command is the agent's own, and no guard would have seen it.
            Decision::Allowed => {
                decision == Decision::Blocked && (self.is_shell || !record.is_shell)
            }
            Decision::Undecided => !record.is_piece,
            Decision::Blocked => false,
        }
    }
}

impl Decision {
    fn count_in(self, counts: &mut CallCounts) -> &mut u64 {
        match self {
            Self::Allowed => &mut counts.calls_allowed,
            Self::Undecided => &mut counts.calls_undecided,
            Self::Blocked => &mut counts.calls_blocked,
        }
    }
}
