//! Splits a line into words, as a shell does.
//!
//! Quotes and escapes are undone. A glob, a `~` or a quoted `$(...)` makes a word *unknown*, which
//! the caller may accept. Whatever else a shell would act on is refused.

use std::collections::HashMap;

use super::reasons::{metacharacter, unparseable};
use crate::policy::Refusal;

/// A shell drops this before it splits a line, everywhere but in single quotes.
pub(super) const CONTINUATION: &str = "\\\n";

/// A position in a line.
pub(super) struct Cursor<'a> {
    /// The part of the line that is still to be read.
    pub(super) rest: &'a str,
}

impl Cursor<'_> {
    pub(super) fn peek(&self) -> Option<char> {
        self.rest.chars().next()
    }

    /// Skips `prefix` if it is next, and says whether it was.
    pub(super) fn eat(&mut self, prefix: &str) -> bool {
        let Some(rest) = self.rest.strip_prefix(prefix) else {
            return false;
        };
        self.rest = rest;
        true
    }

    pub(super) fn skip(&mut self, bytes: usize) {
        self.rest = &self.rest[bytes..];
    }

    pub(super) fn skip_blanks(&mut self) {
        self.rest = self.rest.trim_start_matches(is_blank);
    }

    /// Skips the blanks between two words, which may be on lines that a backslash joins.
    pub(super) fn skip_spacing(&mut self) {
        self.skip_blanks();
        while self.eat(CONTINUATION) {
            self.skip_blanks();
        }
    }

    /// What has been skipped since `start` was the rest of the line.
    pub(super) fn read_since<'s>(&self, start: &'s str) -> &'s str {
        &start[..start.len() - self.rest.len()]
    }

    fn skip_continuations(&mut self) {
        self.rest = self.rest.trim_start_matches(CONTINUATION);
    }

    /// Fails if an operator is next.
    pub(super) fn refuse_operator(&self, advice: &str) -> Result<(), Refusal> {
        if let Some(c) = self.peek()
            && let Some(effect) = operator_effect(c)
        {
            return Err(metacharacter(format!("{c:?} {effect}; {advice}")));
        }
        Ok(())
    }

    pub(super) fn next(&mut self) -> Option<char> {
        let c = self.peek()?;
        self.skip(c.len_utf8());
        Some(c)
    }

    /// The next character, unless it ends an unquoted word.
    pub(super) fn next_in_word(&mut self) -> Option<char> {
        let c = self.peek()?;
        if ends_word(c) {
            return None;
        }
        self.next()
    }
}

/// A word without its quotes.
#[derive(Debug, Default)]
pub(super) struct Word {
    /// A substitution is here as its output if that is certain, and as `$` if not.
    pub(super) text: String,
    /// Whether any part of it is quoted or escaped.
    pub(super) is_quoted: bool,
    /// Whether it starts with an unquoted `NAME=`. To a shell, `"A"=b` is a program.
    pub(super) is_assignment: bool,
    /// Whether it is a pattern for file names, and so may become any number of words.
    pub(super) is_glob: bool,
    /// The character that first asks the shell to fill something in.
    first_trigger: Option<char>,
    /// The first expansion whose value the line doesn't give.
    first_uncertain: Option<Expansion>,
}

/// A place in a word at which the shell fills something in.
#[derive(Debug, Clone, Copy)]
struct Expansion {
    offset: usize,
    /// The character that asks for it.
    trigger: char,
}

impl Word {
    pub(super) fn is_known(&self) -> bool {
        self.first_trigger.is_none()
    }

    /// What the word is sure to start with. Returns `None` if all of its text is certain.
    pub(super) fn start_before_expansion(&self) -> Option<&str> {
        let expansion = self.first_uncertain?;
        // A home folder is an absolute path.
        if expansion.offset == 0 && expansion.trigger == '~' {
            return Some("/");
        }
        Some(&self.text[..expansion.offset])
    }

    pub(super) fn refuse_unknown(&self) -> Result<(), Refusal> {
        let Some(trigger) = self.first_trigger else {
            return Ok(());
        };
        let effect = match trigger {
            '~' => "expands to a home folder",
            '$' => "starts an expansion",
            _ => "expands to file names",
        };
        Err(special_character(trigger, effect))
    }

    fn note_expansion(&mut self, trigger: char) {
        let offset = self.text.len();
        self.first_trigger.get_or_insert(trigger);
        self.first_uncertain
            .get_or_insert(Expansion { offset, trigger });
    }

    /// The word is unknown even if the `output` is certain, so that no entry is matched by it.
    fn push_substitution(&mut self, output: Option<String>) {
        if let Some(output) = output {
            self.first_trigger.get_or_insert('$');
            self.text.push_str(&output);
        } else {
            self.note_expansion('$');
            self.text.push('$');
        }
    }
}

/// Follows the unquoted braces of a word. `{}` and `@{1}..@{2}` are text, and only a list or a
/// range expands.
#[derive(Default)]
struct Braces {
    /// The offset of the latest brace in the word, once one has been opened.
    latest: Option<usize>,
    /// How many are open that were opened after the latest `,` or `..`, once there is one.
    open_since_separator: Option<usize>,
}

impl Braces {
    /// Notes the `brace` that follows `text`. Fails if it may close a list or a range. To bash,
    /// even `{a},b}` is a list.
    fn note(&mut self, brace: char, text: &str) -> Result<(), Refusal> {
        match self.latest.map(|latest| &text[latest..]) {
            Some(between) if between.contains(',') || between.contains("..") => {
                self.open_since_separator = Some(0);
            }
            None if brace == '}' => return Ok(()),
            _ => {}
        }
        self.latest = Some(text.len());
        match &mut self.open_since_separator {
            Some(open) if brace == '{' => *open += 1,
            Some(0) => return Err(special_character('{', "expands to several words")),
            Some(open) => *open -= 1,
            None => {}
        }
        Ok(())
    }
}

/// Reads on from the `(` of a quoted `$(...)`, to just past its end. Returns its output, if that is
/// certain.
pub(super) type ReadSubstitution<'f, 'a> =
    &'f mut dyn FnMut(&mut Cursor<'a>) -> Result<Option<String>, Refusal>;

/// The words of a line that is one command, and in which nothing expands.
pub(super) fn split(line: &str) -> Result<Vec<Word>, Refusal> {
    refuse_controls(line)?;
    let mut cursor = Cursor { rest: line };
    let mut words = Vec::new();
    loop {
        cursor.skip_spacing();
        cursor.refuse_operator("send one plain command, and put text in single quotes")?;
        if cursor.rest.is_empty() {
            return Ok(words);
        }
        words.push(read_known_word(&mut cursor)?);
    }
}

/// Refuses control characters. Shells and terminals drop, cut at or act on them, even in quotes.
pub(super) fn refuse_controls(text: &str) -> Result<(), Refusal> {
    for c in text.chars() {
        if c.is_control() && !matches!(c, '\t' | '\n' | '\r') {
            let code = u32::from(c);
            return Err(unparseable(&format!("the control character U+{code:04X}")));
        }
    }
    Ok(())
}

/// Reads a word in which nothing may expand.
pub(super) fn read_known_word(cursor: &mut Cursor) -> Result<Word, Refusal> {
    let word = read_word(cursor, &mut |_| {
        Err(special_character('$', "starts an expansion"))
    })?;
    word.refuse_unknown()?;
    Ok(word)
}

/// Reads up to a blank or an operator.
pub(super) fn read_word<'a>(
    cursor: &mut Cursor<'a>,
    read_substitution: ReadSubstitution<'_, 'a>,
) -> Result<Word, Refusal> {
    let mut word = Word::default();
    let mut has_equals = false;
    let mut braces = Braces::default();
    loop {
        cursor.skip_continuations();
        let Some(c) = cursor.next_in_word() else {
            return Ok(word);
        };
        if matches!(c, '\'' | '"' | '\\') {
            word.is_quoted = true;
            match c {
                '\'' => read_single_quoted(cursor, &mut word)?,
                '"' => read_double_quoted(cursor, &mut word, read_substitution)?,
                _ => word.text.push(read_escaped(cursor)?),
            }
            continue;
        }
        let is_first = word.text.is_empty();
        cursor.skip_continuations();
        let next = cursor.peek();
        let is_last = next.is_none_or(ends_word);
        match c {
            // With nothing to close it, this is text, or the other name of `test`.
            '[' if is_last => {}
            '*' | '?' | '[' => {
                word.is_glob = true;
                word.note_expansion(c);
            }
            // It also expands in the value of an assignment, as in `A=~/a:~/b`.
            '~' if is_first || (has_equals && word.text.ends_with(['=', ':'])) => {
                word.note_expansion(c)
            }
            '#' if is_first && !word.is_quoted => {
                return Err(special_character(c, "starts a comment"));
            }
            '=' if is_first && !is_last && next != Some('=') => {
                return Err(special_character(c, "expands to a program's path in zsh"));
            }
            '=' if !has_equals => {
                has_equals = true;
                word.is_assignment = !word.is_quoted && is_variable_name(&word.text);
            }
            '{' | '}' => braces.note(c, &word.text)?,
            _ => refuse_expansion(c, next)?,
        }
        word.text.push(c);
    }
}

fn read_single_quoted(cursor: &mut Cursor, word: &mut Word) -> Result<(), Refusal> {
    let (text, rest) = cursor.rest.split_once('\'').ok_or_else(unclosed_quote)?;
    word.text.push_str(text);
    cursor.rest = rest;
    Ok(())
}

fn read_double_quoted<'a>(
    cursor: &mut Cursor<'a>,
    word: &mut Word,
    read_substitution: ReadSubstitution<'_, 'a>,
) -> Result<(), Refusal> {
    while let Some(c) = cursor.next() {
        if c != '\\' {
            cursor.skip_continuations();
        }
        match c {
            '"' => return Ok(()),
            '\\' if cursor.eat("\n") => {}
            '\\' => {
                let escaped = read_escaped(cursor)?;
                // Before any other character, the backslash stays.
                if !matches!(escaped, '$' | '`' | '"' | '\\') {
                    word.text.push('\\');
                }
                word.text.push(escaped);
            }
            '$' if cursor.peek() == Some('(') => word.push_substitution(read_substitution(cursor)?),
            // `$'...'` is a kind of quote only outside quotes.
            '$' if cursor.peek() == Some('\'') => word.text.push(c),
            _ => {
                let next_in_quotes = cursor.peek().filter(|next| *next != '"');
                refuse_expansion(c, next_in_quotes)?;
                word.text.push(c);
            }
        }
    }
    Err(unclosed_quote())
}

/// Reads the character after a backslash.
fn read_escaped(cursor: &mut Cursor) -> Result<char, Refusal> {
    cursor
        .next()
        .ok_or_else(|| unparseable("a backslash at its end"))
}

/// Refuses the expansions that double quotes don't stop.
fn refuse_expansion(c: char, next: Option<char>) -> Result<(), Refusal> {
    let is_last = next.is_none_or(|next| is_blank(next) || next == '\n');
    // No shell names a parameter with these. zsh gives a meaning to `$=`, `$^`, `$~` and `$+`.
    let names_nothing = next.is_some_and(|next| "|&;<>)]}/\\.,:%".contains(next));
    let effect = match c {
        '`' => "substitutes a command's output",
        '$' if !is_last && !names_nothing => "starts an expansion",
        '!' if !is_last && next != Some('=') => "expands from the shell's history",
        _ => return Ok(()),
    };
    Err(special_character(c, effect))
}

fn is_blank(c: char) -> bool {
    matches!(c, ' ' | '\t')
}

fn ends_word(c: char) -> bool {
    is_blank(c) || operator_effect(c).is_some()
}

/// What `c` does, if it starts an operator.
fn operator_effect(c: char) -> Option<&'static str> {
    match c {
        '\n' | '\r' => Some("starts another command"),
        ';' | '&' | '|' => Some("joins commands"),
        '<' | '>' => Some("redirects"),
        '(' | ')' => Some("groups commands"),
        _ => None,
    }
}

fn special_character(c: char, effect: &str) -> Refusal {
    let advice = "write the words out, and put text in single quotes";
    metacharacter(format!("{c:?} {effect}; {advice}"))
}

fn unclosed_quote() -> Refusal {
    unparseable("a quote that is never closed")
}

pub(super) fn is_variable_name(text: &str) -> bool {
    text.starts_with(|c: char| !c.is_ascii_digit())
        && text.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}

/// The rows of a table of programs by each of their `names`. The first row to have a name counts.
pub(super) fn by_name<Row>(
    table: &'static [Row],
    names: fn(&Row) -> &'static str,
) -> HashMap<&'static str, &'static Row> {
    let mut rows = HashMap::new();
    for row in table {
        for name in names(row).split_ascii_whitespace() {
            rows.entry(name).or_insert(row);
        }
    }
    rows
}

/// Whether `word` is in `list`. The tables of programs, options and variables are written as words
/// with spaces between them.
pub(crate) fn is_listed(list: &str, word: &str) -> bool {
    list.split_ascii_whitespace().any(|item| item == word)
}
