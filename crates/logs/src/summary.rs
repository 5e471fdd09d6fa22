//! What a scan did and didn't cover. It is the last row of a scan's JSON Lines.

use std::ops::{AddAssign, Deref};
use std::sync::Arc;

use atrx_engine::{Channels, Engine, Rule};
use atrx_traffic::{Counts, Problem};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// It is raised when a key of a scan's JSON goes or changes its meaning.
const FORMAT_VERSION: u32 = 1;

/// The totals of a scan, and what it left out.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Summary {
    /// Inputs in which something was recognised.
    pub files: u64,
    /// The other inputs.
    pub files_skipped: u64,
    /// Files of a known kind that held no message, such as a transcript in which no tool was
    /// called.
    pub files_without_traffic: u64,
    /// What was read, in all.
    #[serde(flatten)]
    pub counts: Counts,
    /// Findings, less those that were ignored, baselined or suppressed.
    pub findings: u64,
    /// Things that could not be scanned.
    pub problems: u64,
    /// What the policies made of the tool calls, if the scan had policies.
    #[serde(flatten)]
    pub calls: Option<CallCounts>,
    /// What limited the rules that need sessions.
    #[serde(flatten)]
    pub sessions: SessionCounts,
    /// How the messages lay to the period, if the scan had one.
    #[serde(flatten)]
    pub period: Option<PeriodCounts>,
    /// Something was scanned, and nothing that should have been was left out. The command's exit
    /// status is 2 when this is false.
    complete: bool,
    /// The rules of the pack.
    pub rules_loaded: usize,
    /// Rules that could not be run.
    pub unevaluable: Vec<UnevaluableRule>,
    /// Rules that ran without some of their conditions, and so may have missed something.
    #[serde(default)]
    pub partly_unevaluable: Vec<UnevaluableRule>,
    /// Rules that the options dropped, drafts and deprecated rules.
    pub rules_left_out: usize,
    /// The ids of the rules that read no kind of event that the scan met.
    pub not_applied: Vec<String>,
    /// The first 1,000 files of a known kind with no message.
    pub no_traffic: CappedList<String>,
    /// Findings that the baseline accepted.
    pub baselined: u64,
    /// The baseline's entries that were not met.
    pub baseline_unmatched: u64,
    /// Violations that the baseline accepted, if the scan had policies.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub violations_baselined: Option<u64>,
    /// Findings and violations that an ignore covered.
    pub ignored: u64,
    /// How many of those are violations.
    #[serde(skip)]
    pub violations_ignored: u64,
    /// Ignores and policies that did nothing. They may hold scanned text.
    pub warnings: Vec<String>,
    /// Matches in Markdown code that were reported on request.
    pub suppressed: u64,
    /// All scanned text was kept out of the results.
    pub redacted: bool,
    /// The first 1,000 files in which nothing was scanned.
    pub skipped: CappedList<SkippedFile>,
    /// The first 1,000 problems.
    pub errors: CappedList<ListedProblem>,
    #[schemars(extend("const" = FORMAT_VERSION))]
    format_version: u32,
    /// The channels in which the scan has run rules.
    #[serde(skip)]
    pub(crate) reach: Channels,
    /// A rule with a window has met a message with a time.
    #[serde(skip)]
    pub(crate) has_times: bool,
}

/// The calls that policies checked. Each is blocked, allowed or undecided.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct CallCounts {
    /// Calls that policies checked. One that is recorded twice counts once.
    pub calls_checked: u64,
    /// Calls with a violation.
    pub calls_blocked: u64,
    /// Whole calls with no violation.
    pub calls_allowed: u64,
    /// Calls that are cut short, with no violation in the part that is there.
    pub calls_undecided: u64,
    /// Violations, less those that were ignored or baselined. A call may have several.
    pub violations: u64,
}

/// What limited the rules that need sessions. With no such rule, nothing is counted.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct SessionCounts {
    /// Messages that were forgotten to bound memory. If a later one could have rested on them, that
    /// is a problem too.
    pub evicted: u64,
    /// Messages that a rule with a window skipped, since they have no time that can be read.
    pub untimed: u64,
    /// Messages of a stream with an earlier time than the one before them in their window.
    pub out_of_order: u64,
}

/// How a scan's messages lay to its period.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct PeriodCounts {
    /// Messages from before the period or after it.
    pub outside_period: u64,
    /// Messages that the period kept, since they have no time that can be read.
    pub undated: u64,
}

/// A rule that could not be run, or not in full.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[schemars(inline, deny_unknown_fields)]
pub struct UnevaluableRule {
    /// Its id.
    pub rule: String,
    /// What it needed.
    pub reason: String,
}

/// A file in which nothing was scanned.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[schemars(inline, deny_unknown_fields)]
pub struct SkippedFile {
    /// Its name.
    pub file: String,
    /// Why nothing was.
    pub reason: String,
}

/// Something that could not be scanned.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[schemars(inline, deny_unknown_fields)]
pub struct ListedProblem {
    /// The input's name.
    pub file: String,
    /// The line, from 1, unless the problem is with the file as a whole.
    pub line: Option<u64>,
    /// What went wrong.
    pub message: String,
    /// What to do about it.
    #[serde(skip)]
    pub advice: String,
}

impl std::fmt::Display for ListedProblem {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.line {
            Some(line) => write!(f, "{}:{line}: {}", self.file, self.message),
            None => write!(f, "{}: {}", self.file, self.message),
        }
    }
}

/// The first items of a list that may be endless. Clones share them, so a running summary is cheap
/// to copy.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[schemars(inline)]
#[serde(transparent)]
pub struct CappedList<T>(Arc<Vec<T>>);

impl<T: Clone> CappedList<T> {
    const MAX_ITEMS: usize = 1000;

    pub(crate) fn push(&mut self, item: T) {
        if self.0.len() < Self::MAX_ITEMS {
            Arc::make_mut(&mut self.0).push(item);
        }
    }

    /// Keeps the first of both lists in the order of a walk through their files' folders.
    fn merge(&mut self, other: &Self, file: impl Fn(&T) -> &str) {
        if other.is_empty() {
            return;
        }
        let items = Arc::make_mut(&mut self.0);
        items.extend_from_slice(other);
        items.sort_by(|a, b| file(a).split('/').cmp(file(b).split('/')));
        items.truncate(Self::MAX_ITEMS);
    }
}

impl<T> Default for CappedList<T> {
    fn default() -> Self {
        Self(Arc::default())
    }
}

impl<T> Deref for CappedList<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.0
    }
}

impl Summary {
    pub(crate) fn new() -> Self {
        Self {
            format_version: FORMAT_VERSION,
            ..Self::default()
        }
    }

    /// Whether something was scanned, and nothing that should have been was left out.
    pub fn is_complete(&self) -> bool {
        self.complete
    }

    /// Says that something outside the scan was left out, such as a rule that did not load.
    pub fn set_incomplete(&mut self) {
        self.complete = false;
    }

    /// Whether `rule` had a chance to fire: the scan met a kind of event that it reads, and had all
    /// else that it needs.
    pub fn has_run(&self, engine: &Engine, rule: &Rule) -> bool {
        engine.applies(rule, self.reach) && self.unmet_need(engine, rule).is_none()
    }

    /// Whether no rule or policy could have objected to what was scanned. A log with no traffic
    /// needs only that one could run.
    pub fn judged_nothing(&self) -> bool {
        let Counts {
            messages, skills, ..
        } = self.counts;
        let mut idle_rules = self.rules_left_out + self.unevaluable.len();
        if messages + skills > 0 {
            idle_rules += self.not_applied.len();
        }
        // Policies judge only calls.
        let has_only_skills = messages == 0 && skills > 0;
        idle_rules >= self.rules_loaded && (self.calls.is_none() || has_only_skills)
    }

    /// Adds the summary of another scan with the same rules and settings.
    pub fn merge(&mut self, other: &Self) {
        // A scan of nothing is incomplete by itself, but takes nothing from another.
        let is_sound = |part: &Self| part.complete || part.files + part.problems == 0;
        self.complete = is_sound(self) && is_sound(other) && self.files + other.files > 0;
        self.merge_idle_rules(other);
        let partial = &mut self.partly_unevaluable;
        partial.extend_from_slice(&other.partly_unevaluable);
        partial.sort_by(|a, b| a.rule.cmp(&b.rule));
        partial.dedup();

        self.files += other.files;
        self.files_skipped += other.files_skipped;
        self.files_without_traffic += other.files_without_traffic;
        self.counts += other.counts;
        self.findings += other.findings;
        self.problems += other.problems;
        add_optional(&mut self.calls, other.calls);
        self.sessions += other.sessions;
        add_optional(&mut self.period, other.period);
        self.baselined += other.baselined;
        // Each scan had the whole baseline, so only this bound is known.
        self.baseline_unmatched = self.baseline_unmatched.min(other.baseline_unmatched);
        add_optional(&mut self.violations_baselined, other.violations_baselined);
        self.ignored += other.ignored;
        self.violations_ignored += other.violations_ignored;
        self.warnings
            .retain(|warning| other.warnings.contains(warning));
        self.suppressed += other.suppressed;
        self.reach |= other.reach;
        self.has_times |= other.has_times;

        self.no_traffic.merge(&other.no_traffic, |file| file);
        self.skipped.merge(&other.skipped, |skipped| &skipped.file);
        self.errors.merge(&other.errors, |problem| &problem.file);
    }

    /// A rule is idle only if it was in both scans. One with a window is unevaluable on a file with
    /// no times, and may have run on another.
    fn merge_idle_rules(&mut self, other: &Self) {
        let is_idle = |summary: &Self, id: &String| {
            summary.not_applied.binary_search(id).is_ok()
                || summary
                    .unevaluable
                    .iter()
                    .any(|unevaluable| unevaluable.rule == *id)
        };
        let mut unevaluable = [&self.unevaluable[..], &other.unevaluable].concat();
        unevaluable.retain(|entry| is_idle(self, &entry.rule) && is_idle(other, &entry.rule));
        unevaluable.sort_by(|a, b| a.rule.cmp(&b.rule));
        unevaluable.dedup_by(|a, b| a.rule == b.rule);
        self.unevaluable = unevaluable;
        self.not_applied
            .retain(|id| other.not_applied.binary_search(id).is_ok());
    }

    pub(crate) fn add_problem(&mut self, problem: &Problem) {
        self.problems += 1;
        self.errors.push(ListedProblem {
            file: problem.file.to_string(),
            line: problem.line,
            message: problem.cause.to_string(),
            advice: problem.cause.advice().into(),
        });
    }

    /// Settles what can be known only when the scan has ended.
    pub(crate) fn conclude(&mut self, engine: &Engine) {
        self.complete = self.files > 0 && self.problems == 0;
        let pack = engine.pack();
        self.rules_loaded = pack.rules().len();
        for rule in pack.rules() {
            let options = engine.options();
            let is_chosen =
                options.ignore_status || (rule.is_active() && rule.is_in_lane(options.lane));
            if !is_chosen || !pack.reports(rule) {
                self.rules_left_out += 1;
            } else if let Some(reason) =
                rule.unevaluable().or_else(|| self.unmet_need(engine, rule))
            {
                self.unevaluable.push(UnevaluableRule {
                    rule: rule.id.clone(),
                    reason: reason.into(),
                });
            } else if !engine.applies(rule, self.reach) {
                self.not_applied.push(rule.id.clone());
            }
            // A rule that is not reported counts too, since other rules read its findings.
            if let Some(reason) = rule.partly_unevaluable()
                && self.has_run(engine, rule)
            {
                self.partly_unevaluable.push(UnevaluableRule {
                    rule: rule.id.clone(),
                    reason,
                });
            }
        }
    }

    fn unmet_need(&self, engine: &Engine, rule: &Rule) -> Option<&'static str> {
        if rule.needs_times() && !self.has_times && self.sessions.untimed > 0 {
            return Some("it has a window of time, and no call has a time that can be read");
        }
        let correlation = rule.correlation()?;
        let mut running_sources = 0;
        for other in engine.pack().rules() {
            if engine.runs(other) {
                running_sources |= rule.sources_picking(other);
            }
        }
        let lacks_source = correlation
            .links
            .iter()
            .any(|source| (running_sources >> source) & 1 == 0);
        lacks_source.then_some("none of the rules of one of its sources runs")
    }
}

fn add_optional<T: AddAssign + Default>(total: &mut Option<T>, more: Option<T>) {
    if let Some(more) = more {
        *total.get_or_insert_default() += more;
    }
}

impl AddAssign for CallCounts {
    fn add_assign(&mut self, other: Self) {
        self.calls_checked += other.calls_checked;
        self.calls_blocked += other.calls_blocked;
        self.calls_allowed += other.calls_allowed;
        self.calls_undecided += other.calls_undecided;
        self.violations += other.violations;
    }
}

impl AddAssign for SessionCounts {
    fn add_assign(&mut self, other: Self) {
        self.evicted += other.evicted;
        self.untimed += other.untimed;
        self.out_of_order += other.out_of_order;
    }
}

impl AddAssign for PeriodCounts {
    fn add_assign(&mut self, other: Self) {
        self.outside_period += other.outside_period;
        self.undated += other.undated;
    }
}
