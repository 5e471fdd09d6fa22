//! Loading a policy file, and the schema and manual that describe one.

use atrx_policy::{Call, Category, PolicySet, PolicySettings};
use serde_json::json;

fn read(path: &str) -> String {
    std::fs::read_to_string(format!("{}/../../{path}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

#[test]
fn errors_have_their_position() {
    for (text, start) in [
        ("", "p:1:1: the file has no policies"),
        ("policies: []", "p:1:11: `policies` must be"),
        ("version: 2\nnew: 1", "p:1:10: this format version"),
        (
            "policies:\n- type: nope",
            "p:2:9: unknown policy type `nope`",
        ),
        (
            "policies:\n- type: credentials\n  tool: [a]",
            "p:3:3: unknown key `tool`",
        ),
        (
            "policies:\n- type: credentials\npolicies: []",
            "p:3:1: this is not valid YAML: the key `policies` is given twice",
        ),
        (
            "policies:\n- type: url_allow_list\n  domains: [é.example, a/b]",
            "p:3:24: `a/b` can't be",
        ),
        (
            "policies:\n- type: shell_allow_list\n  allow: [ls, a; b]",
            "p:3:15: ",
        ),
        (
            "policies: [{type: credentials}]\n---\na: b",
            "p:3:1: this is not valid YAML: a second document",
        ),
        (
            "policies: [{type: shell_allow_list, allow: [!rm ls]}]",
            "p:1:49: this is not valid YAML: this file takes no",
        ),
        (
            "policies: [{<<: {type: credentials}}]",
            "p:1:12: the key `type` is missing",
        ),
        (
            "policies:\n- {type: shell_allow_list, allow: [ls], compound: yes}",
            "p:2:51: `compound` must be",
        ),
        (
            "policies:\n- {type: shell_allow_list, allow: [ls], refuse: [gti -o]}",
            "p:2:50: no entry of `allow`",
        ),
        (
            "policies:\n- {type: path_allow_list, roots: [/a], refuse: ['[a']}",
            "p:2:49: `[a` can't be",
        ),
        ("policies: 'a", "p:1:11: this is not valid YAML"),
    ] {
        for text in [
            text.to_owned(),
            format!("\u{feff}{}", text.replace('\n', "\r\n")),
        ] {
            let error = PolicySet::from_yaml("p", &text).unwrap_err().to_string();
            assert!(error.starts_with(start), "{error}");
        }
    }
}

#[test]
fn a_bad_entry_is_located() {
    for entry in ["", "git *", "A=b ls", "ls; ls", "if"] {
        let text = format!("policies:\n- type: shell_allow_list\n  allow:\n  - ls\n  - '{entry}'");
        let error = PolicySet::from_yaml("p", &text).unwrap_err();
        assert_eq!(error.line, 5, "{entry}");
    }
}

#[test]
fn a_program_gives_the_same_settings_as_a_file() {
    let settings = |name, values| PolicySettings::deserialize_as(name, values).unwrap();
    let values = json!({"allow": ["ls"], "compound": true, "tools": ["run"]});
    let policy = settings("shell_allow_list", values)
        .unwrap()
        .build()
        .unwrap();
    let passes = |tool, line| policy.check(&Call::new(tool, &json!(line))).is_empty();
    assert!(passes("run", "ls | ls"));
    assert!(!passes("run", "ls | id"));
    assert!(passes("other", "id"));

    let no_tools = settings("tool_allow_list", json!({})).unwrap();
    let error = no_tools.build().err().unwrap().to_string();
    assert!(error.starts_with("allow: `allow` is empty; "), "{error}");
    assert!(settings("nope", json!({})).is_none());
}

#[test]
fn a_word_that_yaml_would_type_stays_as_written() {
    let policies = PolicySet::from_yaml(
        "p",
        "policies: [{type: shell_allow_list, allow: [true, 0x10]}]",
    )
    .unwrap();
    let passes = |command| {
        policies
            .check(&Call::new("run", &json!({"command": command})))
            .is_empty()
    };
    assert_eq!(["true", "0x10", "16"].map(passes), [true, true, false]);
}

#[test]
fn aliases_may_expand_to_the_limit_and_no_further() {
    let policies = |aliases| {
        let first = format!(
            "policies:\n- {{type: credentials, tools: &long [{}]}}\n",
            "a".repeat(3 << 20)
        );
        PolicySet::from_yaml(
            "p",
            &(first + &"- {type: credentials, tools: *long}\n".repeat(aliases)),
        )
    };
    assert_eq!(policies(5).unwrap().len(), 6);
    assert!(
        policies(6)
            .unwrap_err()
            .cause
            .ends_with("aliases expand to more than 16 MiB")
    );
}

#[test]
fn the_schema_and_the_reader_agree() {
    let schema = jsonschema::validator_for(
        &serde_json::from_str(&read("schema/policy.schema.json")).unwrap(),
    )
    .unwrap();
    let bases = [
        json!({"type": "shell_allow_list", "allow": ["ls"]}),
        json!({"type": "url_allow_list", "domains": ["example.com"]}),
        json!({"type": "dangerous_shell_patterns"}),
        json!({"type": "sensitive_data"}),
        json!({"type": "credentials"}),
        json!({"type": "shell_allow_list"}),
        json!({"type": "url_allow_list"}),
        json!({"type": "tool_allow_list", "allow": ["a*"]}),
        json!({"type": "path_allow_list", "roots": ["/a"]}),
        json!({"type": "path_allow_list", "roots": ["/a/*"]}),
        json!({"type": "shell_allow_list", "allow": ["ls"], "compound": true}),
        json!({"type": "shell_deny_list", "entries": []}),
        json!({"type": "shell_deny_list", "entries": [{"commands": ["a"], "reason": "r"}]}),
        json!({"type": "protected_paths", "entries": [{"paths": ["a"], "reason": "r"}]}),
        atrx_source::yaml::parse(PolicySet::BUILTIN_YAML)
            .unwrap()
            .to_json()["policies"][0]
            .take(),
        atrx_source::yaml::parse(PolicySet::BUILTIN_YAML)
            .unwrap()
            .to_json()["policies"][1]
            .take(),
        json!({"type": "other"}),
        json!({}),
    ];
    let mut files = vec![
        json!({}),
        json!([]),
        json!({"policies": []}),
        json!({"policies": ["credentials"]}),
    ];
    for base in &bases {
        files.push(json!({"policies": [base]}));
        for (key, value) in [
            ("version", json!(1)),
            ("version", json!(2)),
            ("version", json!(null)),
            ("other", json!(1)),
        ] {
            files.push(json!({"policies": [base], key: value}));
        }
        for key in [
            "tools",
            "arguments",
            "allow",
            "domains",
            "schemes",
            "keywords",
            "compound",
            "refuse",
            "roots",
            "other",
        ] {
            for value in [
                json!(["ls"]),
                json!([]),
                json!([" "]),
                json!("ls"),
                json!(null),
                json!([["ls"]]),
                json!([null]),
            ] {
                let mut policy = base.clone();
                policy[key] = value;
                files.push(json!({"policies": [policy]}));
            }
        }
    }
    for entry in [
        "*.example.com",
        "https://example.com",
        "example.com:80",
        ".example.com",
        "example.com.",
        "::1",
        "[::1]",
    ] {
        files.push(json!({"policies": [{"type": "url_allow_list", "domains": [entry]}]}));
        files.push(
            json!({"policies": [{"type": "url_allow_list", "domains": ["a"], "schemes": [entry]}]}),
        );
        files.push(json!({"policies": [{"type": "credentials", "tools": [entry]}]}));
    }
    for file in &files {
        assert_eq!(
            PolicySet::from_yaml("p", &file.to_string()).is_ok(),
            schema.is_valid(file),
            "{file}"
        );
    }
    assert!(files.iter().filter(|file| schema.is_valid(file)).count() > 25);
}

#[test]
fn the_manual_has_every_category() {
    let manual = read("docs/reference/policies.md");
    for category in Category::ALL {
        assert!(manual.contains(&format!("`{category}`")), "{category}");
    }
}
