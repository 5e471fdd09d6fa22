//! Credentials that are known by their own form.
//!
//! The shapes are a table of prefixes, and not regular expressions, so that a hook has next to
//! nothing to compile when it starts.

use atrx_source::decode_base64;

use crate::secret::{Secret, is_placeholder, is_reference, looks_random};
use crate::text::{
    first_word, first_word_until, is_word_start, leading, offset_in, quoted, skip_quote,
};

/// A kind of key that is a prefix and then a body.
struct Shape {
    kind: &'static str,
    prefixes: &'static [&'static str],
    /// Whether a byte may be in the body.
    body: fn(&u8) -> bool,
    min_body_len: usize,
    /// Whether the prefix also occurs in ordinary names. It must then start a word, and the body
    /// must look random.
    is_common: bool,
}

const fn rare(
    kind: &'static str,
    prefixes: &'static [&'static str],
    body: fn(&u8) -> bool,
    min_body_len: usize,
) -> Shape {
    Shape {
        kind,
        prefixes,
        body,
        min_body_len,
        is_common: false,
    }
}

const fn common(
    kind: &'static str,
    prefixes: &'static [&'static str],
    body: fn(&u8) -> bool,
    min_body_len: usize,
) -> Shape {
    Shape {
        kind,
        prefixes,
        body,
        min_body_len,
        is_common: true,
    }
}

const ALPHANUMERIC: fn(&u8) -> bool = u8::is_ascii_alphanumeric;

const SHAPES: &[Shape] = &[
    rare(
        "an AWS access key",
        &["AKIA", "ASIA"],
        |b| b.is_ascii_uppercase() || b.is_ascii_digit(),
        16,
    ),
    rare(
        "a GitHub token",
        &["ghp_", "gho_", "ghu_", "ghs_", "ghr_"],
        ALPHANUMERIC,
        20,
    ),
    rare("a GitHub token", &["github_pat_"], is_url_safe, 22),
    rare(
        "a GitLab token",
        &["glpat-", "glrt-", "gldt-"],
        is_url_safe,
        20,
    ),
    rare(
        "a Slack token",
        &[
            "xoxb-", "xoxp-", "xoxa-", "xoxr-", "xoxs-", "xoxe-", "xapp-1-",
        ],
        is_url_safe,
        10,
    ),
    rare(
        "a Slack webhook",
        &["hooks.slack.com/services/"],
        is_base64,
        30,
    ),
    rare(
        "a Stripe key",
        &["sk_live_", "sk_test_", "rk_live_", "rk_test_", "whsec_"],
        ALPHANUMERIC,
        16,
    ),
    rare(
        "a Google key",
        &["AIza", "ya29.", "GOCSPX-"],
        is_url_safe,
        28,
    ),
    rare("an Anthropic key", &["sk-ant-"], is_url_safe, 20),
    rare(
        "an OpenAI key",
        &["sk-proj-", "sk-svcacct-"],
        is_url_safe,
        20,
    ),
    rare("a Groq key", &["gsk_"], ALPHANUMERIC, 20),
    rare("an npm token", &["npm_"], ALPHANUMERIC, 36),
    rare("a PyPI token", &["pypi-AgE"], is_url_safe, 40),
    rare("a Hugging Face token", &["hf_"], ALPHANUMERIC, 30),
    rare(
        "a DigitalOcean token",
        &["dop_v1_", "doo_v1_"],
        ALPHANUMERIC,
        64,
    ),
    rare("an Azure storage key", &["AccountKey="], is_base64, 40),
    common("an xAI key", &["xai-"], ALPHANUMERIC, 20),
    common("a SendGrid key", &["SG."], is_dotted, 60),
    common("an API key", &["sk-"], is_url_safe, 20),
    common(
        "an API key",
        &[
            "pplx-",
            "r8_",
            "nvapi-",
            "tvly-",
            "dckr_pat_",
            "shpat_",
            "hvs.",
        ],
        is_url_safe,
        24,
    ),
    common(
        "a bearer token",
        &["Bearer ", "bearer "],
        |b| is_dotted(b) || is_base64(b),
        20,
    ),
];

/// Takes a text and the offset at which a marker ends in it, and returns the credential there.
type Reader = fn(&str, usize) -> Option<Secret<'_>>;

/// The marker and the reader of each form that is more than a prefix and a body.
const READERS: [(&str, Reader); 10] = [
    ("--BEGIN ", pem_key),
    ("PuTTY-User-Key-File-", putty_key),
    (".eyJ", web_token),
    ("Basic ", basic_credentials),
    ("://", url_password),
    ("IDENTIFIED BY ", quoted_password),
    ("identified by ", quoted_password),
    ("ConvertTo-SecureString ", quoted_password),
    ("auth=(", second_of_pair),
    ("--password-stdin", echoed_password),
];

/// How much of a body is tested. The bound keeps the search linear where the test fails.
const TESTED_BYTES: usize = 64;
/// How far from its marker a password is looked for, for the same reason.
const MAX_DISTANCE: usize = 1024;

/// How the credential at a marker is read.
#[derive(Clone, Copy)]
pub(crate) struct Form(Reading);

#[derive(Clone, Copy)]
enum Reading {
    Prefixed(&'static Shape),
    Other(Reader),
}

/// Where several start at one place, the first counts.
pub(crate) fn markers() -> impl Iterator<Item = (&'static str, Form)> {
    let prefixes = SHAPES.iter().flat_map(|shape| {
        let prefixes = shape.prefixes.iter();
        prefixes.map(move |&prefix| (prefix, Form(Reading::Prefixed(shape))))
    });
    prefixes.chain(READERS.map(|(marker, read)| (marker, Form(Reading::Other(read)))))
}

impl Form {
    /// Adds the credential whose marker is at `start..end`. Returns where the search goes on.
    pub(crate) fn read<'t>(
        self,
        text: &'t str,
        start: usize,
        end: usize,
        found: &mut Vec<Secret<'t>>,
    ) -> usize {
        let secret = match self.0 {
            Reading::Prefixed(shape) => shape.read(text, start, end),
            Reading::Other(read) => read(text, end),
        };
        let Some(secret) = secret else { return end };
        let secret_end = secret.span_in(text).end;
        found.push(secret);
        end.max(secret_end)
    }
}

impl Shape {
    /// Reads the key whose prefix is at `start..end`.
    fn read<'t>(&self, text: &'t str, start: usize, end: usize) -> Option<Secret<'t>> {
        let tested_end = text.floor_char_boundary(end + TESTED_BYTES);
        let tested = leading(&text[end..tested_end], self.body);
        if tested.len() < self.min_body_len {
            return None;
        }
        if self.is_common && !(is_word_start(&text[..start]) && looks_random(tested)) {
            return None;
        }
        // A prefix such as `Bearer ` only announces the secret, and is no part of it.
        let is_announcement = text[..end].ends_with([' ', '=', '/']);
        let value_start = if is_announcement { end } else { start };
        let value_end = end + leading(&text[end..], self.body).len();
        Some(Secret {
            kind: self.kind,
            value: &text[value_start..value_end],
            is_certain: !is_placeholder(tested),
        })
    }
}

fn is_url_safe(byte: &u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_')
}

fn is_dotted(byte: &u8) -> bool {
    is_url_safe(byte) || *byte == b'.'
}

fn is_base64(byte: &u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'/')
}

fn pem_key(text: &str, at: usize) -> Option<Secret<'_>> {
    let label = leading(&text[at..], |byte| {
        byte.is_ascii_alphanumeric() || *byte == b' '
    });
    if !label.contains("PRIVATE KEY") {
        return None;
    }
    let rest = text[at + label.len()..].trim_start_matches('-');
    let body = key_body(rest, "--BEGIN ", "--END ");
    Some(Secret::certain("a private key", body))
}

fn putty_key(text: &str, at: usize) -> Option<Secret<'_>> {
    let body = key_body(&text[at..], "PuTTY-User-Key-File-", "Private-MAC");
    Some(Secret::certain("a private key", body))
}

/// The start of `text`, up to the `footer` that comes before the next `header`.
fn key_body<'t>(text: &'t str, header: &str, footer: &str) -> &'t str {
    let text = text.split(header).next().unwrap_or(text);
    if let Some((body, _)) = text.split_once(footer) {
        return body.trim_end_matches('-');
    }
    // With no footer, the text may only mention a key, so the key ends at the first word of prose.
    for word in text.split_ascii_whitespace().skip(1) {
        if word.len() < 16 && word.bytes().all(|byte| byte.is_ascii_lowercase()) {
            return &text[..offset_in(text, word)];
        }
    }
    text
}

/// Reads a JSON Web Token: a header, a payload and a signature. The first two are the base64 of a
/// JSON object, which starts with `eyJ`.
fn web_token(text: &str, at: usize) -> Option<Secret<'_>> {
    let dot = at - ".eyJ".len();
    let header_len = text[..dot].bytes().rev().take_while(is_url_safe).count();
    if header_len < 10 {
        return None;
    }
    let header_start = dot - header_len;
    let start = header_start + text[header_start..dot].find("eyJ")?;
    let end = at + leading(&text[at..], is_dotted).len();
    Some(Secret::certain("a JSON Web Token", &text[start..end]))
}

fn basic_credentials(text: &str, at: usize) -> Option<Secret<'_>> {
    let value = leading(&text[at..], is_base64);
    let password = password_in_basic(value)?;
    Some(Secret {
        kind: "a password",
        value,
        is_certain: !is_placeholder(&password),
    })
}

/// The password, if `encoded` is the base64 of `name:password`.
pub(crate) fn password_in_basic(encoded: &str) -> Option<String> {
    let bytes = decode_base64(encoded.trim_end_matches('=').as_bytes())?;
    let pair = String::from_utf8(bytes).ok()?;
    let (_, password) = pair.split_once(':')?;
    if pair.len() < 6 || pair.contains(char::is_control) {
        return None;
    }
    Some(password.into())
}

fn url_password(text: &str, at: usize) -> Option<Secret<'_>> {
    const KIND: &str = "a password in a URL";
    let rest = &text[at..text.floor_char_boundary(at + MAX_DISTANCE)];
    let authority = first_word_until(rest, |c, _| matches!(c, '/' | '?' | '#'));
    if let Some((userinfo, _)) = authority.rsplit_once('@') {
        if let Some((_, password)) = userinfo.split_once(':')
            && !password.is_empty()
        {
            return Secret::password(KIND, password);
        }
        // A token may stand in the place of the name.
        if userinfo.len() >= 20 && looks_random(userinfo) {
            return Some(Secret::certain(KIND, userinfo));
        }
        return None;
    }
    // People also write `/`, `?` and `#` in a password unescaped. What follows the colon is then no
    // port.
    let (name, port) = authority.split_once(':')?;
    let is_ipv6 = name.starts_with('[');
    if is_ipv6 || port.bytes().all(|byte| byte.is_ascii_digit()) || is_reference(port) {
        return None;
    }
    let after_colon = first_word_until(&rest[name.len() + 1..], |c, _| c == ':');
    let (password, _) = after_colon.rsplit_once('@')?;
    let mut secret = Secret::password(KIND, password)?;
    secret.is_certain = false;
    Some(secret)
}

fn quoted_password(text: &str, at: usize) -> Option<Secret<'_>> {
    Secret::password("a password", quoted(&text[at..])?)
}

/// Reads the password of Python's `auth=("kim", "…")`.
fn second_of_pair(text: &str, at: usize) -> Option<Secret<'_>> {
    let name = quoted(&text[at..])?;
    let after_name = &text[offset_in(text, name) + name.len()..];
    let second = skip_quote(after_name).strip_prefix(',')?.trim_start();
    quoted_password(text, offset_in(text, second))
}

/// Reads the password of `echo … | docker login --password-stdin`.
fn echoed_password(text: &str, at: usize) -> Option<Secret<'_>> {
    let before = &text[text.ceil_char_boundary(at.saturating_sub(MAX_DISTANCE))..at];
    let (before_pipe, _) = before.rsplit_once('|')?;
    let (_, echoed) = before_pipe.rsplit_once("echo ")?;
    let echoed = echoed.trim_start_matches("-n ").trim();
    let password = match quoted(echoed) {
        Some(password) => password,
        None if first_word(echoed) == echoed => echoed,
        None => return None,
    };
    Secret::password("a password", password)
}
