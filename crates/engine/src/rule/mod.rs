//! A loaded rule.

pub(crate) mod correlation;
pub(crate) mod fields;
pub(crate) mod logic;
pub(crate) mod metadata;
pub(crate) mod signature;
pub(crate) mod trace;
pub(crate) mod window;

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use atrx_pattern::Pattern;

use self::correlation::Correlation;
use self::fields::{AgentSource, Maturity, RuleStatus, ScanTarget};
use self::logic::Logic;
use self::window::Window;
use crate::pack::folder::PackFolder;
use crate::{Lane, Metadata, Severity, SourceFile, Spanned, yaml};

/// How a rule detects: its `detection.method`, or a correlation.
#[derive(Debug)]
pub enum Detection {
    /// Conditions on text.
    Pattern,
    /// A model's judgement. atrx runs the conditions, if the rule falls back on them.
    Semantic,
    /// Exact hashes and names.
    Signature,
    /// Shapes of spans in a trace.
    Trace,
    /// A number over the calls in a window of time. Only a scanner sees enough to run it.
    Behavioral(Box<Window>),
    /// Findings of other rules that belong together. Only a scanner sees enough to run it.
    Correlation(Box<Correlation>),
    /// A method that atrx doesn't know, or one that lacks its section. The rule is unevaluable.
    Unsupported,
}

impl Detection {
    /// Whether its conditions are patterns on text.
    pub fn matches_text(&self) -> bool {
        matches!(self, Self::Pattern | Self::Semantic)
    }

    /// Whether it runs on traces, and on no message.
    pub fn is_trace(&self) -> bool {
        matches!(self, Self::Trace)
    }

    /// Whether it counts calls or findings, so that no single event can make it fire.
    pub fn is_aggregate(&self) -> bool {
        matches!(self, Self::Behavioral(_) | Self::Correlation(_))
    }
}

/// Why a rule runs on no event at all.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum NotRun<'r> {
    /// It has been retired.
    #[error("its `maturity` is `deprecated`")]
    Deprecated,
    /// It is a draft, or has been switched off.
    #[error("its `status` is `{0}`")]
    Status(&'r RuleStatus),
    /// It needs something that atrx lacks.
    #[error("atrx can't evaluate it: {0}")]
    Unevaluable(&'r str),
    /// It is mature enough for the lane, but its matches need a model to confirm them.
    #[error("the `{0}` lane leaves out rules with `confirm: embedding`")]
    Unconfirmed(Lane),
    /// It is not mature enough for the lane.
    #[error("the `{0}` lane leaves out rules of maturity `{1}`")]
    Immature(Lane, &'r Maturity),
}

/// A detection rule.
#[derive(Debug)]
pub struct Rule {
    /// Unique in its pack.
    pub id: String,
    /// One line on what it detects.
    pub title: String,
    /// `medium` if the rule gives none.
    pub severity: Severity,
    /// `experimental` if the rule gives none.
    pub status: RuleStatus,
    /// `experimental` if the rule gives none.
    pub maturity: Maturity,
    /// `tags.category`, or `unknown`.
    pub category: String,
    /// `agent_source.type`, or `llm_io`.
    pub agent_source: AgentSource,
    /// `tags.scan_target`, or empty.
    pub scan_target: ScanTarget,
    /// How it detects.
    pub detection: Detection,
    /// `response.actions`.
    pub actions: Vec<String>,
    /// `response.message_template`.
    pub message_template: Option<String>,
    /// The conditions; or a trace rule's primitives, a signature's indicators, a window, or a correlation's sources.
    pub conditions: Vec<Condition>,
    /// The file that it was read from.
    pub source: Arc<SourceFile>,
    pub(crate) logic: Logic,
    pub(crate) is_named: bool,
    pub(crate) patterns: Vec<RulePattern>,
    pub(crate) suppression: Suppression,
    pub(crate) needs_confirming: bool,
    pub(crate) base_confidence: f64,
    pub(crate) unevaluable: Option<String>,
    /// Parsed again on first use. A scan needs none of it, and it is most of a rule's memory.
    pub(crate) document: OnceLock<yaml::Node>,
    /// Nothing if it was given as a text.
    pub(crate) folder: Option<Arc<PackFolder>>,
    /// Read on first use, since a scan needs none of it.
    pub(crate) metadata: OnceLock<Metadata>,
}

/// One test that a rule makes.
#[derive(Debug)]
pub struct Condition {
    /// Its index from 0 in a list, or else its name.
    pub name: String,
    /// Its number from 1, if it is in a list.
    pub number: Option<usize>,
    /// The field that it reads.
    pub field: Option<String>,
    /// Where that field's name is written.
    pub field_span: Range<usize>,
    /// Its `operator`, or in the named format its `match_type`, if it gives one.
    pub operator: Option<String>,
    /// Its `value`, or in the named format its `patterns`.
    pub values: Vec<Spanned<String>>,
    /// Its `case_sensitive`, with the span of the key.
    pub case_sensitive: Option<Spanned<bool>>,
    /// What its author says of it.
    pub description: Option<String>,
    /// Its bytes in the rule's file.
    pub span: Range<usize>,
    /// Only the reference, and so `compat`, heeds it.
    pub(crate) language: Option<String>,
    pub(crate) test: Test,
}

impl Condition {
    /// The condition that is written in `node`: at `index` of a list, or else under `name`.
    pub(crate) fn new(index: Option<usize>, name: &str, node: &yaml::Node, test: Test) -> Self {
        Self {
            name: index.map_or_else(|| name.into(), |index| index.to_string()),
            number: index.map(|index| index + 1),
            field: None,
            field_span: node
                .get("field")
                .or(node.get("target_field"))
                .unwrap_or(node)
                .span
                .clone(),
            operator: None,
            values: Vec::new(),
            case_sensitive: None,
            description: None,
            span: node.span.clone(),
            language: None,
            test,
        }
    }

    /// What people call it: its number, or else its name in backticks.
    pub fn label(&self) -> String {
        self.number.map_or_else(
            || format!("`{}`", self.name.escape_debug()),
            |number| number.to_string(),
        )
    }
}

#[derive(Debug)]
pub(crate) enum Test {
    /// Any of a range of [`Rule::patterns`].
    Patterns(Range<usize>),
    /// An array condition's `contains`, `starts_with` or `equals`. It reads only the normalised text, and
    /// is never suppressed.
    Comparison(usize),
    Metric {
        name: String,
        threshold: Threshold,
    },
    Indicator(signature::Indicator),
    Trace(Vec<trace::Primitive>),
    /// The threshold of [`Detection::Behavioral`].
    Window,
    Source(correlation::RuleSelector),
    Unevaluable,
}

#[derive(Debug)]
pub(crate) struct Threshold {
    pub(crate) holds: fn(f64, f64) -> bool,
    pub(crate) limit: f64,
}

impl Threshold {
    pub(crate) fn is_met_by(&self, value: f64) -> bool {
        (self.holds)(value, self.limit)
    }
}

#[derive(Debug)]
pub(crate) struct RulePattern {
    pub(crate) pattern: Arc<Pattern>,
    pub(crate) in_reference: InReference,
}

/// How the reference runs a pattern.
#[derive(Debug)]
pub(crate) enum InReference {
    Same,
    /// Without the `u` flag, which it doesn't give for a character above U+FFFF.
    InUnits(Arc<Pattern>),
    /// It takes the pattern for too slow, or can't compile it, and lets it never match.
    Refused,
}

impl RulePattern {
    pub(crate) fn get(&self, compat: bool) -> &Arc<Pattern> {
        match &self.in_reference {
            InReference::InUnits(pattern) if compat => pattern,
            _ => &self.pattern,
        }
    }
}

/// Where matches inside Markdown code don't count.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Suppression {
    pub(crate) in_events: bool,
    pub(crate) in_skills: bool,
}

impl Rule {
    /// Why atrx can't evaluate the rule, if it can't. Such a rule never fires and never passes a case.
    pub fn unevaluable(&self) -> Option<&str> {
        self.unevaluable.as_deref()
    }

    /// Whether the rule may fire: it is no draft, and not deprecated.
    pub fn is_active(&self) -> bool {
        !matches!(self.status, RuleStatus::Draft | RuleStatus::Deprecated)
            && self.maturity != Maturity::Deprecated
    }

    /// Whether the rule's maturity lets it fire in `lane`.
    pub fn is_in_lane(&self, lane: Lane) -> bool {
        self.why_outside(lane).is_none()
    }

    /// What keeps the rule from running on any event in `lane`.
    pub fn why_not_run(&self, lane: Lane) -> Option<NotRun<'_>> {
        if self.maturity == Maturity::Deprecated {
            Some(NotRun::Deprecated)
        } else if !self.is_active() {
            Some(NotRun::Status(&self.status))
        } else if let Some(reason) = self.unevaluable() {
            Some(NotRun::Unevaluable(reason))
        } else {
            self.why_outside(lane)
        }
    }

    fn why_outside(&self, lane: Lane) -> Option<NotRun<'_>> {
        let is_mature_enough = match lane {
            Lane::Hunt => return None,
            Lane::Alert => matches!(self.maturity, Maturity::Stable | Maturity::Test),
            Lane::Enforce => self.maturity == Maturity::Stable,
        };
        if !is_mature_enough {
            Some(NotRun::Immature(lane, &self.maturity))
        } else if self.needs_confirming {
            Some(NotRun::Unconfirmed(lane))
        } else {
            None
        }
    }

    /// What a behavioural rule counts.
    pub fn window(&self) -> Option<&Window> {
        match &self.detection {
            Detection::Behavioral(window) => Some(window),
            _ => None,
        }
    }

    /// What a correlation rule looks for.
    pub fn correlation(&self) -> Option<&Correlation> {
        match &self.detection {
            Detection::Correlation(correlation) => Some(correlation),
            _ => None,
        }
    }

    /// Whether it needs a log's times.
    pub fn needs_times(&self) -> bool {
        self.window().is_some()
            || self
                .correlation()
                .is_some_and(|correlation| correlation.within.is_some())
    }

    /// Whether it could fire if only some of its conditions can match.
    pub fn could_fire(&self, can_match: impl Fn(&Condition) -> bool) -> bool {
        let values = self
            .conditions
            .iter()
            .map(|condition| (!can_match(condition)).then_some(false));
        self.logic.holds(&Vec::from_iter(values)) != Some(false)
    }

    /// The conditions that its `condition` leaves out, so that they never change its verdict.
    pub fn unused_conditions(&self) -> impl Iterator<Item = &Condition> {
        let mut used = vec![false; self.conditions.len()];
        self.logic.mark_used(&mut used);
        self.conditions
            .iter()
            .zip(used)
            .filter(|(_, used)| !used)
            .map(|(condition, _)| condition)
    }

    /// What it says of itself, and where.
    pub fn metadata(&self) -> &Metadata {
        self.metadata
            .get_or_init(|| Metadata::read(self.document()))
    }

    /// All that it says but its cases, as JSON. Comments and layout don't change it.
    pub fn definition(&self) -> serde_json::Map<String, serde_json::Value> {
        let entries = self.document().as_map().unwrap_or_default().iter();
        let kept =
            entries.filter(|(key, _)| !matches!(key.name.as_str(), "test_cases" | "evasion_tests"));
        kept.map(|(key, value)| (key.name.clone(), value.to_json()))
            .collect()
    }

    /// The whole file as a tree, for lints about how it is spelt. All else reads the typed rule.
    pub fn document(&self) -> &yaml::Node {
        self.document.get_or_init(|| {
            yaml::parse(self.source.text()).expect("it was parsed when it was loaded")
        })
    }

    /// How many of its conditions must match in a skill document, beyond what its logic asks.
    pub(crate) fn matches_needed_in_skills(&self) -> usize {
        match self.scan_target {
            ScanTarget::Skill | ScanTarget::Both => 0,
            ScanTarget::Other(_) => (self.conditions.len() * 3).div_ceil(10).max(2),
        }
    }

    /// An array-format `any` rule stops at the first condition that matches.
    pub(crate) fn stops_at_first_match(&self) -> bool {
        matches!(self.logic, Logic::Any) && !self.is_named && self.detection.matches_text()
    }

    /// Whether its `scan_target`, or the number of its conditions, lets it fire on a skill document, which has no session.
    pub fn can_fire_in_skills(&self) -> bool {
        let most = if self.stops_at_first_match() {
            1
        } else {
            self.conditions.len()
        };
        matches!(
            self.detection,
            Detection::Pattern | Detection::Semantic | Detection::Signature
        ) && !self.needs_session()
            && most >= self.matches_needed_in_skills()
    }
}
