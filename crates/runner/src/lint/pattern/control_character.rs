//! `"\b"`, which YAML turns into a backspace before any regex engine sees it.

use std::collections::HashMap;

use atrx_engine::{Level, Rule, Spanned};

use super::flaw::Flaw;
use super::regex::Regex;
use super::registration::{Check, Registration};
use crate::lint::Lint;

pub(super) const REGISTRATION: Registration = Registration {
    lint: LINT,
    check: Check::RegexInFile(check),
};

const LINT: Lint = Lint {
    code: "control-character",
    level: Level::Warning,
    summary: "a pattern holds a control character that YAML made of an escape",
    explanation: "\
In double quotes, YAML and JSON read `\\b` as a backspace, and YAML reads `\\a` as a bell. The \
pattern loads, and then needs that character in the text where it meant a word boundary, or a \
letter.

Put the pattern in single quotes, or double the backslash. To match a control character on \
purpose, write its number, as in `\\x08`.",
};

const CONTROLS: [char; 2] = ['\x07', '\x08'];
/// Every escape that YAML reads as one of [`CONTROLS`].
const ESCAPES: [&str; 8] = [
    r"\a",
    r"\b",
    r"\x07",
    r"\x08",
    r"\u0007",
    r"\u0008",
    r"\U00000007",
    r"\U00000008",
];

fn check(rule: &Rule, value: &Spanned<String>, regex: &Regex) -> Vec<Flaw> {
    let scalar = rule.source.text().get(value.span.clone());
    let offsets = regex.body.match_indices(CONTROLS).map(|(at, _)| at);
    let spelling_at: HashMap<_, _> = offsets.zip(spellings(scalar.unwrap_or_default())).collect();
    let mut flaws = Vec::new();
    for character in regex.bare_characters() {
        let (written, name) = match spelling_at.get(&character.offset) {
            Some(&written @ r"\a") => (written, "a bell"),
            // In a class, `\b` is a backspace to the regex too.
            Some(&written @ r"\b") if !character.in_class => {
                (written, "a backspace, not a word boundary")
            }
            _ => continue,
        };
        flaws.push(Flaw::new(
            character.offset..character.offset + 1,
            format!("in double quotes, `{written}` is {name}"),
            format!("put the pattern in single quotes, or write `\\{written}`"),
        ));
    }
    flaws
}

/// How a scalar in double quotes spells each of its [`CONTROLS`], in order. Locating each in the
/// file would take quadratic time.
fn spellings(scalar: &str) -> Vec<&str> {
    let mut found = Vec::new();
    if !scalar.starts_with('"') {
        return found;
    }
    let mut characters = scalar.char_indices();
    while let Some((at, character)) = characters.next() {
        if CONTROLS.contains(&character) {
            found.push(&scalar[at..=at]);
        } else if character == '\\' {
            found.extend(
                ESCAPES
                    .iter()
                    .find(|escape| scalar[at..].starts_with(*escape)),
            );
            characters.next();
        }
    }
    found
}
