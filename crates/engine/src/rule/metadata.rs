//! What a rule says of itself. None of it changes a verdict.

use std::ops::Range;

use crate::Spanned;
use crate::yaml::{Node, Value};

/// A value that is no string is held as JSON, so that nothing is left out.
type Text = Spanned<String>;

/// The parts of a rule that are for people and tools.
#[derive(Debug)]
pub struct Metadata {
    /// `description`.
    pub description: Option<Text>,
    /// `author`.
    pub authors: Vec<Text>,
    /// `date`.
    pub date: Option<Text>,
    /// `detection_tier`.
    pub detection_tier: Option<Text>,
    /// `detection.method`, as written, or the type of a correlation.
    pub method: Option<Text>,
    /// `detection.condition`: `any`, `all`, or an expression of the conditions' names.
    pub logic: Option<Text>,
    /// `detection.false_positives`, then any at the top level.
    pub false_positives: Vec<Text>,
    /// Each catalogue under `references` that has entries, such as `cve`, in the order written.
    pub references: Vec<(String, Vec<Text>)>,
    /// What to do when it fires.
    pub response: Response,
    /// Where the rule's other parts are written.
    pub spans: Spans,
}

/// What to do when a rule fires.
#[derive(Debug)]
pub struct Response {
    /// `response.actions`.
    pub actions: Vec<Text>,
    /// `response.auto_response_threshold`.
    pub threshold: Option<Text>,
    /// `response.actions_rationale`.
    pub rationale: Option<Text>,
    /// `remediation`.
    pub remediation: Vec<Text>,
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
        let (one, all) = (
            |path| root.at(path).map(Node::to_text),
            |path| texts(root.at(path)),
        );
        let head = head_of(root);
        let id = head.get("id").map_or(0..0, |id| id.span.clone());
        let value = |key| head.get(key).map_or(&id, |value| &value.span).clone();
        let key = |key| root.entry(key).map_or(&id, |(key, _)| &key.span).clone();
        let catalogues = head
            .get("references")
            .and_then(Node::as_map)
            .unwrap_or_default()
            .iter();
        let references = catalogues.map(|(key, entries)| (key.name.clone(), texts(Some(entries))));
        Self {
            description: head.get("description").map(Node::to_text),
            authors: texts(head.get("author")),
            date: head.get("date").map(Node::to_text),
            detection_tier: one("detection_tier"),
            method: one("detection.method").or_else(|| one("correlation_logic.type")),
            logic: one("detection.condition"),
            false_positives: [all("detection.false_positives"), all("false_positives")].concat(),
            references: references
                .filter(|(_, entries)| !entries.is_empty())
                .collect(),
            response: Response {
                actions: all("response.actions"),
                threshold: one("response.auto_response_threshold"),
                rationale: one("response.actions_rationale"),
                remediation: all("remediation"),
            },
            spans: Spans {
                id: value("id"),
                severity: value("severity"),
                status: value("status"),
                maturity: value("maturity"),
                detection: key(if root.get("detection").is_some() {
                    "detection"
                } else {
                    "correlation_logic"
                }),
                test_cases: key("test_cases"),
            },
        }
    }

    /// The entries of one catalogue of references.
    pub fn cited(&self, catalogue: &str) -> impl Iterator<Item = &str> {
        let lists = self
            .references
            .iter()
            .filter(move |(name, _)| name == catalogue);
        lists
            .flat_map(|(_, entries)| entries)
            .map(|entry| entry.value.as_str())
    }
}

/// The mapping that holds a rule's id and title: `correlation` in a correlation rule, and otherwise the root.
pub fn head_of(root: &Node) -> &Node {
    root.get("correlation")
        .filter(|head| head.as_map().is_some() && root.get("detection").is_none())
        .unwrap_or(root)
}

/// A value, or each value of a list.
pub(crate) fn texts(node: Option<&Node>) -> Vec<Text> {
    let items = node
        .map(|node| node.as_list().unwrap_or(std::slice::from_ref(node)))
        .unwrap_or_default();
    items
        .iter()
        .filter(|item| !matches!(item.value, Value::Null))
        .map(Node::to_text)
        .collect()
}
