//! The text of a file, and positions in it.

use std::borrow::Cow;
use std::fmt;
use std::ops::Range;
use std::panic::UnwindSafe;
use std::sync::{LazyLock, OnceLock};

use serde::{Deserialize, Serialize};

/// The text of a file, with its name.
pub struct SourceFile {
    name: String,
    text: LazyLock<Cow<'static, str>, GetText>,
    line_starts: OnceLock<Vec<usize>>,
}

type GetText = Box<dyn FnOnce() -> Cow<'static, str> + Send + UnwindSafe>;

impl Default for SourceFile {
    fn default() -> Self {
        Self::lazy(String::new(), Cow::default)
    }
}

impl fmt::Debug for SourceFile {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("SourceFile").field(&self.name).finish()
    }
}

impl SourceFile {
    /// `name` is shown in diagnostics, and is usually a path.
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Self {
        let mut text = text.into();
        if text.starts_with('\u{FEFF}') {
            text.remove(0);
        }
        Self::lazy(name.into(), || text.into())
    }

    /// As [`Self::new`], for a text that is part of the program and so need not be copied.
    pub fn embedded(name: &str, text: &'static str) -> Self {
        let text = text.strip_prefix('\u{FEFF}').unwrap_or(text);
        Self::lazy(name.into(), || text.into())
    }

    /// A file whose text is got only if it is read. That text must have no byte-order mark.
    pub fn lazy(
        name: String,
        get_text: impl FnOnce() -> Cow<'static, str> + Send + UnwindSafe + 'static,
    ) -> Self {
        Self {
            name,
            text: LazyLock::new(Box::new(get_text)),
            line_starts: OnceLock::new(),
        }
    }

    /// The name that it was given.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The text, without a byte-order mark.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The line and the column, in characters, of a byte offset. Both count from 1.
    pub fn position(&self, offset: usize) -> (usize, usize) {
        let starts = self.line_starts.get_or_init(|| line_starts(&self.text));
        let offset = self.text.floor_char_boundary(offset);
        let line = starts.partition_point(|&start| start <= offset);
        (
            line,
            self.text[starts[line - 1]..offset].chars().count() + 1,
        )
    }
}

/// A line ends at LF, at CRLF or at a bare CR, as in YAML.
fn line_starts(text: &str) -> Vec<usize> {
    let bytes = text.as_bytes();
    let mut starts = vec![0];
    for at in memchr::memchr2_iter(b'\n', b'\r', bytes) {
        if !bytes[at..].starts_with(b"\r\n") {
            starts.push(at + 1);
        }
    }
    starts
}

/// A value that was read from a file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Spanned<T> {
    /// The value.
    pub value: T,
    /// The bytes in which it is written.
    pub span: Range<usize>,
}

/// The first line of `span`, which is enough to point at a long value.
pub fn first_line(source: &SourceFile, span: &Range<usize>) -> Range<usize> {
    let text = source.text.get(span.clone()).unwrap_or_default();
    span.start..span.start + text.lines().next().map_or(0, str::len)
}
