//! Finds the URLs in a string.
//!
//! Only the scheme and the authority are taken. An authority ends by the next URL's slashes, so the
//! cost is linear however URLs nest. Where programs would disagree on its end, each reading is given.

use url::Url;

/// URL parsers drop these wherever they stand.
const DROPPED: [char; 3] = ['\t', '\n', '\r'];
/// After these, browsers take backslashes and any number of slashes.
const LENIENT_SCHEMES: [&str; 5] = ["http", "https", "ws", "wss", "ftp"];
/// What ends a host in prose, markup or a command.
const CLOSERS: &str = "\"'`<>(){}|,;&*!\\…，、；！？）」”’»—";

pub(crate) struct Found<'a> {
    pub(crate) scheme: String,
    /// The quote that the URL stands in.
    quote: Option<char>,
    /// Whether the URL is a value in another's query, where `&` ends it.
    in_query: bool,
    /// The text from the authority on.
    rest: &'a str,
}

pub(crate) fn in_scheme(c: char) -> bool {
    c.is_ascii_alphanumeric() || matches!(c, '+' | '-' | '.')
}

pub(crate) fn urls(text: &str) -> impl Iterator<Item = Found<'_>> {
    text.match_indices(':').filter_map(|(colon, _)| {
        let after = &text[colon + 1..];
        let past_slashes =
            after.trim_start_matches(|c| matches!(c, '/' | '\\') || DROPPED.contains(&c));
        let slashes = after[..after.len() - past_slashes.len()].replace(DROPPED, "");
        if slashes.len() < 2 {
            return None;
        }
        let before = text[..colon].trim_end_matches(DROPPED);
        let front = before.trim_end_matches(in_scheme);
        let mut scheme = &before[front.len()..];
        // The letter of an escape such as `\n` is no part of the scheme.
        if front.ends_with('\\') && scheme.get(1..).is_some_and(is_lenient) {
            scheme = &scheme[1..];
        }
        let scheme = scheme
            .rsplit("..")
            .next()?
            .trim_start_matches(|c: char| !c.is_ascii_alphabetic());
        let rest = match scheme {
            "" => return None,
            _ if is_lenient(scheme) => past_slashes,
            _ if slashes == "//" => past_slashes,
            _ if slashes.starts_with("//") => "",
            _ => return None,
        };
        let quote = front
            .trim_end_matches('\\')
            .chars()
            .next_back()
            .filter(|c| matches!(c, '"' | '\''));
        let before_name = front
            .strip_suffix('=')
            .map(|name| name.trim_end_matches(|c| in_scheme(c) || c == '_'));
        let in_query = before_name.is_some_and(|text| text.ends_with(['?', '&']));
        Some(Found {
            scheme: scheme.to_ascii_lowercase(),
            quote,
            in_query,
            rest,
        })
    })
}

fn is_lenient(scheme: &str) -> bool {
    LENIENT_SCHEMES
        .iter()
        .any(|lenient| lenient.eq_ignore_ascii_case(scheme))
}

impl Found<'_> {
    /// Each authority that a program could take from the text.
    pub(crate) fn authorities(&self) -> Vec<String> {
        let is_end = |c| matches!(c, '/' | '?' | '#' | ' ') || c == '&' && self.in_query;
        let span = &self.rest[..self.rest.find(is_end).unwrap_or(self.rest.len())];
        let word = span.split(char::is_whitespace).next().unwrap_or_default();
        let word = self.within_quotes(word);
        // Some clients read a backslash as part of the name before `@`, and browsers as a slash.
        if word.contains('@') {
            return vec![trim_prose(word).replace('\\', "%5C")];
        }
        let is_address = word.starts_with('[');
        let end = word
            .find(|c| CLOSERS.contains(c) || c == ']' && !is_address)
            .unwrap_or(word.len());
        let (host, tail) = word.split_at(end);
        let has_path = self.rest[end..].starts_with('/');
        let mut readings = vec![if has_path { host } else { trim_prose(host) }.to_owned()];
        // To a parser or a shell, `a.com,b.org` and `a.com'.b.org'` are hosts under b.org.
        if has_label(tail) && (!tail.starts_with('\\') || tail.starts_with("\\.")) {
            readings.push(trim_prose(word).replace('\\', ""));
        }
        let next = span[word.len()..].trim_start_matches(DROPPED);
        if span[word.len()..].starts_with(DROPPED)
            && next.starts_with(['.', '@', ':'])
            && has_label(next)
        {
            readings.push(trim_prose(span).to_owned());
        }
        readings
    }

    /// In compact JSON, what follows the closing quote is another field.
    fn within_quotes<'a>(&self, word: &'a str) -> &'a str {
        let ends_field = |after: &str| {
            let next = after.trim_start_matches(['}', ']', ')']);
            next.starts_with('>')
                || [",\"", ",'", ",\\\"", ",{", ",["]
                    .iter()
                    .any(|start| next.starts_with(start))
        };
        let halves = self.quote.and_then(|quote| word.split_once(quote));
        halves
            .filter(|(_, after)| ends_field(after))
            .map_or(word, |(inside, _)| inside)
    }
}

fn trim_prose(text: &str) -> &str {
    text.trim_end_matches(|c| matches!(c, '.' | ':' | '。') || CLOSERS.contains(c))
}

/// Whether a dot in the text leads on to more of a name.
fn has_label(text: &str) -> bool {
    text.split(['.', '。', '．', '｡'])
        .skip(1)
        .any(|label| label.starts_with(char::is_alphanumeric))
        || text.contains("%2e")
        || text.contains("%2E")
}

/// The string as a client would read it if handed all of it, where that may differ from `urls`.
pub(crate) fn as_one_url(text: &str, found_any: bool) -> Option<Url> {
    let text = text.trim();
    if !text.contains(':')
        || found_any && !text.contains(char::is_whitespace) && !text.ends_with("..")
    {
        return None;
    }
    let url = Url::parse(text)
        .ok()
        .filter(|url| is_lenient(url.scheme()))?;
    // With a URL on each line, the second one's scheme runs into the first one's host.
    let is_list = text
        .split(DROPPED)
        .filter(|line| !line.is_empty())
        .nth(1)
        .is_some_and(|line| {
            line.split_once("://")
                .is_some_and(|(scheme, _)| is_lenient(scheme))
        });
    (!is_list || !url.username().is_empty()).then_some(url)
}
