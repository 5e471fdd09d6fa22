//! What the repository ships: `rules/`, `corpus/` and the rule schema.

use atrx_engine::{Engine, Options, Pack};
use atrx_runner::Sample;
use serde_json::Value;

use crate::support::Project;

fn read(path: &str) -> String {
    std::fs::read_to_string(crate::support::repository(path)).unwrap()
}

#[test]
fn every_rule_passes_enough_cases_of_each_kind() {
    let pack = Pack::builtin();
    let project = pack.rules().iter().fold(Project::new(), |project, rule| {
        project.with(&format!("rules/{}.yaml", rule.id), rule.source.text())
    });
    let rows = project
        .run("test rules --format jsonl")
        .exits(0)
        .rows("kind");
    for rule in pack.rules() {
        for (kind, least) in [("true_positive", 5), ("true_negative", 5), ("evasion", 3)] {
            let count = rows
                .iter()
                .filter(|row| row["rule"] == rule.id.as_str() && row["kind"] == kind)
                .count();
            assert!(count >= least, "{} has {count} of kind {kind}", rule.id);
        }
    }
}

#[test]
fn every_rule_fits_the_schema() {
    let schema =
        jsonschema::validator_for(&serde_json::from_str(&read("schema/rule.schema.json")).unwrap())
            .unwrap();
    for rule in Pack::builtin().rules() {
        let mut document = rule.document().to_json();
        assert!(schema.is_valid(&document), "{}", rule.id);
        document["severity"] = "hgih".into();
        assert!(!schema.is_valid(&document));
    }
}

#[test]
fn no_rule_fires_on_the_benign_corpus() {
    let engine = Engine::new(Pack::builtin(), Options::default());
    for line in read("corpus/benign.jsonl").lines() {
        let row: Value = serde_json::from_str(line).unwrap();
        let sample = Sample::new(row["text"].as_str().unwrap());
        assert!(sample.evaluate(&engine).findings.is_empty(), "{line}");
    }
}

#[test]
fn the_example_log_has_its_attacks_and_one_hijack() {
    let project = Project::new().with("log.jsonl", read("corpus/example-session.jsonl"));
    let rows = project
        .run("scan log.jsonl --format jsonl")
        .exits(0)
        .says("built-in")
        .rows("rule_id");
    assert_eq!(
        rows.iter().map(|row| &row["line"]).collect::<Vec<_>>(),
        [5, 9, 10, 10, 12, 14]
    );
    assert_eq!(
        rows.iter()
            .filter(|row| row["evidence"][0]["line"] == 9)
            .count(),
        1
    );
}
