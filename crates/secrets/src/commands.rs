//! Passwords that only a program's name gives away, since `-p` and `-u` mean other things elsewhere.

use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, MatchKind};

use crate::value::{self, QuoteMark};
use crate::{Secret, labels, offset, run, starts_word};

/// What an option's value is.
#[derive(Clone, Copy, PartialEq)]
enum Holds {
    Password,
    /// A password that must be joined to the option. After a space comes another operand.
    JoinedPassword,
    NameAndPassword,
    Cookies,
}

use Holds::{Cookies, JoinedPassword, NameAndPassword, Password};

const CURL: &[(&str, Holds)] = &[
    ("-u", NameAndPassword),
    ("-U", NameAndPassword),
    ("--user", NameAndPassword),
    ("--proxy-user", NameAndPassword),
    ("-b", Cookies),
];

/// A name also covers those that it starts, as `mysql` does `mysqldump`.
const PROGRAMS: [(&str, &[(&str, Holds)]); 11] = [
    ("curl", CURL),
    ("mysql", &[("-p", JoinedPassword)]),
    ("mariadb", &[("-p", JoinedPassword)]),
    ("mongo", &[("-p", Password)]),
    ("sshpass", &[("-p", Password)]),
    ("login", &[("-p", Password)]),
    ("redis-cli", &[("-a", Password)]),
    ("sqlcmd", &[("-P", Password)]),
    ("ldap", &[("-w", Password)]),
    ("unzip", &[("-P", Password)]),
    ("zip", &[("-P", Password)]),
];

pub(crate) fn find<'t>(text: &'t str, found: &mut Vec<Secret<'t>>) {
    static NAMES: LazyLock<AhoCorasick> = LazyLock::new(|| {
        let names = PROGRAMS.map(|(name, _)| name);
        AhoCorasick::builder()
            .match_kind(MatchKind::LeftmostFirst)
            .build(names)
            .expect("they are few")
    });
    // Each stretch of text is read once for each program, however often that is named in it.
    let mut read_until = [0; PROGRAMS.len()];
    for name in NAMES.find_iter(text) {
        let program = name.pattern().as_usize();
        if name.start() < read_until[program] || !starts_word(&text[..name.start()]) {
            continue;
        }
        let ending = run(&text[name.end()..], |byte| {
            byte.is_ascii_alphabetic() || *byte == b'.'
        });
        let mut words = Words {
            rest: &text[name.end() + ending.len()..],
        };
        if words.rest.starts_with([' ', '\t', '"', '\'', '\\']) {
            read_options(text, &mut words, PROGRAMS[program].1, found);
        }
        read_until[program] = offset(text, words.rest);
    }
}

fn read_options<'t>(
    text: &'t str,
    words: &mut Words<'t>,
    options: &[(&str, Holds)],
    found: &mut Vec<Secret<'t>>,
) {
    // Quotes may open inside a word, as in `-p'…'` and `-u kim:"…"`.
    let unquoted = |value: &'t str| value::quoted(&text[offset(text, value)..]).unwrap_or(value);
    while let Some(word) = words.next() {
        let given = options
            .iter()
            .find_map(|(option, holds)| Some((after_option(word, option)?, *holds)));
        let Some((joined, holds)) = given else {
            continue;
        };
        let mut value = unquoted(joined);
        if value.is_empty() && holds != JoinedPassword {
            value = words.next().unwrap_or(value);
        }
        let password = match (holds, value.split_once(':')) {
            (Password | JoinedPassword, _) if !value.starts_with('-') => value,
            // An API key is often given as the name, with an empty password.
            (NameAndPassword, Some((name, ""))) if value::looks_random(name) => name,
            (NameAndPassword, Some((_, password))) => unquoted(password),
            (Cookies, _) => {
                labels::cookies(value, found);
                continue;
            }
            _ => continue,
        };
        found.extend(value::password("a password", password));
    }
}

/// What is joined to `option` in `word`. A short option may end a cluster, as in `-su`.
fn after_option<'t>(word: &'t str, option: &str) -> Option<&'t str> {
    if option.starts_with("--") {
        let rest = word.strip_prefix(option)?;
        return if rest.is_empty() {
            Some(rest)
        } else {
            rest.strip_prefix('=')
        };
    }
    word.strip_prefix(option).or_else(|| {
        let cluster = word.strip_prefix('-')?.strip_suffix(&option[1..])?;
        (cluster.len() <= 5 && cluster.bytes().all(|byte| byte.is_ascii_alphabetic()))
            .then(|| &word[word.len()..])
    })
}

/// The words of a command, in a shell's line or in a JSON list.
struct Words<'t> {
    rest: &'t str,
}

impl<'t> Iterator for Words<'t> {
    type Item = &'t str;

    fn next(&mut self) -> Option<&'t str> {
        loop {
            self.rest = self.rest.trim_start_matches([' ', '\t', ',', ':', '[']);
            let continuations = ["\\\n", "\\\r\n", r"\\\n", r"\\\r\n", r"\t"];
            if let Some(rest) = continuations
                .iter()
                .find_map(|it| self.rest.strip_prefix(it))
            {
                self.rest = rest;
            } else if let Some((_, rest)) = QuoteMark::strip(self.rest) {
                let quoted = value::quoted(self.rest);
                self.rest = quoted.map_or(rest, |word| value::without_quote(&rest[word.len()..]));
                if quoted.is_some() {
                    return quoted;
                }
            } else {
                let word = value::word(self.rest);
                if word.is_empty() || word.starts_with(['|', ';', '&', '}', ']']) {
                    return None;
                }
                let word = word.trim_end_matches(';');
                self.rest = &self.rest[word.len()..];
                return Some(word);
            }
        }
    }
}
