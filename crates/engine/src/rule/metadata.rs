//! The parts of a rule that describe it. None of them changes a verdict.

use std::ops::Range;

use atrx_source::Spanned;
use atrx_source::yaml::{Node, Value};

/// The parts of a rule that are for people and tools. A value that is not a string is held as JSON,
/// so that nothing is left out.
#[derive(Debug)]
pub struct Metadata {
    /// `description`.
    pub description: Option<Spanned<String>>,
    /// `author`.
    pub authors: Vec<Spanned<String>>,
    /// `date`.
    pub date: Option<Spanned<String>>,
    /// `detection_tier`.
    pub detection_tier: Option<Spanned<String>>,
    /// `detection.method`, as written, or the type of a correlation.
    pub method: Option<Spanned<String>>,
    /// `detection.condition`: `any`, `all`, or an expression of the conditions' names.
    pub logic: Option<Spanned<String>>,
    /// `detection.false_positives`, then any at the top level.
    pub false_positives: Vec<Spanned<String>>,
    /// Each catalogue under `references` that has entries, such as `cve`, in the order written.
    pub references: Vec<(String, Vec<Spanned<String>>)>,
    /// What to do when it fires.
    pub response: Response,
    /// Where the rule's other parts are written.
    pub spans: Spans,
}

/// What to do when a rule fires.
#[derive(Debug)]
pub struct Response {
    /// `response.actions`.
    pub actions: Vec<Spanned<String>>,
    /// `response.auto_response_threshold`.
    pub threshold: Option<Spanned<String>>,
    /// `response.actions_rationale`.
    pub rationale: Option<Spanned<String>>,
    /// `remediation`.
    pub remediation: Vec<Spanned<String>>,
}

/// Bytes of a rule's file. A part that the rule leaves out has the span of its id.
#[derive(Debug)]
pub struct Spans {
    /// The value of `id`.
    pub id: Range<usize>,
    /// The value of `severity`.
    pub severity: Range<usize>,
    /// The value of `status`.
    pub status: Range<usize>,
    /// The value of `maturity`.
    pub maturity: Range<usize>,
    /// The key `detection`.
    pub detection: Range<usize>,
    /// The key `test_cases`.
    pub test_cases: Range<usize>,
}

impl Metadata {
    pub(super) fn read(root: &Node) -> Self {
        let head = head_of(root);
        let text_at = |path| root.at(path).map(Node::to_text);
        let mut false_positives = texts(root.at("detection.false_positives"));
        false_positives.extend(texts(root.at("false_positives")));
        Self {
            description: head.get("description").map(Node::to_text),
            authors: texts(head.get("author")),
            date: head.get("date").map(Node::to_text),
            detection_tier: text_at("detection_tier"),
            method: text_at("detection.method").or_else(|| text_at("correlation_logic.type")),
            logic: text_at("detection.condition"),
            false_positives,
            references: read_references(head),
            response: Response {
                actions: texts(root.at("response.actions")),
                threshold: text_at("response.auto_response_threshold"),
                rationale: text_at("response.actions_rationale"),
                remediation: texts(root.at("remediation")),
            },
            spans: read_spans(root),
        }
    }

    /// The entries of one catalogue of references.
    pub fn cited(&self, catalogue: &str) -> impl Iterator<Item = &str> {
        self.references
            .iter()
            .filter(move |(name, _)| name == catalogue)
            .flat_map(|(_, entries)| entries)
            .map(|entry| entry.value.as_str())
    }
}

/// The mapping that holds a rule's id and title: `correlation` in a correlation rule, and otherwise
/// the root.
pub fn head_of(root: &Node) -> &Node {
    match root.get("correlation") {
        Some(head) if head.as_map().is_some() && root.get("detection").is_none() => head,
        _ => root,
    }
}

fn read_references(head: &Node) -> Vec<(String, Vec<Spanned<String>>)> {
    let catalogues = head.get("references").and_then(Node::as_map);
    let mut references = Vec::new();
    for (key, value) in catalogues.unwrap_or_default() {
        let entries = texts(Some(value));
        if !entries.is_empty() {
            references.push((key.name.clone(), entries));
        }
    }
    references
}

fn read_spans(root: &Node) -> Spans {
    let head = head_of(root);
    let id = head.get("id").map_or(0..0, |id| id.span.clone());
    let value_span = |name| match head.get(name) {
        Some(value) => value.span.clone(),
        None => id.clone(),
    };
    let key_span = |name| match root.entry(name) {
        Some((key, _)) => key.span.clone(),
        None => id.clone(),
    };
    let detection_key = if root.get("detection").is_some() {
        "detection"
    } else {
        "correlation_logic"
    };
    Spans {
        id: value_span("id"),
        severity: value_span("severity"),
        status: value_span("status"),
        maturity: value_span("maturity"),
        detection: key_span(detection_key),
        test_cases: key_span("test_cases"),
    }
}

/// A value, or each value of a list.
pub(crate) fn texts(node: Option<&Node>) -> Vec<Spanned<String>> {
    let Some(node) = node else {
        return Vec::new();
    };
    let items = node.as_list().unwrap_or(std::slice::from_ref(node));
    items
        .iter()
        .filter(|item| !matches!(item.value, Value::Null))
        .map(Node::to_text)
        .collect()
}
