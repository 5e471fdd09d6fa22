//! The shell's own commands that can run text, or change what later commands run.

use super::{Command, Refusal, Rest, assignments, listed, runs_text};

/// They evaluate their arguments (if only as an array subscript) or redefine commands.
const EVALUATING: &str = "eval source . trap alias bind compgen complete declare emulate enable \
    fc getopts hash let local mapfile read readarray readonly set shopt typeset unset \
    autoload float getln integer nameref sched setopt unsetopt vared zformat zmodload zparseopts";

/// Where these want a number, zsh and ksh evaluate an expression, which can assign, or run what is in a subscript.
const COUNTING: &str = "break continue exit logout return shift";
const COMPARISONS: &str = "-eq -ne -lt -le -gt -ge";

pub(super) fn check(program: &str, Command { words, rest }: Command) -> Result<(), Refusal> {
    // What `xargs` or `find` supplies goes to a program on disk, and not to the builtin.
    let expands = matches!(rest, Rest::Expanded(_));
    let evaluates = match program {
        "export" if !expands => return words.iter().try_for_each(|word| assignments::check(word)),
        "export" => true,
        "printf" => printf_evaluates(words, expands),
        "print" => words.first().map_or(expands, |word| word.starts_with('-')),
        "test" | "[" => expands || test_evaluates(words),
        "jobs" | "wait" => {
            expands
                || words
                    .iter()
                    .any(|word| word.starts_with('-') && word.contains(['x', 'p']))
        }
        _ if listed(COUNTING, program) => expands || !words.iter().all(|word| is_number(word)),
        _ => listed(EVALUATING, program),
    };
    if evaluates {
        return Err(runs_text(
            program,
            "can run text, or change what later commands run",
        ));
    }
    Ok(())
}

fn is_number(word: &str) -> bool {
    let digits = |text: &str, is_digit: fn(&u8) -> bool| {
        text.bytes()
            .all(|byte| is_digit(&byte) || b"+-.".contains(&byte))
    };
    word.strip_prefix("0x")
        .map_or(digits(word, u8::is_ascii_digit), |hex| {
            hex.bytes().all(|byte| byte.is_ascii_hexdigit())
        })
}

fn test_evaluates(words: &[&str]) -> bool {
    let is_expression = |index: usize| words.get(index).is_some_and(|word| !is_number(word));
    words.iter().enumerate().any(|(index, word)| {
        listed("-v -R", word)
            || *word == "-t" && is_expression(index + 1)
            || listed(COMPARISONS, word)
                && (is_expression(index.wrapping_sub(1)) || is_expression(index + 1))
    })
}

fn printf_evaluates(words: &[&str], expands: bool) -> bool {
    let Some((format, values)) = words.strip_prefix(&["--"]).unwrap_or(words).split_first() else {
        return expands;
    };
    // Whether each value in turn is taken as a number.
    let mut numeric = Vec::new();
    for conversion in format.replace("%%", "").split('%').skip(1) {
        let letter =
            conversion.trim_start_matches(|c: char| c.is_ascii_digit() || "#-+ '.*lLh".contains(c));
        numeric.extend(
            conversion[..conversion.len() - letter.len()]
                .matches('*')
                .map(|_| true),
        );
        match letter.chars().next() {
            Some('s' | 'b' | 'c' | 'q') => numeric.push(false),
            Some(letter) if "diouxXeEfFgGaA".contains(letter) => numeric.push(true),
            // `%n` sets a variable, and `%1$d` picks its own value.
            _ => return true,
        }
    }
    format.starts_with("-v")
        || expands && numeric.contains(&true)
        || values
            .iter()
            .zip(numeric.iter().cycle())
            .any(|(value, is_numeric)| *is_numeric && !is_number(value))
}
