//! Claude Desktop: `TIME [server] [info] Message from client: {...} { metadata: undefined }`.

use memchr::memmem;

const LEVELS: [&str; 7] = [
    "trace", "debug", "verbose", "info", "warn", "warning", "error",
];

/// A line that says that a message was sent.
pub(super) struct Line<'a> {
    pub(super) server: Option<&'a str>,
    /// What follows the prefix.
    body: &'a str,
}

impl<'a> Line<'a> {
    pub(super) fn parse(line: &'a str) -> Option<Self> {
        if line.starts_with('{') {
            return None;
        }
        let end = line[..line.floor_char_boundary(400)].find("Message from ")?;
        let (prefix, rest) = (&line[..end], &line[end + "Message from ".len()..]);
        let body = rest
            .strip_prefix("client:")
            .or_else(|| rest.strip_prefix("server:"))?;
        // The level comes first in `mcp.log`, and second in a server's own log.
        let mut tags = prefix
            .rsplit('[')
            .filter_map(|tag| Some(tag.split_once(']')?.0))
            .take(2);
        let server = tags.find(|tag| !LEVELS.iter().any(|level| tag.eq_ignore_ascii_case(level)));
        (!prefix.contains('{')).then_some(Self { server, body })
    }

    /// The end of a message whose middle was replaced by `...[N chars truncated]...`. The two
    /// halves may happen to join as valid JSON, with the second under a key that is not its own.
    pub(super) fn second_half(&self) -> Option<&'a str> {
        const MARK: &str = " chars truncated]";
        let half = &self.body[memmem::find(self.body.as_bytes(), MARK.as_bytes())? + MARK.len()..];
        let half = half.strip_prefix("...").unwrap_or(half).trim_end();
        Some(
            half.strip_suffix(" { metadata: undefined }")
                .unwrap_or(half),
        )
    }
}
