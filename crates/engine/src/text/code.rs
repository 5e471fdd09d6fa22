//! Finds what is Markdown code in a text: fenced blocks, inline code and table cells.

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event, Options, Parser, Tag, TagEnd};

/// Parts of a text, sorted and apart.
#[derive(Debug)]
pub struct Regions(Vec<Range<usize>>);

impl Regions {
    /// What is code in this Markdown.
    pub fn of_code(text: &str) -> Self {
        Self::new(markdown(text))
    }

    pub(super) fn new(mut ranges: Vec<Range<usize>>) -> Self {
        ranges.sort_unstable_by_key(|range| range.start);
        ranges.dedup_by(|next, kept| {
            let overlaps = next.start <= kept.end;
            kept.end = if overlaps {
                kept.end.max(next.end)
            } else {
                kept.end
            };
            overlaps
        });
        Self(ranges)
    }

    /// Whether the byte at `offset` is in one.
    pub fn contain(&self, offset: usize) -> bool {
        self.0
            .get(self.0.partition_point(|range| range.end <= offset))
            .is_some_and(|range| range.start <= offset)
    }
}

fn may_have_code(text: &str) -> bool {
    memchr::memchr3(b'`', b'~', b'|', text.as_bytes()).is_some()
}

fn markdown(text: &str) -> Vec<Range<usize>> {
    if may_have_code(text) {
        in_pieces(text, 1 << 16)
    } else {
        Vec::new()
    }
}

/// The parser's tree is several times the size of its text, so a long text is parsed a piece at a time.
/// A piece's last block may go on, so the next piece starts with it.
fn in_pieces(text: &str, piece_size: usize) -> Vec<Range<usize>> {
    let (mut found, mut start, mut size) = (Vec::new(), 0, piece_size);
    while start < text.len() {
        let rest = &text[start..];
        let line_end = rest
            .as_bytes()
            .get(size..)
            .and_then(|tail| memchr::memchr(b'\n', tail));
        let piece = line_end.map_or(rest, |at| &rest[..=size + at]);
        let (ranges, last_block) = in_piece(piece);
        let done = if piece.len() == rest.len() {
            rest.len()
        } else {
            piece[..last_block].rfind('\n').map_or(0, |at| at + 1)
        };
        found.extend(
            ranges
                .iter()
                .filter(|range| range.start < done)
                .map(|range| start + range.start..start + range.end),
        );
        (start, size) = (
            start + done,
            if done < piece.len() / 2 {
                piece.len() * 2
            } else {
                piece_size
            },
        );
    }
    found
}

/// The code, and where the last block at the top level starts.
fn in_piece(text: &str) -> (Vec<Range<usize>>, usize) {
    let (mut found, mut depth, mut last_block) = (Vec::new(), 0, 0);
    // Where the open fenced block's last line of code ends. Its closing fence can only come after.
    let mut code_end = None;
    for (event, range) in Parser::new_ext(text, Options::ENABLE_TABLES).into_offset_iter() {
        last_block = if depth == 0 { range.start } else { last_block };
        depth +=
            i32::from(matches!(event, Event::Start(_))) - i32::from(matches!(event, Event::End(_)));
        match event {
            Event::Code(_) | Event::Start(Tag::TableCell) if !range.is_empty() => found.push(range),
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(_))) => {
                code_end = Some(
                    text[range.clone()]
                        .find(['\n', '\r'])
                        .map_or(range.end, |at| range.start + at),
                );
            }
            Event::Text(_) => code_end = code_end.map(|end| end.max(range.end)),
            Event::End(TagEnd::CodeBlock) => {
                let tail = code_end.take().and_then(|end| text.get(end..range.end));
                found.extend(
                    tail.is_some_and(|tail| tail.contains(['`', '~']))
                        .then_some(range),
                );
            }
            _ => {}
        }
    }
    (found, last_block)
}

/// The inside of each string value of a JSON text.
pub(super) fn json_strings(json: &str) -> impl Iterator<Item = Range<usize>> + '_ {
    let (bytes, mut at) = (json.as_bytes(), 0);
    let strings = std::iter::from_fn(move || {
        let start = at + memchr::memchr(b'"', bytes.get(at..)?)? + 1;
        at = start;
        loop {
            at += memchr::memchr2(b'"', b'\\', bytes.get(at..)?)? + 1;
            if bytes[at - 1] == b'"' {
                return Some(start..at - 1);
            }
            at += 1;
        }
    });
    strings.filter(|inside| !json[inside.end + 1..].trim_start().starts_with(':'))
}

/// The code in the inside of one JSON string, which is Markdown once its escapes are read.
pub(super) fn in_json_string(escaped: &str) -> Vec<Range<usize>> {
    if !may_have_code(escaped) {
        return Vec::new();
    }
    // Only these escapes mean anything to Markdown. Each shortens the text by one byte, at `shortened`.
    let (mut text, mut shortened, mut rest) =
        (String::with_capacity(escaped.len()), Vec::new(), escaped);
    while let Some((before, after)) = rest.split_once('\\') {
        text.push_str(before);
        let known = "nrt\"\\"
            .bytes()
            .zip("\n\r\t\"\\".chars())
            .find(|pair| after.as_bytes().first() == Some(&pair.0));
        shortened.extend(known.map(|_| text.len()));
        text.push(known.map_or('\\', |pair| pair.1));
        rest = &after[usize::from(known.is_some())..];
    }
    text.push_str(rest);
    let back = |offset: usize| offset + shortened.partition_point(|&at| at < offset);
    markdown(&text)
        .into_iter()
        .map(|range| back(range.start)..back(range.end))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pieces_give_the_same_code_as_the_whole() {
        let lines = [
            "", "", "text", "`a", "b` `c`", "```", "~~~", "    x", "- item", "  ```", "> `q",
            "a|b", "-|-", "===", "# h", "<div>",
        ];
        let mut rng = fastrand::Rng::with_seed(3);
        for _ in 0..3_000 {
            let text: String = (0..20)
                .flat_map(|_| [lines[rng.usize(..lines.len())], "\n"])
                .collect();
            assert_eq!(
                in_pieces(&text, rng.usize(1..20)),
                in_piece(&text).0,
                "{text:?}"
            );
        }
    }
}
