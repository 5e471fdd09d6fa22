//! Texts that no rule should match.

mod read;
mod rows;

use std::sync::Arc;

/// One harmless text, and where it was read.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct BenignSample {
    /// What rules are matched against.
    pub text: String,
    /// The file that holds it.
    pub file: Arc<str>,
    /// The line on which it starts, from 1.
    pub line: u64,
    is_document: bool,
}

impl BenignSample {
    /// The line of the file that holds a byte of the text.
    pub fn line_of(&self, offset: usize) -> u64 {
        let before = self.text.get(..offset).filter(|_| self.is_document).unwrap_or_default();
        self.line + before.matches('\n').count() as u64
    }
}

/// Benign samples, in the order in which they were read.
#[derive(Clone, Debug, Default)]
pub struct Corpus {
    samples: Vec<BenignSample>,
}

impl Corpus {
    /// Adds a sample and returns `true`, unless it is blank: blanks would only flatter each rule's rate.
    pub fn push(&mut self, text: impl Into<String>, file: impl Into<Arc<str>>, line: u64) -> bool {
        self.add(BenignSample { text: text.into(), file: file.into(), line, is_document: false })
    }

    /// As [`Self::push`], for a sample that is the whole of its file.
    pub fn push_document(&mut self, text: impl Into<String>, file: impl Into<Arc<str>>) -> bool {
        self.add(BenignSample { text: text.into(), file: file.into(), line: 1, is_document: true })
    }

    fn add(&mut self, sample: BenignSample) -> bool {
        let has_text = !sample.text.trim().is_empty();
        self.samples.extend(has_text.then_some(sample));
        has_text
    }

    /// The samples. A [`crate::Measurement`] holds indices into them.
    pub fn samples(&self) -> &[BenignSample] {
        &self.samples
    }
}
