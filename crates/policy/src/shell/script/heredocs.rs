//! Finds here-documents in a text that the parser refuses.
//!
//! The grammar knows only a few things that may follow `<<EOF` on its line, and fails on such plain
//! shell as `python3 - <<EOF 2>&1 | tail`. So it is asked again, without the here-documents.

use std::collections::{HashSet, VecDeque};

use crate::shell::grammar;

/// As [`grammar::asides`], if the text is well formed but for its here-documents.
pub(super) fn asides(text: &str) -> Option<HashSet<usize>> {
    if text.len() > grammar::MAX_BYTES || !text.contains("<<") {
        return None;
    }
    // Every offset stays as it is, since spaces take the place of what is left out.
    let mut plain = String::with_capacity(text.len());
    let mut operators = Vec::new();
    let mut delimiters = VecDeque::new();
    for mut line in text.split_inclusive('\n') {
        if let Some(&delimiter) = delimiters.front() {
            if line.trim_start_matches('\t').trim_end_matches(['\r', '\n']) == delimiter {
                delimiters.pop_front();
            }
            plain.push_str(&" ".repeat(line.len() - 1));
            plain.push('\n');
            continue;
        }
        while let Some((before, after)) = line.split_once("<<") {
            plain.push_str(before);
            line = after;
            if after.starts_with('<') {
                plain.push_str("<<");
                continue;
            }
            delimiters.push_back(delimiter(after)?);
            operators.push(plain.len());
            plain.push_str("< ");
        }
        plain.push_str(line);
    }
    // In arithmetic the operator is a shift, and the lines after it are commands.
    let has_subscript = plain
        .lines()
        .any(|line| line.split('<').next().is_some_and(is_in_brackets));
    if plain.contains("((") || has_subscript || !delimiters.is_empty() {
        return None;
    }
    let mut offsets = grammar::asides(&plain)?;
    offsets.extend(operators);
    Some(offsets)
}

/// Whether the end of `text` is inside `[...]` or `${...}`.
fn is_in_brackets(text: &str) -> bool {
    text.rfind('[') > text.rfind(']') || text.rfind("${") > text.rfind('}')
}

/// The name that `text` starts with, which follows a `<<`.
fn delimiter(text: &str) -> Option<&str> {
    let text = text.strip_prefix('-').unwrap_or(text);
    let text = text.trim_start_matches([' ', '\'', '"', '\\']);
    let end = text.find(|c: char| !c.is_ascii_alphanumeric() && c != '_')?;
    (end > 0).then(|| &text[..end])
}
