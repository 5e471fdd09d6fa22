//! A rule's test cases.

mod log;
mod payload;
mod summary;

use std::ops::Range;
use std::path::{Path, PathBuf};

use strum::IntoStaticStr;

pub use self::log::CaseLog;
use self::payload::Payload;
use crate::yaml::Node;
use crate::{Diagnostic, Event, Rule, Spanned};

const NOTE_KEYS: [&str; 3] = ["description", "reason", "notes"];
const TECHNIQUE_KEYS: [&str; 2] = ["bypass_technique", "evasion_technique"];

/// The list that a case is written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum CaseKind {
    /// An attack that the rule must catch.
    TruePositive,
    /// Harmless text that the rule must leave alone.
    TrueNegative,
    /// A way round the rule, labelled as open or as closed.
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
        self.nodes(rule).count()
    }

    fn key(self) -> &'static str {
        match self {
            Self::TruePositive => "true_positives",
            Self::TrueNegative => "true_negatives",
            Self::Evasion => "evasion_tests",
        }
    }

    fn nodes(self, rule: &Rule) -> impl Iterator<Item = &Node> {
        let top_level = (self == Self::Evasion).then_some(rule.document());
        let parents = top_level
            .into_iter()
            .chain(rule.document().get("test_cases"));
        parents
            .filter_map(move |parent| parent.get(self.key())?.as_list())
            .flatten()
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

    /// Such as `true positive 3`, counting from 1.
    pub fn name(&self) -> String {
        name(self.kind, self.index)
    }
}

fn name(kind: CaseKind, index: usize) -> String {
    format!("{} {}", kind.noun(), index + 1)
}

impl Rule {
    /// Reads its cases of the given kinds. A case that can't be read gives an error, and keeps its index.
    pub fn cases(&self, kinds: &[CaseKind]) -> (Vec<Case>, Vec<Diagnostic>) {
        let (mut cases, mut diagnostics) = (Vec::new(), unknown_lists(self));
        for kind in CaseKind::ALL
            .into_iter()
            .filter(|kind| kinds.contains(kind))
        {
            for (index, node) in kind.nodes(self).enumerate() {
                match read_case(self, kind, index, node) {
                    Ok(case) => {
                        diagnostics.extend(unscanned_log(self, &case, node));
                        cases.push(case);
                    }
                    Err(mut error) => {
                        error.message =
                            format!("{}: {} {}", self.id, name(kind, index), error.message);
                        diagnostics.push(error);
                    }
                }
            }
        }
        (cases, diagnostics)
    }

    /// The files that its cases name under `log`, whether or not they can be read.
    pub fn logs(&self) -> impl Iterator<Item = PathBuf> {
        let names = CaseKind::ALL
            .into_iter()
            .flat_map(|kind| kind.nodes(self))
            .filter_map(|case| case.get("log")?.as_str());
        names.map(|name| Path::new(self.source.name()).with_file_name(name))
    }

    /// The keys of one of its cases that hold the payload, as JSON.
    pub fn payload_of(&self, case: &Case) -> serde_json::Map<String, serde_json::Value> {
        let entries = case
            .kind
            .nodes(self)
            .nth(case.index)
            .and_then(Node::as_map)
            .unwrap_or_default()
            .iter();
        let kept = entries.filter(|(key, _)| payload::keys().any(|known| known == key.name));
        kept.map(|(key, value)| (key.name.clone(), value.to_json()))
            .collect()
    }

    /// Reads `yaml` as if it stood in the place of one of its cases.
    pub fn case_in_place_of(&self, case: &Case, yaml: &str) -> Option<Case> {
        let read = read_case(self, case.kind, case.index, &crate::yaml::parse(yaml).ok()?).ok()?;
        Some(Case {
            span: case.span.clone(),
            label_span: None,
            ..read
        })
    }
}

/// Why a case can't be read. `cause` follows the case's name in a sentence.
fn fault(
    rule: &Rule,
    code: &'static str,
    span: &Range<usize>,
    cause: String,
    help: &str,
) -> Diagnostic {
    Diagnostic::error(code, &rule.source, span.clone(), cause).with_help(help)
}

fn read_case(rule: &Rule, kind: CaseKind, index: usize, node: &Node) -> Result<Case, Diagnostic> {
    if node.as_map().is_none() {
        let cause = format!("is {}, not a mapping", node.kind());
        return Err(fault(
            rule,
            "case-shape",
            &node.span,
            cause,
            "give it an `input` and an `expected` key",
        ));
    }
    // A payload that every engine runs comes first.
    let (payload, log) = match Payload::read(rule, node) {
        Ok(payload) => (payload, None),
        Err(error) => {
            let log = CaseLog::read(rule, node).unwrap_or(Err(error))?;
            (Payload::naming(&log), Some(log))
        }
    };
    let said = |keys: &'static [&str]| {
        keys.iter()
            .filter_map(|key| Some(node.get(key)?.as_str()?.to_owned()))
    };
    Ok(Case {
        kind,
        index,
        expected: read_expected(rule, kind, node)?,
        description: said(&["description", "reason", "bypass_technique"]).next(),
        notes: said(&NOTE_KEYS).collect(),
        techniques: said(&TECHNIQUE_KEYS).collect(),
        span: node.span.clone(),
        layer: node.get("matched_condition").and_then(read_layer),
        label_span: node.get("expected").map(|label| label.span.clone()),
        log,
        payload,
    })
}

fn read_expected(rule: &Rule, kind: CaseKind, case: &Node) -> Result<bool, Diagnostic> {
    const LABELS: &str = "write `expected: triggered` or `expected: not_triggered`";
    let fault =
        |node: &Node, cause, help| Err(fault(rule, "case-expected", &node.span, cause, help));
    let implied = (kind != CaseKind::Evasion).then_some(kind == CaseKind::TruePositive);
    let Some(label) = case.get("expected") else {
        return implied.map_or_else(|| fault(case, "has no `expected`".into(), LABELS), Ok);
    };
    let expected = match label.as_str() {
        Some("triggered" | "trigger") => true,
        Some("not_triggered" | "no_trigger") => false,
        _ => {
            return fault(
                label,
                format!("has the unknown label {}", label.to_json()),
                LABELS,
            );
        }
    };
    if implied.is_some_and(|implied| implied != expected) {
        let cause = format!(
            "is labelled {}, which contradicts `{}`",
            label.to_json(),
            kind.key()
        );
        let help = "correct the label, or move the case; a known gap goes in `evasion_tests`";
        return fault(label, cause, help);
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
fn unknown_lists(rule: &Rule) -> Vec<Diagnostic> {
    let entries = rule
        .document()
        .get("test_cases")
        .and_then(Node::as_map)
        .unwrap_or_default();
    let known = CaseKind::ALL.map(CaseKind::key);
    entries
        .iter()
        .filter(|(key, value)| value.as_list().is_some() && !known.contains(&key.name.as_str()))
        .map(|(key, _)| {
            let message = format!("{}: the cases under `{}` are not run", rule.id, key.name);
            Diagnostic::warning("case-list", &rule.source, key.span.clone(), message)
                .with_help(format!("the lists that run are `{}`", known.join("`, `")))
        })
        .collect()
}

fn unscanned_log(rule: &Rule, case: &Case, node: &Node) -> Option<Diagnostic> {
    let (key, _) = log::LOG_KEYS
        .into_iter()
        .find_map(|key| node.entry(key))
        .filter(|_| case.log.is_none())?;
    let message = format!(
        "{}: {} has another payload, so its `{}` is not run",
        rule.id,
        case.name(),
        key.name
    );
    let warning = Diagnostic::warning("case-list", &rule.source, key.span.clone(), message);
    Some(warning.with_help("make it a case of its own"))
}
