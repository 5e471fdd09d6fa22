//! What the bash grammar makes of a line: whether it is well formed, of which constructs, and where its operators are.

use std::collections::HashMap;
use std::ops::ControlFlow;

use tree_sitter::{ParseOptions, ParseState, Parser, Tree};

use super::words::unparseable;
use super::{Refusal, listed};
use crate::Category;

/// The longest argument that Linux passes, and so the longest line that `sh -c` can be given.
const MAX_BYTES: usize = 128 << 10;

/// The parser's time on a broken pipeline grows with the square of its length.
const MAX_BARS: usize = 2048;

/// The parser goes back over some lines for each word in them. A bound on what it reads keeps the cost linear.
const PASSES: usize = 32;
const CHUNK_BYTES: usize = 256;

const CONSTRUCTS: &str = "program list pipeline command command_name declaration_command variable_assignment \
    variable_assignments variable_name word number concatenation string string_content raw_string regex \
    command_substitution redirected_statement file_redirect file_descriptor heredoc_redirect heredoc_start \
    heredoc_body heredoc_content heredoc_end";

/// Each operator of `line`, by its offset.
pub(super) fn operators(line: &str) -> Result<HashMap<usize, &str>, Refusal> {
    if line.len() > MAX_BYTES {
        return Err(unparseable(&format!(
            "more than {} KiB, and is not one plain command",
            MAX_BYTES >> 10
        )));
    }
    if line.matches('|').count() > MAX_BARS {
        return Err(unparseable(&format!(
            "more than {MAX_BARS} `|`, and is not one plain command"
        )));
    }
    let tree = parse(line).ok_or_else(|| unparseable("syntax that the parser doesn't know"))?;
    let (mut cursor, mut operators) = (tree.walk(), HashMap::new());
    loop {
        let node = cursor.node();
        if !node.is_named() {
            operators.extend(
                line.get(node.byte_range())
                    .map(|text| (node.start_byte(), text)),
            );
        } else if !listed(CONSTRUCTS, node.kind()) {
            let construct = node.kind().replace('_', " ");
            let advice = "send only lists and pipelines of plain commands";
            return Err((
                Category::Metacharacter,
                format!("this syntax is not allowed: {construct}; {advice}"),
            ));
        }
        let mut has_next = cursor.goto_first_child();
        while !has_next {
            has_next = cursor.goto_next_sibling();
            if !has_next && !cursor.goto_parent() {
                return Ok(operators);
            }
        }
    }
}

fn parse(line: &str) -> Option<Tree> {
    let mut parser = Parser::new();
    parser
        .set_language(&tree_sitter_bash::LANGUAGE.into())
        .ok()?;
    let mut reads_left = PASSES * (line.len() / CHUNK_BYTES + 16);
    let mut read = |at: usize, _| {
        reads_left = reads_left.saturating_sub(1);
        let end = line.ceil_char_boundary(at + CHUNK_BYTES);
        line.as_bytes()
            .get(at..end)
            .filter(|_| reads_left > 0)
            .unwrap_or_default()
    };
    let mut stop_at_error = |state: &ParseState| {
        if state.has_error() {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    };
    let tree = parser.parse_with_options(
        &mut read,
        None,
        Some(ParseOptions::new().progress_callback(&mut stop_at_error)),
    )?;
    (reads_left > 0 && !tree.root_node().has_error()).then_some(tree)
}
