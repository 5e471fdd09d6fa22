//! The cases that regress 0.12 gets wrong, by Node's judgement. `ecmascript.rs` has Node's answer
//! for each kind.

use atrx_pattern::Flags;
use atrx_pattern::syntax::{Atom, Sequence, Term};

/// With `i` and no `u`, regress takes these pairs for the same letter, and ECMAScript doesn't. The
/// first of each is the unusual one.
fn wrongly_joined() -> impl Iterator<Item = (char, char)> {
    let unusual = "ıſẞϴﬆ\u{212A}\u{212B}\u{2126}\u{1FD3}\u{1FE3}".chars();
    let usual = "isßθﬅkåω\u{390}\u{3B0}".chars();
    let with_iota = ('ᾈ'..='ᾏ')
        .chain('ᾘ'..='ᾟ')
        .chain('ᾨ'..='ᾯ')
        .chain(['ᾼ', 'ῌ', 'ῼ']);
    unusual
        .zip(usual)
        .chain(with_iota.map(|title| (title, title.to_lowercase().next().unwrap())))
}

/// Whether the text has a letter that regress folds wrongly.
pub fn in_text(text: &str, flags: Flags) -> bool {
    flags.ignore_case
        && !flags.unicode
        && wrongly_joined().any(|(unusual, _)| text.contains(unusual))
}

/// Whether regress misreads the pattern.
pub fn in_pattern(source: &str, flags: Flags, body: &[Sequence]) -> bool {
    // It takes `\u{41}` for a code point even without `u`.
    !flags.unicode && source.contains(r"\u{")
        || flags.ignore_case && in_classes(source, flags, body)
}

fn in_classes(source: &str, flags: Flags, body: &[Sequence]) -> bool {
    body.iter().flatten().any(|term| match &term.atom {
        Atom::Set(set) => {
            let written = &source.as_bytes()[term.span.clone()];
            // Inside brackets it negates `\W` before it folds, which lets `k` and `s` in.
            if let Some(at) = written.windows(2).position(|pair| pair == br"\W") {
                return at > 0;
            }
            let names = |c: char| set.contains(c.into()) != written.starts_with(b"[^");
            !flags.unicode
                && wrongly_joined().any(|(unusual, usual)| names(unusual) && !names(usual))
        }
        Atom::Group { body, .. } | Atom::Look { body, .. } => in_classes(source, flags, body),
        _ => false,
    })
}

/// Whether the pattern needs state that regress's usual backend doesn't restore when it backtracks.
/// `outer` holds the groups around `body`.
pub fn in_backtracking<'a>(source: &str, body: &'a [Sequence], outer: &mut Vec<&'a Term>) -> bool {
    body.iter().flatten().any(|term| match &term.atom {
        // Inside its own group a backreference is empty, but regress keeps the capture that it gave
        // up.
        Atom::Backreference { group, .. } => outer.iter().any(
            |outer| matches!(outer.atom, Atom::Group { capture, .. } if capture == Some(*group)),
        ),
        Atom::Group { body, .. } | Atom::Look { body, .. } => {
            // The next round of an outer repeat wipes this one's count, which can make regress loop
            // for ever.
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
