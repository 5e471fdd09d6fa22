use super::*;

#[test]
fn the_worst_results_are_kept_and_the_rest_are_counted() {
    assert_eq!(Log::default().max_results, 25_000);
    let mut log = Log {
        max_results: 3,
        ..Log::default()
    };
    for line in 1..=5 {
        let result = SarifResult {
            rule: "wren".into(),
            severity: if line == 5 {
                Severity::Critical
            } else {
                Severity::Low
            },
            message: "Seen".into(),
            location: Location {
                file: "a.log".into(),
                line: Some(line),
            },
            fingerprint: "0".into(),
            related: Vec::new(),
            suppression: None,
            properties: BTreeMap::new(),
        };
        log.add(result, || Descriptor {
            title: "A wren".into(),
            ..Descriptor::default()
        });
    }
    let mut written = Vec::new();
    log.write(&mut written, Vec::new(), json!({})).unwrap();
    let run = &serde_json::from_slice::<Value>(&written).unwrap()["runs"][0];
    let results = run["results"].as_array().unwrap().iter();
    let lines =
        results.map(|result| &result["locations"][0]["physicalLocation"]["region"]["startLine"]);
    assert_eq!(Vec::from_iter(lines), [1, 2, 5]);
    assert_eq!(run["properties"]["results_omitted"], 2);
    assert!(
        run["invocations"]
            .to_string()
            .contains("only the worst 3 of 5 results")
    );
    assert_eq!(run["invocations"][0]["executionSuccessful"], true);
}
