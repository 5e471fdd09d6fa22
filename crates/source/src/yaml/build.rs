//! Builds the tree from the YAML parser's events.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use granit_parser::{Event, Parser, ScalarStyle, Span};

use super::{Key, Node, Value, surrogates};

/// Far deeper than rules and policies are written.
const MAX_DEPTH: usize = 64;
/// What anchors may hold in one file, and what aliases may copy, at a byte for each character and
/// 64 for each value.
const MAX_COPIED: usize = 16 << 20;

type Fault = (String, Range<usize>);

/// Parses one document. The error is the cause, and its bytes in the text.
pub fn parse(text: &str) -> Result<Node, Fault> {
    build(text, Builder::default()).or_else(|fault| match surrogates::hide(text) {
        Some(hidden) => build(
            &hidden,
            Builder {
                has_hidden_surrogates: true,
                ..Builder::default()
            },
        ),
        None => Err(fault),
    })
}

/// As [`parse`], with no word given a meaning but null: `true` can name a program, `<<` is a key
/// like any other, and a `!` tag is an error.
pub fn parse_as_text(text: &str) -> Result<Node, Fault> {
    build(
        text,
        Builder {
            is_text_only: true,
            ..Builder::default()
        },
    )
}

fn build(text: &str, mut builder: Builder) -> Result<Node, Fault> {
    for event in Parser::new_from_str(text) {
        let (event, span) = event.map_err(|error| {
            let by_chars = || {
                text.char_indices()
                    .nth(error.marker().index())
                    .map_or(text.len(), |c| c.0)
            };
            let at = error.marker().byte_offset().unwrap_or_else(by_chars);
            (error.info(), at..at + 1)
        })?;
        builder.event(event, &span)?;
    }
    Ok(builder.document.unwrap_or(Node {
        value: Value::Null,
        span: 0..0,
    }))
}

struct Open {
    node: Node,
    anchor: Option<usize>,
    key: Option<Key>,
}

#[derive(Default)]
struct Builder {
    is_text_only: bool,
    has_hidden_surrogates: bool,
    open: Vec<Open>,
    anchors: HashMap<usize, Node>,
    /// By anchors, and by aliases.
    copied: [usize; 2],
    document: Option<Node>,
}

impl Builder {
    fn event(&mut self, event: Event<'_>, span: &Span) -> Result<(), Fault> {
        let (span, anchor) = (span.byte_range().unwrap_or_default(), event.anchor_id());
        if let Some(id) = event.alias_id() {
            let node = self
                .anchors
                .get(&id)
                .cloned()
                .ok_or(("this alias is inside its own anchor".into(), span))?;
            self.count_copy(&node, true)?;
            return self.add(node, None);
        }
        if self.is_text_only && event.tag().is_some_and(|tag| tag.core_suffix().is_none()) {
            return Err(("this file takes no `!` tags".into(), span));
        }
        let tag = event.tag().and_then(|tag| tag.core_suffix());
        let (is_string, is_typed) = (
            tag == Some("str"),
            matches!(tag, Some("bool" | "int" | "float" | "null")),
        );
        let value = match event {
            Event::Scalar { value, style, .. } => {
                let is_key = self
                    .open
                    .last()
                    .is_some_and(|open| open.node.as_map().is_some() && open.key.is_none());
                let is_plain = matches!(style, ScalarStyle::Plain { .. }) && !is_string;
                let typed = ((is_plain || is_typed) && !is_key)
                    .then(|| typed(&value))
                    .flatten();
                let typed =
                    typed.filter(|typed| !self.is_text_only || matches!(typed, Value::Null));
                let text = match self.has_hidden_surrogates {
                    true => surrogates::restore(
                        &value,
                        matches!(style, ScalarStyle::DoubleQuoted { .. }),
                    ),
                    false => value.into_owned(),
                };
                return self.add(
                    Node {
                        value: typed.unwrap_or(Value::String(text)),
                        span,
                    },
                    anchor,
                );
            }
            Event::SequenceStart { .. } => Value::List(Vec::new()),
            Event::MappingStart { .. } => Value::Map(Vec::new()),
            Event::SequenceEnd { .. } | Event::MappingEnd { .. } => return self.close(span),
            _ => return Ok(()),
        };
        if self.open.len() == MAX_DEPTH {
            return Err(too_deep(span));
        }
        self.open.push(Open {
            node: Node { value, span },
            anchor,
            key: None,
        });
        Ok(())
    }

    fn close(&mut self, end: Range<usize>) -> Result<(), Fault> {
        let Some(Open {
            mut node, anchor, ..
        }) = self.open.pop()
        else {
            return Ok(());
        };
        // A block's end is reported where the next thing starts, which may be many comments later.
        if !end.is_empty() {
            node.span.end = end.end;
        }
        if let Value::Map(entries) = &mut node.value {
            if !self.is_text_only {
                merge(entries);
            }
            if let Some(key) = repeated_key(entries) {
                return Err((
                    format!("the key `{}` is given twice", key.name),
                    key.span.clone(),
                ));
            }
        }
        self.add(node, anchor)
    }

    fn add(&mut self, node: Node, anchor: Option<usize>) -> Result<(), Fault> {
        if let Some(id) = anchor {
            self.count_copy(&node, false)?;
            self.anchors.insert(id, node.clone());
        }
        let Some(parent) = self.open.last_mut() else {
            return match (&node.value, &self.document) {
                (Value::Null, _) => Ok(()),
                (_, Some(_)) => Err((
                    "a second document starts here, and a file holds only one".into(),
                    node.span,
                )),
                (_, None) => {
                    self.document = Some(node);
                    Ok(())
                }
            };
        };
        parent.node.span.end = parent.node.span.end.max(node.span.end);
        match (&mut parent.node.value, parent.key.take()) {
            (Value::Map(entries), Some(key)) => entries.push((key, node)),
            (Value::List(items), _) => items.push(node),
            _ => match node.value {
                Value::String(name) => {
                    parent.key = Some(Key {
                        name,
                        span: node.span,
                    })
                }
                _ => {
                    return Err((
                        format!("a key must be a string, and this is {}", node.kind()),
                        node.span,
                    ));
                }
            },
        }
        Ok(())
    }

    fn count_copy(&mut self, node: &Node, is_alias: bool) -> Result<(), Fault> {
        let (weight, depth) = measure(node);
        let copied = &mut self.copied[usize::from(is_alias)];
        *copied += weight;
        if *copied > MAX_COPIED {
            return Err((
                "the file's aliases expand to more than 16 MiB".into(),
                node.span.clone(),
            ));
        }
        if self.open.len() + depth > MAX_DEPTH {
            Err(too_deep(node.span.clone()))
        } else {
            Ok(())
        }
    }
}

fn too_deep(span: Range<usize>) -> Fault {
    (
        format!("values are nested more than {MAX_DEPTH} deep"),
        span,
    )
}

/// A node's weight and depth.
fn measure(node: &Node) -> (usize, usize) {
    let join =
        |sum: (usize, usize), child: (usize, usize)| (sum.0 + child.0, sum.1.max(child.1 + 1));
    match &node.value {
        Value::List(items) => items.iter().map(measure).fold((64, 1), join),
        Value::Map(entries) => entries.iter().fold((64, 1), |sum, (key, node)| {
            join((sum.0 + key.name.len(), sum.1), measure(node))
        }),
        _ => (64 + node.as_str().map_or(0, str::len), 0),
    }
}

fn repeated_key(entries: &[(Key, Node)]) -> Option<&Key> {
    let keys = || entries.iter().map(|entry| &entry.0);
    if entries.len() <= 32 {
        let is_repeat =
            |(index, key): &(usize, &Key)| keys().take(*index).any(|other| other.name == key.name);
        return keys().enumerate().find(is_repeat).map(|found| found.1);
    }
    let mut seen = HashSet::new();
    keys().find(|key| !seen.insert(&key.name))
}

/// Applies `<<` keys, which YAML 1.2 dropped but the reference's loader keeps. The first to give a
/// key wins.
fn merge(entries: &mut Vec<(Key, Node)>) {
    let merged = entries.extract_if(.., |(key, node)| {
        key.name == "<<" && node.as_str().is_none()
    });
    let bases = Vec::from_iter(merged.flat_map(|(_, node)| match node.value {
        Value::List(bases) => bases,
        _ => vec![node],
    }));
    if bases.is_empty() {
        return;
    }
    let mut taken: HashSet<_> = entries.iter().map(|entry| entry.0.name.clone()).collect();
    let inherited = bases.iter().filter_map(Node::as_map).flatten();
    entries.extend(
        inherited
            .filter(|entry| taken.insert(entry.0.name.clone()))
            .cloned(),
    );
}

/// The value of an unquoted scalar under the core schema, unless it is a string.
fn typed(text: &str) -> Option<Value> {
    let radix = |prefix, radix| {
        u64::from_str_radix(text.strip_prefix(prefix)?, radix)
            .ok()
            .map(|n| n as f64)
    };
    match text {
        "" | "~" | "null" | "Null" | "NULL" => Some(Value::Null),
        "true" | "True" | "TRUE" => Some(Value::Bool(true)),
        "false" | "False" | "FALSE" => Some(Value::Bool(false)),
        _ if text
            .bytes()
            .all(|b| b.is_ascii_digit() || b"+-.eE".contains(&b)) =>
        {
            text.parse().ok().map(Value::Number)
        }
        _ => radix("0x", 16)
            .or_else(|| radix("0o", 8))
            .map(Value::Number),
    }
}
