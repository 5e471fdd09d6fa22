//! The value after a label or an option: where it ends, and whether it is real.

use crate::{Secret, run};

/// Words that stand in for a secret, or that follow its name in code and in prose.
const STOCK_WORDS: &[&str] = &[
    "a",
    "access",
    "admin",
    "an",
    "any",
    "api",
    "argument",
    "auth",
    "bool",
    "boolean",
    "bytes",
    "change",
    "client",
    "db",
    "default",
    "demo",
    "dev",
    "dummy",
    "empty",
    "enter",
    "example",
    "false",
    "field",
    "flag",
    "goes",
    "guest",
    "here",
    "hidden",
    "id",
    "include",
    "insert",
    "int",
    "invalid",
    "it",
    "key",
    "me",
    "missing",
    "my",
    "mysql",
    "name",
    "new",
    "nil",
    "none",
    "null",
    "number",
    "object",
    "omit",
    "option",
    "optional",
    "pass",
    "passwd",
    "password",
    "placeholder",
    "postgres",
    "put",
    "pw",
    "pwd",
    "redacted",
    "replace",
    "required",
    "root",
    "sample",
    "secret",
    "secure",
    "some",
    "str",
    "string",
    "strong",
    "super",
    "test",
    "text",
    "the",
    "this",
    "todo",
    "token",
    "true",
    "undefined",
    "user",
    "username",
    "value",
    "varchar",
    "x",
    "your",
    "1",
    "12",
    "123",
    "1234",
    "12345",
    "123456",
];

/// The longest quoted value. The bound keeps the search for a closing quote linear.
const LONGEST_QUOTED: usize = 8 << 10;

/// A quote, with the backslashes that JSON has put before it.
#[derive(Clone, Copy)]
pub(crate) struct QuoteMark {
    backslashes: usize,
    mark: u8,
}

impl QuoteMark {
    /// The quote that `text` starts with, and what follows it.
    pub(crate) fn strip(text: &str) -> Option<(Self, &str)> {
        let backslashes = text
            .bytes()
            .take(8)
            .take_while(|byte| *byte == b'\\')
            .count();
        let mark = *text
            .as_bytes()
            .get(backslashes)
            .filter(|byte| b"\"'`".contains(byte))?;
        Some((Self { backslashes, mark }, &text[backslashes + 1..]))
    }

    /// The start of `text`, up to the quote that closes this one on the same line.
    fn enclosed(self, text: &str) -> Option<&str> {
        let bytes = &text.as_bytes()[..text.len().min(LONGEST_QUOTED)];
        for at in memchr::memchr2_iter(self.mark, b'\n', bytes).take_while(|at| bytes[*at] != b'\n')
        {
            let backslashes = bytes[..at]
                .iter()
                .rev()
                .take_while(|byte| **byte == b'\\')
                .count();
            // Each level of JSON doubles the backslashes, so any other count is a quote inside the value.
            if backslashes % (2 * (self.backslashes + 1)) == self.backslashes {
                return Some(&text[..at - self.backslashes]);
            }
        }
        None
    }
}

pub(crate) fn without_quote(text: &str) -> &str {
    QuoteMark::strip(text).map_or(text, |(_, rest)| rest)
}

/// What the quotes at the start of `text` enclose, if it starts with one that opens a string and is closed.
pub(crate) fn quoted(text: &str) -> Option<&str> {
    let (quote, rest) = QuoteMark::strip(text)?;
    if closes_string(rest) {
        None
    } else {
        quote.enclosed(rest)
    }
}

/// Whether the quote before `rest` ends a string, as after the prompt in `input("Password: ")`.
pub(crate) fn closes_string(rest: &str) -> bool {
    rest.starts_with([',', ')', '}', ']', ';', ' '])
}

/// The start of `text`, up to white space or a quote, either of which may be escaped.
pub(crate) fn word(text: &str) -> &str {
    word_until(text, |_, _| false)
}

/// As [`word`], or up to a character that `is_end`, given the text after it.
pub(crate) fn word_until(text: &str, is_end: impl Fn(char, &str) -> bool) -> &str {
    let ends_word = |&(at, c): &(usize, char)| {
        let rest = &text[at + c.len_utf8()..];
        match c {
            '\\' => rest.starts_with(['n', 'r', 't']) || QuoteMark::strip(rest).is_some(),
            '\'' => !rest.starts_with(char::is_alphanumeric),
            '<' => rest.starts_with('/'),
            '"' | '`' | '…' | '«' | '»' | '、' | '。' | '，' | '；' => true,
            _ => c.is_whitespace() || c.is_control() || is_end(c, rest),
        }
    };
    &text[..text
        .char_indices()
        .find(ends_word)
        .map_or(text.len(), |(at, _)| at)]
}

/// Whether `text` starts at the end of a line or of a string.
pub(crate) fn ends_line(text: &str) -> bool {
    let text = text.trim_start_matches(' ');
    text.is_empty() || text.starts_with(['\n', '\r', '\\', '"', '#'])
}

/// A password whose place leaves no doubt, as in a URL, so that even a plain word is certain.
pub(crate) fn password<'t>(kind: &'static str, value: &'t str) -> Option<Secret<'t>> {
    is_possible(value).then(|| Secret {
        kind,
        value,
        is_certain: !is_placeholder(value),
    })
}

/// Whether `value` could be a secret at all.
pub(crate) fn is_possible(value: &str) -> bool {
    let is_filler = |c: char| !c.is_alphanumeric() || matches!(c, 'x' | 'X');
    let is_stock_word = STOCK_WORDS
        .iter()
        .any(|word| word.eq_ignore_ascii_case(value));
    let is_number = value.bytes().all(|byte| byte.is_ascii_digit());
    !value.chars().all(is_filler)
        && (is_number || !is_stock_word)
        && !is_reference(value)
        && !is_pattern(value)
}

/// Whether `value` is part of a regular expression, as in a rule that looks for secrets. A random password may
/// have one such mark by chance.
fn is_pattern(value: &str) -> bool {
    const MARKS: [&str; 7] = [r"\s", r"\d", r"\w", "[^", "(?:", "]{", "-z"];
    let start = &value[..value.floor_char_boundary(64)];
    start.contains(['[', '\\'])
        && MARKS
            .iter()
            .map(|mark| start.matches(mark).count())
            .sum::<usize>()
            >= 2
}

/// Whether `value` only says where a secret is: a variable, a slot in a template, a file, or a mask.
pub(crate) fn is_reference(value: &str) -> bool {
    const FILES: [&str; 7] = [".json", ".pem", ".key", ".txt", ".yaml", ".yml", ".env"];
    let is_name = |name: &str| {
        let is_of = |class: fn(&u8) -> bool| {
            name.bytes()
                .all(|byte| class(&byte) || b"_.:-/ ".contains(&byte))
        };
        is_of(u8::is_ascii_alphabetic)
            || is_of(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit())
    };
    let is_path = |path: &str| {
        let folder = run(path, u8::is_ascii_alphabetic);
        folder.bytes().skip(1).all(|byte| byte.is_ascii_lowercase())
            && (path == folder || path[folder.len()..].starts_with('/'))
    };
    let is_in_brackets = value.starts_with(['<', '{', '[', '%'])
        && is_name(value[1..].trim_end_matches(['>', '}', ']', '%']));
    is_in_brackets
        || value.strip_prefix('$').is_some_and(is_name)
        || value.strip_prefix('/').is_some_and(is_path)
        || starts_reference(value)
        || FILES.iter().any(|ending| value.ends_with(ending))
}

/// Whether `text` starts with a reference that its first characters give away, wherever that ends.
pub(crate) fn starts_reference(text: &str) -> bool {
    const OPENINGS: [&str; 12] = [
        "${", "$(", "{{", "#{", "%(", "<%", "<a ", "<an ", "$env:", "~/", "./", "../",
    ];
    OPENINGS.iter().any(|opening| text.starts_with(opening))
}

/// Whether `value` reads as a stand-in, such as `CHANGE_ME` or `your-github-token`.
pub(crate) fn is_placeholder(value: &str) -> bool {
    const ORDERS: [&str; 6] = ["your", "change", "replace", "insert", "enter", "example"];
    let value = value[..value.floor_char_boundary(128)].to_ascii_lowercase();
    let is_separator = |c: char| matches!(c, '_' | '-' | '.' | ' ');
    let mut words = value.split(is_separator);
    let is_words = value
        .chars()
        .all(|c| c.is_ascii_alphabetic() || is_separator(c));
    (is_words && words.any(|word| ORDERS.contains(&word)))
        || value.contains("xxxxxx")
        || is_stock_words(&value.replace(is_separator, ""))
}

/// Whether `text` is nothing but stock words, run together.
fn is_stock_words(text: &str) -> bool {
    let mut ends_word = vec![false; text.len() + 1];
    ends_word[0] = true;
    for at in 0..text.len() {
        if ends_word[at] {
            for word in STOCK_WORDS
                .iter()
                .filter(|word| text[at..].starts_with(**word))
            {
                ends_word[at + word.len()] = true;
            }
        }
    }
    ends_word[text.len()]
}

/// Words joined by dashes, such as `YOUR_ACCESS_TOKEN_HERE`, have no long run and no mix of cases and digits.
pub(crate) fn looks_random(value: &str) -> bool {
    let classes = [
        u8::is_ascii_digit,
        u8::is_ascii_lowercase,
        u8::is_ascii_uppercase,
    ];
    classes
        .iter()
        .all(|class| value.as_bytes().iter().any(class))
        || value
            .split(|c: char| !c.is_ascii_alphanumeric())
            .any(|run| run.len() >= 16)
}
