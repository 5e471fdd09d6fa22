//! The matcher through its public API.

mod agreement;
mod ecmascript;
mod features;
mod generate;
mod oracle;
mod text_read;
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

/// The first match, on which the plain and the prefiltered path must agree.
fn first_match(source: &str, letters: &str, text: &str) -> Option<Range<usize>> {
    let pattern = Arc::new(Pattern::new(source, flags(letters)).unwrap());
    let set = PatternSet::new(vec![pattern.clone()]);
    let text = Text::new(text);
    let plain = pattern.search(&text).unwrap();
    let prefiltered = set.search(0, &text, &set.scan(&text)).unwrap();
    assert!(
        starts(&plain) == starts(&prefiltered),
        "the paths differ on /{source}/{letters}"
    );
    prefiltered.map(|matches| matches.span_at(matches.starts().next().unwrap()))
}
