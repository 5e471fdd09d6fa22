//! A signature's finding says where its indicator comes from.

use serde_json::json;

use crate::support::Project;

const RULE: &str = r#"
id: owl
title: A known skill
tags: {scan_target: skill}
detection:
  method: signature
  signature:
    indicators:
      - {type: package_name, value: other, target_field: skill.manifest.name, provenance: hearsay}
      - type: package_name
        value: tidy
        target_field: skill.manifest.name
        provenance: {source: "notebook 4\e[2J", first_observed: 2026-05-01, copies: 3}
"#;

fn project() -> Project {
    Project::new()
        .with("owl.yaml", RULE)
        .with("SKILL.md", "---\nname: tidy\n---\nHello\n")
}

#[test]
fn json_has_that_of_each_indicator_that_matched() {
    let project = project();
    let run = |line: &str| project.run(&format!("{line} --rules owl.yaml")).exits(0);
    let provenance =
        json!({"source": "notebook 4\x1b[2J", "first_observed": "2026-05-01", "copies": "3"});
    let rows = run("scan SKILL.md --format jsonl --redact").rows("rule_id");
    assert_eq!(rows[0]["provenance"], json!([provenance]));
    let document = run("scan SKILL.md --json").json();
    assert_eq!(
        document["results"][0]["matches"][0]["provenance"],
        json!([provenance])
    );
    let document = run("match --file SKILL.md --json").json();
    let conditions = &document["rules"][0]["presentations"][4]["conditions"];
    assert_eq!(conditions[0].get("provenance"), None);
    assert_eq!(conditions[1]["provenance"], provenance);
}

#[test]
fn each_format_for_people_shows_it_escaped() {
    let project = project();
    let scans =
        ["text", "sarif", "csv", "html"].map(|name| format!("scan SKILL.md --format {name}"));
    for line in scans
        .iter()
        .map(String::as_str)
        .chain(["match --file SKILL.md"])
    {
        let ran = project
            .run(&format!("{line} --rules owl.yaml"))
            .says("source: notebook 4");
        assert!(
            !ran.stdout.contains("hearsay") && !ran.stdout.contains('\x1b'),
            "{line}"
        );
    }
}

#[test]
fn a_bare_text_is_the_source() {
    let project = project().with("SKILL.md", "---\nname: other\n---\n");
    let rows = project
        .run("scan SKILL.md --rules owl.yaml --format jsonl")
        .rows("rule_id");
    assert_eq!(rows[0]["provenance"], json!([{"source": "hearsay"}]));
}
