//! YAML as a small tree with positions. Every scalar stays text, so `true` can name a program.

use std::collections::HashMap;
use std::ops::Range;

use granit_parser::{Event, Parser, ScalarStyle};

use crate::Error;

const MAX_DEPTH: usize = 16;
/// What aliases may copy in one file, at a byte for each character and 64 for each value.
const MAX_COPIED: usize = 16 << 20;

#[derive(Clone)]
pub(super) struct Node {
    pub(super) kind: Kind,
    pub(super) span: Range<usize>,
    /// A list's items, or a map's keys and values in turn.
    pub(super) children: Vec<Node>,
}

#[derive(Clone, PartialEq)]
pub(super) enum Kind {
    Null,
    Text(String),
    List,
    Map,
}

impl Node {
    pub(super) fn text(&self) -> Option<&str> {
        if let Kind::Text(text) = &self.kind { Some(text) } else { None }
    }

    fn weight(&self) -> usize {
        64 + self.text().map_or(0, str::len) + self.children.iter().map(Self::weight).sum::<usize>()
    }

    fn depth(&self) -> usize {
        self.children.iter().map(|child| child.depth() + 1).max().unwrap_or(0)
    }
}

/// The file's one document, unless it is empty.
pub(super) fn parse(text: &str) -> Result<Option<Node>, Error> {
    let mut open: Vec<(Node, Option<usize>)> = Vec::new();
    let mut anchors: HashMap<usize, Node> = HashMap::new();
    let (mut document, mut copied) = (None, 0);
    for event in Parser::new_from_str(text) {
        let (event, span) = event.map_err(|error| {
            let by_chars = || text.char_indices().nth(error.marker().index()).map_or(text.len(), |c| c.0);
            let at = error.marker().byte_offset().unwrap_or_else(by_chars);
            Error::at(
                &(at..at),
                format!("this is not valid YAML: {}", error.info()),
                "check the indentation and quotes",
            )
        })?;
        let span = span.byte_range().unwrap_or_default();
        let fault =
            |cause: &str| Error::at(&span, cause, "write the policies out as one plain `policies:` list");
        let new = |kind| (Node { kind, span: span.clone(), children: Vec::new() }, event.anchor_id());
        if event.tag().is_some_and(|tag| tag.core_suffix().is_none()) {
            return Err(fault("a policy file has no `!` tags"));
        }
        let (node, anchor) = match &event {
            Event::Scalar { value, style: ScalarStyle::Plain { .. }, .. }
                if matches!(&**value, "" | "~" | "null" | "Null" | "NULL") =>
            {
                new(Kind::Null)
            }
            Event::Scalar { value, .. } => new(Kind::Text(value.to_string())),
            Event::SequenceStart { .. } | Event::MappingStart { .. } => {
                if open.len() == MAX_DEPTH {
                    return Err(fault("values are nested more than 16 deep"));
                }
                open.push(new(if matches!(event, Event::MappingStart { .. }) {
                    Kind::Map
                } else {
                    Kind::List
                }));
                continue;
            }
            Event::SequenceEnd { .. } | Event::MappingEnd { .. } if let Some(closed) = open.pop() => closed,
            _ => {
                let Some(id) = event.alias_id() else { continue };
                let node = anchors.get(&id).ok_or_else(|| fault("this alias is inside its own anchor"))?;
                copied += node.weight();
                if copied > MAX_COPIED || open.len() + node.depth() > MAX_DEPTH {
                    return Err(fault("aliases expand to more than 16 MiB or 16 levels"));
                }
                (node.clone(), None)
            }
        };
        anchors.extend(anchor.map(|id| (id, node.clone())));
        match open.last_mut() {
            Some((parent, _)) => parent.children.push(node),
            None if node.kind == Kind::Null => {}
            None if document.is_none() => document = Some(node),
            None => {
                return Err(Error::at(
                    &node.span,
                    "a second document starts here",
                    "join the `policies` lists",
                ));
            }
        }
    }
    Ok(document)
}
