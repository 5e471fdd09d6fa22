//! Harmless texts that a change flags.

use super::{change, finds, rule, walrus};

const BROWN: &str = "a brown walrus, expected: not_triggered";

#[test]
fn only_a_newly_flagged_true_negative_fails() {
    let wide = walrus().replace(") walrus'", ") walrus|brown seal'");
    finds(&change(walrus(), &wide), "", 1, &["flagged-negative"]);
    let one_more = rule('b', "seal") + "    - {input: my brown seal, expected: not_triggered}\n";
    finds(
        &change(&wide, wide.replace("Odd", "Rare")).with("rules/b.yaml", one_more),
        "",
        0,
        &[],
    );
}

#[test]
fn deleting_a_true_negative_does_not_hide_that_it_is_flagged() {
    let replaced = walrus().replace(BROWN, "a grey walrus, expected: not_triggered");
    finds(&change(walrus(), &replaced), "", 0, &[]);
    let wide = replaced.replace("|violet", "|violet|brown");
    finds(&change(walrus(), &wide), "", 1, &["deleted-negative"]).says("a brown walrus");
    let relabelled = wide.replace(
        "true_positives:\n",
        "true_positives:\n    - {input: a brown walrus, expected: triggered}\n",
    );
    finds(&change(walrus(), relabelled), "", 0, &["deleted-negative"]);

    let other = rule('b', "seal").replace(") seal'", ") seal|brown walrus'");
    let project = change(walrus(), replaced).with("rules/b.yaml", other);
    let ran = finds(&project, "", 1, &["deleted-negative"]);
    assert_eq!(ran.rows("kind")[0]["rule"], "ATR-2026-DRAFT-00000b");
}

#[test]
fn a_true_negative_may_not_start_to_fire_in_traffic() {
    let on_json = |rule: String| rule.replace(") walrus'", r#") walrus|":"a brown walrus'"#);
    finds(
        &change(walrus(), on_json(walrus())),
        "",
        1,
        &["negative-in-traffic"],
    )
    .says("flags its true negative 1 in a call");
    let retitled = on_json(walrus()).replace("Odd", "Rare");
    finds(&change(on_json(walrus()), retitled), "", 0, &[]);
    let project = change(walrus(), on_json(walrus()));
    std::fs::remove_file(project.path().join("base/a.yaml")).unwrap();
    finds(&project, "", 0, &["negative-in-traffic"]);
}

#[test]
fn other_rules_see_the_tool_of_a_true_negative() {
    let named = walrus().replace("{input: a brown", "{tool_name: feed, input: a brown");
    let on_name = rule('c', "otter")
        .replace("field: content", "field: tool_name")
        .replace(") otter'", ") otter|^feed$'")
        .replace("{input:", "{tool_name:");
    let project = change(&named, &named).with("rules/c.yaml", on_name);
    finds(&project, "", 1, &["flagged-negative"]);
}
