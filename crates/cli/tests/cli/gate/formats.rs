//! The gate's formats.

use std::fs;

use super::{GATE, change, narrowed, walrus};

#[test]
fn every_format_has_the_regression_and_says_what_was_not_run() {
    let project = change(walrus(), narrowed());
    let run = |format| {
        project
            .run(&format!("{GATE} --format {format}"))
            .exits(1)
            .says("a violet walrus")
    };
    run("text")
        .says("error[lost-attack]")
        .says("were not run")
        .says("The gate failed: 1 regression");
    run("github")
        .says("::error file=rules/a.yaml,line=2,")
        .says("were not run");
    run("junit")
        .says(r#"skipped="4""#)
        .says(r#"type="lost-attack""#);
    run("markdown")
        .says("### Regression: Attacks that are no longer caught (1)")
        .says("were not run");
    assert_eq!(
        run("json").json()["summary"]["not_run"][1],
        "unearned-action"
    );
    assert_eq!(
        run("sarif").says("were not run").json()["runs"][0]["results"][0]["ruleId"],
        "lost-attack"
    );
}

#[test]
fn the_markdown_gives_its_help_once() {
    let retired = walrus().replace("status: experimental", "status: deprecated");
    let page = change(walrus(), retired)
        .run(&format!("{GATE} --format markdown"))
        .stdout;
    let counts = [
        "no longer catches",
        "Catch the attack again",
        "[[gate.waivers]]",
        "rules/a.yaml",
    ];
    assert_eq!(
        counts.map(|text| page.matches(text).count()),
        [2, 1, 1, 1],
        "{page}"
    );
}

#[test]
fn the_summary_is_appended_and_no_input_is_overwritten() {
    let project = change(walrus(), narrowed()).with("page.md", "Earlier");
    project
        .run(&format!(
            "{GATE} --format json --output out.json --summary page.md"
        ))
        .exits(1);
    let read = |name| fs::read_to_string(project.path().join(name)).unwrap();
    assert!(read("page.md").starts_with("Earlier\n\n## The gate failed"));
    assert!(read("out.json").contains("lost-attack"));
    project
        .run(&format!("{GATE} --summary rules/a.yaml"))
        .exits(2);
    project
        .run(&format!("{GATE} --output base/a.yaml"))
        .exits(2);
    assert_eq!(
        (read("base/a.yaml"), read("rules/a.yaml")),
        (walrus(), narrowed())
    );
}

#[test]
fn hostile_text_stays_in_its_code_span() {
    let hostile = walrus().replace(
        "a violet walrus",
        r#""violet walrus `` <img src=x>\n# @all [a](b)""#,
    );
    let ran = change(hostile, narrowed())
        .run(&format!("{GATE} --format markdown"))
        .exits(1);
    let lines: Vec<_> = ran
        .stdout
        .lines()
        .filter(|line| line.contains("@all") || line.contains("<img"))
        .collect();
    let quoted = r#""violet walrus `` <img src=x>\n# @all [a](b)""#;
    assert_eq!(
        lines,
        [format!(
            "  - Line 2: no longer catches its true positive 2, and no other rule does: \
             ``` {quoted} ```"
        )]
    );
}
