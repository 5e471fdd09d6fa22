//! Texts that no rule should match.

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
}

/// Benign samples, in the order in which they were read.
#[derive(Clone, Debug, Default)]
pub struct Corpus {
    samples: Vec<BenignSample>,
}

impl Corpus {
    /// Adds a sample and returns `true`, unless it is blank: blanks would only flatter each rule's rate.
    pub fn push(&mut self, text: impl Into<String>, file: impl Into<Arc<str>>, line: u64) -> bool {
        let text = text.into();
        let has_text = !text.trim().is_empty();
        if has_text {
            self.samples.push(BenignSample { text, file: file.into(), line });
        }
        has_text
    }

    /// The samples. A [`crate::Measurement`] holds indices into them.
    pub fn samples(&self) -> &[BenignSample] {
        &self.samples
    }
}
