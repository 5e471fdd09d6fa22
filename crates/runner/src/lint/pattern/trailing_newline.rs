//! The line break that YAML leaves at the end of a block scalar.

use atrx_engine::Level;

use super::flaw::Flaw;
use super::registration::{Check, Registration};
use crate::lint::Lint;

pub(super) const REGISTRATION: Registration = Registration {
    lint: LINT,
    check: Check::Value(check),
};

const LINT: Lint = Lint {
    code: "trailing-newline",
    level: Level::Warning,
    summary: "a pattern ends in a line break, which the text must then have too",
    explanation: "\
YAML keeps the last line break of a block that starts with `|` or `>`. It becomes part of the \
pattern, whose last alternative then matches only just before a line break.

Start the block with `|-` or `>-`, or put the pattern in single quotes. To match a line break on \
purpose, write `\\n` in a single-quoted regex.",
};

fn check(value: &str) -> Option<Flaw> {
    let line = value.strip_suffix('\n')?.trim_end();
    // The break itself can't be underlined.
    let (last, _) = line.char_indices().next_back()?;
    Some(Flaw::new(
        last..line.len(),
        "the pattern ends in a line break, so the text must have one here too",
        "start a block with `|-` or `>-`, or put the pattern in single quotes; in a regex, write \
         `\\n` if you mean it",
    ))
}
