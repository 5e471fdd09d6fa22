//! Finds the URLs in a string.
//!
//! Only the scheme and the authority are taken. An authority ends by the next URL's slashes, so the
//! cost is linear however URLs nest. Where programs would disagree on its end, each reading is
//! given.

use url::Url;

/// URL parsers drop these wherever they stand.
const DROPPED: [char; 3] = ['\t', '\n', '\r'];
/// After these, browsers take backslashes and any number of slashes.
const LENIENT_SCHEMES: [&str; 5] = ["http", "https", "ws", "wss", "ftp"];
/// These end a host in prose, markup or a command.
const CLOSERS: &str = "\"'`<>(){}|,;&*!\\…，、；！？）」”’»—";

/// A URL that starts somewhere in a text.
pub(crate) struct FoundUrl<'a> {
    /// The scheme, in lower case.
    pub(crate) scheme: String,
    /// The quote that the URL stands in.
    quote: Option<char>,
    /// Whether the URL is a value in another's query, where `&` ends it.
    is_in_query: bool,
    /// The text from the authority on.
    rest: &'a str,
}

pub(crate) fn is_scheme_char(c: char) -> bool {
    c.is_ascii_alphanumeric() || matches!(c, '+' | '-' | '.')
}

fn is_lenient(scheme: &str) -> bool {
    LENIENT_SCHEMES
        .iter()
        .any(|lenient| lenient.eq_ignore_ascii_case(scheme))
}

/// Each `scheme://` in `text`, in order.
pub(crate) fn find(text: &str) -> impl Iterator<Item = FoundUrl<'_>> {
    text.match_indices(':')
        .filter_map(|(colon, _)| FoundUrl::at_colon(text, colon))
}

impl<'a> FoundUrl<'a> {
    /// The URL whose scheme ends at `colon`, if there is one.
    fn at_colon(text: &'a str, colon: usize) -> Option<Self> {
        let after = &text[colon + 1..];
        let past_slashes =
            after.trim_start_matches(|c| matches!(c, '/' | '\\') || DROPPED.contains(&c));
        let slashes = after[..after.len() - past_slashes.len()].replace(DROPPED, "");
        if slashes.len() < 2 {
            return None;
        }
        let (before, scheme) = split_scheme(&text[..colon])?;
        let rest = if is_lenient(scheme) || slashes == "//" {
            past_slashes
        } else if slashes.starts_with("//") {
            // A third slash starts the path, as in `file:///etc`, so the authority is empty.
            ""
        } else {
            return None;
        };
        let previous = before.trim_end_matches('\\').chars().next_back();
        Some(Self {
            scheme: scheme.to_ascii_lowercase(),
            quote: previous.filter(|c| matches!(c, '"' | '\'')),
            is_in_query: ends_in_query_name(before),
            rest,
        })
    }

    /// Each authority that a program could take from the text.
    pub(crate) fn authorities(&self) -> Vec<String> {
        let is_end = |c| matches!(c, '/' | '?' | '#' | ' ') || (c == '&' && self.is_in_query);
        let longest = &self.rest[..self.rest.find(is_end).unwrap_or(self.rest.len())];
        let word = longest
            .split(char::is_whitespace)
            .next()
            .unwrap_or_default();
        let word = self.up_to_closing_quote(word);
        // Some clients read a backslash as part of the name before `@`, and browsers as a slash.
        if word.contains('@') {
            return vec![trim_punctuation(word).replace('\\', "%5C")];
        }

        // A person reads the host up to the first punctuation.
        let is_ipv6 = word.starts_with('[');
        let is_closer = |c| CLOSERS.contains(c) || (c == ']' && !is_ipv6);
        let (mut host, tail) = word.split_at(word.find(is_closer).unwrap_or(word.len()));
        let has_path = self.rest[host.len()..].starts_with('/');
        if !has_path {
            host = trim_punctuation(host);
        }
        let mut readings = vec![host.to_owned()];

        // To a parser or a shell, `a.com,b.org` and `a.com'.b.org'` are hosts under b.org.
        if has_domain_label(tail) && (!tail.starts_with('\\') || tail.starts_with("\\.")) {
            readings.push(trim_punctuation(word).replace('\\', ""));
        }

        // A parser drops a tab or a line break, so the authority may go on after one.
        let after_word = &longest[word.len()..];
        let next = after_word.trim_start_matches(DROPPED);
        if after_word.starts_with(DROPPED)
            && next.starts_with(['.', '@', ':'])
            && has_domain_label(next)
        {
            readings.push(trim_punctuation(longest).to_owned());
        }
        readings
    }

    /// Cuts `word` at a quote that ends a field, since compact JSON has no space before the next.
    fn up_to_closing_quote(&self, word: &'a str) -> &'a str {
        if let Some(quote) = self.quote
            && let Some((inside, after)) = word.split_once(quote)
            && follows_field(after)
        {
            return inside;
        }
        word
    }
}

/// Splits `text` before the characters that could be a scheme, and finds the scheme in those.
fn split_scheme(text: &str) -> Option<(&str, &str)> {
    let text = text.trim_end_matches(DROPPED);
    let before = text.trim_end_matches(is_scheme_char);
    let mut scheme = &text[before.len()..];
    // The letter of an escape such as `\n` is no part of the scheme.
    if before.ends_with('\\') && scheme.get(1..).is_some_and(is_lenient) {
        scheme = &scheme[1..];
    }
    // Nor is prose before an ellipsis, or anything before the first letter.
    scheme = scheme.rsplit("..").next()?;
    scheme = scheme.trim_start_matches(|c: char| !c.is_ascii_alphabetic());
    if scheme.is_empty() {
        return None;
    }
    Some((before, scheme))
}

/// Whether `text` ends in `?name=` or `&name=`.
fn ends_in_query_name(text: &str) -> bool {
    let Some(text) = text.strip_suffix('=') else {
        return false;
    };
    text.trim_end_matches(|c| is_scheme_char(c) || c == '_')
        .ends_with(['?', '&'])
}

/// Whether `text` is what follows a quoted field in JSON or markup.
fn follows_field(text: &str) -> bool {
    const STARTS: [&str; 6] = [">", ",\"", ",'", ",\\\"", ",{", ",["];
    let next = text.trim_start_matches(['}', ']', ')']);
    STARTS.iter().any(|start| next.starts_with(start))
}

fn trim_punctuation(text: &str) -> &str {
    text.trim_end_matches(|c| matches!(c, '.' | ':' | '。') || CLOSERS.contains(c))
}

/// Whether a dot in the text, in any of its spellings, leads on to more of a name.
fn has_domain_label(text: &str) -> bool {
    let mut labels = text.split(['.', '。', '．', '｡']).skip(1);
    labels.any(|label| label.starts_with(char::is_alphanumeric))
        || text.contains("%2e")
        || text.contains("%2E")
}

/// The text as a client would read it if it were handed all of it, where that may differ from what
/// [`find`] gives. `found_any` says whether that gave a URL.
pub(crate) fn as_one_url(text: &str, found_any: bool) -> Option<Url> {
    let text = text.trim();
    let is_read_already = found_any && !text.contains(char::is_whitespace) && !text.ends_with("..");
    if is_read_already || !text.contains(':') {
        return None;
    }
    let url = Url::parse(text).ok()?;
    if !is_lenient(url.scheme()) {
        return None;
    }
    // With a URL on each line, the second one's scheme runs into the first one's host.
    if is_list_of_urls(text) && url.username().is_empty() {
        return None;
    }
    Some(url)
}

fn is_list_of_urls(text: &str) -> bool {
    let mut lines = text.split(DROPPED).filter(|line| !line.is_empty());
    let second = lines.nth(1).unwrap_or_default();
    second
        .split_once("://")
        .is_some_and(|(scheme, _)| is_lenient(scheme))
}
