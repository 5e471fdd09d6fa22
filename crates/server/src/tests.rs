//! Conversations in which every message is waiting before the server starts, so that no result
//! depends on timing.

use std::path::PathBuf;

use atrx_engine::{Failure, Options};
use atrx_runner::LintLevels;
use lsp_server::{Connection, ErrorCode};
use serde_json::{Value, json};

use crate::Settings;
use crate::server::Server;

const URI: &str = "untitled:1";

struct NoFiles;

impl Settings for NoFiles {
    fn packs(&self) -> Vec<PathBuf> {
        Vec::new()
    }

    fn file(&self) -> Option<PathBuf> {
        None
    }

    fn lint_levels(&self) -> Result<LintLevels, Failure> {
        Ok(LintLevels::default())
    }

    fn options(&self) -> Options {
        Options::default()
    }
}

/// All that the server sends in reply to `messages`.
fn replies(messages: Vec<Value>) -> Vec<Value> {
    let (server, Connection { sender, receiver }) = Connection::memory();
    for message in messages {
        sender
            .send(serde_json::from_value(message).unwrap())
            .unwrap();
    }
    drop(sender);
    Server::new(server, &NoFiles).run().unwrap();
    receiver.iter().map(|message| json!(message)).collect()
}

fn request(method: &str, params: Value) -> Value {
    json!({"id": 1, "method": method, "params": params})
}

fn initialize() -> Value {
    request("initialize", json!({"capabilities": {}}))
}

fn hover() -> Value {
    let params = json!({"textDocument": {"uri": URI}, "position": {"line": 0, "character": 0}});
    request("textDocument/hover", params)
}

#[test]
fn a_burst_of_edits_is_checked_once() {
    let opened = json!({"uri": URI, "languageId": "yaml", "version": 0, "text": ""});
    let mut messages = vec![
        initialize(),
        json!({"method": "textDocument/didOpen", "params": {"textDocument": opened}}),
    ];
    for version in 1..=100 {
        messages.push(json!({"method": "textDocument/didChange", "params": {
            "textDocument": {"uri": URI, "version": version},
            "contentChanges": [{"text": format!("id: ATR-{version}")}],
        }}));
    }
    messages.extend([hover(), hover()]);
    let mut checked = Vec::new();
    for reply in replies(messages) {
        if reply["method"] == "textDocument/publishDiagnostics" {
            checked.push(reply["params"]["version"].clone());
        }
    }
    assert_eq!(checked, [100]);
}

#[test]
fn a_request_that_cannot_be_served_gets_an_error_and_the_server_goes_on() {
    let (messages, expected): (Vec<_>, Vec<_>) = [
        (hover(), Some(ErrorCode::ServerNotInitialized)),
        (
            request("initialize", json!(7)),
            Some(ErrorCode::InvalidParams),
        ),
        (initialize(), None),
        (initialize(), Some(ErrorCode::InvalidRequest)),
        (
            request("textDocument/rename", json!({})),
            Some(ErrorCode::MethodNotFound),
        ),
        (
            request("textDocument/hover", json!({})),
            Some(ErrorCode::InvalidParams),
        ),
        (
            request("textDocument/completion", Value::Null),
            Some(ErrorCode::InvalidParams),
        ),
        (hover(), None),
        (request("shutdown", Value::Null), None),
        (hover(), Some(ErrorCode::InvalidRequest)),
    ]
    .into_iter()
    .map(|(message, code)| (message, code.map(|code| code as i64)))
    .unzip();
    let replies = replies(messages);
    let codes: Vec<_> = replies
        .iter()
        .map(|reply| reply["error"]["code"].as_i64())
        .collect();
    assert_eq!(codes, expected);
}
