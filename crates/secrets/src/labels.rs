//! Values that have no shape of their own, and are known by the name before them.

use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, MatchKind};

use crate::value::{self, QuoteMark, without_quote};
use crate::{Secret, offset, run};

/// The kind of a secret that is known only by its name.
pub const SETTING: &str = "a secret setting";
/// The kind of a cookie's value.
pub const COOKIE: &str = "a cookie";

/// Each name that [`Label::of`] knows has one of these in it.
const STEMS: [&str; 12] = [
    "pass",
    "pwd",
    "_pw",
    "secret",
    "token",
    "key",
    "auth",
    "cookie",
    "credential",
    "sig",
    "sess",
    "bearer",
];

const PASSWORDS: [&str; 5] = ["password", "passwords", "passwd", "passphrase", "passcode"];
const KEYS: [&str; 14] = [
    "secret",
    "token",
    "apikey",
    "accesskey",
    "secretkey",
    "privatekey",
    "keybase",
    "credential",
    "credentials",
    "authorization",
    "sessid",
    "jsessionid",
    "bearer",
    "amzsignature",
];
/// Words that make a `key` a secret one.
const KEY_QUALIFIERS: [&str; 14] = [
    "auth",
    "app",
    "application",
    "account",
    "admin",
    "client",
    "consumer",
    "encryption",
    "functions",
    "license",
    "master",
    "service",
    "signing",
    "subscription",
];
/// Words before a `token`, a `KEY` or a `password` that make it something else.
const OTHER_QUALIFIERS: [&str; 27] = [
    "ask",
    "bos",
    "cache",
    "cancellation",
    "continuation",
    "cursor",
    "eos",
    "foreign",
    "idempotency",
    "issue",
    "max",
    "next",
    "no",
    "object",
    "pad",
    "page",
    "pagination",
    "partition",
    "primary",
    "progress",
    "project",
    "public",
    "publishable",
    "resume",
    "sort",
    "sync",
    "with",
];
/// The words that may stand before the credentials of an `Authorization` header.
const SCHEMES: [&str; 8] = [
    "basic",
    "bearer",
    "token",
    "apikey",
    "api-key",
    "key",
    "bot",
    "negotiate",
];

const LONGEST_NAME: usize = 80;
/// A longer value is never searched for labels of its own, which keeps the search linear.
const LONGEST_SEARCHED_VALUE: usize = 256;

/// What a name says of its value.
#[derive(Clone, Copy, PartialEq)]
enum Label {
    /// People choose these, so one may be short, or a plain word.
    Password,
    /// Programs make these, so one is long.
    Key,
    Cookies,
}

/// How firmly the syntax ties a value to its name.
#[derive(Clone, Copy, PartialEq)]
enum Tie {
    /// The value is data: it is quoted, or stands in a variable, an option, a header or a query.
    Literal,
    /// It may be code or prose, as in `token = next` and `Password: too short`.
    Assigned,
    /// It only follows the name, as in `.netrc` or in a sentence.
    Adjacent,
}

pub(crate) fn find<'t>(text: &'t str, found: &mut Vec<Secret<'t>>) {
    // The fast search can't ignore case, so it is given the three cases that names are written in.
    static FINDER: LazyLock<AhoCorasick> = LazyLock::new(|| {
        let cases = |stem: &str| {
            [
                stem.into(),
                stem[..1].to_uppercase() + &stem[1..],
                stem.to_uppercase(),
            ]
        };
        let stems = STEMS.into_iter().flat_map(cases);
        AhoCorasick::builder()
            .match_kind(MatchKind::LeftmostFirst)
            .build(stems)
            .expect("they are few")
    });
    let mut from = 0;
    while let Some(stem) = FINDER.find(&text[from..]) {
        let (before, name, after) = name_around(text, from + stem.start());
        from = offset(text, after);
        if let Some((tie, rest)) = after_separator(before, name, after)
            && let Some(label) = Label::of(name, before)
        {
            let known = found.len();
            let value = read_value(label, tie, rest, is_in_query(before), found);
            if value.len() > LONGEST_SEARCHED_VALUE || found.len() > known {
                from = offset(text, value) + value.len();
            }
        }
    }
}

pub(crate) fn find_under<'t>(name: &str, value: &'t str, found: &mut Vec<Secret<'t>>) {
    match Label::of(
        &name[name.ceil_char_boundary(name.len().saturating_sub(LONGEST_NAME))..],
        "",
    ) {
        Some(Label::Cookies) => cookies(value, found),
        Some(label) => {
            found.extend(label.judge(without_scheme(value).unwrap_or(value), Tie::Literal))
        }
        None => {}
    }
}

/// The text before the name that has the byte `at` in it, that name, and the text after.
fn name_around(text: &str, at: usize) -> (&str, &str, &str) {
    let is_name = |byte: &u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-');
    let end = at + run(&text[at..], is_name).len();
    let mut start = end
        - text[..end]
            .bytes()
            .rev()
            .take(LONGEST_NAME)
            .take_while(is_name)
            .count();
    // The letter of an escape such as `\n` is no part of the name.
    if start < at && text[..start].ends_with('\\') {
        start += 1;
    }
    (&text[..start], &text[start..end], &text[end..])
}

fn is_in_query(before: &str) -> bool {
    before.ends_with(['?', '&'])
}

/// Whether `before` ends in a word and a space that make a `key` a secret one.
fn follows_qualifier(before: &str) -> bool {
    let mut qualifiers = ["api", "secret", "access", "private"]
        .iter()
        .chain(&KEY_QUALIFIERS);
    let Some(before) = before.strip_suffix(' ').map(str::as_bytes) else {
        return false;
    };
    qualifiers.any(|word| {
        before[before.len().saturating_sub(word.len())..].eq_ignore_ascii_case(word.as_bytes())
    })
}

impl Label {
    fn of(name: &str, before: &str) -> Option<Self> {
        let words = words(name);
        let (last, earlier) = words.split_last()?;
        let qualifier = earlier.last().map_or("", String::as_str);
        if OTHER_QUALIFIERS.contains(&qualifier) {
            return None;
        }
        let joined = words.concat();
        let ends_in = |endings: &[&str]| endings.iter().any(|ending| joined.ends_with(ending));
        match last.as_str() {
            _ if ends_in(&PASSWORDS) => Some(Self::Password),
            _ if ends_in(&KEYS) => Some(Self::Key),
            // A test runner prints `PASS`, and a shell sets `PWD`.
            "pass" | "pwd" | "pw" if name != "PASS" && name != "PWD" => Some(Self::Password),
            "pwd" if before.ends_with(';') => Some(Self::Password),
            "key" if name.ends_with("_KEY") || KEY_QUALIFIERS.contains(&qualifier) => {
                Some(Self::Key)
            }
            // Prose writes the name as two words.
            "key" if earlier.is_empty() && follows_qualifier(before) => Some(Self::Key),
            "key" | "sig" | "signature" if is_in_query(before) => Some(Self::Key),
            "auth" => Some(Self::Key),
            "cookie" | "cookies" => Some(Self::Cookies),
            _ => None,
        }
    }

    fn judge(self, value: &str, tie: Tie) -> Option<Secret<'_>> {
        let shortest = if self == Self::Password { 4 } else { 8 };
        if value.len() < shortest || !value::is_possible(value) || value.contains("://") {
            return None;
        }
        let is_strong = self.is_strong(value);
        let is_secret = match tie {
            Tie::Literal => !is_description(value),
            Tie::Assigned => (is_strong || self == Self::Password) && !is_identifier(value),
            Tie::Adjacent => is_strong && !is_identifier(value) && !is_aside(value),
        };
        let is_certain = is_strong && tie != Tie::Adjacent && !value::is_placeholder(value);
        is_secret.then_some(Secret {
            kind: SETTING,
            value,
            is_certain,
        })
    }

    /// Whether `value` is unlike a word or a name.
    fn is_strong(self, value: &str) -> bool {
        if value.contains(char::is_whitespace) {
            return false;
        }
        let digits = value.bytes().filter(u8::is_ascii_digit).count();
        let has_letter = value.contains(char::is_alphabetic);
        if self == Self::Password {
            return value.len() >= 6
                && (digits > 0 || value.contains(['!', '@', '#', '$', '%', '^', '&', '*']));
        }
        // A name in camel case has a capital in every five letters or so, and base64 in every two.
        let capitals = value.bytes().filter(u8::is_ascii_uppercase).count();
        let is_mixed =
            value.len() >= 20 && (value.len() / 3..value.len() * 2 / 3).contains(&capitals);
        is_mixed
            || value.len() >= 10
                && has_letter
                && (digits > 1 || digits == 1 && value::looks_random(value))
    }
}

/// The words of a name in snake, kebab or camel case, in lower case.
fn words(name: &str) -> Vec<String> {
    let mut words: Vec<String> = Vec::new();
    let mut previous = '_';
    for c in name.chars() {
        if c.is_ascii_alphabetic() {
            let is_first =
                !previous.is_ascii_alphabetic() || previous.is_lowercase() && c.is_uppercase();
            match words.last_mut() {
                Some(word) if !is_first => word.push(c.to_ascii_lowercase()),
                _ => words.push(c.to_ascii_lowercase().into()),
            }
        }
        previous = c;
    }
    words
}

/// How the text `after` a name ties a value to it, and the text from that value on.
fn after_separator<'t>(before: &str, name: &str, after: &'t str) -> Option<(Tie, &'t str)> {
    let unquoted = QuoteMark::strip(after).map(|(_, rest)| rest);
    let rest = unquoted.unwrap_or(after).trim_start_matches([']', '*']);
    let spaced = rest.trim_start_matches([' ', '\t']);
    let operator = run(spaced, |byte| b"=:>".contains(byte));
    let value = spaced[operator.len()..].trim_start_matches([' ', '\t']);
    let is_option = name.starts_with('-');
    match operator {
        ">" => {
            // With no closing tag, `<TOKEN>` is a placeholder.
            let element = &value[..value.floor_char_boundary(LONGEST_SEARCHED_VALUE)];
            let is_closed = element
                .split_once('<')
                .is_none_or(|(_, tag)| tag.starts_with(['/', '\\']));
            let is_content = !value.starts_with("--") && QuoteMark::strip(value).is_none();
            (before.ends_with('<') && is_closed && is_content).then_some((Tie::Literal, value))
        }
        "=" if rest.len() == value.len() + 1 => {
            // A keyword argument is in lower case, and stands in a call.
            let is_argument =
                before.trim_end_matches(' ').ends_with(['(', ',']) || before.ends_with("  ");
            let is_code = is_argument && !is_option && name.ends_with(char::is_lowercase);
            Some((if is_code { Tie::Assigned } else { Tie::Literal }, value))
        }
        // `PASSWORD= next` sets nothing.
        "=" if rest.starts_with('=') => None,
        // YAML and prose may put the value on the next line.
        ":" if value.starts_with(['\n', '\r']) || value.starts_with(r"\n") => {
            Some((Tie::Adjacent, value.trim_start_matches(r"\n").trim_start()))
        }
        ":" if name.contains('-') || name == "Authorization" => Some((Tie::Literal, value)),
        ":" | "=" | ":=" | "=>" | "==" | "===" => {
            Some((Tie::Assigned, after_type(value.trim_start_matches("** "))))
        }
        "" => {
            let listed = unquoted
                .and_then(|_| spaced.strip_prefix(','))
                .map(str::trim_start);
            let next = listed.unwrap_or(spaced);
            if let Some(value) = after_value_key(next) {
                Some((Tie::Literal, value))
            } else if next.len() == rest.len() || next.starts_with('-') {
                None
            } else if is_option
                || listed.is_some() && before.trim_end_matches(['"', '\'', '\\']).ends_with('(')
            {
                Some((Tie::Literal, next))
            } else {
                let verb = ["is: ", "is "]
                    .iter()
                    .find_map(|verb| next.strip_prefix(verb));
                Some((Tie::Adjacent, verb.unwrap_or(next)))
            }
        }
        _ => None,
    }
}

/// Passes over a type that stands before a value, as in `password: str = "…"`.
fn after_type(text: &str) -> &str {
    let rest = &text[run(text, |byte| byte.is_ascii_alphabetic() || *byte == b'&').len()..];
    rest.strip_prefix(" = ").unwrap_or(text)
}

/// The value of a pair such as `{"name": "Authorization", "value": "…"}`, in JSON, YAML or XML.
fn after_value_key(text: &str) -> Option<&str> {
    let text = text.strip_prefix(r"\n").unwrap_or(text).trim_start();
    let rest = without_quote(without_quote(text).strip_prefix("value")?);
    Some(rest.strip_prefix([':', '='])?.trim_start_matches(' '))
}

fn without_scheme(value: &str) -> Option<&str> {
    let scheme = run(value, |byte| byte.is_ascii_alphabetic() || *byte == b'-');
    let rest = value[scheme.len()..].strip_prefix(' ')?;
    SCHEMES
        .iter()
        .any(|known| known.eq_ignore_ascii_case(scheme))
        .then_some(rest)
}

/// Adds the secrets of the value that `text` starts with, and returns all that it has read as the value.
fn read_value<'t>(
    label: Label,
    tie: Tie,
    text: &'t str,
    is_in_query: bool,
    found: &mut Vec<Secret<'t>>,
) -> &'t str {
    if label == Label::Cookies {
        let list = cookie_list(text);
        if tie != Tie::Adjacent {
            cookies(list, found);
        }
        return list;
    }
    // A form's parser gives each value in a list.
    let text = text
        .strip_prefix('[')
        .filter(|rest| QuoteMark::strip(rest).is_some())
        .unwrap_or(text);
    if let Some(value) = value::quoted(text) {
        let tie = if tie == Tie::Adjacent {
            tie
        } else {
            Tie::Literal
        };
        found.extend(label.judge(without_scheme(value).unwrap_or(value), tie));
        return value;
    }
    // A text that is cut short may end inside the quotes.
    let text = Some(without_quote(text))
        .filter(|rest| !value::closes_string(rest))
        .unwrap_or(text);
    let (text, tie) = without_scheme(text).map_or((text, tie), |rest| (rest, Tie::Assigned));
    let word = until_next_pair(text, is_in_query);
    let value = word.trim_end_matches([',', ';', '.', ')', ']', '}', '\\']);
    let rest = &text[word.len()..];
    let is_prose = tie == Tie::Assigned
        && !label.is_strong(value)
        && (word != value || !value::ends_line(rest));
    if !is_prose && !is_call(word, rest) && !value::starts_reference(text) {
        found.extend(label.judge(value, tie));
    }
    value
}

/// A value with no quotes. A password may hold `&`, `;` and `,`, so one ends it only before the next name.
fn until_next_pair(text: &str, is_in_query: bool) -> &str {
    let starts_pair = |rest: &str| {
        let name = run(rest, |byte| {
            byte.is_ascii_alphanumeric() || b"_-. ".contains(byte)
        });
        !name.is_empty() && rest[name.len()..].starts_with('=')
    };
    value::word_until(text, |c, rest| {
        (matches!(c, ';' | ',') || c == '&' && is_in_query) && starts_pair(rest)
    })
}

/// Whether `word`, which `rest` follows, is a call or an index in code, such as `os.environ["…"]`.
fn is_call(word: &str, rest: &str) -> bool {
    let callee = run(word, |byte| {
        byte.is_ascii_alphanumeric() || b"_.:!".contains(byte)
    });
    let is_closed =
        word.ends_with([')', ']', '>', ',', ';', '(', '[']) || QuoteMark::strip(rest).is_some();
    word.starts_with(['{', '(']) && word.len() < 3
        || word[callee.len()..].starts_with(['(', '[', '<']) && is_closed
}

/// Whether `value` is a name in code, such as `self.token` or `newPassword`.
fn is_identifier(value: &str) -> bool {
    let name = value
        .trim_start_matches(['&', '*', '@', '!'])
        .trim_end_matches(['!', '?']);
    let is_name = name
        .bytes()
        .all(|byte| byte.is_ascii_alphanumeric() || b"_.:".contains(&byte));
    let has_digit = name.contains(|c: char| c.is_ascii_digit());
    let is_joined = name.contains(['_', '.', ':']);
    let last_word = words(name).pop().unwrap_or_default();
    let names_secret = ["password", "passwd", "secret", "token", "key"].contains(&&*last_word);
    is_name
        && if has_digit {
            is_joined && names_secret
        } else {
            is_joined || names_secret
        }
}

/// Whether `word` is the punctuation of prose, or starts with the escape of a sign or of another script.
fn is_aside(word: &str) -> bool {
    word.starts_with(['(', '\\']) || word.trim_end_matches('*').ends_with(':')
}

/// Whether `value` speaks of a secret, as a schema or a form does.
fn is_description(value: &str) -> bool {
    let mut words = value
        .split(' ')
        .map(|word| word.trim_end_matches(['.', ',']).to_ascii_lowercase());
    value.contains(' ')
        && words.any(|word| ["password", "token", "key", "secret"].contains(&&*word))
}

/// The cookies that `text` starts with: a string, an object, or the rest of a header's line.
fn cookie_list(text: &str) -> &str {
    let end = match text.as_bytes().first() {
        Some(b'{') => text.find('}'),
        Some(b'[') => text.find(']'),
        _ => match value::quoted(text) {
            Some(list) => return list,
            None => text.find(['\n', '\r', '\\', '"', '\'']),
        },
    };
    &text[..end.unwrap_or(text.len())]
}

/// Adds the value of each cookie in `list`. Attributes and short values, such as `lang=en`, are no secrets.
pub(crate) fn cookies<'t>(list: &'t str, found: &mut Vec<Secret<'t>>) {
    const ATTRIBUTES: [&str; 6] = ["domain", "expires", "max-age", "name", "path", "samesite"];
    for pair in list.split([';', ',']) {
        let (name, rest) = pair.split_once(['=', ':']).unwrap_or(("", pair));
        let name = name.trim_matches(|c: char| !c.is_ascii_alphanumeric());
        let value = value::word(without_quote(rest.trim_start()));
        let is_attribute = ATTRIBUTES
            .iter()
            .any(|known| known.eq_ignore_ascii_case(name));
        let is_in_header = !name.is_empty() && !name.contains(' ') && pair.contains('=');
        if !is_attribute && !is_call(value, "") {
            let secret = Label::Key.judge(
                value,
                if is_in_header {
                    Tie::Literal
                } else {
                    Tie::Assigned
                },
            );
            found.extend(secret.map(|secret| Secret {
                kind: COOKIE,
                ..secret
            }));
        }
    }
}
