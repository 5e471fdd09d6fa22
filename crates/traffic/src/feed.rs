//! The serial stage: inputs to batches of records, one input after another.

use std::sync::Arc;

use atrx_source::Decoder;

use crate::Counts;
use crate::compressed::Unpacked;
use crate::event_fields::EventFields;
use crate::input::Input;
use crate::limits::{Limit, Limits};
use crate::problem::Cause;
use crate::sources::{Search, Sink};
use crate::split::{Record, Splitter};

/// Small enough to stay in cache from the read to the match, and to share a small file between threads.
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
    Skill(String),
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
    /// Gives its messages, or its skill document, to `sink`.
    pub fn read(self, sink: &mut impl Sink) -> BatchReport {
        let Self { work, limits, mut report, .. } = self;
        let counts = &mut report.counts;
        match work {
            Work::Skill(document) if document.trim().is_empty() => {}
            Work::Skill(document) => {
                counts.skills += 1;
                sink.skill(&document, None);
            }
            Work::Records(records) => {
                counts.records += records.len() as u64;
                for Record { line, text, resumed } in records {
                    if let Some(text) = text {
                        Search::record(&text, line, &resumed, limits, counts, sink);
                    } else {
                        counts.refused += 1;
                        sink.problem(line, Cause::Refused(Limit::Size(limits.bytes())));
                    }
                }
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
        Self { inputs, limits, log: None, chunk: vec![0; CHUNK_BYTES] }
    }
}

impl<'a, I: Iterator<Item = Input<'a>>> Iterator for Feed<'a, I> {
    type Item = Batch;

    fn next(&mut self) -> Option<Batch> {
        let mut reading = match self.log.take() {
            Some(reading) => reading,
            None => Reading::open(self.inputs.next()?, self.limits),
        };
        let mut counts = Counts::default();
        let work = match reading.is_skill {
            true => reading.skill(&mut self.chunk, self.limits, &mut counts),
            false => reading.records(&mut self.chunk, self.limits.passed_bytes(), &mut counts),
        };
        let (file, mut report) = (reading.file.clone(), BatchReport { counts, ending: None });
        if reading.reader.is_some() {
            self.log = Some(reading);
        } else {
            report.ending = Some(reading.ending);
        }
        Some(Batch { work, limits: self.limits, file, report })
    }
}

struct Reading<'a> {
    file: Arc<str>,
    is_skill: bool,
    /// `None` once the input has ended.
    reader: Option<Unpacked<'a>>,
    decoder: Decoder,
    event_fields: EventFields,
    splitter: Splitter,
    ending: Ending,
}

impl<'a> Reading<'a> {
    fn open(input: Input<'a>, limits: Limits) -> Self {
        let (file, is_skill, is_named) = (input.name.clone(), input.is_skill(), input.is_named);
        let (reader, cause) = input
            .open()
            .and_then(Unpacked::new)
            .map_or_else(|cause| (None, Some(cause)), |reader| (Some(reader), None));
        let (decoder, splitter) = (Decoder::default(), Splitter::new(limits));
        Self {
            file,
            is_skill,
            reader,
            decoder,
            event_fields: EventFields::default(),
            splitter,
            ending: Ending { is_named, cause },
        }
    }

    /// Decodes one more chunk into the splitter's buffer. An error ends the input, and what came before it stands.
    fn read(&mut self, chunk: &mut [u8], counts: &mut Counts) {
        let Some(reader) = &mut self.reader else { return };
        let length = reader.read(chunk).unwrap_or_else(|cause| {
            self.ending.cause = Some(cause);
            0
        });
        counts.bytes += length as u64;
        counts.bad_bytes += self.decoder.push(&chunk[..length], self.splitter.buffer());
        if length == 0 {
            self.reader = None;
        }
    }

    /// Returns as soon as there is a record, so that a live stream's findings don't wait for more input.
    /// Gives up on the input if `patience` bytes bring none.
    fn records(&mut self, chunk: &mut [u8], patience: u64, counts: &mut Counts) -> Work {
        loop {
            let appended = self.splitter.buffer().len();
            self.read(chunk, counts);
            if counts.bytes > patience {
                (self.reader, self.ending.cause) = (None, Some(Cause::Endless(patience)));
            }
            self.event_fields.blank(self.splitter.buffer(), appended, self.reader.is_none());
            let records = self.splitter.split(self.reader.is_none());
            if !records.is_empty() || self.reader.is_none() {
                return Work::Records(records);
            }
        }
    }

    fn skill(&mut self, chunk: &mut [u8], limits: Limits, counts: &mut Counts) -> Work {
        while self.reader.is_some() {
            self.read(chunk, counts);
            if self.splitter.buffer().len() > limits.bytes() {
                counts.refused += 1;
                (self.reader, self.ending.cause) = (None, Some(Cause::Refused(Limit::Size(limits.bytes()))));
                return Work::Records(Vec::new());
            }
        }
        Work::Skill(std::mem::take(self.splitter.buffer()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_endless_line_is_refused_and_given_up() {
        let limits = Limits { record_bytes: 100, ..Limits::default() };
        let mut reading = Reading::open(Input::reader("log", std::io::repeat(b'a')), limits);
        let Work::Records(records) = reading.records(&mut [0; 64], 1000, &mut Counts::default()) else {
            panic!("a log gives records");
        };
        assert_eq!(
            records.iter().map(|record| (record.line, &record.text)).collect::<Vec<_>>(),
            [(1, &None)]
        );
        assert_eq!(reading.ending.cause, Some(Cause::Endless(1000)));
    }
}
