//! Takes typed values out of a YAML tree, and notes an error for each that is missing or of the
//! wrong type.

use std::ops::Range;
use std::sync::Arc;

use atrx_source::yaml::{Key, Node, Value};
use atrx_source::{Diagnostic, SourceFile, first_line};

use crate::rule::condition::RulePattern;

/// The node that stands for a section that is left out.
static ABSENT: Node = Node {
    value: Value::Null,
    span: 0..0,
};

/// The state of reading one rule.
pub(super) struct RuleReader {
    pub(super) source: Arc<SourceFile>,
    pub(super) errors: Vec<Diagnostic>,
    pub(super) patterns: Vec<RulePattern>,
    pub(super) unevaluable: Option<String>,
}

impl RuleReader {
    pub(super) fn new(source: Arc<SourceFile>) -> Self {
        Self {
            source,
            errors: Vec::new(),
            patterns: Vec::new(),
            unevaluable: None,
        }
    }

    /// Notes an error. It always returns `None`, so that a caller can give up with `?`.
    pub(super) fn fail<T>(
        &mut self,
        code: &'static str,
        span: Range<usize>,
        message: String,
        help: &str,
    ) -> Option<T> {
        let error = Diagnostic::error(code, &self.source, span, message);
        self.errors.push(error.with_help(help));
        None
    }

    /// Marks the rule as one that loads but can't run. The first reason is kept.
    pub(super) fn cannot_evaluate(&mut self, reason: String) {
        self.unevaluable.get_or_insert(reason);
    }

    pub(super) fn wrong_type<T>(&mut self, node: &Node, what: &str, wanted: &str) -> Option<T> {
        let help = match wanted {
            "a string" => "put the text in quotes",
            "a list" => "write each item on a line of its own, after `- `",
            "a boolean" => "write `true` or `false`, with no quotes",
            "a number" => "write the number with no quotes",
            _ => "write `key: value` pairs, indented under it",
        };
        let span = first_line(&self.source, &node.span);
        let message = format!("{what} must be {wanted}, but is {}", node.kind());
        self.fail("wrong-type", span, message, help)
    }

    /// The value under `key`, if it is there. It is an error if `read` can't convert it.
    fn typed<'n, T>(
        &mut self,
        parent: &'n Node,
        key: &str,
        wanted: &str,
        read: fn(&'n Node) -> Option<T>,
    ) -> Option<T> {
        let node = parent.get(key)?;
        read(node).or_else(|| self.wrong_type(node, &format!("`{key}`"), wanted))
    }

    pub(super) fn string<'n>(&mut self, node: &'n Node, what: &str) -> Option<&'n str> {
        node.as_str()
            .or_else(|| self.wrong_type(node, what, "a string"))
    }

    pub(super) fn mapping<'n>(&mut self, node: &'n Node, what: &str) -> Option<&'n [(Key, Node)]> {
        node.as_map()
            .or_else(|| self.wrong_type(node, what, "a mapping"))
    }

    pub(super) fn text<'n>(&mut self, parent: &'n Node, key: &str) -> Option<&'n str> {
        self.typed(parent, key, "a string", Node::as_str)
    }

    /// A number may be in quotes, since the reference engine compares such a string as a number.
    pub(super) fn number(&mut self, parent: &Node, key: &str) -> Option<f64> {
        if let Some(text) = parent.get(key).and_then(Node::as_str)
            && let Ok(number) = text.trim().parse::<f64>()
            && number.is_finite()
        {
            return Some(number);
        }
        self.typed(parent, key, "a number", Node::as_number)
    }

    pub(super) fn required_number(&mut self, parent: &Node, key: &str) -> Option<f64> {
        self.required(parent, key)?;
        self.number(parent, key)
    }

    pub(super) fn flag(&mut self, parent: &Node, key: &str) -> bool {
        self.typed(parent, key, "a boolean", Node::as_bool)
            .unwrap_or(false)
    }

    pub(super) fn list<'n>(&mut self, parent: &'n Node, key: &str) -> &'n [Node] {
        self.typed(parent, key, "a list", Node::as_list)
            .unwrap_or_default()
    }

    /// The mapping under `key`, or else a node that has no keys.
    pub(super) fn section<'n>(&mut self, parent: &'n Node, key: &str) -> &'n Node {
        let mapping = self.typed(parent, key, "a mapping", Node::as_map);
        match parent.get(key) {
            Some(node) if mapping.is_some() => node,
            _ => &ABSENT,
        }
    }

    pub(super) fn required<'n>(&mut self, parent: &'n Node, key: &str) -> Option<&'n Node> {
        if let Some(node) = parent.get(key) {
            return Some(node);
        }
        // The key may be there with no value.
        let span = match parent.entry(key) {
            Some((written, _)) => written.span.clone(),
            None => first_line(&self.source, &parent.span),
        };
        let help =
            format!("add `{key}` with a value here, and check the spelling of the keys beside it");
        self.fail("missing-key", span, format!("`{key}` is missing"), &help)
    }

    pub(super) fn required_text<'n>(&mut self, parent: &'n Node, key: &str) -> Option<&'n str> {
        let span = self.required(parent, key)?.span.clone();
        let text = self.text(parent, key)?;
        if text.is_empty() {
            let message = format!("`{key}` is empty");
            return self.fail("missing-key", span, message, "give it a value");
        }
        Some(text)
    }

    pub(super) fn required_list<'n>(&mut self, parent: &'n Node, key: &str) -> Option<&'n [Node]> {
        let span = self.required(parent, key)?.span.clone();
        let items = self.typed(parent, key, "a list", Node::as_list)?;
        if items.is_empty() {
            let message = format!("`{key}` is empty");
            return self.fail("missing-key", span, message, "add at least one item");
        }
        Some(items)
    }

    /// A string that must be one of `known`, if it is given.
    pub(super) fn word<'n>(
        &mut self,
        parent: &'n Node,
        key: &str,
        known: &[&str],
    ) -> Option<&'n str> {
        let word = self.text(parent, key)?;
        if known.contains(&word) {
            return Some(word);
        }
        let span = parent.get(key)?.span.clone();
        let message = format!("unknown {key} `{word}`");
        let help = format!("use one of {}", known.join(", "));
        self.fail("unknown-value", span, message, &help)
    }

    pub(super) fn required_word<'n>(
        &mut self,
        parent: &'n Node,
        key: &str,
        known: &[&str],
    ) -> Option<&'n str> {
        self.required(parent, key)?;
        self.word(parent, key, known)
    }

    /// Reads every item, so that all their errors are noted, before it gives up.
    pub(super) fn each<I, T>(
        &mut self,
        items: impl IntoIterator<Item = I>,
        mut read: impl FnMut(&mut Self, I) -> Option<T>,
    ) -> Option<Vec<T>> {
        let all: Vec<_> = items.into_iter().map(|item| read(self, item)).collect();
        all.into_iter().collect()
    }
}
