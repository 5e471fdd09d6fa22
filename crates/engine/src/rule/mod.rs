//! A loaded rule.

pub(crate) mod condition;
pub(crate) mod correlation;
pub(crate) mod fields;
pub(crate) mod logic;
pub(crate) mod metadata;
pub(crate) mod provenance;
pub(crate) mod signature;
pub(crate) mod threshold;
pub(crate) mod trace;
pub(crate) mod window;

use std::cell::RefCell;
use std::sync::{Arc, OnceLock};

use atrx_source::{SourceFile, yaml};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use self::condition::{Condition, ConditionKind, RulePattern};
use self::correlation::{Correlation, RuleSelector};
use self::fields::{AgentSource, Maturity, RuleStatus, ScanTarget};
use self::logic::Logic;
use self::metadata::Metadata;
use self::window::Window;
use crate::event::Event;
use crate::fact::Fact;
use crate::names::{Lane, Severity};
use crate::pack::folder::PackFolder;

/// How a rule detects: its `detection.method`, or a correlation.
#[derive(Debug, Serialize, Deserialize)]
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
#[derive(Debug, Serialize, Deserialize)]
pub struct Rule {
    /// Its id, which is unique in its pack.
    pub id: String,
    /// One line on what it detects.
    pub title: String,
    /// Its `severity`, which is `medium` by default.
    pub severity: Severity,
    /// Its `status`, which is `experimental` by default.
    pub status: RuleStatus,
    /// Its `maturity`, which is `experimental` by default.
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
    /// The conditions; or a trace rule's primitives, a signature's indicators, a window, or a
    /// correlation's sources.
    pub conditions: Vec<Condition>,
    /// The file that it was read from.
    #[serde(skip)]
    pub source: Arc<SourceFile>,
    pub(crate) logic: Logic,
    /// Whether its conditions are written as a mapping of names, not as a list.
    pub(crate) has_named_conditions: bool,
    /// The patterns of all its conditions, in order.
    pub(crate) patterns: Vec<RulePattern>,
    pub(crate) suppression: Suppression,
    /// Whether it has `confirm: embedding`.
    pub(crate) needs_confirming: bool,
    pub(crate) base_confidence: f64,
    pub(crate) unevaluable: Option<String>,
    /// The tree is parsed again on first use. A scan doesn't need it, and it is most of a rule's
    /// memory.
    #[serde(skip)]
    pub(crate) document: OnceLock<yaml::Node>,
    /// The folder that holds its cases' logs. A rule that was given as a text has none.
    #[serde(skip)]
    pub(crate) folder: Option<Arc<PackFolder>>,
    /// This is read on first use, since a scan doesn't need it.
    #[serde(skip)]
    pub(crate) metadata: OnceLock<Metadata>,
    #[serde(skip)]
    pub(crate) digest: OnceLock<[u8; 32]>,
}

/// Where matches inside Markdown code don't count.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Suppression {
    pub(crate) in_events: bool,
    pub(crate) in_skills: bool,
}

impl Rule {
    /// Why the whole rule can't run, if it can't. Such a rule never fires and never passes a case.
    pub fn unevaluable(&self) -> Option<&str> {
        self.unevaluable.as_deref()
    }

    /// The conditions that its verdict may rest on and that atrx can't evaluate, with the reasons.
    pub fn unevaluable_conditions(&self) -> impl Iterator<Item = (&Condition, &str)> {
        self.used_conditions()
            .filter_map(|condition| Some((condition, condition.unevaluable()?)))
    }

    /// Which of its conditions can't be evaluated and why, if the rule runs without them. Such a
    /// rule fires where the others are enough, and elsewhere may have no verdict.
    pub fn partly_unevaluable(&self) -> Option<String> {
        let mut reasons = Vec::new();
        for (condition, reason) in self.unevaluable_conditions() {
            reasons.push(format!("condition {}: {reason}", condition.label()));
        }
        if reasons.is_empty() || self.unevaluable.is_some() {
            return None;
        }
        Some(reasons.join("; "))
    }

    /// Whether the rule may fire: it is no draft, and not deprecated.
    pub fn is_active(&self) -> bool {
        !matches!(self.status, RuleStatus::Draft | RuleStatus::Deprecated)
            && self.maturity != Maturity::Deprecated
    }

    /// Whether the rule's maturity lets it fire in `lane`.
    pub fn is_in_lane(&self, lane: Lane) -> bool {
        self.why_outside_lane(lane).is_none()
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
            self.why_outside_lane(lane)
        }
    }

    fn why_outside_lane(&self, lane: Lane) -> Option<NotRun<'_>> {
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

    /// Whether it needs the timestamps of a log.
    pub fn needs_times(&self) -> bool {
        match &self.detection {
            Detection::Behavioral(_) => true,
            Detection::Correlation(correlation) => correlation.within.is_some(),
            _ => false,
        }
    }

    /// Whether its verdict on a message can depend on earlier ones.
    pub fn needs_session(&self) -> bool {
        self.reads_facts() || self.detection.is_aggregate()
    }

    /// The condition that has this [`name`](Condition::name).
    pub fn condition(&self, name: &str) -> Option<&Condition> {
        self.conditions
            .iter()
            .find(|condition| condition.name == name)
    }

    /// Whether a pattern of it has a backreference, so that a match may run out of budget.
    pub fn has_backreference(&self) -> bool {
        let mut patterns = self.patterns.iter();
        patterns.any(|each| each.pattern.has_backreference())
    }

    /// The facts that its conditions read.
    pub fn facts(&self) -> impl Iterator<Item = Fact> {
        self.conditions.iter().filter_map(Condition::fact)
    }

    /// Whether its verdict can depend on the findings of other rules.
    pub(crate) fn reads_findings(&self) -> bool {
        self.conditions.iter().any(Condition::reads_findings)
    }

    /// Its line in `session.source_rules`.
    pub fn as_source(&self) -> String {
        format!("{} {}", self.id, self.category)
    }

    pub(crate) fn reads_facts(&self) -> bool {
        self.facts().next().is_some()
    }

    /// Whether it can fire only where some earlier message bears on the verdict. A rule that reads
    /// facts only to excuse a call needs none.
    pub fn needs_earlier_messages(&self) -> bool {
        self.detection.is_aggregate() || self.needs_one_that(|condition| condition.fact().is_some())
    }

    /// Whether it has conditions that are picked, and can't fire unless one of them matches.
    fn needs_one_that(&self, is_picked: impl Fn(&Condition) -> bool) -> bool {
        self.conditions.iter().any(&is_picked)
            && !self.could_fire(|condition| !is_picked(condition))
    }

    /// The dotted paths of the span attributes that a trace rule, or its message, reads.
    pub fn span_attributes(&self) -> Vec<&str> {
        let mut paths = Vec::new();
        for name in trace::placeholders(self.message_template.as_deref().unwrap_or_default()) {
            if let Some((_, path)) = name.split_once("attributes.") {
                paths.push(path);
            }
        }
        for condition in &self.conditions {
            if let ConditionKind::Trace(primitives) = &condition.kind {
                for primitive in primitives {
                    primitive.collect_attributes(&mut paths);
                }
            }
        }
        paths
    }

    /// The `source_rules` of a correlation.
    pub(crate) fn selectors(&self) -> impl Iterator<Item = &RuleSelector> {
        self.conditions
            .iter()
            .filter_map(|condition| match &condition.kind {
                ConditionKind::Source(selector) => Some(selector),
                _ => None,
            })
    }

    pub(crate) fn is_picked_by(&self, selector: &RuleSelector) -> bool {
        // A trace is evaluated only when its file ends, and correlations don't nest.
        let can_be_source = self.correlation().is_none() && !self.detection.is_trace();
        can_be_source && selector.matches(&self.id, &self.category)
    }

    /// A bit for each of this correlation's sources that picks `other`.
    pub fn sources_picking(&self, other: &Self) -> u32 {
        let mut bits = 0;
        for (index, selector) in self.selectors().enumerate() {
            if other.is_picked_by(selector) {
                bits |= 1 << index;
            }
        }
        bits
    }

    /// Whether it could fire if only some of its conditions can match. An unevaluable condition
    /// never helps it to, even under a `NOT`.
    pub fn could_fire(&self, can_match: impl Fn(&Condition) -> bool) -> bool {
        let condition_can_be = |index: usize, value: bool| {
            let condition = &self.conditions[index];
            condition.unevaluable().is_none() && (!value || can_match(condition))
        };
        self.logic
            .can_be(true, self.conditions.len(), &condition_can_be)
    }

    /// Whether it could fire, if each condition has the value that `value_of` gives for its index.
    /// `None` may be either. Only as many are asked for as it takes to tell.
    pub fn could_fire_given(&self, value_of: impl FnMut(usize) -> Option<bool>) -> bool {
        let value_of = RefCell::new(value_of);
        let can_be = |index, value: bool| value_of.borrow_mut()(index) != Some(!value);
        self.logic.can_be(true, self.conditions.len(), &can_be)
    }

    /// Whether it could fire on a call that has the facts of `event`, and may later get the facts
    /// for which `is_to_come` is true.
    pub fn could_fire_with(&self, event: &Event<'_>, is_to_come: impl Fn(Fact) -> bool) -> bool {
        self.could_fire(|condition| {
            if let ConditionKind::Metric { name, threshold } = &condition.kind {
                return event
                    .metric(name)
                    .is_some_and(|value| threshold.is_met_by(value));
            }
            match condition.fact() {
                Some(fact) => is_to_come(fact) || event.field(fact.name()).is_some(),
                None => true,
            }
        })
    }

    /// The conditions that its `condition` leaves out, so that they never change its verdict.
    pub fn unused_conditions(&self) -> impl Iterator<Item = &Condition> {
        self.conditions_by_use(false)
    }

    pub(crate) fn used_conditions(&self) -> impl Iterator<Item = &Condition> {
        self.conditions_by_use(true)
    }

    fn conditions_by_use(&self, are_used: bool) -> impl Iterator<Item = &Condition> {
        let mut used = vec![false; self.conditions.len()];
        self.logic.mark_used(&mut used);
        self.conditions
            .iter()
            .zip(used)
            .filter(move |(_, is_used)| *is_used == are_used)
            .map(|(condition, _)| condition)
    }

    /// The SHA-256 of its text, which encodings and line endings don't change.
    pub(crate) fn digest(&self) -> [u8; 32] {
        *self.digest.get_or_init(|| {
            let text = self.source.text().trim_end();
            if text.contains('\r') {
                Sha256::digest(text.replace("\r\n", "\n")).into()
            } else {
                Sha256::digest(text).into()
            }
        })
    }

    /// The parts of the rule that are for people and tools, with their spans.
    pub fn metadata(&self) -> &Metadata {
        self.metadata
            .get_or_init(|| Metadata::read(self.document()))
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
            // Any other rule needs 30% of its conditions, and at least two.
            ScanTarget::Other(_) => (self.conditions.len() * 3).div_ceil(10).max(2),
        }
    }

    /// An array-format `any` rule stops at the first condition that matches.
    pub(crate) fn stops_at_first_match(&self) -> bool {
        matches!(self.logic, Logic::Any)
            && !self.has_named_conditions
            && self.detection.matches_text()
    }

    /// Whether it can fire on a skill document. A document has no session or call, and without
    /// a `scan_target` for skills a rule needs several matches.
    pub fn can_fire_in_skills(&self) -> bool {
        let reads_text = matches!(
            self.detection,
            Detection::Pattern | Detection::Semantic | Detection::Signature
        );
        let max_matches = if self.stops_at_first_match() {
            1
        } else {
            self.conditions.len()
        };
        reads_text
            && !self.needs_session()
            && !self.needs_call()
            && max_matches >= self.matches_needed_in_skills()
    }

    /// Whether it can fire only where a field matches that nothing but a call has.
    pub(crate) fn needs_call(&self) -> bool {
        self.needs_one_that(Condition::is_of_call)
    }
}
