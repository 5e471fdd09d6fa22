//! SARIF, and JSON output against the schemas in `schema/`.

use std::error::Error;
use std::fs;

use jsonschema::{Retrieve, Uri, Validator};
use serde_json::{Value, json};

use crate::support::{Project, Ran, SEAL, WALRUS, pack_with};

fn result(text: &str) -> String {
    format!(
        "{}\n",
        json!({"jsonrpc": "2.0", "id": 1, "result": {"content": [{"type": "text", "text": text}]}})
    )
}

fn rule(name: &str, severity: &str, more: &str) -> String {
    format!(
        "id: {name}\ntitle: A {name}\nseverity: {severity}\nagent_source: {{type: mcp_exchange}}\n\
         tags: {{category: birds, scan_target: both, suppress_in_code_blocks: true}}\n\
         detection: {{conditions: [{{field: content, operator: regex, value: 'amber {name}\\S*'}}]}}\n{more}\n"
    )
}

fn birds() -> Project {
    let more = "description: Wades.\nreferences: {cwe: [CWE-77], owasp_llm: ['LLM01:2025 - Injection']}\n\
                response: {message_template: 'Saw {matched_pattern}'}";
    Project::new()
        .with("rules/heron.yaml", rule("heron", "critical", more))
        .with("rules/wren.yaml", rule("wren", "low", ""))
}

fn sarif_run(ran: &Ran) -> Value {
    ran.json()["runs"][0].take()
}

fn each<'a>(list: &'a Value, pointer: &str) -> Vec<&'a Value> {
    list.as_array()
        .unwrap()
        .iter()
        .map(|item| item.pointer(pointer).unwrap_or(&Value::Null))
        .collect()
}

#[test]
fn sarif_has_what_code_scanning_needs() {
    let project = birds().with(
        "logs/a #1.log",
        result("amber wren") + &result("an amber heron"),
    );
    let ran = project.run("scan ./logs --sarif").exits(0);
    assert_eq!(ran.json()["version"], "2.1.0");
    let run = sarif_run(&ran);
    let rules = &run["tool"]["driver"]["rules"];
    let heron = json!({
        "id": "heron",
        "shortDescription": {"text": "A heron"},
        "fullDescription": {"text": "Wades."},
        "help": {"text": "Wades."},
        "defaultConfiguration": {"level": "error"},
        "properties": {"tags": ["security", "birds", "external/cwe/cwe-77", "LLM01:2025"], "security-severity": "9.5"},
    });
    assert_eq!(rules[0], heron);
    assert_eq!(rules[1]["help"]["text"], "A wren");
    assert_eq!(each(&run["results"], "/ruleIndex"), [1, 0]);
    assert_eq!(each(&run["results"], "/level"), ["note", "error"]);
    let place =
        json!({"artifactLocation": {"uri": "logs/a%20%231.log"}, "region": {"startLine": 2}});
    assert_eq!(run["results"][1]["locations"][0]["physicalLocation"], place);
    let message = "A heron. Matched: an «amber heron» (condition 1, path $.result) Rule's text (a scan blocks nothing): Saw amber heron";
    assert_eq!(run["results"][1]["message"]["text"], message);
    let properties = &run["results"][1]["properties"];
    assert_eq!(
        ["conditions", "path", "category"].map(|key| &properties[key]),
        ["0", "$.result", "birds"]
    );
    assert!(
        properties["input_identifier"]
            .as_str()
            .unwrap()
            .starts_with("sha256:")
    );
    assert!(properties["matched_at"].as_str().unwrap().ends_with('Z'));
    assert_eq!(run["invocations"][0]["executionSuccessful"], true);
}

#[test]
fn sarif_hashes_tell_repeats_apart_and_survive_new_lines() {
    let hashes = |above: &str| {
        let project = birds().with("a.log", above.to_owned() + &result("amber heron").repeat(2));
        let run = sarif_run(&project.run("scan a.log --sarif"));
        json!(each(
            &run["results"],
            "/partialFingerprints/primaryLocationLineHash"
        ))
    };
    let first = hashes("");
    assert!(first[1].is_string() && first[0] != first[1]);
    assert_eq!(first, hashes(&result("nothing")));
}

#[test]
fn sarif_tags_are_unique_and_at_most_twenty() {
    let cves: Vec<_> = (0..60)
        .map(|number| format!("CVE-0-{}", number / 2))
        .collect();
    let wren = rule("wren", "low", &format!("references: {{cve: {cves:?}}}"));
    let project = birds()
        .with("rules/wren.yaml", wren)
        .with("a.log", result("amber wren"));
    let run = sarif_run(&project.run("scan a.log --sarif"));
    let tags = each(&run["tool"]["driver"]["rules"][0]["properties"]["tags"], "");
    assert_eq!(tags.len(), 20);
    assert_eq!(tags[19], "CVE-0-17");
}

#[test]
fn sarif_text_stays_text_and_can_be_redacted() {
    let project = birds().with("a.log", result("amber heron[secret](1){0}\u{9b}"));
    let ran = project
        .run("scan a.log --sarif")
        .says(r"heron\\[secret\\](1){{0}}");
    assert!(!ran.stdout.contains("[secret]") && !ran.stdout.contains('\u{9b}'));
    let redacted = project.run("scan a.log --sarif --redact");
    assert_eq!(each(&sarif_run(&redacted)["results"], "/ruleId"), ["heron"]);
    assert!(!redacted.stdout.contains("secret") && !redacted.stdout.contains("amber"));
}

#[test]
fn sarif_marks_suppressed_findings_and_lists_them_only_on_request() {
    let project = birds().with("SKILL.md", "```\namber heron\n```\n");
    assert_eq!(
        sarif_run(&project.run("scan SKILL.md --sarif"))["results"],
        json!([])
    );
    let run = sarif_run(&project.run("scan SKILL.md --sarif --show-suppressed"));
    assert_eq!(each(&run["results"], "/suppressions/0/kind"), ["inSource"]);
}

#[test]
fn sarif_of_an_incomplete_scan_is_unsuccessful() {
    let project = birds().with("a.log", result("amber heron"));
    let run = sarif_run(&project.run("scan a.log gone.log --sarif").exits(2));
    let invocation = &run["invocations"][0];
    assert_eq!(invocation["executionSuccessful"], false);
    let files = each(
        &invocation["toolExecutionNotifications"],
        "/locations/0/physicalLocation/artifactLocation/uri",
    );
    assert!(files.contains(&&json!("gone.log")));
    assert_eq!(each(&run["results"], "/ruleId"), ["heron"]);

    let bad_rule = project
        .with("rules/bad.yaml", "id: [")
        .run("scan a.log --sarif")
        .exits(2);
    assert_eq!(
        sarif_run(&bad_rule)["invocations"][0]["executionSuccessful"],
        false
    );
}

/// Finds the schemas that a schema refers to.
struct SchemaFolder;

impl Retrieve for SchemaFolder {
    fn retrieve(&self, uri: &Uri<String>) -> Result<Value, Box<dyn Error + Send + Sync>> {
        let path = format!("{}/../../schema{}", env!("CARGO_MANIFEST_DIR"), uri.path());
        Ok(serde_json::from_str(&fs::read_to_string(path)?)?)
    }
}

fn schema(name: &str) -> Validator {
    let schema = json!({"$ref": format!("file:///{name}.schema.json")});
    jsonschema::options()
        .with_retriever(SchemaFolder)
        .build(&schema)
        .unwrap()
}

/// The JSON pointer of every object in `value`.
fn objects(value: &Value, at: &str) -> Vec<String> {
    let below = |key: &dyn std::fmt::Display, value| objects(value, &format!("{at}/{key}"));
    match value {
        Value::Object(map) => map
            .iter()
            .flat_map(|(key, value)| below(key, value))
            .chain([at.to_owned()])
            .collect(),
        Value::Array(list) => list
            .iter()
            .enumerate()
            .flat_map(|(index, value)| below(&index, value))
            .collect(),
        _ => Vec::new(),
    }
}

/// Asserts that `value` is valid, and would not be with one more key in any of its objects.
fn assert_exact(schema: &Validator, value: &Value) {
    if let Err(error) = schema.validate(value) {
        panic!("{error} at {} in {value:#}", error.instance_path());
    }
    for pointer in objects(value, "") {
        let mut wider = value.clone();
        wider.pointer_mut(&pointer).unwrap()["unheard_of"] = 1.into();
        assert!(
            !schema.is_valid(&wider),
            "any key is allowed at {pointer:?}"
        );
    }
}

/// Checks both JSON formats of each command line against the schemas called `name`.
fn assert_described(project: &Project, name: &str, lines: &[&str]) {
    let document = schema(name);
    let row = schema(&format!("{name}-row"));
    for line in lines {
        assert_exact(&document, &project.run(&format!("{line} --json")).json());
        let rows = project.run(&format!("{line} --format jsonl")).stdout;
        assert!(rows.contains("format_version"), "no summary from {line}");
        rows.lines()
            .for_each(|line| assert_exact(&row, &serde_json::from_str(line).unwrap()));
    }
}

const UNEVALUABLE: &str = "id: owl\ntitle: An owl\ndetection: {method: semantic}\n\
                           test_cases: {true_positives: [{input: hoot, expected: triggered}]}\n";

#[test]
fn scan_output_fits_its_schemas() {
    let call = r#"{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"get","arguments":{"q":"amber wren"}}}"#;
    let project = birds()
        .with("rules/owl.yaml", UNEVALUABLE)
        .with(
            "logs/a.log",
            format!("starting\n{call}\n{}", result("amber heron")),
        )
        .with("logs/empty.log", "")
        .with("logs/SKILL.md", "amber wren\n```\namber heron\n```\n")
        .with(
            "policy.yaml",
            "policies: [{type: shell_allow_list, allow: [ls], arguments: [q]}]",
        )
        .with("clean.log", result("nothing"));
    let summary = project.run("scan logs gone.log --json").exits(2).json()["summary"].take();
    assert!(
        ["errors", "skipped", "unevaluable"]
            .iter()
            .all(|list| summary[list][0].is_object()),
        "{summary:#}"
    );
    let lines = [
        "scan logs gone.log --show-suppressed",
        "scan logs --redact",
        "scan clean.log",
        "scan-skill logs",
    ];
    assert_described(&project, "scan", &lines);
    let lines = ["logs", "logs --redact", "clean.log"]
        .map(|rest| format!("scan --policy policy.yaml {rest}"));
    assert_described(&project, "scan", &lines.each_ref().map(String::as_str));
    assert_described(
        &project,
        "timeline",
        &[
            "timeline logs --since 1h",
            "timeline logs --redact",
            "timeline clean.log",
        ],
    );
}

#[test]
fn test_output_fits_its_schemas() {
    let project = pack_with(WALRUS.replace("a brown otter", "one purple walrus"))
        .with("rules/owl.yaml", UNEVALUABLE)
        .with("rules/bad.yaml", "id: [")
        .with("alone/seal.yaml", SEAL);
    let report = project.run("test rules --json").exits(2).json();
    assert!(
        ["failures", "skippedRules", "diagnostics"]
            .iter()
            .all(|list| report[list][0].is_object()),
        "{report:#}"
    );
    assert_described(
        &project,
        "test",
        &["test rules", "test alone --rules alone"],
    );
}
