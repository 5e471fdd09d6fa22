//! What the reference takes for code, which it finds line by line and not by Markdown's rules.

use std::ops::Range;

use atrx_pattern::syntax::CharSet;

use super::code::Regions;

pub(super) fn regions(text: &str) -> Regions {
    let mut found = fenced_blocks(text);
    let blocks = Regions::new(found.clone());
    for (start, line) in lines(text, &['\n']) {
        found.extend(delimited(line, start, '`').filter(|span| !blocks.contain(span.start)));
    }
    for (start, row) in
        lines(text, &['\n', '\r', '\u{2028}', '\u{2029}']).filter(|line| line.1.starts_with('|'))
    {
        found.extend(delimited(row, start, '"'));
    }
    Regions::new(found)
}

/// Each line, with its end, and its offset.
fn lines<'a>(text: &'a str, ends: &'a [char]) -> impl Iterator<Item = (usize, &'a str)> {
    text.split_inclusive(ends).scan(0, |next, line| {
        Some((std::mem::replace(next, *next + line.len()), line))
    })
}

fn fenced_blocks(text: &str) -> Vec<Range<usize>> {
    let is_fence = |line: &str| {
        line.trim_start_matches(|c: char| CharSet::SPACE.contains(c.into()))
            .starts_with("```")
    };
    let fences: Vec<_> = lines(text, &['\n'])
        .filter(|line| is_fence(line.1))
        .collect();
    let block = |pair: &[(usize, &str)]| match pair {
        [(start, _), (last, line)] if line.ends_with('\n') => *start..last + line.len(),
        [(start, _), _] => *start..text.len() + 1,
        _ => pair[0].0..text.len(),
    };
    fences.chunks(2).map(block).collect()
}

/// The stretches of `line` between two marks with something in between, from left to right.
fn delimited(line: &str, offset: usize, mark: char) -> impl Iterator<Item = Range<usize>> + '_ {
    let mut open = None;
    line.match_indices(mark)
        .filter_map(move |(at, _)| match open.replace(at) {
            Some(start) if at > start + 1 => open.take().map(|_| offset + start..offset + at + 1),
            _ => None,
        })
}
