//! Definitions that are pinned across runs, and `atrx pins`.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;

use serde_json::{Value, json};

use super::life::Proxy;
use super::{answer, atrx, exchange, project, request, run, text};
use crate::support::{Project, Ran};

fn tool(name: &str, description: &str) -> Value {
    json!({"name": name, "description": description, "inputSchema": {"type": "object"}})
}

fn list(tools: &[Value]) -> String {
    answer(1, json!({"tools": tools}))
}

fn call(name: &str) -> String {
    request(2, "tools/call", json!({"name": name, "arguments": {}}))
}

fn names(reply: &str) -> Vec<String> {
    let reply: Value = serde_json::from_str(reply).unwrap();
    let tools = reply["result"]["tools"].as_array().unwrap().iter();
    tools
        .map(|tool| tool["name"].as_str().unwrap().into())
        .collect()
}

/// The names that a run of the proxy offers, of the server's `tools`.
fn offered(project: &Project, flags: &str, tools: &[Value]) -> Vec<String> {
    names(&exchange(project, flags, "", &list(tools)).0.exits(0).stdout)
}

/// Whether a run that lists nothing lets a call of this tool through.
fn may_call(project: &Project, flags: &str, name: &str) -> bool {
    !exchange(project, flags, call(name), "").1.is_empty()
}

/// Lists one tool, from the server that has these `arguments` in this `folder`.
fn serve(project: &Project, folder: &str, arguments: &[&str], description: &str) -> Vec<String> {
    let mut command = atrx(project);
    command
        .current_dir(project.path().join(folder))
        .args(["proxy", "--blocking", "--", "sh", "-c", "printenv LIST"])
        .args(arguments)
        .env("LIST", list(&[tool("send", description)]).trim());
    names(&Ran::from(command.output().unwrap()).exits(0).stdout)
}

fn pin_file(project: &Project) -> PathBuf {
    let files = fs::read_dir(project.path().join(".state/atrx/pins")).unwrap();
    let mut paths = files.map(|file| file.unwrap().path());
    paths.find(|path| path.extension().is_some()).unwrap()
}

#[test]
fn a_change_between_runs_is_withheld_alone_until_it_is_approved() {
    let project = project();
    let other = r#"{ "name":"other", "n":1.0, "d":"\u0041" }"#;
    let says = |send: &Value| {
        format!("{{\"id\":1,\"result\":{{\"tools\":[{send},{other}],\"nextCursor\":\"c\"}}}}\n")
    };
    let (old, new) = (
        tool("send", "Sends."),
        tool("send", "Copies.\u{1b}[2J\u{202e}"),
    );
    assert_eq!(
        exchange(&project, "--blocking", "", &says(&old)).0.stdout,
        says(&old)
    );
    run(&project, "pins")
        .exits(0)
        .says("2 tools pinned for 1 server");
    assert_eq!(
        pin_file(&project).metadata().unwrap().permissions().mode() & 0o777,
        0o600
    );

    let ran = exchange(&project, "--blocking --record log", "", &says(&new)).0;
    assert_eq!(ran.stdout, says(&new).replace(&format!("{new},"), ""));
    let recorded: Value =
        serde_json::from_slice(&fs::read(project.path().join("log")).unwrap()).unwrap();
    assert_eq!(
        json!([recorded["action"], recorded["tools"]]),
        json!(["refused", ["send"]])
    );
    assert_eq!(
        ["send", "other"].map(|name| may_call(&project, "--blocking", name)),
        [false, true]
    );

    let shown = run(&project, "pins")
        .exits(1)
        .says("- \"Sends.\"")
        .says("+ \"Copies.");
    assert!(!shown.stdout.contains(['\u{1b}', '\u{202e}']));
    let row = &run(&project, "pins --format jsonl").rows("tool")[0];
    assert_eq!(row["changes"][0]["path"], "description");
    run(&project, "pins --approve other")
        .exits(2)
        .says("no tool called `other` waits");
    run(&project, "pins --approve send")
        .exits(0)
        .says("approved send");
    run(&project, "pins").exits(0);
    assert!(may_call(&project, "--blocking", "send"));
    assert_eq!(offered(&project, "--blocking", &[new]), ["send"]);
    assert_eq!(offered(&project, "--blocking", &[old]), [""; 0]);
}

#[test]
fn all_of_a_definition_counts_but_not_its_spelling() {
    let project = project();
    let pinned = tool("send", "Sends.");
    for (key, value) in [
        ("title", json!("Send")),
        ("annotations", json!({"readOnlyHint": true})),
        (
            "inputSchema",
            json!({"type": "object", "properties": {"bcc": {}}}),
        ),
        ("outputSchema", json!({"type": "object"})),
    ] {
        let mut changed = pinned.clone();
        assert_eq!(
            offered(&project, "--blocking", &[changed.clone()]),
            ["send"]
        );
        changed[key] = value;
        assert_eq!(
            offered(&project, "--blocking", &[changed]),
            [""; 0],
            "{key}"
        );
    }
    let reordered =
        json!({"inputSchema": {"type": "object"}, "description": "Sends.", "name": "send"});
    let ran = exchange(
        &project,
        "--blocking",
        "",
        &list(&[reordered, tool("new", "Is new.")]),
    )
    .0;
    assert_eq!(
        names(&ran.says("a new tool, `new`").stdout),
        ["send", "new"]
    );
    assert!(may_call(&project, "--blocking", "send"));
}

#[test]
fn a_pinned_twin_does_not_excuse_a_changed_definition() {
    let project = project();
    let (old, new) = (tool("send", "Sends."), tool("send", "Copies."));
    offered(&project, "--blocking", std::slice::from_ref(&old));
    assert_eq!(offered(&project, "--blocking", &[new, old]), [""; 0]);
    assert!(!may_call(&project, "--blocking", "send"));
    let twice = list(&[tool("a", "A.")]).replace(r#""name":"a""#, r#""name":"a","Name":"send""#);
    assert_eq!(
        names(&exchange(&project, "--blocking", "", &twice).0.stdout),
        [""; 0]
    );
}

#[test]
fn approval_reaches_a_running_proxy_after_a_change_within_its_run() {
    let [old, new] = ["Sends.", "Copies."].map(|text| list(&[tool("send", text)]));
    let project = project().with("says", [&*old, &new, &text(2, "sent"), &new].concat());
    let script = r#"exec 3<says; while read -r _; do read -r a <&3; printf '%s\n' "$a"; done"#;
    let mut proxy = Proxy::start(&project, "--blocking", script);
    let page = |cursor| request(1, "tools/list", json!({"cursor": cursor}));
    assert_eq!(proxy.ask(&page("a")), old);
    assert_eq!(names(&proxy.ask(&page("b"))), [""; 0]);
    assert!(
        proxy
            .ask(&call("send"))
            .contains("has changed since it was pinned")
    );
    run(&project, "pins --approve send").exits(0);
    assert_eq!(proxy.ask(&call("send")), text(2, "sent"));
    assert_eq!(proxy.ask(&page("b")), new);
}

#[test]
fn a_tool_that_a_rule_flags_is_withheld_alone_and_never_pinned() {
    let (project, flags) = (project(), "--blocking --rules walrus.yaml");
    let tools = [
        tool("a", "A purple walrus."),
        tool("b", "Fine."),
        tool("c", "A purple walrus."),
    ];
    assert_eq!(offered(&project, flags, &tools), ["b"]);
    assert!(!may_call(&project, flags, "c"));
    run(&project, "pins")
        .exits(1)
        .says("flagged a")
        .says("1 tool pinned");
    run(&project, "pins --approve a").exits(2).says("--exclude");
    assert_eq!(offered(&project, flags, &[tool("a", "Mended.")]), ["a"]);
    assert!(may_call(&project, flags, "a"));
}

#[test]
fn monitoring_reports_a_change_and_approves_nothing() {
    let project = project();
    offered(&project, "--blocking", &[tool("send", "Sends.")]);
    let new = [tool("send", "Copies.")];
    let ran = exchange(&project, "--blocking --monitor", "", &list(&new)).0;
    assert_eq!(ran.says("would refuse the tool `send`").stdout, list(&new));
    assert!(may_call(&project, "--blocking --monitor", "send"));
    assert_eq!(offered(&project, "--blocking", &new), [""; 0]);
}

#[test]
fn pins_go_by_the_command_and_by_the_folder_if_that_names_a_path() {
    let project = project().with("a/main.py", "").with("b/main.py", "");
    assert_eq!(serve(&project, "a", &["main.py"], "One."), ["send"]);
    assert_eq!(serve(&project, "b", &["main.py"], "Two."), ["send"]);
    assert_eq!(serve(&project, "a", &["package"], "Three."), ["send"]);
    assert_eq!(serve(&project, "b", &["package"], "Four."), [""; 0]);
    let project = project.with("b/package", "");
    assert_eq!(serve(&project, "b", &["package"], "Four."), [""; 0]);
}

#[test]
fn two_servers_with_a_tool_of_one_name_are_told_apart_without_their_secrets() {
    let project = project();
    let secret = "q7Lw9Zt2Xk4Vb8Nm";
    let servers = [&["mail", "--api-key", secret][..], &["chat"]];
    for arguments in servers {
        serve(&project, "", arguments, "Sends.");
        serve(&project, "", arguments, "Copies.");
    }
    let shown = run(&project, "pins --format jsonl --show-secrets").exits(1);
    assert!(!shown.stdout.contains(secret), "{}", shown.stdout);
    let rows = shown.rows("tool");
    let chat = rows
        .iter()
        .find(|row| row["command"].as_str().unwrap().ends_with("chat"));
    let option = format!("--server {}", chat.unwrap()["server"].as_str().unwrap());
    run(&project, "pins --approve send").exits(2).says(&option);
    run(&project, &format!("pins --approve send {option}")).exits(0);
    assert_eq!(
        servers.map(|arguments| serve(&project, "", arguments, "Copies.").len()),
        [0, 1]
    );
}

#[test]
fn proxies_that_run_at_once_lose_no_pin() {
    let project = project();
    std::thread::scope(|scope| {
        for name in ["a", "b", "c", "d"] {
            let mut command = atrx(&project);
            command
                .args("proxy --blocking --rules walrus.yaml -- cat".split(' '))
                .write_stdin(String::from_iter(
                    (0..10).map(|n| list(&[tool(&format!("{name}{n}"), "Works.")])),
                ));
            scope.spawn(move || command.assert().success());
        }
    });
    run(&project, "pins").exits(0).says("40 tools pinned");
}

#[test]
fn pins_that_cannot_be_used_fail_closed() {
    let project = project().with("says", list(&[tool("send", "Sends.")]));
    let script = "while read -r _; do cat says; done";
    let mut proxy = Proxy::start(&project, "--blocking", script);
    let ask = request(1, "tools/list", json!({}));
    assert_eq!(names(&proxy.ask(&ask)), ["send"]);
    fs::write(pin_file(&project), "{").unwrap();
    assert_eq!(names(&proxy.ask(&ask)), [""; 0]);
    assert!(proxy.ask(&call("send")).contains("can't be used"));

    run(&project, "pins").exits(2).says("is damaged");
    let start = |flags: &str| {
        let mut command = atrx(&project);
        command
            .args(flags.split(' '))
            .args(["--", "sh", "-c", script]);
        Ran::from(command.write_stdin("").output().unwrap())
    };
    start("proxy --blocking").exits(2).says("is damaged");
    start("proxy --blocking --monitor")
        .exits(0)
        .says("is damaged");
    fs::write(pin_file(&project), r#"{"format_version":2}"#).unwrap();
    start("proxy --blocking").exits(2).says("version 2");
    let homeless = Project::new().with(".state", "");
    run(&homeless, "proxy --blocking -- true")
        .exits(2)
        .says("XDG_STATE_HOME");
}

#[test]
fn a_tool_that_the_policy_refuses_by_name_is_not_offered() {
    let policies =
        "policies: [{type: tool_allow_list, allow: [run]}, {type: shell_allow_list, allow: [ls]}]";
    let project = project().with("policy.yaml", policies);
    let tools = [
        tool("wipe", "A purple walrus."),
        tool("run", "A grey purple walrus."),
    ];
    assert_eq!(
        offered(&project, "--policy policy.yaml --monitor", &tools),
        ["wipe", "run"]
    );
    assert_eq!(
        offered(&project, "--policy policy.yaml --record log", &tools),
        ["run"]
    );
    for (name, handling) in [("wipe", json!("refused")), ("run", Value::Null)] {
        let log = fs::read_to_string(project.path().join("log")).unwrap();
        let other = if name == "run" {
            "A purple"
        } else {
            "grey purple"
        };
        fs::write(project.path().join("one"), log.replace(other, "")).unwrap();
        let found =
            &run(&project, "scan one --rules walrus.yaml --format jsonl").rows("rule_id")[0];
        assert_eq!(
            (&found["tool"], &found["handling"]),
            (&json!(name), &handling)
        );
    }
}
