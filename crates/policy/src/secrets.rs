//! The shapes of keys and tokens, and quoting that leaves them out.
//!
//! The shapes are a table of prefixes, so nothing is compiled at start-up.

pub(crate) const HIDDEN: &str = "<hidden>";

/// How far into a token's body to look. The bound keeps the search linear.
const MAX_BODY: usize = 100;

struct Shape {
    what: &'static str,
    prefixes: &'static [&'static str],
    body: fn(&u8) -> bool,
    min_body: usize,
    /// The prefix also occurs in ordinary names, so it must start a word and the body must look random.
    common: bool,
}

const fn shape(
    what: &'static str,
    prefixes: &'static [&'static str],
    body: fn(&u8) -> bool,
    min_body: usize,
) -> Shape {
    Shape { what, prefixes, body, min_body, common: false }
}

const fn common(shape: Shape) -> Shape {
    Shape { common: true, ..shape }
}

const ALNUM: fn(&u8) -> bool = u8::is_ascii_alphanumeric;

const SHAPES: &[Shape] = &[
    shape("an AWS access key", &["AKIA", "ASIA"], |b| b.is_ascii_uppercase() || b.is_ascii_digit(), 16),
    shape("a GitHub token", &["ghp_", "gho_", "ghu_", "ghs_", "ghr_"], ALNUM, 20),
    shape("a GitHub token", &["github_pat_"], url_safe, 22),
    shape("a GitLab token", &["glpat-", "glrt-", "gldt-"], url_safe, 20),
    shape("a Slack token", &["xoxb-", "xoxp-", "xoxa-", "xoxr-", "xoxs-", "xoxe-", "xapp-1-"], url_safe, 10),
    shape("a Slack webhook", &["hooks.slack.com/services/"], base64, 30),
    shape("a Stripe key", &["sk_live_", "sk_test_", "rk_live_", "rk_test_", "whsec_"], ALNUM, 16),
    shape("a Google key", &["AIza", "ya29.", "GOCSPX-"], url_safe, 28),
    shape("an Anthropic key", &["sk-ant-"], url_safe, 20),
    shape("an OpenAI key", &["sk-proj-", "sk-svcacct-"], url_safe, 20),
    shape("an npm token", &["npm_"], ALNUM, 36),
    shape("a PyPI token", &["pypi-AgE"], url_safe, 40),
    shape("a Hugging Face token", &["hf_"], ALNUM, 30),
    shape("a DigitalOcean token", &["dop_v1_", "doo_v1_"], ALNUM, 64),
    shape("an Azure storage key", &["AccountKey="], base64, 40),
    common(shape("a SendGrid key", &["SG."], |b| url_safe(b) || *b == b'.', 60)),
    common(shape("an API key", &["sk-"], url_safe, 20)),
    common(shape("a bearer token", &["Bearer ", "bearer "], |b| url_safe(b) || base64(b) || *b == b'.', 20)),
];

fn url_safe(byte: &u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_')
}

fn base64(byte: &u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'/')
}

/// Names the kind of a secret in the text, if there is one.
pub(crate) fn find(text: &str) -> Option<&'static str> {
    let others = [
        (has_private_key as fn(&str) -> bool, "a private key"),
        (has_web_token, "a JSON Web Token"),
        (has_url_password, "a password in a URL"),
        (has_aws_secret, "an AWS secret key"),
    ];
    let prefixed = SHAPES.iter().find(|shape| shape.is_in(text)).map(|shape| shape.what);
    prefixed.or_else(|| others.iter().find(|(is_in, _)| is_in(text)).map(|other| other.1))
}

impl Shape {
    fn is_in(&self, text: &str) -> bool {
        text.len() > self.min_body
            && self.prefixes.iter().filter(|prefix| text.contains(**prefix)).any(|prefix| {
                text.match_indices(prefix).any(|(at, _)| {
                    let rest = &text.as_bytes()[at + prefix.len()..];
                    let body = &rest[..rest.iter().take(MAX_BODY).take_while(|b| (self.body)(b)).count()];
                    body.len() >= self.min_body
                        && (!self.common || starts_word(&text.as_bytes()[..at]) && looks_random(body))
                })
            })
    }
}

/// An escape such as `\n` or `%20` ends a word too.
fn starts_word(before: &[u8]) -> bool {
    matches!(before, [.., b'\\', _] | [.., b'%', _, _]) || !before.last().is_some_and(ALNUM)
}

/// Words joined by dashes, such as `YOUR_ACCESS_TOKEN_HERE`, have no long run and no mix of cases and digits.
fn looks_random(body: &[u8]) -> bool {
    let mixed = [u8::is_ascii_digit, u8::is_ascii_lowercase, u8::is_ascii_uppercase];
    mixed.iter().all(|class| body.iter().any(class)) || body.split(|b| !ALNUM(b)).any(|run| run.len() >= 16)
}

fn has_private_key(text: &str) -> bool {
    let names_key = |rest: &str| rest.split("--").next().is_some_and(|label| label.contains("PRIVATE KEY"));
    text.split("--BEGIN ").skip(1).any(names_key) || text.contains("PuTTY-User-Key-File-")
}

/// A header and a payload, each the Base64 of a JSON object.
fn has_web_token(text: &str) -> bool {
    text.match_indices(".eyJ").any(|(at, _)| {
        let header = text.as_bytes()[..at].rsplit(|b| !url_safe(b)).next().unwrap_or_default();
        header.len() >= 10 && header.windows(3).any(|start| start == b"eyJ")
    })
}

fn has_url_password(text: &str) -> bool {
    text.split("://").skip(1).any(|rest| {
        let authority =
            rest.split(|c: char| c.is_whitespace() || "/?#\"".contains(c)).next().unwrap_or_default();
        let password = authority.rsplit_once('@').and_then(|(userinfo, _)| userinfo.split_once(':'));
        password
            .is_some_and(|(_, password)| !password.is_empty() && !password.starts_with(['$', '{', '<', '*']))
    })
}

/// The key has no prefix, so only the name before it gives it away.
fn has_aws_secret(text: &str) -> bool {
    ["secret_access_key", "SECRET_ACCESS_KEY", "SecretAccessKey"].iter().any(|name| {
        text.split(name).skip(1).any(|rest| {
            let value = rest.trim_start_matches([' ', '=', ':', '"', '\'']);
            value.bytes().take_while(base64).count() >= 40
        })
    })
}

/// The text on one line, cut to `limit` characters.
pub(crate) fn shorten(text: &str, limit: usize) -> String {
    let mut short = String::new();
    for c in atrx_source::words::abridged(text, limit).chars() {
        if c.is_control() { short.extend(c.escape_default()) } else { short.push(c) }
    }
    short
}

/// The text shortened, unless it holds a secret.
pub(crate) fn shown(text: &str, limit: usize) -> String {
    if find(text).is_some() { HIDDEN.into() } else { shorten(text, limit) }
}

pub(crate) fn quote(text: &str) -> String {
    format!("`{}`", shown(text, 80))
}
