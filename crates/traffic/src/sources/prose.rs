//! Lines in which a client speaks of MCP traffic, but leaves the messages out.

use super::desktop;
use crate::problem::Omission;

/// What is said, by whom, and whether it stands for a message.
const PHRASES: &[(&str, Omission, bool)] = &[
    ("[editor -> server]", Omission::VsCode, true),
    ("[server -> editor]", Omission::VsCode, true),
    ("] Connection state: ", Omission::VsCode, false),
    ("Calling tool '", Omission::Cursor, true),
    ("Successfully called tool", Omission::Cursor, true),
    ("Handling CallTool action", Omission::Cursor, false),
    ("Handling CreateClient action", Omission::Cursor, false),
    ("Handling ListOfferings action", Omission::Cursor, false),
    ("Listing offerings", Omission::Cursor, false),
];

/// For a line in which no message was found: whose log it is, and whether a message was left out
/// here.
pub(super) fn omission(line: &str) -> Option<(Omission, bool)> {
    if desktop::Line::parse(line).is_some() {
        return Some((Omission::ClaudeDesktop, true));
    }
    let start = &line[..line.floor_char_boundary(200)];
    // Each of these clients writes the level in brackets, so other noise costs one search.
    let found = PHRASES
        .iter()
        .filter(|_| start.contains(']'))
        .find(|(phrase, ..)| start.contains(phrase));
    found.map(|&(_, client, is_message)| (client, is_message))
}
