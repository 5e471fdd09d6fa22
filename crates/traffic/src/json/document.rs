//! Text to a flat list of nodes.

use std::collections::HashMap;
use std::sync::OnceLock;

use memchr::memchr;

use crate::limits::{Limit, Limits};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Object,
    Array,
    Key,
    String,
    /// A number, `true`, `false`, `null`, or a word such as `NaN`.
    Bare,
}

/// In an object, each key node is followed by its value.
#[derive(Debug, Clone, Copy)]
pub(super) struct Node {
    pub(super) kind: Kind,
    /// The text stopped or broke before this value closed.
    pub(super) is_cut: bool,
    /// The node's bytes. For a key or a string, they are those between the quotes.
    pub(super) start: u32,
    pub(super) end: u32,
    /// The index after this node's last descendant.
    pub(super) next: u32,
}

/// An array that began in an earlier record, because the splitter divided it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) struct ResumedArray {
    /// The offset of its bracket in this record.
    pub(crate) bracket: usize,
    /// The index, in the whole array, of its first item in this record.
    pub(crate) first_index: usize,
}

/// One object or array, as far as it could be read.
pub struct Document<'t> {
    pub(super) text: &'t str,
    pub(super) nodes: Vec<Node>,
    pub(super) resumed: &'t [ResumedArray],
    /// The children of each wide container, by its index. They are listed only if a path leads
    /// through one.
    pub(super) wide: OnceLock<HashMap<usize, Vec<u32>>>,
    /// Where the text that follows starts. After damage, that includes the last string, whose
    /// closing quote may really be the opening one of something else.
    pub(crate) rest_start: usize,
    /// Where reading stopped.
    pub(super) stop: usize,
    /// The limit that made the reader leave something out, and the offset at which it did.
    pub(crate) refused: Option<(Limit, usize)>,
}

#[derive(Clone, Copy, PartialEq)]
enum Expect {
    Key,
    Colon,
    Value,
    Comma,
}

impl<'t> Document<'t> {
    /// Reads an object or array that was decoded from a record, and so has passed the limits
    /// already.
    pub fn decoded(text: &'t str) -> Self {
        Self::parse(
            text,
            0,
            Limits {
                record_bytes: usize::MAX,
                nesting: usize::MAX,
            },
        )
    }

    /// Reads `text` if all of it is one sound object or array.
    pub(crate) fn whole(text: &'t str) -> Option<Self> {
        if !text.starts_with(['{', '[']) {
            return None;
        }
        let document = Self::parse(text, 0, Limits::default());
        if document.refused.is_some()
            || document.nodes[0].is_cut
            || document.rest_start != text.len()
        {
            return None;
        }
        Some(document)
    }

    /// Reads `text` if all of it is objects and arrays, with no damage but that the last may stop
    /// short. It is an error if they reach a limit before any damage.
    pub(crate) fn sequence(text: &'t str, limits: Limits) -> Option<Result<Vec<Self>, Limit>> {
        let mut documents = Vec::new();
        let mut rest = text;
        while rest.starts_with(['{', '[']) {
            if documents.len() == Limits::PARTS {
                return Some(Err(Limit::Parts(Limits::PARTS)));
            }
            let document = Self::parse(rest, 0, limits);
            if let Some((limit, _)) = document.refused {
                return Some(Err(limit));
            }
            // Words in brackets are prose.
            let has_string = document
                .nodes
                .iter()
                .any(|node| matches!(node.kind, Kind::Key | Kind::String));
            if !has_string || !document.remainder().is_empty() {
                return None;
            }
            rest = rest[document.stop..].trim_start();
            documents.push(document);
        }
        if documents.is_empty() || !rest.is_empty() {
            return None;
        }
        Some(Ok(documents))
    }

    /// Reads the object or array whose opening bracket is at `start`.
    pub(crate) fn parse(text: &'t str, start: usize, limits: Limits) -> Self {
        let bytes = text.as_bytes();
        let max_depth = limits.nesting.max(1);
        let max_nodes = limits.values();
        let mut nodes: Vec<Node> = Vec::with_capacity(32);
        let mut open: Vec<usize> = Vec::with_capacity(8);
        let mut at = start;
        let mut expect = Expect::Value;
        let mut in_object = false;
        let mut refused = None;
        while let Some(&byte) = bytes.get(at) {
            if nodes.len() >= max_nodes {
                refused = Some((Limit::Values(max_nodes), start));
                at = bytes.len();
                break;
            }
            match (byte, expect) {
                (b' ' | b'\n' | b'\r' | b'\t', _) => at += 1,
                // A log that was pasted from a web page may be indented with no-break spaces.
                (0xC2, _) if bytes.get(at + 1) == Some(&0xA0) => at += 2,
                (b'"', Expect::Key | Expect::Value) => {
                    let end = string_end(bytes, at + 1);
                    let kind = if expect == Expect::Key {
                        Kind::Key
                    } else {
                        Kind::String
                    };
                    let node = push(&mut nodes, kind, at + 1, end);
                    node.is_cut = end == bytes.len();
                    at = bytes.len().min(end + 1);
                    expect = if kind == Kind::Key {
                        Expect::Colon
                    } else {
                        Expect::Comma
                    };
                }
                (b':', Expect::Colon) => {
                    at += 1;
                    expect = Expect::Value;
                }
                (b',', Expect::Comma) => {
                    at += 1;
                    expect = if in_object {
                        Expect::Key
                    } else {
                        Expect::Value
                    };
                }
                (b'{' | b'[', Expect::Value) if open.len() >= max_depth => {
                    refused.get_or_insert((Limit::Nesting(max_depth), at));
                    push(&mut nodes, Kind::Bare, at, at);
                    at = container_end(bytes, at);
                    expect = Expect::Comma;
                }
                (b'{' | b'[', Expect::Value) => {
                    in_object = byte == b'{';
                    open.push(nodes.len());
                    push(
                        &mut nodes,
                        if in_object { Kind::Object } else { Kind::Array },
                        at,
                        at,
                    );
                    at += 1;
                    expect = if in_object {
                        Expect::Key
                    } else {
                        Expect::Value
                    };
                }
                (b'}', Expect::Key | Expect::Comma) | (b']', Expect::Value | Expect::Comma)
                    if in_object == (byte == b'}') =>
                {
                    at += 1;
                    expect = Expect::Comma;
                    let Some(closed) = open.pop() else { break };
                    nodes[closed].end = at as u32;
                    nodes[closed].next = nodes.len() as u32;
                    let Some(&parent) = open.last() else { break };
                    in_object = nodes[parent].kind == Kind::Object;
                }
                (_, Expect::Value) if is_bare(byte) => {
                    let end = at
                        + bytes[at..]
                            .iter()
                            .take_while(|&&byte| is_bare(byte))
                            .count();
                    push(&mut nodes, Kind::Bare, at, end);
                    at = end;
                    expect = Expect::Comma;
                }
                _ => break,
            }
        }

        let is_damaged = !open.is_empty() && at < bytes.len();
        let mut rest_start = at;
        if is_damaged
            && let Some(last) = nodes.last()
            && matches!(last.kind, Kind::Key | Kind::String)
            && last.end as usize + 1 == at
        {
            rest_start = last.start as usize;
        }
        // Every key has a value and every document has a root, even if it is empty.
        if nodes.last().is_none_or(|last| last.kind == Kind::Key) {
            push(&mut nodes, Kind::Bare, at, at);
        }
        for index in open {
            nodes[index] = Node {
                is_cut: true,
                end: at as u32,
                next: nodes.len() as u32,
                ..nodes[index]
            };
        }
        Self {
            text,
            nodes,
            resumed: &[],
            wide: OnceLock::new(),
            rest_start,
            stop: at,
            refused,
        }
    }

    pub(crate) fn with_resumed(self, resumed: &'t [ResumedArray]) -> Self {
        Self { resumed, ..self }
    }

    /// Whether it is an object, or a list of them, that is sound until its text ends too soon. It
    /// must have begun a key, since prose has brackets too.
    pub(crate) fn stops_short(&self) -> bool {
        let mut kinds = self.nodes.iter().map(|node| node.kind);
        self.nodes[0].is_cut
            && self.refused.is_none()
            && self.remainder().trim_matches('\0').is_empty()
            && kinds.find(|kind| *kind != Kind::Array) == Some(Kind::Object)
            && kinds.next() == Some(Kind::Key)
    }

    /// The text that could not be read as part of a damaged value.
    pub(crate) fn remainder(&self) -> &'t str {
        if self.nodes[0].is_cut {
            self.text[self.stop..].trim()
        } else {
            ""
        }
    }
}

/// Whether a byte can be part of a number or an unquoted word.
pub(crate) fn is_bare(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'+' | b'.')
}

fn push(nodes: &mut Vec<Node>, kind: Kind, start: usize, end: usize) -> &mut Node {
    let next = nodes.len() as u32 + 1;
    nodes.push_mut(Node {
        kind,
        is_cut: false,
        start: start as u32,
        end: end as u32,
        next,
    })
}

/// The offset of the quote that closes the string starting at `from`, or the end of the text.
fn string_end(bytes: &[u8], from: usize) -> usize {
    let mut at = from;
    while let Some(found) = memchr(b'"', &bytes[at..]) {
        let quote = at + found;
        if bytes[at..quote]
            .iter()
            .rev()
            .take_while(|&&byte| byte == b'\\')
            .count()
            % 2
            == 0
        {
            return quote;
        }
        at = quote + 1;
    }
    bytes.len()
}

/// The offset after the container that opens at `at`, found by counting brackets alone.
fn container_end(bytes: &[u8], mut at: usize) -> usize {
    let mut depth = 0_usize;
    while let Some(byte) = bytes.get(at) {
        at += 1;
        match byte {
            b'"' => at = string_end(bytes, at) + 1,
            b'{' | b'[' => depth += 1,
            b'}' | b']' if depth == 1 => return at,
            b'}' | b']' => depth -= 1,
            _ => {}
        }
    }
    bytes.len()
}
