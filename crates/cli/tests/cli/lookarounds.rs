//! A match of lookarounds alone is empty, and what they read is shown in its place.

use crate::support::{Project, WALRUS, result};

/// The look-alike letter and the ligature make the normalised text differ in length.
const TEXT: &str = "ﬁrst\nof all,\nthe wаlrus is purple today";

fn project() -> Project {
    let rule = WALRUS
        .replace(r"purple\s+walrus", r"(?=[\s\S]*purple)(?=[\s\S]*walrus)")
        .replace("tags:", "tags:\n  scan_target: both")
        .replace("a brown otter", "no walrus is purple here");
    Project::new()
        .with("walrus.yaml", rule)
        .with("SKILL.md", TEXT)
        .with("a.jsonl", result(("s", "2026-01-01T00:00:00Z"), 1, TEXT))
}

#[test]
fn a_scan_shows_it_and_keeps_the_fingerprint_of_the_empty_match() {
    let project = project();
    for (file, line, fingerprint) in [
        ("a.jsonl", 1, "1fb1d691e86d00b1f77f7cf89ebea240"),
        ("SKILL.md", 3, "5096459f389b4025b2a62901fcd71315"),
    ] {
        let ran = project.run(&format!("scan {file} --rules walrus.yaml --format jsonl"));
        let row = &ran.rows("rule_id")[0];
        assert_eq!(row["excerpt"]["matched"], "wаlrus is purple");
        assert_eq!(row["line"], line);
        assert_eq!(row["fingerprint"], fingerprint);
    }
}

#[test]
fn test_and_match_show_it() {
    let project = project();
    project
        .run("test walrus.yaml")
        .exits(1)
        .says("matched \"walrus is purple\"");
    project
        .run("match --log a.jsonl:1 --rules walrus.yaml")
        .says("the «wаlrus is purple» today");
}
