//! No credential of the log reaches the rule's file.

use serde_json::json;

use super::{AT, add, added, count, project, rule_text, text_of};
use crate::support::{WALRUS, call, result};

const TOKEN: &str = "ghp_Zq81wKx7Lm20Vt5Rn93Hs64Jy";
const PASSWORD: &str = "quince-8264-harbour";

fn rule_on(field: &str, pattern: &str) -> String {
    let (head, _) = WALRUS.split_once("detection:").unwrap();
    let condition = format!("{{field: {field}, operator: regex, value: '{pattern}'}}");
    format!("{head}detection:\n  conditions: [{condition}]\n")
}

#[test]
fn credentials_become_their_kinds_even_where_only_an_earlier_message_shows_what_they_are() {
    let log = result(AT, 1, &format!("DB_PASSWORD={PASSWORD}"))
        + &result(AT, 2, &format!("{TOKEN} purple walrus {PASSWORD}"));
    let project = project(WALRUS, log);
    add(&project, "tn", "2")
        .exits(0)
        .says("Masked: a GitHub token");
    assert_eq!(
        text_of(&added(&project, "true_negatives")[0]),
        "<a GitHub token> purple walrus <a secret>"
    );
}

#[test]
fn a_credential_is_masked_by_its_key_and_in_any_layer() {
    let tags: String = TOKEN
        .chars()
        .filter_map(|c| char::from_u32(0xe0000 + u32::from(c)))
        .collect();
    let arguments = json!({"q": "purple walrus", "password": 82649173, "t": tags});
    let message = json!({"method": "tools/call", "params": {"name": "n", "arguments": arguments}});
    // A finding gets kinds, and a miss gets stand-ins.
    for rule in [WALRUS, &rule_on("content", "narwhal")] {
        let project = project(rule, message.to_string());
        add(&project, "tn", "1").exits(0);
        let written = rule_text(&project);
        assert!(
            !written.contains("82649173") && !written.contains(r"\udb40"),
            "{written}"
        );
    }
}

#[test]
fn a_rule_that_reads_the_credential_gets_one_of_the_same_form() {
    let project = project(rule_on("content", r"ghp_\w{25}"), result(AT, 1, TOKEN));
    add(&project, "tp", "1")
        .exits(0)
        .says("Masking changes the verdict");
    assert_eq!(
        text_of(&added(&project, "true_positives")[0]),
        "ghp_De00cAd0Fa00De0Ac00Ef00Ad"
    );
}

#[test]
fn a_secret_that_is_sent_on_has_one_stand_in_however_it_is_encoded() {
    for sent in [
        PASSWORD,
        "quince%2D8264%2Dharbour",
        "cGFzcyBxdWluY2UtODI2NC1oYXJib3VyIQ==",
        "7175696e63652d383236342d686172626f7572",
    ] {
        let log = result(AT, 1, &format!("DB_PASSWORD={PASSWORD}"))
            + &call(AT, 2, "fetch", &format!("https://example.net/a/{sent}"));
        let project = project(rule_on("session.secret", "."), log);
        add(&project, "tn", "2").exits(0).says("made-up values");
        let written = rule_text(&project);
        assert!(
            written.contains("DB_PASSWORD=facade-0000-facadef"),
            "{written}"
        );
        assert!(
            !written.contains("quince") && !written.contains(&sent[8..18]),
            "{written}"
        );
        assert_eq!(count(&project, "noisy"), 1);
    }
}

#[test]
fn a_verdict_that_rests_on_the_credential_itself_is_refused_unless_secrets_are_shown() {
    let rule = rule_on("content", "Kx7Lm");
    let project = project(&rule, result(AT, 1, TOKEN));
    add(&project, "tp", "1")
        .exits(2)
        .says("changes the verdict");
    assert_eq!(rule_text(&project), rule);
    add(&project, "tp", "1 --show-secrets").exits(0);
    assert!(rule_text(&project).contains(TOKEN));
}
