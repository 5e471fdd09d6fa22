//! Finds values that have no shape of their own, and are known by the name before them.

use crate::secret::{Secret, could_be_secret, is_placeholder, looks_random, starts_with_reference};
use crate::text::{
    first_word, first_word_until, follows_string, is_line_end, leading, offset_in, quoted,
    skip_quote, starts_with_quote, strip_quote,
};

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

/// A name that ends in one of these, once its words are joined, labels a password.
const PASSWORD_ENDINGS: [&str; 5] = ["password", "passwords", "passwd", "passphrase", "passcode"];
/// A name that ends in one of these labels a key.
const KEY_ENDINGS: [&str; 14] = [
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

const MAX_NAME_BYTES: usize = 80;
/// A longer value is never searched for labels of its own, which keeps the search linear.
const MAX_SEARCHED_VALUE_BYTES: usize = 256;

/// What a name says of its value.
#[derive(Clone, Copy, PartialEq)]
enum Label {
    /// People choose these, so one may be short, or a plain word.
    Password,
    /// Programs make these, so one is long.
    Key,
    Cookies,
}

/// How firmly the syntax binds a value to its name.
#[derive(Clone, Copy, PartialEq)]
enum Binding {
    /// The value is data: it is quoted, or stands in a variable, an option, a header or a query.
    Literal,
    /// It may be code or prose, as in `token = next` and `Password: too short`.
    Assigned,
    /// It only follows the name, as in `.netrc` or in a sentence.
    Adjacent,
}

/// Each stem, in the three cases that names are written in.
pub(crate) fn stems() -> impl Iterator<Item = String> {
    STEMS.into_iter().flat_map(|stem| {
        let capitalised = stem[..1].to_uppercase() + &stem[1..];
        [stem.to_owned(), capitalised, stem.to_uppercase()]
    })
}

/// Adds the secrets under the name that has a stem `at` this offset. Returns where the search goes
/// on.
pub(crate) fn read<'t>(text: &'t str, at: usize, found: &mut Vec<Secret<'t>>) -> usize {
    let name = Name::around(text, at);
    if let Some((binding, rest)) = name.bound_value()
        && let Some(label) = Label::of(name.text, name.before)
    {
        let count_before = found.len();
        let value = label.read_value(binding, rest, is_in_query(name.before), found);
        // A short value that is no secret may hold a label of its own, so it is searched next.
        if value.len() > MAX_SEARCHED_VALUE_BYTES || found.len() > count_before {
            return offset_in(text, value) + value.len();
        }
    }
    offset_in(text, name.after)
}

/// Adds the secrets of a `value` that is stored under `name`.
pub(crate) fn find_under<'t>(name: &str, value: &'t str, found: &mut Vec<Secret<'t>>) {
    let name_start = name.ceil_char_boundary(name.len().saturating_sub(MAX_NAME_BYTES));
    let Some(label) = Label::of(&name[name_start..], "") else {
        return;
    };
    if label == Label::Cookies {
        find_cookies(value, found);
        return;
    }
    let value = strip_scheme(value).unwrap_or(value);
    if let Some(secret) = label.as_secret(value, Binding::Literal) {
        found.push(secret);
    }
}

/// A name that may label a secret, with the text on each side of it.
struct Name<'t> {
    before: &'t str,
    text: &'t str,
    after: &'t str,
}

impl<'t> Name<'t> {
    /// The name that has the byte `at` in it.
    fn around(text: &'t str, at: usize) -> Self {
        let is_name = |byte: &u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'-');
        let end = at + leading(&text[at..], is_name).len();
        let backwards = text[..end].bytes().rev().take(MAX_NAME_BYTES);
        let mut start = end - backwards.take_while(is_name).count();
        // The letter of an escape such as `\n` is no part of the name.
        if start < at && text[..start].ends_with('\\') {
            start += 1;
        }
        Self {
            before: &text[..start],
            text: &text[start..end],
            after: &text[end..],
        }
    }

    fn is_option(&self) -> bool {
        self.text.starts_with('-')
    }

    /// How a value is bound to the name, and the text from that value on.
    fn bound_value(&self) -> Option<(Binding, &'t str)> {
        // The name may close a string, an index or bold text.
        let rest = skip_quote(self.after).trim_start_matches([']', '*']);
        let from_operator = rest.trim_start_matches([' ', '\t']);
        let operator = leading(from_operator, |byte| b"=:>".contains(byte));
        let value = from_operator[operator.len()..].trim_start_matches([' ', '\t']);
        let has_no_spaces = rest.len() == operator.len() + value.len();
        match operator {
            "" => self.value_with_no_operator(rest),
            ">" if self.before.ends_with('<') && is_element_content(value) => {
                Some((Binding::Literal, value))
            }
            "=" if has_no_spaces && self.is_keyword_argument() => Some((Binding::Assigned, value)),
            "=" if has_no_spaces => Some((Binding::Literal, value)),
            // `PASSWORD= next` sets nothing.
            "=" if rest.starts_with('=') => None,
            // YAML and prose may put the value on the next line.
            ":" if value.starts_with(['\n', '\r']) || value.starts_with(r"\n") => {
                let next_line = value.trim_start_matches(r"\n").trim_start();
                Some((Binding::Adjacent, next_line))
            }
            // This is the name of a header.
            ":" if self.text.contains('-') || self.text == "Authorization" => {
                Some((Binding::Literal, value))
            }
            ":" | "=" | ":=" | "=>" | "==" | "===" => {
                let value = skip_type(value.trim_start_matches("** "));
                Some((Binding::Assigned, value))
            }
            _ => None,
        }
    }

    /// A keyword argument is in lower case, and stands in a call or on an indented line.
    fn is_keyword_argument(&self) -> bool {
        let is_in_call =
            self.before.trim_end_matches(' ').ends_with(['(', ',']) || self.before.ends_with("  ");
        is_in_call && !self.is_option() && self.text.ends_with(char::is_lowercase)
    }

    /// As [`Self::bound_value`], where no operator starts `rest`, the text after the name.
    fn value_with_no_operator(&self, rest: &'t str) -> Option<(Binding, &'t str)> {
        let mut next = rest.trim_start_matches([' ', '\t']);
        let is_list_item = starts_with_quote(self.after) && next.starts_with(',');
        if is_list_item {
            next = next[1..].trim_start();
        }
        if let Some(value) = strip_value_key(next) {
            return Some((Binding::Literal, value));
        }
        let is_separated = next.len() < rest.len();
        if !is_separated || next.starts_with('-') {
            return None;
        }
        // The name may be a call's first argument, as in `setHeader("X-Api-Key", "…")`.
        let is_first_argument = is_list_item
            && self
                .before
                .trim_end_matches(['"', '\'', '\\'])
                .ends_with('(');
        if self.is_option() || is_first_argument {
            return Some((Binding::Literal, next));
        }
        let after_verb = next.strip_prefix("is: ").or(next.strip_prefix("is "));
        Some((Binding::Adjacent, after_verb.unwrap_or(next)))
    }
}

/// Whether `text`, which follows a tag, is an element's content. With no closing tag, `<TOKEN>` is
/// a placeholder.
fn is_element_content(text: &str) -> bool {
    let searched = &text[..text.floor_char_boundary(MAX_SEARCHED_VALUE_BYTES)];
    let is_closed = searched
        .split_once('<')
        .is_none_or(|(_, tag)| tag.starts_with(['/', '\\']));
    is_closed && !text.starts_with("--") && !starts_with_quote(text)
}

/// Skips a type that stands before a value, as in `password: str = "…"`.
fn skip_type(text: &str) -> &str {
    let type_name = leading(text, |byte| byte.is_ascii_alphabetic() || *byte == b'&');
    text[type_name.len()..].strip_prefix(" = ").unwrap_or(text)
}

/// The value of a pair such as `{"name": "Authorization", "value": "…"}`, in JSON, YAML or XML.
fn strip_value_key(text: &str) -> Option<&str> {
    let text = text.strip_prefix(r"\n").unwrap_or(text).trim_start();
    let after_key = skip_quote(text).strip_prefix("value")?;
    let value = skip_quote(after_key).strip_prefix([':', '='])?;
    Some(value.trim_start_matches(' '))
}

/// What follows a scheme such as `Bearer `, if `value` starts with one.
fn strip_scheme(value: &str) -> Option<&str> {
    let scheme = leading(value, |byte| byte.is_ascii_alphabetic() || *byte == b'-');
    let rest = value[scheme.len()..].strip_prefix(' ')?;
    if !SCHEMES
        .iter()
        .any(|known| known.eq_ignore_ascii_case(scheme))
    {
        return None;
    }
    Some(rest)
}

fn is_in_query(before: &str) -> bool {
    before.ends_with(['?', '&'])
}

/// Whether `before` ends in a word and a space that make a `key` a secret one.
fn follows_qualifier(before: &str) -> bool {
    let Some(before) = before.as_bytes().strip_suffix(b" ") else {
        return false;
    };
    let mut qualifiers = ["api", "secret", "access", "private"]
        .iter()
        .chain(&KEY_QUALIFIERS);
    qualifiers.any(|word| {
        let ending = &before[before.len().saturating_sub(word.len())..];
        ending.eq_ignore_ascii_case(word.as_bytes())
    })
}

impl Label {
    /// What `name` says of its value, given the text `before` it.
    fn of(name: &str, before: &str) -> Option<Self> {
        let words = words_of_name(name);
        let (last, earlier) = words.split_last()?;
        let qualifier = earlier.last().map_or("", String::as_str);
        if OTHER_QUALIFIERS.contains(&qualifier) {
            return None;
        }
        let joined = words.concat();
        let ends_in = |endings: &[&str]| endings.iter().any(|ending| joined.ends_with(ending));
        if ends_in(&PASSWORD_ENDINGS) {
            return Some(Self::Password);
        }
        if ends_in(&KEY_ENDINGS) {
            return Some(Self::Key);
        }
        match last.as_str() {
            // A test runner prints `PASS`, and a shell sets `PWD`.
            "pass" | "pwd" | "pw" if name != "PASS" && name != "PWD" => Some(Self::Password),
            // In a connection string, `PWD` is a password after all.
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

    /// Adds the secrets of the value that `text` starts with, and returns that value.
    fn read_value<'t>(
        self,
        mut binding: Binding,
        mut text: &'t str,
        is_in_query: bool,
        found: &mut Vec<Secret<'t>>,
    ) -> &'t str {
        if self == Self::Cookies {
            let list = cookie_list(text);
            if binding != Binding::Adjacent {
                find_cookies(list, found);
            }
            return list;
        }
        // A form's parser gives each value in a list.
        if let Some(item) = text.strip_prefix('[')
            && starts_with_quote(item)
        {
            text = item;
        }
        if let Some(value) = quoted(text) {
            if binding == Binding::Assigned {
                binding = Binding::Literal;
            }
            if let Some(secret) = self.as_secret(strip_scheme(value).unwrap_or(value), binding) {
                found.push(secret);
            }
            return value;
        }
        // A text that is cut short may end inside the quotes.
        if let Some(rest) = strip_quote(text)
            && !follows_string(rest)
        {
            text = rest;
        }
        if let Some(rest) = strip_scheme(text) {
            text = rest;
            binding = Binding::Assigned;
        }
        let word = unquoted_value(text, is_in_query);
        let value = word.trim_end_matches([',', ';', '.', ')', ']', '}', '\\']);
        let rest = &text[word.len()..];
        // A plain word with more after it on its line is part of a sentence.
        let is_prose = binding == Binding::Assigned
            && !self.is_strong(value)
            && (word != value || !is_line_end(rest));
        if is_prose || is_call(word, rest) || starts_with_reference(text) {
            return value;
        }
        if let Some(secret) = self.as_secret(value, binding) {
            found.push(secret);
        }
        value
    }

    /// The secret, if `value` is one under this label. A looser binding asks more of the value.
    fn as_secret(self, value: &str, binding: Binding) -> Option<Secret<'_>> {
        let min_len = if self == Self::Password { 4 } else { 8 };
        if value.len() < min_len || !could_be_secret(value) || value.contains("://") {
            return None;
        }
        let is_strong = self.is_strong(value);
        let is_secret = match binding {
            Binding::Literal => !is_description(value),
            Binding::Assigned => (is_strong || self == Self::Password) && !is_identifier(value),
            Binding::Adjacent => is_strong && !is_identifier(value) && !is_prose_markup(value),
        };
        if !is_secret {
            return None;
        }
        Some(Secret {
            kind: SETTING,
            value,
            is_certain: is_strong && binding != Binding::Adjacent && !is_placeholder(value),
        })
    }

    /// Whether `value` is unlike a word or a name.
    fn is_strong(self, value: &str) -> bool {
        if value.contains(char::is_whitespace) {
            return false;
        }
        let len = value.len();
        let digits = value.bytes().filter(u8::is_ascii_digit).count();
        if self == Self::Password {
            const SYMBOLS: [char; 8] = ['!', '@', '#', '$', '%', '^', '&', '*'];
            return len >= 6 && (digits > 0 || value.contains(SYMBOLS));
        }
        // A name in camel case has a capital in every five letters or so, and base64 in every two.
        let capitals = value.bytes().filter(u8::is_ascii_uppercase).count();
        if len >= 20 && (len / 3..len * 2 / 3).contains(&capitals) {
            return true;
        }
        if len < 10 || !value.contains(char::is_alphabetic) {
            return false;
        }
        digits > 1 || (digits == 1 && looks_random(value))
    }
}

/// The words of a name in snake, kebab or camel case, in lower case.
fn words_of_name(name: &str) -> Vec<String> {
    let mut words: Vec<String> = Vec::new();
    let mut previous = '_';
    for c in name.chars() {
        if c.is_ascii_alphabetic() {
            let starts_word =
                !previous.is_ascii_alphabetic() || (previous.is_lowercase() && c.is_uppercase());
            match words.last_mut() {
                Some(word) if !starts_word => word.push(c.to_ascii_lowercase()),
                _ => words.push(c.to_ascii_lowercase().into()),
            }
        }
        previous = c;
    }
    words
}

/// The value with no quotes that `text` starts with. A password may hold `&`, `;` and `,`, so those
/// end it only before the next `name=`.
fn unquoted_value(text: &str, is_in_query: bool) -> &str {
    let starts_pair = |rest: &str| {
        let name = leading(rest, |byte| {
            byte.is_ascii_alphanumeric() || b"_-. ".contains(byte)
        });
        !name.is_empty() && rest[name.len()..].starts_with('=')
    };
    first_word_until(text, |c, rest| {
        let is_separator = matches!(c, ';' | ',') || (c == '&' && is_in_query);
        is_separator && starts_pair(rest)
    })
}

/// Whether `word`, which `rest` follows, is a call or an index in code, such as `os.environ["…"]`.
fn is_call(word: &str, rest: &str) -> bool {
    let is_bare_bracket = word.starts_with(['{', '(']) && word.len() < 3;
    if is_bare_bracket {
        return true;
    }
    let callee = leading(word, |byte| {
        byte.is_ascii_alphanumeric() || b"_.:!".contains(byte)
    });
    let opens_bracket = word[callee.len()..].starts_with(['(', '[', '<']);
    let ends_as_code =
        word.ends_with([')', ']', '>', ',', ';', '(', '[']) || starts_with_quote(rest);
    opens_bracket && ends_as_code
}

/// Whether `value` is a name in code, such as `self.token` or `newPassword`.
fn is_identifier(value: &str) -> bool {
    const SECRET_WORDS: [&str; 5] = ["password", "passwd", "secret", "token", "key"];
    let name = value
        .trim_start_matches(['&', '*', '@', '!'])
        .trim_end_matches(['!', '?']);
    if !name
        .bytes()
        .all(|byte| byte.is_ascii_alphanumeric() || b"_.:".contains(&byte))
    {
        return false;
    }
    let is_joined = name.contains(['_', '.', ':']);
    let last_word = words_of_name(name).pop().unwrap_or_default();
    let names_secret = SECRET_WORDS.contains(&last_word.as_str());
    // With a digit it could well be a password, so it must have both signs of a name.
    if name.contains(|c: char| c.is_ascii_digit()) {
        return is_joined && names_secret;
    }
    is_joined || names_secret
}

/// Whether `word` opens a parenthesis, starts with an escape, or is a heading such as `Note:`.
fn is_prose_markup(word: &str) -> bool {
    word.starts_with(['(', '\\']) || word.trim_end_matches('*').ends_with(':')
}

/// Whether `value` speaks of a secret, as a schema or a form does.
fn is_description(value: &str) -> bool {
    if !value.contains(' ') {
        return false;
    }
    value.split(' ').any(|word| {
        let word = word.trim_end_matches(['.', ',']).to_ascii_lowercase();
        matches!(word.as_str(), "password" | "token" | "key" | "secret")
    })
}

/// The cookies that `text` starts with: a string, an object, or the rest of a header's line.
fn cookie_list(text: &str) -> &str {
    if let Some(list) = quoted(text) {
        return list;
    }
    let end = match text.as_bytes().first() {
        Some(b'{') => text.find('}'),
        Some(b'[') => text.find(']'),
        _ => text.find(['\n', '\r', '\\', '"', '\'']),
    };
    &text[..end.unwrap_or(text.len())]
}

/// Adds the value of each cookie in `list`. Attributes, and short values as in `lang=en`, are no
/// secrets.
pub(crate) fn find_cookies<'t>(list: &'t str, found: &mut Vec<Secret<'t>>) {
    const ATTRIBUTES: [&str; 6] = ["domain", "expires", "max-age", "name", "path", "samesite"];
    for pair in list.split([';', ',']) {
        let (name, rest) = pair.split_once(['=', ':']).unwrap_or(("", pair));
        let name = name.trim_matches(|c: char| !c.is_ascii_alphanumeric());
        let value = first_word(skip_quote(rest.trim_start()));
        let is_attribute = ATTRIBUTES
            .iter()
            .any(|known| known.eq_ignore_ascii_case(name));
        if is_attribute || is_call(value, "") {
            continue;
        }
        let is_in_header = !name.is_empty() && !name.contains(' ') && pair.contains('=');
        let binding = if is_in_header {
            Binding::Literal
        } else {
            Binding::Assigned
        };
        if let Some(mut secret) = Label::Key.as_secret(value, binding) {
            secret.kind = COOKIE;
            found.push(secret);
        }
    }
}
