//! No other byte of the rule's file changes.

use std::fs;

use atrx_source::yaml;
use serde_json::Value;

use super::{AT, add, added, project, rule_text};
use crate::support::{WALRUS, result};

const CASE: &str = "{input: seal, expected: not_triggered}";

/// Adds a true negative to `old`, and returns the new text.
fn extended(old: &str) -> String {
    let project = project(old, result(AT, 1, "purple walrus"));
    add(&project, "tn", "1").exits(0);
    assert_eq!(added(&project, "true_negatives").len(), 1, "{old}");
    rule_text(&project)
}

/// What `new` has more than `old`, which must be all in one place.
fn insertion<'n>(old: &str, new: &'n str) -> &'n str {
    let start = old
        .bytes()
        .zip(new.bytes())
        .take_while(|(a, b)| a == b)
        .count();
    new[start..].strip_suffix(&old[start..]).expect(new)
}

#[test]
fn a_case_goes_at_the_end_of_its_list_in_the_lists_own_indentation() {
    let before = format!("traffic_cases:\n    true_negatives:\n    - {CASE} # One.\n");
    let after = format!("\n    # Attacks.\n    true_positives: []\n{WALRUS}");
    let case = r#"    - description: "From t.jsonl:1"
      expected: not_triggered
      messages:
        - {"jsonrpc":"2.0","id":1,"result":{"content":[{"type":"text","text":"purple walrus"}]}}
"#;
    assert_eq!(
        extended(&format!("{before}{after}")),
        before + case + &after
    );
}

#[test]
fn any_layout_only_gains_the_case() {
    for ending in [
        String::new(),
        "# The end.\n".into(),
        "...\n# After the end.\n".into(),
        "notes: |+\n  kept\n  # too\n\n".into(),
        "notes: |\n  no final newline".into(),
        "traffic_cases:\n".into(),
        "traffic_cases: {}\n".into(),
        "traffic_cases:\n  true_positives: []\nnotes: a\n".into(),
        "traffic_cases:\n  true_negatives: # None yet.\n  true_positives:\n".into(),
        "traffic_cases:\n  true_negatives: []\n".into(),
        "traffic_cases: {true_negatives: }\n".into(),
        format!("traffic_cases: {{true_negatives: [{CASE}, ]}}\n"),
        format!("traffic_cases:\n  true_negatives: [\n    {CASE} # One.\n    ]\n"),
        format!("a: &a {CASE}\ntraffic_cases:\n  true_negatives:\n    - *a\n"),
        format!("a: &a {CASE}\ntraffic_cases:\n  true_negatives: &unused [*a]\n"),
        format!("traffic_cases:\n  true_negatives: &unused\n    - {CASE}"),
    ] {
        for newline in ["\n", "\r\n"] {
            let old = format!("---\n{WALRUS}{ending}").replace('\n', newline);
            let new = extended(&old);
            insertion(&old, &new);
            assert_eq!(
                new.matches('\n').count(),
                new.matches(newline).count(),
                "{new}"
            );
            assert_eq!(new.ends_with('\n'), old.ends_with('\n'), "{new}");
        }
    }
}

#[test]
fn a_null_gives_way_to_the_list() {
    let new = extended(&format!(
        "{WALRUS}traffic_cases:\n  true_negatives: ~ # None.\n"
    ));
    assert!(
        new.contains("  true_negatives: # None.\n    - description"),
        "{new}"
    );
}

#[test]
fn json_stays_json() {
    let rule = yaml::parse(WALRUS).unwrap().to_json();
    for old in [format!("{rule}"), format!("{rule:#}\n")] {
        let once = extended(&old);
        insertion(&old, &once);
        let project = project(&once, result(AT, 1, "otter"));
        add(&project, "tn", "1").exits(0);
        let twice: Value = serde_json::from_str(&rule_text(&project)).unwrap();
        assert_eq!(
            twice["traffic_cases"]["true_negatives"][1]["expected"],
            "not_triggered"
        );
    }
}

#[test]
fn a_list_that_an_anchor_shares_is_refused() {
    for ending in [
        format!("traffic_cases:\n  true_negatives: &all [{CASE}]\n  evasion_tests: *all\n"),
        format!("a: &all\n  - {CASE}\ntraffic_cases:\n  true_negatives: *all\n"),
        format!("a: &all {{true_negatives: [{CASE}]}}\ntraffic_cases:\n  <<: *all\n"),
    ] {
        let old = format!("{WALRUS}{ending}");
        let project = project(&old, result(AT, 1, "otter"));
        add(&project, "tn", "1")
            .exits(2)
            .says("r.yaml:")
            .says("anchor");
        assert_eq!(rule_text(&project), old);
    }
}

#[test]
fn the_encoding_and_its_mark_stay() {
    let encodings: [fn(&str) -> Vec<u8>; 2] = [
        |text| text.into(),
        |text| text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
    ];
    for encode in encodings {
        let project = project(
            encode(&format!("\u{feff}{WALRUS}")),
            result(AT, 1, "purple walrus"),
        );
        add(&project, "tn", "1").exits(0);
        let expected = encode(&format!("\u{feff}{}", extended(WALRUS)));
        assert_eq!(fs::read(project.path().join("r.yaml")).unwrap(), expected);
    }
}

#[cfg(unix)]
#[test]
fn a_link_stays_a_link_and_a_file_keeps_its_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let project = project(WALRUS, result(AT, 1, "otter"));
    let [link, file] = ["link.yaml", "r.yaml"].map(|name| project.path().join(name));
    fs::set_permissions(&file, fs::Permissions::from_mode(0o640)).unwrap();
    symlink("r.yaml", &link).unwrap();
    project
        .run("add-case link.yaml --log t.jsonl:1 --kind tn")
        .exits(0);
    assert!(link.is_symlink() && rule_text(&project).contains("traffic_cases"));
    assert_eq!(
        fs::metadata(&file).unwrap().permissions().mode() & 0o777,
        0o640
    );
}
