//! Asks the bash grammar where the comments and here-documents of a line are.

use std::collections::HashSet;
use std::ops::ControlFlow;

use tree_sitter::{ParseOptions, ParseState, Parser, Tree, TreeCursor};

/// The longest argument that Linux passes, and so the longest line that `sh -c` can be given.
pub(super) const MAX_BYTES: usize = 128 << 10;

/// The parser's time on a broken pipeline grows with the square of its length.
const MAX_PIPES: usize = 2048;

/// The parser goes back over some lines for each word in them. It is handed the line in chunks, and
/// a bound on how often it may read them keeps the cost linear.
const MAX_PASSES: usize = 32;
const CHUNK_BYTES: usize = 256;

/// The offsets at which comments and here-documents start in `line`, if it is well formed.
pub(super) fn asides(line: &str) -> Option<HashSet<usize>> {
    if line.len() > MAX_BYTES || line.matches('|').count() > MAX_PIPES {
        return None;
    }
    let mut offsets = HashSet::new();
    // Most lines are plain words, and parsing those would cost more than all the rest.
    let is_plain = |c: char| c.is_alphanumeric() || " -_./=:,@~*".contains(c);
    if line.chars().all(is_plain) {
        return Some(offsets);
    }
    // A line break in place of a carriage return keeps the offsets, and lets delimiters match.
    let tree = parse(&line.replace("\r\n", "\n\n"))?;
    let mut cursor = tree.walk();
    let mut last_operator = None;
    loop {
        let node = cursor.node();
        match node.kind() {
            "comment" => drop(offsets.insert(node.start_byte())),
            // The operator is a shift unless a delimiter follows it.
            "<<" | "<<-" => last_operator = Some(node.start_byte()),
            "heredoc_start" => offsets.extend(last_operator.take()),
            _ => {}
        }
        if !goto_next_node(&mut cursor) {
            return Some(offsets);
        }
    }
}

/// Moves on in depth-first order. Returns `false` after the last node.
fn goto_next_node(cursor: &mut TreeCursor) -> bool {
    if cursor.goto_first_child() {
        return true;
    }
    while !cursor.goto_next_sibling() {
        if !cursor.goto_parent() {
            return false;
        }
    }
    true
}

/// Returns `None` if the line has an error, or the parser has used up its reads.
fn parse(line: &str) -> Option<Tree> {
    let mut parser = Parser::new();
    parser
        .set_language(&tree_sitter_bash::LANGUAGE.into())
        .ok()?;
    let line = &without_wide_characters_in_ranges(line);
    let mut reads_left = MAX_PASSES * (line.len() / CHUNK_BYTES + 16);
    let mut read_chunk = |start: usize, _| {
        reads_left = reads_left.saturating_sub(1);
        if reads_left == 0 {
            // An empty chunk tells the parser that the text has ended.
            return &[][..];
        }
        let end = line.ceil_char_boundary(start + CHUNK_BYTES);
        line.as_bytes().get(start..end).unwrap_or_default()
    };
    let mut stop_at_error = |state: &ParseState| {
        if state.has_error() {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    };
    let options = ParseOptions::new().progress_callback(&mut stop_at_error);
    let tree = parser.parse_with_options(&mut read_chunk, None, Some(options))?;
    if reads_left == 0 || tree.root_node().has_error() {
        return None;
    }
    Some(tree)
}

/// The grammar's scanner reads `{1..9}` with C's `isdigit`, which reads outside its table, and may
/// crash, on a character that is not one byte. So each such character that it could reach gives way
/// to as many bytes of `%`, which is just as plain a part of a word.
fn without_wide_characters_in_ranges(line: &str) -> String {
    let mut safe = String::with_capacity(line.len());
    let mut is_in_range = false;
    for character in line.chars() {
        if is_in_range && !character.is_ascii() {
            safe.push_str(&"%".repeat(character.len_utf8()));
        } else {
            safe.push(character);
        }
        is_in_range = character == '{' || (is_in_range && matches!(character, '0'..='9' | '.'));
    }
    safe
}
