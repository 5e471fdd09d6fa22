//! Reads a here-document in which nothing expands, and whose end all shells agree on.

use super::reasons::{metacharacter, unparseable};
use super::words::{self, CONTINUATION, Cursor};
use crate::policy::Refusal;

/// A here-document whose text is still to be read.
pub(super) struct Heredoc {
    delimiter: String,
    strips_tabs: bool,
    is_in_substitution: bool,
}

impl Heredoc {
    /// Reads on from just past the `<<`, to the end of the delimiter.
    pub(super) fn open(cursor: &mut Cursor, is_in_substitution: bool) -> Result<Self, Refusal> {
        let strips_tabs = cursor.eat("-");
        // A backslash may join a `-` to the `<<` from the next line, which makes another operator.
        if cursor.rest.starts_with(CONTINUATION) {
            return Err(unparseable("a line break inside an operator"));
        }
        cursor.skip_spacing();
        let delimiter = words::read_known_word(cursor)?;
        if !delimiter.is_quoted || !is_plain(&delimiter.text) {
            let reason = "a here-document's text expands unless its delimiter is a quoted word; \
                write <<'EOF'";
            return Err(metacharacter(reason));
        }
        Ok(Self {
            delimiter: delimiter.text,
            strips_tabs,
            is_in_substitution,
        })
    }

    /// Reads the text, and skips the line that closes it.
    pub(super) fn read_text(&self, cursor: &mut Cursor) -> Result<String, Refusal> {
        // In a substitution, bash before 5.2 joins these lines, though the delimiter is quoted.
        if self.is_in_substitution && cursor.rest.starts_with(CONTINUATION) {
            return Err(unparseable(
                "a lone backslash at the start of a here-document",
            ));
        }
        let mut text = String::new();
        while !cursor.rest.is_empty() {
            let (mut line, rest) = cursor.rest.split_once('\n').unwrap_or((cursor.rest, ""));
            cursor.rest = rest;
            if self.strips_tabs {
                line = line.trim_start_matches('\t');
            }
            if line == self.delimiter {
                return Ok(text);
            }
            if self.may_end_at(line) {
                let fault = "a line that ends its here-document in some shells only; \
                    choose another delimiter, and give it a line of its own";
                return Err(unparseable(fault));
            }
            text.push_str(line);
            text.push('\n');
        }
        Err(unparseable("a here-document that is never closed"))
    }

    /// Whether some shell would end the text at `line`, which is not the delimiter.
    fn may_end_at(&self, line: &str) -> bool {
        // In a substitution, bash takes `EOF)` for the end of both, and also `EOFError (see 1)`.
        let ends_substitution =
            self.is_in_substitution && line.starts_with(&self.delimiter) && line.contains(')');
        // A terminal takes a carriage return for a line break, and a shell for Windows may drop it.
        ends_substitution || line.split('\r').any(|part| part == self.delimiter)
    }
}

fn is_plain(delimiter: &str) -> bool {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "_-. :+=@%/".contains(c);
    !delimiter.trim().is_empty() && delimiter.chars().all(is_plain)
}
