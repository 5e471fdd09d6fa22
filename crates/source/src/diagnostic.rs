//! Errors and warnings, each of which says what is wrong, where, and what to do about it.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use crate::file::SourceFile;

/// How much a diagnostic matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Level {
    /// The file can be used, but may not do what was meant.
    Warning,
    /// The file must be corrected.
    Error,
}

/// A problem at a place in a file.
#[derive(Clone, Debug)]
pub struct Diagnostic {
    /// The kind of problem, such as `invalid-pattern`.
    pub code: &'static str,
    /// How much it matters.
    pub level: Level,
    /// What is wrong.
    pub message: String,
    /// What to do about it.
    pub help: Option<String>,
    /// The file. Its text is empty if it could not be read.
    pub source: Arc<SourceFile>,
    /// The bytes of the file's text that are at fault.
    pub span: Range<usize>,
}

impl Diagnostic {
    /// An error with no advice yet.
    pub fn error(
        code: &'static str,
        source: &Arc<SourceFile>,
        span: Range<usize>,
        message: impl Into<String>,
    ) -> Self {
        let text = source.text();
        let start = text.floor_char_boundary(span.start);
        let end = text.ceil_char_boundary(span.end.max(span.start));
        Self {
            code,
            level: Level::Error,
            message: message.into(),
            help: None,
            source: source.clone(),
            span: start..end,
        }
    }

    /// A warning with no advice yet.
    pub fn warning(
        code: &'static str,
        source: &Arc<SourceFile>,
        span: Range<usize>,
        message: impl Into<String>,
    ) -> Self {
        Self {
            level: Level::Warning,
            ..Self::error(code, source, span, message)
        }
    }

    /// Adds advice.
    #[must_use]
    pub fn with_help(self, help: impl Into<String>) -> Self {
        Self {
            help: Some(help.into()),
            ..self
        }
    }

    /// The line and column at which the span starts, from 1.
    pub fn position(&self) -> (usize, usize) {
        self.source.position(self.span.start)
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (line, column) = self.position();
        write!(
            f,
            "{}:{line}:{column}: {}",
            self.source.name(),
            self.message
        )
    }
}

/// An error that has no span to point at, such as a missing file.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{message}")]
pub struct Failure {
    /// What went wrong.
    pub message: String,
    /// What to do about it.
    pub advice: Option<String>,
}

impl Failure {
    /// A failure with no advice yet.
    pub fn new(message: impl Into<String>) -> Self {
        Self {
            message: message.into(),
            advice: None,
        }
    }

    /// Adds advice, in place of any that it had.
    #[must_use]
    pub fn with_advice(self, advice: impl Into<String>) -> Self {
        Self {
            advice: Some(advice.into()),
            ..self
        }
    }
}
