//! Credentials that are known by their own form.
//!
//! The shapes are a table of prefixes and no patterns, so that a hook has next to nothing to compile.

use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, MatchKind};
use atrx_source::decode_base64;

use crate::value::{self, looks_random};
use crate::{Secret, offset, run, starts_word};

/// A row of the table. The body is what follows a prefix.
struct Shape {
    kind: &'static str,
    prefixes: &'static [&'static str],
    body: fn(&u8) -> bool,
    shortest_body: usize,
    /// The prefix also occurs in ordinary names, so it must start a word and the body must look random.
    is_common: bool,
}

const fn rare(
    kind: &'static str,
    prefixes: &'static [&'static str],
    body: fn(&u8) -> bool,
    shortest_body: usize,
) -> Shape {
    Shape {
        kind,
        prefixes,
        body,
        shortest_body,
        is_common: false,
    }
}

const fn common(
    kind: &'static str,
    prefixes: &'static [&'static str],
    body: fn(&u8) -> bool,
    shortest_body: usize,
) -> Shape {
    Shape {
        kind,
        prefixes,
        body,
        shortest_body,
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

/// Is given the text and the end of its marker there, and returns the credential.
type Reader = fn(&str, usize) -> Option<Secret<'_>>;

/// The forms that are more than a prefix and a body.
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
const REACH: usize = 1024;

pub(crate) fn find<'t>(text: &'t str, found: &mut Vec<Secret<'t>>) {
    static SHAPE_OF_PREFIX: LazyLock<Vec<&Shape>> = LazyLock::new(|| {
        SHAPES
            .iter()
            .flat_map(|shape| shape.prefixes.iter().map(move |_| shape))
            .collect()
    });
    static MARKERS: LazyLock<AhoCorasick> = LazyLock::new(|| {
        let prefixes = SHAPES
            .iter()
            .flat_map(|shape| shape.prefixes.iter().copied());
        let markers = prefixes.chain(READERS.map(|(marker, _)| marker));
        AhoCorasick::builder()
            .match_kind(MatchKind::LeftmostFirst)
            .build(markers)
            .expect("they are few")
    });
    let mut from = 0;
    while let Some(marker) = MARKERS.find(&text[from..]) {
        let (start, end, index) = (
            from + marker.start(),
            from + marker.end(),
            marker.pattern().as_usize(),
        );
        let secret = match SHAPE_OF_PREFIX.get(index) {
            Some(shape) => shape.read(text, start, end),
            None => READERS[index - SHAPE_OF_PREFIX.len()].1(text, end),
        };
        from = secret.map_or(end, |secret| secret.span_in(text).end.max(end));
        found.extend(secret);
    }
}

impl Shape {
    /// The prefix is at `start..end`.
    fn read<'t>(&self, text: &'t str, start: usize, end: usize) -> Option<Secret<'t>> {
        let tested = run(
            &text[end..text.floor_char_boundary(end + TESTED_BYTES)],
            self.body,
        );
        let is_word = self.is_common && !(starts_word(&text[..start]) && looks_random(tested));
        if tested.len() < self.shortest_body || is_word {
            return None;
        }
        // A prefix such as `Bearer ` only announces the secret.
        let start = if text[..end].ends_with([' ', '=', '/']) {
            end
        } else {
            start
        };
        let value = &text[start..end + run(&text[end..], self.body).len()];
        Some(Secret {
            kind: self.kind,
            value,
            is_certain: !value::is_placeholder(tested),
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

fn certain<'t>(kind: &'static str, value: &'t str) -> Option<Secret<'t>> {
    Some(Secret {
        kind,
        value,
        is_certain: true,
    })
}

fn pem_key(text: &str, at: usize) -> Option<Secret<'_>> {
    let label = run(&text[at..], |byte| {
        byte.is_ascii_alphanumeric() || *byte == b' '
    });
    if !label.contains("PRIVATE KEY") {
        return None;
    }
    let rest = text[at + label.len()..].trim_start_matches('-');
    certain("a private key", key_body(rest, "--BEGIN ", "--END "))
}

fn putty_key(text: &str, at: usize) -> Option<Secret<'_>> {
    certain(
        "a private key",
        key_body(&text[at..], "PuTTY-User-Key-File-", "Private-MAC"),
    )
}

/// With no `footer` before the next `header`, a text may only mention a key, so it ends where the first prose does.
fn key_body<'t>(text: &'t str, header: &str, footer: &str) -> &'t str {
    let text = text.split(header).next().unwrap_or(text);
    if let Some((body, _)) = text.split_once(footer) {
        return body.trim_end_matches('-');
    }
    let mut words = text.split_ascii_whitespace().skip(1);
    let prose =
        words.find(|word| word.len() < 16 && word.bytes().all(|byte| byte.is_ascii_lowercase()));
    &text[..prose.map_or(text.len(), |word| offset(text, word))]
}

/// A header and a payload, each the base64 of a JSON object, and a signature.
fn web_token(text: &str, at: usize) -> Option<Secret<'_>> {
    let dot = at - ".eyJ".len();
    let header = &text[dot - text[..dot].bytes().rev().take_while(is_url_safe).count()..dot];
    let start = offset(text, header) + header.find("eyJ").filter(|_| header.len() >= 10)?;
    certain(
        "a JSON Web Token",
        &text[start..at + run(&text[at..], is_dotted).len()],
    )
}

fn basic_credentials(text: &str, at: usize) -> Option<Secret<'_>> {
    let value = run(&text[at..], is_base64);
    let password = password_in_basic(value)?;
    Some(Secret {
        kind: "a password",
        value,
        is_certain: !value::is_placeholder(&password),
    })
}

/// The password, if `encoded` is the base64 of a name, a colon and one.
pub(crate) fn password_in_basic(encoded: &str) -> Option<String> {
    let pair = String::from_utf8(decode_base64(encoded.trim_end_matches('=').as_bytes())?).ok()?;
    let (_, password) = pair.split_once(':')?;
    (pair.len() >= 6 && !pair.contains(char::is_control)).then(|| password.into())
}

fn url_password(text: &str, at: usize) -> Option<Secret<'_>> {
    const KIND: &str = "a password in a URL";
    let rest = &text[at..text.floor_char_boundary(at + REACH)];
    let authority = value::word_until(rest, |c, _| matches!(c, '/' | '?' | '#'));
    if let Some((login, _)) = authority.rsplit_once('@') {
        return match login.split_once(':') {
            Some((_, password)) if !password.is_empty() => value::password(KIND, password),
            // A token may stand in the place of the name.
            _ => certain(KIND, login).filter(|_| login.len() >= 20 && looks_random(login)),
        };
    }
    // People also write `/`, `?` and `#` in a password unescaped. What follows the colon is then no port.
    let (name, port) = authority.split_once(':')?;
    if name.starts_with('[')
        || port.bytes().all(|byte| byte.is_ascii_digit())
        || value::is_reference(port)
    {
        return None;
    }
    let (password, _) =
        value::word_until(&rest[name.len() + 1..], |c, _| c == ':').rsplit_once('@')?;
    value::password(KIND, password).map(|secret| Secret {
        is_certain: false,
        ..secret
    })
}

fn quoted_password(text: &str, at: usize) -> Option<Secret<'_>> {
    value::password("a password", value::quoted(&text[at..])?)
}

/// As in Python's `auth=("kim", "…")`.
fn second_of_pair(text: &str, at: usize) -> Option<Secret<'_>> {
    let name = value::quoted(&text[at..])?;
    let rest = value::without_quote(&text[offset(text, name) + name.len()..]).strip_prefix(',')?;
    quoted_password(text, offset(text, rest.trim_start()))
}

/// As in `echo … | docker login --password-stdin`.
fn echoed_password(text: &str, at: usize) -> Option<Secret<'_>> {
    let before = &text[text.ceil_char_boundary(at.saturating_sub(REACH))..at];
    let (_, echoed) = before.rsplit_once('|')?.0.rsplit_once("echo ")?;
    let echoed = echoed.trim_start_matches("-n ").trim();
    let password = value::quoted(echoed).or((value::word(echoed) == echoed).then_some(echoed))?;
    value::password("a password", password)
}
