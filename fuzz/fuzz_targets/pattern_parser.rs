//! With any flags, a pattern is either refused at a place in it, or can be indexed and compiled.

#![no_main]

use std::collections::HashSet;
use std::sync::Arc;

use atrx_pattern::syntax::{Atom, Sequence, parse};
use atrx_pattern::{Flags, Pattern, PatternSet, Text};
use libfuzzer_sys::fuzz_target;

fuzz_target!(|source: &str| {
    for (ignore_case, unicode) in [(false, false), (true, false), (false, true), (true, true)] {
        let flags = Flags {
            ignore_case,
            unicode,
        };
        match parse(source, flags) {
            Err(error) => assert!(
                source.get(error.span.clone()).is_some(),
                "{error:?} can't be shown"
            ),
            Ok(tree) => {
                check_terms(&tree.alternatives, source, &mut HashSet::new());
                let pattern =
                    Arc::new(Pattern::new(source, flags).expect("it has just been parsed"));
                let set = PatternSet::new(vec![pattern.clone()]);
                let text = Text::new("");
                // The first search is what compiles a pattern.
                if let Ok(Some(_)) = pattern.search(&text) {
                    assert!(
                        set.scan(&text).patterns().eq([0]),
                        "the prefilter rules out an empty match"
                    );
                }
            }
        }
    }
});

/// The prefilter names a term by where it starts, so no two may start at the same byte.
fn check_terms(body: &[Sequence], source: &str, starts: &mut HashSet<usize>) {
    for term in body.iter().flatten() {
        assert!(
            term.min <= term.max && term.span.end <= source.len(),
            "{term:?}"
        );
        assert!(
            starts.insert(term.span.start),
            "another term starts where {term:?} does"
        );
        if let Atom::Group { body, .. } | Atom::Look { body, .. } = &term.atom {
            check_terms(body, source, starts);
        }
    }
}
