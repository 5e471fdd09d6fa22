//! `'\\s+'`, which is a backslash and then letters.

use atrx_engine::Level;

use super::flaw::Flaw;
use super::regex::{Escape, Regex};
use super::registration::{Check, Registration};
use crate::lint::Lint;

pub(super) const REGISTRATION: Registration = Registration {
    lint: LINT,
    check: Check::Regex(check),
};

const LINT: Lint = Lint {
    code: "doubled-backslash",
    level: Level::Warning,
    summary: "an escape has two backslashes, and so matches a backslash and a letter",
    explanation: "\
Only double quotes need a backslash doubled. In single quotes, or in a pattern that was escaped \
twice, `\\\\s+` matches a backslash and then the letter s. The pattern loads, and misses what it \
was written for.

A Windows path has such pairs on purpose, so this reports only a lone `s`, `d` or `w` that is \
repeated or in a class, and a `b` that ends a word. Remove one backslash; if you do mean the \
letter, write `\\\\[s]+`.",
};

fn check(regex: &Regex) -> Vec<Flaw> {
    let mut flaws = Vec::new();
    for escape in regex.escapes() {
        if is_mistake(regex, &escape) {
            let letter = &escape.rest[..1];
            flaws.push(Flaw::new(
                escape.span.start..escape.span.end + 1,
                format!("`\\\\{letter}` matches a backslash and the letter {letter}"),
                format!("write `\\{letter}`, in single quotes"),
            ));
        }
    }
    flaws
}

/// Whether `escape` is an escaped backslash that was very likely meant to escape the next letter.
fn is_mistake(regex: &Regex, escape: &Escape) -> bool {
    let before = regex.body[..escape.span.start]
        .chars()
        .next_back()
        .unwrap_or_default();
    if escape.letter != '\\' {
        return false;
    }
    let [letter, after @ ..] = escape.rest.as_bytes() else {
        return false;
    };
    match (letter.to_ascii_lowercase(), escape.in_class, after) {
        (b's' | b'd' | b'w', false, [b'+' | b'*' | b'?' | b'{', ..]) => true,
        // Letters in a list or a range are meant as letters.
        (b's' | b'd' | b'w', true, [b'-', next, ..] | [next, ..]) => !next.is_ascii_alphabetic(),
        (b'b', false, [] | [b'|' | b')', ..]) => {
            *letter == b'b' && (before.is_alphanumeric() || before == ')')
        }
        _ => false,
    }
}
