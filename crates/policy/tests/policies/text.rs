//! The policies that search text: the tripwire, keywords and credentials.

use serde_json::json;

use crate::{check, expect};

const TRIPWIRE: &str = "dangerous_shell_patterns";
const ALLOW_LS: &str = "shell_allow_list, allow: [ls]";

#[test]
fn the_tripwire_names_what_it_saw() {
    expect(
        TRIPWIRE,
        "metacharacter",
        &["a; b", "a $(b)", "a\nb", "a > b"],
    );
    expect(
        TRIPWIRE,
        "interpreter",
        &["python3.12 a.py", "/bin/sh -c a"],
    );
    expect(
        TRIPWIRE,
        "destructive_command",
        &[json!("mkfs.ext4 a"), json!(["rm", "-rf", 1])],
    );
    expect(
        TRIPWIRE,
        "network_utility",
        &[json!("'CURL' a"), json!({"wget a": 1})],
    );
    expect(TRIPWIRE, "", &["ls -la", "format notes.sh", "echo curly"]);
}

#[test]
fn the_tripwire_is_no_boundary_and_the_allow_list_is() {
    let commands = ["frobnicate notes.txt", "c''url example.org"];
    expect(TRIPWIRE, "", &commands);
    expect(ALLOW_LS, "not_allowlisted", &commands);
}

#[test]
fn keywords_are_found_however_they_are_joined() {
    expect(
        "sensitive_data",
        "sensitive_keyword",
        &[
            "PASSWORD",
            "dbpassword",
            "X-API-Key",
            "myApiKey",
            "user_ssn",
        ],
    );
    expect(
        "sensitive_data",
        "sensitive_keyword",
        &[json!({"form": {"Password": null}})],
    );
    expect(
        "sensitive_data",
        "",
        &["className", "compass word", "max_tokens", "İß"],
    );
    let own = "sensitive_data, keywords: [Projekt Ölberg]";
    expect(own, "sensitive_keyword", &["projekt_ölberg"]);
    expect(own, "", &["password"]);
}

/// Made-up secrets. They are built in pieces, so that no scanner takes them for real.
fn secrets() -> Vec<String> {
    let body = "Zq7".repeat(14);
    let prefixes = [
        ("gh", "p_"),
        ("gl", "pat-"),
        ("xo", "xb-"),
        ("sk", "_live_"),
        ("AI", "za"),
        ("sk", "-"),
        ("Bea", "rer "),
        ("h", "f_"),
    ];
    let mut secrets: Vec<_> = prefixes
        .iter()
        .map(|(a, b)| format!("{a}{b}{body}"))
        .collect();
    secrets.push(["AK", "IA", &"ZQ7A".repeat(4)].concat());
    secrets.push(["ey", "J", &body, ".ey", "J", &body, ".", &body].concat());
    secrets.push(["-----BEGIN ", "EC PRIVATE", " KEY-----\n", &body].concat());
    secrets.push(["postgres://app", ":", &body, "@example.org"].concat());
    secrets.push(["aws_secret", "_access_key = ", &body].concat());
    secrets
}

#[test]
fn credentials_are_told_from_ordinary_text() {
    expect("credentials", "credential", &secrets());
    expect(
        "credentials",
        "",
        &[
            "task-management-system-for-2024-Q1",
            "sk-learn-is-a-library-for-models",
            "Bearer YOUR_ACCESS_TOKEN_HERE",
            "-----BEGIN PUBLIC KEY-----",
            "https://example.com:80/a@b",
            "postgres://app:${PASS}@db",
            "npm_config_cache",
        ],
    );
}

#[test]
fn a_label_gives_a_credential_away_and_a_placeholder_passes() {
    let refused = [
        json!("curl -u kim:plum-4417 example.com"),
        json!(["mysql", "--password", "plum-4417"]),
        json!({"password": "plum-4417"}),
        json!([{"name": "X-Api-Key", "value": "fig-9921-meadow"}]),
    ];
    expect("credentials", "credential", &refused);
    let passed = [
        json!("postgresql://user:pass@localhost:5432/shop"),
        json!("postgres://app:CHANGE_ME@db.example.com"),
        json!("API_KEY=your-api-key-here\npassword = read_password()"),
        json!({"password": "${PASSWORD}", "page_token": "fig-9921-meadow"}),
    ];
    expect("credentials", "", &passed);
    assert!(
        !format!("{:?}", check(ALLOW_LS, json!({"password": "sunshine"}))).contains("sunshine")
    );
}

#[test]
fn no_policy_repeats_a_secret() {
    for policy in [
        TRIPWIRE,
        ALLOW_LS,
        "credentials",
        "sensitive_data",
        "url_allow_list, domains: [example.com]",
    ] {
        for secret in secrets() {
            let url = format!("https://{secret}.example.org");
            let found = check(
                policy,
                json!({&secret: ["rm", "password", url], "a": secret, "b": url, "c": [secret]}),
            );
            assert!(!found.is_empty());
            assert!(
                !format!("{found:?}").to_lowercase().contains("zq7"),
                "{found:?}"
            );
        }
    }
}
