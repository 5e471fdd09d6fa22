//! `[[:space:]]`, which ECMAScript reads as a class of seven characters and then a `]`.

use atrx_engine::Level;

use super::flaw::Flaw;
use super::regex::Regex;
use super::registration::{Check, Registration};
use crate::lint::Lint;

pub(super) const REGISTRATION: Registration = Registration {
    lint: LINT,
    check: Check::Regex(check),
};

const LINT: Lint = Lint {
    code: "posix-class",
    level: Level::Warning,
    summary: "a pattern uses a POSIX class, which ECMAScript doesn't have",
    explanation: "\
grep and RE2 read `[[:space:]]` as white space. ATR's patterns are ECMAScript's, where it is one \
of the characters `[:space`, followed by a `]`. The pattern loads, and misses what it was \
written for.

Write the characters out, or use `\\s`, `\\d` or `\\w`.",
};

/// Each name, and what stands for it inside a class.
const CLASSES: [(&str, &str); 14] = [
    ("alnum", "A-Za-z0-9"),
    ("alpha", "A-Za-z"),
    ("ascii", r"\x00-\x7f"),
    ("blank", r" \t"),
    ("cntrl", r"\x00-\x1f\x7f"),
    ("digit", r"\d"),
    ("graph", "!-~"),
    ("lower", "a-z"),
    ("print", " -~"),
    ("punct", r"!-/:-@\[-`{-~"),
    ("space", r"\s"),
    ("upper", "A-Z"),
    ("word", r"\w"),
    ("xdigit", "0-9A-Fa-f"),
];

fn check(regex: &Regex) -> Vec<Flaw> {
    let mut flaws = Vec::new();
    for character in regex.bare_characters() {
        let at = character.offset;
        let Some(rest) = regex.body[at..].strip_prefix("[:") else {
            continue;
        };
        for (name, meaning) in CLASSES {
            if let Some(after) = rest.strip_prefix(name)
                && after.starts_with(":]")
            {
                flaws.push(Flaw::new(
                    at..at + name.len() + "[::]".len(),
                    format!("`[:{name}:]` is no class here, only those characters"),
                    format!("inside the brackets of a class, write `{meaning}`"),
                ));
            }
        }
    }
    flaws
}
