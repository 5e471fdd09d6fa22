//! `"\b"`, which YAML turns into a backspace before any regex engine sees it.

use atrx_engine::{Level, Rule, Spanned};

use super::regex::Regex;
use super::{Flaw, MAX_FLAWS};
use crate::lint::Lint;

pub(super) const LINT: Lint = Lint {
    code: "control-character",
    level: Level::Warning,
    summary: "a pattern holds a control character that YAML made of an escape",
    explanation: "In double quotes, YAML and JSON read `\\b` as a backspace, and YAML reads `\\a` as a bell. The \
pattern loads, and then needs that character in the text where it meant a word boundary, or a letter.

Put the pattern in single quotes, or double the backslash. To match a control character on purpose, write its number, as \
in `\\x08`.",
};

/// The flaws count from the start of the regex's body.
pub(super) fn check(rule: &Rule, value: &Spanned<String>, regex: &Regex) -> Vec<Flaw> {
    // In a class, `\b` is a backspace to the regex too.
    let controls = regex
        .bare_characters()
        .filter(|&(_, c, in_class)| c == '\x07' || c == '\x08' && !in_class);
    let flaws = controls.take(MAX_FLAWS).filter_map(|(at, c, _)| {
        let (file, start) = (rule.source.text(), regex.flag_group.len() + at);
        let written = file
            .get(value.locate(file, start..start + 1))
            .filter(|it| matches!(*it, r"\a" | r"\b"))?;
        let name = if c == '\x08' {
            "a backspace, not a word boundary"
        } else {
            "a bell"
        };
        let help = format!("put the pattern in single quotes, or write `\\{written}`");
        Some(Flaw::new(
            at..at + 1,
            format!("in double quotes, `{written}` is {name}"),
            help,
        ))
    });
    flaws.collect()
}
