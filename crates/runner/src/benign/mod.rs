//! Texts and logs that no rule should match.

mod read;
mod rows;

use std::ops::Range;
use std::sync::Arc;

/// One harmless text, and where it was read.
#[derive(Clone, Debug)]
pub struct BenignSample {
    /// What rules are matched against. A message of a log is scanned with its log, and this is only
    /// its strings.
    pub text: String,
    /// The file that holds it.
    pub file: Arc<str>,
    /// The line on which it starts, from 1.
    pub line: u64,
    pub(crate) kind: SampleKind,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum SampleKind {
    /// The `text` of a JSON object.
    Row,
    /// A whole file.
    Document,
    /// A message of a log.
    Message,
}

/// A whole log, since what a scan makes of a message depends on those before it.
#[derive(Clone, Debug)]
pub(crate) struct BenignLog {
    pub(crate) file: Arc<str>,
    pub(crate) text: String,
    /// Its messages, of which there is at least one, in the order in which a scan numbers them.
    pub(crate) samples: Range<usize>,
}

impl BenignSample {
    /// The line of the file that holds a byte of the text.
    pub fn line_of(&self, offset: usize) -> u64 {
        if self.kind != SampleKind::Document {
            return self.line;
        }
        let before = self.text.get(..offset).unwrap_or_default();
        self.line + before.matches('\n').count() as u64
    }
}

/// Benign samples, in the order in which they were read.
#[derive(Clone, Debug, Default)]
pub struct Corpus {
    samples: Vec<BenignSample>,
    pub(crate) logs: Vec<BenignLog>,
}

impl Corpus {
    /// Adds a sample and returns `true`, unless it is blank: blanks would only flatter each rule's
    /// rate.
    pub fn push(&mut self, text: impl Into<String>, file: impl Into<Arc<str>>, line: u64) -> bool {
        self.add(BenignSample {
            text: text.into(),
            file: file.into(),
            line,
            kind: SampleKind::Row,
        })
    }

    /// As [`Self::push`], for a sample that is the whole of its file.
    pub fn push_document(&mut self, text: impl Into<String>, file: impl Into<Arc<str>>) -> bool {
        self.add(BenignSample {
            text: text.into(),
            file: file.into(),
            line: 1,
            kind: SampleKind::Document,
        })
    }

    /// Every message counts, even with no text: a rule may fire on a tool's name.
    fn push_log(&mut self, text: &str, file: &Arc<str>, messages: Vec<(u64, String)>) {
        let samples = self.samples.len()..self.samples.len() + messages.len();
        for (line, text) in messages {
            self.samples.push(BenignSample {
                text,
                file: file.clone(),
                line,
                kind: SampleKind::Message,
            });
        }
        self.logs.push(BenignLog {
            file: file.clone(),
            text: text.into(),
            samples,
        });
    }

    fn add(&mut self, sample: BenignSample) -> bool {
        if sample.text.trim().is_empty() {
            return false;
        }
        self.samples.push(sample);
        true
    }

    /// The samples. A [`crate::Measurement`] holds indices into them.
    pub fn samples(&self) -> &[BenignSample] {
        &self.samples
    }
}
