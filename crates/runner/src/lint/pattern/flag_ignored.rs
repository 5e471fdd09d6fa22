//! Leading flags that would have changed what a pattern means.

use std::collections::HashSet;

use atrx_engine::Level;
use atrx_pattern::syntax::{Assertion, Atom, Sequence, Term};

use super::flaw::Flaw;
use super::regex::{Regex, body_of};
use super::registration::{Check, Registration};
use crate::lint::Lint;

pub(super) const REGISTRATION: Registration = Registration {
    lint: LINT,
    check: Check::Regex(check),
};

const LINT: Lint = Lint {
    code: "flag-ignored",
    level: Level::Warning,
    summary: "a leading flag such as `(?s)` is removed, and the pattern relies on it",
    explanation: "\
A leading group of flags is removed before the pattern is compiled, and has no effect. The \
warning points at the first place where that changes the meaning.

    (?s)  `.` still stops at a line break. Write `[\\s\\S]`.
    (?m)  `^` and `$` still mean the whole field. Write `(?:^|\\n)` and `(?:\\r?\\n|$)`.
    (?x)  Spaces, line breaks and `#` are still matched. Remove them.
    (?i)  A named condition with `case_sensitive: true` still compares case.

Anywhere else `(?i)` is harmless, because case is ignored already.",
};

fn check(regex: &Regex) -> Vec<Flaw> {
    let terms = regex.terms();
    let mut flaws = Vec::new();
    let mut report = |flag: char, effect: &str, help: &str, matters: &dyn Fn(&Term) -> bool| {
        if regex.flag_group.contains(flag)
            && let Some(term) = terms.iter().find(|term| matters(term))
        {
            let message = format!("the leading `{flag}` flag has no effect, so {effect}");
            flaws.push(Flaw::new(term.span.clone(), message, help));
        }
    };
    report(
        's',
        "this `.` stops at a line break",
        "write `[\\s\\S]` for any character",
        &|term| matches!(term.atom, Atom::Set(_)) && regex.written(term).starts_with('.'),
    );
    let line_aware: HashSet<_> = terms
        .iter()
        .flat_map(|term| anchors_beside_a_break(body_of(term)))
        .collect();
    report(
        'm',
        "this anchor holds only at the edge of the whole field, not of each line",
        "write `(?:^|\\n)` for the start of a line, and `(?:\\r?\\n|$)` for its end",
        &|term| is_anchor(term) && !line_aware.contains(&term.span.start),
    );
    report(
        'x',
        "white space and `#` must be in the text too",
        "remove the layout and the comments",
        &|term| is_layout(regex, term),
    );
    report(
        'i',
        "case matters here",
        "remove `case_sensitive: true`, or else the flag",
        &|term| !regex.flags.ignore_case && has_one_case(regex, term),
    );
    flaws
}

fn is_anchor(term: &Term) -> bool {
    matches!(term.atom, Atom::Assert(Assertion::Start | Assertion::End))
}

/// Whether the `x` flag would make some of `term` white space to skip, or a comment.
fn is_layout(regex: &Regex, term: &Term) -> bool {
    let written = regex.written(term);
    match term.atom {
        Atom::Set(_) => written.starts_with(|c: char| c.is_ascii_whitespace() || c == '#'),
        Atom::Text(_) => written.replace("\\\\", "").replace("\\#", "").contains('#'),
        _ => false,
    }
}

/// Returns where the anchors of `(?:^|\n)` and `(?:\s|$)` start. They already allow for lines.
fn anchors_beside_a_break(alternatives: &[Sequence]) -> Vec<usize> {
    let is_break = |term: &Term| matches!(&term.atom, Atom::Set(set) if set.contains(b'\n'.into()));
    let has_break = alternatives.iter().any(|terms| {
        terms.iter().any(is_break) && terms.iter().filter(|term| term.min > 0).count() == 1
    });
    let mut starts = Vec::new();
    if has_break {
        for terms in alternatives {
            if let [term] = terms.as_slice()
                && is_anchor(term)
            {
                starts.push(term.span.start);
            }
        }
    }
    starts
}

/// Whether `term` matches some letter in one case and not in the other.
fn has_one_case(regex: &Regex, term: &Term) -> bool {
    match &term.atom {
        Atom::Text(range) => regex.tree.text[range.clone()]
            .iter()
            .any(u8::is_ascii_alphabetic),
        Atom::Set(set) => {
            // The limit covers the Latin, Greek and Cyrillic alphabets.
            let members = set
                .members()
                .take_while(|&point| point < 0x500)
                .filter_map(char::from_u32);
            let mut others = members
                .flat_map(|c| [c.to_lowercase().next(), c.to_uppercase().next()])
                .flatten();
            others
                .any(|other| !set.contains(other.into()) && (other.is_ascii() || set.ascii() == 0))
        }
        _ => false,
    }
}
