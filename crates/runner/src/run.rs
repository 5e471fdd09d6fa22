//! Running cases.

use std::ops::Range;

use atrx_engine::{Condition, ConditionReport, Diagnostic, Engine, Event, Explanation, Rule, Verdict};
use atrx_source::words::abridged;
use rayon::prelude::*;

use crate::outcome::{CaseResult, ConditionResult, Outcome};
use crate::report::{Report, RuleReport};
use crate::sample::Sample;
use crate::trial::Trial;
use crate::{Case, CaseKind, diagnose};

/// Characters of matched text that a result keeps.
const EXCERPT_LIMIT: usize = 80;

/// Runs the cases of the given `kinds` for each rule in the engine's pack that is `selected`, and matches
/// every case against the whole pack. Works on rayon's current pool; the order of results is fixed.
pub fn run<'e>(engine: &'e Engine, selected: impl Fn(&Rule) -> bool, kinds: &[CaseKind]) -> Report<'e> {
    let rules: Vec<&Rule> =
        engine.pack().rules().iter().map(|rule| &**rule).filter(|rule| selected(rule)).collect();
    Report { rules: rules.into_par_iter().map(|rule| run_rule(engine, rule, kinds)).collect() }
}

fn run_rule<'e>(engine: &'e Engine, rule: &'e Rule, kinds: &[CaseKind]) -> RuleReport<'e> {
    let (cases, mut diagnostics) = rule.cases(kinds);
    if CaseKind::ALL.iter().all(|kind| kind.count_in(rule) == 0) {
        diagnostics.push(no_cases(rule));
    }
    let cases: Vec<_> = cases.into_par_iter().map(|case| run_case(engine, rule, case)).collect();
    diagnostics.extend(cases.iter().flat_map(diagnose::side_notes));
    diagnostics.sort_by_key(|diagnostic| diagnostic.span.start);
    RuleReport { rule, cases, diagnostics }
}

fn no_cases(rule: &Rule) -> Diagnostic {
    let span = rule.metadata().spans.id.clone();
    Diagnostic::warning("no-cases", &rule.source, span, format!("{} has no test cases", rule.id))
        .with_help("add `true_positives` and `true_negatives` under `test_cases`")
}

fn run_case<'e>(engine: &'e Engine, rule: &'e Rule, case: Case) -> CaseResult<'e> {
    let trial = Trial::new(engine, rule, &case);
    let ((event, explanation), skill_only) = (trial.decisive(), trial.is_skill_only());
    let (verdict, conditions) = (explanation.verdict, condition_results(rule, event, explanation));
    drop(trial);
    let evaluation = Sample::new(case.text()).evaluate(engine);
    let others = |mut rules: Vec<&'e Rule>| {
        rules.retain(|other| other.id != rule.id);
        rules.sort_by(|a, b| a.id.cmp(&b.id));
        rules
    };
    CaseResult {
        rule,
        outcome: Outcome::of(&case, &verdict),
        case,
        skill_only,
        conditions,
        also_matched_by: others(evaluation.findings.iter().map(|finding| finding.rule).collect()),
        undecided: others(evaluation.undecided),
        source_filtered: matches!(verdict, Verdict::SourceFiltered),
        compared: engine.pack().rules().len() > 1,
    }
}

fn condition_results(rule: &Rule, event: &Event, explanation: &Explanation) -> Vec<ConditionResult> {
    let excerpt = |condition: &Condition, span: &Range<usize>| {
        let text = event.matched_in(condition.field.as_deref(), explanation.decoded.as_ref())?;
        Some(abridged(text.get(span.clone())?, EXCERPT_LIMIT).into_owned())
    };
    let result = |(condition, report): (&Condition, &ConditionReport)| match report {
        ConditionReport::Matched(span) => {
            ConditionResult::Matched(span.as_ref().and_then(|span| excerpt(condition, span)))
        }
        ConditionReport::Suppressed(span) => {
            ConditionResult::Suppressed(excerpt(condition, span).unwrap_or_default())
        }
        ConditionReport::NoMatch => ConditionResult::NoMatch,
        ConditionReport::EmptyField => ConditionResult::EmptyField,
        ConditionReport::OutOfBudget => ConditionResult::OutOfBudget,
    };
    rule.conditions.iter().zip(&explanation.conditions).map(result).collect()
}
