//! What the reference engine takes for code, which it finds line by line and not by Markdown's
//! rules.

use std::ops::Range;

use atrx_pattern::syntax::CharSet;

use super::code::CodeRegions;

pub(super) fn regions(text: &str) -> CodeRegions {
    let mut found = fenced_blocks(text);
    let blocks = CodeRegions::new(found.clone());
    for (start, line) in lines(text, &['\n']) {
        found.extend(delimited(line, start, '`').filter(|span| !blocks.contains(span.start)));
    }
    // Quoted text in a table's row counts too. Rows end wherever ECMAScript ends a line.
    for (start, line) in lines(text, &['\n', '\r', '\u{2028}', '\u{2029}']) {
        if line.starts_with('|') {
            found.extend(delimited(line, start, '"'));
        }
    }
    CodeRegions::new(found)
}

/// The offset and text of each line, with its ending.
fn lines<'a>(text: &'a str, endings: &'a [char]) -> impl Iterator<Item = (usize, &'a str)> {
    let mut next_start = 0;
    text.split_inclusive(endings).map(move |line| {
        let start = next_start;
        next_start += line.len();
        (start, line)
    })
}

fn fenced_blocks(text: &str) -> Vec<Range<usize>> {
    let mut blocks = Vec::new();
    let mut open = None;
    for (start, line) in lines(text, &['\n']) {
        let unindented = line.trim_start_matches(|c: char| CharSet::SPACE.contains(c.into()));
        if !unindented.starts_with("```") {
            continue;
        }
        match open.take() {
            None => open = Some(start),
            Some(block_start) if line.ends_with('\n') => {
                blocks.push(block_start..start + line.len())
            }
            // The reference engine counts a line ending even after the last line.
            Some(block_start) => blocks.push(block_start..text.len() + 1),
        }
    }
    if let Some(block_start) = open {
        blocks.push(block_start..text.len());
    }
    blocks
}

/// The stretches of `line` between two marks with something in between, from left to right.
fn delimited(line: &str, offset: usize, mark: char) -> impl Iterator<Item = Range<usize>> + '_ {
    let mut open = None;
    line.match_indices(mark)
        .filter_map(move |(at, _)| match open {
            Some(start) if at > start + 1 => {
                open = None;
                Some(offset + start..offset + at + 1)
            }
            _ => {
                open = Some(at);
                None
            }
        })
}
