//! The record over a whole run: it counts what is lost, and tells of each outage once.

use std::path::PathBuf;

use atrx_source::{Failure, words};

use crate::notice::Notice;
use crate::record::{Entry, Record};

pub(crate) struct Recorder {
    record: Option<Record>,
    lost: u64,
    is_failing: bool,
    notify: fn(Notice),
}

impl Recorder {
    /// With no `path`, it takes every entry and writes none.
    pub(crate) fn new(path: Option<PathBuf>, notify: fn(Notice)) -> Self {
        Self {
            record: path.map(Record::new),
            lost: 0,
            is_failing: false,
            notify,
        }
    }

    /// Makes the record now, and fails if it can't be written.
    pub(crate) fn open(&mut self) -> Result<(), Failure> {
        self.record.as_mut().map_or(Ok(()), Record::flush)
    }

    /// Returns whether the record, if there is one, took the entry.
    pub(crate) fn append(&mut self, entry: &Entry<'_>) -> bool {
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
    pub(crate) fn close(&mut self) -> bool {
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
