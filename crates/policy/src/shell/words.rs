//! Reads words, and refuses whatever a shell would do more with than unquote, unless it only makes a word unknown.

use super::Refusal;
use super::assignments::is_name;
use crate::Category;

/// What is left of a line.
pub(super) struct Input<'a>(pub &'a str);

impl Input<'_> {
    pub fn peek(&self) -> Option<char> {
        self.0.chars().next()
    }

    fn next_if(&mut self, is_wanted: impl Fn(char) -> bool) -> Option<char> {
        let next = self.peek().filter(|next| is_wanted(*next))?;
        self.0 = &self.0[next.len_utf8()..];
        Some(next)
    }

    fn next(&mut self) -> Option<char> {
        self.next_if(|_| true)
    }

    pub fn skip_blanks(&mut self) {
        self.0 = self.0.trim_start_matches(is_blank);
    }

    /// Fails if an operator is next.
    pub fn refuse_operator(&self, advice: &str) -> Result<(), Refusal> {
        let Some((c, effect)) = self.peek().and_then(|c| Some((c, operator(c)?))) else {
            return Ok(());
        };
        Err((Category::Metacharacter, format!("{c:?} {effect}; {advice}")))
    }
}

/// A word without its quotes.
#[derive(Debug, Default)]
pub(super) struct Word {
    pub text: String,
    pub is_quoted: bool,
    /// Whether it starts with an unquoted `NAME=`. To a shell, `"A"=b` is a program.
    pub assigns: bool,
    /// Where in `text` the shell first fills something in, and the character that asks for it.
    expansion: Option<(usize, char)>,
}

impl Word {
    /// What the word is sure to start with, if the rest can't be known.
    pub fn known_start(&self) -> Option<&str> {
        self.expansion.map(|(at, c)| {
            if (at, c) == (0, '~') {
                "/"
            } else {
                &self.text[..at]
            }
        })
    }

    pub fn refuse_unknown(&self) -> Result<(), Refusal> {
        match self.expansion {
            None => Ok(()),
            Some((_, c @ '~')) => Err(syntax(c, "expands to a home folder")),
            Some((_, c @ '$')) => Err(syntax(c, "starts an expansion")),
            Some((_, c)) => Err(syntax(c, "expands to file names")),
        }
    }

    fn expand(&mut self, c: char) {
        self.expansion.get_or_insert((self.text.len(), c));
    }
}

/// Reads on from the `(` of a quoted `$(...)`, to just past its end.
pub(super) type Substitute<'s, 'a> = &'s mut dyn FnMut(&mut Input<'a>) -> Result<(), Refusal>;

/// The words of a line that is one command, and in which nothing expands.
pub(super) fn split(line: &str) -> Result<Vec<Word>, Refusal> {
    refuse_controls(line)?;
    let (mut input, mut words) = (Input(line), Vec::new());
    loop {
        input.skip_blanks();
        input.refuse_operator("send one plain command, and put text in single quotes")?;
        if input.peek().is_none() {
            return Ok(words);
        }
        words.push(known_word(&mut input)?);
    }
}

pub(super) fn known_word(input: &mut Input) -> Result<Word, Refusal> {
    let word = word(input, &mut |_| Err(syntax('$', "starts an expansion")))?;
    word.refuse_unknown().map(|()| word)
}

/// Shells and terminals drop, cut at or act on these, even inside quotes.
pub(super) fn refuse_controls(text: &str) -> Result<(), Refusal> {
    let is_refused = |c: &char| c.is_control() && !matches!(c, '\t' | '\n' | '\r');
    match text.chars().find(is_refused) {
        Some(c) => Err(unparseable(&format!(
            "the control character U+{:04X}",
            u32::from(c)
        ))),
        None => Ok(()),
    }
}

/// Reads up to a blank or an operator.
pub(super) fn word<'a>(
    input: &mut Input<'a>,
    substitute: Substitute<'_, 'a>,
) -> Result<Word, Refusal> {
    let (mut word, mut has_equals) = (Word::default(), false);
    let (mut first_brace, mut last_brace) = (None, 0);
    while let Some(c) = input.next_if(|next| !is_blank(next) && operator(next).is_none()) {
        if matches!(c, '\'' | '"' | '\\') {
            word.is_quoted = true;
            unquote(c, input, &mut word, substitute)?;
            continue;
        }
        let (text, next) = (&word.text, input.peek());
        match c {
            '*' | '?' | '[' => word.expand(c),
            '~' if text.is_empty() || has_equals && text.ends_with(['=', ':']) => word.expand(c),
            '#' if text.is_empty() && !word.is_quoted => return Err(syntax(c, "starts a comment")),
            '=' if text.is_empty() && next.is_some_and(|n| !is_blank(n) && n != '=') => {
                return Err(syntax(c, "expands to a program's path in zsh"));
            }
            '=' if !has_equals => {
                has_equals = true;
                word.assigns = !word.is_quoted && is_name(text);
            }
            '{' => first_brace = first_brace.or(Some(text.len())),
            '}' => last_brace = text.len(),
            _ => refuse_expansion(c, next)?,
        }
        word.text.push(c);
    }
    // `{}` and `stash@{0}` are text; only a list or a range expands.
    let braced = first_brace.and_then(|first| word.text.get(first..last_brace));
    if braced.is_some_and(|inner| inner.contains(',') || inner.contains("..")) {
        return Err(syntax('{', "expands to several words"));
    }
    Ok(word)
}

/// Reads what the quote or backslash `opener` protects.
fn unquote<'a>(
    opener: char,
    input: &mut Input<'a>,
    word: &mut Word,
    substitute: Substitute<'_, 'a>,
) -> Result<(), Refusal> {
    if opener == '\\' {
        word.text.push(escaped(input)?);
        return Ok(());
    }
    while let Some(c) = input.next() {
        if c == opener {
            return Ok(());
        } else if opener == '\'' {
            word.text.push(c);
        } else if c == '\\' {
            let c = escaped(input)?;
            if !matches!(c, '$' | '`' | '"' | '\\') {
                word.text.push('\\');
            }
            word.text.push(c);
        } else if (c, input.peek()) == ('$', Some('(')) {
            substitute(input)?;
            word.expand(c);
            word.text.push(c);
        } else {
            refuse_expansion(c, input.peek().filter(|next| *next != '"'))?;
            word.text.push(c);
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

fn operator(c: char) -> Option<&'static str> {
    match c {
        '\n' | '\r' => Some("starts another command"),
        ';' | '&' | '|' => Some("joins commands"),
        '<' | '>' => Some("redirects"),
        '(' | ')' => Some("groups commands"),
        _ => None,
    }
}

fn syntax(c: char, effect: &str) -> Refusal {
    (
        Category::Metacharacter,
        format!("{c:?} {effect}; write the words out, and put text in single quotes"),
    )
}

pub(super) fn unparseable(fault: &str) -> Refusal {
    (Category::Unparseable, format!("the command has {fault}"))
}
