//! Running cases.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock};

use atrx_engine::{Diagnostic, Engine, Rule, Verdict};
use atrx_logs::Scanner;
use rayon::prelude::*;

use crate::delivery::{self, Matched};
use crate::outcome::{CaseResult, Outcome};
use crate::report::{RuleReport, TestReport};
use crate::trial::Trial;
use crate::{Case, CaseKind, diagnose, read_cases};

/// How many rules a brief run finds for one attack. In a pack of near-equal rules, finding all is quadratic.
pub(crate) const ENOUGH: usize = 32;

/// How many of the other rules that catch an attack are looked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Catchers {
    /// Every one, for a caller that lists them.
    All,
    /// Enough to tell how well the attack is covered. See [`CaseResult::may_have_more_matches`].
    Enough,
}

/// Runs the cases of the given `kinds` for each rule in the engine's pack that is `selected`, and matches
/// every case against the whole pack. Works on rayon's current pool; the order of results is fixed.
pub fn run<'e>(
    engine: &'e Engine,
    selected: impl Fn(&Rule) -> bool,
    kinds: &[CaseKind],
    catchers: Catchers,
) -> TestReport<'e> {
    let enough = match catchers {
        Catchers::All => usize::MAX,
        Catchers::Enough => ENOUGH,
    };
    Runner::new(engine, enough).run(selected, kinds)
}

/// The name of a case's log, if it is one, and its bytes or its text.
type Payload = (Option<(String, bool)>, Arc<[u8]>);
/// What the pack makes of a payload as an attack, and as a true negative.
type Known<'e> = Arc<[OnceLock<Matched<'e>>; 2]>;

pub(crate) struct Runner<'e> {
    engine: &'e Engine,
    /// It stops at `enough`. A true negative always meets the whole pack, since each rule that flags it is at fault.
    pub(crate) for_attacks: Engine,
    enough: usize,
    delivers: bool,
    /// Rules that were made from one another share most of their cases, and any may share a log.
    known: Mutex<HashMap<Payload, Known<'e>>>,
}

impl<'e> Runner<'e> {
    pub(crate) fn new(engine: &'e Engine, enough: usize) -> Self {
        Self {
            engine,
            for_attacks: engine.with_max_findings(enough),
            enough,
            delivers: true,
            known: Mutex::default(),
        }
    }

    /// A brief run of the whole pack that leaves `in_traffic` empty.
    pub(crate) fn without_deliveries(engine: &'e Engine) -> TestReport<'e> {
        Self {
            delivers: false,
            ..Self::new(engine, ENOUGH)
        }
        .run(|_| true, &CaseKind::ALL)
    }

    fn run(&self, selected: impl Fn(&Rule) -> bool, kinds: &[CaseKind]) -> TestReport<'e> {
        let rules = self
            .engine
            .pack()
            .rules()
            .iter()
            .map(|rule| &**rule)
            .filter(|rule| selected(rule));
        TestReport {
            rules: Vec::from_iter(rules)
                .into_par_iter()
                .map(|rule| self.rule(rule, kinds))
                .collect(),
        }
    }

    fn rule(&self, rule: &'e Rule, kinds: &[CaseKind]) -> RuleReport<'e> {
        let (cases, mut diagnostics) = read_cases(rule, kinds);
        if CaseKind::ALL.iter().all(|kind| kind.count_in(rule) == 0) {
            diagnostics.push(no_cases(rule));
        }
        let alone = self.delivers.then(|| delivery::alone(self.engine, rule));
        let (cases, notes): (Vec<_>, Vec<_>) = cases
            .into_par_iter()
            .map(|case| self.case(rule, alone.as_ref(), case))
            .unzip();
        diagnostics.extend(notes.into_iter().flatten());
        let mut tested = RuleReport {
            rule,
            cases,
            diagnostics,
        };
        tested
            .diagnostics
            .extend(alone.and_then(|alone| diagnose::not_in_traffic(&alone, &tested)));
        tested
            .diagnostics
            .sort_by_key(|diagnostic| diagnostic.span.start);
        tested
    }

    /// The result, and what else there is to say of the case. It is delivered to the rule `alone`.
    pub(crate) fn case(
        &self,
        rule: &'e Rule,
        alone: Option<&Engine>,
        case: Case,
    ) -> (CaseResult<'e>, Vec<Diagnostic>) {
        let trial = Trial::new(alone.unwrap_or(self.engine), rule, &case);
        let (attempt, skill_only) = (trial.decisive().clone(), trial.is_skill_only());
        let delivered = trial
            .into_scan()
            .or_else(|| alone.map(|alone| delivery::scan(Scanner::new(alone), &case)));
        let delivered = delivered.unwrap_or_default();
        let Matched {
            mut fired,
            mut undecided,
        } = self.against_pack(rule, &case);
        let is_cut_short = case.kind != CaseKind::TrueNegative && fired.len() >= self.enough;
        [&mut fired, &mut undecided]
            .into_iter()
            .for_each(|rules| rules.retain(|other| other.id != rule.id));
        let result = CaseResult {
            rule,
            outcome: Outcome::of(&case, &attempt.verdict),
            case,
            skill_only,
            in_traffic: delivery::with_findings(&delivered),
            conditions: attempt
                .conditions
                .into_iter()
                .map(|result| result.and_then(|excerpt| Some(excerpt.text())))
                .collect(),
            also_matched_by: fired,
            undecided,
            source_filtered: attempt.verdict == Verdict::SourceFiltered,
            compared: self.engine.pack().rules().len() > 1,
            is_cut_short,
        };
        let notes = diagnose::side_notes(&result, &delivered.problems);
        (result, notes)
    }

    fn against_pack(&self, rule: &Rule, case: &Case) -> Matched<'e> {
        let is_attack = case.kind != CaseKind::TrueNegative;
        let engine = if is_attack {
            &self.for_attacks
        } else {
            self.engine
        };
        let find = || Matched::of(engine, (rule, case), self.engine.pack());
        let key = match &case.log {
            Some(log) => (
                Some((log.path.clone().unwrap_or_default(), rule.needs_session())),
                log.bytes.clone(),
            ),
            None => (None, case.text().as_bytes().into()),
        };
        let known = self
            .known
            .lock()
            .expect("nothing fails under the lock")
            .entry(key)
            .or_default()
            .clone();
        known[usize::from(is_attack)].get_or_init(find).clone()
    }
}

fn no_cases(rule: &Rule) -> Diagnostic {
    let span = rule.metadata().spans.id.clone();
    Diagnostic::warning(
        "no-cases",
        &rule.source,
        span,
        format!("{} has no test cases", rule.id),
    )
    .with_help("add `true_positives` and `true_negatives` under `test_cases`")
}
