//! Reads a program's leading options, knowing which of them take a value.

use std::mem;

use super::words::is_listed;

/// The options that a program is known to have, as they are written, separated by spaces.
#[derive(Clone, Copy)]
pub(super) struct OptionSpec {
    pub(super) flags: &'static str,
    pub(super) valued: &'static str,
}

impl OptionSpec {
    fn knows(self, name: &str) -> bool {
        is_listed(self.flags, name) || is_listed(self.valued, name)
    }
}

/// One option, with its name as a spec would list it.
pub(super) enum ParsedOption<'a> {
    Flag(String),
    Valued(String, &'a str),
    /// Nothing after this can be trusted, since it may or may not take a value.
    Unknown(String),
}

/// Yields the options up to the first operand.
pub(super) struct Options<'a> {
    spec: OptionSpec,
    /// The unread letters of a word such as `-abc`.
    cluster: &'a str,
    unread: &'a [&'a str],
}

impl<'a> Options<'a> {
    pub(super) fn new(spec: OptionSpec, words: &'a [&'a str]) -> Self {
        Self {
            spec,
            cluster: "",
            unread: words,
        }
    }

    /// The words that are left, which are the operands once every option has been read.
    pub(super) fn operands(&self) -> &'a [&'a str] {
        self.unread
    }

    fn take_word(&mut self) -> Option<&'a str> {
        self.unread.split_off_first().copied()
    }

    fn next_in_cluster(&mut self) -> Option<ParsedOption<'a>> {
        let mut letters = self.cluster.chars();
        let name = format!("-{}", letters.next()?);
        self.cluster = letters.as_str();
        // The rest of the word is the option's value, as in `-n5`.
        let mut attached = None;
        if !self.cluster.is_empty() && is_listed(self.spec.valued, &name) {
            attached = Some(mem::take(&mut self.cluster));
        }
        Some(self.parse(name, attached))
    }

    /// `attached` is a value in the same word as the name.
    fn parse(&mut self, name: String, attached: Option<&'a str>) -> ParsedOption<'a> {
        if is_listed(self.spec.valued, &name) {
            match attached.or_else(|| self.take_word()) {
                Some(value) => ParsedOption::Valued(name, value),
                None => ParsedOption::Unknown(name),
            }
        } else if attached.is_none() && is_listed(self.spec.flags, &name) {
            ParsedOption::Flag(name)
        } else {
            ParsedOption::Unknown(name)
        }
    }
}

impl<'a> Iterator for Options<'a> {
    type Item = ParsedOption<'a>;

    fn next(&mut self) -> Option<ParsedOption<'a>> {
        if !self.cluster.is_empty() {
            return self.next_in_cluster();
        }
        if !self.unread.first()?.starts_with('-') {
            return None;
        }
        let word = self.take_word()?;
        if word == "--" {
            return None;
        }
        // A long option may have one dash, as PowerShell's `-File` does.
        if word == "-" || word.starts_with("--") || self.spec.knows(word) {
            return Some(match word.split_once('=') {
                Some((name, value)) => self.parse(name.to_owned(), Some(value)),
                None => self.parse(word.to_owned(), None),
            });
        }
        self.cluster = &word[1..];
        self.next_in_cluster()
    }
}
