//! What one input held, and whether that counts as scanned.

use std::sync::Arc;

use atrx_traffic::{Cause, Counts, Ending, Problem, Skip};

use crate::summary::{SkippedFile, Summary};

/// An input that has been read to its end.
pub(crate) struct EndedInput {
    pub(crate) file: Arc<str>,
    pub(crate) counts: Counts,
    pub(crate) ending: Ending,
    /// Something in it could not be scanned.
    pub(crate) has_problem: bool,
    /// It is an export of spans with no call, result or text. Only a trace rule's finding shows
    /// that it was worth scanning.
    pub(crate) lacks_payloads: bool,
}

impl EndedInput {
    /// Counts the input, and returns the problem with it as a whole, if there is one.
    pub(crate) fn count(&self, has_flagged_trace: bool, summary: &mut Summary) -> Option<Problem> {
        let lacks_payloads = self.lacks_payloads && !has_flagged_trace;
        let skip = if lacks_payloads {
            Some(Skip::NoSpanPayloads)
        } else {
            self.counts.why_skipped()
        };
        if skip.is_some() {
            summary.files_skipped += 1;
        } else {
            summary.files += 1;
            if !has_flagged_trace && self.counts.messages + self.counts.skills == 0 {
                summary.files_without_traffic += 1;
                summary.no_traffic.push(self.file.to_string());
            }
        }

        // An earlier problem already explains why nothing was found.
        let is_explained = self.has_problem && !lacks_payloads;
        let skip_cause = skip.filter(|_| !is_explained).map(Cause::Skipped);
        match self.ending.cause.clone().or(skip_cause)? {
            // A file that was only found in a folder need not be a log.
            Cause::Skipped(skip) if !self.ending.is_named => {
                summary.skipped.push(SkippedFile {
                    file: self.file.to_string(),
                    reason: skip.to_string(),
                });
                None
            }
            cause => Some(Problem::new(&self.file, None, cause)),
        }
    }
}
