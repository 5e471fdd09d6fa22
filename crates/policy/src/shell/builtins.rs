//! The shell's own commands that can run text, or change what later commands run.

use super::assignments;
use super::command::{Argv, Tail};
use super::reasons::runs_text;
use super::words::{Word, is_listed};
use crate::policy::Refusal;

/// These evaluate their arguments, if only as an array subscript, or redefine commands.
const EVALUATING: &str = "eval source . trap alias bind compgen complete declare emulate enable \
    fc getopts hash let local mapfile read readarray readonly set shopt typeset unset \
    autoload float getln integer nameref sched setopt unsetopt vared zformat zmodload zparseopts";

/// These take a number. Wherever zsh and ksh want a number they evaluate an expression, which can
/// assign, or run what is in a subscript.
const TAKING_NUMBERS: &str = "break continue exit logout return shift";
const NUMERIC_COMPARISONS: &str = "-eq -ne -lt -le -gt -ge";

/// With these, `test` takes an operand for a path or for text, whatever is in it.
const UNARY_TESTS: &str = "-d -e -f -h -L -n -r -s -w -x -z";
const TEXT_COMPARISONS: &str = "= == !=";

pub(super) fn check(name: &str, arguments: Argv) -> Result<(), Refusal> {
    let words = arguments.known;
    // What `xargs` or `find` supplies goes to a program on disk, and not to the builtin.
    let expands = matches!(arguments.tail, Tail::Expanded(_));
    if name == "export" && !expands {
        for word in words {
            assignments::check(word)?;
        }
        return Ok(());
    }
    let evaluates = match name {
        "export" => true,
        "printf" => printf_evaluates(words, expands),
        "print" => match words.first() {
            Some(first) => first.starts_with('-'),
            None => expands,
        },
        "test" | "[" => match arguments.tail {
            Tail::Expanded(rest) => !is_one_plain_test(name, words, rest),
            Tail::Nothing | Tail::Supplied => test_evaluates(words),
        },
        // `jobs -x` runs a command, and `wait -p` sets a variable.
        "jobs" | "wait" => {
            let is_unsafe = |word: &&str| word.starts_with('-') && word.contains(['x', 'p']);
            expands || words.iter().any(is_unsafe)
        }
        _ if is_listed(TAKING_NUMBERS, name) => {
            expands || !words.iter().all(|word| is_number(word))
        }
        _ => is_listed(EVALUATING, name),
    };
    if evaluates {
        let fault = "can run text, or change what later commands run";
        return Err(runs_text(name, fault));
    }
    Ok(())
}

fn is_number(word: &str) -> bool {
    match word.strip_prefix("0x") {
        Some(hex) => hex.chars().all(|c| c.is_ascii_hexdigit()),
        None => word
            .chars()
            .all(|c| c.is_ascii_digit() || "+-.".contains(c)),
    }
}

fn test_evaluates(words: &[&str]) -> bool {
    // These options take a variable's name, which may have a subscript.
    if words.iter().any(|word| is_listed("-v -R", word)) {
        return true;
    }
    for &[left, right] in words.array_windows() {
        let wants_left_number = is_listed(NUMERIC_COMPARISONS, right);
        let wants_right_number = left == "-t" || is_listed(NUMERIC_COMPARISONS, left);
        if (wants_left_number && !is_number(left)) || (wants_right_number && !is_number(right)) {
            return true;
        }
    }
    false
}

/// Whether the arguments are one test of a path or of text, as in `[ -n "$(ls)" ]`. Their number
/// then decides which is the operator, so an unknown word can't become one.
fn is_one_plain_test(name: &str, known: &[&str], rest: &[Word]) -> bool {
    if rest.iter().any(|word| word.is_glob) {
        return false;
    }
    let mut words = known.to_vec();
    for word in rest {
        words.push(if word.is_known() { &word.text } else { "" });
    }
    if name == "[" && words.pop() != Some("]") {
        return false;
    }
    match words.strip_prefix(&["!"]).unwrap_or(&words) {
        [operator, _] => is_listed(UNARY_TESTS, operator),
        [_, operator, _] => is_listed(TEXT_COMPARISONS, operator),
        _ => false,
    }
}

/// What a format of `printf` takes one of its values for.
#[derive(Clone, Copy, PartialEq)]
enum Conversion {
    Text,
    Number,
}

fn printf_evaluates(words: &[&str], expands: bool) -> bool {
    let words = words.strip_prefix(&["--"]).unwrap_or(words);
    let Some((format, values)) = words.split_first() else {
        return expands;
    };
    if format.starts_with("-v") {
        return true;
    }
    let Some(conversions) = conversions(format) else {
        return true;
    };
    if expands && conversions.contains(&Conversion::Number) {
        return true;
    }
    // The format is used again for as long as there are values.
    let mut pairs = values.iter().zip(conversions.iter().cycle());
    pairs.any(|(value, conversion)| *conversion == Conversion::Number && !is_number(value))
}

/// What `format` takes each value for, in turn. Returns `None` if it does anything else: `%n` sets
/// a variable, and `%1$d` picks its own value.
fn conversions(format: &str) -> Option<Vec<Conversion>> {
    let is_modifier = |c: char| c.is_ascii_digit() || "#-+ '.*lLh".contains(c);
    let mut conversions = Vec::new();
    for directive in format.replace("%%", "").split('%').skip(1) {
        let rest = directive.trim_start_matches(is_modifier);
        let modifiers = &directive[..directive.len() - rest.len()];
        // A `*` takes the width or the precision from a value.
        for _ in modifiers.matches('*') {
            conversions.push(Conversion::Number);
        }
        match rest.chars().next()? {
            's' | 'b' | 'c' | 'q' => conversions.push(Conversion::Text),
            letter if "diouxXeEfFgGaA".contains(letter) => conversions.push(Conversion::Number),
            _ => return None,
        }
    }
    Some(conversions)
}
