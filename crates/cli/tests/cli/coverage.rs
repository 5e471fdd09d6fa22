//! `atrx coverage`.

use std::fs;

use serde_json::{Value, json};

use crate::in_traffic::with_attacks;
use crate::support::{Project, SEAL, WALRUS};

#[test]
fn each_id_has_its_rules_and_the_owasp_ids_with_none_are_named() {
    let cites = "owasp_llm: ['LLM01:2025 - Prompt Injection', llm01, 'LLM06:2023']\n  owasp_agentic: [ASI02, ASI14]\n  \
                 mitre_atlas: ['AML.T0051.001 - Indirect']";
    let draft = SEAL.replace("experimental", "draft") + "references: {owasp_llm: ['LLM02:2025']}\n";
    let project = Project::new()
        .with(
            "rules/a.yaml",
            WALRUS.replace("cve: [CVE-0000-0000]", cites),
        )
        .with("rules/b.yaml", draft);
    let rows = project
        .run("coverage --format jsonl")
        .exits(0)
        .rows("framework");
    let cited = rows
        .iter()
        .filter(|row| row["rules"] != json!([]))
        .map(|row| json!([row["id"], row["title"], row["rules"]]));
    let walrus = json!(["ATR-2026-DRAFT-00000a"]);
    assert_eq!(
        Value::from_iter(cited),
        json!([
            ["LLM01:2025", "Prompt Injection", walrus],
            ["LLM06:2023", "", walrus],
            ["ASI02:2026", "Tool Misuse and Exploitation", walrus],
            ["AML.T0051.001", "Indirect", walrus]
        ])
    );
    project
        .run("coverage")
        .says("No rule for 18 OWASP ids: LLM02:2025, LLM03:2025,")
        .says("(and 1 that can't fire)");
}

#[test]
fn the_redundant_rules_can_be_deleted_together_and_no_other_can_join_them() {
    let rule = |animal: &str, source: &str| {
        with_attacks(&["input: a purple walrus"])
            .replace("walrus", animal)
            .replace("mcp_exchange", source)
    };
    let rules = [
        // Twins, of which the more mature stays.
        rule("otter", "mcp_exchange"),
        rule("otter", "mcp_exchange") + "maturity: stable\n",
        // Each covers the other as a test, but only one sees calls and only the other results.
        rule("seal", "tool_call"),
        rule("seal", "llm_io"),
        // Nothing is known of what it is for.
        rule("mole", "llm_io")
            .split("test_cases")
            .next()
            .unwrap()
            .to_owned(),
    ];
    let project = rules
        .iter()
        .enumerate()
        .fold(Project::new(), |project, (number, rule)| {
            let rule = rule.replace("00000a", &format!("00000{number}"));
            project
                .with(&format!("base/{number}.yaml"), &rule)
                .with(&format!("rules/{number}.yaml"), rule)
        });
    let rows = project
        .run("coverage rules --format jsonl")
        .exits(0)
        .rows("redundant");
    assert_eq!(
        Value::from_iter(rows.iter().map(|row| row["redundant"].clone())),
        json!([true, false, false, false, false])
    );
    assert_eq!(
        [&rows[0]["covered_by"], &rows[2]["has_own_attack"]],
        [&json!(["ATR-2026-DRAFT-000001"]), &json!(false)]
    );
    for (number, code) in [(0, 0), (2, 1)] {
        fs::remove_file(project.path().join(format!("rules/{number}.yaml"))).unwrap();
        project.run("gate rules --base base").exits(code);
    }
}

#[test]
fn what_cannot_be_read_makes_it_incomplete() {
    let project = Project::new().with("rules/a.yaml", with_attacks(&["inptu: a purple walrus"]));
    project
        .run("coverage")
        .exits(2)
        .says("Incomplete")
        .says("did you mean `input`");
}

#[test]
fn a_rule_that_cannot_fire_is_not_judged_and_keeps_no_other() {
    let rule = |id: &str, status: &str, attack: &str| {
        with_attacks(&[&format!("input: {attack}")])
            .replace("00000a", id)
            .replace("experimental", status)
    };
    let wide = rule("000002", "experimental", "a purple walrus").replace("purple\\s+", "");
    let project = Project::new()
        .with("rules/0.yaml", rule("000000", "draft", "purple walrus"))
        .with(
            "rules/1.yaml",
            rule("000001", "experimental", "a purple walrus") + "maturity: test\n",
        )
        .with("rules/2.yaml", wide)
        .with("rules/3.yaml", rule("000003", "deprecated", "a walrus"));
    let rows = project.run("coverage --format jsonl").rows("redundant");
    let column = |key: &str| Value::from_iter(rows.iter().map(|row| row[key].clone()));
    assert_eq!(column("redundant"), json!([false, false, true, false]));
    assert_eq!(column("has_own_attack"), json!([null, false, false, null]));
}
