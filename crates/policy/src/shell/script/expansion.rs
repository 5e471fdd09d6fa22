//! Undoes the quoting of a word, and follows its substitutions and variables.

use std::mem;

use super::lists::Source;
use super::{Outputs, Reader};
use crate::shell::words::{Cursor, is_variable_name};
use crate::wildcard;

/// What stands in a word for the output of a substitution.
pub(super) const OUTPUT: &str = "$(…)";

/// A word without its quotes.
#[derive(Debug, Default, Clone)]
pub(super) struct Word {
    pub(super) text: String,
    pub(super) is_quoted: bool,
    /// The commands whose output it holds.
    pub(super) sources: Vec<Outputs>,
}

impl Word {
    pub(super) fn plain(text: &str) -> Self {
        Self {
            text: text.into(),
            ..Self::default()
        }
    }

    pub(super) fn substitution(outputs: Vec<usize>) -> Self {
        Self {
            sources: vec![outputs.into()],
            ..Self::plain(OUTPUT)
        }
    }

    /// One word that has these, with spaces between them.
    pub(super) fn joined(words: &[Self]) -> Self {
        let mut joined = Self::default();
        for (index, word) in words.iter().enumerate() {
            if index > 0 {
                joined.text.push(' ');
            }
            joined.append(word);
        }
        joined
    }

    /// The name and value, if it is `NAME=value`.
    pub(super) fn as_assignment(&self) -> Option<(&str, &str)> {
        let (name, value) = self.text.split_once('=')?;
        is_variable_name(name.trim_end_matches('+')).then_some((name, value))
    }

    fn append(&mut self, other: &Self) {
        self.text.push_str(&other.text);
        self.is_quoted |= other.is_quoted;
        self.sources.extend_from_slice(&other.sources);
    }
}

impl Reader {
    /// Reads up to a blank or an operator. An unquoted variable may give several words, or none.
    pub(super) fn read_words(&mut self, source: &mut Source<'_>) -> Vec<Word> {
        let mut words = Vec::new();
        let mut word = Word::default();
        // The offsets in `word` of the braces and commas that are not quoted.
        let mut braces = Vec::new();
        let is_windows_path = starts_windows_path(source.cursor.rest);
        let is_assignment = source.cursor.rest[name_length(source.cursor.rest)..].starts_with('=');
        while let Some(c) = source.cursor.next_in_word() {
            word.is_quoted |= matches!(c, '\'' | '"' | '\\');
            match c {
                '\'' => self.read_single_quoted(&mut source.cursor, &mut word),
                '"' => self.read_double_quoted(source, &mut word, Some('"')),
                '\\' if source.cursor.eat("\n") || source.cursor.eat("\r\n") => {}
                '\\' if is_windows_path => word.text.push(c),
                '\\' => word.text.extend(source.cursor.next()),
                '`' => word.append(&self.read_backticks(&mut source.cursor)),
                '$' if source.cursor.eat("'") => self.read_ansi_c(&mut source.cursor, &mut word),
                '$' if source.cursor.peek() == Some('"') => {}
                '$' if is_assignment => word.append(&self.read_dollar(source)),
                '$' => {
                    let value = self.read_dollar(source);
                    word.sources.extend(value.sources);
                    for (index, field) in value.text.split([' ', '\t', '\n']).enumerate() {
                        if index > 0 && !word.text.is_empty() {
                            self.add_word(
                                mem::take(&mut word),
                                &mem::take(&mut braces),
                                &mut words,
                            );
                        }
                        word.text.push_str(field);
                    }
                }
                '{' | ',' | '}' if !is_assignment && !word.text.ends_with('$') => {
                    braces.push(word.text.len());
                    word.text.push(c);
                }
                _ => word.text.push(c),
            }
        }
        if word.is_quoted || !word.text.is_empty() {
            self.add_word(word, &braces, &mut words);
        }
        words
    }

    /// Adds the words that the brace lists in `word` stand for, or past the limit the word itself.
    fn add_word(&mut self, word: Word, braces: &[usize], words: &mut Vec<Word>) {
        if braces.len() < "{,}".len() {
            return words.push(word);
        }
        let is_syntax = |offset| braces.binary_search(&offset).is_ok();
        let Some(texts) =
            wildcard::expand_braces(&word.text, is_syntax, &mut self.brace_bytes_left)
        else {
            self.is_ill_formed = true;
            return words.push(word);
        };
        let mut sources = word.sources;
        for text in texts.into_iter().filter(|text| !text.is_empty()) {
            words.push(Word {
                text,
                is_quoted: word.is_quoted,
                sources: mem::take(&mut sources),
            });
        }
    }

    /// The body of a here-document whose delimiter is not quoted.
    pub(super) fn expand_body(&mut self, body: &str) -> Word {
        let mut word = Word::default();
        if self.spend(body.len()) {
            self.read_double_quoted(&mut Source::unparsed(body), &mut word, None);
        }
        word
    }

    pub(super) fn set_variable(&mut self, assignment: &Word) {
        if let Some((name, value)) = assignment.as_assignment() {
            let value = Word {
                sources: assignment.sources.clone(),
                ..Word::plain(value)
            };
            self.variables.insert(name.into(), value);
        }
    }

    /// After `for NAME in WORDS`, the variable stands for all of the words.
    pub(super) fn set_loop_variable(&mut self, words: &[Word]) {
        if let [_, name, keyword, values @ ..] = words
            && keyword.text == "in"
        {
            let values = Word::joined(values);
            self.variables.insert(name.text.clone(), values);
        }
    }

    fn read_single_quoted(&mut self, cursor: &mut Cursor<'_>, word: &mut Word) {
        let Some((text, rest)) = cursor.rest.split_once('\'') else {
            self.is_lost = true;
            return;
        };
        word.text.push_str(text);
        cursor.rest = rest;
    }

    /// Reads to the `closer`, or with none to the end of the text.
    fn read_double_quoted(
        &mut self,
        source: &mut Source<'_>,
        word: &mut Word,
        closer: Option<char>,
    ) {
        while let Some(c) = source.cursor.next() {
            match c {
                _ if Some(c) == closer => return,
                '\\' if source.cursor.eat("\n") => {}
                '\\' if source.cursor.rest.starts_with(['$', '`', '"', '\\']) => {
                    word.text.extend(source.cursor.next());
                }
                '`' => word.append(&self.read_backticks(&mut source.cursor)),
                '$' => word.append(&self.read_dollar(source)),
                _ => word.text.push(c),
            }
        }
        self.is_lost |= closer.is_some();
    }

    /// Reads the rest of `$'...'`.
    fn read_ansi_c(&mut self, cursor: &mut Cursor<'_>, word: &mut Word) {
        word.is_quoted = true;
        while let Some(c) = cursor.next() {
            match c {
                '\'' => return,
                '\\' => word.text.extend(read_escape(cursor)),
                _ => word.text.push(c),
            }
        }
        self.is_lost = true;
    }

    fn read_backticks(&mut self, cursor: &mut Cursor<'_>) -> Word {
        let mut script = String::new();
        loop {
            match cursor.next() {
                Some('`') => break,
                Some('\\') if cursor.rest.starts_with(['$', '`', '\\']) => {
                    script.extend(cursor.next());
                }
                Some(c) => script.push(c),
                None => {
                    self.is_lost = true;
                    break;
                }
            }
        }
        Word::substitution(self.read_nested(&script, None))
    }

    /// Reads what follows a `$`. What can't be known stays as it is written.
    fn read_dollar(&mut self, source: &mut Source<'_>) -> Word {
        if source.cursor.peek() == Some('(') && self.can_nest() {
            source.cursor.skip(1);
            let is_arithmetic = source.cursor.peek() == Some('(');
            let first = self.commands.len();
            let outputs = self.read_list(source, None, true);
            if is_arithmetic {
                self.mark_as_values(first);
            }
            return Word::substitution(outputs);
        }
        let rest = source.cursor.rest;
        let (name, default, length) = match rest.strip_prefix('{') {
            Some(braced) => read_braced(braced).unwrap_or_default(),
            None => (&rest[..name_length(rest)], "", name_length(rest)),
        };
        let default = (!default.is_empty()).then(|| Word::plain(default));
        let Some(value) = self.value_of(name).or(default) else {
            return Word::plain("$");
        };
        source.cursor.skip(length);
        value
    }

    /// A script may set `HOME` or `IFS` in a branch that is never taken, so that is skipped.
    fn value_of(&mut self, name: &str) -> Option<Word> {
        match name {
            "HOME" => return Some(Word::plain("~")),
            "IFS" => return Some(Word::plain(" ")),
            _ => {}
        }
        let value = self.variables.get(name)?;
        if !self.spend(value.text.len() + value.sources.len()) {
            return None;
        }
        self.variables.get(name).cloned()
    }
}

/// The name, default and whole length of `{NAME}`, `{NAME:-default}` or `{NAME:?message}`, from the
/// text after its opening brace.
fn read_braced(text: &str) -> Option<(&str, &str, usize)> {
    let end = text.find(['}', '$', '`', '\'', '"', '\\'])?;
    let (name, suffix) = text[..end].split_at(name_length(text));
    let default = match suffix.strip_prefix(":-") {
        Some(default) => default,
        None if suffix.is_empty() || suffix.starts_with(":?") => "",
        None => return None,
    };
    text[end..]
        .starts_with('}')
        .then_some((name, default, end + 2))
}

fn name_length(text: &str) -> usize {
    let is_in_name = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_';
    text.bytes().take_while(is_in_name).count()
}

/// The same line may be meant for PowerShell or cmd, where a backslash is part of a path.
fn starts_windows_path(text: &str) -> bool {
    let is_in_name = |c: char| c.is_ascii_alphanumeric() || "_.~$%:".contains(c);
    let (first, rest) = text.split_at(text.find(|c| !is_in_name(c)).unwrap_or(text.len()));
    let is_root = first.starts_with(['.', '~', '$', '%']) || first.ends_with(':');
    is_root && rest.starts_with('\\') && !rest[1..].starts_with(['\'', '"', ';', '(', ')'])
}

/// Reads what follows a backslash in `$'...'`.
fn read_escape(cursor: &mut Cursor<'_>) -> Option<char> {
    let (radix, most_digits) = match cursor.peek()? {
        '0'..='7' => (8, 3),
        _ if cursor.eat("x") => (16, 2),
        _ if cursor.eat("u") => (16, 4),
        _ if cursor.eat("U") => (16, 8),
        _ if cursor.eat("n") => return Some('\n'),
        _ if cursor.eat("t") => return Some('\t'),
        _ => return cursor.next(),
    };
    let digits = cursor.rest.chars().take(most_digits);
    let length = digits.take_while(|c| c.is_digit(radix)).count();
    let code = u32::from_str_radix(&cursor.rest[..length], radix).ok()?;
    cursor.skip(length);
    char::from_u32(code)
}
