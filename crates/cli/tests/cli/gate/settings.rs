//! `[gate]` in `atrx.toml`: waivers, and notes that are raised to regressions.

use super::{GATE, change, finds, narrowed, walrus};

#[test]
fn a_waiver_covers_what_it_names_and_is_noted_when_unused() {
    let lost = finds(&change(walrus(), narrowed()), "", 1, &["lost-attack"]).rows("kind");
    let waived = |key: &str| {
        change(walrus(), narrowed()).with(
            "atrx.toml",
            format!("[[gate.waivers]]\n{key}\nreason = 'too noisy'"),
        )
    };
    finds(
        &waived(&format!("attack = {}", lost[0]["attack"])),
        "",
        0,
        &["waived-loss"],
    )
    .says("too noisy");
    finds(
        &waived("rule = 'ATR-2026-DRAFT-00000a'"),
        "",
        0,
        &["waived-loss"],
    );
    finds(
        &waived("rule = 'ATR-2026-DRAFT-00000b'"),
        "",
        1,
        &["lost-attack", "unused-waiver"],
    );
    waived("")
        .run(GATE)
        .exits(2)
        .says("atrx.toml:1:1: a waiver needs an `attack`, a `rule` or a `file`");
    for reason in ["", "reason = ' '"] {
        let project = waived("").with(
            "atrx.toml",
            format!("[[gate.waivers]]\nrule = 'a'\n{reason}"),
        );
        project.run(GATE).exits(2).says("needs a `reason`");
    }
}

const WALRUS: &str = "rule = 'ATR-2026-DRAFT-00000a'";

fn waiver(keys: &str) -> String {
    format!("[[gate.waivers]]\n{keys}\nreason = 'It is meant.'\n")
}

#[test]
fn a_waiver_with_no_kind_is_only_for_lost_attacks() {
    let noisy = || change(walrus(), walrus().replace("|violet", "|violet|brown"));
    let project = noisy().with("atrx.toml", waiver(WALRUS));
    finds(&project, "", 1, &["failing-case", "unused-waiver"]);
    let project = noisy().with(
        "atrx.toml",
        waiver(&format!("kind = 'failing-case'\n{WALRUS}")),
    );
    finds(&project, "", 0, &["waived"]).says("waived: It is meant.");
}

#[test]
fn the_waivers_that_the_markdown_offers_make_the_gate_pass() {
    let blocking = walrus().replace("[alert]", "[block_tool]");
    let after = narrowed()
        .replace(") walrus'", ") walrus|brown'")
        .replace("author: ATR\n", "");
    let project = change(blocking, after).with("rules/c.yaml", "[");
    let ran = project.run(&format!("{GATE} --format markdown")).exits(1);
    let (_, offered) = ran.stdout.split_once("```toml").unwrap();
    let settings = offered
        .replace("```", "")
        .replace("reason = \"\"", "reason = 'It is meant.'");
    assert_eq!(
        settings.matches("[[gate.waivers]]").count(),
        6,
        "{settings}"
    );
    project
        .with("atrx.toml", settings)
        .run(GATE)
        .exits(0)
        .says("0 regressions, 6 notes");
}

#[test]
fn a_note_can_be_raised_and_then_waived() {
    let lowered = || {
        change(
            walrus(),
            walrus().replace("severity: high", "severity: low"),
        )
    };
    let deny = "[gate]\ndeny = ['lowered']\n";
    finds(&lowered().with("atrx.toml", deny), "", 1, &["lowered"]).says(r#""level":"error""#);
    let waived = deny.to_owned() + &waiver(&format!("kind = 'lowered'\n{WALRUS}"));
    finds(&lowered().with("atrx.toml", waived), "", 0, &["waived"]);
    lowered()
        .with("atrx.toml", "[gate]\ndeny = ['lowerd']")
        .run(GATE)
        .exits(2)
        .says("atrx.toml:2:9: the gate has no kind `lowerd`; did you mean `lowered`");
}
