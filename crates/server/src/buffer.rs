//! An editor's text, and the way between its positions and the byte offsets of a rule's spans.

use std::ops::Range;

use lsp_types::Position;

const BYTE_ORDER_MARK: char = '\u{FEFF}';

/// The text of an open file.
pub(crate) struct Buffer {
    /// Spans count from after a byte-order mark, so this is without it.
    text: String,
    /// An editor that sends the mark counts it as a column of the first line.
    has_mark: bool,
    /// The bytes of each line, without its ending.
    lines: Vec<Range<usize>>,
}

impl Buffer {
    pub(crate) fn new(mut text: String) -> Self {
        let has_mark = text.starts_with(BYTE_ORDER_MARK);
        if has_mark {
            text.remove(0);
        }
        Self {
            lines: lines_of(&text),
            text,
            has_mark,
        }
    }

    pub(crate) fn text(&self) -> &str {
        &self.text
    }

    /// The text of each line, from the one that holds `offset` back to the first. That one is cut
    /// at `offset`.
    pub(crate) fn lines_before(&self, offset: usize) -> impl Iterator<Item = &str> {
        let lines = self.lines[..=self.line_at(offset)].iter().rev();
        lines.map(move |line| &self.text[line.start..line.end.min(offset)])
    }

    /// A position past the end of its line, or of the text, stands for that end.
    pub(crate) fn offset(&self, position: Position) -> usize {
        let Some(line) = self.lines.get(position.line as usize) else {
            return self.text.len();
        };
        let mut column = self.first_column(position.line as usize);
        for (at, character) in self.text[line.clone()].char_indices() {
            column += character.len_utf16();
            if column > position.character as usize {
                return line.start + at;
            }
        }
        line.end
    }

    pub(crate) fn range(&self, span: &Range<usize>) -> lsp_types::Range {
        lsp_types::Range::new(self.position(span.start), self.position(span.end))
    }

    fn position(&self, offset: usize) -> Position {
        let number = self.line_at(offset);
        let line = &self.lines[number];
        let end = self.text.floor_char_boundary(offset.min(line.end));
        let column = self.first_column(number) + self.text[line.start..end].encode_utf16().count();
        Position::new(number as u32, column as u32)
    }

    fn line_at(&self, offset: usize) -> usize {
        self.lines.partition_point(|line| line.start <= offset) - 1
    }

    fn first_column(&self, line: usize) -> usize {
        usize::from(line == 0 && self.has_mark)
    }
}

/// A line ends at LF, at CRLF or at a bare CR, in the protocol as in YAML.
fn lines_of(text: &str) -> Vec<Range<usize>> {
    let mut lines = Vec::new();
    let mut start = 0;
    while let Some(length) = text[start..].find(['\n', '\r']) {
        let end = start + length;
        lines.push(start..end);
        start = end
            + if text[end..].starts_with("\r\n") {
                2
            } else {
                1
            };
    }
    lines.push(start..text.len());
    lines
}

#[cfg(test)]
mod tests {
    use super::*;

    const TEXT: &str = "\u{FEFF}a🦭b\r\né🦭c\rd\n";

    #[test]
    fn columns_count_utf16_units_and_the_mark() {
        let buffer = Buffer::new(TEXT.into());
        for (letter, line, column) in [('a', 0, 1), ('b', 0, 4), ('c', 1, 3), ('d', 2, 0)] {
            let offset = buffer.text().find(letter).unwrap();
            assert_eq!(buffer.position(offset), Position::new(line, column));
            assert_eq!(buffer.offset(Position::new(line, column)), offset);
        }
    }

    #[test]
    fn a_place_that_is_not_in_the_text_moves_to_one_that_is() {
        let buffer = Buffer::new(TEXT.into());
        let offset = |line, column| buffer.offset(Position::new(line, column));
        assert_eq!([offset(0, 0), offset(0, 3), offset(0, 99)], [0, 1, 6]);
        assert_eq!(offset(99, 0), buffer.text().len());
        assert_eq!(buffer.position(7), Position::new(0, 5));
        assert_eq!(buffer.position(999), Position::new(3, 0));
    }
}
