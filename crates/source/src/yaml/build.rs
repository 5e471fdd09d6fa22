//! Builds the tree from the YAML parser's events.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};
use std::ops::Range;

use granit_parser::{Event, Parser, ScalarStyle, Span};

use super::error::{Error, NEST_LESS};
use super::node::{Key, Node, Value};
use super::surrogates;

/// This is far deeper than rules and policies are written.
const MAX_DEPTH: usize = 64;

/// The most weight that anchors may hold in one file, and the most that aliases may copy.
const MAX_COPIED: usize = 16 << 20;

/// What a value weighs, besides the bytes of its text.
const NODE_WEIGHT: usize = 64;

/// Parses one document.
pub fn parse(text: &str) -> Result<Node, Error> {
    let error = match build(text, Builder::default()) {
        Ok(document) => return Ok(document),
        Err(error) => error,
    };
    match surrogates::hide(text) {
        Some(hidden) => build(
            &hidden,
            Builder {
                has_hidden_surrogates: true,
                ..Builder::default()
            },
        ),
        None => Err(error),
    }
}

/// As [`parse`], with no word given a meaning but null: `true` can name a program, `<<` is a key
/// like any other, and a `!` tag is an error.
pub fn parse_as_text(text: &str) -> Result<Node, Error> {
    build(
        text,
        Builder {
            is_text_only: true,
            ..Builder::default()
        },
    )
}

fn build(text: &str, mut builder: Builder) -> Result<Node, Error> {
    for event in Parser::new_from_str(text) {
        let (event, span) = event.map_err(|error| Error::of_syntax(&error, text))?;
        builder.event(event, &span)?;
    }
    Ok(builder.document.unwrap_or(Node {
        value: Value::Null,
        span: 0..0,
    }))
}

/// A list or a mapping that has not ended yet.
struct Collection {
    node: Node,
    anchor: Option<usize>,
    /// In a mapping, the key whose value comes next.
    key: Option<Key>,
}

#[derive(Default)]
struct Builder {
    is_text_only: bool,
    has_hidden_surrogates: bool,
    open: Vec<Collection>,
    anchors: HashMap<usize, Node>,
    anchored_weight: usize,
    aliased_weight: usize,
    document: Option<Node>,
}

impl Builder {
    fn event(&mut self, event: Event<'_>, span: &Span) -> Result<(), Error> {
        let span = span.byte_range().unwrap_or_default();
        if let Some(id) = event.alias_id() {
            return self.alias(id, span);
        }
        if self.is_text_only && event.tag().is_some_and(|tag| tag.core_suffix().is_none()) {
            let help = "remove the tag, or quote a text that starts with `!`";
            return Err(Error::new("this file takes no `!` tags", span, help));
        }
        let anchor = event.anchor_id();
        let tag = event.tag().and_then(|tag| tag.core_suffix());
        let is_tagged_string = tag == Some("str");
        let is_tagged_type = matches!(tag, Some("bool" | "int" | "float" | "null"));
        match event {
            Event::Scalar { value, style, .. } => {
                let is_plain = matches!(style, ScalarStyle::Plain { .. }) && !is_tagged_string;
                let value = self.scalar(value, style, is_plain || is_tagged_type);
                self.add(Node { value, span }, anchor)
            }
            Event::SequenceStart { .. } => self.begin(Value::List(Vec::new()), span, anchor),
            Event::MappingStart { .. } => self.begin(Value::Map(Vec::new()), span, anchor),
            Event::SequenceEnd { .. } | Event::MappingEnd { .. } => self.end(span),
            _ => Ok(()),
        }
    }

    fn alias(&mut self, id: usize, span: Range<usize>) -> Result<(), Error> {
        let Some(node) = self.anchors.get(&id).cloned() else {
            let help = "write the value out, since nothing can hold itself";
            return Err(Error::new(
                "this alias is inside its own anchor",
                span,
                help,
            ));
        };
        let size = Size::of(&node);
        self.aliased_weight += size.weight;
        self.check_copy(&node, self.aliased_weight, size.depth)?;
        self.add(node, None)
    }

    fn scalar(&self, text: Cow<'_, str>, style: ScalarStyle, may_be_typed: bool) -> Value {
        let is_key = self
            .open
            .last()
            .is_some_and(|open| open.node.as_map().is_some() && open.key.is_none());
        if may_be_typed
            && !is_key
            && let Some(value) = typed(&text)
            && (!self.is_text_only || matches!(value, Value::Null))
        {
            return value;
        }
        if self.has_hidden_surrogates {
            let reads_escapes = matches!(style, ScalarStyle::DoubleQuoted { .. });
            return Value::String(surrogates::restore(&text, reads_escapes));
        }
        Value::String(text.into_owned())
    }

    fn begin(
        &mut self,
        value: Value,
        span: Range<usize>,
        anchor: Option<usize>,
    ) -> Result<(), Error> {
        if self.open.len() == MAX_DEPTH {
            return Err(too_deep(span));
        }
        self.open.push(Collection {
            node: Node { value, span },
            anchor,
            key: None,
        });
        Ok(())
    }

    fn end(&mut self, end: Range<usize>) -> Result<(), Error> {
        let Some(Collection {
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
                return Err(Error::new(
                    format!("the key `{}` is given twice", key.name),
                    key.span.clone(),
                    "join the two under one key, or remove one",
                ));
            }
        }
        self.add(node, anchor)
    }

    fn add(&mut self, node: Node, anchor: Option<usize>) -> Result<(), Error> {
        if let Some(id) = anchor {
            let size = Size::of(&node);
            self.anchored_weight += size.weight;
            self.check_copy(&node, self.anchored_weight, size.depth)?;
            self.anchors.insert(id, node.clone());
        }
        let Some(parent) = self.open.last_mut() else {
            return self.add_document(node);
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
                    return Err(Error::new(
                        format!("a key must be a string, and this is {}", node.kind()),
                        node.span,
                        "give it a name as its key, or quote a text that starts with a bracket",
                    ));
                }
            },
        }
        Ok(())
    }

    /// An empty document, as after a closing `---`, is not counted.
    fn add_document(&mut self, node: Node) -> Result<(), Error> {
        if matches!(node.value, Value::Null) {
            return Ok(());
        }
        if self.document.is_some() {
            return Err(Error::new(
                "a second document starts here, and a file holds only one",
                node.span,
                "move it to a file of its own, or remove the `---` before it",
            ));
        }
        self.document = Some(node);
        Ok(())
    }

    fn check_copy(&self, node: &Node, total_weight: usize, depth: usize) -> Result<(), Error> {
        if total_weight > MAX_COPIED {
            return Err(Error::new(
                "the file's aliases expand to more than 16 MiB",
                node.span.clone(),
                "use fewer aliases, or smaller anchors",
            ));
        }
        if self.open.len() + depth > MAX_DEPTH {
            return Err(too_deep(node.span.clone()));
        }
        Ok(())
    }
}

fn too_deep(span: Range<usize>) -> Error {
    Error::new(
        format!("values are nested more than {MAX_DEPTH} deep"),
        span,
        NEST_LESS,
    )
}

/// What a copy of a node costs.
struct Size {
    weight: usize,
    depth: usize,
}

impl Size {
    fn of(node: &Node) -> Self {
        let mut size = Self {
            weight: NODE_WEIGHT,
            depth: 0,
        };
        match &node.value {
            Value::List(items) => {
                size.depth = 1;
                for item in items {
                    size.add_child(item);
                }
            }
            Value::Map(entries) => {
                size.depth = 1;
                for (key, value) in entries {
                    size.weight += key.name.len();
                    size.add_child(value);
                }
            }
            Value::String(text) => size.weight += text.len(),
            Value::Null | Value::Bool(_) | Value::Number(_) => {}
        }
        size
    }

    fn add_child(&mut self, child: &Node) {
        let size = Self::of(child);
        self.weight += size.weight;
        self.depth = self.depth.max(size.depth + 1);
    }
}

fn repeated_key(entries: &[(Key, Node)]) -> Option<&Key> {
    // Nearly every mapping is small enough that comparing its keys is cheaper than hashing them.
    if entries.len() <= 32 {
        for (index, (key, _)) in entries.iter().enumerate() {
            if entries[..index]
                .iter()
                .any(|(earlier, _)| earlier.name == key.name)
            {
                return Some(key);
            }
        }
        return None;
    }
    let mut seen = HashSet::new();
    entries
        .iter()
        .map(|(key, _)| key)
        .find(|key| !seen.insert(&key.name))
}

/// Applies `<<` keys, which YAML 1.2 dropped but the reference's loader keeps. The first to give a
/// key wins.
fn merge(entries: &mut Vec<(Key, Node)>) {
    let mut bases = Vec::new();
    for (_, node) in entries.extract_if(.., |(key, node)| {
        key.name == "<<" && node.as_str().is_none()
    }) {
        match node.value {
            Value::List(items) => bases.extend(items),
            _ => bases.push(node),
        }
    }
    if bases.is_empty() {
        return;
    }
    let mut taken: HashSet<String> = entries.iter().map(|(key, _)| key.name.clone()).collect();
    for (key, node) in bases.iter().filter_map(Node::as_map).flatten() {
        if taken.insert(key.name.clone()) {
            entries.push((key.clone(), node.clone()));
        }
    }
}

/// The value of an unquoted scalar under the core schema, unless it is a string.
fn typed(text: &str) -> Option<Value> {
    let in_radix = |prefix, radix| u64::from_str_radix(text.strip_prefix(prefix)?, radix).ok();
    match text {
        "" | "~" | "null" | "Null" | "NULL" => Some(Value::Null),
        "true" | "True" | "TRUE" => Some(Value::Bool(true)),
        "false" | "False" | "FALSE" => Some(Value::Bool(false)),
        _ if text
            .bytes()
            .all(|byte| byte.is_ascii_digit() || b"+-.eE".contains(&byte)) =>
        {
            text.parse().ok().map(Value::Number)
        }
        _ => in_radix("0x", 16)
            .or_else(|| in_radix("0o", 8))
            .map(|number| Value::Number(number as f64)),
    }
}
