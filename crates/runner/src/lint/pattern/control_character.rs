//! `"\b"`, which YAML turns into a backspace before any regex engine sees it.

use atrx_engine::{Level, Rule, Spanned};

use super::flaw::{Flaw, MAX_FLAWS};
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

fn check(rule: &Rule, value: &Spanned<String>, regex: &Regex) -> Vec<Flaw> {
    // In a class, `\b` is a backspace to the regex too.
    let controls = regex
        .bare_characters()
        .filter(|c| c.value == '\x07' || c.value == '\x08' && !c.in_class);
    let file = rule.source.text();
    let mut flaws = Vec::new();
    for control in controls.take(MAX_FLAWS) {
        let start = regex.flag_group.len() + control.offset;
        let in_file = value.locate(file, start..start + 1);
        let Some(written @ (r"\a" | r"\b")) = file.get(in_file) else {
            continue;
        };
        let name = if control.value == '\x08' {
            "a backspace, not a word boundary"
        } else {
            "a bell"
        };
        flaws.push(Flaw::new(
            control.offset..control.offset + 1,
            format!("in double quotes, `{written}` is {name}"),
            format!("put the pattern in single quotes, or write `\\{written}`"),
        ));
    }
    flaws
}
