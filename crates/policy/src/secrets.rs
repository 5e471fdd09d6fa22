//! The shapes of keys and tokens, and quoting that leaves them out.
//!
//! The shapes are a table of prefixes, so nothing is compiled at start-up.

use std::sync::LazyLock;

use aho_corasick::{AhoCorasick, MatchKind};

pub(crate) const HIDDEN: &str = "<hidden>";

/// How far into a token's body to look. The bound keeps the search linear.
const MAX_BODY: usize = 256;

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

/// Finds the values of one kind of secret.
type Finder = fn(&str) -> Box<dyn Iterator<Item = &str> + '_>;

const OTHERS: [(&str, Finder); 4] = [
    ("a private key", |text| Box::new(private_keys(text))),
    ("a JSON Web Token", |text| Box::new(web_tokens(text))),
    ("a password in a URL", |text| Box::new(url_passwords(text))),
    ("an AWS secret key", |text| Box::new(aws_secrets(text))),
];

/// Names the kind of a secret in the text, if there is one.
pub(crate) fn find(text: &str) -> Option<&'static str> {
    shaped(text).next().map(|(kind, _)| kind)
}

/// Each secret's kind, and its value as a slice of `text`. One value may be found as several kinds, the surest first.
pub fn all(text: &str) -> impl Iterator<Item = (&'static str, &str)> {
    shaped(text).chain(settings(text).map(|value| ("a secret setting", value)))
}

/// How far before and after a part of a text its secrets are looked for. A private key's header is the farthest.
const REACH: [usize; 2] = [4096, 512];

/// The text, with its kind in place of each secret.
pub fn masked(text: &str) -> String {
    masked_head(text, usize::MAX)
}

/// As [`masked`], for about the first so many `characters`. One more is given if there are more.
pub fn masked_head(text: &str, characters: usize) -> String {
    let end = atrx_source::words::head(text, characters.saturating_add(1)).len();
    let [_, masked, _] = masked_parts(text, [0, 0, end, end]);
    masked
}

/// The three parts of `text` between these `bounds`, masked even where a bound cuts a secret.
///
/// A secret that the middle part shares with another is named only there.
pub fn masked_parts(text: &str, bounds: [usize; 4]) -> [String; 3] {
    let from = text.floor_char_boundary(bounds[0].saturating_sub(REACH[0]));
    let near = &text[from..text.floor_char_boundary(bounds[3] + REACH[1])];
    let mut found = Vec::from_iter(all(near).map(|(kind, value)| (offset(text, value), value.len(), kind)));
    found.sort_by_key(|(start, ..)| *start);
    [0, 1, 2].map(|part| {
        let (mut masked, mut done, end) = (String::new(), bounds[part], bounds[part + 1]);
        let mut is_first = true;
        for &(start, length, kind) in found.iter().filter(|it| it.0 < end && it.0 + it.1 > bounds[part]) {
            let is_named_in_middle = part != 1 && start < bounds[2] && start + length > bounds[1];
            masked.push_str(&text[done..start.max(done)]);
            if (is_first || start >= done) && !is_named_in_middle && bounds[part] < end {
                masked.extend(["<", kind, ">"]);
            }
            (done, is_first) = (done.max(start + length).min(end), false);
        }
        masked + &text[done..end]
    })
}

/// Whether a secret is in the text once a shell has joined its quoted pieces.
pub fn is_in_pieces(text: &str) -> bool {
    find(&text.replace(['\'', '"', '\\', '\t', '\r', '\n'], "")).is_some()
}

fn offset(text: &str, part: &str) -> usize {
    part.as_ptr() as usize - text.as_ptr() as usize
}

fn shaped(text: &str) -> impl Iterator<Item = (&'static str, &str)> {
    static PREFIXES: LazyLock<AhoCorasick> = LazyLock::new(|| {
        let prefixes = SHAPES.iter().flat_map(|shape| shape.prefixes);
        AhoCorasick::builder().match_kind(MatchKind::LeftmostFirst).build(prefixes).expect("they are few")
    });
    let shapes = if PREFIXES.is_match(text) { SHAPES } else { &[] };
    let prefixed = shapes.iter().flat_map(move |shape| shape.values(text).map(|value| (shape.what, value)));
    prefixed.chain(OTHERS.iter().flat_map(move |(kind, values)| values(text).map(|value| (*kind, value))))
}

/// The start of `text`, as far as its bytes are of one ASCII class.
fn run(text: &str, class: impl Fn(&u8) -> bool, most: usize) -> &str {
    &text[..text.bytes().take(most).take_while(class).count()]
}

/// What follows each `marker`. Nearly every text has none, which `contains` is the quickest to tell.
fn after<'t>(text: &'t str, marker: &'static str) -> impl Iterator<Item = &'t str> {
    text.contains(marker).then(|| text.split(marker).skip(1)).into_iter().flatten()
}

impl Shape {
    fn values<'t>(&self, text: &'t str) -> impl Iterator<Item = &'t str> {
        let prefixes =
            self.prefixes.iter().filter(move |prefix| text.len() > self.min_body && text.contains(**prefix));
        prefixes.flat_map(move |prefix| text.match_indices(prefix)).filter_map(move |(at, prefix)| {
            let body = run(&text[at + prefix.len()..], self.body, MAX_BODY);
            let is_secret = body.len() >= self.min_body
                && (!self.common || starts_word(&text.as_bytes()[..at]) && looks_random(body.as_bytes()));
            // A word such as `Bearer` only announces the secret.
            let start = if prefix.ends_with([' ', '=']) { at + prefix.len() } else { at };
            is_secret.then(|| &text[start..at + prefix.len() + body.len()])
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

/// All from the header on, up to the next line of dashes.
fn private_keys(text: &str) -> impl Iterator<Item = &str> {
    let bodies = after(text, "--BEGIN ").filter_map(|rest| {
        let (label, rest) = rest.split_once("--").unwrap_or((rest, &rest[rest.len()..]));
        label.contains("PRIVATE KEY").then(|| rest.trim_start_matches('-').split("--").next())?
    });
    bodies.chain(after(text, "PuTTY-User-Key-File-"))
}

/// A header and a payload, each the Base64 of a JSON object, and a signature.
fn web_tokens(text: &str) -> impl Iterator<Item = &str> {
    after(text, ".eyJ").filter_map(|rest| {
        let dot = offset(text, rest) - ".eyJ".len();
        let header = &text[dot - text[..dot].bytes().rev().take_while(url_safe).count()..dot];
        let start = offset(text, header) + header.find("eyJ").filter(|_| header.len() >= 10)?;
        Some(&text[start..offset(text, rest) + run(rest, |b| url_safe(b) || *b == b'.', usize::MAX).len()])
    })
}

fn url_passwords(text: &str) -> impl Iterator<Item = &str> {
    after(text, "://").filter_map(|rest| {
        let authority = rest.split(|c: char| c.is_whitespace() || "/?#\"".contains(c)).next()?;
        let (_, password) = authority.rsplit_once('@')?.0.split_once(':')?;
        (!password.is_empty() && !password.starts_with(['$', '{', '<', '*'])).then_some(password)
    })
}

/// The key has no prefix, so only the name before it gives it away.
fn aws_secrets(text: &str) -> impl Iterator<Item = &str> {
    let rests = ["secret_access_key", "SECRET_ACCESS_KEY", "SecretAccessKey"]
        .into_iter()
        .flat_map(|name| after(text, name));
    let values = rests.map(|rest| run(rest.trim_start_matches([' ', '=', ':', '"', '\'']), base64, MAX_BODY));
    values.filter(|value| value.len() >= 40)
}

/// Values of no known shape, under a name such as `DB_PASSWORD`. This is too unsure to refuse a call on.
fn settings(text: &str) -> impl Iterator<Item = &str> {
    let names =
        ["PASSWORD", "password", "SECRET", "secret", "_TOKEN", "access_token", "_KEY", "api_key", "apiKey"];
    names.into_iter().flat_map(|name| after(text, name)).filter_map(|rest| {
        let rest = rest.trim_start_matches(['"', '\'', '\\', ' ']).strip_prefix(['=', ':'])?;
        let is_part = |byte: &u8| byte.is_ascii_graphic() && !b"\"'`\\,;&<>(){}[]$".contains(byte);
        let value = run(rest.trim_start_matches(['"', '\'', '\\', ' ']), is_part, MAX_BODY);
        let has = |class: fn(&u8) -> bool| value.as_bytes().iter().any(class);
        (value.len() >= 10 && has(u8::is_ascii_digit) && has(u8::is_ascii_alphabetic)).then_some(value)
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
