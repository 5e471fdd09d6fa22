//! The protocol: its life cycle, its messages, and when a buffer is checked.
//!
//! An edit only marks its buffer. The check waits for a pause in the messages, so a burst of edits
//! costs one.

use std::path::PathBuf;
use std::time::Duration;

use atrx_engine::Failure;
use atrx_report::{Status, output, safe};
use lsp_server::{Connection, ErrorCode, Message, Notification, Request, Response};
use lsp_types::notification::{
    DidChangeTextDocument, DidCloseTextDocument, DidOpenTextDocument, Exit, Notification as _,
    PublishDiagnostics, ShowMessage,
};
use lsp_types::request::{Completion, HoverRequest, Initialize, Request as _, Shutdown};
use lsp_types::{
    CompletionOptions, DidChangeTextDocumentParams, DidCloseTextDocumentParams,
    DidOpenTextDocumentParams, InitializeParams, InitializeResult, MessageType, ServerCapabilities,
    ServerInfo, ShowMessageParams, TextDocumentSyncKind,
};
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::settings::Settings;
use crate::workspace::{Update, Workspace};

/// How long the editor must be silent before a marked buffer is checked.
const PAUSE: Duration = Duration::from_millis(20);
/// How often an idle server looks for changes on disk.
const POLL: Duration = Duration::from_secs(1);

#[derive(Clone, Copy, PartialEq)]
enum Phase {
    Starting,
    Running,
    ShutDown,
}

/// Why a message was not acted on.
struct Refusal(ErrorCode, String);

pub(crate) struct Server<'s> {
    connection: Connection,
    phase: Phase,
    workspace: Workspace<'s>,
}

impl<'s> Server<'s> {
    pub(crate) fn new(connection: Connection, settings: &'s dyn Settings) -> Self {
        Self {
            connection,
            phase: Phase::Starting,
            workspace: Workspace::new(settings),
        }
    }

    /// Runs until `exit`, or the end of the input.
    pub(crate) fn run(mut self) -> Result<Status, Failure> {
        loop {
            let wait = if self.workspace.has_unchecked() {
                PAUSE
            } else {
                POLL
            };
            match self.connection.receiver.recv_timeout(wait) {
                Ok(Message::Request(request)) => self.on_request(request)?,
                Ok(Message::Notification(notice)) if notice.method == Exit::METHOD => break,
                Ok(Message::Notification(notice)) => self.on_notification(notice),
                Ok(Message::Response(_)) => {}
                Err(error) if error.is_timeout() => self.workspace.catch_up(),
                Err(_) => break,
            }
            for update in self.workspace.take_updates() {
                self.send(notification_of(update))?;
            }
        }
        Ok(if self.phase == Phase::ShutDown {
            Status::Clean
        } else {
            Status::Failed
        })
    }

    fn send(&self, message: impl Into<Message>) -> Result<(), Failure> {
        let sent = self.connection.sender.send(message.into());
        sent.map_err(|_| Failure::new("the editor has stopped reading"))
    }

    fn on_request(&mut self, request: Request) -> Result<(), Failure> {
        let response = match self.answer(&request.method, request.params) {
            Ok(result) => Response::new_ok(request.id, result),
            Err(Refusal(code, cause)) => {
                Response::new_err(request.id, code as i32, safe::printable(&cause).into())
            }
        };
        self.send(response)
    }

    fn answer(&mut self, method: &str, params: Value) -> Result<Value, Refusal> {
        let refuse = |code, cause| Err(Refusal(code, format!("{method}: {cause}")));
        match (self.phase, method) {
            (Phase::Starting, Initialize::METHOD) => {
                if let Some(root) = root_of(parse(params)?) {
                    self.workspace.enter(root);
                }
                self.phase = Phase::Running;
                Ok(json!(capabilities()))
            }
            (Phase::Starting, _) => refuse(ErrorCode::ServerNotInitialized, "initialize first"),
            (Phase::ShutDown, _) => refuse(ErrorCode::InvalidRequest, "the server has shut down"),
            (_, Initialize::METHOD) => refuse(ErrorCode::InvalidRequest, "it was sent before"),
            (_, HoverRequest::METHOD) => Ok(json!(self.workspace.hover(&parse(params)?))),
            (_, Completion::METHOD) => Ok(json!(self.workspace.complete(&parse(params)?))),
            (_, Shutdown::METHOD) => {
                self.phase = Phase::ShutDown;
                self.workspace.close_all();
                Ok(Value::Null)
            }
            _ => refuse(ErrorCode::MethodNotFound, "atrx has no such method"),
        }
    }

    /// A notification has no answer, so what is wrong with one goes to the editor's log.
    fn on_notification(&mut self, Notification { method, params }: Notification) {
        if self.phase != Phase::Running {
            return;
        }
        if let Err(Refusal(_, cause)) = self.apply(&method, params) {
            output::note(safe::printable(&format!("error: {method}: {cause}")));
        }
    }

    fn apply(&mut self, method: &str, params: Value) -> Result<(), Refusal> {
        match method {
            DidOpenTextDocument::METHOD => {
                let opened = parse::<DidOpenTextDocumentParams>(params)?.text_document;
                self.workspace
                    .set_text(opened.uri, opened.version, opened.text);
            }
            DidChangeTextDocument::METHOD => {
                let params: DidChangeTextDocumentParams = parse(params)?;
                let changed = params.text_document;
                for change in params.content_changes {
                    if change.range.is_some() {
                        let cause = "atrx asked for the whole text, and got a part";
                        return Err(Refusal(ErrorCode::InvalidParams, cause.into()));
                    }
                    self.workspace
                        .set_text(changed.uri.clone(), changed.version, change.text);
                }
            }
            DidCloseTextDocument::METHOD => {
                let closed = parse::<DidCloseTextDocumentParams>(params)?.text_document;
                self.workspace.close(closed.uri);
            }
            _ => {}
        }
        Ok(())
    }
}

fn parse<P: DeserializeOwned>(params: Value) -> Result<P, Refusal> {
    serde_json::from_value(params)
        .map_err(|error| Refusal(ErrorCode::InvalidParams, error.to_string()))
}

/// The first folder that the editor has open.
fn root_of(params: InitializeParams) -> Option<PathBuf> {
    #[expect(
        deprecated,
        reason = "an editor with no workspace folders sends only this"
    )]
    let root = match params.workspace_folders.into_iter().flatten().next() {
        Some(folder) => folder.uri,
        None => params.root_uri?,
    };
    root.to_file_path().ok()
}

fn capabilities() -> InitializeResult {
    InitializeResult {
        capabilities: ServerCapabilities {
            text_document_sync: Some(TextDocumentSyncKind::FULL.into()),
            hover_provider: Some(true.into()),
            completion_provider: Some(CompletionOptions {
                trigger_characters: Some(vec![" ".into(), ".".into()]),
                ..CompletionOptions::default()
            }),
            ..ServerCapabilities::default()
        },
        server_info: Some(ServerInfo {
            name: "atrx".into(),
            version: Some(env!("CARGO_PKG_VERSION").into()),
        }),
    }
}

fn notification_of(update: Update) -> Notification {
    match update {
        Update::Diagnostics(params) => Notification::new(PublishDiagnostics::METHOD.into(), params),
        Update::Problem(problem) => {
            let params = ShowMessageParams {
                typ: MessageType::WARNING,
                message: format!("atrx: {}", safe::printable(&problem)),
            };
            Notification::new(ShowMessage::METHOD.into(), params)
        }
    }
}
