//! Finds passwords by a program's name and option, since `-p` and `-u` mean other things elsewhere.

use std::ops::Range;

use crate::labels;
use crate::secret::{Secret, looks_random};
use crate::text::{first_word, is_word_start, leading, offset_in, quoted, skip_quote, strip_quote};

/// A program that takes a secret on its command line.
struct Program {
    /// It also covers the names that it starts, as `mysql` does `mysqldump`.
    name: &'static str,
    options: &'static [(&'static str, OptionValue)],
}

/// What an option's value is.
#[derive(Clone, Copy, PartialEq)]
enum OptionValue {
    Password,
    /// A password that must be attached to the option. After a space comes another operand.
    AttachedPassword,
    NameAndPassword,
    Cookies,
}

use OptionValue::{AttachedPassword, Cookies, NameAndPassword, Password};

const PROGRAMS: [Program; 11] = [
    Program {
        name: "curl",
        options: &[
            ("-u", NameAndPassword),
            ("-U", NameAndPassword),
            ("--user", NameAndPassword),
            ("--proxy-user", NameAndPassword),
            ("-b", Cookies),
        ],
    },
    Program {
        name: "mysql",
        options: &[("-p", AttachedPassword)],
    },
    Program {
        name: "mariadb",
        options: &[("-p", AttachedPassword)],
    },
    Program {
        name: "mongo",
        options: &[("-p", Password)],
    },
    Program {
        name: "sshpass",
        options: &[("-p", Password)],
    },
    Program {
        name: "login",
        options: &[("-p", Password)],
    },
    Program {
        name: "redis-cli",
        options: &[("-a", Password)],
    },
    Program {
        name: "sqlcmd",
        options: &[("-P", Password)],
    },
    Program {
        name: "ldap",
        options: &[("-w", Password)],
    },
    Program {
        name: "unzip",
        options: &[("-P", Password)],
    },
    Program {
        name: "zip",
        options: &[("-P", Password)],
    },
];

/// The most letters before a short option in one word. A longer word is a long option.
const MAX_CLUSTER: usize = 5;

pub(crate) fn names() -> impl Iterator<Item = &'static str> {
    PROGRAMS.into_iter().map(|program| program.name)
}

/// The search of one text.
#[derive(Default)]
pub(crate) struct Search {
    /// Each stretch of text is read once for each program, however often that is named in it.
    read_until: [usize; PROGRAMS.len()],
}

impl Search {
    /// Adds the secrets in the options of the program at `index`, whose `name` is in `text`.
    pub(crate) fn read<'t>(
        &mut self,
        text: &'t str,
        index: usize,
        name: Range<usize>,
        found: &mut Vec<Secret<'t>>,
    ) {
        if name.start < self.read_until[index] || !is_word_start(&text[..name.start]) {
            return;
        }
        let after = &text[name.end..];
        let suffix = leading(after, |byte| byte.is_ascii_alphabetic() || *byte == b'.');
        let mut words = CommandWords {
            rest: &after[suffix.len()..],
        };
        if words.rest.starts_with([' ', '\t', '"', '\'', '\\']) {
            PROGRAMS[index].read_options(text, &mut words, found);
        }
        self.read_until[index] = offset_in(text, words.rest);
    }
}

impl Program {
    /// Adds the secrets among `words`, which are a part of `text`.
    fn read_options<'t>(
        &self,
        text: &'t str,
        words: &mut CommandWords<'t>,
        found: &mut Vec<Secret<'t>>,
    ) {
        // Quotes may open inside a word, as in `-p'…'` and `-u kim:"…"`.
        let unquoted = |value: &'t str| quoted(&text[offset_in(text, value)..]).unwrap_or(value);
        while let Some(word) = words.next() {
            let Some((attached, expected)) = self.option_in(word) else {
                continue;
            };
            let mut value = unquoted(attached);
            if value.is_empty() && expected != AttachedPassword {
                value = words.next().unwrap_or(value);
            }
            let password = match expected {
                Password | AttachedPassword if value.starts_with('-') => continue,
                Password | AttachedPassword => value,
                NameAndPassword => match value.split_once(':') {
                    // An API key is often given as the name, with an empty password.
                    Some((name, "")) if looks_random(name) => name,
                    Some((_, password)) => unquoted(password),
                    None => continue,
                },
                Cookies => {
                    labels::find_cookies(value, found);
                    continue;
                }
            };
            if let Some(secret) = Secret::password("a password", password) {
                found.push(secret);
            }
        }
    }

    /// If `word` is one of the options, returns the text attached to it and what its value is.
    fn option_in<'t>(&self, word: &'t str) -> Option<(&'t str, OptionValue)> {
        for &(option, expected) in self.options {
            if let Some(attached) = attached_to(option, word) {
                return Some((attached, expected));
            }
        }
        None
    }
}

/// What is attached to `option` in `word`, which may be empty. Returns `None` for any other word.
fn attached_to<'t>(option: &str, word: &'t str) -> Option<&'t str> {
    let is_long = option.starts_with("--");
    if let Some(rest) = word.strip_prefix(option) {
        if is_long && !rest.is_empty() {
            return rest.strip_prefix('=');
        }
        return Some(rest);
    }
    if is_long {
        return None;
    }
    // A short option may end a cluster, as in `-su`.
    let cluster = word.strip_prefix('-')?.strip_suffix(&option[1..])?;
    if cluster.len() > MAX_CLUSTER || !cluster.bytes().all(|byte| byte.is_ascii_alphabetic()) {
        return None;
    }
    // Even an empty value must be a slice of the text, since its offset is taken.
    Some(&word[word.len()..])
}

/// The words of a command, in a shell's line or in a JSON list.
struct CommandWords<'t> {
    rest: &'t str,
}

impl<'t> Iterator for CommandWords<'t> {
    type Item = &'t str;

    fn next(&mut self) -> Option<&'t str> {
        // These are a line continuation, plain and inside JSON, and a tab inside JSON.
        const ESCAPED_BLANKS: [&str; 5] = ["\\\n", "\\\r\n", r"\\\n", r"\\\r\n", r"\t"];
        loop {
            let rest = self.rest.trim_start_matches([' ', '\t', ',', ':', '[']);
            if let Some(after_blank) = ESCAPED_BLANKS
                .iter()
                .find_map(|blank| rest.strip_prefix(blank))
            {
                self.rest = after_blank;
                continue;
            }
            if let Some(after_quote) = strip_quote(rest) {
                let Some(word) = quoted(rest) else {
                    // The mark opens no string, so it may be the end of the one before.
                    self.rest = after_quote;
                    continue;
                };
                self.rest = skip_quote(&after_quote[word.len()..]);
                return Some(word);
            }
            let word = first_word(rest);
            if word.is_empty() || word.starts_with(['|', ';', '&', '}', ']']) {
                self.rest = rest;
                return None;
            }
            let word = word.trim_end_matches(';');
            self.rest = &rest[word.len()..];
            return Some(word);
        }
    }
}
