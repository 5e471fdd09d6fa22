//! What a scan's page holds. `tools/check-report` tries its script in a browser.

use serde_json::{Value, json};

use crate::support::{Project, SEAL, TEAM, WALRUS, call, result};

fn with_log(log: impl AsRef<[u8]>) -> Project {
    Project::new()
        .with("rules/walrus.yaml", WALRUS)
        .with("log", log)
}

/// The findings in a page's data, each as an object.
fn findings(project: &Project) -> Vec<Value> {
    let page = project.run("scan log --format html").exits(0).stdout;
    let (_, rest) = page.split_once(r#"type="application/json">"#).unwrap();
    let data: Value = serde_json::from_str(rest.split_once("</script>").unwrap().0).unwrap();
    let mut findings = Vec::new();
    for named in data["columns"].as_array().unwrap() {
        let (name, column) = (named[0].as_str().unwrap(), &named[1]);
        let indices = column["indices"].as_array().unwrap();
        findings.resize(indices.len(), json!({}));
        for (finding, index) in findings.iter_mut().zip(indices) {
            finding[name] = column["values"][index.as_u64().unwrap() as usize].clone();
        }
    }
    findings
}

#[test]
fn every_finding_is_there_with_the_worst_and_then_the_newest_first() {
    let mut log = String::new();
    // The log is not in order of time.
    for second in (0..400).map(|number| number * 7 % 400) {
        let time = (1_772_359_200 + second).to_string();
        log += &result((&second.to_string(), &time), 1, "purple walrus");
    }
    log += &result(("low", "2030-01-01"), 1, "grey seal");
    let findings = findings(&with_log(log).with("rules/seal.yaml", SEAL));
    let sessions = findings.iter().map(|one| &one["session"]["id"]);
    let mut expected = Vec::from_iter((0..400).rev().map(|second| json!(second.to_string())));
    expected.push(json!("low"));
    assert!(sessions.eq(&expected));
    assert_eq!(findings[0]["time"], "2026-03-01 10:06:39");
}

#[test]
fn a_long_timeline_has_the_calls_round_a_finding() {
    let text = |id| if id == 50 { "purple walrus" } else { "a step" };
    let log = String::from_iter((0..100).map(|id| call(("s", ""), id, "t", text(id))));
    let finding = &findings(&with_log(log))[0];
    let timeline = &finding["session"]["timeline"];
    let rows = timeline["rows"].as_array().unwrap();
    let positions = Vec::from_iter(rows.iter().map(|row| &row["position"]));
    assert_eq!(positions, [48, 49, 50, 51, 52]);
    assert_eq!([&timeline["length"], &finding["row"]], [100, 2]);
}

#[test]
fn evidence_names_its_rows_in_the_timeline() {
    let findings = findings(&Project::new().with("log", TEAM));
    let obeyed = findings.iter().find(|one| one["tool"] == "send_mail");
    let obeyed = obeyed.unwrap();
    let rows = &obeyed["session"]["timeline"]["rows"];
    let steps = obeyed["evidence"].as_array().unwrap().iter();
    let tools = steps.map(|step| &rows[step["row"].as_u64().unwrap() as usize]["tool"]);
    assert_eq!(Vec::from_iter(tools), ["get_ticket", "send_mail"]);
}

#[test]
fn hostile_text_is_data_and_nothing_else() {
    let hostile = "</script><!-- <b> ##[error] \u{202e}";
    let text = format!("{hostile} purple walrus");
    let project = with_log(call((hostile, ""), 1, hostile, &text));
    assert_eq!(findings(&project)[0]["tool"], hostile);
    let page = project.run("scan log --format html").stdout;
    for live in ["<b>", "<!-- <", "##[", "\u{202e}"] {
        assert!(!page.contains(live), "{live}");
    }
}

#[test]
fn a_page_with_no_findings_says_how_far_that_goes() {
    let project = with_log(result(("s", ""), 1, "purple walrus"))
        .with("clean", result(("s", ""), 1, "a heron"));
    project.run("scan log --write-baseline known.json").exits(0);
    for (inputs, verdict) in [
        ("clean", ">No findings.<"),
        ("clean gone", ">No findings in what was read.<"),
        ("log --baseline known.json", ">No new findings.<"),
        ("log --lane enforce", ">No rule could run"),
    ] {
        let line = format!("scan {inputs} --format html");
        project.run(&line).says(verdict);
    }
    let page = project.run("scan log --format html");
    page.says("needs JavaScript to show its 1 finding.");
}
