//! The one JSON reader for logs. It takes what a client would take and a strict reader would not:
//! lone surrogates, repeated keys, deep nesting, and values that stop short.
//!
//! A [`Document`] is a flat list of nodes that point into the text. Nothing recurses, and a string
//! is unescaped only when it is asked for.

mod escape;
mod parse;
mod stringify;
mod strings;
#[cfg(test)]
mod tests;
mod value;

use crate::limits::{Limit, Limits};
pub(crate) use escape::unescape;
pub(crate) use parse::is_bare;
pub(crate) use stringify::stringify;
pub(crate) use strings::{Aside, Strings, StringsView};
pub use value::Value;
pub(crate) use value::{Step, is_same_but_for_case};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Kind {
    Object,
    Array,
    Key,
    String,
    /// A number, `true`, `false`, `null`, or a word such as `NaN`.
    Bare,
}

/// In an object, each key node is followed by its value.
#[derive(Debug, Clone, Copy)]
struct Node {
    kind: Kind,
    /// The text stopped or broke before this value closed.
    cut: bool,
    /// The node's bytes; for a key or string, those between the quotes.
    start: u32,
    end: u32,
    /// The index after this node's last descendant.
    next: u32,
}

/// One object or array, as far as it could be read.
pub struct Document<'t> {
    text: &'t str,
    nodes: Vec<Node>,
    /// For arrays that began in an earlier record: the offset of the bracket, and the first index
    /// here.
    resumed: &'t [(usize, usize)],
    /// Where the text that follows starts. After damage, that includes the last string, whose
    /// closing quote may really be the opening one of something else.
    pub(crate) resume: usize,
    /// Where reading stopped.
    stop: usize,
    /// The limit that made the reader leave something out, and the offset at which it did.
    pub(crate) refused: Option<(Limit, usize)>,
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
        let document = text
            .starts_with(['{', '['])
            .then(|| Self::parse(text, 0, Limits::default()))?;
        (document.refused.is_none() && !document.root().is_cut() && document.resume == text.len())
            .then_some(document)
    }

    /// Reads `text` if all of it is objects and arrays, with no damage but that the last may stop
    /// short.
    pub(crate) fn sequence(text: &'t str, limits: Limits) -> Option<Vec<Self>> {
        let (mut documents, mut rest) = (Vec::new(), text);
        while rest.starts_with(['{', '[']) && documents.len() < Limits::PARTS {
            let document = Self::parse(rest, 0, limits);
            // Words in brackets are prose.
            let has_string = document
                .nodes
                .iter()
                .any(|node| matches!(node.kind, Kind::Key | Kind::String));
            if !has_string || document.refused.is_some() || !document.remainder().is_empty() {
                return None;
            }
            rest = rest[document.stop..].trim_start();
            documents.push(document);
        }
        (rest.is_empty() && !text.is_empty()).then_some(documents)
    }

    /// The object or array itself.
    pub fn root(&self) -> Value<'_> {
        Value::new(self, 0)
    }

    /// The text that could not be read as part of a damaged value.
    pub(crate) fn remainder(&self) -> &'t str {
        if self.nodes[0].cut {
            self.text[self.stop..].trim()
        } else {
            ""
        }
    }

    /// In a cut document, the object or array that closed just before reading stopped.
    pub(crate) fn last_whole_value(&self) -> Option<Value<'_>> {
        let is_last = |node: &Node| {
            matches!(node.kind, Kind::Object | Kind::Array)
                && node.next as usize == self.nodes.len()
        };
        let index = self
            .nodes
            .iter()
            .position(|node| !node.cut && is_last(node))?;
        self.text[self.nodes[index].end as usize..self.stop]
            .trim()
            .is_empty()
            .then(|| Value::new(self, index))
    }

    pub(crate) fn with_resumed(self, resumed: &'t [(usize, usize)]) -> Self {
        Self { resumed, ..self }
    }
}
