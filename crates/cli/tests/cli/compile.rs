use std::fs;

use serde_json::Value;

use crate::in_traffic::with_attacks;
use crate::support::{Project, Ran, SEAL, TEAM, WALRUS, pack_with, result};

const AT: (&str, &str) = ("s", "2026-03-01T10:00:00Z");
const WALRUS_ID: &str = "ATR-2026-DRAFT-00000a";
const SEAL_ID: &str = "ATR-2026-DRAFT-00000b";
const COMPILED_AGAIN: &str = "compiled again, since another version of atrx wrote";

/// The walrus and the seal, compiled as `pack.atrx`, with a log in which both fire.
fn compiled() -> Project {
    let project =
        pack_with(WALRUS).with("log.jsonl", result(AT, 1, "a purple walrus, a grey seal"));
    project
        .run("compile rules --output pack.atrx")
        .exits(0)
        .says("Wrote pack.atrx");
    project
}

fn bytes(project: &Project, name: &str) -> Vec<u8> {
    fs::read(project.path().join(name)).unwrap()
}

fn fired(project: &Project, options: &str) -> Vec<Value> {
    let ran = project
        .run(&format!("scan log.jsonl --format jsonl {options}"))
        .exits(0);
    let mut ids = Vec::from_iter(ran.rows("rule_id").iter().map(|row| row["rule_id"].clone()));
    ids.sort_by_key(Value::to_string);
    ids
}

#[test]
fn a_compiled_pack_finds_what_its_rules_find() {
    let project = Project::new().with("log.jsonl", TEAM);
    project.run("compile builtin --output pack").exits(0);
    for options in [
        "",
        "--compat",
        "--severity high",
        "--exclude prompt-injection",
    ] {
        let scan = |pack| {
            let line = format!("scan log.jsonl --format jsonl --rules {pack} {options}");
            let mut command = project.command();
            // A finding has the time of its scan.
            command.env("SOURCE_DATE_EPOCH", "1");
            Ran::from(command.args(line.split_whitespace()).output().unwrap())
        };
        let (compiled, plain) = (scan("pack"), scan("builtin"));
        assert!(!compiled.stderr.contains(COMPILED_AGAIN));
        assert!(!plain.rows("rule_id").is_empty(), "{options}");
        assert_eq!(compiled.rows("rule_id"), plain.rows("rule_id"), "{options}");
    }
}

#[test]
fn it_needs_none_of_the_files_that_it_was_made_from() {
    let project = Project::new()
        .with(
            "rules/deep/walrus.yaml",
            with_attacks(&["log: ../logs/a.jsonl"]),
        )
        .with("rules/logs/a.jsonl", result(AT, 1, "a purple walrus"));
    project.run("compile rules --output pack.atrx").exits(0);
    fs::remove_dir_all(project.path().join("rules")).unwrap();
    project
        .run("test pack.atrx")
        .exits(0)
        .says("pack.atrx/deep/walrus.yaml")
        .says("1 case passed");
}

#[test]
fn it_is_laid_over_and_under_other_packs() {
    let project = compiled().with("over/seal.yaml", SEAL.replace("grey", "white"));
    assert_eq!(
        fired(&project, "--rules pack.atrx --rules over"),
        [WALRUS_ID]
    );
    assert_eq!(
        fired(&project, "--rules over --rules pack.atrx"),
        [WALRUS_ID, SEAL_ID]
    );
}

#[test]
fn the_same_rules_make_the_same_bytes_wherever_they_lie() {
    let project = compiled();
    fs::rename(project.path().join("rules"), project.path().join("moved")).unwrap();
    project.run("compile moved --output other.atrx").exits(0);
    assert_eq!(bytes(&project, "pack.atrx"), bytes(&project, "other.atrx"));
}

#[test]
fn a_pack_of_version_1_is_compiled_again_from_its_rules() {
    let project = compiled().with("old.atrx", include_bytes!("fixtures/version-1.atrx"));
    assert_eq!(fired(&project, "--rules old.atrx"), [WALRUS_ID, SEAL_ID]);
    project
        .run("scan log.jsonl --rules old.atrx")
        .says(COMPILED_AGAIN);
    project.run("test old.atrx").exits(0).says("7 cases passed");

    project.run("compile old.atrx --output old.atrx").exits(0);
    assert!(
        !project
            .run("scan log.jsonl --rules old.atrx")
            .exits(0)
            .stderr
            .contains(COMPILED_AGAIN)
    );
}

#[test]
fn a_cut_or_altered_file_is_refused() {
    let mut project = compiled();
    let whole = bytes(&project, "pack.atrx");
    let changed = |at: usize, byte: u8| [&whole[..at], &[byte], &whole[at + 1..]].concat();
    let flipped = |at: usize| changed(at, !whole[at]);
    for (damaged, cause) in [
        (whole[..4].to_vec(), "no rule could be read"),
        (whole[..12].to_vec(), "is cut short"),
        (whole[..whole.len() - 1].to_vec(), "is cut short"),
        ([&whole[..], b"\n"].concat(), "has been altered"),
        (flipped(0), "no rule could be read"),
        (flipped(40), "has been altered"),
        (flipped(whole.len() / 2), "has been altered"),
        (flipped(whole.len() - 1), "has been altered"),
        (changed(10, 9), "of version 1, not 9"),
        (changed(17, 0xFF), "over the limit of 1024 MiB"),
    ] {
        project = project.with("bad.atrx", damaged);
        project
            .run("scan log.jsonl --rules bad.atrx")
            .exits(2)
            .says("bad.atrx")
            .says(cause);
    }
}

#[test]
fn nothing_is_written_with_a_rule_missing_or_over_another_file() {
    let project = pack_with("id: [");
    project
        .run("compile rules --output pack.atrx")
        .exits(2)
        .says("some rules could not be read");
    assert!(!project.path().join("pack.atrx").exists());

    project
        .run("compile builtin --output rules/seal.yaml")
        .exits(2)
        .says("is not a compiled pack");
    assert_eq!(bytes(&project, "rules/seal.yaml"), SEAL.as_bytes());
}
