//! The matcher through its public API.

mod agreement;
mod ecmascript;
mod features;
mod generate;
mod oracle;
mod thresholds;

use std::ops::Range;
use std::sync::Arc;

use atrx_pattern::{Flags, Matches, Pattern, PatternSet, Text};

fn flags(letters: &str) -> Flags {
    Flags {
        ignore_case: letters.contains('i'),
        unicode: letters.contains('u'),
    }
}

fn starts(matches: &Option<Matches<'_>>) -> Vec<usize> {
    matches.iter().flat_map(Matches::starts).collect()
}

/// The first match, on which the plain and the tuned path must agree.
fn first_match(source: &str, letters: &str, text: &str) -> Option<Range<usize>> {
    let pattern = Arc::new(Pattern::new(source, flags(letters)).unwrap());
    let (set, text) = (PatternSet::new(vec![pattern.clone()]), Text::new(text));
    let (plain, tuned) = (
        pattern.search(&text).unwrap(),
        set.search(0, &text, &set.scan(&text)).unwrap(),
    );
    assert!(
        starts(&plain) == starts(&tuned),
        "the paths differ on /{source}/{letters}"
    );
    tuned.map(|matches| matches.span_at(matches.starts().next().unwrap()))
}
