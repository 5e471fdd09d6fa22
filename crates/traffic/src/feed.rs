//! The serial stage: inputs to batches of records, one input after another.

use std::path::Path;
use std::sync::Arc;

use atrx_source::Decoder;

use crate::Counts;
use crate::compressed::Unpacked;
use crate::framing::Framing;
use crate::input::{Input, has_extension};
use crate::limits::Limits;
use crate::problem::Cause;
use crate::skill::Skill;
use crate::sources::Sink;
use crate::split::Record;

/// Small enough to stay in cache from the read to the match, and to share a small file between
/// threads.
const CHUNK_BYTES: usize = 64 << 10;

/// One thread's next piece of work. It never spans inputs.
pub struct Batch {
    work: Work,
    limits: Limits,
    /// The input's name.
    pub file: Arc<str>,
    report: BatchReport,
}

enum Work {
    Records(Vec<Record>),
    Skill(Skill),
}

/// What a batch read of its input.
#[derive(Default)]
pub struct BatchReport {
    /// What was read.
    pub counts: Counts,
    /// Present on an input's last batch.
    pub ending: Option<Ending>,
}

/// How an input ended.
pub struct Ending {
    /// The caller asked for this very input, so finding nothing in it is a problem.
    pub is_named: bool,
    /// What kept it from being read to its end.
    pub cause: Option<Cause>,
}

impl Batch {
    /// One line of a log, which is still being written.
    pub fn of_line(file: Arc<str>, line: u64, text: String, limits: Limits) -> Self {
        let record = Record {
            line,
            text: Some(text),
            resumed: Vec::new(),
            container: None,
        };
        Self {
            work: Work::Records(vec![record]),
            limits,
            file,
            report: BatchReport::default(),
        }
    }

    /// Gives its messages, or its skill document, to `sink`.
    pub fn read(self, sink: &mut impl Sink) -> BatchReport {
        let Self {
            work,
            limits,
            mut report,
            ..
        } = self;
        let counts = &mut report.counts;
        match work {
            Work::Skill(skill) => skill.read(limits, counts, sink),
            Work::Records(records) => {
                counts.records += records.len() as u64;
                records
                    .iter()
                    .for_each(|record| record.read(limits, counts, sink));
            }
        }
        report
    }
}

/// The batches of some inputs, in order.
pub struct Feed<'a, I> {
    inputs: I,
    limits: Limits,
    log: Option<Reading<'a>>,
    chunk: Vec<u8>,
}

impl<I> Feed<'_, I> {
    /// Opens each input only when its turn comes.
    pub fn new(inputs: I, limits: Limits) -> Self {
        Self {
            inputs,
            limits,
            log: None,
            chunk: vec![0; CHUNK_BYTES],
        }
    }
}

impl<'a, I: Iterator<Item = Input<'a>>> Iterator for Feed<'a, I> {
    type Item = Batch;

    fn next(&mut self) -> Option<Batch> {
        let (limits, mut counts) = (self.limits, Counts::default());
        let mut reading = match self.log.take() {
            Some(reading) => reading,
            None => {
                let input = self.inputs.next()?;
                if input.is_skill() {
                    let (file, is_named) = (input.name.clone(), input.is_named);
                    let (skill, cause) = Skill::open(input, limits, &mut counts);
                    let report = BatchReport {
                        counts,
                        ending: Some(Ending { is_named, cause }),
                    };
                    return Some(Batch {
                        work: Work::Skill(skill),
                        limits,
                        file,
                        report,
                    });
                }
                Reading::open(input, limits)
            }
        };
        let work =
            Work::Records(reading.records(&mut self.chunk, limits.passed_bytes(), &mut counts));
        let (file, mut report) = (
            reading.file.clone(),
            BatchReport {
                counts,
                ending: None,
            },
        );
        if reading.reader.is_some() {
            self.log = Some(reading);
        } else {
            report.ending = Some(reading.ending);
        }
        Some(Batch {
            work,
            limits,
            file,
            report,
        })
    }
}

struct Reading<'a> {
    file: Arc<str>,
    /// `None` once the input has ended.
    reader: Option<Unpacked<'a>>,
    decoder: Decoder,
    framing: Framing,
    ending: Ending,
}

impl<'a> Reading<'a> {
    fn open(input: Input<'a>, limits: Limits) -> Self {
        let (file, is_named) = (input.name.clone(), input.is_named);
        let (reader, cause) = input
            .open()
            .and_then(Unpacked::new)
            .map_or_else(|cause| (None, Some(cause)), |reader| (Some(reader), None));
        let framing = Framing::new(has_extension(Path::new(&*file), &["csv", "tsv"]), limits);
        Self {
            file,
            reader,
            decoder: Decoder::default(),
            framing,
            ending: Ending { is_named, cause },
        }
    }

    /// Returns as soon as there is a record, so that a live stream's findings don't wait for more
    /// input. Gives up on the input if `patience` bytes bring none. After an error, what came
    /// before it stands.
    fn records(&mut self, chunk: &mut [u8], patience: u64, counts: &mut Counts) -> Vec<Record> {
        let mut text = String::with_capacity(chunk.len());
        while let Some(reader) = &mut self.reader {
            let length = reader.read(chunk).unwrap_or_else(|cause| {
                self.ending.cause = Some(cause);
                0
            });
            text.clear();
            counts.bytes += length as u64;
            counts.bad_bytes += self.decoder.push(&chunk[..length], &mut text);
            if counts.bytes > patience {
                self.ending.cause = Some(Cause::Endless(patience));
            }
            self.reader
                .take_if(|_| length == 0 || self.ending.cause.is_some());
            let records = self.framing.push(&text, self.reader.is_none());
            if !records.is_empty() {
                return records;
            }
        }
        Vec::new()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_endless_line_is_refused_and_given_up() {
        let limits = Limits {
            record_bytes: 100,
            ..Limits::default()
        };
        let mut reading = Reading::open(Input::reader("log", std::io::repeat(b'a')), limits);
        let records = reading.records(&mut [0; 64], 10_000, &mut Counts::default());
        assert_eq!(
            records
                .iter()
                .map(|record| (record.line, &record.text))
                .collect::<Vec<_>>(),
            [(1, &None)]
        );
        assert_eq!(reading.ending.cause, Some(Cause::Endless(10_000)));
    }
}
