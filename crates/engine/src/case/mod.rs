//! A rule's test cases.

mod log;
mod payload;
mod summary;

use std::ops::Range;
use std::path::{Path, PathBuf};

use atrx_source::yaml::{self, Node};
use atrx_source::{Diagnostic, Spanned};
use strum::IntoStaticStr;

pub use self::log::CaseLog;
use self::log::LOG_KEYS;
use self::payload::{NOTE_KEYS, Payload, TECHNIQUE_KEYS};
use crate::event::Event;
use crate::rule::Rule;

/// The top-level key for cases that are messages. Other engines skip it, whereas under
/// `test_cases` they would fail a true positive that has no text.
pub const TRAFFIC_CASES: &str = "traffic_cases";

/// The top-level keys that hold a list for each kind, in the order that their cases are numbered.
pub(crate) const SECTIONS: [&str; 2] = ["test_cases", TRAFFIC_CASES];

/// The list that a case is written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum CaseKind {
    /// An attack that the rule must catch.
    TruePositive,
    /// Harmless text that the rule must leave alone.
    TrueNegative,
    /// A way around the rule, labelled as open or as closed.
    Evasion,
}

impl CaseKind {
    /// Every kind, in the order that cases run.
    pub const ALL: [Self; 3] = [Self::TruePositive, Self::TrueNegative, Self::Evasion];

    /// The name for programs, such as `true_positive`.
    pub fn as_str(self) -> &'static str {
        self.into()
    }

    /// The name for people, such as `true positive`.
    pub fn noun(self) -> &'static str {
        match self {
            Self::TruePositive => "true positive",
            Self::TrueNegative => "true negative",
            Self::Evasion => "evasion test",
        }
    }

    /// How many cases of this kind `rule` lists, readable or not.
    pub fn count_in(self, rule: &Rule) -> usize {
        self.nodes(rule).len()
    }

    /// The key of its list, such as `true_positives`.
    pub fn key(self) -> &'static str {
        match self {
            Self::TruePositive => "true_positives",
            Self::TrueNegative => "true_negatives",
            Self::Evasion => "evasion_tests",
        }
    }

    /// The rule's cases of this kind. Evasion tests may stand at the top level too, and those come
    /// first.
    fn nodes(self, rule: &Rule) -> Vec<&Node> {
        let root = rule.document();
        let mut nodes = Vec::new();
        if self == Self::Evasion {
            nodes.extend(self.list_in(Some(root)));
        }
        for section in SECTIONS {
            nodes.extend(self.list_in(root.get(section)));
        }
        nodes
    }

    fn list_in(self, parent: Option<&Node>) -> &[Node] {
        let list = parent.and_then(|parent| parent.get(self.key()));
        list.and_then(Node::as_list).unwrap_or_default()
    }

    /// How many of the rule's cases of this kind other engines see. Those are numbered first.
    pub fn count_outside_traffic_cases(self, rule: &Rule) -> usize {
        self.count_in(rule) - self.list_in(rule.document().get(TRAFFIC_CASES)).len()
    }
}

/// One test case.
#[derive(Clone)]
pub struct Case {
    /// The list that it is in.
    pub kind: CaseKind,
    /// Its place among the rule's cases of that kind, from 0.
    pub index: usize,
    /// Whether the rule should trigger.
    pub expected: bool,
    /// What its author says about it.
    pub description: Option<String>,
    /// Its bytes in the rule's source.
    pub span: Range<usize>,
    /// Its `description`, `reason` and `notes`.
    pub notes: Vec<String>,
    /// Its `bypass_technique` and `evasion_technique`.
    pub techniques: Vec<String>,
    /// The number of the condition that should match it, from `matched_condition: Layer N`.
    pub layer: Option<Spanned<usize>>,
    /// Where its `expected` is written, if it is.
    pub label_span: Option<Range<usize>>,
    /// Its `messages` or `log`. These are scanned, and then its event and text only name them.
    pub log: Option<CaseLog>,
    payload: Payload,
}

impl Case {
    /// The event that the case's own rule is tried on.
    pub fn event(&self) -> Event<'_> {
        self.payload.event()
    }

    /// The text that the rest of the pack is tried on: the event's content, or else its arguments.
    pub fn text(&self) -> &str {
        self.payload.text()
    }

    /// The name of the tool, if the case gives one.
    pub fn tool(&self) -> Option<&str> {
        self.payload.tool()
    }

    /// The string that is also tried as a skill document.
    pub fn skill_document(&self) -> Option<&str> {
        self.payload.document.as_deref()
    }

    /// Its name for people, such as `true positive 3`, counting from 1.
    pub fn name(&self) -> String {
        case_name(self.kind, self.index)
    }
}

/// Whether a rule's top-level `key` holds cases.
fn holds_cases(key: &str) -> bool {
    SECTIONS.contains(&key) || key == CaseKind::Evasion.key()
}

fn case_name(kind: CaseKind, index: usize) -> String {
    format!("{} {}", kind.noun(), index + 1)
}

impl Rule {
    /// Reads its cases of the given kinds. A case that can't be read gives an error, and keeps its
    /// index.
    pub fn cases(&self, kinds: &[CaseKind]) -> (Vec<Case>, Vec<Diagnostic>) {
        let mut cases = Vec::new();
        let mut diagnostics = unknown_list_warnings(self);
        for kind in CaseKind::ALL {
            if !kinds.contains(&kind) {
                continue;
            }
            for (index, node) in kind.nodes(self).into_iter().enumerate() {
                match read_case(self, kind, index, node) {
                    Ok(case) => {
                        diagnostics.extend(unscanned_log_warning(self, &case, node));
                        cases.push(case);
                    }
                    Err(mut error) => {
                        let name = case_name(kind, index);
                        error.message = format!("{}: {name} {}", self.id, error.message);
                        diagnostics.push(error);
                    }
                }
            }
        }
        (cases, diagnostics)
    }

    /// The rule without its cases, as JSON. Comments and layout don't change it.
    pub fn definition(&self) -> serde_json::Map<String, serde_json::Value> {
        let mut definition = serde_json::Map::new();
        for (key, value) in self.document().as_map().unwrap_or_default() {
            if !holds_cases(&key.name) {
                definition.insert(key.name.clone(), value.to_json());
            }
        }
        definition
    }

    /// The files that its cases name under `log`, whether or not they can be read.
    pub fn logs(&self) -> impl Iterator<Item = PathBuf> {
        let rule_file = Path::new(self.source.name());
        let mut paths = Vec::new();
        for kind in CaseKind::ALL {
            for case in kind.nodes(self) {
                if let Some(name) = case.get("log").and_then(Node::as_str) {
                    paths.push(rule_file.with_file_name(name));
                }
            }
        }
        paths.into_iter()
    }

    /// The keys of one of its cases that hold the payload, as JSON.
    pub fn payload_of(&self, case: &Case) -> serde_json::Map<String, serde_json::Value> {
        let nodes = case.kind.nodes(self);
        let entries = nodes.get(case.index).and_then(|node| node.as_map());
        let mut payload = serde_json::Map::new();
        for (key, value) in entries.unwrap_or_default() {
            if payload::is_payload_key(&key.name) {
                payload.insert(key.name.clone(), value.to_json());
            }
        }
        payload
    }

    /// Reads `yaml` as if it stood in the place of one of its cases.
    pub fn case_in_place_of(&self, case: &Case, yaml: &str) -> Option<Case> {
        let node = yaml::parse(yaml).ok()?;
        let replacement = read_case(self, case.kind, case.index, &node).ok()?;
        Some(Case {
            span: case.span.clone(),
            label_span: None,
            ..replacement
        })
    }
}

/// An error's message follows the case's name in a sentence.
fn read_case(rule: &Rule, kind: CaseKind, index: usize, node: &Node) -> Result<Case, Diagnostic> {
    if node.as_map().is_none() {
        let message = format!("is {}, not a mapping", node.kind());
        let error = Diagnostic::error("case-shape", &rule.source, node.span.clone(), message);
        return Err(error.with_help("give it an `input` and an `expected` key"));
    }
    // Every engine can run a payload, so it wins over a log, which only atrx can.
    let (payload, log) = match Payload::read(rule, node) {
        Ok(payload) => (payload, None),
        Err(error) => match CaseLog::read(rule, node)? {
            Some(log) => (Payload::for_log(&log), Some(log)),
            None => return Err(error),
        },
    };
    let descriptions = strings_under(node, &["description", "reason", "bypass_technique"]);
    Ok(Case {
        kind,
        index,
        expected: read_expected(rule, kind, node)?,
        description: descriptions.into_iter().next(),
        notes: strings_under(node, &NOTE_KEYS),
        techniques: strings_under(node, &TECHNIQUE_KEYS),
        span: node.span.clone(),
        layer: node.get("matched_condition").and_then(read_layer),
        label_span: node.get("expected").map(|label| label.span.clone()),
        log,
        payload,
    })
}

fn strings_under(case: &Node, keys: &[&str]) -> Vec<String> {
    let mut strings = Vec::new();
    for key in keys {
        if let Some(text) = case.get(key).and_then(Node::as_str) {
            strings.push(text.to_owned());
        }
    }
    strings
}

fn read_expected(rule: &Rule, kind: CaseKind, case: &Node) -> Result<bool, Diagnostic> {
    const LABEL_HELP: &str = "write `expected: triggered` or `expected: not_triggered`";
    let error = |node: &Node, message: String, help: &str| {
        Diagnostic::error("case-expected", &rule.source, node.span.clone(), message).with_help(help)
    };
    let implied = match kind {
        CaseKind::TruePositive => Some(true),
        CaseKind::TrueNegative => Some(false),
        CaseKind::Evasion => None,
    };
    let Some(label) = case.get("expected") else {
        return implied.ok_or_else(|| error(case, "has no `expected`".into(), LABEL_HELP));
    };
    let expected = match label.as_str() {
        Some("triggered" | "trigger") => true,
        Some("not_triggered" | "no_trigger") => false,
        _ => {
            let message = format!("has the unknown label {}", label.to_json());
            return Err(error(label, message, LABEL_HELP));
        }
    };
    if implied.is_some_and(|implied| implied != expected) {
        let message = format!(
            "is labelled {}, which contradicts `{}`",
            label.to_json(),
            kind.key()
        );
        let help = "correct the label, or move the case; a known gap goes in `evasion_tests`";
        return Err(error(label, message, help));
    }
    Ok(expected)
}

/// Any wording but `Layer N` is a comment.
fn read_layer(node: &Node) -> Option<Spanned<usize>> {
    let digits = node.as_str()?.trim().strip_prefix("Layer ")?;
    Some(Spanned {
        value: digits.parse().ok()?,
        span: node.span.clone(),
    })
}

/// Cases under a misspelt key would otherwise go unrun without a word.
fn unknown_list_warnings(rule: &Rule) -> Vec<Diagnostic> {
    let sections = SECTIONS.map(|name| rule.document().get(name).and_then(Node::as_map));
    let known = CaseKind::ALL.map(CaseKind::key);
    let mut warnings = Vec::new();
    for (key, value) in sections.into_iter().flatten().flatten() {
        if value.as_list().is_some() && !known.contains(&key.name.as_str()) {
            let message = format!("{}: the cases under `{}` are not run", rule.id, key.name);
            let help = format!("the lists that run are `{}`", known.join("`, `"));
            let warning = Diagnostic::warning("case-list", &rule.source, key.span.clone(), message);
            warnings.push(warning.with_help(help));
        }
    }
    warnings
}

fn unscanned_log_warning(rule: &Rule, case: &Case, node: &Node) -> Option<Diagnostic> {
    if case.log.is_some() {
        return None;
    }
    let (key, _) = LOG_KEYS.into_iter().find_map(|key| node.entry(key))?;
    let message = format!(
        "{}: {} has another payload, so its `{}` is not run",
        rule.id,
        case.name(),
        key.name
    );
    let warning = Diagnostic::warning("case-list", &rule.source, key.span.clone(), message);
    Some(warning.with_help("make it a case of its own"))
}
