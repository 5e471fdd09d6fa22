//! Why a policy can't be built.

use std::ops::Range;

use atrx_source::Diagnostic;

/// A fault in a policy file, or in the settings given to a policy's constructor.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{}: {cause}; {advice}", self.place())]
#[non_exhaustive]
pub struct Error {
    /// The file's name, or the setting's if there is no file.
    pub name: String,
    /// The line, from 1. It is 0 if there is no file.
    pub line: usize,
    /// The column in characters, from 1. It is 0 if there is no file.
    pub column: usize,
    /// The bytes at fault in the file's text.
    pub span: Range<usize>,
    /// What is wrong.
    pub cause: String,
    /// What to do about it.
    pub advice: String,
    /// Which entry of the setting is at fault.
    pub(crate) entry: Option<usize>,
}

impl Error {
    /// `mark` is the length of the byte-order mark that the diagnostic's source has dropped.
    pub(crate) fn in_file(fault: Diagnostic, mark: usize) -> Self {
        let ((line, column), name) = (fault.position(), fault.source.name().into());
        let span = fault.span.start + mark..fault.span.end + mark;
        Self {
            name,
            line,
            column,
            span,
            cause: fault.message,
            advice: fault.help.unwrap_or_default(),
            entry: None,
        }
    }

    pub(crate) fn in_setting(
        name: &str,
        entry: Option<usize>,
        cause: String,
        advice: &str,
    ) -> Self {
        Self {
            name: name.into(),
            line: 0,
            column: 0,
            span: 0..0,
            cause,
            advice: advice.into(),
            entry,
        }
    }

    fn place(&self) -> String {
        match self.line {
            0 => self.name.clone(),
            line => format!("{}:{line}:{}", self.name, self.column),
        }
    }
}
