//! The cases that regress 0.12 gets wrong, by Node's judgement. `ecmascript.rs` has Node's answer for each.

use atrx_pattern::Flags;
use atrx_pattern::syntax::{Atom, Sequence, Term};

/// With `i` and no `u`, regress joins these two to `k` and `s`, as only `iu` should.
pub fn in_folding(text: &str, flags: Flags) -> bool {
    flags.ignore_case && !flags.unicode && text.contains(['\u{212A}', 'ſ'])
}

/// Whether the pattern needs state that regress's usual backend doesn't restore when it backtracks.
/// `outer` holds the groups around `body`.
pub fn in_backtracking<'a>(source: &str, body: &'a [Sequence], outer: &mut Vec<&'a Term>) -> bool {
    body.iter().flatten().any(|term| match &term.atom {
        // Inside its own group a backreference is empty, but regress keeps the capture that it gave up.
        Atom::Backreference { group, .. } => outer
            .iter()
            .any(|outer| matches!(outer.atom, Atom::Group { capture, .. } if capture == Some(*group))),
        Atom::Group { body, .. } | Atom::Look { body, .. } => {
            // The next round of an outer repeat wipes the count of this one, which can make regress loop for ever.
            let has_quantifier = !source[..term.span.end].ends_with(')');
            let loses_count = has_quantifier && outer.iter().any(|outer| outer.max > 1);
            outer.push(term);
            let found = loses_count || in_backtracking(source, body, outer);
            outer.pop();
            found
        }
        _ => false,
    })
}
