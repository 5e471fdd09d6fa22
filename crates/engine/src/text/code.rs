//! Finds what is Markdown code in a text: fenced blocks, inline code and table cells.

use std::ops::Range;

use pulldown_cmark::{CodeBlockKind, Event as Markdown, Parser, Tag, TagEnd};

const PIECE_BYTES: usize = 1 << 16;

/// Ranges of a text, which are sorted and don't overlap.
#[derive(Debug)]
pub struct CodeRegions(Vec<Range<usize>>);

impl CodeRegions {
    /// The code in a Markdown text.
    pub fn of_code(text: &str) -> Self {
        Self::new(in_markdown(text))
    }

    pub(super) fn new(mut ranges: Vec<Range<usize>>) -> Self {
        ranges.sort_unstable_by_key(|range| range.start);
        ranges.dedup_by(|next, kept| {
            let overlaps = next.start <= kept.end;
            if overlaps {
                kept.end = kept.end.max(next.end);
            }
            overlaps
        });
        Self(ranges)
    }

    /// Whether the byte at `offset` is in one of the ranges.
    pub fn contains(&self, offset: usize) -> bool {
        let index = self.0.partition_point(|range| range.end <= offset);
        self.0.get(index).is_some_and(|range| range.start <= offset)
    }
}

fn may_have_code(text: &str) -> bool {
    memchr::memchr3(b'`', b'~', b'|', text.as_bytes()).is_some()
}

fn in_markdown(text: &str) -> Vec<Range<usize>> {
    if may_have_code(text) {
        in_pieces(text, PIECE_BYTES)
    } else {
        Vec::new()
    }
}

/// The parser's tree is several times the size of its text, so a long text is parsed a piece at a
/// time. A piece's last block may go on, so the next piece starts with it.
fn in_pieces(text: &str, piece_size: usize) -> Vec<Range<usize>> {
    let mut found = Vec::new();
    let mut start = 0;
    let mut size = piece_size;
    while start < text.len() {
        let rest = &text[start..];
        let piece = whole_lines(rest, size);
        let (ranges, last_block) = in_piece(piece);
        let finished = if piece.len() == rest.len() {
            rest.len()
        } else {
            piece[..last_block].rfind('\n').map_or(0, |at| at + 1)
        };
        for range in ranges {
            if range.start < finished {
                found.push(start + range.start..start + range.end);
            }
        }
        start += finished;
        // Doubling keeps the time linear when one block is longer than a piece.
        size = if finished < piece.len() / 2 {
            piece.len() * 2
        } else {
            piece_size
        };
    }
    found
}

/// The first `size` bytes of `text`, and the rest of the line that they end in.
fn whole_lines(text: &str, size: usize) -> &str {
    let tail = text.as_bytes().get(size..).unwrap_or_default();
    match memchr::memchr(b'\n', tail) {
        Some(at) => &text[..=size + at],
        None => text,
    }
}

/// The code, and where the last block at the top level starts.
fn in_piece(text: &str) -> (Vec<Range<usize>>, usize) {
    let mut found = Vec::new();
    let mut depth = 0;
    let mut last_block = 0;
    // This is where the open fenced block's last line of code ends. Its closing fence can only come
    // after.
    let mut code_end = None;
    let parser = Parser::new_ext(text, pulldown_cmark::Options::ENABLE_TABLES);
    for (item, range) in parser.into_offset_iter() {
        if depth == 0 {
            last_block = range.start;
        }
        match item {
            Markdown::Start(_) => depth += 1,
            Markdown::End(_) => depth -= 1,
            _ => {}
        }
        match item {
            Markdown::Code(_) | Markdown::Start(Tag::TableCell) if !range.is_empty() => {
                found.push(range);
            }
            Markdown::Start(Tag::CodeBlock(CodeBlockKind::Fenced(_))) => {
                let fence_line = text[range.clone()].find(['\n', '\r']);
                code_end = Some(range.start + fence_line.unwrap_or(range.len()));
            }
            Markdown::Text(_) => code_end = code_end.map(|end| end.max(range.end)),
            Markdown::End(TagEnd::CodeBlock) => {
                // A block that is never closed is not code, or one fence would hide the rest of a
                // text.
                let tail = code_end.take().and_then(|end| text.get(end..range.end));
                if tail.is_some_and(|tail| tail.contains(['`', '~'])) {
                    found.push(range);
                }
            }
            _ => {}
        }
    }
    (found, last_block)
}

/// The inside of each string value of a JSON text.
pub(super) fn json_strings(json: &str) -> impl Iterator<Item = Range<usize>> + '_ {
    let mut at = 0;
    std::iter::from_fn(move || {
        loop {
            let inside = next_json_string(json.as_bytes(), at)?;
            at = inside.end + 1;
            let is_key = json[at..].trim_start().starts_with(':');
            if !is_key {
                return Some(inside);
            }
        }
    })
}

/// The inside of the first string that opens at or after `from`.
fn next_json_string(json: &[u8], from: usize) -> Option<Range<usize>> {
    let start = from + memchr::memchr(b'"', json.get(from..)?)? + 1;
    let mut at = start;
    loop {
        at += memchr::memchr2(b'"', b'\\', json.get(at..)?)?;
        if json[at] == b'"' {
            return Some(start..at);
        }
        // A backslash escapes the byte after it.
        at += 2;
    }
}

/// The code in the inside of one JSON string, which is Markdown once its escapes are read.
pub(super) fn in_json_string(escaped: &str) -> Vec<Range<usize>> {
    if !may_have_code(escaped) {
        return Vec::new();
    }
    let mut text = String::with_capacity(escaped.len());
    // Reading an escape shortens the text by one byte. These are the offsets at which that
    // happened.
    let mut shortened_at = Vec::new();
    let mut rest = escaped;
    while let Some((before, after)) = rest.split_once('\\') {
        text.push_str(before);
        if let Some(c) = after.bytes().next().and_then(unescape) {
            shortened_at.push(text.len());
            text.push(c);
            rest = &after[1..];
        } else {
            text.push('\\');
            rest = after;
        }
    }
    text.push_str(rest);

    let to_escaped = |offset: usize| offset + shortened_at.partition_point(|&at| at < offset);
    let mut ranges = in_markdown(&text);
    for range in &mut ranges {
        *range = to_escaped(range.start)..to_escaped(range.end);
    }
    ranges
}

/// Reads the byte after a backslash. Only these escapes mean anything to Markdown.
fn unescape(byte: u8) -> Option<char> {
    match byte {
        b'n' => Some('\n'),
        b'r' => Some('\r'),
        b't' => Some('\t'),
        b'"' => Some('"'),
        b'\\' => Some('\\'),
        _ => None,
    }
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
            let mut text = String::new();
            for _ in 0..20 {
                text.push_str(lines[rng.usize(..lines.len())]);
                text.push('\n');
            }
            let (whole, _) = in_piece(&text);
            assert_eq!(in_pieces(&text, rng.usize(1..20)), whole, "{text:?}");
        }
    }
}
