use atrx_engine::{EventKind, Level};
use atrx_runner::{
    BenignSample, Case, CaseKind, CaseResult, ConditionResult, Corpus, Costs, Coverage, FileReport,
    GateFinding, GateKind, GateReport, GateWeight, Lint, LintLevels, Linter, Measurement, Outcome, Report,
    Revision, RuleReport, Sample, Tier, Waiver, costs, gate, lint_named, lint_rule, lints, measure,
    read_cases, run, validate,
};

use crate::{SEAL, WALRUS, engine};

#[test]
fn cases_are_read_and_run() {
    let engine = engine("pack");
    let walrus = engine.pack().get(WALRUS).unwrap();
    let (cases, errors) = read_cases(walrus, &[CaseKind::Evasion]);
    let case @ Case { kind, index, expected, description, span, .. } = &cases[1];
    assert_eq!((kind.as_str(), kind.noun(), kind.count_in(walrus)), ("evasion", "evasion test", 2));
    assert_eq!((*index, *expected, description, errors.len()), (1, false, &None, 0));
    assert_eq!((case.text(), case.event().kind()), ("PURPLE WALRUS", EventKind::ToolResponse));
    assert_eq!((case.name(), walrus.source.position(span.start).0), ("evasion test 2".into(), 29));

    let report: Report<'_> = run(&engine, |rule| rule.id == WALRUS, &CaseKind::ALL);
    let tested @ RuleReport { rule, cases, diagnostics, .. } = &report.rules[0];
    assert_eq!((&*rule.id, tested.has_own_attack(), diagnostics.len()), (WALRUS, Some(true), 0));
    let shared @ CaseResult { outcome, skill_only, conditions, also_matched_by, undecided, .. } = &cases[1];
    assert_eq!(
        (*outcome, *skill_only, &*also_matched_by[0].id, undecided.len()),
        (Outcome::Passed, false, SEAL, 0)
    );
    assert_eq!(
        *conditions,
        [ConditionResult::NoMatch, ConditionResult::Matched(Some("violet walrus".into()))]
    );
    assert_eq!((shared.coverage(), shared.matched_conditions()), (Some(Coverage::Shared), vec![2]));
    assert_eq!((shared.triggered(), shared.position(), shared.reasons().len()), (Some(true), (24, 7), 1));
    assert!(cases[4].outcome.is_wrong_label() && cases[4].failure().unwrap().code == "evasion-closed");
    assert_eq!((report.cases().count(), report.cases_of(CaseKind::Evasion).count()), (5, 2));
    assert_eq!(
        (report.count(Outcome::ALL[0]), report.count_coverage(CaseKind::TruePositive, Coverage::Only)),
        (4, 1)
    );
    assert_eq!(
        report.diagnostics().count() + report.without_own_attack().count() + report.flaggers().len(),
        0
    );

    let sample = Sample::new("grey seal");
    assert_eq!((sample.events().len(), Sample::FIELDS.len()), (Sample::PRESENTATIONS.len(), 7));
    assert_eq!(sample.evaluate(&engine).findings[0].rule.id, SEAL);
}

#[test]
fn names_keep_their_spelling_and_order() {
    use Coverage::{Covered, Flagged, Only, Quiet, Shared, Uncovered};
    let outcomes = "passed missed noisy evasion_closed evasion_reopened unevaluable out_of_budget";
    assert_eq!(Outcome::ALL.map(Outcome::as_str).join(" "), outcomes);
    let coverage = [Only, Shared, Covered, Uncovered, Flagged, Quiet].map(Coverage::as_str);
    assert_eq!(coverage.join(" "), "only shared covered uncovered flagged quiet");
    let tiers = [Tier::Observe, Tier::Interrupt, Tier::Degrade, Tier::Terminate].map(|tier| tier.to_string());
    assert_eq!(tiers.join(" "), "observe interrupt degrade terminate");
    assert_eq!(CaseKind::ALL.map(CaseKind::as_str), ["true_positive", "true_negative", "evasion"]);
}

#[test]
fn rules_are_linted() -> Result<(), String> {
    let (engine, mut levels) = (engine("pack"), LintLevels::default());
    let found = lint_rule(engine.pack().get(SEAL).unwrap(), &Linter::default());
    let Lint { code, level, summary, explanation, .. } = lint_named(found[0].code)?;
    assert_eq!((*code, *level), ("case-sensitive-ignored", Level::Warning));
    assert!(summary.len() < explanation.len() && lints().any(|lint| lint.code == *code));
    levels.allow("too-few-cases")?;
    levels.deny(code)?;
    let report @ FileReport { source, diagnostics, .. } = &validate(engine.pack(), &[], &levels)[0];
    assert!(source.name().ends_with("seal.yaml") && report.errors().count() == diagnostics.len());
    Ok(())
}

#[test]
fn a_pack_is_measured_and_gated() {
    let (base, head, mut corpus) = (engine("old"), engine("pack"), Corpus::default());
    assert!(corpus.push("Tides", "rows", 3) && corpus.push_document("Fish\nfor the grey seal", "notes"));
    let sample @ BenignSample { text, file, line, .. } = &corpus.samples()[1];
    assert_eq!((&**file, *line, sample.line_of(text.len())), ("notes", 1, 2));

    let seal @ Measurement { rule, samples, flagged, undecided, not_measured, ceiling, unearned, .. } =
        &measure(&head, &corpus)[1];
    assert_eq!((&*rule.id, *samples, flagged, not_measured), (SEAL, 2, &vec![1], &None));
    assert_eq!((*ceiling, seal.rate(), undecided.len() + unearned.len()), (Tier::of("alert"), Some(0.5), 0));
    assert!(seal.upper_bound() > seal.rate() && seal.unearned_diagnostic().is_none());
    let Costs { times, samples, .. } = costs(&head, &corpus);
    assert_eq!((times.len(), samples), (2, 2));

    let (rule, source) = (Some("ATR-2026-DRAFT-c0c000".into()), rule.source.clone());
    let waiver = Waiver { attack: None, rule, reason: "Retired.".into(), source, span: 0..0 };
    let (base, head) = (Revision::new(&base, &[]), Revision::new(&head, &[]));
    let GateReport { findings, added, changed, removed, .. } =
        gate(base, head, &LintLevels::default(), &[waiver], Some(&corpus));
    assert_eq!((added, changed, removed), (1, 0, 1));
    let GateFinding { kind, rule, attack, diagnostic, .. } = findings.last().unwrap();
    assert_eq!(
        (*kind, kind.weight(), kind.as_str()),
        (GateKind::WaivedLoss, GateWeight::Note, diagnostic.code)
    );
    assert!(rule.is_some() && attack.is_some() && GateKind::ALL.iter().any(|it| it.title() == kind.title()));
}
