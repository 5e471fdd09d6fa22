//! Running cases.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock};

use atrx_engine::{Diagnostic, Engine, EventKind, Rule, Verdict};
use atrx_logs::{Report, Scanner};
use rayon::prelude::*;

use crate::attempts::CaseAttempts;
use crate::matches::PackMatches;
use crate::outcome::{CaseResult, Outcome};
use crate::report::{RuleReport, TestReport};
use crate::{Case, CaseKind, delivery, diagnose, read_cases};

/// How many rules [`Catchers::Limited`] finds for one attack. In a pack of near-equal rules,
/// finding them all takes quadratic time.
pub(crate) const MAX_CATCHERS: usize = 32;

/// How many of the other rules that catch an attack are looked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Catchers {
    /// Every one, for a caller that lists them.
    All,
    /// Enough to tell how well the attack is covered. See [`CaseResult::may_have_more_matches`].
    Limited,
}

/// Runs the cases of the given `kinds` for each rule in the engine's pack that is `selected`, and
/// matches every case against the whole pack. Works on rayon's current pool; the order of results
/// is fixed.
pub fn run<'e>(
    engine: &'e Engine,
    selected: impl Fn(&Rule) -> bool,
    kinds: &[CaseKind],
    catchers: Catchers,
) -> TestReport<'e> {
    let max_catchers = match catchers {
        Catchers::All => usize::MAX,
        Catchers::Limited => MAX_CATCHERS,
    };
    Runner::new(engine, max_catchers).run(selected, kinds)
}

/// Runs the whole pack as with [`Catchers::Limited`], but leaves each `in_traffic` empty.
pub(crate) fn run_without_deliveries(engine: &Engine) -> TestReport<'_> {
    let mut runner = Runner::new(engine, MAX_CATCHERS);
    runner.delivers = false;
    runner.run(|_| true, &CaseKind::ALL)
}

/// All of a case that decides which rules of the pack match it.
#[derive(PartialEq, Eq, Hash)]
enum CacheKey {
    Payload {
        kind: EventKind,
        texts: Vec<(String, String)>,
        skill_document: Option<String>,
        /// A trace or a window's summary is read as its owner says.
        owner: Option<String>,
    },
    Log {
        path: String,
        bytes: Arc<[u8]>,
        owner_needs_session: bool,
    },
}

impl CacheKey {
    fn new(owner: &Rule, case: &Case) -> Self {
        if let Some(log) = &case.log {
            return Self::Log {
                path: log.path.clone().unwrap_or_default(),
                bytes: log.bytes.clone(),
                owner_needs_session: owner.needs_session(),
            };
        }
        let event = case.event();
        let texts = event.texts().map(|(name, text)| (name.into(), text.into()));
        Self::Payload {
            kind: event.kind(),
            texts: texts.collect(),
            skill_document: case.skill_document().map(String::from),
            owner: (!owner.detection.matches_text()).then(|| owner.id.clone()),
        }
    }
}

/// The rules that match one payload. Only for an attack may the search stop early.
#[derive(Default)]
struct CacheEntry<'e> {
    as_attack: OnceLock<PackMatches<'e>>,
    as_true_negative: OnceLock<PackMatches<'e>>,
}

/// Runs cases on their own rules and against the pack.
pub(crate) struct Runner<'e> {
    engine: &'e Engine,
    /// This engine stops at `max_catchers` findings. A true negative meets the whole pack instead,
    /// since each rule that flags it is at fault.
    pub(crate) attack_engine: Engine,
    max_catchers: usize,
    /// Whether each case is also scanned as traffic.
    delivers: bool,
    /// Rules that were made from one another share most of their cases, and any may share a log.
    cache: Mutex<HashMap<CacheKey, Arc<CacheEntry<'e>>>>,
}

impl<'e> Runner<'e> {
    pub(crate) fn new(engine: &'e Engine, max_catchers: usize) -> Self {
        Self {
            engine,
            attack_engine: engine.with_max_findings(max_catchers),
            max_catchers,
            delivers: true,
            cache: Mutex::default(),
        }
    }

    fn run(&self, selected: impl Fn(&Rule) -> bool, kinds: &[CaseKind]) -> TestReport<'e> {
        let mut rules: Vec<&'e Rule> = Vec::new();
        for rule in self.engine.pack().rules() {
            if selected(rule) {
                rules.push(rule);
            }
        }
        let reports = rules.into_par_iter().map(|rule| self.run_rule(rule, kinds));
        TestReport {
            rules: reports.collect(),
        }
    }

    fn run_rule(&self, rule: &'e Rule, kinds: &[CaseKind]) -> RuleReport<'e> {
        let (cases, mut diagnostics) = read_cases(rule, kinds);
        if CaseKind::ALL.iter().all(|kind| kind.count_in(rule) == 0) {
            diagnostics.push(no_cases(rule));
        }
        diagnostics.extend(self.engine.pack().missing_sources(rule));
        let rule_engine = if self.delivers {
            Some(delivery::engine_for_rule(self.engine, rule))
        } else {
            None
        };
        let (cases, notes): (Vec<_>, Vec<_>) = cases
            .into_par_iter()
            .map(|case| self.run_case(rule, rule_engine.as_ref(), case))
            .unzip();
        diagnostics.extend(notes.into_iter().flatten());
        let mut tested = RuleReport {
            rule,
            cases,
            diagnostics,
        };
        if let Some(rule_engine) = &rule_engine
            && let Some(warning) = diagnose::not_in_traffic(rule_engine, &tested)
        {
            tested.diagnostics.push(warning);
        }
        tested
            .diagnostics
            .sort_by_key(|diagnostic| diagnostic.span.start);
        tested
    }

    /// Returns the case's result, and any other diagnostics about it. Given an engine that reports
    /// `rule` alone, it also scans the case as traffic.
    pub(crate) fn run_case(
        &self,
        rule: &'e Rule,
        rule_engine: Option<&Engine>,
        case: Case,
    ) -> (CaseResult<'e>, Vec<Diagnostic>) {
        let attempts = CaseAttempts::new(rule_engine.unwrap_or(self.engine), rule, &case);
        let attempt = attempts.decisive().clone();
        let skill_only = attempts.is_skill_only();
        let scan = match (attempts.into_scan(), rule_engine) {
            (Some(scan), _) => scan,
            (None, Some(rule_engine)) => delivery::scan(Scanner::new(rule_engine), &case),
            (None, None) => Report::default(),
        };

        let mut others = self.match_against_pack(rule, &case);
        let is_attack = case.kind != CaseKind::TrueNegative;
        let is_cut_short = is_attack && others.fired.len() >= self.max_catchers;
        others.fired.retain(|other| other.id != rule.id);
        others.undecided.retain(|other| other.id != rule.id);

        let conditions = attempt
            .conditions
            .into_iter()
            .map(|result| result.and_then(|excerpt| Some(excerpt.text())))
            .collect();
        let result = CaseResult {
            rule,
            outcome: Outcome::of(&case, &attempt.verdict),
            case,
            skill_only,
            in_traffic: delivery::with_findings(&scan),
            conditions,
            also_matched_by: others.fired,
            undecided: others.undecided,
            source_filtered: attempt.verdict == Verdict::SourceFiltered,
            compared: self.engine.pack().rules().len() > 1,
            is_cut_short,
        };
        let notes = diagnose::side_notes(&result, &scan.problems);
        (result, notes)
    }

    fn match_against_pack(&self, rule: &Rule, case: &Case) -> PackMatches<'e> {
        let entry = self.cache_entry(CacheKey::new(rule, case));
        let find = |engine| PackMatches::of(engine, rule, case, self.engine.pack());
        let matches = if case.kind == CaseKind::TrueNegative {
            entry.as_true_negative.get_or_init(|| find(self.engine))
        } else {
            entry.as_attack.get_or_init(|| find(&self.attack_engine))
        };
        matches.clone()
    }

    /// The lock is held only to find the entry, so that other cases can run while it is filled.
    fn cache_entry(&self, key: CacheKey) -> Arc<CacheEntry<'e>> {
        let mut cache = self.cache.lock().expect("nothing fails under the lock");
        cache.entry(key).or_default().clone()
    }
}

fn no_cases(rule: &Rule) -> Diagnostic {
    let span = rule.metadata().spans.id.clone();
    let message = format!("{} has no test cases", rule.id);
    Diagnostic::warning("no-cases", &rule.source, span, message)
        .with_help("add `true_positives` and `true_negatives` under `test_cases`")
}
