//! Text to nodes.

use memchr::memchr;

use super::{Document, Kind, Node};
use crate::limits::{Limit, Limits};

/// Whether a byte can be part of a number or an unquoted word.
pub(crate) fn is_bare(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'+' | b'.')
}

#[derive(Clone, Copy, PartialEq)]
enum Expect {
    Key,
    Colon,
    Value,
    Comma,
}

impl<'t> Document<'t> {
    /// Reads the object or array whose opening bracket is at `start`.
    pub(crate) fn parse(text: &'t str, start: usize, limits: Limits) -> Self {
        let bytes = text.as_bytes();
        let mut nodes: Vec<Node> = Vec::with_capacity(32);
        let mut open: Vec<usize> = Vec::with_capacity(8);
        let (mut at, mut expect, mut refused) = (start, Expect::Value, None);
        let mut in_object = false;
        let (nesting, values) = (limits.nesting.max(1), limits.values());
        while let Some(&byte) = bytes.get(at) {
            if nodes.len() >= values {
                refused = Some((Limit::Values(values), start));
                at = bytes.len();
                break;
            }
            match (byte, expect) {
                (b' ' | b'\n' | b'\r' | b'\t', _) => at += 1,
                // A no-break space, as in a log that was pasted from a web page.
                (0xC2, _) if bytes.get(at + 1) == Some(&0xA0) => at += 2,
                (b'"', Expect::Key | Expect::Value) => {
                    let end = string_end(bytes, at + 1);
                    let kind = if expect == Expect::Key {
                        Kind::Key
                    } else {
                        Kind::String
                    };
                    push(&mut nodes, kind, at + 1, end).cut = end == bytes.len();
                    expect = if kind == Kind::Key {
                        Expect::Colon
                    } else {
                        Expect::Comma
                    };
                    at = bytes.len().min(end + 1);
                }
                (b':', Expect::Colon) => (at, expect) = (at + 1, Expect::Value),
                (b',', Expect::Comma) => {
                    (at, expect) = (
                        at + 1,
                        if in_object {
                            Expect::Key
                        } else {
                            Expect::Value
                        },
                    );
                }
                (b'{' | b'[', Expect::Value) if open.len() >= nesting => {
                    refused.get_or_insert((Limit::Nesting(nesting), at));
                    push(&mut nodes, Kind::Bare, at, at);
                    (at, expect) = (container_end(bytes, at), Expect::Comma);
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
                    (at, expect) = (
                        at + 1,
                        if in_object {
                            Expect::Key
                        } else {
                            Expect::Value
                        },
                    );
                }
                (b'}', Expect::Key | Expect::Comma) | (b']', Expect::Value | Expect::Comma)
                    if in_object == (byte == b'}') =>
                {
                    (at, expect) = (at + 1, Expect::Comma);
                    let Some(closed) = open.pop() else { break };
                    (nodes[closed].end, nodes[closed].next) = (at as u32, nodes.len() as u32);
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
                    (at, expect) = (end, Expect::Comma);
                }
                _ => break,
            }
        }
        let resume = match nodes.last() {
            Some(last) if !open.is_empty() && at < bytes.len() && last.end as usize + 1 == at => {
                if matches!(last.kind, Kind::Key | Kind::String) {
                    last.start as usize
                } else {
                    at
                }
            }
            _ => at,
        };
        if nodes.last().is_none_or(|last| last.kind == Kind::Key) {
            push(&mut nodes, Kind::Bare, at, at);
        }
        for index in open {
            nodes[index] = Node {
                cut: true,
                end: at as u32,
                next: nodes.len() as u32,
                ..nodes[index]
            };
        }
        Self {
            text,
            nodes,
            resumed: &[],
            resume,
            stop: at,
            refused,
        }
    }
}

fn push(nodes: &mut Vec<Node>, kind: Kind, start: usize, end: usize) -> &mut Node {
    let next = nodes.len() as u32 + 1;
    nodes.push_mut(Node {
        kind,
        cut: false,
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
