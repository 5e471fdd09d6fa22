//! The record over a whole run: it counts what is lost, and tells of each outage once.

use atrx_source::{Failure, words};

use crate::notice::Notice;
use crate::record::{Entry, Record};

pub(super) struct Recorder {
    record: Option<Record>,
    lost: u64,
    is_failing: bool,
    notify: fn(Notice),
}

impl Recorder {
    /// It fails if the record can't be opened.
    pub(super) fn new(mut record: Option<Record>, notify: fn(Notice)) -> Result<Self, Failure> {
        if let Some(record) = &mut record {
            record.flush()?;
        }
        Ok(Self {
            record,
            lost: 0,
            is_failing: false,
            notify,
        })
    }

    /// Returns whether the record, if there is one, took the entry.
    pub(super) fn append(&mut self, entry: &Entry<'_>) -> bool {
        let Some(Err(failure)) = self.record.as_mut().map(|record| record.append(entry)) else {
            self.is_failing = false;
            return true;
        };
        if !self.is_failing {
            (self.notify)(Notice::Error(failure));
        }
        self.is_failing = true;
        self.lost += 1;
        false
    }

    /// Returns whether the record, if there is one, has every message.
    pub(super) fn close(&mut self) -> bool {
        if let Some(mut record) = self.record.take()
            && self.lost > 0
        {
            // If the gap can't be marked now, it waits for the next writer.
            let _ = record.flush();
            let lost = words::count(self.lost, "message");
            let failure = Failure::new(format!("{} lacks {lost}", record.path().display()));
            (self.notify)(Notice::Error(failure));
        }
        self.lost == 0
    }
}
