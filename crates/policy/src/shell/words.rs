//! Splits a line into words, and refuses whatever a shell would do more with than unquote.

use std::iter::Peekable;
use std::str::Chars;

use super::Refusal;
use super::assignments::is_name;
use crate::Category;

type Input<'a> = Peekable<Chars<'a>>;

/// A word without its quotes.
#[derive(Debug, Default)]
pub(super) struct Word {
    pub text: String,
    /// Whether it starts with an unquoted `NAME=`. To a shell, `"A"=b` is a program.
    pub assigns: bool,
}

pub(super) fn split(line: &str) -> Result<Vec<Word>, Refusal> {
    refuse_controls(line)?;
    let mut input = line.chars().peekable();
    let mut words = Vec::new();
    loop {
        while input.next_if(|next| is_blank(*next)).is_some() {}
        if input.peek().is_none() {
            return Ok(words);
        }
        words.push(word(&mut input)?);
    }
}

/// Shells and terminals drop, cut at or act on these, even inside quotes.
pub(super) fn refuse_controls(text: &str) -> Result<(), Refusal> {
    let is_refused = |c: &char| c.is_control() && !matches!(c, '\t' | '\n' | '\r');
    match text.chars().find(is_refused) {
        Some(c) => Err(unparseable(&format!("the control character U+{:04X}", u32::from(c)))),
        None => Ok(()),
    }
}

fn word(input: &mut Input) -> Result<Word, Refusal> {
    let mut word = Word::default();
    let (mut quoted, mut has_equals) = (false, false);
    let (mut first_brace, mut last_brace) = (None, 0);
    while let Some(c) = input.next_if(|next| !is_blank(*next)) {
        let text = &mut word.text;
        let next = input.peek().copied();
        if matches!(c, '\'' | '"' | '\\') {
            quoted = true;
            unquote(c, input, text)?;
            continue;
        }
        match c {
            '\n' | '\r' => return Err(syntax(c, "starts another command")),
            ';' | '&' | '|' => return Err(syntax(c, "joins commands")),
            '<' | '>' => return Err(syntax(c, "redirects")),
            '(' | ')' => return Err(syntax(c, "groups commands")),
            '*' | '?' | '[' => return Err(syntax(c, "expands to file names")),
            '#' if text.is_empty() && !quoted => return Err(syntax(c, "starts a comment")),
            '~' if text.is_empty() || has_equals && text.ends_with(['=', ':']) => {
                return Err(syntax(c, "expands to a home folder"));
            }
            '=' if text.is_empty() && next.is_some_and(|n| !is_blank(n) && n != '=') => {
                return Err(syntax(c, "expands to a program's path in zsh"));
            }
            '=' if !has_equals => {
                has_equals = true;
                word.assigns = !quoted && is_name(text);
            }
            '{' => first_brace = first_brace.or(Some(text.len())),
            '}' => last_brace = text.len(),
            _ => refuse_expansion(c, next)?,
        }
        text.push(c);
    }
    // `{}` and `stash@{0}` are text; only a list or a range expands.
    let braced = first_brace.and_then(|first| word.text.get(first..last_brace));
    if braced.is_some_and(|inner| inner.contains(',') || inner.contains("..")) {
        return Err(syntax('{', "expands to several words"));
    }
    Ok(word)
}

/// Reads what the quote or backslash `opener` protects.
fn unquote(opener: char, input: &mut Input, text: &mut String) -> Result<(), Refusal> {
    if opener == '\\' {
        text.push(escaped(input)?);
        return Ok(());
    }
    while let Some(c) = input.next() {
        if c == opener {
            return Ok(());
        } else if opener == '\'' {
            text.push(c);
        } else if c == '\\' {
            let c = escaped(input)?;
            if !matches!(c, '$' | '`' | '"' | '\\') {
                text.push('\\');
            }
            text.push(c);
        } else {
            refuse_expansion(c, input.peek().copied().filter(|next| *next != '"'))?;
            text.push(c);
        }
    }
    Err(unparseable("a quote that is never closed"))
}

fn escaped(input: &mut Input) -> Result<char, Refusal> {
    match input.next() {
        Some('\n') => Err(syntax('\\', "continues the line")),
        Some(c) => Ok(c),
        None => Err(unparseable("a backslash at its end")),
    }
}

/// The expansions that double quotes don't stop.
fn refuse_expansion(c: char, next: Option<char>) -> Result<(), Refusal> {
    let next = next.filter(|next| !is_blank(*next) && *next != '\n');
    match (c, next) {
        ('`', _) => Err(syntax(c, "substitutes a command's output")),
        ('$', Some(_)) => Err(syntax(c, "starts an expansion")),
        ('!', Some(next)) if next != '=' => Err(syntax(c, "expands from the shell's history")),
        _ => Ok(()),
    }
}

fn is_blank(c: char) -> bool {
    matches!(c, ' ' | '\t')
}

fn syntax(c: char, effect: &str) -> Refusal {
    let advice = "send one plain command, and put text in single quotes";
    (Category::Metacharacter, format!("{c:?} {effect}; {advice}"))
}

fn unparseable(fault: &str) -> Refusal {
    (Category::Unparseable, format!("the command has {fault}"))
}
