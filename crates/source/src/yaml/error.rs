//! Why a text is not valid YAML, and how to fix it.

use std::ops::Range;

use granit_parser::{ErrorKind, ScanError};

/// The first fault in a document.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    /// What is wrong.
    pub message: String,
    /// The bytes of the text that it is about.
    pub span: Range<usize>,
    /// What to do about it.
    pub help: &'static str,
}

impl Error {
    pub(super) fn new(message: impl Into<String>, span: Range<usize>, help: &'static str) -> Self {
        Self {
            message: message.into(),
            span,
            help,
        }
    }

    /// The error for a fault that the parser found in `text`.
    pub(super) fn of_syntax(error: &ScanError, text: &str) -> Self {
        let marker = error.marker();
        let at = marker.byte_offset().unwrap_or_else(|| {
            text.char_indices()
                .nth(marker.index())
                .map_or(text.len(), |(offset, _)| offset)
        });
        let before = &text[..text.floor_char_boundary(at)];
        let line_before = before.rsplit('\n').next().unwrap_or_default();
        Self::new(error.info(), at..at + 1, help(error.kind(), line_before))
    }
}

/// `line_before` is the fault's line, up to the fault.
fn help(kind: &ErrorKind, line_before: &str) -> &'static str {
    match kind {
        ErrorKind::UnknownQuotedScalarEscape
        | ErrorKind::InvalidQuotedScalarHexEscape
        | ErrorKind::InvalidLowSurrogateHexEscape
        | ErrorKind::InvalidLowSurrogate
        | ErrorKind::MissingLowSurrogate
        | ErrorKind::UnpairedLowSurrogate
        | ErrorKind::InvalidUnicodeEscape => {
            "in double quotes a backslash starts an escape, so put a pattern in single quotes"
        }
        ErrorKind::InvalidTrailingSingleQuotedScalar => "inside single quotes, write `'` twice",
        ErrorKind::InvalidTrailingDoubleQuotedScalar => {
            "put a text that holds `\"` in single quotes"
        }
        ErrorKind::UnclosedQuotedScalar
        | ErrorKind::DocumentIndicatorInQuotedScalar
        | ErrorKind::InvalidQuotedScalarIndent => {
            "close the quote, or indent the further lines of its text"
        }
        ErrorKind::TabNotAllowed
        | ErrorKind::TabInBlockIndentation
        | ErrorKind::TabAtBlockScalarStart
        | ErrorKind::TabInIndentation
        | ErrorKind::TabInPlainScalar => "indent with spaces, and not with tabs",
        ErrorKind::UnclosedFlowCollection { .. }
        | ErrorKind::MisplacedFlowCollectionEnd
        | ErrorKind::MismatchedFlowCollectionEnd { .. }
        | ErrorKind::ExpectedFlowMappingSeparator
        | ErrorKind::ExpectedFlowSequenceSeparator
        | ErrorKind::UnexpectedEofFlowSequence
        | ErrorKind::UnexpectedEofFlowMapping
        | ErrorKind::UnexpectedEofImplicitFlowMapping => {
            "check the brackets and the commas between them, or quote a text that holds those"
        }
        ErrorKind::UnknownAnchor => {
            "put the anchor before its alias, or quote a text that starts with `*`"
        }
        ErrorKind::RecursionLimitExceeded => NEST_LESS,
        ErrorKind::BomInsideDocument => REMOVE_CHARACTER,
        ErrorKind::UnexpectedCharacter { character } if !character.is_ascii_graphic() => {
            REMOVE_CHARACTER
        }
        ErrorKind::UnexpectedCharacter { .. } => QUOTE,
        // Any other fault is in a value if it follows a key, and else in the layout.
        _ if line_before.contains(": ") => QUOTE,
        _ => "check the indentation, and that each key has `: ` after it",
    }
}

pub(super) const NEST_LESS: &str = "nest the values less deeply";
const QUOTE: &str = "put a pattern, or any text with punctuation, in single quotes";
const REMOVE_CHARACTER: &str = "remove that character";
