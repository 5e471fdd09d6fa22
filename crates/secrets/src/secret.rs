//! A credential, and the tests that tell a real one from a placeholder, a variable or code.

use std::ops::Range;

use crate::text::{leading, offset_in};

/// A credential in a text.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Secret<'t> {
    /// What it is, in words such as `a GitHub token`.
    pub kind: &'static str,
    /// A slice of the text that was searched.
    pub value: &'t str,
    /// Whether it is surely real. Any other, such as `CHANGE_ME` or a plain word, is masked but
    /// refuses no call.
    pub is_certain: bool,
}

impl<'t> Secret<'t> {
    /// Its bytes in the `text` in which it was found.
    pub fn span_in(&self, text: &str) -> Range<usize> {
        let start = offset_in(text, self.value);
        start..start + self.value.len()
    }

    pub(crate) fn certain(kind: &'static str, value: &'t str) -> Self {
        Self {
            kind,
            value,
            is_certain: true,
        }
    }

    /// A password whose place leaves no doubt, as in a URL, so that even a plain word is certain.
    /// Returns `None` if the value could be no secret.
    pub(crate) fn password(kind: &'static str, value: &'t str) -> Option<Self> {
        if !could_be_secret(value) {
            return None;
        }
        Some(Self {
            kind,
            value,
            is_certain: !is_placeholder(value),
        })
    }
}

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

/// Whether `value` could be a secret at all.
pub(crate) fn could_be_secret(value: &str) -> bool {
    let is_filler = |c: char| !c.is_alphanumeric() || matches!(c, 'x' | 'X');
    if value.chars().all(is_filler) {
        return false;
    }
    // A stock number such as `123456` may well be someone's password.
    let is_number = value.bytes().all(|byte| byte.is_ascii_digit());
    if !is_number
        && STOCK_WORDS
            .iter()
            .any(|word| word.eq_ignore_ascii_case(value))
    {
        return false;
    }
    !is_reference(value) && !is_regex(value)
}

/// Whether `value` is part of a regular expression, as in a rule that looks for secrets.
fn is_regex(value: &str) -> bool {
    const MARKS: [&str; 7] = [r"\s", r"\d", r"\w", "[^", "(?:", "]{", "-z"];
    let start = &value[..value.floor_char_boundary(64)];
    if !start.contains(['[', '\\']) {
        return false;
    }
    // A random password may have one such mark by chance.
    let marks: usize = MARKS.iter().map(|mark| start.matches(mark).count()).sum();
    marks >= 2
}

/// Whether `value` only says where a secret is: a variable, a slot in a template, a file or a mask.
pub(crate) fn is_reference(value: &str) -> bool {
    const EXTENSIONS: [&str; 7] = [".json", ".pem", ".key", ".txt", ".yaml", ".yml", ".env"];
    let is_slot = value.starts_with(['<', '{', '[', '%'])
        && is_variable_name(value[1..].trim_end_matches(['>', '}', ']', '%']));
    is_slot
        || value.strip_prefix('$').is_some_and(is_variable_name)
        || value.strip_prefix('/').is_some_and(starts_with_folder)
        || starts_with_reference(value)
        || EXTENSIONS
            .iter()
            .any(|extension| value.ends_with(extension))
}

/// A name has either no digits or no lower case. A value that mixes the two may be random.
fn is_variable_name(name: &str) -> bool {
    let is_made_of = |class: fn(&u8) -> bool| {
        name.bytes()
            .all(|byte| class(&byte) || b"_.:-/ ".contains(&byte))
    };
    is_made_of(u8::is_ascii_alphabetic)
        || is_made_of(|byte| byte.is_ascii_uppercase() || byte.is_ascii_digit())
}

/// Whether the first name in `path` is a plain word, such as `home` or `Users`. Base64 may start
/// with a slash too.
fn starts_with_folder(path: &str) -> bool {
    let folder = leading(path, u8::is_ascii_alphabetic);
    let rest = &path[folder.len()..];
    let is_word = folder.bytes().skip(1).all(|byte| byte.is_ascii_lowercase());
    is_word && (rest.is_empty() || rest.starts_with('/'))
}

/// Whether `text` starts with a reference that its first characters give away, wherever it ends.
pub(crate) fn starts_with_reference(text: &str) -> bool {
    const OPENINGS: [&str; 12] = [
        "${", "$(", "{{", "#{", "%(", "<%", "<a ", "<an ", "$env:", "~/", "./", "../",
    ];
    OPENINGS.iter().any(|opening| text.starts_with(opening))
}

/// Whether `value` reads as a stand-in, such as `CHANGE_ME` or `your-github-token`.
pub(crate) fn is_placeholder(value: &str) -> bool {
    const INSTRUCTIONS: [&str; 6] = ["your", "change", "replace", "insert", "enter", "example"];
    let value = value[..value.floor_char_boundary(128)].to_ascii_lowercase();
    let is_separator = |c: char| matches!(c, '_' | '-' | '.' | ' ');
    let mut words = value.split(is_separator);
    let is_words = value
        .chars()
        .all(|c| c.is_ascii_alphabetic() || is_separator(c));
    (is_words && words.any(|word| INSTRUCTIONS.contains(&word)))
        || value.contains("xxxxxx")
        || is_stock_words(&value.replace(is_separator, ""))
}

/// Whether `text` is nothing but stock words, run together.
fn is_stock_words(text: &str) -> bool {
    // For each offset, this says whether the text before it is made of stock words.
    let mut ends_word = vec![false; text.len() + 1];
    ends_word[0] = true;
    for at in 0..text.len() {
        if !ends_word[at] {
            continue;
        }
        for word in STOCK_WORDS {
            if text[at..].starts_with(word) {
                ends_word[at + word.len()] = true;
            }
        }
    }
    ends_word[text.len()]
}

/// Whether `value` mixes cases and digits, or has a long unbroken run. Joined words such as
/// `YOUR_ACCESS_TOKEN_HERE` do neither.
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
