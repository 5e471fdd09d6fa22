//! Counts each call that policies checked once, however often it is recorded.

use super::bounded::Recent;
use super::calls::CallIdentity;
use crate::alert::Alert;
use crate::policy_check::PolicyCheck;
use crate::summary::CallCounts;

#[derive(Default)]
pub(super) struct PolicyTally {
    /// The calls that may be recorded again, by their numbers.
    counted: Recent<Option<Counted>>,
}

#[derive(Clone, Copy)]
struct Counted {
    class: Class,
    is_shell: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Class {
    Allowed,
    Undecided,
    Blocked,
}

impl PolicyTally {
    /// Counts one record of a call, and returns its alerts unless an earlier record said as much.
    /// `record` is the call's number and the record's identity, where a call can be recorded twice.
    pub(super) fn add(
        &mut self,
        check: PolicyCheck,
        record: Option<(u64, &CallIdentity)>,
        counts: &mut CallCounts,
    ) -> Vec<Alert> {
        let class = if !check.alerts.is_empty() {
            Class::Blocked
        } else if check.is_cut {
            Class::Undecided
        } else {
            Class::Allowed
        };
        if let Some((call_number, identity)) = record {
            match self.counted.entry(call_number) {
                first @ None => {
                    *first = Some(Counted {
                        class,
                        is_shell: identity.is_shell,
                    })
                }
                Some(earlier) if earlier.gives_way_to(identity, class) => {
                    counts.calls_checked -= 1;
                    *earlier.class.count_in(counts) -= 1;
                    earlier.class = class;
                }
                Some(_) => return Vec::new(),
            }
        }
        counts.calls_checked += 1;
        *class.count_in(counts) += 1;
        check.alerts
    }
}

impl Counted {
    /// Whether a later record of the same call says more than the earlier ones did.
    fn gives_way_to(self, record: &CallIdentity, class: Class) -> bool {
        match self.class {
            _ if record.is_piece && class == Class::Blocked => true,
            Class::Allowed if record.is_piece => class == Class::Undecided,
            // The `bash -lc` round a command is the agent's own, and no guard would have seen it.
            Class::Allowed => class == Class::Blocked && (self.is_shell || !record.is_shell),
            Class::Undecided => !record.is_piece,
            Class::Blocked => false,
        }
    }
}

impl Class {
    fn count_in(self, counts: &mut CallCounts) -> &mut u64 {
        match self {
            Self::Allowed => &mut counts.calls_allowed,
            Self::Undecided => &mut counts.calls_undecided,
            Self::Blocked => &mut counts.calls_blocked,
        }
    }
}
