//! What a client loads and hands to the model as if the user had said it: skills, `CLAUDE.md`,
//! `AGENTS.md`, attached files, and the output of the user's commands. Others wrote that text, so
//! it is scanned as a result with no tool.

use std::ops::Range;

use crate::json::{Aside, StringsView, Value};
use crate::message::Part;

/// A text that starts with one of these was all loaded.
#[rustfmt::skip]
const HEADINGS: &[&str] = &[
    // Claude Code
    "Base directory for this skill:", "<bash-stdout>", "<local-command-stdout>",
    // Codex
    "# AGENTS.md instructions", "<user_instructions>", "<skill>", "<skills_instructions>",
    "<subagent_notification>",
    // Copilot CLI
    "<skill-context",
];

/// What starts and ends a loaded text that lies among the user's own words.
const SECTIONS: &[(&str, &str)] = &[
    // Claude Code
    ("# claudeMd", "</system-reminder>"),
    // Kimi Code
    ("<skill-loaded ", "</skill-loaded>"),
    // VS Code
    ("<attachments>", "</attachments>"),
    // Cline
    ("<file_content ", "</file_content>"),
    ("<url_content ", "</url_content>"),
];

/// Codex puts `AGENTS.md` between these in a turn, and also records it bare.
const FRAMES: &[(&str, &str)] = &[
    ("<INSTRUCTIONS>", "</INSTRUCTIONS>"),
    ("<user_instructions>", "</user_instructions>"),
];

/// What was loaded in a block of a user's turn.
pub(super) struct Loaded<'a> {
    pub(super) part: Part<'a>,
    /// None of the block is the user's.
    pub(super) is_whole: bool,
}

/// Finds what was loaded in a string, or in a block's `text`. A block that `is_marked` by its
/// record was loaded, whatever it says.
pub(super) fn find(block: Value<'_>, is_marked: bool) -> Option<Loaded<'_>> {
    let at = block.get("text").unwrap_or(block);
    let text = at.as_str()?;
    let text = text.trim();
    let is_whole = is_marked || HEADINGS.iter().any(|heading| text.starts_with(heading));
    let view = if is_whole {
        let body = FRAMES
            .iter()
            .find_map(|&(start, end)| between(text, start, end));
        framed(text, body.unwrap_or(0..text.len()))
    } else {
        let sections = SECTIONS
            .iter()
            .filter_map(|&(start, end)| between(text, start, end));
        let all = sections.reduce(|a, b| a.start.min(b.start)..a.end.max(b.end))?;
        text[all].to_owned().into()
    };
    (!text.is_empty()).then(|| Loaded {
        part: Part::response(at, view),
        is_whole,
    })
}

/// From the first `start` to the last `end`, since the text between them may quote either.
fn between(text: &str, start: &str, end: &str) -> Option<Range<usize>> {
    let from = text.find(start)? + start.len();
    let length = text[from..].rfind(end).unwrap_or(text.len() - from);
    Some(from..from + length)
}

/// The `body` of a text, with the rest scanned beside it. Copies of one body in different frames
/// then have one fingerprint, and so make one finding.
pub(super) fn framed(text: &str, body: Range<usize>) -> StringsView<'static> {
    let mut view = StringsView::from(text[body.clone()].trim().to_owned());
    for frame in [&text[..body.start], &text[body.end..]] {
        if !frame.is_empty() {
            view.aside.push((Aside::Text, frame.to_owned().into()));
        }
    }
    view
}
