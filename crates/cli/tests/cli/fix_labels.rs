//! `atrx test --fix-labels`.

use std::fs;

use crate::support::{Project, WALRUS, pack_with};
use crate::triage::utf16;

fn with_evasions(cases: &str) -> String {
    format!(
        "{}evasion_tests:\n{cases}",
        WALRUS.split("evasion_tests:").next().unwrap()
    )
}

fn saved(project: &Project) -> Vec<u8> {
    fs::read(project.path().join("rules/walrus.yaml")).unwrap()
}

#[test]
fn only_the_wrong_labels_change_however_the_file_was_saved() {
    let [before, after] = [["not_triggered", "no_trigger", "triggered"], ["triggered", "trigger", "not_triggered"]].map(|[a, b, c]| {
        with_evasions(&format!(
            "  - input: é purple  walrus  # not_triggered\n    expected: {a}  # triggered\n  \
             - {{expected: '{b}', input: PURPLE WALRUS}}\n  - {{input: an otter, expected: not_triggered}}\n  \
             - input: a mauve walrus\n    expected: >-\n      {c}\n"
        ))
    });
    let savings: [fn(&str) -> Vec<u8>; 3] = [
        |text| text.into(),
        |text| format!("\u{feff}{}", text.replace('\n', "\r\n")).into(),
        utf16,
    ];
    for save in savings {
        let project = pack_with(save(&before));
        let ran = project
            .run("test --fix-labels --json")
            .exits(0)
            .says("Corrected 3 labels: 2 to caught, 1 to missed");
        let ran =
            ran.says("now labelled MISSED: rules/walrus.yaml:36: evasion test 4: a mauve walrus");
        assert_eq!(
            (saved(&project), &ran.json()["failed"]),
            (save(&after), &0.into())
        );
        project
            .run("test --fix-labels")
            .exits(0)
            .says("Corrected 0 labels");
    }
}

#[test]
fn a_label_that_other_cases_share_is_left_alone() {
    for cases in [
        "  - {input: a purple walrus, expected: &gap not_triggered}\n  - {input: an otter, expected: *gap}\n",
        "  - {input: an otter, expected: &gap not_triggered}\n  - {input: a purple walrus, expected: *gap}\n",
        "  - &gap {input: an otter, expected: not_triggered}\n  - {<<: *gap, input: a purple walrus}\n",
    ] {
        let project = pack_with(with_evasions(cases));
        project
            .run("test --fix-labels")
            .exits(2)
            .says("correct it by hand");
        assert_eq!(saved(&project), with_evasions(cases).into_bytes());
    }
}

#[test]
fn a_true_positive_is_never_relabelled() {
    let rule = WALRUS.replace(r"purple\s+walrus", "narwhal");
    let project = pack_with(&rule);
    project
        .run("test --fix-labels")
        .exits(1)
        .says("Corrected 0 labels");
    assert_eq!(saved(&project), rule.into_bytes());
}
