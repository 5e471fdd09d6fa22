//! Checks both of our paths against `regress`, an ECMAScript engine that shares no code with them.
//!
//! The fuzz targets include this module by its path, so it uses nothing else of the tests.

mod cost;
mod faults;

use std::iter::successors;
use std::ops::Range;

use atrx_pattern::syntax::{Tree, parse};
use atrx_pattern::{Flags, Matches, OutOfBudget, Pattern, Text};
use regress::Regex;
use regress::backends::{self, PikeVMExecutor};

/// A span takes time linear in the text, so of more matches than this an even sample is compared.
const MAX_SPANS: usize = 32;

pub type Search<'a> = Result<Option<Matches<'a>>, OutOfBudget>;

pub struct Oracle<'a> {
    pattern: &'a Pattern,
    tree: Tree,
    /// `None` for a pattern that regress would misread.
    regress: Option<Regex>,
    backtracks_wrongly: bool,
}

impl<'a> Oracle<'a> {
    pub fn new(pattern: &'a Pattern) -> Self {
        let source = pattern.source();
        let flags = pattern.flags();
        let tree = parse(source, flags).unwrap();
        let regress = if faults::in_pattern(source, flags, &tree.alternatives) {
            None
        } else {
            Some(compile(source, flags))
        };
        let backtracks_wrongly =
            faults::in_backtracking(source, &tree.alternatives, &mut Vec::new());
        Self {
            pattern,
            tree,
            regress,
            backtracks_wrongly,
        }
    }

    /// Panics unless the plain search, `prefiltered` and regress all agree. Returns whether the
    /// pattern matches, or `None` if regress can't be asked and only our two paths were compared.
    pub fn check(&self, text: &Text<'_>, prefiltered: Search<'_>) -> Option<bool> {
        let source = self.pattern.source();
        let flags = self.pattern.flags();
        let case = || format!("{source:?} with {flags:?} on {:?}", text.as_str());
        let plain = self.pattern.search(text);
        let Some(expected) = self.spans(text.as_str()) else {
            if let (Some(plain), Some(prefiltered)) = (starts(&plain), starts(&prefiltered)) {
                assert_eq!(plain, prefiltered, "the two paths differ: {}", case());
            }
            return None;
        };
        let expected_starts = Some(expected.iter().map(|span| span.start).collect());
        for (path, search) in [("plain", plain), ("prefiltered", prefiltered)] {
            assert_eq!(
                starts(&search),
                expected_starts,
                "{path} starts, then those of regress: {}",
                case()
            );
            let Ok(Some(matches)) = search else { continue };
            for span in expected.iter().step_by(expected.len().div_ceil(MAX_SPANS)) {
                assert_eq!(
                    matches.span_at(span.start),
                    *span,
                    "{path} span, then that of regress: {}",
                    case()
                );
            }
        }
        Some(!expected.is_empty())
    }

    /// The bytes that regress matches from each character at which it can, widened to whole
    /// characters.
    fn spans(&self, text: &str) -> Option<Vec<Range<usize>>> {
        let regress = self.regress.as_ref()?;
        let flags = self.pattern.flags();
        if faults::in_text(text, flags)
            || !cost::is_cheap(&self.tree, flags, &characters(text, flags.unicode))
        {
            return None;
        }
        if !self.backtracks_wrongly {
            return Some(spans_in_utf16(regress, text, flags.unicode));
        }
        let splits_pairs = !flags.unicode && text.chars().any(|c| c.len_utf16() == 2);
        if splits_pairs {
            return None;
        }
        Some(spans_in_utf8(regress, text))
    }
}

fn compile(source: &str, flags: Flags) -> Regex {
    // Its optimiser is one more thing that could be wrong.
    let theirs = regress::Flags {
        icase: flags.ignore_case,
        unicode: flags.unicode,
        no_opt: true,
        ..Default::default()
    };
    Regex::from_unicode(characters(source, flags.unicode).into_iter(), theirs)
        .unwrap_or_else(|error| panic!("regress refuses {source:?} with {flags:?}: {error}"))
}

fn spans_in_utf16(regress: &Regex, text: &str, unicode: bool) -> Vec<Range<usize>> {
    let units: Vec<u16> = text.encode_utf16().collect();
    let mut offsets: Vec<usize> = text
        .char_indices()
        .flat_map(|(offset, c)| std::iter::repeat_n(offset, c.len_utf16()))
        .collect();
    offsets.push(text.len());
    let round_up = |at: usize| at + usize::from(matches!(units.get(at), Some(0xDC00..0xE000)));
    let find = |from: usize| {
        if unicode {
            regress.find_from_utf16(&units, from).next()
        } else {
            regress.find_from_ucs2(&units, from).next()
        }
    };
    let matches = successors(find(0), |found| find(round_up(found.start() + 1)));
    matches
        .map(|found| offsets[found.start()]..offsets[round_up(found.end())])
        .collect()
}

/// Regress's second backend copies its state at each choice, so it has nothing to restore. It is
/// slower, and can't read half of a surrogate pair.
fn spans_in_utf8(regress: &Regex, text: &str) -> Vec<Range<usize>> {
    let find = |from| {
        backends::find::<PikeVMExecutor>(regress, text, from)
            .next()
            .map(|found| found.range)
    };
    successors(find(0), |span| {
        find(span.start + text[span.start..].chars().next()?.len_utf8())
    })
    .collect()
}

/// Every start, or `None` if the budget ran out.
fn starts(search: &Search<'_>) -> Option<Vec<usize>> {
    let matches = search.as_ref().ok()?;
    if !matches.iter().all(Matches::is_complete) {
        return None;
    }
    Some(matches.iter().flat_map(Matches::starts).collect())
}

/// Code points with the `u` flag, and UTF-16 units without it.
fn characters(text: &str, unicode: bool) -> Vec<u32> {
    if unicode {
        text.chars().map(u32::from).collect()
    } else {
        text.encode_utf16().map(u32::from).collect()
    }
}
