//! The wording that the refusals of a command share.

use crate::policy::{Category, Refusal};

const MAX_WORD_CHARS: usize = 60;

/// A word for a reason: quoted, escaped and short. What follows `=` is left out, since it may be a
/// secret.
pub(super) fn quote_word(word: &str) -> String {
    let name = word.chars().take_while(|c| *c != '=');
    let start: String = name.take(MAX_WORD_CHARS).collect();
    let ellipsis = if start.len() < word.len() { "..." } else { "" };
    format!("{start:?}{ellipsis}")
}

pub(super) fn not_allowed(reason: impl Into<String>) -> Refusal {
    Refusal::new(Category::NotAllowlisted, reason)
}

pub(super) fn metacharacter(reason: impl Into<String>) -> Refusal {
    Refusal::new(Category::Metacharacter, reason)
}

/// `fault` follows "the command has".
pub(super) fn unparseable(fault: &str) -> Refusal {
    Refusal::new(Category::Unparseable, format!("the command has {fault}"))
}

pub(super) fn empty_command() -> Refusal {
    Refusal::new(Category::Unparseable, "the command is empty")
}

/// `fault` follows the program's name.
pub(super) fn runs_text(program: &str, fault: &str) -> Refusal {
    let program = quote_word(program);
    let reason = format!("{program} {fault}; run an allowed program or a script file directly");
    Refusal::new(Category::Interpreter, reason)
}
