//! The logs of desktop clients and editors, which may speak of a message and leave out all or part
//! of it.

use memchr::memmem;

use crate::problem::Omission;

/// A line in which a client speaks of MCP traffic.
#[derive(Clone, Copy)]
pub(super) struct Mention {
    pub(super) client: Omission,
    /// The line stands for a message, and is not just a sign of whose log this is.
    pub(super) is_message: bool,
}

const fn message_of(client: Omission) -> Mention {
    Mention {
        client,
        is_message: true,
    }
}

const fn sign_of(client: Omission) -> Mention {
    Mention {
        client,
        is_message: false,
    }
}

const PHRASES: &[(&str, Mention)] = &[
    ("[editor -> server]", message_of(Omission::VsCode)),
    ("[server -> editor]", message_of(Omission::VsCode)),
    ("] Connection state: ", sign_of(Omission::VsCode)),
    ("Calling tool '", message_of(Omission::Cursor)),
    ("Successfully called tool", message_of(Omission::Cursor)),
    ("Handling CallTool action", sign_of(Omission::Cursor)),
    ("Handling CreateClient action", sign_of(Omission::Cursor)),
    ("Handling ListOfferings action", sign_of(Omission::Cursor)),
    ("Listing offerings", sign_of(Omission::Cursor)),
];

/// Reads a line in which no message was found.
pub(super) fn mention(line: &str) -> Option<Mention> {
    if DesktopLine::parse(line).is_some() {
        return Some(message_of(Omission::ClaudeDesktop));
    }
    let start = &line[..line.floor_char_boundary(200)];
    // Each of these clients writes the level in brackets, so other noise costs one search.
    if !start.contains(']') {
        return None;
    }
    PHRASES
        .iter()
        .find(|(phrase, _)| start.contains(phrase))
        .map(|&(_, mention)| mention)
}

const LEVELS: [&str; 7] = [
    "trace", "debug", "verbose", "info", "warn", "warning", "error",
];

/// A line of Claude Desktop's:
/// `TIME [server] [info] Message from client: {...} { metadata: undefined }`.
pub(super) struct DesktopLine<'a> {
    pub(super) server: Option<&'a str>,
    /// What follows the prefix.
    body: &'a str,
}

impl<'a> DesktopLine<'a> {
    pub(super) fn parse(line: &'a str) -> Option<Self> {
        if line.starts_with('{') {
            return None;
        }
        let end = line[..line.floor_char_boundary(400)].find("Message from ")?;
        let prefix = &line[..end];
        if prefix.contains('{') {
            return None;
        }
        let rest = &line[end + "Message from ".len()..];
        let body = rest
            .strip_prefix("client:")
            .or_else(|| rest.strip_prefix("server:"))?;
        // The level comes first in `mcp.log`, and second in a server's own log.
        let mut tags = prefix
            .rsplit('[')
            .filter_map(|tag| Some(tag.split_once(']')?.0))
            .take(2);
        let server = tags.find(|tag| !LEVELS.iter().any(|level| tag.eq_ignore_ascii_case(level)));
        Some(Self { server, body })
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
