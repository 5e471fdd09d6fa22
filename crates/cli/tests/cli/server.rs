//! `atrx server` as a process. `tools/checks/server.mjs` tests it with a real client.

use serde_json::{Value, json};

use crate::support::{Project, Ran, WALRUS, pack_with};

fn serve(project: &Project, messages: &[Value]) -> Ran {
    let mut input = String::new();
    for message in messages {
        let body = message.to_string();
        input += &format!("Content-Length: {}\r\n\r\n{body}", body.len());
    }
    let mut command = project.command();
    command
        .arg("server")
        .write_stdin(input)
        .output()
        .unwrap()
        .into()
}

/// Fails if the output holds anything but messages.
fn messages(mut output: &str) -> Vec<Value> {
    let mut messages = Vec::new();
    while !output.is_empty() {
        let (header, rest) = output.split_once("\r\n\r\n").unwrap();
        let length = header.strip_prefix("Content-Length: ").unwrap();
        let (body, rest) = rest.split_at(length.parse().unwrap());
        messages.push(serde_json::from_str(body).unwrap());
        output = rest;
    }
    messages
}

fn initialize() -> Value {
    json!({"id": 1, "method": "initialize", "params": {"capabilities": {}}})
}

#[test]
fn the_status_says_whether_the_editor_shut_the_server_down() {
    let project = Project::new();
    let shutdown = json!({"id": 2, "method": "shutdown"});
    let exit = json!({"method": "exit"});
    serve(&project, &[initialize(), shutdown, exit.clone()]).exits(0);
    serve(&project, &[initialize(), exit]).exits(1);
    serve(&project, &[initialize()]).exits(1);
    serve(&project, &[json!("hello")])
        .exits(2)
        .says("cannot talk to the editor");
}

#[test]
fn standard_output_holds_only_the_protocol() {
    let project = pack_with(WALRUS)
        .with("rules/broken.yaml", "id: [")
        .with("atrx.toml", "[lints]\nallow = ['missing-field']");
    let document = json!({"uri": "untitled:1", "languageId": "yaml", "version": 1, "text": WALRUS});
    let line = WALRUS
        .lines()
        .position(|line| line.contains("and a grey seal"));
    let position = json!({"line": line, "character": 8});
    let ran = serve(
        &project,
        &[
            initialize(),
            json!({"method": "textDocument/didOpen", "params": "nonsense"}),
            json!({"method": "textDocument/didOpen", "params": {"textDocument": document}}),
            json!({"id": 2, "method": "textDocument/hover",
                   "params": {"textDocument": document, "position": position}}),
        ],
    );
    let messages = messages(&ran.stdout);
    let hover = messages.iter().find(|message| message["id"] == 2).unwrap();
    assert!(hover.to_string().contains("Grey seal"), "{hover}");
    assert!(!ran.stdout.contains("missing-field"));
    ran.says("error: textDocument/didOpen")
        .says("rules/broken.yaml:1");
}
